"""A two-link arm: M q'' + C q' + G + friction = tau + J^T F. q1 is measured from +x, and q2 from link 1."""

import numpy as np
from numpy import cos, ndarray, radians, sin
from numpy.linalg import solve
from scipy.integrate import solve_ivp

# The values on the page.
motion, law, profile, joint, branch, anti_windup = "move", "ideal", "quintic", "shoulder", "down", False
m1, m2 = 2.0, 1.5  # kg
l1, l2 = 0.5, 0.4  # m
com1, com2 = 44.0, 45.0  # each centre of mass, in % of its link's length
I1, I2 = 0.05, 0.025  # about the centres of mass, kg m^2
reflected = 0.0  # each rotor's inertia times its gear ratio squared, kg m^2
payload, extra_payload = 0.0, 0.0  # kg at the tip, of which a controller knows only `payload`
g = 9.81  # m/s^2
viscous, dry = 0.0, 0.0  # friction, N m s and N m
force, force_angle = 0.0, 120.0  # on the tip, N and degrees
q1, q2, q1_goal, q2_goal, step_size, bearing, circle_angle = -60.0, 60.0, 45.0, 115.0, 5.0, 15.0, 10.0  # degrees
qd1, qd2, speed, lap_speed = 1.0, 2.0, 3.0, 4.0  # rad/s
qdd1, qdd2 = 3.0, -1.0  # rad/s^2
tip_speed = 0.2  # m/s
extension, circle_distance, circle_size = 99.5, 60.0, 70.0  # % of the room that the tip has
tau1, tau2, limit1, limit2, servo_limit = 6.0, 1.0, 100.0, 50.0, 100.0  # N m
kp, kd, ki, observer_gain = 400.0, 40.0, 2000.0, 20.0  # SI units
kp1, kd1, ki1, kp2, kd2, ki2 = 150.0, 15.0, 0.0, 80.0, 5.0, 0.0  # SI units
delay = 5.0  # ms
stiffness, damping, apparent_mass = 300.0, 40.0, 3.0  # at the tip, SI units
use_inertia, use_velocity, use_gravity, use_friction = True, True, True, True  # in the controller's model

lc1, lc2 = l1 * com1 / 100, l2 * com2 / 100
carried = payload + extra_payload
push = force * np.array([cos(radians(force_angle)), sin(radians(force_angle))])
start = radians([q1, q2])
inner, width = abs(l1 - l2), 2 * min(l1, l2)  # of the ring that the tip can reach
match motion:
    case "move":
        travel = radians([q1_goal - q1 - 360 * round((q1_goal - q1) / 360), q2_goal - q2])  # q1 takes the short way
        match profile:
            case "quintic":
                move_time = max(1.875 * np.abs(travel).max() / speed, 0.1)
            case _:
                move_time = max(1.5 * np.abs(travel).max() / speed, 0.1)
        duration = 2 * (move_time + 0.6)  # with a pause at each end
    case "circle":
        duration = 4 * np.pi / lap_speed
    case "reach":
        duration = (extension / 100 - 0.2) * width / tip_speed
    case "step":
        duration = 1.5
    case _:
        duration = 5.0


def M(q: ndarray, mp: float) -> ndarray:
    """With a point mass mp at the tip."""
    fore = I2 + m2 * lc2**2 + mp * l2**2
    upper = I1 + m1 * lc1**2 + (m2 + mp) * l1**2
    b = (m2 * lc2 + mp * l2) * l1 * cos(q[1])
    return np.array([[upper + fore + 2 * b + reflected, fore + b], [fore + b, fore + reflected]])


def C(q: ndarray, qd: ndarray, mp: float) -> ndarray:
    h = (m2 * lc2 + mp * l2) * l1 * sin(q[1])
    return h * np.array([[-qd[1], -qd[0] - qd[1]], [qd[0], 0]])


