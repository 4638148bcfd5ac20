"""What the stage draws."""

from typing import Any

import numpy as np

from dynamics.tracing import Array
from pages.kit.branching import when
from pages.kit.drawing import Arrow, Bar, Curve, Dot, Line, Shape, Trail, View, through
from pages.kit.for_scenes import parts
from pages.kit.for_scenes.framing import box_around, room_for
from pages.kit.for_scenes.hanging import hanging, protractor
from pages.kit.panels import wrapped
from pages.lessons.double_pendulum.controls import Params
from pages.lessons.double_pendulum.model import Twins

_SHORTEST, _LONGEST = 0.4, 3.0  # m: both links at their least; and one at its most, with the other at its default


def _joints(p: Params, q: Array) -> tuple[Array, Array]:
    knee = hanging(q[..., 0], p.L1)
    return knee, knee + hanging(q[..., 1], p.L2)


def _twin(p: Params, q: Array, size: float) -> list[Shape]:
    knee, tip = _joints(p, q)
    pale: dict[str, Any] = {"colour": "compared", "opacity": 0.7, "name": "twin"}
    links = Line(through((0, 0), knee, tip), width=7 if p.body == "rod" else 2, markers=9, **pale)
    return [Trail(tip, 2.5, **pale), links, Dot(tip, size, **pale)]


def view(p: Params, twins: Twins) -> View:
    knee, tip = _joints(p, twins.motion.q)
    rods = p.body == "rod"
    span = p.L1 + p.L2
    room = room_for(span, _SHORTEST, _LONGEST)
    sizes = [12 if rods else parts.pixels_across(m, 24) for m in (p.m1, p.m2)]
    centres = (knee / 2, (knee + tip) / 2) if rods else (knee, tip)
    scale = 0.15 * room / np.maximum(p.m1, p.m2)
    masses = zip(centres, (p.m1, p.m2), strict=True)
    weights = [Arrow(at, (0, -scale * m), colour="gravity", name="weight") for at, m in masses]
    widths = [parts.pixels_across(m, 11) if rods else 5 for m in (p.m1, p.m2)]
    shapes: list[Shape] = [
        *protractor(span, 0.76 * span),
        *parts.mount((0, 0), above=True),
        *when(p.twin, *_twin(p, twins.twin_q, sizes[1])),
        Trail(tip, 2.5, width=2, colour="second", opacity=0.6),
        Bar(through((0, 0), knee), widths[0], colour="first" if rods else "structure"),
        Bar(through(knee, tip), widths[1], colour="second" if rods else "structure"),
        *when(p.forces, *weights),
        parts.pin((0, 0)),
        Dot(knee, sizes[0], colour="first", handle="upper"),
        Dot(tip, sizes[1], colour="second", handle="lower"),
        *twins.shown.hand_arrow(0.14 * room / ((p.m1 + p.m2) * p.g), 0.3 * room),
    ]
    lowest = (0, -span - p.forces * 0.1 * room)
    kept = box_around(0.06 * room, (-room, -room), (room, 0.62 * room))
    return box_around(0.06 * room, (-span, 0), (span, 0.4 * span), lowest, knee, tip).within(kept, shapes)


def angle_curves(p: Params, q: Array) -> list[Curve]:
    q1, q2 = wrapped(np.degrees(q)).T
    second = "θ₂" if p.angles == "absolute" else "θ₂ − θ₁"
    return [
        Curve("q1", q1, "first", label="q₁ = θ₁", wrap=360),
        Curve("q2", q2, "second", label=f"q₂ = {second}", wrap=360),
    ]
