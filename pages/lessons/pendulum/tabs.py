"""The Code tab: the script for the scene on screen, and the engine's source."""

from dynamics import dormand_prince, fixed_step, integrators, simulation
from dynamics.analysis import oscillation
from dynamics.control import balancing
from dynamics.systems import pendulum
from pages.kit.panels import wrapped
from pages.kit.scripts import filled
from pages.lessons.pendulum.controls import Params
from pages.lessons.pendulum.scene import SCENE

SOURCE = (pendulum, oscillation, fixed_step, simulation, dormand_prince, integrators, balancing)


def script(p: Params) -> str:
    end = SCENE.play(**p).t[-1]  # a torque that spins it up ends the run early
    return filled(__file__, "pendulum", p, theta0=wrapped(p.theta0), duration=end, h=p.h / 1000)
