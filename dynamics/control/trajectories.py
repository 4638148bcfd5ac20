"""Where should the joints be at time t? Paths to follow, for `simulation.follow` or for a controller.

The quintic s(u) = 10u³ − 15u⁴ + 6u⁵ goes from 0 to 1 with no velocity or acceleration at either end, so the torque that
it takes has no jumps. Over a distance D in a time T, its speed peaks at 15 D / 8 T.

A trapezoidal velocity profile accelerates, cruises and brakes for a third of the time each. It peaks at only 3 D / 2 T,
but its acceleration jumps. An S-curve rounds those jumps with a bounded jerk, in seven segments.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.errors import InputError, finite, finite_array, positive, require
from dynamics.simulation import Path
from dynamics.symbols import Parameter
from dynamics.tracing import Array, Expr, as_array, numeric

QUINTIC_PEAK_SPEED = 15 / 8


def quintic(u: Expr) -> Expr:
    """0 before u = 0, and 1 after u = 1."""
    u = ca.fmin(ca.fmax(u, 0), 1)
    return u**3 * (10 - 15 * u + 6 * u**2)


def _after(u: Expr, begins: float, power: int) -> Expr:
    return ca.if_else(u >= begins, (u - begins) ** power, 0)


def trapezoid(u: Expr) -> Expr:
    """Each jump in the acceleration starts a parabola."""
    jumps = {0: 4.5, 1 / 3: -4.5, 2 / 3: -4.5}
    return ca.if_else(u >= 1, 1, sum(jump / 2 * _after(u, at, 2) for at, jump in jumps.items()))


def s_curve(u: Expr) -> Expr:
    """Each jump in the jerk starts a cubic."""
    signs = {0: 1, 1: -1, 2: -1, 3: 1, 6: -1, 7: 1, 8: 1}  # at ninths of the time
    return ca.if_else(u >= 1, 1, sum(sign * 60.75 / 6 * _after(u, at / 9, 3) for at, sign in signs.items()))


PEAK_SPEEDS = {"quintic": QUINTIC_PEAK_SPEED, "trapezoid": 1.5, "s_curve": 1.5}


def _floats(name: str, values: ArrayLike) -> tuple[float, ...]:
    """A tuple, not an array: an entry that passes through zero then needs no new graph."""
    return tuple(finite_array(name, values).ravel().tolist())


@dataclass(frozen=True)
class Move:
    """A change of the joint positions, from rest to rest."""

    change: tuple[float, ...]
    begins: float
    lasts: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "change", _floats("change", self.change))
        object.__setattr__(self, "begins", finite("start time", self.begins))
        object.__setattr__(self, "lasts", positive("duration", self.lasts))


@dataclass(frozen=True)
class Moves(Path):
    """Quintic moves added to a starting position. Where they overlap in time, the corner is rounded."""

    start: tuple[float, ...]
    moves: tuple[Move, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "start", _floats("start", self.start))
        if any(len(move.change) != len(self.start) for move in self.moves):
            size = len(self.start)
            raise InputError(f"every move must have {size} numbers", code="bad_shape", name="move", size=size)

    def profile(self, u: Expr) -> Expr:
        return quintic(u)

    def position(self, t: Expr) -> Expr:
        changes = (ca.vertcat(*move.change) * self.profile((t - move.begins) / move.lasts) for move in self.moves)
        return sum(changes, ca.vertcat(*self.start))

    @property
    def breaks(self) -> list[float]:
        """The times at which the jerk jumps."""
        return [t for move in self.moves for t in (move.begins, move.begins + move.lasts)]


@dataclass(frozen=True)
class Profiled(Moves):
    """The same moves with another profile. Its weight is 1.0, and the others of `PEAK_SPEEDS` have 0.0."""

    weights: tuple[float, ...]

    def profile(self, u: Expr) -> Expr:
        return ca.dot(ca.vertcat(*self.weights), ca.vertcat(quintic(u), trapezoid(u), s_curve(u)))


def waypoints(points: ArrayLike, times: Sequence[float]) -> Moves:
    """Be at rest at each row of `points` at its time. Repeat a row to wait there."""
    rows = finite_array("points", points)
    legs = zip(np.diff(rows, axis=0), pairwise(times), strict=True)
    return Moves(rows[0], tuple(Move(change, t0, t1 - t0) for change, (t0, t1) in legs))


def point_to_point(start: ArrayLike, goal: ArrayLike, duration: float) -> Moves:
    """One move that begins at t = 0.

    >>> q, qd, qdd = sample(point_to_point([0], [8], 1.0), [0.5])
    >>> q.item(), qd.item(), qdd.item()
    (4.0, 15.0, 0.0)
    """
    return waypoints(np.array([start, goal]), [0.0, duration])


@dataclass(frozen=True)
class SteadyRates(Path):
    """Every joint turns at its own constant velocity."""

    start: tuple[float, ...]
    rates: tuple[float, ...]

    def position(self, t: Expr) -> Expr:
        return ca.vertcat(*self.start) + ca.vertcat(*self.rates) * t


@dataclass(frozen=True)
class Approach(Path):
    """From any position and velocity toward a goal, critically damped at `rate` 1/s. It suits a goal that moves."""

    start: tuple[float, ...]
    velocity: tuple[float, ...]
    goal: tuple[float, ...]
    rate: float

    def position(self, t: Expr) -> Expr:
        goal = ca.vertcat(*self.goal)
        error = ca.vertcat(*self.start) - goal
        return goal + (error + (ca.vertcat(*self.velocity) + self.rate * error) * t) * ca.exp(-self.rate * t)


@dataclass(frozen=True)
class Instant(Path):
    """One state, the same whatever t. It is a snapshot and not a motion, so no energy balance goes with it."""

    q: tuple[float, ...]
    qd: tuple[float, ...]
    qdd: tuple[float, ...]

    def state(self, t: Expr) -> tuple[Expr, Expr, Expr]:
        return ca.vertcat(*self.q), ca.vertcat(*self.qd), ca.vertcat(*self.qdd)


def two_link_angles(
    l1: Parameter, l2: Parameter, x: Parameter, y: Parameter, elbow: Parameter = 1.0
) -> tuple[Parameter, Parameter]:
    """Inverse kinematics by the law of cosines, with q2 of the sign of `elbow`. Out of reach, the arm points there."""
    cosine = (x**2 + y**2 - l1**2 - l2**2) / (2 * l1 * l2)
    q2 = elbow * ca.acos(ca.fmin(ca.fmax(cosine, -1), 1))
    q1 = ca.atan2(y, x) - ca.atan2(l2 * ca.sin(q2), l1 + l2 * ca.cos(q2))
    return q1, q2


def _both_angles(arguments: Expr) -> Expr:
    return ca.vertcat(*two_link_angles(*arguments.elements()))


def reaching_angles(l1: float, l2: float, x: float, y: float, elbow: float = 1.0) -> Array:
    """The same in numbers."""
    return numeric(_both_angles)([l1, l2, x, y, elbow])


@dataclass(frozen=True)
class TipCircle(Path):
    """The tip of a planar two-link arm goes round a circle at `rate` rad/s, starting farthest from the shoulder.

    The centre lies at `distance` from the shoulder, in the direction `bearing`. The circle must be within reach.
    """

    l1: float
    l2: float
    distance: float
    bearing: float
    radius: float
    rate: float
    elbow: float = 1.0

    def __post_init__(self) -> None:
        clears_the_middle = self.distance - self.radius > abs(self.l1 - self.l2)
        within_reach = self.distance + self.radius < self.l1 + self.l2
        error = InputError("the circle leaves the arm's workspace", code="circle_out_of_reach")
        require(clears_the_middle & within_reach, error)

    def position(self, t: Expr) -> Expr:
        x = self.distance + self.radius * ca.cos(self.rate * t)
        y = self.radius * ca.sin(self.rate * t)
        q1, q2 = two_link_angles(self.l1, self.l2, x, y, self.elbow)
        return ca.vertcat(q1 + self.bearing, q2)


@dataclass(frozen=True)
class TipLine(Path):
    """The tip of a planar two-link arm moves straight away from the shoulder at a constant speed, from `distance`."""

    l1: float
    l2: float
    distance: float
    bearing: float
    speed: float
    elbow: float

    def position(self, t: Expr) -> Expr:
        q1, q2 = two_link_angles(self.l1, self.l2, self.distance + self.speed * t, 0.0, self.elbow)
        return ca.vertcat(q1 + self.bearing, q2)


def _state(path: Path, t: Expr) -> dict[str, Expr]:
    return dict(zip(("q", "qd", "qdd"), path.state(t), strict=True))


def sample(path: Path, times: ArrayLike) -> tuple[Array, Array, Array]:
    """q, q̇ and q̈ in numbers, a row for each time."""
    rows = numeric(_state, path)(as_array(times)[:, None])
    return rows["q"], rows["qd"], rows["qdd"]
