"""The arm as a script in NumPy and SciPy, put together from the pieces that the current values call for."""

import numpy as np

from dynamics.control.contact import INNER_LOOP
from dynamics.forces import FRICTION_WIDTH
from pages.kit.controls import Values
from pages.lessons.two_link_arm import model
from pages.lessons.two_link_arm.controls import LAWS, law_of
from pages.lessons.two_link_arm.script_laws import FIRST_STATES, controller_source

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

_PROFILES = {
    "quintic": "    return u**3 * (10 - 15 * u + 6 * u**2), 30 * (u - u**2) ** 2, 60 * u * (1 - u) * (1 - 2 * u)",
    "trapezoid": """    since = u - np.array([0, 1, 2]) / 3
    jumps = 4.5 * np.array([1, -1, -1]) * (since >= 0)  # in the acceleration
    return jumps @ since**2 / 2, jumps @ since, jumps.sum()""",
    "s_curve": """    since = u - np.array([0, 1, 2, 3, 6, 7, 8]) / 9
    jumps = 60.75 * np.array([1, -1, -1, 1, -1, 1, 1]) * (since >= 0)  # in the jerk
    return jumps @ since**3 / 6, jumps @ since**2 / 2, jumps @ since""",
}

_PATHS = {
    "hold": _STILL,
    "manual": _STILL,
    "step": _STILL,
    "reach": '''
def desired(t):
    """Angles, velocities and accelerations that take the tip along a straight line. Points are complex numbers."""
    distance = {path.distance:.12g} + {tip_speed:.12g} * t
    q2 = {path.elbow:g} * np.arccos((distance**2 - l1**2 - l2**2) / (2 * l1 * l2))  # the sign chooses the branch
    q = np.array([{path.bearing:.12g} - np.angle(l1 + l2 * np.exp(1j * q2)), q2])
    v = {tip_speed:.12g} * np.exp(1j * {path.bearing:.12g})
    qd = np.linalg.solve(J(q), [v.real, v.imag])
    a = l1 * qd[0] ** 2 * np.exp(1j * q[0]) + l2 * qd.sum() ** 2 * np.exp(1j * q.sum())
    return q, qd, np.linalg.solve(J(q), [a.real, a.imag])
''',
    "move": '''
def profile(u):
    """From 0 to 1, with the first and second derivatives."""
{profile_source}


def desired(t):
    """Angles, velocities and accelerations of the trajectory, there and back."""
    start = np.radians([{q1:.12g}, {q2:.12g}])
    goal = np.radians([{goal[0]:.12g}, {goal[1]:.12g}])
    T = {T:.12g}
    pause = {pause:g}
    if t > T + pause:
        start, goal = goal, start
        t = t - T - pause
    s, rate, acceleration = profile(t / T) if t < T else (1, 0, 0)
    return start + (goal - start) * s, (goal - start) * rate / T, (goal - start) * acceleration / T**2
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

_SIMULATE = """
def rate(t, x, F):
    q, qd, z = x[:2], x[2:4], x[4:]
    tau, z_rate = motors(t, q, qd, z, F)
    net = tau + J(q).T @ F - C(q, qd, payload) @ qd - G(q, payload) - friction(qd)
    qdd = np.linalg.solve(M(q, payload), net)
    return [*qd, *qdd, *z_rate]


times = np.linspace(0, {duration:.12g}, 21)
q, qd, _ = desired(0)
x = np.array([*q, *qd, *{first_state}])  # the last part is the controller's own state
print("     t (s)     q1 (deg)     q2 (deg)   tau1 (N m)   tau2 (N m)")
for k, t in enumerate(times):
    F = {applied}
    q, qd, z = x[:2], x[2:4], x[4:]
    tau, _ = motors(t, q, qd, z, F)
    print(f"{{t:10.5f}}", *(f"{{value:12.5f}}" for value in [*np.degrees(q), *tau]))
    if k == 20:
        break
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
    return [*pieces, controller_source(law), _SIMULATE]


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
        "applied": f"force if {begins} <= k < {ends} else np.zeros(2)" if law_of(v) in (*LAWS, "servo") else "force",
        "first_state": FIRST_STATES.get(law_of(v), "np.zeros(2)"),
        "profile_source": _PROFILES[v.profile],
        "path": model.plan_of(v).path,
        "inner": INNER_LOOP,
        "goal": model.goal_of(v),
        "circle": model.circle_of(v),
        "T": model.move_time(v),
        "pause": model.PAUSE,
        "duration": model.plan_of(v).duration,
        "top_speed": model.TOP_SPEED,
    }
    return "\n".join(_pieces(v)).format_map(v | blanks)