def G(q: ndarray, mp: float) -> ndarray:
    fore = (m2 * lc2 + mp * l2) * g * cos(q[0] + q[1])
    return np.array([(m1 * lc1 + (m2 + mp) * l1) * g * cos(q[0]) + fore, fore])


def J(q: ndarray) -> ndarray:
    x, y = l2 * cos(q[0] + q[1]), l2 * sin(q[0] + q[1])
    return np.array([[-l1 * sin(q[0]) - y, -y], [l1 * cos(q[0]) + x, x]])


def slip(qd: ndarray, qdd: ndarray) -> ndarray:
    """Zero while a joint sticks, and else of the sign of its motion. The last 1e-6 rad/s die away within 5 ms."""
    return qdd + qd / 0.005 * (1 + (qd / 1e-6) ** 2)


def friction(qd: ndarray, qdd: ndarray) -> ndarray:
    return viscous * qd + dry * np.clip(slip(qd, qdd) / 1e-4, -1, 1)


def inverse_dynamics(q: ndarray, qd: ndarray, qdd: ndarray, F: ndarray) -> ndarray:
    return M(q, carried) @ qdd + C(q, qd, carried) @ qd + G(q, carried) + friction(qd, qdd) - J(q).T @ F


def tip(q: ndarray, qd: ndarray) -> tuple[ndarray, ndarray, ndarray]:
    """Its position, its velocity, and the acceleration that the joints' velocities give it."""
    links = np.array([cos(q.cumsum()), sin(q.cumsum())]) * [l1, l2]
    return links.sum(axis=1), J(q) @ qd, -links @ qd.cumsum() ** 2


def inverse_kinematics(x: ndarray, xd: ndarray, xdd: ndarray, direction: float) -> ndarray:
    """q, q' and q'' for this motion of the tip, given in axes that are turned by `direction` degrees."""
    elbow = np.arccos((x @ x - l1**2 - l2**2) / (2 * l1 * l2))
    match branch:
        case "up":
            elbow = -elbow
    q = np.array([np.arctan2(x[1], x[0]) - np.arctan2(l2 * sin(elbow), l1 + l2 * cos(elbow)), elbow])
    qd = solve(J(q), xd)
    qdd = solve(J(q), xdd - tip(q, qd)[2])
    return np.array([q + radians([direction, 0]), qd, qdd])


def progress(u: float) -> ndarray:
    """From 0 to 1 as u goes from 0 to 1, with the first and second derivatives."""
    if u >= 1:
        return np.array([1, 0, 0])
    match profile:
        case "quintic":
            return np.array([u**3 * (10 - 15 * u + 6 * u**2), 30 * (u - u**2) ** 2, 60 * u * (1 - u) * (1 - 2 * u)])
        case "trapezoid":
            since = u - np.array([0, 1, 2]) / 3
            jumps = 4.5 * np.array([1, -1, -1]) * (since >= 0)  # in the acceleration
            return np.array([jumps @ since**2 / 2, jumps @ since, jumps.sum()])
        case _:
            since = u - np.array([0, 1, 2, 3, 6, 7, 8]) / 9
            jumps = 60.75 * np.array([1, -1, -1, 1, -1, 1, 1]) * (since >= 0)  # in the jerk
            return np.array([jumps @ since**3 / 6, jumps @ since**2 / 2, jumps @ since])


def desired(t: float) -> ndarray:
    """The trajectory's q, q' and q''."""
    match motion:
        case "move":
            back = t - duration / 2
            s, sd, sdd = progress(t / move_time) - (progress(back / move_time) if back > 0 else 0)
            return np.array([start + travel * s, travel * sd / move_time, travel * sdd / move_time**2])
        case "circle":
            share = circle_distance / 100
            radius = width * min(share, 1 - share) * circle_size / 100
            spoke = radius * np.array([cos(lap_speed * t), sin(lap_speed * t)])
            x = np.array([inner + width * share, 0]) + spoke
            xd = lap_speed * np.array([-spoke[1], spoke[0]])
            return inverse_kinematics(x, xd, -(lap_speed**2) * spoke, circle_angle)
        case "reach":
            x = np.array([inner + 0.2 * width + tip_speed * t, 0])
            return inverse_kinematics(x, np.array([tip_speed, 0]), np.zeros(2), bearing)
        case "state":
            return np.array([start, [qd1, qd2], [qdd1, qdd2]])
        case _:
            return np.array([start, [0, 0], [0, 0]])


