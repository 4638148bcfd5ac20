"""The colour and the label of a curve or a shape, the same on the stage and in the tabs."""

from typing import Any

from pages.kit.drawing import Curve, Plot, Readout, Table, Term
from pages.kit.palette import COLOURS, nth
from pages.kit.text import Text


def label_of(item: Any, text: Text) -> str:
    if isinstance(item, Term):
        return text(f"terms.{item.name}")
    table = "plots" if isinstance(item, Plot | Table) else "labels"
    own = text.get(f"readouts.{item.name}") if isinstance(item, Readout) else None
    return getattr(item, "label", None) or own or text(f"{table}.{item.name}")


def colour_of(curve: Curve, index: int) -> str:
    return COLOURS[curve.colour or (curve.name if curve.name in COLOURS else nth(index))]
