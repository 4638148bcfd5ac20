"""What a lesson simulates. A clip runs it with no hand, and Hands on steps it under one, a sample at a time.

At each sample the state may `jump`, as when a puck is thrown. The energy that this or a slider has changed is entered
in the account, and then the state is advanced. The browser runs these same steps, traced.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np

from dynamics.hands_on.energy_balance import Account, RunningBalance
from dynamics.tracing import Array, as_array, indices, steady, where
from pages.kit.controls import P

RATE = 60  # samples a second
STEP = 1 / RATE

Conditions: TypeAlias = dict[str, dict[str, Any]]  # for each challenge, whether each of its named conditions holds


def row(value: Any) -> Array:
    """A value as the one sample of a picture. The stage keeps the history of whatever is made from rows."""
    return steady(value, indices(1))


@dataclass(frozen=True)
class Hand:
    """What the visitor does during one sample."""

    held: Any = ""  # a handle
    pressed: Any = ""  # a button
    edited: Any = False  # whether a control has just changed
    pointer: Array = field(default_factory=lambda: np.zeros(3))  # in the held handle's view
    sticks: Array = field(default_factory=lambda: np.zeros(4))  # the left one's up and right, then the right one's

    def holds(self, *handles: str) -> float:
        """1 while it holds one of these, and else 0."""
        return sum((where(self.held == handle, 1.0, 0.0) for handle in handles), 0.0)

    def within(self, radius: float) -> tuple[float, ...]:
        """The pointer, brought to within this distance of the origin, so that no pull is boundless."""
        distance = np.maximum(np.linalg.norm(self.pointer), radius)
        return tuple(as_array(self.pointer * (radius / distance)).tolist())


NO_HAND = Hand()


@dataclass(frozen=True)
class Button:
    """Its label is `buttons.<name>`."""

    name: str
    key: str
    when: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # shown in these variants


@dataclass(kw_only=True)
class LiveState(Account):
    """All that Hands on remembers. A lesson adds its own fields, each a number or a vector of a fixed length."""

    t: float = 0.0
    free: float = 0.0  # s since the hand let go of every handle, button and stick, or since the start
    unchanged: float = 0.0  # s since a control was changed, or since the start

    @property
    def idle(self) -> float:
        """The seconds since the visitor last did anything."""
        return np.minimum(self.free, self.unchanged)

    @property
    def hands_off(self) -> Any:
        return (self.free > 0) | (self.t == 0)

    @property
    def left_alone(self) -> Any:
        """Whether the hand has let go, and no control has been changed since."""
        return self.hands_off & (self.unchanged >= self.free)

    @property
    def balance(self) -> RunningBalance:
        series = (self.kinetic, self.potential, self.work, self.losses, self.hand_work, self.changes)
        T, V, work, losses, hand_work, changes = map(row, series)
        return RunningBalance(T, V, work, losses, hand_work, changes, self.first_energy, self.worst_residual)


S = TypeVar("S", bound=LiveState)


class Simulation(Generic[P, S]):
    """A lesson's system, for one set of parameters `p` and one `hand`. Most lessons subclass `mechanism.Mechanism`.

    `clip` and `now` give samples of one type, which the lesson chooses and its picture draws.
    """

    handles: tuple[str, ...] = ()
    buttons: tuple[Button, ...] = ()
    sticks: tuple[str, ...] = ()  # none, or the keys of two captions
    traced_for: tuple[str, ...] | None = None  # in place of the scene's, for Hands on

    def __init__(self, p: P, hand: Hand = NO_HAND) -> None:
        self.p = p
        self.hand = hand

    def clip(self) -> Any:
        """The samples of a whole run, with no hand."""
        raise NotImplementedError

    def now(self, state: S) -> Any:
        """The one sample of this state. Its time is `row(state.t)`, and its balance is `state.balance`."""
        raise NotImplementedError

    def start(self) -> S:
        raise NotImplementedError

    def energies(self, state: S) -> tuple[float, float]:
        """T and V."""
        raise NotImplementedError

    def jump(self, state: S) -> S:
        """The state after whatever changes at once."""
        return state

    def advance(self, state: S) -> S:
        """The state one `STEP` later, with its `work` and `losses`."""
        raise NotImplementedError

    def poses(self, state: S) -> dict[str, dict[str, float]]:
        """For each handle or button that moves sliders, their new values."""
        return {}


def begin(system: Simulation[Any, S]) -> S:
    state = system.start()
    return state.opened(*system.energies(state))


def adjust(system: Simulation[Any, S], state: S) -> S:
    """The state under parameters that may have changed."""
    return state.changed(*system.energies(state))


def step(system: Simulation[Any, S], state: S) -> S:
    hand = system.hand
    pressed = sum(where(hand.pressed == button.name, 1.0, 0.0) for button in system.buttons)
    touched = hand.holds(*system.handles) + pressed + np.abs(hand.sticks).sum()
    free = where(touched > 0, 0.0, state.free + STEP)
    unchanged = where(hand.edited, 0.0, state.unchanged + STEP)
    state = adjust(system, system.jump(replace(state, free=free, unchanged=unchanged)))
    later = replace(system.advance(state), t=state.t + STEP)
    return later.checked(*system.energies(later))
