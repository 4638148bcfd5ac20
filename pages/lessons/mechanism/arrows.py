"""An arrow for each force besides gravity. All forces share one scale, and all torques another."""

from typing import Any, NamedTuple

import numpy as np

from dynamics.builder.laws import SpringDamper, TypedForce
from dynamics.tracing import Array, as_array
from pages.kit.drawing import Arrow, Line, Shape, through
from pages.kit.text import Text
from pages.lessons.mechanism.bodies import Skeleton
from pages.lessons.mechanism.controls import rows_of, table_of, turning
from pages.lessons.mechanism.plots import Load, loads_of
from pages.lessons.mechanism.samples import TimedSamples

_LONGEST = 0.4  # of the mechanism's size
_WIDEST = 3.6  # rad: the arc of the largest torque


class _Drawn(NamedTuple):
    load: Load
    at: Array
    vector: Array  # in the world's three axes
    is_torque: bool


def _placed(bones: Skeleton, samples: TimedSamples, load: Load) -> _Drawn:
    if load.joint is not None:
        vector = load.value[:, None] * bones.axis(load.joint)
        return _Drawn(load, bones.origin(load.joint), vector, turning(table_of(bones.p))[load.joint])
    pins = table_of(bones.p).description.loops
    places = {f"pin{i}": bones.at(each.points[0]) for i, each in enumerate(pins, 1)}
    for each in samples.model.elements:
        if isinstance(each, TypedForce | SpringDamper):
            places[each.account] = bones.place(each.body, each.point)
    return _Drawn(load, places[load.name], load.value, False)


def _curled(drawn: _Drawn, share: Array, radius: float, style: dict[str, Any]) -> list[Shape]:
    """A torque in the plane, as an arc whose length is its size."""
    angles = [np.pi / 2 + _WIDEST * share * part for part in np.linspace(-0.5, 0.5, 13)]
    points = [drawn.at + radius * np.column_stack([np.cos(angle), np.sin(angle)]) for angle in angles]
    return [Line(through(*points[:-2]), 3, **style), Arrow(points[-3], points[-1] - points[-3], 3, **style)]


def arrows(bones: Skeleton, samples: TimedSamples, text: Text) -> list[Shape]:
    """Hands on has no whole run to take its scale from, so it takes the mechanism's weight."""
    p = bones.p
    loads = loads_of(p, samples, text)
    if samples.design:
        tau = samples.motion.tau
        loads += [Load(f"motors{row}", "", "ink", tau[:, i], row - 1) for i, row in enumerate(rows_of(p))]
    every = [_placed(bones, samples, load) for load in loads]
    weight = sum(body.inertia.mass for body in samples.model.bodies) * np.linalg.norm(samples.model.gravity)
    shapes: list[Shape] = []
    for is_torque in (False, True):
        group = [each for each in every if each.is_torque == is_torque]
        least = (0.3 * bones.size if is_torque else 1) * np.maximum(weight, 1) * (0.5 if p.live else 1e-3)
        largest = as_array([least, *[np.linalg.norm(each.vector, axis=1).max() for each in group]]).max()
        for k, each in enumerate(group):
            share = each.vector / largest
            kind = each.load.name.rstrip("0123456789")
            style: dict[str, Any] = {
                "colour": each.load.colour,
                "name": f"{kind}_arrow",
                "label": text(f"arrows.{kind}"),
            }
            if is_torque and bones.dimensions == 2:
                shapes += _curled(each, share[:, 2], (0.14 + 0.02 * k) * bones.size, style)
            else:
                vector = _LONGEST * bones.size * share[:, : bones.dimensions]
                shapes.append(Arrow(each.at, vector, 3.5, **style))
    return shapes
