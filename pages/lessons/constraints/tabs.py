"""The Code tab: the script for the scene on screen, and the engine's source."""

import numpy as np

from dynamics import InputError, forces, joints
from dynamics.constraints import assembly, mechanism, motion, multipliers
from dynamics.integrators import sample_times
from dynamics.systems import linkages, stance
from dynamics.systems.joint_gallery import JOINTS
from pages.kit.controls import Values
from pages.kit.scripts import filled
from pages.lessons.constraints.controls import PENDULUMS
from pages.lessons.constraints.linkages import DURATION, four_bar_start, lengths_of
from pages.lessons.constraints.pendulums import bobs_of

SOURCE = (multipliers, mechanism, assembly, motion, linkages, stance, joints, forces)


def _four_bar(v: Values) -> str:
    try:
        linkage, q, qd = four_bar_start(v)
    except InputError as error:
        if error.code != "cannot_close":
            raise
        return filled(__file__, "open_loop", v)
    run = motion.simulate_constrained(linkage, q, qd, sample_times(DURATION / 2, 50))
    duration = run.t[-1] * (0.9 if run.dead_point else 1)
    return filled(__file__, "multipliers", v, lengths=lengths_of(v)[:3], start=q, duration=float(f"{duration:.3g}"))


def script(v: Values) -> str:
    if v.mechanism == "four_bar":
        return _four_bar(v)
    if v.mechanism in PENDULUMS:
        masses, lengths, angles = bobs_of(v)
        start = np.radians(angles) - np.pi / 2
        return filled(__file__, "multipliers", v, drive=None, masses=masses, lengths=lengths, start=start, duration=2.0)
    return filled(__file__, "with_engine", v, joints=list(JOINTS) if v.joint in ("all", "fixed") else [v.joint])
