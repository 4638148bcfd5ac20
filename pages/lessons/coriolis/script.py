"""The script of the Code tab."""

from dynamics.analysis.rotating import CARRIER_INERTIA
from pages.kit.controls import Values
from pages.lessons.coriolis.model import duration_of

_MECHANISMS = {
    "arm": '''"""A two-link arm of uniform rods in a horizontal plane:  M q'' + C q' = tau.  SI units."""

import numpy as np
from scipy.integrate import solve_ivp

m1, l1, m2, l2 = {m1:.12g}, {l1:.12g}, {m2:.12g}, {l2:.12g}
q0 = np.radians([{q1:.12g}, {q2:.12g}])
qd0 = [{qd1:.12g}, {qd2:.12g}]
free = {free}  # the joints with no motor; the others keep their speeds


def M(q):
    fore = m2 * l2**2 / 3
    b = m2 * l1 * l2 / 2 * np.cos(q[1])
    return np.array([[(m1 / 3 + m2) * l1**2 + fore + 2 * b, fore + b], [fore + b, fore]])


def C(q, qd):
    h = m2 * l1 * l2 / 2 * np.sin(q[1])
    return h * np.array([[-qd[1], -qd[0] - qd[1]], [qd[0], 0]])
''',
    "bead": '''"""A bead on a horizontal rod:  M q'' + C q' = tau,  with q = (the rod's angle, r).  SI units."""

import numpy as np
from scipy.integrate import solve_ivp

m = {m:.12g}  # the bead's mass
I = {I:g}  # the rod's inertia
q0 = [0, {r0:.12g}]
qd0 = [{Omega:.12g}, 0]
free = [1]  # the bead slides freely, and a motor holds the rod's speed


def M(q):
    return np.diag([I + m * q[1] ** 2, m])


def C(q, qd):
    return m * q[1] * np.array([[qd[1], qd[0]], [-qd[0], 0]])
''',
    "turntable": '''"""A puck on a turntable:  M q'' + C q' = tau,  with q = (angle, x, y).  SI units."""

import numpy as np
from scipy.integrate import solve_ivp

m = {m:.12g}  # the puck's mass
I = {I:g}  # the table's inertia
throw = {throw:.12g}
aim = np.radians({aim:.12g})
q0 = [0, {x0:.12g}, {y0:.12g}]
qd0 = [{Omega:.12g}, throw * np.cos(aim), throw * np.sin(aim)]
free = [1, 2]  # the puck slides freely, and a motor holds the table's speed


def M(q):
    _, x, y = q
    return m * np.array([[I / m + x**2 + y**2, -y, x], [-y, 1, 0], [x, 0, 1]])


def C(q, qd):
    _, x, y = q
    w, vx, vy = qd
    return m * np.array([[x * vx + y * vy, x * w, y * w], [-x * w - vy, 0, -w], [vx - y * w, w, 0]])
''',
}

_LOOP = """

def acceleration(q, qd):
    qdd = np.zeros(len(q))
    qdd[free] = np.linalg.solve(M(q)[free][:, free], -(C(q, qd) @ qd)[free])
    return qdd


def rate(t, x):
    q, qd = np.split(x, 2)
    return [*qd, *acceleration(q, qd)]


times = np.linspace(0, {duration:.12g}, 21)
solution = solve_ivp(rate, (0, times[-1]), [*q0, *qd0], "DOP853", times, rtol=1e-11, atol=1e-11)
print("t, then each q, then each tau")
for t, x in zip(times, solution.y.T):
    q, qd = np.split(x, 2)
    tau = M(q) @ acceleration(q, qd) + C(q, qd) @ qd
    print(*(f"{{value:12.6f}}" for value in [t, *q, *tau]))
"""


def script(v: Values) -> str:
    numbers = {"free": [1] if v.elbow == "free" else [], "I": CARRIER_INERTIA, "duration": duration_of(v)}
    return (_MECHANISMS[v.system] + _LOOP).format_map(v | numbers)
