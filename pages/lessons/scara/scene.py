"""The scene: from the controls' values to all that the stage shows."""

from pages.kit.controls import Values
from pages.kit.drawing import Run
from pages.kit.scene import Scene
from pages.kit.text import Text
from pages.lessons.scara import cycle, elastic, identified
from pages.lessons.scara.controls import CONTROLS


def run(v: Values, text: Text) -> Run:
    return {"model": cycle, "rigid": elastic, "identify": identified}[v.study].run(v, text)


SCENE = Scene("scara", CONTROLS, run)
