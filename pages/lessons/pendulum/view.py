"""What the stage draws."""

from typing import Any

import numpy as np

from dynamics.tracing import Array
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, Curve, Dot, Line, Shape, Trail, View, through
from pages.kit.for_scenes.hanging import bob_size, hanging, protractor


def _size(v: Values) -> float:
    return 12 if v.body == "rod" else bob_size(v.m, 30)


def compared(v: Values, ghost: Curve) -> list[Shape]:
    other = hanging(np.radians(ghost.y), v.L)
    pale: dict[str, Any] = {"colour": ghost.colour, "opacity": 0.55, "name": ghost.name}
    return when(v.ghost, Line(through((0, 0), other), width=2, dash="dash", **pale), Dot(other, _size(v), **pale))


def view(v: Values, theta: Array, pull: Array, behind: list[Shape]) -> View:
    rod = v.body == "rod"
    along = hanging(theta)
    tip = v.L * along
    weight = v.m * v.g
    scale = v.L / np.maximum(weight / 0.3, np.abs(pull).max())
    sweep = np.radians(panels.wrapped(np.degrees(theta)))[:, None] * np.linspace(0, 1, 8)
    shapes: list[Shape] = [
        *protractor(v.L),
        Line(hanging(sweep, 0.22 * v.L), width=1.5, colour="grey"),
        *behind,
        Trail(tip, 0.35, width=3, colour="sky", opacity=0.6),
        Line(through((0, 0), tip), width=bob_size(v.m, 12) if rod else 3, colour="blue" if rod else "ink"),
        Arrow(tip / 2 if rod else tip, (0, -scale * weight), 3, "mg", colour="gravity", name="weight"),
        Arrow((0, 0) if rod else tip, -scale * pull[:, None] * along, 5, colour="constraint", name="tension"),
        Dot((0, 0), 10),
        Dot(tip, _size(v), colour="blue", handle="bob"),
    ]
    return View(shapes, reach=(1.12 * v.L, 1.28 * v.L), centre=(0, -0.13 * v.L))
