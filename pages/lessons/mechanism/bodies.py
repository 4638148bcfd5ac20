"""A table's bodies as shapes: flat if the table is planar, and else solid."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dynamics.builder.attachments import Point
from dynamics.builder.cells import values_of
from dynamics.kinematics import frames
from dynamics.model import WORLD, Model
from dynamics.tracing import Array, as_array
from pages.kit.drawing import Arrow, Bar, Dot, Line, Shape, Solid, circle, through
from pages.kit.for_scenes import parts
from pages.kit.palette import nth
from pages.kit.panels import SUBSCRIPTS
from pages.lessons.mechanism.controls import Params, table_of, turning
from pages.lessons.mechanism.model import ends_of, in_link, is_sprung, size_of, sizes_of


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Where a mechanism's bodies are, with a row for each sample."""

    p: Params
    model: Model
    found: dict[str, Array]  # what `frames` gives
    size: float

    @property
    def dimensions(self) -> int:
        return 2 if table_of(self.p).form == "planar" else 3

    def place(self, body: int, point: Array) -> Array:
        if body == WORLD:
            return (0 * self.found["origin"][:, 0] + point)[:, : self.dimensions]
        return (self.found["origin"][:, body] + self.found["R"][:, body] @ point)[:, : self.dimensions]

    def at(self, point: Point) -> Array:
        return self.place(*point.on_body(self.model.frames, self.p))

    def origin(self, body: int) -> Array:
        return self.found["origin"][:, body, : self.dimensions]

    def centre(self, body: int) -> Array:
        return self.found["com"][:, body, : self.dimensions]

    def seat(self, body: int) -> Array:
        """Where its joint sits on its parent."""
        return self.place(self.model.bodies[body].parent, self.model.bodies[body].origin)

    def end(self, body: int) -> Array:
        return self.place(body, ends_of(self.p, self.model)[body])

    def axis(self, body: int) -> Array:
        return self.found["R"][:, body] @ np.array(vars(self.model.bodies[body].joint)["axis"])

    def outline(self, body: int) -> list[Array]:
        """Points that must be in sight for all of a body to be."""
        points = [self.seat(body), self.end(body), self.centre(body)]
        shape, sizes = table_of(self.p).shapes[body], sizes_of(self.p, body)
        if shape.kind == "rod":
            return [*points, *self.rod_ends(body)]
        reach = sizes.max() / (2 if shape.kind == "block" else 1)
        return [*points, self.centre(body) - reach, self.centre(body) + reach] if shape.size else points

    def rod_ends(self, body: int) -> list[Array]:
        direction = self.model.frames[body + 1].R[:, table_of(self.p).shapes[body].axis]
        half = sizes_of(self.p, body)[0] / 2 * direction
        return [self.place(body, self.model.bodies[body].inertia.com + side * half) for side in (-1, 1)]


def skeleton_of(p: Params, model: Model, q: Array, t: Array | float = 0.0) -> Skeleton:
    return Skeleton(p, model, frames(model, q, t), size_of(p, model))


def _flat_outline(bones: Skeleton, i: int) -> list[Shape]:
    """The body itself. One with a shape hangs from its joint by a thin rod without mass."""
    kind, sizes = table_of(bones.p).shapes[i].kind, sizes_of(bones.p, i)
    centre, R = bones.centre(i), bones.found["R"][:, i, :2, :2]
    spine = through(centre, bones.origin(i), bones.end(i))
    if not kind:
        return [Bar(spine, 10, colour=nth(i))]
    thin = Line(spine, 3, colour="structure")
    if kind == "rod":
        return [thin, Bar(through(*bones.rod_ends(i)), 10, colour=nth(i))]
    if kind == "block":
        return [thin, parts.block(centre, sizes[0], sizes[1], R, nth(i))]
    round_parts = {"disc": parts.disc, "hoop": parts.hoop, "sphere": parts.sphere}
    return [thin, round_parts[kind](centre, sizes[0], R, nth(i))] if kind in round_parts else [thin]


def _guide(bones: Skeleton, i: int) -> list[Shape]:
    """What a sliding body runs on: its spring, or a rail. One that hangs from a cord has neither."""
    seat, origin, axis = bones.seat(i), bones.origin(i), bones.axis(i)[:, :2]
    if is_sprung(bones.model, i):
        return [parts.spring(seat, origin, 0.04 * bones.size, "spring")]
    cords = [each for kind, each in table_of(bones.p).attached if kind == "cord"]
    if any(point.link == i for cord in cords for point in cord.points):
        return []
    travel = ((origin - seat) * axis).sum(axis=1)
    back, forth = np.minimum(travel.min(), 0) - 0.3 * bones.size, np.maximum(travel.max(), 0) + 0.3 * bones.size
    return [parts.rail(seat + back * axis, seat + forth * axis)]


