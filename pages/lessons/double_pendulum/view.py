"""What the stage draws."""

from typing import Any

import numpy as np

from dynamics.tracing import Array, where
from pages.kit.branching import when
from pages.kit.drawing import Arrow, Curve, Dot, Line, Shape, Trail, View, through
from pages.kit.for_scenes.hanging import bob_size, hanging, protractor
from pages.kit.panels import wrapped
from pages.lessons.double_pendulum.controls import Params
from pages.lessons.double_pendulum.model import Twins


def _joints(p: Params, q: Array) -> tuple[Array, Array]:
    knee = hanging(q[..., 0], p.L1)
    return knee, knee + hanging(q[..., 1], p.L2)


def _twin(p: Params, q: Array, size: float) -> list[Shape]:
    knee, tip = _joints(p, q)
    pale: dict[str, Any] = {"colour": "orange", "opacity": 0.7, "name": "twin"}
    links = Line(through((0, 0), knee, tip), width=7 if p.body == "rod" else 2, markers=9, **pale)
    return [Trail(tip, 2.5, **pale), links, Dot(tip, size, **pale)]


def view(p: Params, twins: Twins) -> View:
    knee, tip = _joints(p, twins.motion.q)
    rods = p.body == "rod"
    span = p.L1 + p.L2
    sizes = [12 if rods else bob_size(m, 24) for m in (p.m1, p.m2)]
    centres = (knee / 2, (knee + tip) / 2) if rods else (knee, tip)
    scale = 0.18 * span / np.maximum(p.m1, p.m2)
    masses = zip(centres, (p.m1, p.m2), strict=True)
    weights = [Arrow(at, (0, -scale * m), colour="gravity", name="weight") for at, m in masses]
    shapes: list[Shape] = [
        *protractor(span),
        *when(p.twin, *_twin(p, twins.twin_q, sizes[1])),
        Trail(tip, 2.5, width=2, colour="sky"),
        Line(through((0, 0), knee, tip), width=9 if rods else 3, colour="blue" if rods else "ink"),
        *when(p.forces, *weights),
        Dot((0, 0), 10),
        Dot(knee, sizes[0], colour="purple", handle="upper"),
        Dot(tip, sizes[1], colour="blue", handle="lower"),
        *twins.shown.hand_arrow(0.2 * span / ((p.m1 + p.m2) * p.g), 0.4 * span),
    ]
    return View(shapes, reach=where(p.forces, 1.18, 1.06) * span, centre=(0, 0))


def angle_curves(p: Params, q: Array) -> list[Curve]:
    q1, q2 = wrapped(np.degrees(q)).T
    second = "θ₂" if p.angles == "absolute" else "θ₂ − θ₁"
    return [
        Curve("q1", q1, "purple", label="q₁ = θ₁", wrap=360),
        Curve("q2", q2, "blue", label=f"q₂ = {second}", wrap=360),
    ]
