"""What else acts on a mechanism, besides gravity and its motors? Force elements.

Each is a `model.Element`, and gives the generalised force that it applies. Joint elements name their joint by the index
of the body that it carries.
"""

from dataclasses import dataclass, field, replace

import casadi as ca

from dynamics.aba import solve_symmetric
from dynamics.kinematics import point_jacobian, point_position, point_velocity
from dynamics.model import Element, Model
from dynamics.symbols import Parameter
from dynamics.tracing import CONSTANT, Expr

FRICTION_WIDTH = 0.01  # rad/s or m/s
SETTLING_TIME = 0.005  # s, in which the last of a stuck joint's speed dies away
CRAWL = 1e-6  # rad/s or m/s: above this speed the braking grows as its cube
_STILL = 1e-4  # rad/s² or m/s²: a joint that misses the curve by much less than this is at rest but for rounding
_MOST_ROUNDS = 15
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
    """Dry friction as URDF models and identification have it: −level · tanh(q̇ / 0.01). `Coulomb` sticks."""

    kind = "friction"
    body: int
    level: float

    def force(self, model: Model, q: Expr, v: Expr) -> Expr:
        qd = model.split_rates(q, v)[self.body]
        return at_joint(model, self.body, q, -self.level * ca.tanh(qd / FRICTION_WIDTH))


def braking(qd: Expr) -> Expr:
    return qd / SETTLING_TIME * (1 + (qd / CRAWL) ** 2)


@dataclass(frozen=True)
class Coulomb(Friction):
    """Dry friction that sticks. A slipping joint meets −level · sign(q̇), and a stuck one whatever holds it, up to that.

    An integrator cannot land on q̇ = 0 exactly. So this is the torque that would brake the joint to rest along the curve
    q̈ = −`braking`(q̇), as far as the level allows. That curve is so steep that friction is full at any visible speed.
    q and v alone do not give the `torque`: `moving_with` or `equations.under` finds it.
    """

    torque: Parameter = None

    def slip(self, model: Model, q: Expr, v: Expr, a: Expr) -> Expr:
        """Zero if the joint sticks, and otherwise of the sign of its motion."""
        qd, qdd = model.split_rates(q, v)[self.body], model.split_accelerations(q, v, a)[self.body]
        return qdd + braking(qd)

    def against(self, slip: Expr) -> Expr:
        return -self.level * _within(slip / _STILL, 1)

    def force(self, model: Model, q: Expr, v: Expr) -> Expr:
        by_speed = self.against(braking(model.split_rates(q, v)[self.body]))
        return at_joint(model, self.body, q, by_speed if self.torque is None else self.torque)


def unknown_in(model: Model) -> list[Coulomb]:
    """The frictions whose torques are still to be found."""
    return [each for each in model.elements if isinstance(each, Coulomb) and each.torque is None]


def with_torques(model: Model, torques: list[Expr]) -> Model:
    """The model at one instant, at which those frictions have these torques."""
    known = {id(each): replace(each, torque=torque) for each, torque in zip(unknown_in(model), torques, strict=True)}
    return model.but(elements=tuple(known.get(id(each), each) for each in model.elements)) if known else model


def moving_with(model: Model, q: Expr, v: Expr, a: Expr) -> Model:
    """The model at an instant of a given motion. That does not tell what a stuck joint bears, so it counts as none."""
    return with_torques(model, [each.against(each.slip(model, q, v, a)) for each in unknown_in(model)])


def without_dry_friction(model: Model) -> Model:
    return model.but(elements=tuple(each for each in model.elements if not isinstance(each, Friction)))


def _within(x: Expr, limit: Expr | float) -> Expr:
    return ca.fmin(ca.fmax(x, -limit), limit)


def resisting(W: Expr, free_slip: Expr, levels: Expr) -> Expr:
    """The torques f, when the joints slip by `free_slip` + W f. Each stops its joint's slip, or else is at its level.

    Each round first corrects one joint at a time (projected Gauss-Seidel), which shows who slips. Then it solves for
    all the others together, and goes as far that way as their levels allow.
    """
    n = levels.shape[0]
    own = ca.fmax(ca.diag(W), 1e-12)  # friction cannot move a joint whose motion is prescribed
    f = ca.SX.zeros(n)
    for _ in range(min(2 * n - 1, _MOST_ROUNDS)):
        for i in range(n):
            f[i] = _within(f[i] - (free_slip[i] + W[i, :] @ f) / own[i], levels[i])
        stuck = ca.fabs(f) < levels
        among_stuck = W * (stuck @ stuck.T) + ca.diag(1 - stuck + 1e-9 * own)  # W is singular if joints are coupled
        step = -solve_symmetric(among_stuck, stuck * (free_slip + W @ f))
        room = levels - ca.sign(step) * f + 1e-30
        f += step / ca.fmax(1, ca.mmax(ca.fabs(step) / room))
    return f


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
