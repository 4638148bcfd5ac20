"""The arm as a script in NumPy and SciPy, put together from the pieces that the current values call for."""

import numpy as np

from dynamics.forces import FRICTION_WIDTH
from pages.kit.controls import Values
from pages.lessons.two_link_arm import model
from pages.lessons.two_link_arm.controls import LAWS, MODEL_LAWS, law_of

_MODEL = '''"""A two-link arm:  M q'' + C q' + G + friction = tau + J^T F.  SI units; q1 from +x, q2 from link 1."""

import numpy as np
from numpy import cos, sin
{solver}
m1, l1, lc1, I1 = {m1:.12g}, {l1:.12g}, {lc1:.12g}, {I1:.12g}  # mass, length, centre of mass, inertia about it
m2, l2, lc2, I2 = {m2:.12g}, {l2:.12g}, {lc2:.12g}, {I2:.12g}
g = {g:.12g}
payload = {carried:.12g}  # a point mass at the tip, called mp below
rotor = {reflected:.12g}  # gear ratio squared, times the rotor's inertia
viscous, dry = {viscous:.12g}, {dry:.12g}  # friction
force = np.array([{Fx:.12g}, {Fy:.12g}])  # on the tip


def M(q, mp):
    fore = I2 + m2 * lc2**2 + mp * l2**2
    upper = I1 + m1 * lc1**2 + (m2 + mp) * l1**2
    b = (m2 * lc2 + mp * l2) * l1 * cos(q[1])
    return np.array([[upper + fore + 2 * b + rotor, fore + b], [fore + b, fore + rotor]])


def C(q, qd, mp):
    h = (m2 * lc2 + mp * l2) * l1 * sin(q[1])
    return h * np.array([[-qd[1], -qd[0] - qd[1]], [qd[0], 0]])


def G(q, mp):
    fore = (m2 * lc2 + mp * l2) * g * cos(q[0] + q[1])
    return np.array([(m1 * lc1 + (m2 + mp) * l1) * g * cos(q[0]) + fore, fore])


def J(q):
    x, y = l2 * cos(q[0] + q[1]), l2 * sin(q[0] + q[1])
    return np.array([[-l1 * sin(q[0]) - y, -y], [l1 * cos(q[0]) + x, x]])


def friction(qd):
    return viscous * qd + dry * np.tanh(qd / {width:g})
'''

_STILL = """
def desired(t):
    return np.radians([{q1:.12g}, {q2:.12g}]), np.zeros(2), np.zeros(2)
"""

_PATHS = {
    "hold": _STILL,
    "manual": _STILL,
    "move": '''
def desired(t):
    """Angles, velocities and accelerations of a quintic move, there and back."""
    start = np.radians([{q1:.12g}, {q2:.12g}])
    goal = np.radians([{goal[0]:.12g}, {goal[1]:.12g}])
    T = {T:.12g}
    pause = {pause:g}
    if t > T + pause:
        start, goal = goal, start
        t = t - T - pause
    u = min(t / T, 1)
    D = goal - start
    q = start + D * u**3 * (10 - 15 * u + 6 * u**2)
    qd = D * 30 * (u - u**2) ** 2 / T
    qdd = D * 60 * u * (1 - u) * (1 - 2 * u) / T**2
    return q, qd, qdd
''',
    "circle": '''
def desired(t):
    """Angles, velocities and accelerations that take the tip round a circle. Points are complex numbers."""
    distance, bearing = {circle.distance:.12g}, {circle.bearing:.12g}  # of its centre
    w = {lap_speed:.12g}
    spoke = {circle.radius:.12g} * np.exp(1j * w * t)
    q2 = np.arccos((abs(distance + spoke) ** 2 - l1**2 - l2**2) / (2 * l1 * l2))
    q = np.array([bearing + np.angle(distance + spoke) - np.angle(l1 + l2 * np.exp(1j * q2)), q2])
    v = 1j * w * spoke * np.exp(1j * bearing)
    qd = np.linalg.solve(J(q), [v.real, v.imag])
    a = 1j * w * v + l1 * qd[0] ** 2 * np.exp(1j * q[0]) + l2 * qd.sum() ** 2 * np.exp(1j * q.sum())
    return q, qd, np.linalg.solve(J(q), [a.real, a.imag])
''',
}

_INVERSE = """
def inverse_dynamics(q, qd, qdd):
    return M(q, payload) @ qdd + C(q, qd, payload) @ qd + G(q, payload) + friction(qd) - J(q).T @ force
"""

_ONE_STATE = """
q = np.radians([{q1:.12g}, {q2:.12g}])
qd = np.array([{qd1:.12g}, {qd2:.12g}])
qdd = np.array([{qdd1:.12g}, {qdd2:.12g}])
print("M =", M(q, payload).tolist())
print("C qd =", (C(q, qd, payload) @ qd).tolist())
print("G =", G(q, payload).tolist())
print("tau =", inverse_dynamics(q, qd, qdd).tolist())
"""

_FOLLOW = """
print("     t (s)     q1 (deg)     q2 (deg)   tau1 (N m)   tau2 (N m)")
for t in np.linspace(0, {duration:.12g}, 21):
    q, qd, qdd = desired(t)
    tau = inverse_dynamics(q, qd, qdd)
    print(f"{{t:10.5f}}", *(f"{{value:12.5f}}" for value in [*np.degrees(q), *tau]))
"""

