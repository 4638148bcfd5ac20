"""Drawing a planar two-link arm, and dragging its tip."""

import numpy as np

from dynamics.analysis.task_space import ArmPose
from dynamics.control.trajectories import reaching_angles
from dynamics.tracing import where
from pages.kit.drawing import Bar, Dot, Line, Shape, circle, through
from pages.kit.for_scenes import parts
from pages.kit.panels import wrapped
from pages.kit.scene import Point

SHOULDER = np.zeros(2)


def workspace_edge(reach: float) -> Line:
    return Line(circle(reach), 1, "dot", colour="faint", opacity=0.6)


def links(
    pose: ArmPose,
    masses: tuple[float, float],
    colours: tuple[str, str] = ("first", "second"),
    opacities: tuple[float, float] = (1, 1),
) -> list[Shape]:
    """Both links, with their motors and centres of mass. A heavier link is thicker."""
    ends = (SHOULDER, pose.elbow, pose.tip)
    shapes: list[Shape] = []
    for i, (mass, colour, opacity) in enumerate(zip(masses, colours, opacities, strict=True)):
        width = parts.pixels_across(mass, 14)
        shapes.append(Bar(through(ends[i], ends[i + 1]), width, colour=colour, opacity=opacity))
        shapes.append(Dot(pose.centres[:, i], 9, "circle-cross-open", opacity=min(2 * opacity, 1)))
    return [*shapes, parts.motor(SHOULDER, 15), parts.motor(pose.elbow, 12)]


def reach_for(l1: float, l2: float, point: Point, q2: float) -> list[float]:
    """The joint angles, in degrees, that put the tip nearest to a point with the elbow bent the way q2 is."""
    elbow = where(q2 < 0, -1.0, 1.0)
    return wrapped(np.degrees(reaching_angles(l1, l2, *point, elbow))).tolist()
