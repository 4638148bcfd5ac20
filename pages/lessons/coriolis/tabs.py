"""The Coriolis page's tabs."""

from dynamics import equations
from dynamics.analysis import rotating
from pages.kit.controls import Values
from pages.kit.scripts import filled
from pages.lessons.coriolis.derivation import derivation
from pages.lessons.coriolis.experiments import EXPERIMENTS
from pages.lessons.coriolis.scene import SCENE

SOURCE = (rotating, equations)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]


def script(v: Values) -> str:
    return filled(__file__, "coriolis", v, duration=SCENE.play(**v).t[-1])  # a run ends at the edge
