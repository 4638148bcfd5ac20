"""The coding exercises as a candidate might solve them."""

import numpy as np


def cross(a, b):
    return a[0] * b[1] - a[1] * b[0]


def newton_euler(links, q, qd, qdd, g):
    angle, omega, alpha = np.cumsum(q), np.cumsum(qd), np.cumsum(qdd)
    a, outward = np.array([0, g]), []
    for i, (length, mass, centre, _) in enumerate(links):
        u = np.array([np.cos(angle[i]), np.sin(angle[i])])
        turning = alpha[i] * np.array([-u[1], u[0]]) - omega[i] ** 2 * u
        outward.append((u, mass * (a + centre * turning)))
        a = a + length * turning
    f, n, tau = np.zeros(2), 0.0, np.zeros(len(q))
    for i in reversed(range(len(q))):
        (length, _, centre, inertia), (u, F) = links[i], outward[i]
        n = n + inertia * alpha[i] + centre * cross(u, F) + length * cross(u, f)
        f = f + F
        tau[i] = n
    return tau


def mass_matrix(inverse_dynamics, q):
    return np.column_stack([inverse_dynamics(q, 0 * q, unit, 0) for unit in np.eye(len(q))])


def rk4_step(f, t, x, h):
    k1 = f(t, x)
    k2 = f(t + h / 2, x + h / 2 * k1)
    k3 = f(t + h / 2, x + h / 2 * k2)
    k4 = f(t + h, x + h * k3)
    return x + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)


def computed_torque(inverse_dynamics, q, qd, q_d, qd_d, qdd_d, kp, kd, g):
    return inverse_dynamics(q, qd, qdd_d + kp * (q_d - q) + kd * (qd_d - qd), g)


def quaternion_step(quat, omega, h):
    speed = np.linalg.norm(omega)
    if speed == 0:
        return quat
    w, v = np.cos(speed * h / 2), np.sin(speed * h / 2) * omega / speed
    return np.r_[quat[0] * w - quat[1:] @ v, quat[0] * v + w * quat[1:] + np.cross(quat[1:], v)]
