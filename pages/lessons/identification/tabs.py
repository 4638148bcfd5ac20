"""The Code tab: the script for the scene on screen, and the engine's source."""

from dynamics.identification import excitation, feasibility, identifiability, least_squares, regressor
from dynamics.measured.arm_fit import fit as arm_fit
from dynamics.measured.pendulum_fit import fit as pendulum_fit
from dynamics.model import GRAVITY
from pages.kit.controls import Values
from pages.kit.scripts import filled
from pages.lessons.identification.model import study
from pages.lessons.identification.subjects import ARM, chosen

SOURCE = (regressor, identifiability, least_squares, excitation, feasibility, arm_fit, pendulum_fit)


def script(v: Values) -> str:
    own: dict = {"sizes": ARM | {"g": 0.0 if v.plane == "horizontal" else GRAVITY}}
    if v.view == "twins":
        move = chosen(v).move(v.move).scaled(0.8)
    else:
        found = study(v)
        move = found.move
        own |= {"friction": found.subject.typical * v.friction / 100, "noise": found.noise}
        own |= {"samples": len(found.t), "weighted": found.weighted}
    return filled(__file__, "identification", v, **own, centre=move.centre, coefficients=move.coefficients.round(9))
