"""The scripts of the Code tab. The plainest case is written out in NumPy, and the rest call the engine."""

import numpy as np

from dynamics.identification.excitation import HARMONICS, PERIOD, Fourier
from pages.kit.controls import Values
from pages.lessons.identification.model import Study, study
from pages.lessons.identification.subjects import ARM, chosen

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


_WITH_ENGINE = """\
from dataclasses import replace

import numpy as np

import dynamics as dyn
from dynamics.identification.excitation import Fourier
from dynamics.identification.experiment import {needed}
{source}

bodies = tuple(replace(body, rotor=0.0) for body in source.bodies)
model = replace(source, bodies=bodies, elements=())  # the rigid bodies alone

# The trajectory: a Fourier series, with a column for each joint.
centre = np.array({centre})
coefficients = np.array([
{coefficients}
])
move = Fourier(centre, coefficients)
"""

_FIT = """
robot = as_built({drawn}, np.radians({axis_error}), friction=np.array({friction}))  # as it really is
base = dyn.base_parameters(model, friction={fit_friction}, rotor={rotors})
t = np.arange({samples}) / {rate}
noise = np.array({noise})  # of each joint's simulated torque sensor
found = trial(model, base, robot, move, t, noise, seed={seed}, weighted={weighted}).estimate

estimate, margin = found.values, found.margins
for row in zip(base.names, estimate, margin):
    print("{{}} = {{:.4f}} +/- {{:.4f}}".format(*row))
"""

_TWINS = """
other = twin(model, {shift}, {hub})  # other links, with the same base parameters
t = np.linspace(0, {period}, 241)
gap = np.abs(torques(model, move, t) - torques(other, move, t)).max()
masses = [sum(body.inertia.mass for body in robot.bodies) for robot in (model, other)]
print(f"masses of {{masses[0]:.3g}} and {{masses[1]:.3g}} kg, and torques that differ by {{gap:.0e}}")
"""


def _source(v: Values) -> str:
    """The lines that build the robot."""
    if v.robot == "file":
        return '\nsource = dyn.load_urdf("robot.urdf")'
    if v.robot == "scara":
        return "from dynamics.systems.scara import scara\n\nsource = scara(offset=0.05)"
    if v.robot == "six_axis":
        return "from dynamics.systems.six_axis import six_axis_arm\n\nsource = six_axis_arm()"
    sizes = ", ".join(f"{name}={value}" for name, value in ARM.items())
    return f"\nsource = dyn.two_link_arm({sizes}, g={0 if v.plane == 'horizontal' else 9.81})"


def _opening(v: Values, move: Fourier, needed: str) -> str:
    rows = "\n".join(f"    {row}," for row in move.coefficients.round(9).tolist())
    return _WITH_ENGINE.format(needed=needed, source=_source(v), centre=move.centre.tolist(), coefficients=rows)


def script(v: Values) -> str:
    if v.view == "twins":
        move = chosen(v).move(v.move).scaled(0.8)
        opening = _opening(v, move, "torques\nfrom dynamics.identification.equivalent_mechanisms import twin")
        return opening + _TWINS.format(shift=v.shift / 100, hub=v.hub / 100, period=PERIOD)
    found = study(v)
    right_model = not (v.friction or v.fit_friction or v.rotors or v.axis_error)
    if v.robot == "two_link" and right_model and found.weighted:
        return _written_out(v, found)
    particulars = {
        "drawn": "replace(source, elements=())" if v.rotors else "model",
        "friction": (found.subject.typical * v.friction / 100).round(9).tolist(),
        "noise": found.noise.round(9).tolist(),
        "samples": len(found.t),
        "weighted": found.weighted,
    }
    return _opening(v, found.move, "as_built, trial") + _FIT.format_map(v | particulars)


def _written_out(v: Values, found: Study) -> str:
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
