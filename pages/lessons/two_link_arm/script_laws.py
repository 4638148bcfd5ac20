"""The part of the arm's script that commands the motors: `dynamics.control`, in plain NumPy."""

from pages.lessons.two_link_arm.controls import LAWS, MODEL_LAWS, SENSOR_LAWS

_BELIEF = """
known = {payload:.12g}  # the payload as the controller knows it
use_M, use_C, use_G, use_friction = {use_inertia:d}, {use_velocity:d}, {use_gravity:d}, {use_friction:d}


def model(q, qd, qdd):
    tau = use_M * M(q, known) @ qdd + use_C * C(q, qd, known) @ qd
    return tau + use_G * G(q, known) + use_friction * friction(qd)

"""
_TIP = '''
def tip(q, qd):
    """Its position, its velocity, and the acceleration that the joints' velocities give it."""
    links = np.array([l1, l2]) * [cos(q.cumsum()), sin(q.cumsum())]
    return links.sum(axis=1), J(q) @ qd, -links @ qd.cumsum() ** 2


def damped_solve(A, x):
    size = np.linalg.norm(A)
    damping = max((0.08 * size) ** 2 - (np.linalg.det(A) / size) ** 2, 0)  # only near a singularity
    return A.T @ np.linalg.solve(A @ A.T + damping * np.eye(2), x)

'''
_MOTORS = '''
def motors(t, q, qd, z, F):
    """The torques, and the rate of the controller's state z."""
    q_d, qd_d, qdd_d = desired(t)
    z_rate = np.zeros(2)
'''
_PD = "    pd = {kp:.12g} * (q_d - q) + {kd:.12g} * (qd_d - qd)\n"
_JOINT_PD = _PD + "    inertia = M([0, np.pi / 2], {payload:.12g}).diagonal()  # the gains are per unit of inertia\n"
_SPRING = """    tip, tip_d = (J(angles)[::-1, 0] * [1, -1] for angles in (q, q_d))  # J[:, 0] is (-y, x)
    pull = {stiffness:.12g} * (tip_d - tip) + {damping:.12g} * (J(q_d) @ qd_d - J(q) @ qd)
    tau = J(q).T @ pull + model(q, qd, qdd_d)"""
_DEVIATION = """    (x, xd, bias), (x_d, xd_d, bias_d) = tip(q, qd), tip(q_d, qd_d)
    mass, D, K = {apparent_mass:.12g}, {damping:.12g}, {stiffness:.12g}
"""
_AT_THE_TIP = "\n    tau = model(q, qd, damped_solve(J(q), J(q_d) @ qdd_d + bias_d + xdd - bias)) - J(q).T @ F"
_LAWS = {
    "off": "    tau = np.zeros(2)",
    "manual": "    tau = np.array([{tau1:.12g}, {tau2:.12g}])",
    "pd": _JOINT_PD + "    tau = inertia * pd",
    "pid": _JOINT_PD + "    tau = inertia * (pd + {ki:.12g} * z)\n    z_rate = q_d - q",
    "pd_gravity": _JOINT_PD + "    tau = inertia * pd + {use_gravity:d} * G(q, {payload:.12g})",
    "feedforward": _JOINT_PD + "    tau = inertia * pd + model(q_d, qd_d, qdd_d)",
    "computed": _PD + "    tau = M(q, known) @ pd + model(q, qd, qdd_d)",
    "impedance": _SPRING,
    "observer": _SPRING,
    "shaped": _DEVIATION + "    xdd = (F - D * (xd - xd_d) - K * (x - x_d)) / mass" + _AT_THE_TIP,
    "admittance": _DEVIATION
    + """    z_rate = np.r_[z[2:], (F - D * z[2:] - K * z[:2]) / mass]  # z is the offset that F calls for, and its rate
    xdd = z_rate[2:] + {inner:g}**2 * (x_d + z[:2] - x) + 2 * {inner:g} * (xd_d + z[2:] - xd)"""
    + _AT_THE_TIP,
    "servo": """    goal = np.array([{path.start[0]:.12g}, {path.start[1]:.12g}])
    kp, kd, ki = np.array([[{kp1:.12g}, {kp2:.12g}], [{kd1:.12g}, {kd2:.12g}], [{ki1:.12g}, {ki2:.12g}]])
    limit, T, anti_windup = {servo_limit:.12g}, {delay:.12g} / 1000, {anti_windup:d}
    integral, x = z[:2], z[2:].reshape(4, 2)
    xd = np.vstack([x[1:], 840 * q - [840, 480, 120, 16] @ x]) / T  # Pade's approximation of the delay
    late = np.array([840, -360, 60, -4]) / 840
    error = goal - late @ x
    wanted = kp * error - kd * (late @ xd) + ki * integral + G(q, payload)
    tau = np.clip(wanted, -limit, limit)
    saturated = 1 - np.exp(-(((wanted - tau) / (0.05 * limit)) ** 2))
    z_rate = np.r_[error * (1 - anti_windup * saturated), xd.ravel()]""",
}
_LIMITS = """
    limits = np.array([{limit1:.12g}, {limit2:.12g}])
    tau = np.clip(tau, -limits, limits)"""
_OBSERVER = """
    residual = {observer_gain:.12g} * (M(q, known) @ qd - z)  # the estimate of J^T F
    z_rate = tau + C(q, qd, known).T @ qd - G(q, known) - friction(qd) + residual"""
FIRST_STATES = {"admittance": "np.zeros(4)", "observer": "M(q, known) @ qd", "servo": "[0, 0, *q, *np.zeros(6)]"}


def controller_source(law: str) -> str:
    """Python that defines `motors`, with blanks for the controls' values."""
    pieces = [_BELIEF] if law in MODEL_LAWS else []
    pieces += [_TIP] if law in SENSOR_LAWS else []
    pieces += [_MOTORS, _LAWS[law]]
    pieces += [_LIMITS] if law in LAWS else []
    pieces += [_OBSERVER] if law == "observer" else []
    return "".join([*pieces, "\n    return tau, z_rate\n"])
