"""A control is declared once. Its widget, its URL key and its validation all come from that declaration.

Values are in the units shown on screen. The label is `controls.<name>` in the page's text file, and a choice's options
are `options.<name>.<option>`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from dynamics import InputError
from pages.kit.text import Text


class Values(dict[str, Any]):
    """Every control's value, as `v.L` or `v["L"]`. `v.upload` is the visitor's parsed file, or None."""

    upload: Any = None

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


@dataclass(frozen=True)
class Control:
    name: str
    main: bool = field(default=False, kw_only=True)  # otherwise it is under "More"
    when: Mapping[str, tuple[Any, ...]] = field(default_factory=dict, kw_only=True)  # shown for these values of others
    label: str | None = field(default=None, kw_only=True)  # for names that come from a file

    def shown(self, values: Values) -> bool:
        return all(values[name] in allowed for name, allowed in self.when.items())

    def initial(self) -> Any:
        raise NotImplementedError

    def parse(self, raw: Any) -> Any:
        raise NotImplementedError

    def describe(self, text: Text) -> dict[str, Any]:
        """What the stage needs to build the widget."""
        label = self.label or text(f"controls.{self.name}")
        kind = type(self).__name__.lower()
        return {"kind": kind, "name": self.name, "main": self.main, "label": label, "default": self.initial()}


@dataclass(frozen=True)
class Slider(Control):
    """The step is the slider's; a typed value may lie between steps, unless the slider is `whole`."""

    low: float
    high: float
    default: float
    step: float
    unit: str = ""
    whole: bool = False

    def initial(self) -> float:
        return int(self.default) if self.whole else float(self.default)

    def parse(self, raw: Any) -> float:
        try:
            value = float(raw)
        except (TypeError, ValueError, OverflowError):
            value = float("nan")
        if isinstance(raw, bool) or not self.low <= value <= self.high:
            details: dict[str, Any] = {"name": self.name, "value": str(raw)[:40], "low": self.low, "high": self.high}
            raise InputError(f"{self.name} is out of range", code="out_of_range", **details)
        return round(value) if self.whole else value

    def describe(self, text: Text) -> dict[str, Any]:
        return super().describe(text) | {"low": self.low, "high": self.high, "step": self.step, "unit": self.unit}


@dataclass(frozen=True)
class Choice(Control):
    """The first option is the default."""

    options: tuple[str, ...]
    option_labels: tuple[str, ...] | None = None  # for options that come from a file

    def initial(self) -> str:
        return self.options[0]

    def parse(self, raw: Any) -> str:
        if raw not in self.options:
            details = {"name": self.name, "value": str(raw)[:40], "options": ", ".join(self.options)}
            raise InputError(f"{self.name} has no such option", code="not_an_option", **details)
        return raw

    def describe(self, text: Text) -> dict[str, Any]:
        labels = self.option_labels or [text(f"options.{self.name}.{option}") for option in self.options]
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
