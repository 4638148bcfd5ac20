"""A scene is a page's controls, and a pure function from their values to a run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from dynamics import InputError
from pages.kit.controls import Choice, Control, Grid, Toggle, Values
from pages.kit.drawing import Run
from pages.kit.folders import page_folders
from pages.kit.live import Live
from pages.kit.text import Text, fill, page_names

Point = tuple[float, float]
_LIVE = Toggle("live", when={"live": ()})  # the stage has a switch of its own for it


class Settings(NamedTuple):
    values: Values
    controls: list[Control]
    problems: list[InputError]  # each names a value that was refused, and left at its default

    @property
    def changes(self) -> dict[str, Any]:
        """The values that differ from the defaults: what a link holds."""
        return {c.name: self.values[c.name] for c in self.controls if self.values[c.name] != c.initial()}

    def complaint(self, problem: InputError, text: Text) -> str:
        """One of the problems in words, with its control called what the screen calls it."""
        captions = {control.name: control.caption(text) for control in self.controls}
        key = problem.details["name"]
        details = problem.details | {"name": captions.get(key, key)}
        return text.error(InputError(str(problem), problem.code, **details))


@dataclass(frozen=True)
class Scene:
    name: str
    controls: Sequence[Control]
    run: Callable[[Values, Text], Run]
    # (values, handle, where it was dragged to) -> new values of some controls. They are clipped to their ranges.
    pose: Callable[[Values, str, Point], dict[str, float]] | None = None
    # Controls that depend on the others or on the upload, such as a slider for each joint.
    more_controls: Callable[[Values], Sequence[Control]] | None = None
    retired: tuple[str, ...] = ()  # keys of removed controls, which old links may still carry
    # With this the scene runs in the browser. It is traced once for each combination of these choices, a variant.
    traced_for: tuple[str, ...] | None = None
    live: Live | None = None  # the hands-on mode of a scene that runs in the browser

    def hands_on(self) -> "Scene":
        """The scene with the controls of its live mode."""
        live = self.live
        assert live
        controls = (*live.controls, _LIVE)
        return replace(self, controls=controls, more_controls=live.more_controls, traced_for=live.traced_for)

    def settings(self, raw: Mapping[str, Any], upload: Any = None) -> Settings:
        """Validate values from a link, a request or a text file."""
        values, problems = Values(), []
        values.upload = upload

        def read(controls: Sequence[Control]) -> list[Control]:
            for control in controls:
                values[control.name] = control.initial()
                try:
                    if control.name in raw:
                        values[control.name] = control.parse(raw[control.name])
                except InputError as problem:
                    problems.append(problem)
            return list(controls)

        controls = read(self.controls)
        controls += read(self.more_controls(values)) if self.more_controls else []
        for key in raw:
            if key not in values and key not in self.retired:
                problems.append(InputError(f"unknown key {key}", code="unknown_key", name=key[:40]))
        return Settings(values, controls, problems)

    @property
    def variant_choices(self) -> list[Choice | Grid]:
        return [c for c in self.controls if isinstance(c, Choice | Grid) and c.name in (self.traced_for or ())]

    def variants(self, raw: Mapping[str, Any] = {}) -> list[dict[str, str]]:
        """A choice that is not shown changes nothing, so it stays at its default. A grid is as `raw` has it."""
        found: list[dict[str, str]] = [{}]
        for choice in self.variant_choices:
            options = (
                choice.options
                if isinstance(choice, Choice)
                else (choice.parse(raw.get(choice.name, choice.initial())),)
            )
            found = [
                variant | {choice.name: option}
                for variant in found
                for option in (options if choice.shown(Values(variant)) else options[:1])
            ]
        return found

    def play(self, lang: str = "en", upload: Any = None, /, **raw: Any) -> Run:
        """The run for values that must all be valid."""
        values, _, problems = self.settings(raw, upload)
        if problems:
            raise problems[0]
        return self.run(values, Text(self.name, lang))

    def step_facts(self, step: Mapping[str, Any], lang: str = "en") -> dict[str, Any]:
        """A walkthrough step's values and facts. Those of the run it is compared with begin with `before_`."""
        facts: dict[str, Any] = {}
        for prefix, raw in (("", step.get("values", {})), ("before_", step.get("compare"))):
            if raw is not None:
                found = {**self.settings(raw).values, **self.play(lang, **raw).facts}
                facts |= {prefix + name: value for name, value in found.items()}
        return facts

    def explain(self, step: Mapping[str, Any], lang: str) -> str:
        return fill(step["explain"], self.step_facts(step, lang))


@cache
def scene_names() -> tuple[str, ...]:
    return tuple(name for name in page_names() if (page_folders()[name] / "scene.py").exists())


def load_scene(name: str) -> Scene:
    if name not in scene_names():
        raise InputError(f"there is no scene {name!r}", code="bad_request")
    return import_module(f"pages.lessons.{name}.scene").SCENE
