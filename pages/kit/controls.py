"""A control is declared once. Its widget, its URL key and its validation all come from that declaration.

    class Swing(Parameters):
        L: float = slider(1, 3, 2, 0.01, "m", main=True)
        body: str = choice("point", "rod")

Values are in the units shown on screen. The label is `controls.<name>` in the page's text file, and a choice's options
are `options.<name>.<option>`.
"""

from collections.abc import Collection, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from inspect import get_annotations
from operator import itemgetter
from typing import Any, ClassVar, Literal, Self, TypeVar, cast

from dynamics import InputError
from pages.kit.branching import among
from pages.kit.text import Text

BEYOND = 1000


@dataclass(frozen=True)
class Control:
    name: str
    main: bool = field(default=False, kw_only=True)  # otherwise it is under "More"
    comes_forward: bool = field(default=False, kw_only=True)  # from there, if a preset or a link sets it
    when: Mapping[str, tuple[Any, ...]] = field(default_factory=dict, kw_only=True)  # shown for these values of others
    label: str | None = field(default=None, kw_only=True)  # for names that come from a file
    resets_with: tuple[str, ...] = field(default=(), kw_only=True)  # choosing anew in these restores the default

    restarts: bool = field(default=False, kw_only=True)  # changing it starts Hands on again, as a starting angle does
    only: Literal["", "clip", "live"] = field(default="", kw_only=True)  # offered in one mode alone
    live: Mapping[str, Any] = field(default_factory=dict, kw_only=True)  # fields that differ in Hands on

    def shown(self, values: Mapping[str, Any]) -> Any:
        """Whether it is offered. The values may be traced."""
        holds: Any = True
        for name, allowed in self.when.items():
            holds = holds & among(values[name], allowed)
        return holds

    def initial(self) -> Any:
        raise NotImplementedError

    def parse(self, raw: Any) -> Any:
        raise NotImplementedError

    def caption(self, text: Text) -> str:
        return self.label or text(f"controls.{self.name}")

    def describe(self, text: Text) -> dict[str, Any]:
        """What the stage needs to build the widget."""
        label = self.caption(text)
        kind = type(self).__name__.lower()
        place = {"main": self.main, "comes_forward": self.comes_forward}
        return {"kind": kind, "name": self.name, "label": label, "default": self.initial(), **place}

    def declare(self, text: Text) -> dict[str, Any]:
        """And what it needs to check values and to choose the widgets without a server."""
        return self.describe(text) | {"when": dict(self.when), "resets_with": self.resets_with}


@dataclass(frozen=True)
class Slider(Control):
    """The range and the step are the handle's. A typed value or a link may lie between steps, and beyond the range.

    It must lie within `limits`. By default they reach a thousand times past either end, without changing its sign. A
    `whole` slider counts something, and by default stays within its range.
    """

    low: float
    high: float
    default: float
    step: float
    unit: str = ""
    whole: bool = False
    limits: tuple[float, float] | None = field(default=None, kw_only=True)

    @property
    def allowed(self) -> tuple[float, float]:
        """The least and the greatest value that can be typed."""
        if self.limits:
            return self.limits
        if self.whole:
            return self.low, self.high
        return min(self.low * BEYOND, self.low / BEYOND), max(self.high * BEYOND, self.high / BEYOND)

    def initial(self) -> float:
        return int(self.default) if self.whole else float(self.default)

    def parse(self, raw: Any) -> float:
        try:
            value = float(raw)
        except (TypeError, ValueError, OverflowError):
            value = float("nan")
        least, most = self.allowed
        if isinstance(raw, bool) or not least <= value <= most:
            details: dict[str, Any] = {"name": self.name, "value": str(raw)[:40], "range": self.range_in_words()}
            raise InputError(f"{self.name} is out of range", code="out_of_range", **details)
        return round(value) if self.whole else value

    def range_in_words(self) -> str:
        least, most = (f"{limit:.7g}".replace("-", "−") for limit in self.allowed)
        return f"{least} … {most} {self.unit}".strip().replace(" °", "°")

    def describe(self, text: Text) -> dict[str, Any]:
        handle = {"low": self.low, "high": self.high, "step": self.step, "unit": self.unit, "whole": self.whole}
        return super().describe(text) | handle | {"limits": self.allowed, "range": self.range_in_words()}


