"""A quadrotor's flight, in SI units. The world's axes are north, east, down, and the body's forward, right, down."""

import numpy as np
from numpy import cos, ndarray, radians, sin
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

# The values on the page.
manoeuvre, allocation = "forward", "moments_first"
mass = 2.064  # kg
Ixx, Iyy, Izz, rotor_inertia = 0.0239, 0.0239, 0.044, 2.65e-5  # kg m^2
arm = 0.246  # m, from the centre to each rotor
kT, kQ = 8.55e-6, 1.37e-7  # a rotor's thrust and torque, per (rad/s)^2
rotor_limit = 1000.0  # rad/s
lag = 25.0  # the motors' time constant, ms
CdA = 0.08  # drag coefficient times area, m^2
payload, offset = 0.0, 50.0  # % of the mass, and % of the way along the front right arm
rotor1, rotor2, rotor3, rotor4 = 100.0, 100.4, 100.0, 100.4  # % of the hovering speed
speed, climb, gust = 8.0, 2.0, 10.0  # m/s
heading, turn, rock, skew, gust_from = 0.0, 120.0, 25.0, 2.0, 45.0  # degrees
step_north, step_up = 2.0, 0.0  # m
k_position, k_velocity, k_attitude, k_rate = 0.8, 2.5, 7.0, 20.0  # the controller's gains, 1/s
ramp, flip_time, duration = 2.0, 1.0, 5.0  # s

g, rho = 9.81, 1.225
START = 0.5  # s of hover before anything happens
z = np.array([0.0, 0.0, 1.0])
spin = np.array([-1, -1, 1, 1])  # of rotors 1 to 4: +1 is clockwise from above
corners = arm / np.sqrt(2) * np.array([[1, 1, 0], [-1, -1, 0], [1, -1, 0], [-1, 1, 0]])

# The payload moves the centre of mass, and adds to the inertia by the parallel-axis theorem.
load, r = mass * payload / 100, corners[0] * offset / 100 + arm / 2 * z
m = mass + load
I = np.diag([Ixx, Iyy, Izz]) + mass * load / m * (r @ r * np.eye(3) - np.outer(r, r))
hubs = corners - load / m * r

# The mixer gives the rotors' thrusts for a total thrust and three moments.
mixer = np.linalg.inv([np.ones(4), -hubs[:, 1], hubs[:, 0], -spin * kQ / kT])
hover = np.sqrt(mixer[:, 0] * m * g / kT)
most = kT * rotor_limit**2  # one rotor's greatest thrust


def cross(a: ndarray) -> ndarray:
    """The matrix for which cross(a) @ b is the cross product of a and b."""
    return np.array([[0, -a[2], a[1]], [a[2], 0, -a[0]], [-a[1], a[0], 0]])


def drag(v_air: ndarray) -> ndarray:
    return -rho / 2 * CdA * np.linalg.norm(v_air) * v_air


def quintic(t: float, begins: float, lasts: float) -> ndarray:
    """From 0 to 1, with its rate and its acceleration."""
    u = min(max((t - begins) / lasts, 0), 1)
    rate = 30 * (u - u**2) ** 2 / lasts
    return np.array([u**3 * (10 - 15 * u + 6 * u**2), rate, 60 * u * (1 - u) * (1 - 2 * u) / lasts**2])


def onset(t: float) -> ndarray:
    """A step that is rounded over 0.6 s, and its integral."""
    u = min(max(t / 0.6, 0), 1)
    return np.array([u**3 * (10 - 15 * u + 6 * u**2), 0.6 * u**4 * (2.5 - 3 * u + u**2) + max(t - 0.6, 0)])


def leg(t: float, change: ndarray | list[float], lasts: float) -> ndarray:
    """The acceleration and the velocity, t seconds into a change of velocity."""
    return np.outer(onset(t) - onset(t - lasts), change) / lasts


def planned(t: float) -> ndarray:
    """The acceleration and the velocity that are asked for."""
    match manoeuvre:
        case "forward":
            return leg(t - START, [speed, 0, 0], ramp)
        case "stop":
            return leg(t - START, [speed, 0, 0], ramp) - leg(t - 4, [speed, 0, 0], ramp)
        case "climb":
            return leg(t - START, -climb * z, 1) + leg(t - START - 2, climb * z, 1)
        case "flip":
            return leg(t - START, -3 * z, 0.6) + leg(t - START - 0.9, 3 * z, 0.6)  # a leap
        case _:
            return np.zeros((2, 3))


def wanted_force(t: float, position: ndarray, velocity: ndarray) -> ndarray:
    """The outer loops: from position to velocity, and from velocity to force."""
    match manoeuvre:
        case "forward" | "stop":
            error = -position * [0, 1, 1]  # it is free to go north
        case "climb":
            error = -position * [1, 1, 0]  # it is free to go up
        case "tune":
            error = np.array([step_north, 0, -step_up]) * (t >= START) - position
        case _:
            error = -position
    homing = 3 * np.tanh(k_position * error / 3)  # at 3 m/s or less
    ahead = planned(t + 1 / k_attitude)[0]  # asked for early, since tilting takes this long
    acceleration = ahead + k_velocity * (planned(t)[1] + homing - velocity)
    north, east, down = m * (acceleration - g * z) - drag(velocity)

    # If the motors cannot give all of it, height comes before speed.
    max_thrust = most / mixer[:, 0].max()
    lift = min(max(-down, 0.2 * m * g), max_thrust)
    spare = max(np.sqrt(max_thrust**2 - lift**2), 0.15 * max_thrust)
    share = spare / max(np.hypot(north, east), spare)
    return np.array([share * north, share * east, -lift])


