"""The Code tab: the script for the scene on screen, and the engine's source."""

import numpy as np

from dynamics.identification import excitation, feasibility, identifiability, least_squares, regressor
from dynamics.measured.arm_fit import fit as arm_fit
from dynamics.measured.pendulum_fit import fit as pendulum_fit
from dynamics.model import GRAVITY
from pages.kit.controls import Values
from pages.kit.scripts import filled
from pages.lessons.identification.model import Study, study
from pages.lessons.identification.subjects import ARM, chosen

SOURCE = (regressor, identifiability, least_squares, excitation, feasibility, arm_fit, pendulum_fit)


def _written_out(v: Values, found: Study) -> str:
    constant, *waves = found.move.coefficients
    sines, cosines = np.split(np.transpose(waves), 2, axis=1) / np.arange(1, excitation.HARMONICS + 1)
    numbers = {"truth": found.truth, "centre": found.move.centre + constant, "sines": sines, "cosines": cosines}
    own: dict = {name: array.round(8) for name, array in numbers.items()}
    own |= {"l1": ARM["l1"], "g": abs(found.subject.model.gravity[1]), "names": found.base.leading}
    return filled(__file__, "written_out", v, **own, noise=found.noise, samples=len(found.t), period=excitation.PERIOD)


def script(v: Values) -> str:
    """The plainest case is written out in NumPy, and the others call the engine."""
    own: dict = {"sizes": ARM | {"g": 0.0 if v.plane == "horizontal" else GRAVITY}}
    if v.view == "twins":
        move = chosen(v).move(v.move).scaled(0.8)
    else:
        found = study(v)
        right_model = not (v.friction or v.fit_friction or v.rotors or v.axis_error)
        if v.robot == "two_link" and right_model and found.weighted:
            return _written_out(v, found)
        move = found.move
        own |= {"friction": found.subject.typical * v.friction / 100, "noise": found.noise}
        own |= {"samples": len(found.t), "weighted": found.weighted}
    return filled(__file__, "with_engine", v, **own, centre=move.centre, coefficients=move.coefficients.round(9))
