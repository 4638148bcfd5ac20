"""Hands on's part of a bundle. The stage's `session.js` gives it the hand and the state, and reads the next state."""

from typing import Any, NamedTuple

import numpy as np

from dynamics.state import Layout
from dynamics.tracing import as_array
from pages.kit.branching import Option
from pages.kit.controls import Control, Parameters, Slider
from pages.kit.scene import Scene
from pages.kit.simulation import RATE, Hand, LiveState, adjust, begin, row, step
from pages.server.placeholders import WithBlanks

_HAND = Layout(held=None, pressed=None, edited=None, pointer=3, sticks=4)


class StateForm(NamedTuple):
    """How a lesson's state is laid out as a vector, which begins with the time."""

    kind: type[LiveState]
    layout: Layout

    @staticmethod
    def of(state: LiveState) -> "StateForm":
        sizes = {name: np.size(part) if np.ndim(part) else None for name, part in vars(state).items()}
        return StateForm(type(state), Layout(**{"t": None} | sizes))

    @property
    def inputs(self) -> list[str]:
        """What the browser gives after the controls' values."""
        return [f"input {i}" for i in range(_HAND.size + self.layout.size)]


def header(scene: Scene, p: Parameters, controls: list[Control], form: StateForm, packer: WithBlanks) -> dict[str, Any]:
    assert scene.system
    program, text = packer.program, packer.text
    given = [program.given[name] for name in form.inputs]
    moves: dict[str, Any] = _HAND.split(as_array(given[: _HAND.size]))
    parts: dict[str, Any] = form.layout.split(as_array(given[_HAND.size :]))
    state = form.kind(**parts)
    actions = tuple(button.name for button in scene.system.buttons)
    moves |= {"held": Option(moves["held"], scene.system.handles), "pressed": Option(moves["pressed"], actions)}
    system = scene.system(p, Hand(**moves))

    def place(state: LiveState) -> list[int]:
        return packer.place(form.layout.pick(vars(state)))

    start = place(begin(system))
    refusals = packer.checks()
    following = place(step(system, state))
    stops = packer.checks()
    picture = scene.picture(p, text, system.now(state))
    energies = {f"energy.{name} (J)": row(getattr(state, name)) for name in ("kinetic", "potential", "residual")}
    in_front = [control for control in controls if isinstance(control, Slider) and control.main]
    sliders = {f"slider.{control.name} ({control.unit or '1'})": row(p[control.name]) for control in in_front}
    columns = {heading: packer.array(series) for heading, series in (picture.columns | sliders | energies).items()}
    conditions = scene.challenges(system, state) if scene.challenges else {}
    worded = {challenge["id"]: challenge["conditions"].keys() for challenge in text.get("challenges", [])}
    for name, named in conditions.items():
        if named.keys() != worded.get(name):  # the strip would hide a condition, or show one that is not judged
            raise KeyError(f"the text file must word the conditions {list(named)} of the challenge {name!r}")
    shown = [button for button in system.buttons if all(p[name] in allowed for name, allowed in button.when.items())]
    described = {
        "rate": RATE,
        "size": form.layout.size,
        "inputs": len(program.given) - len(given),
        "start": start,
        "adjusted": place(adjust(system, state)),
        "next": following,
        "stops": stops,
        "conditions": packer.pack(conditions),
        "handles": system.handles,
        "actions": actions,
        "restarts": [control.name for control in controls if control.restarts],
        "buttons": [{"name": b.name, "key": b.key, "label": text(f"buttons.{b.name}")} for b in shown],
    }
    run = packer.run(picture) | {"residual": packer.pack(state.worst_residual), "columns": columns}
    return {"run": run, "refusals": refusals, "poses": packer.pack(system.poses(state)), "live": described}
