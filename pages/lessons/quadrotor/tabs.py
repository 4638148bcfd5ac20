"""The quadrotor's tabs."""

from dynamics.flight import autopilot, manoeuvres, shortcuts, simulator, trim
from dynamics.rigid_body import attitude
from dynamics.systems import quadrotor
from pages.lessons.quadrotor.derivation import derivation
from pages.lessons.quadrotor.experiments import EXPERIMENTS
from pages.lessons.quadrotor.script import script

SOURCE = (quadrotor, simulator, autopilot, manoeuvres, trim, shortcuts, attitude)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
