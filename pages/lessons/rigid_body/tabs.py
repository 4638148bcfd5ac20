"""The rigid body's tabs."""

from dynamics import inertia, rotations
from dynamics.rigid_body import attitude, frames, solids, spinning, validity
from pages.lessons.rigid_body.derivation import derivation
from pages.lessons.rigid_body.experiments import EXPERIMENTS
from pages.lessons.rigid_body.script import script

SOURCE = (solids, inertia, validity, spinning, rotations, attitude, frames)


__all__ = ["EXPERIMENTS", "SOURCE", "derivation", "script"]
