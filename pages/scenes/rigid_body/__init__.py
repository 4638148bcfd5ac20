"""The rigid body: its free spin, its tensor, that tensor in another frame, and its attitude."""

from pages.kit.controls import Values
from pages.kit.drawing import Run
from pages.kit.scene import Scene
from pages.kit.text import Text
from pages.scenes.rigid_body import attitude, spin, tensor
from pages.scenes.rigid_body.controls import CONTROLS, body_controls


def run(v: Values, text: Text) -> Run:
    return {"spin": spin.run, "shape": tensor.shaped, "frame": tensor.reframed, "attitude": attitude.run}[v.mode](
        v, text
    )


SCENE = Scene("rigid_body", CONTROLS, run, more_controls=body_controls)
