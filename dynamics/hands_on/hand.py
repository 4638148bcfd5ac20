"""What is a hand, to the equation of motion? A force F on a point of a body, which reaches the joints as Jᵀ F.

It pulls the point toward a target, and damps its velocity. Nothing is ever put in place, so whatever is let go of keeps
the velocity that the hand gave it, and the hand's work accounts for its energy.
"""

from dataclasses import dataclass

import casadi as ca

from dynamics.aba import solve_symmetric
from dynamics.equations import response
from dynamics.kinematics import point_jacobian, point_position, point_velocity
from dynamics.model import Element, Model
from dynamics.symbols import Parameter
from dynamics.tracing import Expr
from dynamics.tracing.remembering import remembered

_IMMOVABLE = 0.03  # a direction in which the point gives way less than this share of the most is not pushed in


@dataclass(frozen=True, eq=False)
class HandForce(Element):
    """`point` is in the body's frame, and `target` in the world's. `holding` is 1.0 or 0.0."""

    kind = "external"
    body: int
    point: Parameter
    target: tuple[float, ...]
    holding: float

    def lag(self, model: Model, q: Expr, v: Expr) -> tuple[Expr, Expr]:
        """The way from the point to the target, and how fast that changes."""
        position = point_position(model, self.body, self.point, q)
        velocity = point_velocity(model, self.body, self.point, q, v)
        return ca.vertcat(*self.target) - position, -velocity

    def pull(self, model: Model, q: Expr, v: Expr) -> Expr:
        """F, in the world's axes, while it holds."""
        raise NotImplementedError

    def force(self, model: Model, q: Expr, v: Expr) -> Expr:
        J = point_jacobian(model, self.body, self.point, q)
        return self.holding * J.T @ self.pull(model, q, v)

    def on_joints(self, model: Model, q: Expr, v: Expr) -> Expr:
        J = point_jacobian(model.tree, self.body, self.point, model.joints(q))
        return self.holding * J.T @ self.pull(model, q, v)


@dataclass(frozen=True, eq=False)
class Pull(HandForce):
    """A spring and a damper, through which one feels how stiff a mechanism is."""

    stiffness: float
    damping: float

    def pull(self, model: Model, q: Expr, v: Expr) -> Expr:
        gap, gap_rate = self.lag(model, q, v)
        return self.stiffness * gap + self.damping * gap_rate


@dataclass(frozen=True, eq=False)
class Grip(HandForce):
    """A hand that pulls as hard as the load calls for, so that light and heavy things follow alike, at `rate` 1/s."""

    rate: float

    @remembered
    def pull(self, model: Model, q: Expr, v: Expr) -> Expr:
        gap, gap_rate = self.lag(model, q, v)
        wanted = self.rate**2 * gap + 2 * self.rate * gap_rate  # a critically damped acceleration

        # From rest, F accelerates the point by A F. A has no inverse where the point cannot move, as along a rod.
        J = point_jacobian(model, self.body, self.point, q)
        A = J @ response(model, q, J.T)
        least = _IMMOVABLE * ca.trace(A) + 1e-12
        return A @ solve_symmetric(A @ A + least**2 * ca.SX.eye(3), wanted)  # so it is inverted by damped least squares


@dataclass(frozen=True, eq=False)
class RidingGrip(Grip):
    """The hand of somebody who rides on the first body. The target is in that body's frame."""

    def lag(self, model: Model, q: Expr, v: Expr) -> tuple[Expr, Expr]:
        target = ca.vertcat(*self.target)
        gap = point_position(model, 0, target, q) - point_position(model, self.body, self.point, q)
        gap_rate = point_velocity(model, 0, target, q, v) - point_velocity(model, self.body, self.point, q, v)
        return gap, gap_rate
