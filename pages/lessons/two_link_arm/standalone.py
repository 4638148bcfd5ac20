"""The arm as a script that needs only NumPy, put together from the pieces that the current values call for."""

import numpy as np

from dynamics.crba import crba
from dynamics.forces import FRICTION_WIDTH
from dynamics.tracing import numeric
from pages.kit.controls import Values
from pages.scenes.two_link_arm import drive
from pages.scenes.two_link_arm.controls import LAWS, law_of

_MODEL = '''"""A two-link arm:  M q'' + C q' + G + friction = tau + J^T F.  SI units; q1 from +x, q2 from link 1."""

import numpy as np
from numpy import cos, sin

m1, l1, lc1, I1 = {m1:.12g}, {l1:.12g}, {lc1:.12g}, {I1:.12g}  # mass, length, centre of mass, inertia about it
m2, l2, lc2, I2 = {m2:.12g}, {l2:.12g}, {lc2:.12g}, {I2:.12g}
payload, g = {carried:.12g}, {g:.12g}
rotor = {reflected:.12g}  # gear ratio squared, times the rotor's inertia
viscous, dry = {viscous:.12g}, {dry:.12g}
force = np.array([{Fx:.12g}, {Fy:.12g}])  # on the tip
duration, steps = {duration:.12g}, {steps}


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
    """Angles, speeds and accelerations of a quintic move, there and back."""
    start, goal = np.radians([[{q1:.12g}, {q2:.12g}], [{q1_goal:.12g}, {q2_goal:.12g}]])
    T, pause = {T:.12g}, {pause:g}
    if t > T + pause:
        start, goal, t = goal, start, t - T - pause
    u, D = min(t / T, 1), goal - start
    q = start + D * u**3 * (10 - 15 * u + 6 * u**2)
    return q, D * 30 * (u - u**2) ** 2 / T, D * 60 * u * (1 - u) * (1 - 2 * u) / T**2
''',
    "circle": '''
def desired(t):
    """Angles, speeds and accelerations that take the tip round a circle. Points are complex numbers."""
    distance, bearing, radius, w = {distance:.12g}, {bearing:.12g}, {radius:.12g}, {lap_speed:.12g}
    spoke = radius * np.exp(1j * w * t)
    q2 = np.arccos((abs(distance + spoke) ** 2 - l1**2 - l2**2) / (2 * l1 * l2))
    q = np.array([bearing + np.angle(distance + spoke) - np.angle(l1 + l2 * np.exp(1j * q2)), q2])
    v = 1j * w * spoke * np.exp(1j * bearing)
    qd = np.linalg.solve(J(q), [v.real, v.imag])
    a = 1j * w * v + l1 * qd[0] ** 2 * np.exp(1j * q[0]) + l2 * qd.sum() ** 2 * np.exp(1j * q.sum())
    return q, qd, np.linalg.solve(J(q), [a.real, a.imag])
''',
}

_BELIEF = """
known = {payload:.12g}  # the payload as the controller knows it
use_M, use_C, use_G, use_friction = {use_inertia:d}, {use_velocity:d}, {use_gravity:d}, {use_friction:d}


def model(q, qd, qdd):
    tau = use_M * M(q, known) @ qdd + use_C * C(q, qd, known) @ qd
    return tau + use_G * G(q, known) + use_friction * friction(qd)
"""

_PD = "{kp:.12g} * (q_d - q) + {kd:.12g} * (qd_d - qd)"
_INERTIA = "    inertia = M([0, np.pi / 2], {payload:.12g}).diagonal()  # the gains are per unit of inertia\n"
_LAWS = {
    "off": "    tau = np.zeros(2)",
    "manual": "    tau = np.array([{tau1:.12g}, {tau2:.12g}])",
    "ideal": """    qdd = qdd_d + 400 * (q_d - q) + 40 * (qd_d - qd)  # feedback, only to keep errors from growing
    tau = M(q, payload) @ qdd + C(q, qd, payload) @ qd + G(q, payload) + friction(qd) - J(q).T @ force""",
    "pid": _INERTIA + f"    tau = inertia * ({_PD} + {{ki:.12g}} * integral)",
    "pd_gravity": _INERTIA + f"    tau = inertia * ({_PD}) + {{use_gravity:d}} * G(q, {{payload:.12g}})",
    "feedforward": _INERTIA + f"    tau = inertia * ({_PD}) + model(q_d, qd_d, qdd_d)",
    "computed": f"    tau = M(q, known) @ ({_PD}) + model(q, qd, qdd_d)",
    "impedance": """    tip, tip_d = (J(angles)[::-1, 0] * [1, -1] for angles in (q, q_d))  # J[:, 0] is (-y, x)
    pull = {stiffness:.12g} * (tip_d - tip) + {damping:.12g} * (J(q_d) @ qd_d - J(q) @ qd)
    tau = J(q).T @ pull + model(q, qd, qdd_d)""",
}

