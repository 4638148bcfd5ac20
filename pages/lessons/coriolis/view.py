"""What the stage draws."""

import numpy as np

from dynamics.analysis.task_space import pose_of
from dynamics.model import Model
from dynamics.simulation import Motion
from dynamics.tracing import Array, as_array
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, Dot, Line, Shape, Trail, View, circle, through
from pages.kit.for_scenes.arm import SHOULDER, links, workspace_edge
from pages.kit.for_scenes.framing import Box
from pages.kit.for_scenes.plane import heading, turned
from pages.kit.text import Text
from pages.lessons.coriolis.model import LONGEST_RUN, PARTS, ROD_LENGTH, TABLE_RADIUS

AIM_TIME = 0.5  # s: the aiming arrow is as long as the throw would go in this time, up to the table's radius


# The arm


def arm_view(v: Values, text: Text, arm: Model, motion: Motion, split: dict[str, Array]) -> View:
    reach = v.l1 + v.l2
    pose = pose_of(arm, as_array([v.l2, 0, 0]), motion.q)
    centre = pose.centres[:, 1]
    shapes: list[Shape] = [
        workspace_edge(reach),
        Trail(pose.tip, 0.6, colour="faint"),
        Line(through(SHOULDER, centre), 1, "dot", colour="centrifugal"),
        *links(pose, (0.6, 0.6)),
        Dot(pose.tip, 13, colour="blue", handle="tip"),
    ]
    forces = {name: split[f"{name}_force"] for name in PARTS}
    # A fixed scale, so that faster means longer, until the arrows would leave the picture.
    scale = np.minimum(0.25 * reach, panels.arrow_scale(0.48 * reach, *forces.values()))
    # Two of the forces act along the forearm, so they are drawn on either side of it.
    aside = 0.075 * reach * heading(motion.q.sum(axis=1) + np.pi / 2)
    tails = {"first_squared": centre, "second_squared": centre + aside, "product": centre - aside}
    for name, colour in PARTS.items():
        shapes.append(Arrow(tails[name], scale * forces[name], 4.5, text(f"labels.{name}"), colour=colour, name=name))
    return View(shapes, 1.2 * reach)


# The puck and the bead, each seen from the inertial frame and from the rotating one


def table(v: Values, R: Array | None = None) -> list[Shape]:
    spokes = TABLE_RADIUS * np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
    # Named in one view only: the other's legend is full, and a second line would push its table out of level.
    name = "" if R is None else "thrower"
    return [
        Line(circle(TABLE_RADIUS), 1.5, fill=True, colour="faint", opacity=0.4),
        Line(spokes, 1, run=2, colour="faint", R=R),
        Line([(v.x0, v.y0)], markers=11, colour="green", name=name, R=R),
    ]


def rod(R: Array | None = None) -> list[Shape]:
    return [Line([(0, 0), (ROD_LENGTH, 0)], 5, colour="grey", R=R), Dot((0, 0), 10)]


def inertial_forces(seen: dict[str, Array], scale: float) -> list[Shape]:
    names = ("coriolis", "centrifugal")
    return [Arrow(seen["position"], scale * seen[name], 4, colour=name, name=name) for name in names]


def aiming(v: Values) -> list[Shape]:
    """The throw as an arrow from the thrower, with a ring to drag."""
    start = as_array([v.x0, v.y0])
    return [
        Arrow(start, _aim(v), 2, colour="green"),
        Dot(start + _aim(v), 16, "circle-open", colour="green", handle="aim"),
    ]


def _aim(v: Values) -> Array:
    return np.minimum(AIM_TIME * v.throw, TABLE_RADIUS) * heading(np.radians(v.aim))


def aimed_at(v: Values, x: float, y: float) -> dict[str, float]:
    """The throw that puts the ring here."""
    dx = x - v.x0
    dy = y - v.y0
    return {"throw": np.hypot(dx, dy) / AIM_TIME, "aim": np.degrees(np.arctan2(dy, dx))}


def table_views(v: Values, text: Text, motion: Motion, seen: dict[str, Array]) -> list[View]:
    R = turned(motion.q[:, 0])
    here = seen["position"]
    there = np.einsum("nij,nj->ni", R, here)
    ring = here[0] + _aim(v)
    reach = np.maximum(1.2 * TABLE_RADIUS, 1.08 * np.abs(ring).max())
    box = Box(-reach * np.ones(2), reach * np.ones(2))

    fixed = [*table(v, R), Trail(there, LONGEST_RUN, 2, colour="blue"), Dot(there, 15, colour="blue")]
    riding = [*table(v), Trail(here, LONGEST_RUN, 2, colour="blue")]
    scale = box.arrow_scale(0.65 * TABLE_RADIUS, (here, seen["coriolis"]), (here, seen["centrifugal"]))
    riding += when(v.arrows, *inertial_forces(seen, scale))
    riding += aiming(v)
    riding.append(Dot(here, 15, colour="blue", handle="puck"))
    return [box.view(fixed, title=text("labels.fixed_frame")), box.view(riding, title=text("labels.rotating_frame"))]


def rod_views(v: Values, text: Text, motion: Motion, seen: dict[str, Array]) -> list[View]:
    R = turned(motion.q[:, 0])
    here = seen["position"]
    there = np.einsum("nij,nj->ni", R, here)
    scale = panels.arrow_scale(0.65 * ROD_LENGTH, seen["coriolis"], seen["centrifugal"])
    push = -scale * seen["coriolis"]

    fixed = [workspace_edge(ROD_LENGTH), *rod(R), Trail(there, LONGEST_RUN, 2, colour="blue")]
    fixed.append(Arrow(there, np.einsum("nij,nj->ni", R, push), 4, colour="constraint", name="rod_force"))
    fixed.append(Dot(there, 15, colour="blue"))
    riding = [*rod(), Trail(here, LONGEST_RUN, 2, colour="blue"), Arrow(here, push, 4, colour="constraint")]
    riding += when(v.arrows, *inertial_forces(seen, scale))
    riding.append(Dot(here, 15, colour="blue", handle="puck"))
    return [
        View(fixed, 1.2 * ROD_LENGTH, title=text("labels.fixed_frame")),
        # The rod stands still for its rider, so this view closes in on it.
        View(riding, 0.8 * ROD_LENGTH, (0.7 * ROD_LENGTH, 0.0), title=text("labels.rotating_frame")),
    ]