def model(q: ndarray, qd: ndarray, qdd: ndarray, feedback: ndarray | float = 0.0) -> ndarray:
    """The controller's inverse dynamics."""
    wanted = use_inertia * qdd + feedback
    tau = M(q, payload) @ wanted + use_velocity * C(q, qd, payload) @ qd
    return tau + use_gravity * G(q, payload) + use_friction * friction(qd, wanted)


def damped_solve(A: ndarray, b: ndarray) -> ndarray:
    """Near a singularity this is damped least squares, which stays bounded."""
    size = np.linalg.norm(A)
    extra = max((0.08 * size) ** 2 - (np.linalg.det(A) / size) ** 2, 0)
    return A.T @ solve(A @ A.T + extra * np.eye(2), b)


def motors(t: float, q: ndarray, qd: ndarray, z: ndarray, F: ndarray) -> tuple[ndarray, ndarray]:
    """The torques, and the rate of the controller's own state z."""
    z_rate = 0 * z  # unless the law has a state
    match law:
        case "pd" | "pid" | "pd_gravity" | "feedforward" | "computed":
            q_d, qd_d, qdd_d = desired(t)
            pd = kp * (q_d - q) + kd * (qd_d - qd)
        case "impedance" | "observer" | "shaped" | "admittance":
            q_d, qd_d, qdd_d = desired(t)
            x, xd, bias = tip(q, qd)
            x_d, xd_d, bias_d = tip(q_d, qd_d)
    match law:
        case "off":
            tau = np.zeros(2)
        case "manual":
            tau = np.array([tau1, tau2])
        case "pd":
            tau = inertia * pd
        case "pid":
            tau = inertia * (pd + ki * z)
            z_rate = q_d - q
        case "pd_gravity":
            tau = inertia * pd + use_gravity * G(q, payload)
        case "feedforward":
            tau = inertia * pd + model(q_d, qd_d, qdd_d)
        case "computed":
            tau = model(q, qd, qdd_d, pd)
        case "impedance" | "observer":
            tau = J(q).T @ (stiffness * (x_d - x) + damping * (xd_d - xd)) + model(q, qd, qdd_d)
        case "shaped":
            xdd = (F - damping * (xd - xd_d) - stiffness * (x - x_d)) / apparent_mass
        case "admittance":
            offset, offset_rate = z[:2], z[2:]  # what F calls for
            offset_acceleration = (F - damping * offset_rate - stiffness * offset) / apparent_mass
            z_rate = np.concatenate([offset_rate, offset_acceleration])
            xdd = offset_acceleration + 50**2 * (x_d + offset - x) + 2 * 50 * (xd_d + offset_rate - xd)
        case "servo":
            # A filter stands in for the delay: Pade's approximation, with four states for each joint.
            integral, lag = z[:2], z[2:].reshape(4, 2)
            lag_rate = np.vstack([lag[1:], 840 * q - np.array([840, 480, 120, 16]) @ lag]) / (delay / 1000)
            weights = np.array([840, -360, 60, -4]) / 840
            late_q, late_qd = weights @ lag, weights @ lag_rate
            match joint:
                case "shoulder":
                    error = start + radians([step_size, 0]) - late_q
                case "elbow":
                    error = start + radians([0, step_size]) - late_q
            wanted = error * [kp1, kp2] - late_qd * [kd1, kd2] + integral * [ki1, ki2] + G(q, payload)
            tau = np.clip(wanted, -servo_limit, servo_limit)
            match anti_windup:
                case True:
                    error *= np.exp(-(((wanted - tau) / (0.05 * servo_limit)) ** 2))  # no integral while saturated
            z_rate = np.concatenate([error, lag_rate.ravel()])
    match law:
        case "shaped" | "admittance":
            tau = model(q, qd, damped_solve(J(q), J(q_d) @ qdd_d + bias_d + xdd - bias)) - J(q).T @ F
    match law:
        case "off" | "manual" | "servo":
            return tau, z_rate
        case _:
            tau = np.clip(tau, [-limit1, -limit2], [limit1, limit2])
            match law:
                case "observer":
                    residual = observer_gain * (M(q, payload) @ qd - z)  # it estimates J^T F; z is a momentum
                    z_rate = tau + C(q, qd, payload).T @ qd - G(q, payload) - friction(qd, 0 * qd) + residual
            return tau, z_rate


