"""The SCARA in 3-D."""

import numpy as np

from dynamics.kinematics import frames
from dynamics.model import Model
from dynamics.robots.scara_cycle import PICK, SWING
from dynamics.systems.scara import DROP, HEIGHT, PAYLOAD_SIDE
from dynamics.tracing import Array
from pages.kit.drawing import Arrow, Line, Shape, Trail, View, circle, floor_grid, through

_UP = np.array([0.0, 0.0, 1.0])
_SQUARE = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]) / 2
_ERROR_ARROW = 0.15  # m, for the largest error of the run or the budget


def _cube(side: float) -> Array:
    """One stroke over all twelve edges."""
    low, high = (np.c_[_SQUARE, np.full(5, z)] for z in (-0.5, 0.5))
    return side * np.array([*low, high[0], *[p for k in (1, 2, 3) for p in (high[k], low[k], high[k])], high[4]])


def view(model: Model, q: Array, offset: float, miss: Array, budget: float) -> tuple[View, float]:
    """The arm, with the gripper's error as an arrow. Also how many times that arrow is magnified."""
    found = frames(model, q)
    shoulder, elbow, wrist, gripper = np.moveaxis(found["origin"], 1, 0)
    table = HEIGHT - DROP - PAYLOAD_SIDE / 2
    largest = max(np.linalg.norm(miss, axis=1).max(), budget)
    zoom = max(float(f"{_ERROR_ARROW / largest:.1g}"), 1.0)
    ends = frames(model, np.array([PICK, PICK + SWING])[:, : model.nq])["origin"][:, 3]
    shapes: list[Shape] = [floor_grid(0.6, 0.15, table), Line(circle(0.09, (0, 0, table)), 1, fill=True, colour="grey")]
    shapes += [Line(circle(0.08, (x, y, table)), 1, fill=True, colour="green", opacity=0.4) for x, y, _ in ends]
    shapes += [
        Line(through(table * _UP, shoulder[0]), width=22, colour="grey"),
        Trail(gripper, 0.5, colour="sky"),
        Line(through(shoulder, elbow), width=16, markers=20, colour="blue"),
        Line(through(elbow + 0.04 * _UP, wrist + 0.04 * _UP), width=14, markers=18, colour="sky"),
        Line(through(gripper, gripper + (DROP + 0.1) * _UP), width=5),
        Line(_cube(PAYLOAD_SIDE) + np.array([offset, 0, 0]), 2, R=found["R"][:, 3], origin=gripper, colour="olive"),
        Arrow(gripper, zoom * miss, 4, colour="red", name="error"),
    ]
    return View(shapes, (0.48, 0.36), (0.25, -0.1, 0.2), camera=(22, 26)), zoom
