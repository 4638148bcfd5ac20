"""The tabs of the joints and constraints page."""

from dynamics import forces, joints
from dynamics.constraints import assembly, mechanism, motion, multipliers
from dynamics.systems import linkages, stance
from pages.lessons.constraints.derivation import derivation
from pages.lessons.constraints.experiments import EXPERIMENTS
from pages.lessons.constraints.script import script

SOURCE = (multipliers, mechanism, assembly, motion, linkages, stance, joints, forces)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
