"""Drawing a planar two-link arm, and dragging its tip."""

import numpy as np

from dynamics.analysis.task_space import Pose
from dynamics.control.trajectories import reaching_angles
from dynamics.tracing import where
from pages.kit.drawing import Dot, Line, Shape, circle, through
from pages.kit.panels import wrapped
from pages.kit.scene import Point

SHOULDER = np.zeros(2)


def workspace_edge(reach: float) -> Line:
    return Line(circle(reach), 1, "dot", colour="faint", opacity=0.6)


def links(pose: Pose, opacities: tuple[float, float] = (0.85, 0.85)) -> list[Shape]:
    """Both links with their joints and centres of mass. Paler links let the arrows on them stand out."""
    ends = (SHOULDER, pose.elbow, pose.tip)
    widths = (16, 12)
    shapes: list[Shape] = [Dot(SHOULDER, 26, "square", colour="faint")]
    for i, opacity in enumerate(opacities):
        shapes.append(Line(through(ends[i], ends[i + 1]), widths[i], colour="grey", opacity=opacity))
        shapes.append(Dot(pose.centres[:, i], 9, "circle-cross-open", opacity=min(2 * opacity, 1)))
    return [*shapes, Dot(SHOULDER, 13), Dot(pose.elbow, 12)]


def reach_for(l1: float, l2: float, point: Point, q2: float) -> list[float]:
    """The joint angles, in degrees, that put the tip nearest to a point with the elbow bent the way q2 is."""
    elbow = where(q2 < 0, -1.0, 1.0)
    return wrapped(np.degrees(reaching_angles(l1, l2, *point, elbow))).tolist()
