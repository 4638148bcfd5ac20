"""How does a planar arm feel to someone who holds its tip?

The tip moves with ẋ = J q̇. By virtual work, a force F on it acts on the joints as Jᵀ F. From rest, F accelerates the
tip by J M⁻¹ Jᵀ F, so the tip has a different apparent mass in each direction.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.kinematics import frames, point_jacobian, point_position
from dynamics.model import Model
from dynamics.simulation import Drive
from dynamics.symbols import Parameter
from dynamics.tracing import Array, Expr, matrix, numeric


def tip_state(model: Model, tip: Expr, q: Expr) -> dict[str, Expr]:
    """The position and the Jacobian, in the x-y plane, of a point on the last body."""
    last = len(model.bodies) - 1
    position = point_position(model, last, tip, q)
    J = point_jacobian(model, last, tip, q)
    return {"at": position[:2], "J": matrix(J[:2, :])}


@dataclass(frozen=True, eq=False)
class ArmPose:
    """The points of a two-link arm in its plane, a row for each sample."""

    elbow: Array
    tip: Array
    centres: Array  # (N, link, 2)
    J: Array


def pose_of(arm: Model, tip: Array, q: Array) -> ArmPose:
    links = frames(arm, q)
    end = numeric(tip_state, arm, tip)(q)
    return ArmPose(elbow=links["origin"][..., 1, :2], tip=end["at"], centres=links["com"][..., :2], J=end["J"])


def inertia_ellipse(M: Array, J: Array) -> Array:
    """The matrix that maps the unit circle to the tip velocities with half a joule of kinetic energy.

    A semi-axis of length s means an apparent mass of 1 / s². The ellipse is long where the tip feels light, and
    collapses to a line at a singularity.
    """
    # With Cholesky's M = L Lᵀ, it is J L⁻ᵀ.
    L11 = np.sqrt(M[..., 0, :1])
    L21 = M[..., 1, :1] / L11
    L22 = np.sqrt(M[..., 1, 1:] - L21**2)
    first = J[..., 0] / L11
    second = (J[..., 1] - L21 * first) / L22
    return np.stack([first, second], axis=-1)


def apparent_masses(M: Array, J: Array) -> tuple[float, float]:
    """The least and the greatest mass that the tip seems to have. At a singularity the greatest is infinite."""
    long, short = np.linalg.svd(inertia_ellipse(M, J), compute_uv=False)
    least = max(long, 1e-9) ** -2
    greatest = short**-2 if short > 1e-6 else np.inf
    return least, greatest


def reaching(tip: Array, J: Array, force: float, speed: float) -> tuple[Array, Array]:
    """For rows of poses: the torques Jᵀ F that push straight outward, and the rates J⁻¹ ẋ that move that way."""
    outward = tip / np.linalg.norm(tip, axis=1, keepdims=True)
    torques = np.einsum("nij,ni->nj", J, force * outward)
    rates = np.linalg.solve(J, speed * outward[..., None])[..., 0]
    return torques, rates


@dataclass(frozen=True, eq=False)
class Pushed(Drive):
    """A drive, and a force on the tip from `begins` to `ends` of which the drive knows nothing."""

    drive: Drive
    model: Model
    tip: Parameter
    force: tuple[float, float]
    begins: float
    ends: float

    def push(self, t: Expr) -> Expr:
        return ca.vertcat(*self.force) * ca.logic_and(t >= self.begins, t < self.ends)

    def reading(self, t: Expr, q: Expr, v: Expr) -> Expr:
        """What a force sensor at the tip would measure."""
        return self.push(t)

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        tau, z_rate = self.drive.command(t, q, v, z)
        J = point_jacobian(self.model, len(self.model.bodies) - 1, self.tip, q)[:2, :]
        return tau + J.T @ self.push(t), z_rate
