"""A robot without meshes: links, joint axes and centres of mass, and Denavit-Hartenberg frames if it has them."""

from collections.abc import Sequence

import numpy as np

from dynamics.joints import Prismatic, Revolute
from dynamics.kinematics import frames
from dynamics.model import WORLD
from dynamics.robots.dh import Row, dh_frames, to_modified
from dynamics.robots.motion import freedoms
from dynamics.robots.robot import Robot
from dynamics.tracing import Array
from pages.kit.drawing import Arrow, Dot, Line, Shape, Solid, Table, Trail, View, corner_axes, floor_grid, through
from pages.kit.text import Text

_MOST_SOLID = 40  # points of the skeleton, beyond which shaded links would draw too slowly
_NUMBERED = 8  # joints, beyond which their numbers would only clutter


def _bones(robot: Robot) -> list[tuple[tuple[int, Array], tuple[int, Array]]]:
    """Pairs of (body, point): the way to every moving joint, and on to the far end of each last body."""
    links, carriers = robot.links, {body.parent for body in robot.model.bodies}
    on_the_way = [link.kind != "fixed" for link in links]
    for i, link in reversed(list(enumerate(links))):
        if on_the_way[i] and link.parent != WORLD:
            on_the_way[link.parent] = True
    bones = []
    for link, needed in zip(links, on_the_way, strict=True):
        if needed and link.parent != WORLD and link.kind != "floating":
            parent = links[link.parent]
            bones.append(((parent.body, parent.origin), (link.body, link.origin)))
    for i in set(range(len(robot.model.bodies))) - carriers:
        points = [point for link in links if link.body == i for point in (link.origin, link.com)]
        far = np.linalg.norm(points, axis=1)
        ends = np.unique(np.array(points)[far >= 0.999 * far.max()], axis=0)[:_NUMBERED]
        bones += [((i, np.zeros(3)), (i, end)) for end in ends]
    return bones


def _dh_skeleton(table: Sequence[Row], q: Array) -> Array:
    """Along each z by d, then along each x by a."""
    ends, corners = dh_frames(table, q)[..., :3, 3], dh_frames(to_modified(table), q, modified=True)[..., :3, 3]
    return through((0, 0, 0), *[point for i in range(len(table)) for point in (corners[:, i], ends[:, i])])


def in_convention(table: Sequence[Row], convention: str) -> Sequence[Row]:
    return to_modified(table) if convention == "modified" else table


def _dh_axes(table: Sequence[Row], convention: str, q: Array, length: float) -> list[Shape]:
    """x and z of every frame. Frames that share an origin share a label."""
    T = dh_frames(in_convention(table, convention), q, convention == "modified")
    T = np.concatenate([np.broadcast_to(np.eye(4), (len(q), 1, 4, 4)), T], axis=1)
    origins, shapes = T[..., :3, 3], list[Shape]()
    for i in range(T.shape[1]):
        shapes.append(Arrow(origins[:, i], length * T[:, i, :3, 0], 3, colour="first", name="x_axis"))
        shapes.append(Arrow(origins[:, i], length * T[:, i, :3, 2], 3, colour="third", name="z_axis"))
        together = np.flatnonzero(np.linalg.norm(origins - origins[:, [i]], axis=2).max(axis=0) < length / 4)
        if together[0] == i:
            beside = origins[:, i] + length * np.array([-0.6, 0, 0.55 if i % 2 == 0 else -0.55])
            shapes.append(Dot(beside, 0, text="{" + ",".join(map(str, together)) + "}"))
    return shapes


def dh_numbers(table: Sequence[Row], convention: str, q: Array) -> tuple[Array, list[str]]:
    """The table in degrees and millimetres, with q added in, and its headings in the order of the transform."""
    rows = np.array(in_convention(table, convention), dtype=float)
    slides = rows[:, 4]
    moved = rows[:, :4] + q[..., None] * np.c_[1 - slides, slides, 0 * slides, 0 * slides]
    shown = moved * [180 / np.pi, 1000, 1000, 180 / np.pi]
    if convention == "modified":
        return shown[..., [3, 2, 0, 1]], ["αᵢ₋₁", "aᵢ₋₁", "θᵢ", "dᵢ"]
    return shown, ["θᵢ", "dᵢ", "aᵢ", "αᵢ"]


def dh_panel(table: Sequence[Row], convention: str, q: Array, text: Text) -> Table:
    values, headings = dh_numbers(table, convention, q)
    rows = [str(i + 1) for i in range(len(table))]
    return Table("dh", "°, mm", values, rows, headings, label=text(f"options.frames.{convention}"))


