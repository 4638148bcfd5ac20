"""The double pendulum as a script that needs only NumPy and SciPy."""

from pages.kit.controls import Values

_BODIES = {
    "point": "lc1, lc2 = L1, L2  # point masses at the ends\nI1, I2 = 0.0, 0.0",
    "rod": "lc1, lc2 = L1 / 2, L2 / 2  # uniform rods\nI1, I2 = m1 * L1**2 / 12, m2 * L2**2 / 12",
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


B = b * np.array([[2, -1], [-1, 1]])  # the knee's damper resists the difference of the two velocities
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
from scipy.integrate import solve_ivp

m1, m2 = {m1!r}, {m2!r}  # kg
L1, L2 = {L1!r}, {L2!r}  # m
g = {g!r}  # m/s^2
b = {b!r}  # N m s
{links}
x0 = np.array([*np.radians([{theta1!r}, {q2:.15g}]), {omega1!r}, {qd2:.15g}])  # angles, then velocities
duration = {duration!r}  # s

J1 = I1 + m1 * lc1**2 + m2 * L1**2  # the inertia of each link's angle
J2 = I2 + m2 * lc2**2
J12 = m2 * L1 * lc2  # their coupling
W1 = (m1 * lc1 + m2 * L1) * g  # gravity's torque on each link when it is level
W2 = m2 * lc2 * g

{terms}

def f(t, x):
    """Two second-order equations as four of first order."""
    q, qd = x[:2], x[2:]
    return np.concatenate([qd, np.linalg.solve(M(q), -B @ qd - C(q, qd) @ qd - G(q))])


def release(start):
    """The state as a function of time. The steps adapt, since a light link can whip round very fast."""
    return solve_ivp(f, (0, duration), start, "{method}", dense_output=True, rtol=1e-9, atol=1e-9).sol


motion = release(x0)
times = np.append(np.arange(0, duration, 0.5), duration)
print(" t (s)     q1 (deg)     q2 (deg)       energy (J)")
for t in times:
    q, qd = np.split(motion(t), 2)
    print(f"{{t:6.2f}} {{np.degrees(q[0]):12.4f}} {{np.degrees(q[1]):12.4f}} {{qd @ M(q) @ qd / 2 + V(q):16.6f}}")
'''
_TWIN = """
twin = release(x0 + np.radians({nudge}))  # only the upper link starts at another angle
print("\\n t (s)  twin's q1 and q2, less the first pendulum's (deg)")
for t in times:
    gap = np.degrees(twin(t) - motion(t))
    print(f"{{t:6.2f}} {{gap[0]:12.4g}} {{gap[1]:12.4g}}")
"""


def script(v: Values) -> str:
    relative = v.angles == "relative"
    source = _SCRIPT.format(
        **v,
        q2=v.theta2 - v.theta1 if relative else v.theta2,
        qd2=v.omega2 - v.omega1 if relative else v.omega2,
        links=_BODIES[v.body],
        terms=_ANGLES[v.angles],
        method="LSODA" if v.b else "DOP853",  # dampers can make the equations stiff
    )
    if v.twin:
        offset = 10.0**v.offset_power
        source += _TWIN.format(nudge=[offset, -offset if relative else 0, 0, 0])
    return source
