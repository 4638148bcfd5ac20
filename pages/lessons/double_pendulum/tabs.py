"""The double pendulum's Derivation, Experiments and Code tabs."""

from dynamics import equations, simulation
from dynamics.analysis import chaos, oscillation
from dynamics.systems import double_pendulum
from pages.kit.scripts import filled
from pages.lessons.double_pendulum.controls import Params
from pages.lessons.double_pendulum.derivation import derivation
from pages.lessons.double_pendulum.experiments import EXPERIMENTS

SOURCE = (double_pendulum, equations, oscillation, chaos, simulation)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]


def script(p: Params) -> str:
    return filled(__file__, "double_pendulum", p)
