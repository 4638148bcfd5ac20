"""From the controls to the equilibria, the chosen one's modes, and the regulator that balances it."""

from typing import Any, NamedTuple

import numpy as np

from dynamics.control.regulator import Regulator, controllable_rank, gains
from dynamics.forces import without_dry_friction
from dynamics.linear.equilibria import FAR, guessed_rests, turning
from dynamics.linear.listing import GUESSES, Survey
from dynamics.linear.matrices import eigenvalues
from dynamics.linear.vibration import about, freedoms, is_steady
from dynamics.model import Model
from dynamics.state import Layout
from dynamics.tracing import Array, as_array, where
from pages.lessons.mechanism.controls import Params
from pages.lessons.mechanism.model import each_joint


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
    poses, _, distance = guessed_rests(model, start, GUESSES)
    goal, exists = poses[np.argmin(distance)], distance.min() < FAR
    linear = about(model, goal)
    A, B, N = linear.A, linear.B * each_joint(p, "motor-{}"), linear.N
    weights = np.concatenate([each_joint(p, key) @ N**2 for key in ("lqr-q{}", "lqr-qd{}")])
    flags = [where(holds, 1.0, 0.0) for holds in (exists, is_steady(model, goal))]
    draft = Design(goal, A, B, 0 * B.T, N, np.zeros(0), linear.modes.re[:, 0], controllable_rank(A, B), *flags)
    with np.errstate(all="ignore"):
        K = where(draft.works, gains(A, B, weights, p["lqr-r"]), draft.K)
    poles = np.column_stack([*linear.poles, *eigenvalues(A - B @ K)])
    return draft._replace(K=K, poles=np.where(np.abs(poles) > 1e-6, poles, 0))
