"""The pendulum as a script that needs only NumPy."""

import numpy as np

from dynamics.control.balancing import PUMPING
from pages.kit.controls import Values
from pages.lessons.pendulum.swing import Swing
from pages.lessons.pendulum.swing_up import catch_of

_BODIES = {
    "point": "lc = L  # a point mass at the end\nI = 0.0",
    "rod": "lc = L / 2  # a uniform rod's centre of mass\nI = m * L**2 / 12  # and its inertia about that",
}
_METHODS = {
    "euler": '''
    """Explicit Euler: follow the slope at the start of the step."""
    return x + h * f(x)
''',
    "semi_implicit": '''
    """Semi-implicit Euler: update the velocity first, then move with the new one."""
    qd = x[1] + h * f(x)[1]
    return np.array([x[0] + h * qd, qd])
''',
    "rk4": '''
    """RK4: average four slopes."""
    k1 = f(x)
    k2 = f(x + h / 2 * k1)
    k3 = f(x + h / 2 * k2)
    k4 = f(x + h * k3)
    return x + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
''',
}
_SCRIPT = '''"""A pendulum: M q'' + C q' + G = tau - c M q', with q measured from the downward vertical."""

import numpy as np

m = {m!r}  # kg
L = {L!r}  # m
g = {g!r}  # m/s^2
c = {c!r}  # damping, 1/s
tau = {tau!r}  # applied torque, N m
{link}
x0 = np.array([np.radians({angle!r}), {omega0!r}])  # angle and angular velocity
h = {step:.12g}  # s
duration = {span:.12g}  # s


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


def step(x):{body_of_step}

states = [x0]
for _ in range(max(round(duration / h), 1)):
    states.append(step(states[-1]))
    if abs(states[-1][1]) > 1e9:  # too long a step can diverge
        break

print("   t (s)  theta (deg)  omega (rad/s)       energy (J)")
for k in range(0, len(states), max(round(min(0.5, duration / 4) / h), 1)):
    q, qd = states[k]
    print(f"{{k * h:8.4g}} {{np.degrees(q):12.4f}} {{qd:14.4f}} {{energy(q, qd):16.10f}}")
'''
_SWING_UP = '''"""Swing a pendulum up by shaping its energy, and balance it with an LQR."""

import numpy as np
from scipy.integrate import solve_ivp
from scipy.linalg import solve_continuous_are

m, L, g, c = {m!r}, {L!r}, {g!r}, {c!r}
{link}
M = I + m * lc**2
limit = {limit!r}  # N m
catch = {catch:.12g}  # rad from the top, within which the LQR takes over

# The linear model at the top, and its LQR
A = np.array([[0, 1], [m * g * lc / M, -c]])
B = np.array([[0], [1 / M]])
Q, R = np.diag([{Q_angle!r}, {Q_velocity!r}]), {R!r}
K = B.T @ solve_continuous_are(A, B, Q, [[R]]) / R
print("K =", K[0], " poles =", np.linalg.eigvals(A - B @ K))


def motor(q, qd):
    energy = M * qd**2 / 2 - m * g * lc * (1 + np.cos(q))  # zero when upright and at rest
    pumping = c * M * qd - {pumping:g} / np.sqrt(A[1, 0]) * energy * qd
    from_top = np.arctan2(-np.sin(q), -np.cos(q))
    balancing = -K[0] @ [from_top, qd]
    u = np.clip(5 * (1 - abs(from_top) / catch), 0, 1)
    share = u**3 * (10 - 15 * u + 6 * u**2)  # a smooth switch
    return np.clip(share * balancing + (1 - share) * pumping, -limit, limit)


def f(t, x):
    q, qd = x
    return [qd, (motor(q, qd) - m * g * lc * np.sin(q)) / M - c * qd]


times = np.linspace(0, {duration!r}, 11)
run = solve_ivp(f, times[[0, -1]], [np.radians({angle!r}), {omega0!r}], "LSODA", times, rtol=1e-9, atol=1e-9)
for t, q in zip(run.t, run.y[0]):
    print(f"t = {{t:6.2f}} s   theta = {{np.degrees(q):9.3f}} deg")
'''


def script(v: Values) -> str:
    """The adaptive method is too long to print, so RK4 stands in for it, with several steps to each sample."""
    swing = Swing.of(v)
    if v.control == "swing_up":
        return _SWING_UP.format(**v, link=_BODIES[v.body], catch=catch_of(swing), angle=swing.theta0, pumping=PUMPING)
    t = swing.accurate().t
    if v.method == "adaptive":
        method = "rk4"
        step = t[1] / max(8, np.ceil(2 * v.c * t[1]))  # heavy damping needs shorter steps
    else:
        method = v.method
        step = v.h / 1000
    parts = {"link": _BODIES[v.body], "body_of_step": _METHODS[method]}
    return _SCRIPT.format(**v, **parts, angle=swing.theta0, step=step, span=t[-1])
