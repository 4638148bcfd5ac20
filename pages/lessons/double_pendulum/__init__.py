"""The double pendulum's Derivation, Experiments and Code tabs."""

from dynamics import chaos, equations, oscillation, simulation
from dynamics.systems import double_pendulum
from pages.lessons.double_pendulum.experiments import EXPERIMENTS
from pages.lessons.double_pendulum.formulas import derivation
from pages.lessons.double_pendulum.standalone import script

SOURCE = (double_pendulum, equations, oscillation, chaos, simulation)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
