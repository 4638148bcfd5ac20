"""What else acts on a mechanism, besides gravity and its motors? Force elements.

Each is a `model.Element`, and gives the generalised force that it applies. Joint elements name their joint by the index
of the body that it carries.
"""

from dataclasses import dataclass, field

import casadi as ca

from dynamics.kinematics import point_jacobian, point_position, point_velocity
from dynamics.model import Element, Model
from dynamics.symbols import Parameter
from dynamics.tracing import CONSTANT, Expr

FRICTION_WIDTH = 0.01  # rad/s or m/s
_TINY = 1e-120  # m²: where two points meet, it keeps the direction between them from being 0/0


def at_joint(model: Model, body: int, q: Expr, torque: Expr) -> Expr:
    """The generalised force of a torque that acts across one joint."""
    before = sum(other.joint.nv for other in model.bodies[:body])
    after = sum(other.joint.nv for other in model.bodies[body + 1 :])
    return model.gather(q, [ca.SX(before, 1), torque, ca.SX(after, 1)])


@dataclass(frozen=True)
class Damper(Element):
    """Viscous friction: −b q̇."""

    kind = "friction"
    body: int
    b: float

    def force(self, model: Model, q: Expr, v: Expr) -> Expr:
        qd = model.split_rates(q, v)[self.body]
        return at_joint(model, self.body, q, -self.b * qd)


@dataclass(frozen=True)
class Friction(Element):
    """Dry friction as URDF models and identification have it: −level · tanh(q̇ / 0.01). `friction.Coulomb` sticks."""

    kind = "friction"
    body: int
    level: float

    def force(self, model: Model, q: Expr, v: Expr) -> Expr:
        qd = model.split_rates(q, v)[self.body]
        return at_joint(model, self.body, q, -self.level * ca.tanh(qd / FRICTION_WIDTH))


@dataclass(frozen=True)
class Spring(Element):
    """A linear spring across a joint: −k (q − rest)."""

    kind = "spring"
    body: int
    k: float
    rest: float = 0.0

    def stretch(self, model: Model, q: Expr) -> Expr:
        return model.split(q)[self.body] - self.rest

    def force(self, model: Model, q: Expr, v: Expr) -> Expr:
        return at_joint(model, self.body, q, -self.k * self.stretch(model, q))

    def potential(self, model: Model, q: Expr) -> Expr:
        return self.k * ca.sumsqr(self.stretch(model, q)) / 2


@dataclass(frozen=True, eq=False)
class PointForce(Element):
    """A constant force F, in world axes, acting on a point of a body: Jᵀ F. Both are arrays of three."""

    kind = "external"
    body: int
    point: Parameter
    F: Parameter

    def force(self, model: Model, q: Expr, v: Expr) -> Expr:
        J = point_jacobian(model, self.body, self.point, q)
        return J.T @ self.F


@dataclass(frozen=True, eq=False)
class _BetweenPoints(Element):
    """It joins a point of a body to a point of another, or of the world. Both are arrays of three."""

    body: int
    point: Parameter
    other: int
    other_point: Parameter

    def span(self, model: Model, q: Expr) -> Expr:
        """r, from the other point to this one."""
        here = point_position(model, self.body, self.point, q)
        return here - point_position(model, self.other, self.other_point, q)

    def pull(self, model: Model, q: Expr, v: Expr) -> Expr:
        """The force on `body`, in world axes. The other gets the opposite."""
        raise NotImplementedError

    def force(self, model: Model, q: Expr, v: Expr) -> Expr:
        J = point_jacobian(model, self.body, self.point, q) - point_jacobian(model, self.other, self.other_point, q)
        return J.T @ self.pull(model, q, v)


@dataclass(frozen=True, eq=False)
class LineSpring(_BetweenPoints):
    """Its tension is k (|r| − rest)."""

    kind = "spring"
    k: float
    rest: float

    def length(self, model: Model, q: Expr) -> Expr:
        return ca.sqrt(ca.sumsqr(self.span(model, q)) + _TINY)

    def pull(self, model: Model, q: Expr, v: Expr) -> Expr:
        return -self.k * (1 - self.rest / self.length(model, q)) * self.span(model, q)

    def potential(self, model: Model, q: Expr) -> Expr:
        return self.k * (self.length(model, q) - self.rest) ** 2 / 2


@dataclass(frozen=True, eq=False)
class LineDamper(_BetweenPoints):
    """Its tension is b d|r|/dt."""

    kind = "friction"
    b: float

    def pull(self, model: Model, q: Expr, v: Expr) -> Expr:
        r = self.span(model, q)
        here = point_velocity(model, self.body, self.point, q, v)
        r_dot = here - point_velocity(model, self.other, self.other_point, q, v)
        return -self.b * (r * ca.dot(r, r_dot) + _TINY * r_dot) / (ca.sumsqr(r) + _TINY)


@dataclass(frozen=True)
class EndStop(Element):
    """Contacts at the ends of a joint's travel, of which one may be infinite. Pressed in by δ, each pushes with k δⁿ.

    Hertz found n = 1.5 for round bodies.
    """

    kind = "spring"
    body: int
    lower: float
    upper: float
    k: float
    n: float = field(default=1.5, metadata=CONSTANT)

    def overshoot(self, model: Model, q: Expr) -> Expr:
        """δ beyond the upper end, −δ beyond the lower one, and zero between them."""
        position = model.split(q)[self.body]
        return position - ca.fmin(ca.fmax(position, self.lower), self.upper)

    def push(self, model: Model, q: Expr) -> Expr:
        overshoot = self.overshoot(model, q)
        return -ca.sign(overshoot) * self.k * ca.fabs(overshoot) ** self.n

    def force(self, model: Model, q: Expr, v: Expr) -> Expr:
        return at_joint(model, self.body, q, self.push(model, q))

    def potential(self, model: Model, q: Expr) -> Expr:
        return self.k * ca.fabs(self.overshoot(model, q)) ** (self.n + 1) / (self.n + 1)


@dataclass(frozen=True)
class ImpactLoss(Element):
    """Hunt and Crossley's damping of an end stop. Together they push with k δⁿ (1 + c δ̇), and never pull."""

    kind = "friction"
    stop: EndStop
    c: float  # s/m or s/rad

    def force(self, model: Model, q: Expr, v: Expr) -> Expr:
        body = self.stop.body
        depth_rate = ca.sign(self.stop.overshoot(model, q)) * model.split_rates(q, v)[body]
        share = ca.fmax(self.c * depth_rate, -1)  # at −1 it just cancels the stop's own push
        return at_joint(model, body, q, share * self.stop.push(model, q))


def element_force(model: Model, q: Expr, v: Expr, kind: str | None = None) -> Expr:
    """The sum over all the model's elements, or over those of one kind."""
    total = ca.SX(model.nv, 1)
    for element in model.elements:
        if kind is None or element.kind == kind:
            total += element.force(model, q, v)
    return total
