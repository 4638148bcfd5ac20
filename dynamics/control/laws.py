"""Which torques should the motors give, to follow a path that the mechanism is not quite on?

With the error e = q_d − q, and hats for what the controller believes:

    independent PID         τ = Kp e + Kd ė + Ki ∫e
    gravity compensation    τ = PID + Ĝ(q)
    feedforward             τ = PID + M̂(q_d) q̈_d + Ĉ(q_d, q̇_d) q̇_d + Ĝ(q_d)
    computed torque         τ = M̂(q) (q̈_d + PID) + Ĉ(q, q̇) q̇ + Ĝ(q)
    stiffness and damping   τ = Jᵀ (K (x_d − x) + D (ẋ_d − ẋ)) + M̂(q) q̈_d + Ĉ(q, q̇) q̇ + Ĝ(q)

Each is a `Drive` for `simulation.simulate`, on any model whose joints have one degree of freedom each. They act
continuously and measure exactly. A gain is one float for all joints, or a tuple with one for each.
"""

from dataclasses import dataclass
from typing import TypeAlias

import casadi as ca

from dynamics.equations import gravity_torque, inertial_torque, velocity_torque
from dynamics.forces import element_force, moving_with
from dynamics.kinematics import point_jacobian, point_position, point_velocity
from dynamics.model import Model
from dynamics.simulation import Drive, Path
from dynamics.symbols import Parameter
from dynamics.tracing import Expr

Gain: TypeAlias = float | tuple[float, ...]


def _per_joint(gain: Gain) -> Parameter:
    return ca.vertcat(*gain) if isinstance(gain, tuple) else gain


@dataclass(frozen=True)
class Belief:
    """The controller's own model, which may differ from the mechanism. A term with weight 0.0 is switched off."""

    model: Model
    inertial: float = 1.0
    velocity: float = 1.0
    gravity: float = 1.0
    friction: float = 1.0

    def holding(self, q: Expr) -> Expr:
        return self.gravity * gravity_torque(self.model, q)

    def torque(self, q: Expr, v: Expr, a: Expr) -> Expr:
        model = moving_with(self.model, q, v, self.inertial * a)
        tau = self.inertial * inertial_torque(model, q, a)
        tau += self.velocity * velocity_torque(model, q, v) + self.holding(q)
        return tau - self.friction * element_force(model, q, v, "friction")


@dataclass(frozen=True)
class PID(Drive):
    """Each joint on its own. With a `ki` the state is ∫e, so start the run with a zero in `z0` for each joint."""

    path: Path
    kp: Gain
    kd: Gain
    ki: Gain | None = None

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        q_d, v_d, _ = self.path.state(t)
        pd = _per_joint(self.kp) * (q_d - q) + _per_joint(self.kd) * (v_d - v)
        if self.ki is None:
            return pd, 0 * z
        return pd + _per_joint(self.ki) * z, q_d - q


@dataclass(frozen=True)
class GravityCompensation(Drive):
    feedback: PID
    belief: Belief

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        correction, z_rate = self.feedback.command(t, q, v, z)
        return correction + self.belief.holding(q), z_rate


@dataclass(frozen=True)
class Feedforward(Drive):
    """The model is evaluated on the path, so its torques could be computed in advance."""

    feedback: PID
    belief: Belief

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        correction, z_rate = self.feedback.command(t, q, v, z)
        return correction + self.belief.torque(*self.feedback.path.state(t)), z_rate


@dataclass(frozen=True)
class ComputedTorque(Drive):
    """The feedback asks for an acceleration. With an exact model ë + Kd ė + Kp e = 0, in every configuration.

    The feedback acts through M̂, so to drop the inertial term and keep the loop closed, set `anticipation` to 0.0.
    """

    feedback: PID
    belief: Belief
    anticipation: float = 1.0  # the weight of q̈_d

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        correction, z_rate = self.feedback.command(t, q, v, z)
        _, _, a_d = self.feedback.path.state(t)
        return self.belief.torque(q, v, self.anticipation * a_d + correction), z_rate


@dataclass(frozen=True, eq=False)
class Impedance(Drive):
    """Stiffness and damping control: a spring and a damper between a `point` of a body and where the path would put it.

    `contact.ShapedImpedance` also sets the point's apparent mass, which takes a force sensor and the inverse of J. Here
    the mechanism keeps its own inertia, so neither is needed. A steady push F moves the point by F / stiffness.
    """

    path: Path
    belief: Belief
    body: int
    point: Parameter
    stiffness: float
    damping: float

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        q_d, v_d, a_d = self.path.state(t)
        point = (self.belief.model, self.body, self.point)
        force = self.stiffness * (point_position(*point, q_d) - point_position(*point, q))
        force += self.damping * (point_velocity(*point, q_d, v_d) - point_velocity(*point, q, v))
        return point_jacobian(*point, q).T @ force + self.belief.torque(q, v, a_d), 0 * z


@dataclass(frozen=True)
class Limited(Drive):
    """Motors that give at most `limit`. An integral goes on growing meanwhile: nothing here stops wind-up."""

    drive: Drive
    limit: Gain

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        tau, z_rate = self.drive.command(t, q, v, z)
        limit = _per_joint(self.limit)
        return ca.fmin(ca.fmax(tau, -limit), limit), z_rate


@dataclass(frozen=True)
class OneOf(Drive):
    """Several laws that share a state, of which each uses the first `sizes` entries, or else all.

    The one whose weight is 1.0 is in charge, and the others have 0.0.
    """

    laws: tuple[Drive, ...]
    weights: tuple[float, ...]
    sizes: tuple[int, ...] = ()

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        tau = ca.SX.zeros(v.shape[0])
        z_rate = ca.SX.zeros(z.shape[0])
        sizes = self.sizes or (z.shape[0],) * len(self.laws)
        for law, weight, size in zip(self.laws, self.weights, sizes, strict=True):
            own_tau, own_rate = law.command(t, q, v, z[:size, :])
            tau += weight * own_tau
            z_rate += weight * ca.vertcat(own_rate, ca.SX(z.shape[0] - size, 1))
        return tau, z_rate
