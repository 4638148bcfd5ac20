"""The quadrotor's tabs."""

from dynamics import attitude, autopilot, flight, manoeuvres, shortcuts, trim
from dynamics.systems import quadrotor
from pages.lessons.quadrotor.experiments import EXPERIMENTS
from pages.lessons.quadrotor.formulas import derivation
from pages.lessons.quadrotor.standalone import script

SOURCE = (quadrotor, flight, autopilot, manoeuvres, trim, shortcuts, attitude)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
