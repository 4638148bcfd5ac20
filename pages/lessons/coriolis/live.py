"""The live mode, which hands each step to the chosen system."""

from typing import Any

from pages.kit.controls import Slider, Values, arranged
from pages.kit.drawing import Run
from pages.kit.live import Button, Hand, Live, State
from pages.kit.text import Text
from pages.lessons.coriolis.controls import CONTROLS
from pages.lessons.coriolis.live_arm import SwungArm
from pages.lessons.coriolis.live_carrier import SpunCarrier

_FRICTION = Slider("b", 0, 0.3, 0.02, 0.01, "N·m·s", when={"system": ("arm",)}, limits=(0, 10))


def _chosen(v: Values) -> Live:
    return SwungArm() if v.system == "arm" else SpunCarrier()


class LiveCoriolis(Live):
    controls = arranged(
        [*CONTROLS, _FRICTION], "system m2 l1 l2 b Omega throw aim r0 m arrows", "m1 q1 q2 qd1 qd2 x0 y0"
    )
    traced_for = ("system",)
    restarts = ("system", "q1", "q2", "qd1", "qd2")
    handles = ("elbow", "tip", "carrier", "puck", "puck_outside", "aim")
    buttons = (Button("throw", "T", {"system": ("turntable",)}),)

    def start(self, v: Values) -> State:
        return _chosen(v).start(v)

    def energies(self, v: Values, s: State) -> tuple[float, float]:
        return _chosen(v).energies(v, s)

    def jump(self, v: Values, hand: Hand, s: State) -> State:
        return _chosen(v).jump(v, hand, s)

    def advance(self, v: Values, hand: Hand, s: State) -> State:
        return _chosen(v).advance(v, hand, s)

    def picture(self, v: Values, text: Text, hand: Hand, s: State) -> Run:
        return _chosen(v).picture(v, text, hand, s)

    def goals(self, v: Values, hand: Hand, s: State) -> dict[str, Any]:
        return _chosen(v).goals(v, hand, s)

    def poses(self, v: Values, hand: Hand, s: State) -> dict[str, dict[str, float]]:
        return _chosen(v).poses(v, hand, s)
