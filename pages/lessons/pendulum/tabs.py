"""The pendulum's Derivation, Experiments and Code tabs."""

from dynamics import fixed_step, integrators, simulation
from dynamics.analysis import oscillation
from dynamics.control import balancing
from dynamics.systems import pendulum
from pages.lessons.pendulum.derivation import derivation
from pages.lessons.pendulum.experiments import EXPERIMENTS
from pages.lessons.pendulum.script import script

SOURCE = (pendulum, oscillation, fixed_step, simulation, integrators, balancing)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
