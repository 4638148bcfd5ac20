"""The two-link arm's tabs."""

from dynamics import lagrange, rnea
from dynamics.analysis import free_bodies, task_space
from dynamics.control import contact, laws, servo, trajectories
from dynamics.systems import arm
from pages.lessons.two_link_arm.derivation import derivation
from pages.lessons.two_link_arm.experiments import EXPERIMENTS
from pages.lessons.two_link_arm.script import script

SOURCE = (arm, rnea, free_bodies, lagrange, task_space, trajectories, laws, servo, contact)

__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
