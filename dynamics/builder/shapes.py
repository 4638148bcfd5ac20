"""What is the inertia of a body that has a simple shape? Each is uniform, and a rod and a hoop are thin."""

import re
from typing import NamedTuple

from dynamics.builder.cells import Cell, formula

SHAPES = ("", "point", "rod", "disc", "hoop", "block", "sphere", "hidden")
_MOMENTS = {  # about its own axis, and across it
    "rod": ("0", "{m} {r}^2/12"),
    "disc": ("{m} {r}^2/2", "{m} {r}^2/4"),
    "hoop": ("{m} {r}^2", "{m} {r}^2/2"),
    "sphere": ("2 {m} {r}^2/5", "2 {m} {r}^2/5"),
}
SIZED = (*_MOMENTS, "block")


class BodyShape(NamedTuple):
    """It is centred on the body's centre of mass."""

    kind: str
    size: tuple[Cell, ...] = ()  # a rod's length, a radius, or a block's three sides
    axis: int = 2  # of a rod, a disc or a hoop: the link's x, y or z


def factor(part: Cell) -> str:
    return part.text if re.fullmatch(r"[A-Za-z]\w*", part.text) else f"({part.text})"


def derived(text: str, source: Cell) -> Cell:
    """A cell that was not typed. A fault in it is laid at its source."""
    return Cell(text, *formula(text), source.place)


def moments(shape: BodyShape, mass: Cell) -> tuple[Cell, ...]:
    """About the link's x, y and z."""
    m, sizes = factor(mass), list(map(factor, shape.size))
    if shape.kind == "block":
        texts = [f"{m} ({sizes[i - 2]}^2 + {sizes[i - 1]}^2)/12" for i in range(3)]
    else:
        along, across = (moment.format(m=m, r=sizes[0]) for moment in _MOMENTS[shape.kind])
        texts = [along if i == shape.axis else across for i in range(3)]
    return tuple(derived(text, mass) for text in texts)
