"""The Coriolis page's tabs."""

from dynamics import equations
from dynamics.analysis import rotating

SOURCE = (rotating, equations)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
