"""The tabs of the joints and constraints page."""

from dynamics import assembly, constrained_motion, constraints, forces, joints, multipliers
from dynamics.systems import linkages
from pages.lessons.constraints.experiments import EXPERIMENTS
from pages.lessons.constraints.formulas import derivation
from pages.lessons.constraints.scripts import script

SOURCE = (multipliers, constraints, assembly, constrained_motion, linkages, joints, forces)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
