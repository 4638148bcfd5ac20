"""Which different equilibria are there, and which are stable?

Many guesses end at one equilibrium, and on a continuum of them each may end somewhere else. Poses count as one
continuum if they have one energy, and differ only in the coordinates that move along it.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import casadi as ca
import numpy as np

from dynamics.linear.equilibria import FAR, SAME, guessed_rests
from dynamics.linear.matrices import ordering, square
from dynamics.linear.soft_modes import probed
from dynamics.linear.vibration import LinearModel, about, is_steady
from dynamics.model import Model
from dynamics.tracing import Array, Expr, is_traced, matrix, numeric, scalar, where
from dynamics.work import cached_property

STABLE, NEUTRAL, UNSTABLE = 0.0, 1.0, 2.0
GUESSES = 24  # for each equilibrium that a survey lists


@dataclass(frozen=True, eq=False)
class Rest:
    model: Model
    q: Array
    exists: Any  # while it is traced, nobody knows how many there are
    slides_away: Any
    continuum: Any  # whether it stands for a whole range of poses

    @cached_property
    def linear(self) -> LinearModel:
        return about(self.model, self.q)

    @property
    def stable(self) -> Any:
        return self.linear.stable & np.logical_not(self.slides_away)


def _struck_out(q: Expr, level: Expr, distance: Expr, listed: Expr, listed_level: Expr, moves: Expr) -> Expr:
    """A guess's distance, unless it has ended at the equilibrium that was just listed."""
    alike = ca.norm_inf(level - listed_level) < 1e-6 * (ca.fabs(level[0]) + 1e-3)
    return scalar(ca.if_else(ca.norm_inf((1 - alike * moves) * (q - listed)) < SAME, FAR, distance))


def rests(model: Model, near: Array, guesses: int, most: int) -> list[Rest]:
    """Up to `most` equilibria, the nearest to the pose `near` first."""
    poses, levels, distance = guessed_rests(model, near, guesses)
    found = []
    for _ in range(most):
        nearest = np.argmin(distance)
        q, exists = poses[nearest], distance[nearest] < FAR
        if not is_traced(exists) and not exists:
            break
        slides_away, moves = probed(model, q)
        found.append(Rest(model, q, exists, slides_away, moves.any()))
        distance = numeric(_struck_out)(poses, levels, distance[:, None], q, levels[nearest], moves)
    return found


class Survey(NamedTuple):
    """The equilibria, a row each, with the stable ones first. Only the first `count` rows hold any."""

    poses: Array
    verdicts: Array  # `STABLE`, `NEUTRAL` or `UNSTABLE`
    count: Any
    has_more: Any
    number: Any  # of the chosen one
    q: Array  # its pose, or else the start
    verdict: Any
    linear: LinearModel
    steady: Any


def _stable_first(most: int, wanted: Expr, entries: Expr) -> dict[str, Expr]:
    """From rows of whether it exists, its verdict and its pose."""
    rows = square(entries, most)
    rows = ordering((rows[:, 1] == UNSTABLE) + 2 * (1 - rows[:, 0])) @ rows
    count = ca.sum1(rows[:, 0])
    number = ca.fmin(wanted, ca.fmax(count, 1))
    chosen = rows.T @ (ca.SX(np.arange(1, most + 1)) == number)
    found = {"poses": matrix(rows[:, 2:]), "verdicts": rows[:, 1], "count": scalar(count), "number": scalar(number)}
    return found | {"q": chosen[2:], "verdict": scalar(chosen[1])}


def _row(rest: Rest) -> Array:
    verdict = where(rest.exists & rest.stable, where(rest.continuum, NEUTRAL, STABLE), UNSTABLE)
    return np.hstack([where(rest.exists, 1.0, 0.0), verdict, rest.q])


def survey(model: Model, start: Array, most: int, wanted: float) -> Survey:
    """The `most` nearest to the start as a table of a fixed size, as a browser needs, and the `wanted` one."""
    found = rests(model, start, GUESSES * (most + 1), most + 1)
    rows = [*map(_row, found[:most]), *[np.hstack([0.0, UNSTABLE, start])] * (most - len(found))]
    listed = numeric(_stable_first, most)(wanted, np.concatenate(rows))
    has_more = len(found) > most and found[most].exists
    return Survey(**listed, has_more=has_more, linear=about(model, listed["q"]), steady=is_steady(model, listed["q"]))
