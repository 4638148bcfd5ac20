"""The colour and the label of a curve or a shape, the same on the stage and in the tabs."""

from string import digits
from typing import Any

from pages.kit.drawing import Curve, Plot, Readout, Table, Term
from pages.kit.palette import COLOURS, nth
from pages.kit.panels import SUBSCRIPTS
from pages.kit.text import Text


def label_of(item: Any, text: Text) -> str:
    if isinstance(item, Term):
        return text(f"terms.{item.name}")
    table = "plots" if isinstance(item, Plot | Table) else "labels"
    own = text.get(f"readouts.{item.name}") if isinstance(item, Readout) else None
    return getattr(item, "label", None) or own or text(f"{table}.{item.name}")


def column_label(heading: str, text: Text) -> str:
    """The words for a column such as "omega1 (rad/s)", from `[quantities]`. Without any, it goes by its name."""
    name = heading.partition(" (")[0]
    stem = name.rstrip(digits)
    key = f"quantities.{stem.replace(' ', '_')}"
    return text(key, i=name.removeprefix(stem).translate(SUBSCRIPTS)) if text.get(key) else name


def colour_of(curve: Curve, index: int) -> str:
    return COLOURS[curve.colour or (curve.name if curve.name in COLOURS else nth(index))]
