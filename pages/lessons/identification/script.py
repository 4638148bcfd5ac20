"""The two-link arm's experiment as a script in plain NumPy."""

import numpy as np

from dynamics.identification.excitation import HARMONICS, PERIOD
from pages.kit.controls import Values
from pages.lessons.identification.model import study
from pages.lessons.identification.subjects import ARM

_SCRIPT = '''\
"""Identify a planar two-link arm from simulated, noisy torques."""

import numpy as np

l1, g = {l1}, {g}
names = {names}
truth = np.array({truth})
sigma = np.array({sigma})  # each joint's torque noise, N m

# The move: a Fourier series, with a row for each joint.
t = np.arange({samples}) / {rate}
w = 2 * np.pi / {period} * np.arange(1, {harmonics} + 1)[:, None]
centre = np.array({centre})
a = np.array([{a[0]},
              {a[1]}])
b = np.array([{b[0]},
              {b[1]}])
sin, cos = np.sin(w * t), np.cos(w * t)
q1, q2 = centre[:, None] + a @ sin + b @ cos
v1, v2 = a @ (w * cos) - b @ (w * sin)
a1, a2 = -a @ (w**2 * sin) - b @ (w**2 * cos)

# The base regressor: for each parameter, its share of the two torques.
c2, s2, c12, s12, zero = np.cos(q2), np.sin(q2), np.cos(q1 + q2), np.sin(q1 + q2), 0 * t
along, across = 2 * a1 + a2, v2 * (2 * v1 + v2)
columns = {{
    "ZZ1": (a1, zero),
    "MX1": (g * np.cos(q1), zero),
    "MY1": (-g * np.sin(q1), zero),
    "ZZ2": (a1 + a2, a1 + a2),
    "MX2": (l1 * (c2 * along - s2 * across) + g * c12, l1 * (c2 * a1 + s2 * v1**2) + g * c12),
    "MY2": (-l1 * (s2 * along + c2 * across) - g * s12, l1 * (c2 * v1**2 - s2 * a1) - g * s12),
}}
Y = np.array([columns[name] for name in names]).T  # (samples, joints, parameters)
tau = Y @ truth + sigma * np.random.default_rng({seed}).normal(size=(len(t), 2))

# Weighted least squares: divide each joint's rows by its noise.
W = (Y / sigma[:, None]).reshape(-1, len(names))
estimate = np.linalg.lstsq(W, (tau / sigma).ravel(), rcond=None)[0]
margin = 1.96 * np.sqrt(np.diag(np.linalg.inv(W.T @ W)))

for row in zip(names, truth, estimate, margin):
    print("{{}}  true {{:8.4f}}  estimate {{:8.4f}} +/- {{:.4f}}".format(*row))
'''


def script(v: Values) -> str:
    found = study(v, robot="two_link", fit_friction=False, rotors=False)
    waves = found.move.coefficients[1:].T / np.tile(np.arange(1, HARMONICS + 1), 2)
    return _SCRIPT.format(
        l1=ARM["l1"],
        g=abs(found.subject.model.gravity[1]),
        names=found.base.leading,
        truth=(found.truth.round(8) + 0).tolist(),
        sigma=found.noise.round(6).tolist(),
        samples=len(found.t),
        rate=v.rate,
        period=PERIOD,
        harmonics=HARMONICS,
        centre=(found.move.centre + found.move.coefficients[0]).round(6).tolist(),
        a=waves[:, :HARMONICS].round(6).tolist(),
        b=waves[:, HARMONICS:].round(6).tolist(),
        seed=v.seed,
    )
