"""From the controls to the equilibria, the chosen one's modes, and the regulator that balances it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from dynamics.control.regulator import Regulator, controllable_rank, gains
from dynamics.friction import without_dry_friction
from dynamics.linear.equilibria import resting_poses, turning
from dynamics.linear.matrices import eigenvalues
from dynamics.linear.soft_modes import slides_away
from dynamics.linear.vibration import LinearModel, about, freedoms, is_steady
from dynamics.model import Model
from dynamics.state import Layout
from dynamics.tracing import Array, as_array, where
from pages.lessons.mechanism.controls import Params, most_equilibria
from pages.lessons.mechanism.model import each_joint

_GUESSES = 24  # for each equilibrium that is listed


@dataclass(frozen=True, eq=False)
class Survey:
    """The equilibria, a row each, with the stable ones first. Only the first `count` rows hold any."""

    poses: Array
    unstable: Array  # 1 or 0 for each
    count: Any
    has_more: Any
    q: Array  # the chosen one, or else the start
    number: Any
    stable: Any
    linear: LinearModel
    steady: Any


def _found(model: Model, start: Array, most: int) -> tuple[list[Array], list[Any]]:
    """Exactly `most` poses, and whether each is an equilibrium. The start stands in for those that are not."""
    found = resting_poses(model, start, _GUESSES * most, most)
    missing = most - len(found)
    poses = [where(each.exists, each.q, start) for each in found] + missing * [start]
    return poses, [each.exists for each in found] + missing * [False]


def _steady(model: Model, q: Array) -> Any:
    return is_steady(model, q) if model.prescribed or any(each.account for each in model.elements) else True


def _unstable(model: Model, q: Array) -> Any:
    return where(about(model, q).stable, where(slides_away(model, q), 1.0, 0.0), 1.0)


def survey(p: Params, model: Model, start: Array) -> Survey:
    model = without_dry_friction(model)
    most = most_equilibria(model.nv)
    (*poses, _), (*exists, has_more) = _found(model, start, most + 1)
    unstable = as_array([_unstable(model, pose) for pose in poses])
    there = as_array([where(each, 1.0, 0.0) for each in exists])
    keys = np.arange(most) + most * unstable + 2 * most * (1 - there)
    places = (1.0 * (keys[None, :] < keys[:, None])).sum(axis=1)
    order = 1.0 * (places[None, :] == np.arange(most)[:, None])
    listed, count = order @ as_array(poses), there.sum()
    number = np.clip(p["equilibrium-n"], 1, np.maximum(count, 1))
    chosen = 1.0 * (np.arange(1, most + 1) == number)
    q, stable = chosen @ listed, chosen @ (order @ unstable) == 0
    return Survey(listed, order @ unstable, count, has_more, q, number, stable, about(model, q), _steady(model, q))


def mode_start(p: Params, found: Survey) -> tuple[Array, Array, float]:
    """The state that sets the chosen mode going, and that mode's frequency."""
    modes = found.linear.modes
    count = len(modes.frequencies)
    chosen = 1.0 * (np.arange(1, count + 1) == np.minimum(p.get("mode-n", 1), count))
    frequency, growth = chosen @ modes.frequencies, chosen @ modes.growths
    size = where(found.count > 0, p["mode-size"], 0.0)
    re, im = size * (modes.re @ chosen), size * (modes.im @ chosen)
    return found.q + re, growth * re - frequency * im, frequency


class Design(NamedTuple):
    """A regulator at the equilibrium nearest to the start. Hands on keeps it in its state, as one vector."""

    goal: Array
    A: Array
    B: Array  # with a column for every joint, which is zero if it has no motor
    K: Array  # zero unless the regulator `works`
    N: Array
    poles: Array  # columns: the real and imaginary parts without feedback, and then with it
    falling: Array  # the least stable mode
    rank: Any
    exists: Any
    steady: Any

    @property
    def works(self) -> Any:
        return (self.rank == len(self.A)) & (self.exists > 0) & (self.steady > 0)

    def packed(self) -> Array:
        return np.concatenate([np.ravel(as_array(part)) for part in self])

    def regulator(self, p: Params, model: Model) -> Regulator:
        free = self.N.shape[1]
        K = np.concatenate([self.K[:, :free] @ self.N.T, self.K[:, free:] @ self.N.T], axis=1)
        stiffness = np.abs(self.A[free:, :free] @ self.N.T).max(axis=0)
        can_fall = 1.0 * (stiffness > 1e-6 * stiffness.max())
        return Regulator(K, tuple(self.goal.tolist()), tuple(turning(model)), tuple(can_fall.tolist()), p["lqr-limit"])


def unpacked(model: Model, numbers: Array) -> Design:
    n, free = model.nv, freedoms(model)
    shapes = {"goal": (n,), "A": (2 * free, 2 * free), "B": (2 * free, n), "K": (n, 2 * free), "N": (n, free)}
    shapes |= {"poles": (2 * free, 4), "falling": (n,)}
    sizes = {name: int(np.prod(shape)) for name, shape in shapes.items()}
    parts = Layout(**sizes, rank=None, exists=None, steady=None).split(numbers)
    parts = {name: 1.0 * part for name, part in parts.items()}  # single numbers, and not arrays of them
    return Design(**parts | {name: parts[name].reshape(shape) for name, shape in shapes.items()})


def design(p: Params, model: Model, start: Array) -> Design:
    model = without_dry_friction(model)
    (goal,), (exists,) = _found(model, start, 1)
    linear = about(model, goal)
    A, B, N = linear.A, linear.B * each_joint(p, "motor-{}"), linear.N
    weights = np.concatenate([each_joint(p, key) @ N**2 for key in ("lqr-q{}", "lqr-qd{}")])
    flags = [where(holds, 1.0, 0.0) for holds in (exists, _steady(model, goal))]
    draft = Design(goal, A, B, 0 * B.T, N, np.zeros(0), linear.modes.re[:, 0], controllable_rank(A, B), *flags)
    with np.errstate(all="ignore"):
        K = where(draft.works, gains(A, B, weights, p["lqr-r"]), draft.K)
    poles = np.column_stack([*linear.poles, *eigenvalues(A - B @ K)])
    return draft._replace(K=K, poles=np.where(np.abs(poles) > 1e-6, poles, 0))
