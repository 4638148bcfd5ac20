"""The Code tab: the script for the scene on screen, and the engine's source."""

from dynamics import equations, simulation
from dynamics.analysis import chaos, oscillation
from dynamics.systems import double_pendulum
from pages.kit.scripts import filled
from pages.lessons.double_pendulum.controls import Params

SOURCE = (double_pendulum, equations, oscillation, chaos, simulation)


def script(p: Params) -> str:
    return filled(__file__, "double_pendulum", p)
