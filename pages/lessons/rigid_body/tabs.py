"""The Code tab: the script for the scene on screen, and the engine's source."""

from dynamics import inertia, rotations
from dynamics.rigid_body import attitude, frames, solids, spinning, validity
from pages.kit.controls import Values
from pages.kit.for_tabs.symbolic import tidied
from pages.kit.scripts import filled
from pages.lessons.rigid_body.model import ChosenBody

SOURCE = (solids, inertia, validity, spinning, rotations, attitude, frames)


def script(v: Values) -> str:
    if v.mode == "attitude":
        return filled(__file__, "attitude", v)
    solid = ChosenBody(v)
    name = "spin" if v.mode == "spin" else "tensor"
    return filled(__file__, name, v, m=solid.inertia.mass, tensor=tidied(solid.tensor, 0))
