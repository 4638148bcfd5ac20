"""The numbers in tests/reference.json, from textbook equations and SciPy. Nothing here may import the engine.

The file's `model` entries give each block's conventions.
"""

from tools.reference import bodies, linkages, pendulums
from tools.reference.common import Block


def compute() -> Block:
    return {
        "pendulum": pendulums.pendulum(),
        "double_pendulum": pendulums.double_pendulum(),
        "two_link_arm": linkages.two_link_arm(),
        "four_bar": linkages.four_bar(),
        "torque_free_body": bodies.torque_free_body(),
        "quadrotor": bodies.quadrotor(),
        "rotating_frame": {"free_particle": bodies.free_particle(), "bead_on_driven_rod": bodies.bead()},
    }
