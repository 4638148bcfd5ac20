"""What the stage can ask for. Each answer is a pure function of the request."""

import gzip
import json
import math
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from dynamics import InputError
from pages.kit import uploads
from pages.kit.controls import Slider
from pages.kit.drawing import Run
from pages.kit.palette import COLOURS
from pages.kit.scene import Scene, Settings, load_scene
from pages.kit.text import LANGUAGES, Text, fill
from pages.server import bundles, drafts, wire

_MOST_PINS = 4


@dataclass(frozen=True)
class Ask:
    scene: str
    lang: str = "en"
    values: dict[str, Any] = field(default_factory=dict)
    upload: str = ""
    visitor: str = ""
    from_link: bool = False  # then every doubtful key is reported, not only those of fixed controls
    drag: list[Any] = field(default_factory=list)  # handle, x, y
    draft: bool = False  # one of a drag's many answers, which must be small
    show: list[Any] = field(default_factory=list)  # for a draft: the panels and the equation that were chosen
    step: str = ""
    variant: str = ""
    view: dict[str, Any] = field(default_factory=dict)  # cursor and chosen plots, for an export
    pinned: list[Any] = field(default_factory=list)  # for an export: the values of each pinned run

    @staticmethod
    def read(body: Any) -> "Ask":
        blank = vars(Ask(""))
        if isinstance(body, dict) and all(key in blank and type(body[key]) is type(blank[key]) for key in body):
            ask = Ask(**(blank | body))
            pinned_is_sound = len(ask.pinned) <= _MOST_PINS and all(isinstance(values, dict) for values in ask.pinned)
            if ask.lang in LANGUAGES and pinned_is_sound and (not ask.drag or _is_drag(ask.drag)):
                load_scene(ask.scene)
                return ask
        raise InputError("the request is malformed", code="bad_request")

    @property
    def text(self) -> Text:
        return Text(self.scene, self.lang)

    @property
    def for_pinned(self) -> "list[Ask]":
        return [replace(self, values=values, pinned=[]) for values in self.pinned]


def _is_drag(drag: list[Any]) -> bool:
    numbers = all(isinstance(x, int | float) and abs(x) < 1e6 for x in drag[1:])
    return len(drag) == 3 and isinstance(drag[0], str) and numbers


def _posed(scene: Scene, settings: Settings, drag: list[Any]) -> Settings:
    """The settings after a handle was dragged, each on a step of its slider."""
    posed = scene.pose(settings.values, drag[0], (drag[1], drag[2])) if scene.pose else {}
    changes = settings.changes
    for control in settings.controls:
        if isinstance(control, Slider) and math.isfinite(value := posed.get(control.name, math.nan)):
            stepped = round(round(value / control.step) * control.step, 10)
            changes[control.name] = min(max(stepped, control.low), control.high)
    return scene.settings(changes, settings.values.upload)


def _settings(ask: Ask) -> Settings:
    scene = load_scene(ask.scene)
    settings = scene.settings(ask.values, uploads.get(ask.upload) if ask.upload else None)
    return _posed(scene, settings, ask.drag) if ask.drag else settings


def compute(ask: Ask) -> Run:
    return load_scene(ask.scene).run(_settings(ask).values, ask.text)


def run(ask: Ask) -> bytes:
    """The values as they were understood, their controls, and either the run or the reason why there is none."""
    scene = load_scene(ask.scene)
    settings = _settings(ask)
    fixed = {control.name for control in scene.controls}
    # Outside a link, other keys are leftovers of controls that have just gone, such as the last robot's joints.
    problems = [problem for problem in settings.problems if ask.from_link or problem.details["name"] in fixed]
    about = {
        "values": settings.changes,
        "defaults": {control.name: control.initial() for control in settings.controls},
        "resets": {control.name: control.resets_with for control in settings.controls if control.resets_with},
        "controls": [control.describe(ask.text) for control in settings.offered],
        "notices": [settings.complaint(problem, ask.text) for problem in problems[:5]],
    }
    try:
        computed = scene.run(settings.values, ask.text)
        if ask.draft:
            return drafts.encode(computed, ask.text, ask.show, **about)
        return wire.encode(computed, ask.text, **about)
    except InputError as error:
        return wire.frame({"run": None, "refusal": ask.text.error(error), **about})


@cache
def explain(scene: str, lang: str, step_id: str) -> dict[str, Any]:
    """A step's answer and the sentence for each wrong choice, with the numbers of the step's own run."""
    for step in Text(scene, lang).get("steps", []):
        if step["id"] == step_id:
            facts = load_scene(scene).step_facts(step, lang)
            wrong = {choice: fill(sentence, facts) for choice, sentence in step.get("wrong", {}).items()}
            return {"text": fill(step["explain"], facts), "wrong": wrong}
    raise InputError("there is no such step", code="bad_request")


@cache
def _explained(scene: str, lang: str, step_id: str) -> bytes:
    """The same for every student, and it costs up to two runs."""
    return json.dumps(explain(scene, lang, step_id)).encode()


def explanation(ask: Ask) -> bytes:
    return _explained(ask.scene, ask.lang, ask.step)


def symbols(ask: Ask) -> bytes:
    scene = load_scene(ask.scene)
    rows = scene.symbols(scene.settings(ask.values).values) if scene.symbols else []
    return json.dumps([[(text, COLOURS[colour]) for text, colour in row] for row in rows]).encode()


def bundle(ask: Ask) -> bytes:
    """Of a variant that depends on what the visitor has typed, and so must queue like a run."""
    return gzip.decompress(bundles.packed(ask.scene, ask.lang, ask.variant, ask.values))
