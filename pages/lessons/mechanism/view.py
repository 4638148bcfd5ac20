"""Any described mechanism in a view: its bodies, what is attached to them, and the forces on them."""

import numpy as np

from dynamics import InputError
from dynamics.tracing import as_array
from pages.kit.branching import when
from pages.kit.drawing import Arrow, Dot, Floor, Line, Shape, Solid, Trail, View, corner_axes
from pages.kit.for_scenes import parts
from pages.kit.for_scenes.framing import box_around
from pages.kit.palette import nth
from pages.kit.text import Text
from pages.lessons.mechanism.arrows import arrows
from pages.lessons.mechanism.bodies import Skeleton, attachments, bodies, skeleton_of
from pages.lessons.mechanism.controls import Params, more_controls, table_of
from pages.lessons.mechanism.model import handles_of, model_of, size_of
from pages.lessons.mechanism.names import preset_of
from pages.lessons.mechanism.samples import TimedSamples

_GROWTH = 1.3  # times its size at the default values, up to which the view keeps its scale
_FARTHEST = 3.0  # times the mechanism's size: a joint that slides away leaves the picture, and does not shrink it


def _room(p: Params, size: float) -> float:
    """The size that the view is framed for."""
    names = table_of(p).names
    defaults = {control.name: control.initial() for control in more_controls(p) if control.name in names}
    shown = preset_of(p.table).get("values", {})
    usual = p.but(**{name: float(shown.get(name, default)) for name, default in defaults.items()})
    try:
        usual_size = size_of(usual, model_of(usual))
    except InputError:  # the table makes sense only with other values
        return size
    return np.clip(_GROWTH * usual_size, 1.05 * size, 1.6 * size)


def _masses(bones: Skeleton) -> list[Shape]:
    """Each body's centre of mass and its weight."""
    model = bones.model
    masses = as_array([body.inertia.mass for body in model.bodies])
    shares = masses / np.maximum(masses.max(), 1e-12)
    down = model.gravity[: bones.dimensions] / np.maximum(np.linalg.norm(model.gravity), 1e-12)
    shapes: list[Shape] = []
    for i, (shape, share) in enumerate(zip(table_of(bones.p).shapes, shares, strict=True)):
        weight = Arrow(bones.centre(i), 0.28 * bones.size * share * down, 3, colour="gravity", name="weight")
        size = 10 if shape.size else np.clip(parts.pixels_across(masses[i], 18), 16 if shape.kind else 0, 30)
        shapes += when(share, weight, Dot(bones.centre(i), size, "circle-cross", colour=nth(i), name="centre"))
    return shapes


def framed(shapes: list[Shape], bones: Skeleton, room: float, whole_reach: bool = False) -> View:
    """Round what the run sweeps, or else round all that the mechanism can reach."""
    points = [point for i in range(len(bones.model.bodies)) for point in bones.outline(i)]
    points += [bones.at(point) for _, each in table_of(bones.p).attached for point in each.points]
    swept = box_around(0.0, *points)
    limit = (_FARTHEST * 5 if whole_reach else _FARTHEST) * bones.size
    low = np.maximum(np.minimum(swept.low, 0), -limit)
    high = np.minimum(np.maximum(swept.high, 0), limit)
    if whole_reach:
        high = np.maximum(np.maximum(high, -low), 0.85 * bones.size)
        low = -high
    half = ((high - low) / 2 + 0.08 * bones.size) * room / bones.size
    if bones.dimensions == 2:
        return View(shapes, (half[0], half[1]), (low + high) / 2)
    ground = -1.1 * bones.size if whole_reach else low[2] - 0.1 * bones.size
    floor = Floor(ground, bones.size / 4, 1.2 * bones.size, colour="faint", opacity=0.5)
    return View([floor, *shapes, *corner_axes()], half.max(), (low + high) / 2, (-55, 22), ground=ground)


def view(p: Params, samples: TimedSamples, text: Text) -> View:
    model = samples.model
    bones = skeleton_of(p, model, samples.motion.q, samples.motion.t)
    last = len(model.bodies) - 1
    shapes: list[Shape] = [Trail(bones.end(last), 1.5, 2, colour=nth(last), opacity=0.5)]
    shapes += sorted(bodies(bones) + attachments(bones), key=lambda shape: not isinstance(shape, Solid | Line))
    shapes += _masses(bones) + arrows(bones, samples, text)
    mass = np.maximum(sum(body.inertia.mass for body in model.bodies), 1e-9)
    shapes += samples.hand_arrow(0.03 * bones.size / mass, 0.5 * bones.size, bones.dimensions)
    if p.live:
        for name, (body, point) in handles_of(p, model).items():
            shapes.append(parts.pin(bones.place(body, point), handle=name))
    restarts = p.live and samples.design is not None  # at any change, so no room is kept for a slider
    return framed(shapes, bones, 0.9 * bones.size if restarts else _room(p, bones.size), whole_reach=p.live)
