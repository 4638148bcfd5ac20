"""How do velocities and forces move from one frame to another?

A spatial vector has six entries, angular part first. A motion is (ω, v), with v the velocity of the point at the
frame's origin. A force is (n, f), with the moment n taken about that origin.
"""

from typing import NamedTuple

import casadi as ca

from dynamics.rotations import skew
from dynamics.symbols import Parameter
from dynamics.tracing import Expr


class Pose(NamedTuple):
    """A child frame as its parent sees it: axes R, origin p."""

    R: Parameter
    p: Parameter

    def then(self, other: "Pose") -> "Pose":
        """X_AB.then(X_BC) is X_AC."""
        return Pose(self.R @ other.R, self.point(other.p))

    def point(self, p_child: Expr) -> Expr:
        """A point of the child's frame, in the parent's."""
        return self.p + self.R @ p_child

    def motion_to_child(self, motion: Expr) -> Expr:
        """Featherstone's X v."""
        w, v = motion[:3], motion[3:]
        return ca.vertcat(self.R.T @ w, self.R.T @ (v + ca.cross(w, self.p)))

    def force_to_parent(self, force: Expr) -> Expr:
        """Featherstone's Xᵀ f, for one force or a column of each."""
        f = self.R @ force[3:, :]
        return ca.vertcat(self.R @ force[:3, :] + skew(self.p) @ f, f)

    def inertia_to_parent(self, inertia: Expr) -> Expr:
        """Xᵀ I X, for a symmetric 6×6 inertia."""
        moved = self.force_to_parent(self.force_to_parent(inertia).T)
        return ca.triu2symm(ca.triu(ca.sparsify(moved)))


def cross_motion(velocity: Expr, motion: Expr) -> Expr:
    """v × m: the rate of change of a motion vector that rides on a body with this velocity."""
    w, v = velocity[:3], velocity[3:]
    return ca.vertcat(ca.cross(w, motion[:3]), ca.cross(w, motion[3:]) + ca.cross(v, motion[:3]))


def cross_force(velocity: Expr, force: Expr) -> Expr:
    """v ×* f: the same for a force or a momentum."""
    w, v = velocity[:3], velocity[3:]
    return ca.vertcat(ca.cross(w, force[:3]) + ca.cross(v, force[3:]), ca.cross(w, force[3:]))
