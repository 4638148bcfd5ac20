"""The two-link arm's tabs."""

from dynamics import control, free_bodies, lagrange, rnea, task_space, trajectories
from dynamics.systems import arm
from pages.lessons.two_link_arm.experiments import EXPERIMENTS
from pages.lessons.two_link_arm.formulas import derivation
from pages.lessons.two_link_arm.standalone import script

SOURCE = (arm, rnea, free_bodies, lagrange, task_space, trajectories, control)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
