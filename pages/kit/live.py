"""A scene that runs without end, one sample at a time, under the visitor's hand.

Its state is a dict of numbers and arrays. At each sample it may `jump`, as when a puck is thrown; the energy that this
or a slider has changed is booked; and it is advanced. The browser runs these same steps, traced.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from dynamics.hands_on import energy_balance
from dynamics.tracing import where
from pages.kit.controls import Control, Values
from pages.kit.drawing import Run
from pages.kit.simulation import RATE, STEP, Button, Hand, row
from pages.kit.text import Text

__all__ = ["RATE", "STEP", "Button", "Hand", "Live", "State", "row"]

State: TypeAlias = dict[str, Any]


class Live:
    """A lesson subclasses it. The state must have `work` and `losses`; the books add `t`, `idle` and their own."""

    controls: Sequence[Control] = ()
    traced_for: tuple[str, ...] = ()  # as for a `Scene`. The state goes on from one variant to another,
    restarts: tuple[str, ...] = ()  # unless one of these controls has changed
    handles: tuple[str, ...] = ()
    buttons: tuple[Button, ...] = ()
    sticks: tuple[str, ...] = ()  # none, or the keys of two captions

    def more_controls(self, v: Values) -> Sequence[Control]:
        return ()

    def start(self, v: Values) -> State:
        raise NotImplementedError

    def energies(self, v: Values, s: State) -> tuple[float, float]:
        """T and V."""
        raise NotImplementedError

    def jump(self, v: Values, hand: Hand, s: State) -> State:
        """The parts of the state that change at once."""
        return {}

    def advance(self, v: Values, hand: Hand, s: State) -> State:
        """The parts that have changed one `STEP` later."""
        raise NotImplementedError

    def picture(self, v: Values, text: Text, hand: Hand, s: State) -> Run:
        """A run of one sample. The stage keeps the history of whatever in it is made from `row`s."""
        raise NotImplementedError

    def goals(self, v: Values, hand: Hand, s: State) -> dict[str, Any]:
        """For each of the text file's `[[challenges]]`, whether its condition holds."""
        return {}

    def poses(self, v: Values, hand: Hand, s: State) -> dict[str, dict[str, float]]:
        """For each handle or button that moves sliders, their new values."""
        return {}


def begin(live: Live, v: Values) -> State:
    s = live.start(v)
    return {"t": 0.0, "idle": 0.0, **s, **energy_balance.opened(*live.energies(v, s))}


def adjust(live: Live, v: Values, s: State) -> State:
    """The state under values that may have changed."""
    return s | energy_balance.changed(s, *live.energies(v, s))


def step(live: Live, v: Values, hand: Hand, s: State) -> State:
    """`idle` is the time since the visitor last did anything."""
    pressed = sum(where(hand.pressed == button.name, 1.0, 0.0) for button in live.buttons)
    touched = hand.holds(*live.handles) + pressed + where(hand.edited, 1.0, 0.0) + np.abs(hand.sticks).sum()
    s = s | {"idle": where(touched > 0, 0.0, s["idle"] + STEP)}
    s = adjust(live, v, s | live.jump(v, hand, s))
    s = s | live.advance(v, hand, s) | {"t": s["t"] + STEP}
    return s | energy_balance.checked(s, *live.energies(v, s))