def _flat_body(bones: Skeleton, i: int, turns: bool) -> list[Shape]:
    body, origin = bones.model.bodies[i], bones.origin(i)
    kind = table_of(bones.p).shapes[i].kind
    name = f"q{i + 1}".translate(SUBSCRIPTS)
    is_free = i not in bones.model.placed
    shapes: list[Shape] = []
    if body.parent == WORLD and (turns or is_sprung(bones.model, i)):
        shapes.append(parts.base(as_array(body.origin)[:2], 15))
    if turns:
        sense = "↺" if vars(body.joint)["axis"][2] > 0 else "↻"
        ahead = bones.end(i) + bones.centre(i) - 2 * origin + as_array([1e-6, 0])
        beside = np.stack([-ahead[:, 1], ahead[:, 0]], axis=-1) / np.linalg.norm(ahead, axis=1)[:, None]
        label = Dot(origin + (0.14 if kind else 0.24) * bones.size * beside, 0, text=f"{name} {sense}", colour=nth(i))
        return [*shapes, *_flat_outline(bones, i), parts.pin(origin), *([label] if is_free else [])]
    axis = bones.axis(i)[:, :2]
    R = np.stack([axis, np.stack([-axis[:, 1], axis[:, 0]], axis=-1)], axis=-1)
    cart = [] if kind else parts.cart(origin, 20, R, nth(i))
    arrow = [Arrow(origin, 0.3 * bones.size * axis, 1.5, name, colour=nth(i))] if is_free and not kind else []
    return [*shapes, *_guide(bones, i), *cart, *_flat_outline(bones, i), *arrow]


def _solid_outline(bones: Skeleton, i: int, girth: float) -> list[Shape]:
    """The shape, if the body has one with a size."""
    shape, sizes = table_of(bones.p).shapes[i], sizes_of(bones.p, i)
    centre = values_of(table_of(bones.p).description.links[i].com, bones.p)
    unit = np.roll(np.eye(3), 2 - shape.axis, axis=0)  # its last row is the shape's axis
    moving: dict[str, Any] = {"R": bones.found["R"][:, i], "origin": bones.origin(i), "colour": nth(i)}

    def on_body(points: Array) -> Array:
        return as_array([in_link(bones.model, i, centre + point) for point in points])

    ring = circle(1.0, (0, 0, 0), 25)
    both_ways = np.array([[-1.0], [1.0]])
    match shape.kind:
        case "rod":
            return [Solid(through(*bones.rod_ends(i)), girth, 6, colour=nth(i))]
        case "disc":
            return [Solid(on_body(0.08 * sizes[0] * both_ways * unit[2]), sizes[0], 24, **moving)]
        case "hoop":
            return [Line(on_body(sizes[0] * ring @ unit), 5, **moving)]
        case "sphere":
            rings = np.vstack([np.roll(ring, turn, axis=1) for turn in range(3)])
            return [Line(on_body(sizes[0] * rings), 2, run=len(ring), **moving)]
        case "block":
            return [Solid(on_body(sizes[0] / 2 * both_ways * (1, 0, 0)), (sizes[1] / 2, sizes[2] / 2), 4, **moving)]
    return []


def _solid_body(bones: Skeleton, i: int, turns: bool) -> list[Shape]:
    model, origin, girth = bones.model, bones.origin(i), 0.025 * bones.size
    kind = table_of(bones.p).shapes[i].kind
    half = 2.2 * girth * bones.axis(i)
    carried = [bones.seat(j) for j, body in enumerate(model.bodies) if body.parent == i]
    reaches = through(*[point for end in carried or [bones.end(i), bones.centre(i)] for point in (origin, end)])
    shapes: list[Shape] = []
    if kind:
        shapes.append(Solid(reaches, 0.4 * girth, 4, 2, colour="structure"))
    else:
        shapes.append(Solid(reaches, girth, 6, 2, colour=nth(i)))
        shapes.append(Solid(through(origin - half, origin + half), 1.6 * girth, 8 if turns else 4, colour="structure"))
    shapes.append(Arrow(origin, 3 * half, 2, f"q{i + 1}".translate(SUBSCRIPTS)))
    if model.bodies[i].parent == WORLD:
        shapes.append(Solid(through(0 * origin, bones.seat(i)), girth, 6, colour="structure"))
    if not turns:
        shapes.append(Solid(through(bones.seat(i), origin), 0.5 * girth, 4, colour="structure"))
    return shapes + _solid_outline(bones, i, girth)


def bodies(bones: Skeleton) -> list[Shape]:
    table = table_of(bones.p)
    draw = _flat_body if bones.dimensions == 2 else _solid_body
    shown = [(i, turns) for i, turns in enumerate(turning(table)) if table.shapes[i].kind != "hidden"]
    return [shape for i, turns in shown for shape in draw(bones, i, turns)]


def _spring(start: Array, end: Array, width: float) -> Line:
    """In space, its coils are those of a flat one that stands upright."""
    if start.shape[-1] == 2:
        return parts.spring(start, end, width, "spring")
    along = end - start
    across = np.cross(along, np.cross(along, np.array([1e-3, 2e-3, 1.0])))
    across = across / np.maximum(np.linalg.norm(across, axis=1), 1e-12)[:, None]
    flat = as_array(parts.spring((0, 0), (1, 0), 1).points)
    return Line(through(*[start + x * along + y * width * across for x, y in flat]), 2, colour="spring", name="spring")


def attachments(bones: Skeleton) -> list[Shape]:
    """The springs between points, the pins, the cords and the ground."""
    shapes: list[Shape] = []
    for kind, each in table_of(bones.p).attached:
        ends = [bones.at(point) for point in each.points]
        fixed = [values_of(point.place, bones.p)[:2] for point in each.points if point.link == WORLD]
        if kind in ("spring", "pin") and bones.dimensions == 2:
            shapes += [parts.base(point, 11) for point in fixed]
        if kind == "spring":
            shapes.append(_spring(ends[0], ends[1], 0.03 * bones.size))
        elif kind == "pin":
            shapes.append(parts.pin(ends[0]))
        elif kind == "ground" and bones.dimensions == 2:
            shapes.append(parts.ground(fixed[0], fixed[1], 24))
        elif kind != "force":
            shapes.append(Line(through(*ends), 2, colour="ink" if kind == "cord" else "structure"))
    return shapes
