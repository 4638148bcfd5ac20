"""The Coriolis page's tabs."""

from dynamics import equations
from dynamics.analysis import rotating
from pages.lessons.coriolis.derivation import derivation
from pages.lessons.coriolis.experiments import EXPERIMENTS
from pages.lessons.coriolis.script import script

SOURCE = (rotating, equations)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