def wanted_moment(t: float, R: ndarray, w: ndarray, force: ndarray) -> ndarray:
    """The inner loops: from attitude to body rates, and from body rates to moment."""
    match manoeuvre:
        case "yaw" | "roll_yaw":
            yaw, yaw_rate, yaw_acceleration = radians(turn) * quintic(t, START, 2)
        case _:
            yaw, yaw_rate, yaw_acceleration = radians(heading), 0, 0
    down = -force / np.linalg.norm(force)
    nose = cross(down) @ [sin(yaw), -cos(yaw), 0]
    nose /= np.linalg.norm(nose)
    R_wanted = np.column_stack([nose, cross(down) @ nose, down])
    w_planned, dw_planned = yaw_rate * R[2], yaw_acceleration * R[2]
    match manoeuvre:
        case "roll_yaw":
            phase = np.pi * min(max(t - START, 0), 2)
            s, c = sin(phase), cos(phase)
            roll = radians(rock) * np.array([s**3, 3 * np.pi * s**2 * c, 3 * np.pi**2 * (2 * s * c**2 - s**3)])
            stunt = np.outer(roll, [1, 0, 0])  # a further rotation, its rate and its acceleration
        case "flip":
            axis = [sin(radians(skew)), cos(radians(skew)), 0]
            stunt = 2 * np.pi * np.outer(quintic(t, START + 0.8, flip_time), axis)  # with its rate and acceleration
    match manoeuvre:
        case "roll_yaw" | "flip":
            R_wanted = R_wanted @ Rotation.from_rotvec(stunt[0]).as_matrix()
            w_planned, dw_planned = w_planned + stunt[1], dw_planned + stunt[2]

    E = R.T @ R_wanted
    error = np.array([E[2, 1] - E[1, 2], E[0, 2] - E[2, 0], E[1, 0] - E[0, 1]]) / 2
    w_wanted = w_planned + error * [k_attitude, k_attitude, 3]  # yaw is slower, since the rotors' reaction is weak
    return I.diagonal() * (dw_planned + (w_wanted - w) * [k_rate, k_rate, 8])


def rotor_command(t: float, position: ndarray, R: ndarray, w: ndarray, v: ndarray) -> ndarray:
    match manoeuvre:
        case "open_loop":
            return hover if t < START else hover * [rotor1, rotor2, rotor3, rotor4] / 100
        case _:
            force = wanted_force(t, position, R @ v)
            thrust = -force @ R[:, 2]
            shares, turning = mixer[:, 0], mixer[:, 1:] @ wanted_moment(t, R, w, force)
            idle = 0.01 * most
            match allocation:
                case "moments_first":
                    # The total thrust is changed to leave room for the moment.
                    low, high = ((idle - turning) / shares).max(), ((most - turning) / shares).min()
                    thrust = min(max(thrust, low), max(high, (low + high) / 2))
            return np.sqrt(np.maximum(shares * thrust + turning, idle) / kT)


def f(t: float, x: ndarray) -> ndarray:
    position, quaternion, w, v, rotors = x[:3], x[3:7], x[7:10], x[10:13], x[13:]
    R = Rotation.from_quat(quaternion, scalar_first=True).as_matrix()  # from body axes to the world's
    W = cross(w)
    command = np.minimum(rotor_command(t, position, R, w, v), rotor_limit)
    rotor_rates = (command - rotors) / (lag / 1000)

    # The loads, in body axes.
    thrusts = kT * rotors**2
    force = -thrusts.sum() * z + R.T @ (m * g * z)
    match manoeuvre:
        case "gust":
            strength = gust * sin(np.pi * min(max((t - START) / 3, 0), 1)) ** 2
            wind = -strength * np.array([cos(radians(gust_from)), sin(radians(gust_from)), 0])
            force += drag(v - R.T @ wind)
        case _:
            force += drag(v)
    moment = cross(z) @ (thrusts @ hubs)  # differential thrust
    moment -= spin @ (kQ * rotors**2 + rotor_inertia * rotor_rates) * z  # reaction
    moment -= W @ (rotor_inertia * (spin @ rotors) * z)  # gyroscopic

    dv = force / m - W @ v  # Newton's equation
    dw = np.linalg.solve(I, moment - W @ I @ w)  # Euler's equation
    quaternion_rate = np.array([-quaternion[1:] @ w, *(quaternion[0] * w - W @ quaternion[1:])]) / 2
    return np.concatenate([R @ v, quaternion_rate, dw, dv, rotor_rates])


level = [cos(radians(heading) / 2), 0, 0, sin(radians(heading) / 2)]
x0 = np.concatenate([np.zeros(3), level, np.zeros(3), np.zeros(3), hover])
times = np.arange(0, duration + 1e-9, 0.25)
flight = solve_ivp(f, (0, times[-1]), x0, "LSODA", times, max_step=0.1, rtol=1e-6, atol=1e-7)
print("t (s), north, east, down (m), p, q, r (rad/s)")
for t, x in zip(flight.t, flight.y.T, strict=True):
    print(f"{t:4.2f}", *(f"{value:11.6f}" for value in [*x[:3], *x[7:10]]))
