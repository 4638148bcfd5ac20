"""What motion does a joint allow?

A joint has `nq` positions and `nv` velocities. It supplies the child's pose, the motion subspace S (the child moves
with S v relative to its parent, in its own frame) and q̇ = N(q) v. The two sizes differ where a quaternion keeps the
attitude free of singularities.
"""

from dataclasses import dataclass
from typing import ClassVar

import casadi as ca
import numpy as np

from dynamics.errors import InputError, finite_array
from dynamics.rotations import X, Y, Z, about_axis, from_quaternion, quaternion_rate
from dynamics.spatial import Pose
from dynamics.tracing import Expr, constant

_ZERO = (0.0, 0.0, 0.0)


class Joint:
    """What every joint supplies. `subspace` is S, and `position_rate` is N(q) v."""

    nq: ClassVar[int]
    nv: ClassVar[int]

    def pose(self, q: Expr) -> Pose:
        raise NotImplementedError

    def subspace(self, q: Expr) -> Expr:
        raise NotImplementedError

    def bias(self, q: Expr, v: Expr) -> Expr:
        """Ṡ v, which is zero unless the subspace turns within the child."""
        return ca.SX(6, 1)

    def position_rate(self, q: Expr, v: Expr) -> Expr:
        return v

    def neutral(self) -> tuple[float, ...]:
        return (0.0,) * self.nq


@dataclass(frozen=True)
class Fixed(Joint):
    nq, nv = 0, 0

    def pose(self, q: Expr) -> Pose:
        return Pose(ca.SX.eye(3), ca.SX(3, 1))

    def subspace(self, q: Expr) -> Expr:
        return ca.SX(6, 0)


@dataclass(frozen=True)
class _Axial(Joint):
    axis: tuple[float, ...] = Z

    def __post_init__(self) -> None:
        axis = finite_array("axis", self.axis)
        length = np.linalg.norm(axis)
        if axis.shape != (3,) or not 1e-12 < length < np.inf:
            raise InputError("a joint's axis needs three numbers, not all zero", code="bad_axis")
        object.__setattr__(self, "axis", tuple((axis / length).tolist()))


class Revolute(_Axial):
    nq, nv = 1, 1

    def pose(self, q: Expr) -> Pose:
        return Pose(about_axis(self.axis, q), ca.SX(3, 1))

    def subspace(self, q: Expr) -> Expr:
        return constant([*self.axis, *_ZERO])


class Prismatic(_Axial):
    nq, nv = 1, 1

    def pose(self, q: Expr) -> Pose:
        return Pose(ca.SX.eye(3), constant(self.axis) * q)

    def subspace(self, q: Expr) -> Expr:
        return constant([*_ZERO, *self.axis])


class Cylindrical(_Axial):
    """Turns by q[0] and slides by q[1], on one axis."""

    nq, nv = 2, 2

    def pose(self, q: Expr) -> Pose:
        return Pose(about_axis(self.axis, q[0]), constant(self.axis) * q[1])

    def subspace(self, q: Expr) -> Expr:
        turning = constant([*self.axis, *_ZERO])
        sliding = constant([*_ZERO, *self.axis])
        return ca.horzcat(turning, sliding)


@dataclass(frozen=True)
class Universal(Joint):
    """Turns by q[0] about x, then by q[1] about the new y."""

    nq, nv = 2, 2

    def pose(self, q: Expr) -> Pose:
        return Pose(about_axis(X, q[0]) @ about_axis(Y, q[1]), ca.SX(3, 1))

    def subspace(self, q: Expr) -> Expr:
        first_axis = about_axis(Y, q[1]).T @ constant(X)  # as the child sees it
        second_axis = constant(Y)
        return ca.vertcat(ca.horzcat(first_axis, second_axis), ca.SX(3, 2))

    def bias(self, q: Expr, v: Expr) -> Expr:
        S = self.subspace(q)
        w_first = S[:3, 0] * v[0]
        w_second = S[:3, 1] * v[1]
        return ca.vertcat(ca.cross(w_first, w_second), ca.SX(3, 1))


@dataclass(frozen=True)
class Spherical(Joint):
    """q is a quaternion, and v is the angular velocity in the child's axes."""

    nq, nv = 4, 3

    def pose(self, q: Expr) -> Pose:
        return Pose(from_quaternion(q), ca.SX(3, 1))

    def subspace(self, q: Expr) -> Expr:
        return ca.SX.eye(6)[:, :3]

    def position_rate(self, q: Expr, v: Expr) -> Expr:
        return quaternion_rate(q, v)

    def neutral(self) -> tuple[float, ...]:
        return (1.0, *_ZERO)


@dataclass(frozen=True)
class Free(Joint):
    """q is the position, then a quaternion. v is the angular, then the linear velocity, both in the child's axes."""

    nq, nv = 7, 6

    def pose(self, q: Expr) -> Pose:
        position, quaternion = q[:3], q[3:]
        return Pose(from_quaternion(quaternion), position)

    def subspace(self, q: Expr) -> Expr:
        return ca.SX.eye(6)

    def position_rate(self, q: Expr, v: Expr) -> Expr:
        quaternion = q[3:]
        w_B, v_B = v[:3], v[3:]
        return ca.vertcat(from_quaternion(quaternion) @ v_B, quaternion_rate(quaternion, w_B))

    def neutral(self) -> tuple[float, ...]:
        return (*_ZERO, 1.0, *_ZERO)
