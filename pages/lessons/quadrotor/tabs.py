"""The quadrotor's tabs."""

from dynamics.flight import autopilot, manoeuvres, simpler_models, simulator, trim
from dynamics.rigid_body import attitude
from dynamics.systems import quadrotor
from pages.lessons.quadrotor.derivation import derivation
from pages.lessons.quadrotor.experiments import EXPERIMENTS
from pages.lessons.quadrotor.script import script

SOURCE = (quadrotor, simulator, autopilot, manoeuvres, trim, simpler_models, attitude)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
