"""The Code tab: the script for the scene on screen, and the engine's source."""

from dynamics import forces, joints
from dynamics.constraints import assembly, mechanism, motion, multipliers
from dynamics.systems import linkages, stance
from dynamics.systems.joint_gallery import JOINTS
from pages.kit.controls import Values
from pages.kit.scripts import filled
from pages.lessons.constraints.linkages import lengths_of
from pages.lessons.constraints.pendulums import bobs_of, cartesian_start

SOURCE = (multipliers, mechanism, assembly, motion, linkages, stance, joints, forces)


def script(v: Values) -> str:
    if v.mechanism == "four_bar" and not linkages.can_close(lengths_of(v)):
        return filled(__file__, "open_loop", v)
    masses, lengths, _ = bobs_of(v)
    _, start, _ = cartesian_start(v)
    names = list(JOINTS) if v.joint in ("all", "fixed") else [v.joint]
    return filled(__file__, "with_engine", v, masses=masses, lengths=lengths, start=start, joints=names)
