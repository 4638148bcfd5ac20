"""The SCARA in 3-D."""

import numpy as np

from dynamics.kinematics import frames
from dynamics.model import Model
from dynamics.robots.scara_cycle import PICK, SWING
from dynamics.systems.scara import DROP, HEIGHT, PAYLOAD_SIDE
from dynamics.tracing import Array
from pages.kit.drawing import Arrow, Line, Shape, Solid, Trail, View, circle, corner_axes, floor_grid, through
from pages.kit.text import Text

_UP = np.array([0.0, 0.0, 1.0])
_ERROR_ARROW = 0.15  # m, for the largest error of the run or the budget


def view(model: Model, q: Array, offset: float, miss: Array, budget: float, text: Text) -> View:
    """The arm, with the gripper's error as an arrow, whose label says how many times it is magnified."""
    found = frames(model, q)
    shoulder, elbow, wrist, gripper = np.moveaxis(found["origin"], 1, 0)
    table = HEIGHT - DROP - PAYLOAD_SIDE / 2
    largest = max(np.linalg.norm(miss, axis=1).max(), budget)
    zoom = max(float(f"{_ERROR_ARROW / largest:.1g}"), 1.0)
    ends = frames(model, np.array([PICK, PICK + SWING])[:, : model.nq])["origin"][:, 3]
    shapes: list[Shape] = [
        floor_grid(0.6, 0.15, table),
        Line(circle(0.09, (0, 0, table)), 1, fill=True, colour="structure"),
    ]
    shapes += [Line(circle(0.08, (x, y, table)), 1, fill=True, colour="compared", opacity=0.4) for x, y, _ in ends]
    load = [(offset - PAYLOAD_SIDE / 2, 0, 0), (offset + PAYLOAD_SIDE / 2, 0, 0)]
    shapes += [
        Trail(gripper, 0.5, colour="body", opacity=0.5),
        Solid(through(table * _UP, shoulder[0] - 0.025 * _UP), 0.05, 12, colour="structure"),
        Solid(through(shoulder, elbow), (0.04, 0.022), 4, colour="first"),
        Solid(through(elbow + 0.045 * _UP, wrist + 0.045 * _UP), (0.032, 0.02), 4, colour="second"),
        Solid(through(gripper, gripper + (DROP + 0.1) * _UP), 0.01, 6, colour="structure"),
        Solid(load, PAYLOAD_SIDE / 2, 4, R=found["R"][:, 3], origin=gripper, colour="third"),
        Solid(through(elbow - 0.03 * _UP, elbow + 0.085 * _UP), 0.044, 10, colour="structure"),
        Arrow(gripper, zoom * miss, 4, colour="error", name="error", label=text("labels.magnified", zoom=round(zoom))),
        *corner_axes(),
    ]
    return View(shapes, (0.48, 0.36), (0.25, -0.1, 0.2), camera=(22, 26), ground=table)
