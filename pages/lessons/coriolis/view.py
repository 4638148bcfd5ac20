"""What the stage draws."""

import numpy as np

from dynamics.analysis.task_space import pose_of
from dynamics.tracing import Array, as_array
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.drawing import Arrow, Bar, Dot, Line, Plate, Shape, Trail, View, circle, through
from pages.kit.for_scenes import parts
from pages.kit.for_scenes.arm import SHOULDER, links, workspace_edge
from pages.kit.for_scenes.framing import Box, room_for
from pages.kit.for_scenes.plane import heading, turned
from pages.kit.mechanism import Samples, hand_arrow
from pages.kit.text import Text
from pages.lessons.coriolis import model
from pages.lessons.coriolis.controls import Spinning

_SHORTEST, _LONGEST = 0.4, 1.3  # m: both links at their least; and one at its most, with the other at its default
# Every other eighth of the table is painted, so that it is seen to turn.
_WEDGES = np.vstack([[(0, 0), *heading(np.radians(np.linspace(0, 45, 7) + start))] for start in range(0, 360, 90)])


def arm_view(p: Spinning, text: Text, samples: Samples, split: dict[str, Array]) -> View:
    motion = samples.motion
    reach = p.l1 + p.l2
    room = room_for(reach, _SHORTEST, _LONGEST)
    pose = pose_of(model.arm_of(p), as_array([p.l2, 0, 0]), motion.q)
    centre = pose.centres[:, 1]
    shapes: list[Shape] = [
        workspace_edge(reach),
        parts.base(SHOULDER),
        Trail(pose.tip, 0.6, 2, colour="body", opacity=0.4),
        Line(through(SHOULDER, centre), 1, "dot", colour="centrifugal"),
        *links(pose, (p.m1, p.m2), ("body", "body")),
        Dot(pose.tip, 13, colour="body", handle="tip"),
    ]
    forces = {name: split[f"{name}_force"] for name in model.PARTS}
    longest = np.minimum(0.45 * room, 1.06 * room - p.l1 - p.l2 / 2)
    # A fixed scale, so that faster means longer, until the arrows would leave the picture.
    scale = np.minimum(0.25 * room, panels.arrow_scale(longest, *forces.values()))
    # Two of the forces act along the forearm, so they are drawn on either side of it.
    aside = 0.07 * room * heading(motion.q.sum(axis=1) + np.pi / 2)
    tails = {"first_squared": centre, "second_squared": centre + aside, "product": centre - aside}
    for name, colour in model.PARTS.items():
        shapes.append(Arrow(tails[name], scale * forces[name], 4.5, text(f"labels.{name}"), colour=colour, name=name))
    shapes += samples.hand_arrow(0.05 * reach / p.m2, 0.4 * reach)
    shapes += when(p.live, parts.pin(p.l1 * heading(motion.q[:, 0]), handle="elbow"))
    return View(shapes, 1.08 * room)


def _carrier(p: Spinning, R: Array | None = None) -> list[Shape]:
    """The table or the rod: turned by R, or else as its rider sees it."""
    if not p.on_table:
        return [Bar([(0, 0), (model.ROD_LENGTH, 0)], 7, colour="structure", R=R), parts.motor((0, 0), 11, R)]
    named = R is not None  # the other view's legend is full, and a second line would push its table out of level
    ring = Line(circle(model.RING_RADIUS, model.RING, 25), 3, colour="compared", name="ring" if named else "", R=R)
    return [
        Plate(circle(model.TABLE_RADIUS), colour="structure", opacity=0.6),
        Line(model.TABLE_RADIUS * _WEDGES, 0, fill=True, colour="structure", opacity=0.4, R=R),
        Line([(p.x0, p.y0)], markers=11, colour="second", name="thrower" if named else "", R=R),
        *when(p.live, ring),
    ]


def carrier_views(p: Spinning, text: Text, samples: Samples, seen: dict[str, Array]) -> list[View]:
    """The puck or the bead, from the inertial frame and from the rotating one."""
    angle = samples.motion.q[:, 0]
    R = turned(angle)
    edge = model.edge_of(p)
    here = seen["position"]

    def from_outside(vectors: Array) -> Array:
        return np.einsum("nij,nj->ni", R, vectors)

    def trail(points: Array) -> Trail:
        return Trail(points, model.LONGEST_RUN, 2.5, gap=0.25 if p.live else 0, colour="body")

    there = from_outside(here)
    fixed = [*when(not p.on_table, workspace_edge(edge)), *_carrier(p, R), trail(there)]
    riding = [*_carrier(p), trail(here)]
    inertial = {name: colour for name, colour in model.INERTIAL_FORCES.items() if name in seen}
    reach = 1.1 * edge
    size = parts.pixels_across(p.m, 22)
    if p.on_table:
        home = model.home_of(p)
        aim = np.minimum(model.AIM_TIME * p.throw, edge) * heading(np.radians(p.aim))
        riding += [
            Arrow(home, aim, 2, colour="second"),
            Dot(home + aim, 16, "circle-open", colour="second", handle="aim"),
        ]
        reach = np.maximum(reach, 1.08 * np.abs(home + aim).max())
        box = Box(-reach * np.ones(2), reach * np.ones(2))
        scale = box.arrow_scale(0.65 * edge, *[(here, seen[name]) for name in inertial])
    else:
        scale = panels.arrow_scale(0.65 * edge, *[seen[name] for name in (*inertial, "rod_force")])
    if p.live:
        scale = np.minimum(scale, 0.6 / p.m)  # fitted to one sample, the longest arrow would never change its length
        fixed.append(Dot(edge * heading(angle), 14, "diamond", colour="structure", handle="carrier"))
        fixed.append(hand_arrow(there, from_outside(seen["hand"]), 0.6 / p.m, 0.6 * edge))
    if not p.on_table:
        push = scale * seen["rod_force"]
        fixed.append(Arrow(there, from_outside(push), 4, colour="constraint", name="rod_force"))
        riding.append(Arrow(here, push, 4, colour="constraint"))
    for name, colour in inertial.items():
        riding += when(p.arrows, Arrow(here, scale * seen[name], 4, colour=colour, name=name))
    fixed.append(Dot(there, size, colour="body", handle="puck_outside" if p.live else ""))
    riding.append(Dot(here, size, colour="body", handle="puck"))

    outside = View(fixed, reach, title=text("labels.fixed_frame"))
    if p.on_table or p.live:
        return [outside, View(riding, reach, title=text("labels.rotating_frame"))]
    # With no hand the bead stays on the rod's own side, so this view closes in on it.
    return [outside, View(riding, 0.8 * edge, (0.7 * edge, 0.0), title=text("labels.rotating_frame"))]