def view(robot: Robot, q: Array, payload: float, table: Sequence[Row] | None, convention: str, title: str) -> View:
    bodies, found = robot.model.bodies, frames(robot.model, q)

    def place(body: int, point: Array) -> Array:
        return np.tile(point, (len(q), 1)) if body == WORLD else found["origin"][:, body] + found["R"][:, body] @ point

    tool = place(robot.tool.body, robot.tool.grip)
    if table:
        points = np.concatenate([_dh_skeleton(table, q), tool[:, None]], axis=1)
    else:
        bones = [through(place(*start), place(*end)) for start, end in _bones(robot)]
        points = np.concatenate([bone for bone in bones if np.ptp(bone, axis=1).any()] or bones[:1], axis=1)

    floats = robot.model.nq > robot.model.nv
    anchor = found["origin"][:, 0] if floats else np.zeros((len(q), 3))
    cloud = (np.concatenate([points, found["com"]], axis=1) - anchor[:, None]).reshape(-1, 3)
    middle = (cloud.min(axis=0) + cloud.max(axis=0)) / 2
    across, up = np.linalg.norm((cloud - middle)[:, :2], axis=1).max(), np.ptp(cloud[:, 2]) / 2
    reach = max(1.2 * across, 1.1 * up + 0.3 * across, 0.05)
    spacing = 2.0 ** round(np.log2(reach / 4))
    ground = min(cloud[:, 2].min(), 0)
    shapes: list[Shape] = [floor_grid(3 * spacing, spacing, ground), Trail(tool, 1.0, colour="body", opacity=0.5)]
    shapes += _rails(robot, q[0], found, reach)
    solid = points.shape[1] <= _MOST_SOLID
    girth = reach * float(np.clip(0.4 / len(bodies), 0.03, 0.06))  # the more links, the finer
    if solid:
        shapes.append(Solid(points, girth, 6, 0 if table else 2, colour="structure"))
    else:
        shapes.append(Line(points, 5, markers=5, run=2, colour="structure", opacity=0.55))

    if table and convention != "none":
        shapes += _dh_axes(table, convention, q, reach / 4.5)
    else:
        axial = {i: b.joint.axis for i, b in enumerate(bodies) if isinstance(b.joint, Revolute | Prismatic)}
        pin = reach / max(10, len(bodies) / 2)
        pins = {i: [place(i, side * pin * np.array(axis)) for side in (-1, 1)] for i, axis in axial.items()}
        for kind, name, colour in ((Revolute, "revolute", "first"), (Prismatic, "prismatic", "second")):
            if ends := [end for i in axial if isinstance(bodies[i].joint, kind) for end in pins[i]]:
                housings = Solid(through(*ends), 1.25 * girth, 6, 2, colour=colour, name=name)
                shapes.append(housings if solid else Line(through(*ends), width=5, run=2, colour=colour, name=name))
        if len(bodies) <= _NUMBERED:
            ties = np.stack([found["origin"], found["com"]], axis=2).reshape(len(q), -1, 3)
            shapes.append(Line(ties, width=1, dash="dot", run=2, colour="gravity", name="centres"))
            shapes += _joint_numbers(robot, {i: found["origin"][:, i] for i in axial}, reach)
        shapes += _centres(robot, found["com"])
    if payload:
        shapes.append(Dot(tool, min(9 + 6 * payload ** (1 / 3), 40), "square", colour="second", name="payload"))
    return View([*shapes, *corner_axes()], reach, anchor + middle if floats else middle, (-110, 22), title, ground)


def _rails(robot: Robot, q: Array, found: dict[str, Array], reach: float) -> list[Shape]:
    """The travel, as far as it is in sight, of each joint that slides on the ground."""
    rails: list[Shape] = []
    parts = {part.name: part for part in freedoms(robot)}
    for i, body in enumerate(robot.model.bodies):
        if isinstance(body.joint, Prismatic) and body.parent == WORLD and (part := parts.get(body.joint_name)):
            along = np.clip(np.array(part.travel) - q[part.position], -reach, reach)
            ends = found["origin"][0, i] + np.outer(along, found["R"][0, i] @ body.joint.axis)
            rails += [
                Line(ends, width=2, colour="second"),
                Dot(found["origin"][:, i], 24, "square", colour="structure"),
            ]
    return rails


def _joint_numbers(robot: Robot, at: dict[int, Array], reach: float) -> list[Shape]:
    """Joints that are close together share a label."""
    names, groups = robot.model.joint_names, dict[int, list[str]]()
    for i, point in at.items():
        if (name := robot.model.bodies[i].joint_name) in names:
            near = next((j for j in groups if np.linalg.norm(at[j][0] - point[0]) < reach / 6), i)
            groups.setdefault(near, []).append(str(names.index(name) + 1))
    above = np.array([-reach / 8, 0, reach / 8])
    return [Dot(at[i] + above, 0, text=",".join(numbers)) for i, numbers in groups.items()]


def _centres(robot: Robot, com: Array) -> list[Shape]:
    """Each body's centre of mass, the last one's with the payload, in three sizes."""
    masses = np.array([body.inertia.mass for body in robot.model.bodies])
    sizes = np.ceil(3 * np.cbrt(masses / (masses.max() or 1)) - 1e-9)
    return [
        Line(com[:, sizes == size], width=0, markers=3 + 4 * size, colour="gravity", name="centres")
        for size in np.unique(sizes[sizes > 0])
    ]
