"""The live mode's part of a bundle. The stage's `session.js` gives it the hand and the state, and reads the next."""

from typing import Any

import numpy as np

from dynamics.state import Layout
from dynamics.tracing import as_array
from pages.kit.branching import Option
from pages.kit.controls import Control, Slider, Values
from pages.kit.live import RATE, Hand, Live, State, adjust, begin, row, step
from pages.server.placeholders import WithBlanks

_HAND = Layout(held=None, pressed=None, edited=None, pointer=3, sticks=4)


def state_layout(live: Live, v: Values) -> Layout:
    """The parts of the state, which begins with the time."""
    return Layout(**{name: np.size(part) if np.ndim(part) else None for name, part in begin(live, v).items()})


def inputs(layout: Layout) -> list[str]:
    """What the browser gives after the controls' values."""
    return [f"input {i}" for i in range(_HAND.size + layout.size)]


def header(live: Live, v: Values, controls: list[Control], layout: Layout, packer: WithBlanks) -> dict[str, Any]:
    program, text = packer.program, packer.text
    given = [program.given[name] for name in inputs(layout)]
    moves: dict[str, Any] = _HAND.split(as_array(given[: _HAND.size]))
    s = layout.split(as_array(given[_HAND.size :]))
    actions = tuple(button.name for button in live.buttons)
    moves |= {"held": Option(moves["held"], live.handles), "pressed": Option(moves["pressed"], actions)}
    hand = Hand(**moves)

    def place(state: State) -> list[int]:
        return packer.place(layout.pick(state))

    start = place(begin(live, v))
    refusals = packer.checks()
    following = place(step(live, v, hand, s))
    stops = packer.checks()
    picture = live.picture(v, text, hand, s)
    books = {f"energy.{name} (J)": row(s[name]) for name in ("kinetic", "potential", "residual")}
    sliders = {
        f"slider.{c.name} ({c.unit or '1'})": row(v[c.name]) for c in controls if isinstance(c, Slider) and c.main
    }
    columns = {heading: packer.array(series) for heading, series in (picture.columns | sliders | books).items()}
    shown = [button for button in live.buttons if all(v[name] in allowed for name, allowed in button.when.items())]
    described = {
        "rate": RATE,
        "size": layout.size,
        "inputs": len(program.given) - len(given),
        "start": start,
        "adjusted": place(adjust(live, v, s)),
        "next": following,
        "stops": stops,
        "conditions": packer.pack({name: {"goal": holds} for name, holds in live.goals(v, hand, s).items()}),
        "handles": live.handles,
        "actions": actions,
        "restarts": live.restarts,
        "buttons": [{"name": b.name, "key": b.key, "label": text(f"buttons.{b.name}")} for b in shown],
    }
    run = packer.run(picture) | {"residual": packer.pack(s["worst"]), "columns": columns}
    return {"run": run, "refusals": refusals, "poses": packer.pack(live.poses(v, hand, s)), "live": described}
