"""The SCARA's tabs."""

from dynamics import flexibility, simplification
from dynamics.systems import scara, scara_cycle
from pages.lessons.scara.example import script
from pages.lessons.scara.experiments import EXPERIMENTS
from pages.lessons.scara.formulas import derivation

SOURCE = (simplification, scara_cycle, flexibility, scara)
__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
