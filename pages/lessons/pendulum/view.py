"""What the stage draws."""

from typing import Any

import numpy as np

from pages.kit import panels
from pages.kit.branching import when
from pages.kit.drawing import Arrow, Bar, Curve, Dot, Line, Shape, Trail, View, through
from pages.kit.for_scenes import parts
from pages.kit.for_scenes.framing import box_around, room_for
from pages.kit.for_scenes.hanging import hanging, protractor
from pages.lessons.pendulum.controls import Params
from pages.lessons.pendulum.model import Trial

_SHORTEST, _LONGEST = 0.1, 3.0  # m: the ends of the length's slider
_PIVOT = (0.0, 0.0)


def _size(p: Params) -> float:
    return 12 if p.body == "rod" else parts.pixels_across(p.m, 28)


def _dial(p: Params, radius: float) -> list[Shape]:
    """Polar paper behind the pendulum, on which both its length and its angle can be read."""
    turn = hanging(np.radians(np.arange(0, 361, 5)))
    rings = np.vstack([share * turn for share in (1 / 3, 2 / 3, 1)])
    spokes = np.stack([0.1 * turn[:-1:6], turn[:-1:6]], axis=1).reshape(-1, 2)
    paper: dict[str, Any] = {"colour": "faint", "opacity": 0.4}
    angles = {"−60°": -60, "−30°": -30, "0°": 0, "30°": 30, "60°": 60}
    lengths = [Dot(hanging(-np.pi / 12, metres), 0, text=f"{metres} m", colour="guide") for metres in (1, 2, 3)]
    return [
        Line(radius * rings, 1, run=len(turn), **paper),
        Line(radius * spokes, 1, run=2, **paper),
        *[Dot(hanging(np.radians(at), 0.84 * radius), 0, text=mark, colour="guide") for mark, at in angles.items()],
        *when((p.L >= _SHORTEST) & (p.L <= _LONGEST), *lengths),
    ]


def compared(p: Params, ghost: Curve) -> list[Shape]:
    other = hanging(np.radians(ghost.y), p.L)
    pale: dict[str, Any] = {"colour": ghost.colour, "opacity": 0.55, "name": ghost.name}
    return when(p.ghost, Line(through(_PIVOT, other), width=2, dash="dash", **pale), Dot(other, _size(p), **pale))


def view(p: Params, trial: Trial, behind: list[Shape]) -> View:
    theta, pull = trial.motion.q[:, 0], trial.tension
    rod = p.body == "rod"
    along = hanging(theta)
    tip = p.L * along
    weight = p.m * p.g
    driven = p.control == "swing_up"  # it goes all the way round, and its length is not the question
    room = p.L + 0.3 * np.minimum(p.L / _SHORTEST, 1) if driven else room_for(p.L, _SHORTEST, _LONGEST)
    scale = np.minimum(0.22 * room / weight, np.maximum(p.L, 0.3 * room) / np.maximum(np.abs(pull).max(), 1e-9))
    sweep = np.radians(panels.wrapped(np.degrees(theta)))[:, None] * np.linspace(0, 1, 13)
    sector = np.hstack([0 * tip[:, None], hanging(sweep, room)])
    shapes: list[Shape] = [
        *(protractor(room, 0.6 * room) if driven else _dial(p, room)),
        *([parts.base(_PIVOT)] if driven else parts.mount(_PIVOT, above=True)),
        *when(not driven, Line(sector, 0, fill=True, colour="body", opacity=0.2)),
        *behind,
        Trail(tip, 0.35, width=3, colour="body", opacity=0.35),
        Bar(through(_PIVOT, tip), parts.pixels_across(p.m, 13) if rod else 4, colour="body" if rod else "structure"),
        Arrow(tip / 2 if rod else tip, (0, -scale * weight), 3, "mg", colour="gravity", name="weight"),
        Arrow(_PIVOT if rod else tip, -scale * pull[:, None] * along, 5.5, colour="constraint", name="tension"),
        parts.motor(_PIVOT) if driven else parts.pin(_PIVOT),
        Dot(tip, _size(p), colour="body", handle="bob"),
        *trial.samples.hand_arrow(0.15 * room / weight, 0.4 * room),
    ]
    if driven:
        return View(shapes, 1.08 * room, _PIVOT)
    # There is room for the longest pendulum to swing through 60°. Only a wider swing of it makes the view give way.
    kept = box_around(0.06 * room, (-0.87 * room, -1.1 * room), (0.87 * room, 0.34 * room))
    return box_around(0.06 * room, (-0.87 * p.L, -p.L - 0.1 * room), (0.87 * p.L, 0.1 * room), tip).within(kept, shapes)
