"""The answers to exercises on control and estimation, each found by another route than the student's closed form."""

import numpy as np
from scipy.integrate import trapezoid
from scipy.linalg import solve_continuous_are
from scipy.optimize import brentq

from dynamics.analysis.task_space import pose_of, reaching
from dynamics.checked_terms import inverse_dynamics
from dynamics.equations import linear_model
from dynamics.model import GRAVITY
from dynamics.systems.arm import two_link_arm
from dynamics.systems.pendulum import pendulum
from dynamics.systems.stance import floating_body
from dynamics.tracing import numeric


def balancing_gain(m: float, L: float, Q: float, R: float) -> float:
    upright = numeric(linear_model, pendulum(m, L))([np.pi], [0], [0])
    P = solve_continuous_are(upright["A"], upright["B"], np.diag([Q, 0]), [[R]])
    return (upright["B"].T @ P / R)[0, 0]


def derivative_gain(M: float, Kp: float, zeta: float) -> float:
    def damping_ratio(Kd: float) -> float:
        pole = np.roots([M, Kd, Kp])[0]
        return -pole.real / abs(pole)

    return brentq(lambda Kd: damping_ratio(Kd) - zeta, 0, 1000)


def delay_margin(phi: float, wc: float) -> float:
    """The delay that turns the loop gain at its crossover onto −1."""
    loop = -np.exp(1j * phi)
    return brentq(lambda T: (loop * np.exp(-1j * wc * T)).imag, 0, np.pi / wc)


def trapezoid_time(D: float, v: float, a: float) -> float:
    return brentq(lambda T: trapezoid([0, v, v, 0], [0, v / a, T - v / a, T]) - D, 2 * v / a, 100)


def elbow_velocity(l1: float, l2: float, q2: float, v: float) -> float:
    pose = pose_of(two_link_arm(l1=l1, l2=l2), np.array([l2, 0, 0]), np.array([[0, q2]]))
    return reaching(pose.tip, pose.J, 0, v)[1][0, 1]


def complementary_offset(alpha: float, dt: float, b: float) -> float:
    """Run the filter on a body at rest until it has settled."""
    estimate = 0.0
    for _ in range(10_000):
        estimate = alpha * (estimate + b * dt) + (1 - alpha) * 0.0
    return estimate


def kalman_estimate(x: float, P: float, Q: float, z: float, R: float) -> float:
    """The mean of the prediction's Gaussian times the measurement's."""
    return float(np.average([x, z], weights=[1 / (P + Q), 1 / R]))


def greatest_acceleration(mu: float, ay: float) -> float:
    def outside_the_cone(ax: float) -> float:
        Fx, Fy, _ = inverse_dynamics(floating_body(30, GRAVITY), [0, 1, 0], [0, 0, 0], [ax, ay, 0])
        return Fx - mu * Fy

    return brentq(outside_the_cone, 0, 100)
