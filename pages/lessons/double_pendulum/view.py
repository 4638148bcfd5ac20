"""What the stage draws."""

from typing import Any

from dynamics.simulation import Motion
from dynamics.tracing import Array
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, Dot, Line, Shape, Trail, View, through
from pages.kit.for_scenes.hanging import bob_size, hanging, protractor


def _joints(v: Values, q: Array) -> tuple[Array, Array]:
    knee = hanging(q[..., 0], v.L1)
    return knee, knee + hanging(q[..., 1], v.L2)


def view(v: Values, motion: Motion, twin: Array | None) -> View:
    knee, tip = _joints(v, motion.q)
    rods = v.body == "rod"
    span = v.L1 + v.L2
    sizes = [12 if rods else bob_size(m, 24) for m in (v.m1, v.m2)]
    shapes: list[Shape] = protractor(span)
    if twin is not None:
        other_knee, other_tip = _joints(v, twin)
        style: dict[str, Any] = {"colour": "orange", "opacity": 0.7, "name": "twin"}
        shapes += [
            Trail(other_tip, 2.5, **style),
            Line(through((0, 0), other_knee, other_tip), width=7 if rods else 2, markers=9, **style),
            Dot(other_tip, sizes[1], **style),
        ]
    shapes.append(Trail(tip, 2.5, width=2, colour="sky"))
    shapes.append(Line(through((0, 0), knee, tip), width=9 if rods else 3, colour="blue" if rods else "ink"))
    if v.forces:
        centres = (knee / 2, (knee + tip) / 2) if rods else (knee, tip)
        for at, m in zip(centres, (v.m1, v.m2), strict=True):
            shapes.append(Arrow(at, (0, -0.18 * span * m / max(v.m1, v.m2)), colour="gravity", name="weight"))
    shapes += [
        Dot((0, 0), 10),
        Dot(knee, sizes[0], colour="purple", handle="upper"),
        Dot(tip, sizes[1], colour="blue", handle="lower"),
    ]
    return View(shapes, reach=(1.18 if v.forces else 1.06) * span, centre=(0, 0))
