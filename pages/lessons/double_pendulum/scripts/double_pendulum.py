"""A double pendulum: M q'' + C q' + G = -B q', with q = 0 hanging straight down."""

import numpy as np
from numpy import cos, sin
from scipy.integrate import OdeSolution, solve_ivp

# The values on the page.
angles, body, twin = "absolute", "point", True
m1, m2 = 1.0, 1.0  # kg
L1, L2 = 1.0, 1.0  # m
g = 9.81  # m/s^2
b = 0.0  # each joint's damping, N m s
theta1, theta2 = 120.0, -10.0  # each link's angle from the vertical, degrees
omega1, omega2 = 0.0, 0.0  # rad/s
offset_power = 0  # the copy's upper link starts 10**offset_power degrees away
duration = 8.0  # s

match body:
    case "point":
        lc1, lc2 = L1, L2  # point masses at the ends
        I1, I2 = 0.0, 0.0
    case "rod":
        lc1, lc2 = L1 / 2, L2 / 2  # uniform rods
        I1, I2 = m1 * L1**2 / 12, m2 * L2**2 / 12
J1 = I1 + m1 * lc1**2 + m2 * L1**2  # the inertia of each link's angle
J2 = I2 + m2 * lc2**2
J12 = m2 * L1 * lc2  # their coupling
W1 = (m1 * lc1 + m2 * L1) * g  # gravity's torque on each link when it is level
W2 = m2 * lc2 * g
match angles:
    case "absolute":
        S = np.eye(2)  # theta = S q: both angles are measured from the vertical
        B = b * np.array([[2, -1], [-1, 1]])  # the knee's damper resists the difference of the two velocities
    case "relative":
        S = np.tri(2)  # theta = S q: the second angle is measured from the upper link
        B = b * np.eye(2)


def M(q: np.ndarray) -> np.ndarray:
    match angles:
        case "absolute":
            coupling = J12 * cos(q[0] - q[1])
            return np.array([[J1, coupling], [coupling, J2]])
        case _:
            coupling = J12 * cos(q[1])
            return np.array([[J1 + J2 + 2 * coupling, J2 + coupling], [J2 + coupling, J2]])


def C(q: np.ndarray, qd: np.ndarray) -> np.ndarray:
    match angles:
        case "absolute":
            return J12 * sin(q[0] - q[1]) * np.array([[0, qd[1]], [-qd[0], 0]])
        case _:
            return J12 * sin(q[1]) * np.array([[-qd[1], -qd[0] - qd[1]], [qd[0], 0]])


def G(q: np.ndarray) -> np.ndarray:
    return S.T @ (sin(S @ q) * [W1, W2])


def energy(q: np.ndarray, qd: np.ndarray) -> float:
    return qd @ M(q) @ qd / 2 + (1 - cos(S @ q)) @ [W1, W2]


def f(t: float, x: np.ndarray) -> np.ndarray:
    """Two second-order equations as four of first order."""
    q, qd = x[:2], x[2:]
    qdd = np.linalg.solve(M(q), -B @ qd - C(q, qd) @ qd - G(q))
    return np.concatenate([qd, qdd])


def release(upper: float, lower: float) -> OdeSolution:
    """The state as a function of time. The steps adapt, since a light link can whip round very fast."""
    q = np.linalg.solve(S, np.radians([upper, lower]))
    qd = np.linalg.solve(S, [omega1, omega2])
    method = "LSODA" if b else "DOP853"  # dampers can make the equations stiff
    return solve_ivp(f, (0, duration), [*q, *qd], method, dense_output=True, rtol=1e-9, atol=1e-9).sol


motion = release(theta1, theta2)
times = np.append(np.arange(0, duration, 0.5), duration)
print(" t (s)     q1 (deg)     q2 (deg)       energy (J)")
for t in times:
    q, qd = np.split(motion(t), 2)
    print(f"{t:6.2f} {np.degrees(q[0]):12.4f} {np.degrees(q[1]):12.4f} {energy(q, qd):16.6f}")

match twin:
    case True:
        copy = release(theta1 + 10.0**offset_power, theta2)
        print("\n t (s)  the copy's q1 and q2, less the first pendulum's (deg)")
        for t in times:
            gap = np.degrees(copy(t) - motion(t))
            print(f"{t:6.2f} {gap[0]:12.4g} {gap[1]:12.4g}")
