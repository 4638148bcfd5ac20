"""The robot's tabs."""

from dynamics import crba, rnea
from dynamics.robots import dh, motion, redundancy
from dynamics.systems import six_axis
from dynamics.urdf import reader as urdf
from pages.lessons.robot.derivation import derivation
from pages.lessons.robot.experiments import EXPERIMENTS
from pages.lessons.robot.script import script

SOURCE = (redundancy, rnea, crba, motion, dh, six_axis, urdf)
__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
