"""The pendulum as a script that needs only NumPy."""

from pages.kit.controls import Values
from pages.lessons._pendulums import RK4_LOOP
from pages.scenes.pendulum import Swing

_BODIES = {
    "point": "lc, I = L, 0.0  # a point mass at the end",
    "rod": "lc, I = L / 2, m * L**2 / 12  # a uniform rod: its centre of mass, and its inertia about that",
}
_SCRIPT = '''"""A pendulum: M q'' + C q' + G = tau - c M q', with q measured from the downward vertical."""

import numpy as np

m, L, g = {m!r}, {L!r}, {g!r}  # kg, m, m/s^2
c, tau = {c!r}, {tau!r}  # damping in 1/s, applied torque in N m
{link}
x0 = np.array([np.radians({theta0!r}), {omega0!r}])  # angle and speed
h, duration = {step:.6g}, {span:.6g}  # s


def M(q):
    return I + m * lc**2


def C(q, qd):
    return 0.0  # M does not depend on q


def G(q):
    return m * g * lc * np.sin(q)


def energy(q, qd):
    return M(q) * qd**2 / 2 + m * g * lc * (1 - np.cos(q))


def f(x):
    """One second-order equation as two of first order."""
    q, qd = x
    return np.array([qd, (tau - c * M(q) * qd - C(q, qd) * qd - G(q)) / M(q)])


{loop}

print("   t (s)  theta (deg)  omega (rad/s)       energy (J)")
for k in range(0, len(t), max(round(min(0.5, duration / 4) / h), 1)):
    q, qd = states[k]
    print(f"{{t[k]:8.4g}} {{np.degrees(q):12.4f}} {{qd:14.4f}} {{energy(q, qd):16.10f}}")
'''


def script(values: Values) -> str:
    span = Swing.of(values).accurate().t[-1]
    step = values.h / 1000 if values.method == "rk4" else 0.001
    return _SCRIPT.format(**values, link=_BODIES[values.body], step=min(step, span / 20), span=span, loop=RK4_LOOP)