@dataclass(frozen=True)
class Choice(Control):
    """The first option is the default."""

    options: tuple[str, ...]

    def initial(self) -> str:
        return self.options[0]

    def parse(self, raw: Any) -> str:
        if raw not in self.options:
            details = {"name": self.name, "value": str(raw)[:40], "options": ", ".join(self.options)}
            raise InputError(f"{self.name} has no such option", code="not_an_option", **details)
        return raw

    def describe(self, text: Text) -> dict[str, Any]:
        labels = [text(f"options.{self.name}.{option}") for option in self.options]
        return super().describe(text) | {"options": list(zip(self.options, labels, strict=True))}


@dataclass(frozen=True)
class Toggle(Control):
    default: bool = False

    def initial(self) -> bool:
        return self.default

    def parse(self, raw: Any) -> bool:
        word = str(raw).lower()
        if word not in ("0", "1", "false", "true"):
            details = {"name": self.name, "value": str(raw)[:40], "options": "0, 1"}
            raise InputError(f"{self.name} is on or off", code="not_an_option", **details)
        return word in ("1", "true")


@dataclass(frozen=True)
class Grid(Control):
    """A table of typed cells, as one line of text that the stage's `grid.js` edits. The scene reads and checks it.

    `forms` has each form's columns, and `examples` a table of each form, the default first.
    """

    forms: Mapping[str, tuple[str, ...]]
    examples: tuple[str, ...]
    most_rows: int
    settings: Mapping[str, tuple[str, ...]]  # the cells that belong to no row, with the forms that offer each
    choices: Mapping[str, tuple[str, ...]]  # the columns that are chosen from a list
    wide: tuple[str, ...] = ()  # columns whose boxes start wider
    not_copied: tuple[str, ...] = ()  # columns that a new row does not take from the last
    reversible: tuple[str, ...] = ()  # settings with a button that changes their signs
    optional: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # groups of columns, shown when asked for
    filled_by: Mapping[str, str] = field(default_factory=dict)  # empty, such a column follows from that other one
    extras: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # other kinds of row, with their columns
    most_extras: int = 0

    def initial(self) -> str:
        return self.examples[0]

    def rows_in(self, text: str) -> int:
        return text.count(";") - len(self.settings)

    def parse(self, raw: Any) -> str:
        return str(raw)

    def describe(self, text: Text) -> dict[str, Any]:
        words = text.get(f"grids.{self.name}")
        layout = {name: getattr(self, name) for name in get_annotations(Grid)}
        return super().describe(text) | layout | {"words": words}


class Parameters(dict[str, Any]):
    """Every control's value, in the unit shown on screen, as `p.L` or `p["L"]`.

    A field without a control takes its value from the scene's `more_controls`.
    """

    controls: ClassVar[tuple[Control, ...]] = ()
    live = False  # whether this is Hands on, and not a clip
    upload: Any = None  # the visitor's parsed file
    set_aside: Mapping[str, Any] = {}  # what the controls that are not offered were set to

    def __init_subclass__(cls) -> None:
        for name in get_annotations(cls):
            if hasattr(Parameters, name):
                raise TypeError(f"{name} cannot be the name of a parameter")
            control = vars(cls).get(name)
            if isinstance(control, Control):
                cls.controls += (replace(control, name=name),)
            setattr(cls, name, property(itemgetter(name)))

    def but(self, **changes: Any) -> Self:
        """A copy with some other values."""
        changed = copy(self)
        changed.update(changes)
        return changed

    def in_front(self) -> Collection[str] | None:
        """Override this to name the `main` controls, if they depend on `live` or on the choices in `traced_for`."""
        return None


P = TypeVar("P", bound=Parameters)


class Values(Parameters):
    """The values of a plain list of controls, whose names mypy cannot check."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


def slider(low: float, high: float, default: float, step: float, unit: str = "", **options: Any) -> float:
    return cast(float, Slider("", low, high, default, step, unit, **options))


def choice(*offered: str, **options: Any) -> str:
    """The first is the default."""
    return cast(str, Choice("", offered, **options))


def toggle(default: bool = False, **options: Any) -> bool:
    return cast(bool, Toggle("", default, **options))
