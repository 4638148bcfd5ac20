"""What may be attached to a mechanism's links? A force at a point, a spring between two points, or a pin.

Links count from 0, and link −1 is the world. A point is in its link's frame.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from dynamics.builder.cells import Cell, cell, cells, check_count, law, values_of
from dynamics.builder.laws import Law, SpringDamper, TypedForce
from dynamics.errors import InputError, require
from dynamics.forces import LineSpring
from dynamics.model import WORLD, Element, Frame
from dynamics.tracing import Array, as_array, is_zero


@dataclass(frozen=True)
class Point:
    link: int
    place: tuple[Cell, ...]

    def on_body(self, frames: Sequence[Frame], values: Mapping[str, Any]) -> tuple[int, Array]:
        """The `frames` are a described model's: the world's, and then each link's."""
        frame = frames[self.link + 1]
        return self.link, as_array(frame.p + frame.R @ values_of(self.place, values))


@dataclass(frozen=True)
class Attachment:
    points: tuple[Point, ...]
    sizes: tuple[Cell, ...] = ()

    def every_cell(self) -> list[Cell]:
        return [*(part for point in self.points for part in point.place), *self.sizes]

    def ends(self, frames: Sequence[Frame], values: Mapping[str, Any]) -> tuple[int, Array, int, Array]:
        return (*self.points[0].on_body(frames, values), *self.points[1].on_body(frames, values))


class Force(Attachment):
    """One of a mechanism's `forces`: three laws at one point, or a spring between two."""

    def elements(self, number: int, frames: Sequence[Frame], values: Mapping[str, Any]) -> list[Element]:
        if len(self.points) == 1:
            laws = tuple(Law.of(part, values) for part in self.sizes)
            return [TypedForce(number, *self.points[0].on_body(frames, values), laws)]
        negative = InputError("a spring has a negative stiffness, rest length or damping", code="spring_negative")
        for part in self.sizes:
            require(part.value(values) >= 0, part.refusal(negative))
        ends, (stiffness, rest, damping) = self.ends(frames, values), values_of(self.sizes, values)
        spring = LineSpring(*ends, stiffness, rest)
        return [spring] if is_zero(damping) else [spring, SpringDamper(*ends, damping, number)]


class PinBetween(Attachment):
    """One of a mechanism's `loops`."""


def _point(link: Any, point: Any) -> Point:
    if isinstance(link, bool) or not isinstance(link, Integral) or int(link) < WORLD:
        raise InputError(f"a link is an index from 0, or -1 for the world, not {link!r}", code="no_such_link")
    return Point(int(link), cells("point", point, 3))


def _ends(link: Any, point: Any, other: Any, other_point: Any) -> tuple[Point, Point]:
    first, second = _point(link, point), _point(other, other_point)
    if first.link == second.link:
        raise InputError("both ends are on the same link, where they could do nothing", code="same_link")
    return first, second


def point_force(link: int, point: Any, force: Any) -> Force:
    """A force on a point of a link: three formulas in t, q1…, qd1… and names, along the world's axes."""
    where = _point(link, point)
    if where.link == WORLD:
        raise InputError("link -1 is the world, which no force can move. Links count from 0", code="force_on_world")
    entries = np.array(force, dtype=object).ravel()
    check_count("force", len(entries), (3,))
    return Force((where,), tuple(law("force", entry) for entry in entries))


def spring(
    link: int, point: Any, other: int, other_point: Any, stiffness: Any, rest: Any = 0, damping: Any = 0
) -> Force:
    """A spring that is relaxed at the length `rest`, and a damper beside it. Link −1 is the world."""
    sizes = (cell("stiffness", stiffness), cell("rest", rest), cell("damping", damping))
    return Force(_ends(link, point, other, other_point), sizes)


def pin(link: int, point: Any, other: int, other_point: Any) -> PinBetween:
    """Two points that stay together, which closes a loop. Link −1 is the world."""
    return PinBetween(_ends(link, point, other, other_point))
