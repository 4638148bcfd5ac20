"""From the controls' values to the mechanism and its motion."""

import numpy as np

from dynamics.analysis.rotating import HeldSpeed, bead_on_rod, bead_time, puck_time, turntable
from dynamics.control.trajectories import SteadyRates
from dynamics.model import Model
from dynamics.simulation import Motion, follow, simulate
from dynamics.systems.arm import two_link_arm
from dynamics.tracing import Array, as_array
from pages.kit.controls import Values
from pages.kit.for_scenes.plane import heading

TABLE_RADIUS = 1.5  # m
ROD_LENGTH = 1.2  # m
INTERVALS = 300
PARTS = {"first_squared": "centrifugal", "second_squared": "sky", "product": "coriolis"}  # each term's colour
_ARM_RUN = 2 * np.pi  # s
LONGEST_RUN = 10.0  # s


# The motion


def arm_of(v: Values) -> Model:
    return two_link_arm(v.m1, v.m2, v.l1, v.l2, g=0)


def throw_of(v: Values) -> Array:
    """The puck's first velocity, as the thrower sees it."""
    return v.throw * heading(np.radians(v.aim))


def duration_of(v: Values) -> float:
    """The puck's and the bead's runs last until they reach the edge."""
    if v.system == "arm":
        return _ARM_RUN
    if v.system == "bead":
        return np.minimum(bead_time(v.r0, v.Omega, ROD_LENGTH), LONGEST_RUN)
    return np.minimum(puck_time(as_array([v.x0, v.y0]), throw_of(v), v.Omega, TABLE_RADIUS), LONGEST_RUN)


def motion_of(v: Values) -> tuple[Model, Motion]:
    if v.system == "arm":
        model = arm_of(v)
        q0 = [np.radians(v.q1), np.radians(v.q2)]
        qd0 = [v.qd1, v.qd2]
    elif v.system == "bead":
        model = bead_on_rod(v.m)
        q0 = [0, v.r0]
        qd0 = [v.Omega, 0]
    else:
        model = turntable(v.m)
        q0 = [0, v.x0, v.y0]
        qd0 = [v.Omega, *throw_of(v)]
    duration = duration_of(v)
    rate = INTERVALS / duration
    if v.system == "arm" and v.elbow == "driven":
        return model, follow(model, SteadyRates(tuple(q0), tuple(qd0)), duration, rate=rate)
    return model, simulate(model, q0, qd0, duration, HeldSpeed(model), rate=rate)
