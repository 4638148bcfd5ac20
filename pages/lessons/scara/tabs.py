"""The Code tab: the script for the scene on screen, and the engine's source."""

from dynamics.identification import commissioning
from dynamics.robots import flexibility, scara_cycle, simplification
from dynamics.systems import scara
from pages.kit.controls import Values
from pages.kit.scripts import filled
from pages.lessons.scara.cycle import switches_of
from pages.lessons.scara.identified import PROCESSOR

SOURCE = (simplification, scara_cycle, flexibility, commissioning, scara)


def script(v: Values) -> str:
    processor = PROCESSOR / 1e6 if v.study == "identify" else v.processor
    return filled(__file__, "scara", v, regrouped=v.minimal, threshold=switches_of(v).threshold, processor=processor)
