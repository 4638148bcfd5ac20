"""How do Euler angles change when a body turns?

Body rates ω = (p, q, r) are about three axes of the body. The rates of the angles η = (roll, pitch, yaw) are about the
axes of three gimbals, which are not at right angles:

    ω = W(η) η̇,    det W = cos(pitch)

At a pitch of ±90° the roll and yaw axes coincide and W has no inverse: gimbal lock. The quaternion's equation,
`rotations.quaternion_rate`, has no such point.
"""

import casadi as ca
import numpy as np

from dynamics.rotations import X, Y, Z, about_axis, from_quaternion, to_euler
from dynamics.tracing import Array, Expr, constant, numeric

LOCKED = 1e-9  # the cosine of the pitch is kept this far from zero, so that the rates at lock are huge but finite


def gimbal_axes(angles: Expr) -> Expr:
    """W: its columns are the roll, pitch and yaw axes, in the body's frame."""
    rolled, pitched = about_axis(X, angles[0]), about_axis(Y, angles[1])
    return ca.horzcat(constant(X), rolled.T @ constant(Y), (pitched @ rolled).T @ constant(Z))


def rate_matrix(angles: Expr) -> Expr:
    """W⁻¹, for η̇ = W⁻¹ ω."""
    s, c = ca.sin(angles[0]), ca.cos(angles[0])
    secant = 1 / ca.copysign(ca.fmax(ca.fabs(ca.cos(angles[1])), LOCKED), ca.cos(angles[1]))
    tangent = ca.sin(angles[1]) * secant
    return ca.blockcat([[1, s * tangent, c * tangent], [0, c, -s], [0, s * secant, c * secant]])


def multiply(a: Expr, b: Expr) -> Expr:
    """The quaternion a ⊗ b, whose rotation is R(a) R(b)."""
    return ca.vertcat(a[0] * b[0] - ca.dot(a[1:], b[1:]), a[0] * b[1:] + b[0] * a[1:] + ca.cross(a[1:], b[1:]))


def turn_about(axis: Expr, angle: Expr) -> Expr:
    """The quaternion of a turn about a unit axis. Half the angle appears, so a full turn gives −1."""
    return ca.vertcat(ca.cos(angle / 2), ca.sin(angle / 2) * axis)


def turn_between(a: Expr, b: Expr) -> Expr:
    """The axis, in the axes of attitude a, times the angle of the shortest turn that leads from a to b."""
    turn = multiply(ca.vertcat(a[0], -a[1:]), b)
    sine = ca.norm_2(turn[1:])  # of half the angle
    angle = 2 * ca.atan2(sine, ca.fabs(turn[0]))
    return ca.copysign(angle, turn[0]) * turn[1:] / ca.fmax(sine, 1e-100)


def quaternion_of(angles: Expr) -> Expr:
    """The quaternion of these roll, pitch and yaw angles."""
    roll, pitch, yaw = (turn_about(constant(axis), angles[i]) for i, axis in enumerate((X, Y, Z)))
    return multiply(yaw, multiply(pitch, roll))


def describe(quaternion: Expr, w_B: Expr) -> dict[str, Expr]:
    """One attitude and its motion, written in each of the usual ways."""
    R = from_quaternion(quaternion)
    angles = to_euler(R)
    return {"R": R, "angles": angles, "rate_matrix": rate_matrix(angles), "angle_rates": rate_matrix(angles) @ w_B}


def peak_rate_ratio(misses: Array) -> Array:
    """The fastest Euler angle rate for each unit of body rate, in a loop that misses the vertical by these angles.

    It comes at the top of the loop, where the nose is moving level, in a 90° bank.
    """
    angles = np.c_[np.full(len(misses), np.pi / 2), np.pi / 2 - misses, 0 * misses]
    return np.abs(numeric(rate_matrix)(angles)[:, :, 1]).max(axis=1)
