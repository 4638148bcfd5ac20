"""What closes a loop, drives a crank or keeps a blade from slipping? A constraint on a tree of bodies.

    Φ(q, t) = 0        Φ̇ = Φ_q v + Φ_t = 0        Φ̈ = Φ_q a − γ = 0

A constraint states the first form, or only the second if it is one on velocities. Differentiation gives the rest.
A `ConstrainedMechanism` joins constraints to their tree, and `multipliers` finds the forces λ that they exert.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import casadi as ca

from dynamics.kinematics import point_position, point_velocity, poses, position_rate
from dynamics.model import WORLD, Model
from dynamics.simulation import Path
from dynamics.spatial import Pose
from dynamics.symbols import Parameter
from dynamics.tracing import Expr
from dynamics.tracing.remembering import remembered


class Constraint:
    """A frozen dataclass. Its points and directions are arrays of three, in the frames of their bodies."""

    driver: ClassVar[bool] = False  # it stands for a motor: it does work, and removes no degree of freedom

    def position(self, model: Model, t: Expr, q: Expr) -> Expr:
        """Φ."""
        raise NotImplementedError

    def velocity(self, model: Model, t: Expr, q: Expr, v: Expr) -> Expr:
        """Φ̇, for plain symbols t and q."""
        return _time_derivative(model, self.position(model, t, q), t, q, v)


def _time_derivative(model: Model, f: Expr, t: Expr, q: Expr, v: Expr) -> Expr:
    """The chain rule, with v held."""
    return ca.jtimes(ca.densify(f), ca.vertcat(t, q), ca.vertcat(1, position_rate(model, q, v)))


def frame_of(model: Model, body: int, q: Expr) -> Pose:
    return Pose(ca.SX.eye(3), ca.SX(3, 1)) if body == WORLD else poses(model, q)[body]


@dataclass(frozen=True, eq=False)
class _Between(Constraint):
    body: int
    point: Parameter
    other: int
    other_point: Parameter

    def gap(self, model: Model, q: Expr) -> Expr:
        return point_position(model, self.body, self.point, q) - point_position(model, self.other, self.other_point, q)


@dataclass(frozen=True, eq=False)
class Pin(_Between):
    """Two points coincide, in x and y or in all three `axes`. λ is the force on `body`, in world axes."""

    axes: int = 2

    def position(self, model: Model, t: Expr, q: Expr) -> Expr:
        return self.gap(model, q)[: self.axes]


@dataclass(frozen=True, eq=False)
class Distance(_Between):
    """A massless rod. With Φ = |r| − L its tension is −λ. `squared` writes Φ = |r|² − L², and the tension is −2Lλ."""

    length: float
    squared: bool = False

    def position(self, model: Model, t: Expr, q: Expr) -> Expr:
        r = self.gap(model, q)
        return ca.sumsqr(r) - self.length**2 if self.squared else ca.norm_2(r) - self.length


@dataclass(frozen=True)
class ParallelAxes(Constraint):
    """Two bodies keep their z axes parallel. With a `Pin` in three axes, this makes a revolute joint."""

    body: int
    other: int

    def position(self, model: Model, t: Expr, q: Expr) -> Expr:
        return frame_of(model, self.other, q).R[:, :2].T @ frame_of(model, self.body, q).R[:, 2]


@dataclass(frozen=True)
class Prescribed(Constraint):
    """The first coordinates follow a path. λ is the torque that their motors need."""

    driver = True
    path: Path

    def position(self, model: Model, t: Expr, q: Expr) -> Expr:
        wanted = ca.SX(self.path.position(t))
        return q[: wanted.shape[0]] - wanted


class _OnVelocity(Constraint):
    def position(self, model: Model, t: Expr, q: Expr) -> Expr:
        return ca.SX(1, 1)  # no position is ruled out


@dataclass(frozen=True)
class KnifeEdge(_OnVelocity):
    """A body's origin never moves along the body's own y axis. λ is the force along that axis."""

    body: int

    def velocity(self, model: Model, t: Expr, q: Expr, v: Expr) -> Expr:
        sideways = frame_of(model, self.body, q).R[:, 1]
        return ca.dot(sideways, point_velocity(model, self.body, ca.SX(3, 1), q, v))


@dataclass(frozen=True)
class Rolling(_OnVelocity):
    """A wheel's lowest point does not slip along x. The wheel's origin is its hub. λ is the ground's force along x."""

    body: int
    radius: float

    def velocity(self, model: Model, t: Expr, q: Expr, v: Expr) -> Expr:
        contact = frame_of(model, self.body, q).R.T @ ca.vertcat(0, -self.radius, 0)
        return point_velocity(model, self.body, contact, q, v)[0]


class Forms(NamedTuple):
    """The constraints at one state, an equation a row."""

    phi: Expr
    phi_dot: Expr
    phi_q: Expr
    gamma: Expr
    driver: Expr  # 1 in a driver's rows
    size: Expr  # the norm of all the rows of Φ_q that belong to this row's constraint


@dataclass(frozen=True, eq=False)
class ConstrainedMechanism:
    """A tree, its constraints, and constant torques on its first coordinates.

    `redundant` lists the rows of Φ that repeat others, which the solver leaves out: see `assembly.without_redundancy`.
    """

    model: Model
    constraints: tuple[Constraint, ...]
    tau: tuple[float, ...] = ()
    redundant: tuple[int, ...] = ()


@remembered
def _differentiated(model: Model, *constraints: Constraint) -> tuple[list[Expr], Forms]:
    """Plain symbols for t, q and v, and the constraints written in them."""
    t, q, v = ca.SX.sym("t"), ca.SX.sym("q", model.nq), ca.SX.sym("v", model.nv)
    model = model.after(t)
    blocks = []
    for constraint in constraints:
        phi = constraint.position(model, t, q)
        phi_dot = constraint.velocity(model, t, q, v)
        phi_q = ca.jacobian(phi_dot, v)  # Φ̇ is linear in v, and Φ_q is its coefficient
        gamma = -_time_derivative(model, phi_dot, t, q, v)  # all of Φ̈ that holds no acceleration
        each = ca.SX.ones(phi.shape[0])
        blocks.append((phi, phi_dot, phi_q, gamma, each * int(constraint.driver), each * ca.norm_fro(phi_q)))
    return [t, q, v], Forms(*[ca.vertcat(*parts) for parts in zip(*blocks, strict=True)])


@remembered
def _at_state(model: Model, t: Expr, q: Expr, v: Expr, *constraints: Constraint) -> list[Expr]:
    symbols, written = _differentiated(model, *constraints)
    return ca.substitute(list(written), symbols, [ca.densify(ca.SX(x)) for x in (t, q, v)])


def forms(mechanism: ConstrainedMechanism, t: Expr, q: Expr, v: Expr, every_row: bool = False) -> Forms:
    """At this state, without the redundant rows unless they are asked for."""
    parts = _at_state(mechanism.model.but(elements=()), t, q, v, *mechanism.constraints)
    rows = [i for i in range(parts[0].shape[0]) if every_row or i not in mechanism.redundant]
    return Forms(*[part[rows, :] for part in parts])
