"""From the controls' values to the mechanism and its motion."""

from dataclasses import replace

import numpy as np

from dynamics.analysis import chaos
from dynamics.model import Model
from dynamics.simulation import Motion, simulate
from dynamics.systems.double_pendulum import ABSOLUTE, two_links
from dynamics.tracing import Array, as_array
from pages.kit.controls import Values
from pages.kit.for_scenes.hanging import check_length

SAMPLE_RATE = 40.0
ROUNDING = 1e-14
PARTED = 30.0  # degrees: a gap that anyone can see


def model_of(v: Values, angles: str = "absolute") -> Model:
    return two_links(v.m1, v.m2, v.L1, v.L2, v.g, angles, v.b, v.body == "rod")


def start_of(v: Values) -> tuple[Array, Array]:
    """Absolute angles and speeds."""
    return np.radians(as_array([v.theta1, v.theta2])), as_array([v.omega1, v.omega2])


def release(v: Values, duration: float) -> Motion:
    """Always in absolute angles: chaos would blow the rounding errors of other coordinates up into another motion."""
    pace = np.sqrt(v.g / (9.81 * np.minimum(v.L1, v.L2)))  # short links swing faster
    needs = [SAMPLE_RATE * np.clip(pace, 1, 2), SAMPLE_RATE * pace / 2, 4 * abs(v.omega1), 4 * abs(v.omega2)]
    rate = 10 * np.rint(as_array(needs).max() / 10)
    check_length(duration, rate)
    return simulate(model_of(v), *start_of(v), duration, rate=rate)


def in_relative_angles(motion: Motion) -> Motion:
    return replace(motion, **{name: getattr(motion, name) @ ABSOLUTE.A.T for name in ("q", "qd", "qdd")})


def twin_of(v: Values, motion: Motion, offset: float) -> tuple[Array, Array]:
    """Its angles, and its gap. The offset and the gap are in degrees; a log axis needs a gap above zero."""
    q, gap = chaos.twin(model_of(v), motion, np.radians(offset), np.sqrt(v.L1 / v.g))
    return q, np.maximum(np.degrees(gap), ROUNDING)


def parting_time(motion: Motion, gap: Array) -> float:
    """When the twin goes its own way, or infinity if it never does."""
    return np.where(gap > PARTED, motion.t, np.inf).min()
