"""The Coriolis page's tabs."""

from dynamics import equations
from dynamics.analysis import rotating
from pages.kit.scripts import filled
from pages.lessons.coriolis.controls import Spinning
from pages.lessons.coriolis.derivation import derivation
from pages.lessons.coriolis.experiments import EXPERIMENTS
from pages.lessons.coriolis.model import duration_of

SOURCE = (rotating, equations)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]


def script(p: Spinning) -> str:
    return filled(__file__, "coriolis", p, duration=duration_of(p))
