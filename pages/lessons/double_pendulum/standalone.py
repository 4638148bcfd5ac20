"""The double pendulum as a script that needs only NumPy."""

import numpy as np

from dynamics import mass_matrix
from pages.kit.controls import Values
from pages.lessons._pendulums import RK4_LOOP
from pages.scenes.double_pendulum import in_relative_angles, model_of, release

_STEPS = (1e-3, 5e-4, 2e-4, 1e-4, 5e-5, 2e-5)
_BODIES = {
    "point": "lc1, lc2, I1, I2 = L1, L2, 0.0, 0.0  # point masses at the ends",
    "rod": "lc1, lc2, I1, I2 = L1 / 2, L2 / 2, m1 * L1**2 / 12, m2 * L2**2 / 12  # uniform rods",
}
_ANGLES = {
    "absolute": """
def M(q):
    coupling = J12 * np.cos(q[0] - q[1])
    return np.array([[J1, coupling], [coupling, J2]])


def C(q, qd):
    return J12 * np.sin(q[0] - q[1]) * np.array([[0, qd[1]], [-qd[0], 0]])


def G(q):
    return np.array([W1 * np.sin(q[0]), W2 * np.sin(q[1])])


def V(q):
    return W1 * (1 - np.cos(q[0])) + W2 * (1 - np.cos(q[1]))


B = b * np.array([[2, -1], [-1, 1]])  # the knee's damper feels the difference of the two speeds
""",
    "relative": """
def M(q):
    coupling = J12 * np.cos(q[1])
    return np.array([[J1 + J2 + 2 * coupling, J2 + coupling], [J2 + coupling, J2]])


def C(q, qd):
    return J12 * np.sin(q[1]) * np.array([[-qd[1], -qd[0] - qd[1]], [qd[0], 0]])


def G(q):
    lower = W2 * np.sin(q[0] + q[1])
    return np.array([W1 * np.sin(q[0]) + lower, lower])


def V(q):
    return W1 * (1 - np.cos(q[0])) + W2 * (1 - np.cos(q[0] + q[1]))


B = b * np.eye(2)  # a damper in each joint
""",
}
_SCRIPT = '''"""A double pendulum in {angles} angles: M q'' + C q' + G = -B q', with q = 0 hanging straight down."""

import numpy as np

m1, m2, L1, L2 = {m1!r}, {m2!r}, {L1!r}, {L2!r}  # kg, m
g, b = {g!r}, {b!r}  # m/s^2, N m s
{links}
x0 = np.array([*np.radians([{theta1!r}, {q2:.15g}]), {omega1!r}, {qd2:.15g}])  # angles, then speeds
h, duration = {step!r}, {duration!r}  # s

J1, J2, J12 = I1 + m1 * lc1**2 + m2 * L1**2, I2 + m2 * lc2**2, m2 * L1 * lc2  # inertias and their coupling
W1, W2 = (m1 * lc1 + m2 * L1) * g, m2 * lc2 * g  # gravity's torque on each link when it is level

{terms}

def f(x):
    """Two second-order equations as four of first order."""
    q, qd = x[:2], x[2:]
    return np.concatenate([qd, np.linalg.solve(M(q), -B @ qd - C(q, qd) @ qd - G(q))])


{loop}

print(" t (s)     q1 (deg)     q2 (deg)       energy (J)")
for k in range(0, len(t), round(0.5 / h)):
    q, qd = states[k][:2], states[k][2:]
    print(f"{{t[k]:6.1f}} {{np.degrees(q[0]):12.4f}} {{np.degrees(q[1]):12.4f}} {{qd @ M(q) @ qd / 2 + V(q):16.8f}}")
'''


def _step(v: Values) -> float:
    """The longest step that follows this run's fastest whip, and that its dampers cannot make unstable."""
    motion = in_relative_angles(release(v, v.duration))
    lightest = np.linalg.eigvalsh(mass_matrix(model_of(v, "relative"), [0, 0]))[0]
    fastest = max(np.abs(motion.qd).max() / 0.03, np.sqrt(np.abs(motion.qdd).max()) / 0.02, v.b / lightest)
    return next((h for h in _STEPS if h * fastest <= 1), _STEPS[-1])


def script(v: Values) -> str:
    relative = v.angles == "relative"
    second = {"q2": v.theta2 - relative * v.theta1, "qd2": v.omega2 - relative * v.omega1}
    return _SCRIPT.format(**v, **second, links=_BODIES[v.body], terms=_ANGLES[v.angles], step=_step(v), loop=RK4_LOOP)
