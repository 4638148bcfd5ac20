"""The SCARA's tabs."""

from dynamics.identification import commissioning
from dynamics.robots import flexibility, scara_cycle, simplification
from dynamics.systems import scara
from pages.lessons.scara.derivation import derivation
from pages.lessons.scara.experiments import EXPERIMENTS
from pages.lessons.scara.script import script

SOURCE = (simplification, scara_cycle, flexibility, commissioning, scara)
__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
