"""The Code tab: the script for the scene on screen, and the engine's source."""

from dynamics import equations
from dynamics.analysis import rotating
from pages.kit.scripts import filled
from pages.lessons.coriolis.controls import Spinning
from pages.lessons.coriolis.model import duration_of

SOURCE = (rotating, equations)


def script(p: Spinning) -> str:
    return filled(__file__, "coriolis", p, duration=duration_of(p))
