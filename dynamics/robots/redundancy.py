"""How can an arm move while its tool stays put? With more joints than the task needs, J has a null space.

The task here is the tool's position, three numbers. Any joint velocity q̇₀, projected as

    q̇ = (I − J⁺ J) q̇₀,    J⁺ = Jᵀ (J Jᵀ)⁻¹,

has J q̇ = 0. Integrating that gives a self-motion: a curve q(s) of configurations that all reach the same point.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.aba import solve_symmetric
from dynamics.control.trajectories import Instant, quintic
from dynamics.errors import InputError
from dynamics.integrators import integrate, sample_times
from dynamics.kinematics import point_jacobian
from dynamics.model import Model
from dynamics.simulation import Following, Motion, motion_of
from dynamics.state import Layout, System
from dynamics.symbols import Parameter
from dynamics.tracing import Array, Expr, matrix, numeric

MOST_JOINTS = 20
_SINGULAR = 1e-3  # of J's largest singular value


def _jacobian(model: Model, body: int, point: Expr, q: Expr) -> Expr:
    return matrix(point_jacobian(model, body, point, q))


@dataclass(frozen=True, eq=False)
class SelfMotion(System):
    """It goes out along the projection of `preferred` until the middle of the duration, and back."""

    model: Model
    body: int
    point: Parameter
    preferred: tuple[float, ...]
    duration: float

    @property
    def layout(self) -> Layout:
        return Layout(q=self.model.nq, work=None, losses=None)

    def _following(self, t: Expr, x: Expr) -> Following:
        s, q = ca.SX.sym("s"), ca.SX.sym("q", self.model.nq)
        J = point_jacobian(self.model, self.body, self.point, q)
        preferred = ca.vertcat(*self.preferred)
        gram = J @ J.T
        gram += 1e-12 * ca.trace(gram) * ca.SX.eye(3)  # a planar arm's J has a row of zeros
        direction = preferred - J.T @ solve_symmetric(gram, J @ preferred)
        progress = quintic(2 * s / self.duration) - quintic(2 * s / self.duration - 1)
        v = direction * ca.jacobian(progress, s)
        a = ca.jtimes(v, q, v) + ca.jacobian(v, s)
        now = ca.substitute([q, v, a], [s, q], [ca.SX(t), self.layout.split(x)["q"]])
        return Following(self.model, Instant(*(ca.vertsplit(part) for part in now)))

    def rate(self, t: Expr, x: Expr) -> Expr:
        following = self._following(t, x)
        return ca.vertcat(following.path.state(t)[1], following.rate(t, x))

    def sample(self, t: Expr, x: Expr) -> dict[str, Expr]:
        return self._following(t, x).sample(t, x)


def null_space(model: Model, body: int, point: Array, q: Array) -> tuple[Array, int]:
    """The projector I − J⁺J onto it, among the joints that carry the tool, and its dimension."""
    if model.nq != model.nv or model.nv > MOST_JOINTS or model.coupling:
        message = f"self-motion needs a fixed base, no mimic joints and at most {MOST_JOINTS} joints"
        raise InputError(message, code="no_self_motion", limit=MOST_JOINTS)
    J = numeric(_jacobian, model, body, point)(q).reshape(3, model.nv)
    moving = np.diag(np.abs(J).max(axis=0) > 1e-9)
    projector = moving - np.linalg.pinv(J, rcond=_SINGULAR) @ J
    return projector, round(projector.trace())


def self_motion(model: Model, body: int, point: Array, q: Array, sweep: float, duration: float, samples: int) -> Motion:
    """The joint that is freest to move starts by `sweep` for each unit of progress, and the others make up for it."""
    projector, dimension = null_space(model, body, point, q)
    freest = projector.diagonal().argmax()
    preferred = sweep * projector[freest] / projector[freest, freest] if dimension else np.zeros(model.nv)
    system = SelfMotion(model, body, point, tuple(preferred.tolist()), duration)
    t = sample_times(duration, (samples - 1) / duration)
    x = integrate(system, system.layout.start(q=q), t, breaks=[duration / 2]).x
    return motion_of(system, t, x)  # type: ignore[arg-type]
