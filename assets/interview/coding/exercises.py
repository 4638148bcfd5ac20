"""{{exercises}}"""

import numpy as np  # noqa: F401


def newton_euler(links, q, qd, qdd, g):
    """{{newton_euler}}"""
    raise NotImplementedError


def mass_matrix(inverse_dynamics, q):
    """{{mass_matrix}}"""
    raise NotImplementedError


def rk4_step(f, t, x, h):
    """{{rk4_step}}"""
    raise NotImplementedError


def computed_torque(inverse_dynamics, q, qd, q_d, qd_d, qdd_d, kp, kd, g):
    """{{computed_torque}}"""
    raise NotImplementedError


def quaternion_step(quat, omega, h):
    """{{quaternion_step}}"""
    raise NotImplementedError
