"""How is an orientation written down?

`R_AB` turns vectors written in frame B into the same vectors written in frame A. Quaternions put w first. Euler angles
are Z-Y-X: R = Rz(yaw) Ry(pitch) Rx(roll).
"""

import casadi as ca

from dynamics.tracing import Expr, constant

X = (1.0, 0.0, 0.0)
Y = (0.0, 1.0, 0.0)
Z = (0.0, 0.0, 1.0)


def skew(a: Expr) -> Expr:
    """The matrix [a]× for which [a]× b = a × b."""
    return ca.sparsify(ca.skew(ca.SX(a)))


def about_axis(axis: tuple[float, ...], angle: Expr) -> Expr:
    """Rodrigues' formula: the part of a vector along the unit axis stays, and the rest turns."""
    u = constant(axis)
    along = u @ u.T
    across = ca.SX.eye(3) - along
    return ca.sparsify(along + ca.cos(angle) * across + ca.sin(angle) * skew(u))


def from_euler(angles: Expr) -> Expr:
    """The rotation with these roll, pitch and yaw angles."""
    roll, pitch, yaw = angles[0], angles[1], angles[2]
    return about_axis(Z, yaw) @ about_axis(Y, pitch) @ about_axis(X, roll)


def to_euler(R: Expr) -> Expr:
    """Roll, pitch and yaw. At a pitch of ±90° only their sum or difference is defined, and roll is taken as zero."""
    cos_pitch = ca.hypot(R[0, 0], R[1, 0])
    locked = cos_pitch < 1e-9
    roll = ca.if_else(locked, 0, ca.atan2(R[2, 1], R[2, 2]))
    pitch = ca.atan2(-R[2, 0], cos_pitch)
    yaw = ca.if_else(locked, ca.atan2(-R[0, 1], R[1, 1]), ca.atan2(R[1, 0], R[0, 0]))
    return ca.vertcat(roll, pitch, yaw)


def from_quaternion(quaternion: Expr) -> Expr:
    """The rotation of a quaternion of any length, so that drift in its norm cannot distort a body."""
    w = quaternion[0]
    cross = skew(quaternion[1:])
    return ca.SX.eye(3) + 2 * (w * cross + cross @ cross) / ca.sumsqr(quaternion)


def quaternion_rate(quaternion: Expr, w_B: Expr) -> Expr:
    """q̇ = ½ q ⊗ (0, ω), with the angular velocity in body axes."""
    w, xyz = quaternion[0], quaternion[1:]
    return ca.vertcat(-ca.dot(xyz, w_B), w * w_B + ca.cross(xyz, w_B)) / 2
