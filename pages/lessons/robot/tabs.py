"""The robot's tabs."""

from dynamics import crba, rnea
from dynamics.io import urdf
from dynamics.robots import dh, motion, redundancy
from dynamics.systems import six_axis
from pages.lessons.robot.derivation import derivation
from pages.lessons.robot.experiments import EXPERIMENTS
from pages.lessons.robot.script import script

SOURCE = (redundancy, rnea, crba, motion, dh, six_axis, urdf)
__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
