"""The scene: from the controls' values to all that the stage shows."""

import numpy as np

from pages.kit.controls import Values
from pages.kit.drawing import Run
from pages.kit.scene import Point, Scene
from pages.kit.text import Text
from pages.lessons.constraints.controls import CONTROLS, RUNS


def run(v: Values, text: Text) -> Run:
    return RUNS[v.mechanism](v, text)


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    x, y = point
    elbow = v.L * np.sin(np.radians(v.theta0)), -v.L * np.cos(np.radians(v.theta0))
    moves = {
        "crank": {"angle": np.degrees(np.arctan2(y, x))},
        "ground": {"ground": x},
        "bob1": {"theta0": np.degrees(np.arctan2(x, -y))},
        "bob2": {"theta2": np.degrees(np.arctan2(x - elbow[0], elbow[1] - y))},
        "bar": {"release": np.degrees(np.arctan2(x, -y))},
        "carriage": {"x0": x},
    }
    return moves.get(handle, {})


SCENE = Scene("constraints", CONTROLS, run, pose)
