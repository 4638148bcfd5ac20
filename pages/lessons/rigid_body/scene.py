"""The scene: from the controls' values to all that the stage shows."""

from pages.kit.controls import Values
from pages.kit.drawing import Run
from pages.kit.scene import Scene
from pages.kit.text import Text
from pages.lessons.rigid_body import attitude, spin, tensor
from pages.lessons.rigid_body.controls import CONTROLS, body_controls

RUNS = {"spin": spin.run, "shape": tensor.shaped, "frame": tensor.reframed, "attitude": attitude.run}


def run(v: Values, text: Text) -> Run:
    return RUNS[v.mode](v, text)


SCENE = Scene("rigid_body", CONTROLS, run, more_controls=body_controls)
