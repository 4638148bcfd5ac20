"""Five functions that robotics interviews ask for. Fill them in, then run: python check.py

The arm is a planar chain of revolute joints. q[0] is measured from +x, and each other angle from the link before,
counter-clockwise. Gravity is g along -y. `links` has a row for each link: (length, mass, distance from its joint to its
centre of mass, moment of inertia about that centre). All inputs and results are NumPy arrays, in SI units.
"""

import numpy as np  # noqa: F401


def newton_euler(links, q, qd, qdd, g):
    """The joint torques, by one pass outward and one inward."""
    raise NotImplementedError


def mass_matrix(inverse_dynamics, q):
    """M(q), using only calls of inverse_dynamics(q, qd, qdd, g)."""
    raise NotImplementedError


def rk4_step(f, t, x, h):
    """x at t + h, for dx/dt = f(t, x), by the classical fourth-order Runge-Kutta method."""
    raise NotImplementedError


def computed_torque(inverse_dynamics, q, qd, q_d, qd_d, qdd_d, kp, kd, g):
    """The torques that make the error e = q_d - q obey e'' + kd e' + kp e = 0."""
    raise NotImplementedError


def quaternion_step(quat, omega, h):
    """The attitude after turning for a time h at the constant angular velocity omega, given in body axes.

    quat is (w, x, y, z), and turns body axes into the world's. The result must be exact, also for omega = 0.
    """
    raise NotImplementedError