_BELIEF = """
known = {payload:.12g}  # the payload as the controller knows it
use_M, use_C, use_G, use_friction = {use_inertia:d}, {use_velocity:d}, {use_gravity:d}, {use_friction:d}


def model(q, qd, qdd):
    tau = use_M * M(q, known) @ qdd + use_C * C(q, qd, known) @ qd
    return tau + use_G * G(q, known) + use_friction * friction(qd)
"""

_MOTORS = """
def motors(t, q, qd, integral):
    q_d, qd_d, qdd_d = desired(t)
"""
_PD = "    pd = {kp:.12g} * (q_d - q) + {kd:.12g} * (qd_d - qd)\n"
_JOINT_PD = _PD + "    inertia = M([0, np.pi / 2], {payload:.12g}).diagonal()  # the gains are per unit of inertia\n"
_LAWS = {
    "off": "    tau = np.zeros(2)",
    "manual": "    tau = np.array([{tau1:.12g}, {tau2:.12g}])",
    "pd": _JOINT_PD + "    tau = inertia * pd",
    "pid": _JOINT_PD + "    tau = inertia * (pd + {ki:.12g} * integral)",
    "pd_gravity": _JOINT_PD + "    tau = inertia * pd + {use_gravity:d} * G(q, {payload:.12g})",
    "feedforward": _JOINT_PD + "    tau = inertia * pd + model(q_d, qd_d, qdd_d)",
    "computed": _PD + "    tau = M(q, known) @ pd + model(q, qd, qdd_d)",
    "impedance": """    tip, tip_d = (J(angles)[::-1, 0] * [1, -1] for angles in (q, q_d))  # J[:, 0] is (-y, x)
    pull = {stiffness:.12g} * (tip_d - tip) + {damping:.12g} * (J(q_d) @ qd_d - J(q) @ qd)
    tau = J(q).T @ pull + model(q, qd, qdd_d)""",
}
_LIMITED = """
    limits = np.array([{limit1:.12g}, {limit2:.12g}])
    return np.clip(tau, -limits, limits)
"""
_UNLIMITED = """
    return tau
"""

_SIMULATE = """
def rate(t, x, F):
    q, qd, integral = x.reshape(3, 2)
    net = motors(t, q, qd, integral) + J(q).T @ F - C(q, qd, payload) @ qd - G(q, payload) - friction(qd)
    qdd = np.linalg.solve(M(q, payload), net)
    return [*qd, *qdd, *(desired(t)[0] - q)]


times = np.linspace(0, {duration:.12g}, 21)
q, qd, _ = desired(0)
x = np.array([*q, *qd, 0, 0])
print("     t (s)     q1 (deg)     q2 (deg)   tau1 (N m)   tau2 (N m)")
for k, t in enumerate(times):
    q, qd, integral = x.reshape(3, 2)
    tau = motors(t, q, qd, integral)
    print(f"{{t:10.5f}}", *(f"{{value:12.5f}}" for value in [*np.degrees(q), *tau]))
    if k == 20:
        break
    F = {applied}
    # LSODA turns to an implicit method where friction or high gains make the equation stiff.
    solution = solve_ivp(rate, (t, times[k + 1]), x, "LSODA", args=(F,), rtol=1e-9, atol=1e-9)
    if abs(solution.y[2:4]).max() > {top_speed:g}:
        print("A joint passed {top_speed:g} rad/s.")
        break
    x = solution.y[:, -1]
"""


def _pieces(v: Values) -> list[str]:
    law = law_of(v)
    if v.motion == "state":
        return [_MODEL, _INVERSE, _ONE_STATE]
    pieces = [_MODEL, _PATHS[v.motion]]
    if law == "ideal":
        return [*pieces, _INVERSE, _FOLLOW]
    if law in MODEL_LAWS:
        pieces.append(_BELIEF)
    ending = _LIMITED if law in LAWS else _UNLIMITED
    return [*pieces, _MOTORS + _LAWS[law] + ending, _SIMULATE]


def script(v: Values) -> str:
    lc1, lc2 = model.centres_of(v)
    Fx, Fy = np.round(model.force_of(v), 12) + 0  # adding zero turns −0 into 0
    begins, ends = (round(20 * share) for share in model.PUSH)
    blanks = {
        "solver": "" if law_of(v) == "ideal" else "from scipy.integrate import solve_ivp\n",
        "lc1": lc1,
        "lc2": lc2,
        "g": model.gravity_of(v),
        "carried": model.payload_of(v),
        "reflected": model.arm_of(v).bodies[0].rotor,
        "width": FRICTION_WIDTH,
        "Fx": Fx,
        "Fy": Fy,
        "applied": f"force if {begins} <= k < {ends} else np.zeros(2)" if law_of(v) in LAWS else "force",
        "goal": model.goal_of(v),
        "circle": model.circle_of(v),
        "T": model.move_time(v),
        "pause": model.PAUSE,
        "duration": model.plan_of(v).duration,
        "top_speed": model.TOP_SPEED,
    }
    return "\n".join(_pieces(v)).format_map(v | blanks)
