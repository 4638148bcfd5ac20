"""When does a joint with dry friction slip, and when does it stick? Coulomb's law.

    slipping:  f = −F sign(q̇)        stuck:  q̇ = 0, with whatever |f| ≤ F that takes

An integrator cannot land on q̇ = 0 exactly. So friction is the torque that would brake the joint to rest along the curve
q̈ = −`braking`(q̇), as far as ±F allows. That curve is so steep that friction is full at any speed that can be seen.
"""

from dataclasses import dataclass, replace

import casadi as ca

from dynamics.aba import solve_symmetric
from dynamics.forces import Friction, at_joint
from dynamics.model import Model
from dynamics.symbols import Parameter
from dynamics.tracing import Expr

SETTLING_TIME = 0.005  # s, in which the last of a stuck joint's speed dies away
CRAWL = 1e-6  # rad/s or m/s: above this speed the braking grows as its cube
_STILL = 1e-4  # rad/s² or m/s²: a joint that misses the curve by much less than this is at rest but for rounding
_MOST_ROUNDS = 15


def braking(qd: Expr) -> Expr:
    return qd / SETTLING_TIME * (1 + (qd / CRAWL) ** 2)


@dataclass(frozen=True)
class Coulomb(Friction):
    """Dry friction that sticks. q and v alone do not give its `torque`: `moving_with` or `equations.under` does."""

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
