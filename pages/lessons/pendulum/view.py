"""What the stage draws."""

from typing import Any

import numpy as np

from pages.kit import panels
from pages.kit.branching import when
from pages.kit.drawing import Arrow, Curve, Dot, Line, Shape, Trail, View, through
from pages.kit.for_scenes.hanging import bob_size, hanging, protractor
from pages.lessons.pendulum.controls import Params
from pages.lessons.pendulum.model import Trial


def _size(p: Params) -> float:
    return 12 if p.body == "rod" else bob_size(p.m, 30)


def compared(p: Params, ghost: Curve) -> list[Shape]:
    other = hanging(np.radians(ghost.y), p.L)
    pale: dict[str, Any] = {"colour": ghost.colour, "opacity": 0.55, "name": ghost.name}
    return when(p.ghost, Line(through((0, 0), other), width=2, dash="dash", **pale), Dot(other, _size(p), **pale))


def view(p: Params, trial: Trial, behind: list[Shape]) -> View:
    theta, pull = trial.motion.q[:, 0], trial.tension
    rod = p.body == "rod"
    along = hanging(theta)
    tip = p.L * along
    weight = p.m * p.g
    scale = p.L / np.maximum(weight / 0.3, np.abs(pull).max())
    sweep = np.radians(panels.wrapped(np.degrees(theta)))[:, None] * np.linspace(0, 1, 8)
    shapes: list[Shape] = [
        *protractor(p.L),
        Line(hanging(sweep, 0.22 * p.L), width=1.5, colour="grey"),
        *behind,
        Trail(tip, 0.35, width=3, colour="sky", opacity=0.6),
        Line(through((0, 0), tip), width=bob_size(p.m, 12) if rod else 3, colour="blue" if rod else "ink"),
        Arrow(tip / 2 if rod else tip, (0, -scale * weight), 3, "mg", colour="gravity", name="weight"),
        Arrow((0, 0) if rod else tip, -scale * pull[:, None] * along, 5, colour="constraint", name="tension"),
        Dot((0, 0), 10),
        Dot(tip, _size(p), colour="blue", handle="bob"),
        *trial.samples.hand_arrow(0.3 * p.L / weight, 0.6 * p.L),
    ]
    return View(shapes, reach=(1.12 * p.L, 1.28 * p.L), centre=(0, -0.13 * p.L))
