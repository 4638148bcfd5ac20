"""The scene: from the controls' values to all that the stage shows."""

import numpy as np

from pages.kit.controls import Values
from pages.kit.drawing import Run
from pages.kit.for_scenes.hanging import angle_of, hanging
from pages.kit.scene import Point, Scene
from pages.kit.text import Text
from pages.lessons.constraints.controls import CONTROLS, RUNS


def run(v: Values, text: Text) -> Run:
    return RUNS[v.mechanism](v, text)


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    x, y = point
    elbow = hanging(np.radians(v.theta0), v.L)
    moves = {
        "crank": {"angle": np.degrees(np.arctan2(y, x))},
        "ground": {"ground": x},
        "bob1": {"theta0": angle_of(x, y)},
        "bob2": {"theta2": angle_of(x - elbow[0], y - elbow[1])},
        "bar": {"release": angle_of(x, y)},
        "carriage": {"x0": x},
    }
    return moves.get(handle, {})


SCENE = Scene("constraints", CONTROLS, run, pose)