_MOTORS = """
def motors(t, q, qd, integral):
    q_d, qd_d, qdd_d = desired(t)
"""
_LIMITED = "\n    return np.clip(tau, [-{limit1:.12g}, -{limit2:.12g}], [{limit1:.12g}, {limit2:.12g}])\n"

_LOOP = """
def rate(t, x, F):
    q, qd, integral = x
    net = motors(t, q, qd, integral) + J(q).T @ F - C(q, qd, payload) @ qd - G(q, payload) - friction(qd)
    return np.array([qd, np.linalg.solve(M(q, payload), net), desired(t)[0] - q])


h, x = duration / steps, np.array([*desired(0)[:2], [0, 0]])
print("   t (s)   q1 (deg)   q2 (deg) tau1 (N m) tau2 (N m)")
for k in range(steps + 1):
    t, F = k * h, {applied}
    if k % (steps // 20) == 0:
        print(f"{{t:8.4f}}", *(f"{{value:10.4f}}" for value in [*np.degrees(x[0]), *motors(t, *x)]))
    if abs(x[1]).max() > {top_speed:g}:
        print("A joint passed {top_speed:g} rad/s.")
        break
    k1 = rate(t, x, F)
    k2 = rate(t + h / 2, x + h / 2 * k1, F)
    k3 = rate(t + h / 2, x + h / 2 * k2, F)
    k4 = rate(t + h, x + h * k3, F)
    x = x + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
"""

_LONGEST_STEP = 0.002  # s


def _steps(v: Values, duration: float) -> int:
    """A fixed step must be short beside the fastest decay that friction and the controller's damping can cause."""
    M = numeric(crba, drive.arm_of(v))([[0, 0], [0, np.pi / 2], [0, np.pi]])
    inverse, law, decay = np.linalg.inv(M), law_of(v), 0.0
    if law == "impedance":
        decay = v.damping * np.linalg.eigvalsh(inverse).max() * ((v.l1 + v.l2) ** 2 + v.l2**2) / 2
    elif law in LAWS:
        decay = v.kd * np.linalg.eigvals(inverse * M[1].diagonal()).real.max()
    if law != "ideal":
        decay += (v.viscous + v.dry / FRICTION_WIDTH) * np.linalg.eigvalsh(inverse).max()
    return 20 * int(np.ceil(duration * max(1 / _LONGEST_STEP, decay) / 20))


def script(v: Values) -> str:
    law, duration, circle, (Fx, Fy) = (
        law_of(v),
        drive.plan_of(v)[1],
        drive.circle_of(v),
        np.round(drive.force_of(v), 12),
    )
    pushed = f"force * ({drive.PUSH[0]} <= (k + 0.5) / steps < {drive.PUSH[1]})"
    numbers = v | vars(circle) | {"lc1": v.l1 * v.com1 / 100, "lc2": v.l2 * v.com2 / 100, "Fx": Fx + 0, "Fy": Fy + 0}
    numbers |= {"carried": drive.payload_of(v), "g": drive.gravity_of(v), "reflected": drive.arm_of(v).bodies[0].rotor}
    numbers |= {"duration": duration, "steps": _steps(v, duration), "T": drive.move_time(v), "pause": drive.PAUSE}
    numbers |= {"width": FRICTION_WIDTH, "top_speed": drive.TOP_SPEED, "applied": pushed if law in LAWS else "force"}
    if law == "ideal":
        numbers["top_speed"] = 1e3
    motors = _MOTORS + _LAWS[law] + (_LIMITED if law in LAWS else "\n    return tau\n")
    pieces = [_MODEL, _PATHS[v.motion], *([_BELIEF] if "model(" in motors else []), motors, _LOOP]
    return "\n".join(pieces).format_map(numbers)
