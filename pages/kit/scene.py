"""A scene is the one description of a lesson: its parameters, what it simulates, and the picture of that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from dynamics import InputError
from dynamics.tracing import is_traced, where
from dynamics.work import cached_property
from pages.kit.branching import Option
from pages.kit.controls import Choice, Control, Grid, P, Parameters, Toggle, Values
from pages.kit.drawing import Run, Summary
from pages.kit.folders import page_folders
from pages.kit.measures import measures
from pages.kit.simulation import Conditions, Simulation
from pages.kit.text import Text, page_names

Point = tuple[float, float]
_LIVE = Toggle("live", when={"live": ()})  # the stage has a switch of its own for it


def in_force(p: P, controls: Sequence[Control]) -> P:
    """A control that is not offered has no effect: the lesson sees its default. The values may be traced."""
    kept = p.but()
    for control in controls:
        offered = control.shown(p)
        value = p[control.name]
        if not is_traced(offered):
            kept[control.name] = value if offered else control.initial()
        elif isinstance(value, Option):
            kept[control.name] = Option(where(offered, value.index, 0.0), value.options)
        else:
            kept[control.name] = where(offered, value, float(control.initial()))
    kept.set_aside = {control.name: p[control.name] for control in controls if control.when}
    return kept


class Settings(NamedTuple):
    values: Any  # the scene's `Parameters`, as they are in force
    controls: list[Control]
    problems: list[InputError]  # each names a value that was refused, and left at its default

    @property
    def chosen(self) -> dict[str, Any]:
        """What every control is set to, offered or not."""
        return {**self.values, **self.values.set_aside}

    @property
    def offered(self) -> list[Control]:
        chosen = self.chosen
        return [control for control in self.controls if control.shown(chosen)]

    @property
    def changes(self) -> dict[str, Any]:
        """The values that differ from the defaults: what a link holds."""
        chosen = self.chosen
        return {c.name: chosen[c.name] for c in self.controls if chosen[c.name] != c.initial()}

    def complaint(self, problem: InputError, text: Text) -> str:
        """One of the problems in words, with its control called what the screen calls it."""
        captions = {control.name: control.caption(text) for control in self.controls}
        key = problem.details["name"]
        details = problem.details | {"name": captions.get(key, key)}
        return text.error(InputError(str(problem), problem.code, **details))


@dataclass(frozen=True)
class Scene:
    """In the functions below, `p` is the parameters and `samples` is what the system gives."""

    name: str
    parameters: type[Parameters] | Sequence[Control]
    picture: Callable[..., Run]  # of (p, text, samples). Without a system, of (p, text): it then finds its own motion.
    # (p, handle, where it was dragged to in a clip) -> new values of some controls. They are clipped to their ranges.
    pose: Callable[[Any, str, Point], dict[str, float]] | None = None
    # Controls that depend on the others or on the upload, such as a slider for each joint.
    more_controls: Callable[[Any], Sequence[Control]] | None = None
    retired: tuple[str, ...] = ()  # keys of removed controls, which old links may still carry
    # With this the scene runs in the browser. It is traced once for each combination of these choices, a variant.
    traced_for: tuple[str, ...] | None = None
    system: type[Simulation] | None = None  # with one, a scene that runs in the browser has Hands on
    summary: Callable[[Any, Text, Any], Summary] | None = None  # of (p, text, samples), for a clip
    challenges: Callable[[Any, Any], Conditions] | None = None  # of (system, state)
    # Its equations in symbols, for the stage: rows of (text, colour). They may take a while, so they are fetched apart.
    symbols: Callable[[Any], list[list[tuple[str, str]]]] | None = None
    is_live: bool = False  # set by `hands_on`

    @property
    def has_hands_on(self) -> bool:
        return self.traced_for is not None and self.system is not None

    def hands_on(self) -> "Scene":
        """The same scene with the controls and the variants of Hands on."""
        assert self.system
        own = self.system.traced_for
        return replace(self, is_live=True, traced_for=self.traced_for if own is None else own)

    @property
    def _declared(self) -> Sequence[Control]:
        own = self.parameters.controls if isinstance(self.parameters, type) else self.parameters
        return (*own, _LIVE) if self.is_live else own

    def _in_this_mode(self, controls: Sequence[Control], p: Parameters | None = None) -> list[Control]:
        """Those that it has, as it has them. A condition on a control that it lacks is dropped."""
        other_mode = "clip" if self.is_live else "live"
        lacking = {control.name for control in self._declared if control.only == other_mode}
        in_front = p.in_front() if p is not None else None
        found = []
        for control in controls:
            if not isinstance(control, Control):  # it is there only while a traced condition holds
                found.append(control)
            elif control.only != other_mode:
                changes = dict(control.live) if self.is_live else {}
                if lacking & control.when.keys():
                    changes.setdefault("when", {k: allowed for k, allowed in control.when.items() if k not in lacking})
                if in_front is not None:
                    changes["main"] = control.name in in_front
                found.append(replace(control, **changes) if changes else control)
        return found

    @cached_property
    def controls(self) -> list[Control]:
        """Those that do not depend on any value."""
        return self._in_this_mode(self._declared)

    def defaults(self, upload: Any = None) -> Parameters:
        """Of the declared controls, the other mode's included."""
        p = self.parameters() if isinstance(self.parameters, type) else Values()
        p.live = self.is_live
        p.upload = upload
        for control in self._declared:
            p[control.name] = (replace(control, **control.live) if self.is_live and control.live else control).initial()
        return p

    def arranged(self, p: Parameters) -> tuple[list[Control], list[Control]]:
        """For these values: `controls`, and `more_controls`, each in its place on the screen."""
        more = self.more_controls(p) if self.more_controls else ()
        return self._in_this_mode(self._declared, p), self._in_this_mode(more, p)

    def settings(self, raw: Mapping[str, Any], upload: Any = None) -> Settings:
        """Validate values from a link, a request or a text file."""
        p = self.defaults(upload)
        problems = []

        def read(controls: Sequence[Control]) -> None:
            for control in controls:
                p[control.name] = control.initial()
                try:
                    if control.name in raw:
                        p[control.name] = control.parse(raw[control.name])
                except InputError as problem:
                    problems.append(problem)

        read(self.controls)
        fixed, more = self.arranged(p)
        read(more)
        for key in raw:
            if key not in p and key not in self.retired:
                problems.append(InputError(f"unknown key {key}", code="unknown_key", name=key[:40]))
        return Settings(in_force(p, fixed + more), fixed + more, problems)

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
                for option in (options if choice.shown(variant) else options[:1])
            ]
        return found

    def run(self, p: Parameters, text: Text) -> Run:
        """The clip."""
        if self.system is None:
            return self.picture(p, text)
        samples = self.system(p).clip()
        run = self.picture(p, text, samples)
        if self.summary is None:
            return run
        summary = self.summary(p, text, samples)
        return replace(
            run,
            readouts=run.readouts + summary.readouts,
            notes=run.notes + summary.notes,
            facts=summary.facts,
            closed_forms=summary.closed_forms,
            stopped=summary.stopped,
        )

    def play(self, lang: str = "en", upload: Any = None, /, **raw: Any) -> Run:
        """The run for values that must all be valid."""
        values, _, problems = self.settings(raw, upload)
        if problems:
            raise problems[0]
        return self.run(values, Text(self.name, lang))

    def step_facts(self, step: Mapping[str, Any], lang: str = "en") -> dict[str, Any]:
        """A walkthrough step's values and measures. Those of its first pinned run begin with `before_`."""
        facts: dict[str, Any] = {}
        compared = step.get("compare")
        first = compared[0] if isinstance(compared, list) else compared
        for prefix, raw in (("", step.get("values", {})), ("before_", first)):
            if raw is not None:
                found = {**self.settings(raw).values, **measures(self.play(lang, **raw))}
                facts |= {prefix + name: value for name, value in found.items()}
        return facts


@cache
def scene_names() -> tuple[str, ...]:
    return tuple(name for name in page_names() if (page_folders()[name] / "scene.py").exists())


def load_scene(name: str) -> Scene:
    if name not in scene_names():
        raise InputError(f"there is no scene {name!r}", code="bad_request")
    return import_module(f"pages.lessons.{name}.scene").SCENE
