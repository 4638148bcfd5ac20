"""Any described mechanism as shapes: flat if its table is planar, and else solid."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dynamics import InputError
from dynamics.forces import Spring
from dynamics.kinematics import frames
from dynamics.model import WORLD, Model
from dynamics.tracing import Array, as_array
from pages.kit.branching import when
from pages.kit.drawing import Arrow, Bar, Dot, Floor, Line, Shape, Solid, Trail, View, corner_axes, through
from pages.kit.for_scenes import parts
from pages.kit.for_scenes.framing import box_around
from pages.kit.mechanism import Samples
from pages.kit.palette import nth
from pages.kit.panels import SUBSCRIPTS
from pages.lessons.mechanism.controls import Params, more_controls, table_of, turning
from pages.lessons.mechanism.model import ends_of, handles_of, model_of, start_of

_GROWTH = 1.3  # times its size at the default values, up to which the view keeps its scale
_FARTHEST = 3.0  # times the mechanism's size: a joint that slides away leaves the picture, and does not shrink it


@dataclass(frozen=True, eq=False)
class Skeleton:
    """For each body, a row for each sample of: where its joint sits on its parent, and its own points and axis."""

    seats: list[Array]
    origins: list[Array]
    centres: list[Array]
    ends: list[Array]
    axes: list[Array]
    size: float
    place: Callable[[int, Array], Array]  # any other point of a body


def _size_of(p: Params, model: Model) -> float:
    """About how far it can reach."""
    lengths = [np.linalg.norm(body.origin) for body in model.bodies]
    lengths += [abs(x) + 0.3 for x, turns in zip(start_of(p), turning(table_of(p)), strict=True) if not turns]
    last = np.maximum(np.linalg.norm(ends_of(p, model)[-1]), np.linalg.norm(model.bodies[-1].inertia.com))
    return np.maximum(sum(lengths) + last, 0.05)


def _room(p: Params, size: float) -> float:
    """The size that the view is framed for."""
    names = table_of(p).names
    usual = p.but(**{control.name: control.initial() for control in more_controls(p) if control.name in names})
    try:
        usual_size = _size_of(usual, model_of(usual))
    except InputError:  # the table makes sense only with other values
        return size
    return np.clip(_GROWTH * usual_size, 1.05 * size, 1.6 * size)


def skeleton_of(p: Params, model: Model, q: Array) -> Skeleton:
    found = frames(model, q)
    d = 2 if table_of(p).form == "planar" else 3

    def place(body: int, point: Array) -> Array:
        if body == WORLD:
            return (0 * found["origin"][:, 0] + point)[:, :d]
        return (found["origin"][:, body] + found["R"][:, body] @ point)[:, :d]

    ends = ends_of(p, model)
    bodies = list(enumerate(model.bodies))
    return Skeleton(
        [place(body.parent, body.origin) for _, body in bodies],
        [place(i, np.zeros(3)) for i, _ in bodies],
        [place(i, body.inertia.com) for i, body in bodies],
        [place(i, ends[i]) for i, _ in bodies],
        [(found["R"][:, i] @ np.array(vars(body.joint)["axis"])) for i, body in bodies],
        _size_of(p, model),
        place,
    )


def _flat_body(model: Model, bones: Skeleton, i: int, turns: bool) -> list[Shape]:
    seat, origin, axis = bones.seats[i], bones.origins[i], bones.axes[i][:, :2]
    body = model.bodies[i]
    name = f"q{i + 1}".translate(SUBSCRIPTS)
    link = Bar(through(bones.centres[i], origin, bones.ends[i]), 10, colour=nth(i))
    if turns:
        sense = "↺" if vars(body.joint)["axis"][2] > 0 else "↻"
        ahead = bones.ends[i] + bones.centres[i] - 2 * origin + as_array([1e-6, 0])
        beside = np.stack([-ahead[:, 1], ahead[:, 0]], axis=-1) / np.linalg.norm(ahead, axis=1)[:, None]
        label = Dot(origin + 0.24 * bones.size * beside, 0, text=f"{name} {sense}", colour=nth(i))
        return [link, parts.pin(origin), label]
    along = bones.size * axis
    R = np.stack([axis, np.stack([-axis[:, 1], axis[:, 0]], axis=-1)], axis=-1)
    sprung = any(isinstance(element, Spring) and element.body == i for element in model.elements)
    travel = ((origin - seat) * axis).sum(axis=1)
    rail = parts.rail(
        seat + np.minimum(travel.min(), 0) * axis - 0.3 * along, seat + np.maximum(travel.max(), 0) * axis + 0.3 * along
    )
    return [
        parts.spring(seat, origin, 0.04 * bones.size, "spring") if sprung else rail,
        *parts.cart(origin, 20, R, nth(i)),
        link,
        Arrow(origin, 0.3 * along, 1.5, name, colour=nth(i)),
    ]


def _supports(model: Model, turns: list[bool], d: int) -> list[Shape]:
    """What holds each joint that sits on the world. A rail needs nothing."""
    shapes: list[Shape] = []
    for i, body in enumerate(model.bodies):
        sprung = any(isinstance(element, Spring) and element.body == i for element in model.elements)
        if d == 2 and body.parent == WORLD and (turns[i] or sprung):
            shapes.append(parts.base(as_array(body.origin)[:2], 15))
    return shapes


def _solid_body(model: Model, bones: Skeleton, i: int, turns: bool) -> list[Shape]:
    origin, girth = bones.origins[i], 0.025 * bones.size
    half = 2.2 * girth * bones.axes[i]
    carried = [seat for seat, body in zip(bones.seats, model.bodies, strict=True) if body.parent == i]
    reaches = [point for end in carried or [bones.ends[i], bones.centres[i]] for point in (origin, end)]
    shapes: list[Shape] = [
        Solid(through(*reaches), girth, 6, 2, colour=nth(i)),
        Solid(through(origin - half, origin + half), 1.6 * girth, 8 if turns else 4, colour="structure"),
        Arrow(origin, 3 * half, 2, f"q{i + 1}".translate(SUBSCRIPTS)),
    ]
    if model.bodies[i].parent == WORLD:
        shapes.append(Solid(through(0 * origin, bones.seats[i]), girth, 6, colour="structure"))
    if not turns:
        shapes.append(Solid(through(bones.seats[i], origin), 0.5 * girth, 4, colour="structure"))
    return shapes


def shapes_of(p: Params, model: Model, bones: Skeleton) -> list[Shape]:
    d = bones.ends[0].shape[-1]
    draw = _flat_body if d == 2 else _solid_body
    bodies = [shape for i, turns in enumerate(turning(table_of(p))) for shape in draw(model, bones, i, turns)]
    shapes = _supports(model, turning(table_of(p)), d)
    shapes.append(Trail(bones.ends[-1], 1.5, 2, colour=nth(model.nv - 1), opacity=0.5))
    shapes += sorted(bodies, key=lambda shape: not isinstance(shape, Solid | Line))

    masses = as_array([body.inertia.mass for body in model.bodies])
    shares = masses / np.maximum(masses.max(), 1e-12)
    down = model.gravity[:d] / np.maximum(np.linalg.norm(model.gravity), 1e-12)
    for i, (centre, share) in enumerate(zip(bones.centres, shares, strict=True)):
        weight = Arrow(centre, 0.28 * bones.size * share * down, 3, colour="gravity", name="weight")
        size = np.minimum(parts.pixels_across(masses[i], 18), 30)
        shapes += when(share, weight, Dot(centre, size, "circle-cross", colour=nth(i), name="centre"))
    return shapes


def framed(shapes: list[Shape], bones: Skeleton, room: float, whole_reach: bool = False) -> View:
    """Round what the run sweeps, or else round all that the mechanism can reach."""
    swept = box_around(0.0, *bones.seats, *bones.ends, *bones.centres)
    d = len(swept.low)
    limit = (_FARTHEST * 5 if whole_reach else _FARTHEST) * bones.size
    low = np.maximum(np.minimum(swept.low, 0), -limit)
    high = np.minimum(np.maximum(swept.high, 0), limit)
    if whole_reach:
        high = np.maximum(np.maximum(high, -low), 0.85 * bones.size)
        low = -high
    half = ((high - low) / 2 + 0.08 * bones.size) * room / bones.size
    if d == 2:
        return View(shapes, (half[0], half[1]), (low + high) / 2)
    ground = -1.1 * bones.size if whole_reach else low[2] - 0.1 * bones.size
    floor = Floor(ground, bones.size / 4, 1.2 * bones.size, colour="faint", opacity=0.5)
    return View([floor, *shapes, *corner_axes()], half.max(), (low + high) / 2, (-55, 22), ground=ground)


def view(p: Params, samples: Samples) -> View:
    model = samples.model
    bones = skeleton_of(p, model, samples.motion.q)
    shapes = shapes_of(p, model, bones)
    mass = np.maximum(sum(body.inertia.mass for body in model.bodies), 1e-9)
    shapes += samples.hand_arrow(0.03 * bones.size / mass, 0.5 * bones.size, bones.ends[0].shape[-1])
    if p.live:
        for name, (body, point) in handles_of(p, model).items():
            shapes.append(parts.pin(bones.place(body, point), handle=name))
    return framed(shapes, bones, _room(p, bones.size), whole_reach=p.live)