def accelerations(q: ndarray, qd: ndarray, net: ndarray) -> ndarray:
    """Dry friction holds each joint that it can. Correct its torque for one joint at a time, until both are right."""
    W, held = np.linalg.inv(M(q, carried)), np.zeros(2)
    for _ in range(1000):
        before = held.copy()
        for i in (0, 1):
            held[i] = np.clip(held[i] + slip(qd, W @ (net - held))[i] / W[i, i], -dry, dry)
        if np.abs(held - before).max() < 1e-13:
            break
    return W @ (net - held)


def f(t: float, state: ndarray, F: ndarray) -> ndarray:
    q, qd, z = state[:2], state[2:4], state[4:]
    tau, z_rate = motors(t, q, qd, z, F)
    net = tau + J(q).T @ F - C(q, qd, carried) @ qd - G(q, carried) - viscous * qd
    return np.concatenate([qd, accelerations(q, qd, net), z_rate])


def print_row(t: float, q: ndarray, tau: ndarray) -> None:
    if t == 0:
        print("       t (s)     q1 (deg)     q2 (deg)   tau1 (N m)   tau2 (N m)")
    print(*(f"{value:12.5f}" for value in [t, *np.degrees(q), *tau]))


inertia = M(radians([0, 90]), payload).diagonal()  # the joints' gains are per unit of inertia
match law:
    case "instant":
        q, qd, qdd = desired(0)
        print("M =", M(q, carried).tolist())
        print("C qd =", (C(q, qd, carried) @ qd).tolist())
        print("G =", G(q, carried).tolist())
        print("tau =", inverse_dynamics(q, qd, qdd, push).tolist())
    case "ideal":
        for t in np.linspace(0, duration, 21):
            q, qd, qdd = desired(t)
            print_row(t, q, inverse_dynamics(q, qd, qdd, push))
    case _:
        q, qd, _ = desired(0)
        match law:
            case "observer":
                z = M(q, payload) @ qd
            case "servo":
                z = np.concatenate([np.zeros(2), q, np.zeros(6)])
            case "admittance":
                z = np.zeros(4)
            case _:
                z = np.zeros(2)
        for k, t in enumerate(np.linspace(0, duration, 21)):
            match law:
                case "off" | "manual":
                    F = push
                case _:
                    F = push if 4 <= k < 12 else np.zeros(2)
            print_row(t, q, motors(t, q, qd, z, F)[0])
            if k == 20:
                break
            # LSODA turns to an implicit method where friction or high gains make the equation stiff.
            part = solve_ivp(f, (t, t + duration / 20), [*q, *qd, *z], "LSODA", args=(F,), rtol=1e-8, atol=1e-8)
            if np.abs(part.y[2:4]).max() > 30:
                print("A joint passed 30 rad/s.")
                break
            q, qd, z = np.split(part.y[:, -1], [2, 4])
