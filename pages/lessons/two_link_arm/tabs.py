"""The Code tab: the script for the scene on screen, and the engine's source."""

from dynamics import lagrange, rnea
from dynamics.analysis import free_bodies, task_space
from dynamics.control import contact, laws, servo, trajectories
from dynamics.systems import arm
from pages.kit.scripts import filled
from pages.lessons.two_link_arm.controls import Params, law_of

SOURCE = (arm, rnea, free_bodies, lagrange, task_space, trajectories, laws, servo, contact)


def script(p: Params) -> str:
    return filled(
        __file__,
        "arm",
        p,
        law="instant" if p.motion == "state" else law_of(p),
        g=p.g if p.plane == "vertical" else 0.0,
        reflected=p.gear**2 * p.rotor * 1e-7 if p.geared else 0.0,  # from g·cm²
    )
