"""The numbers that the walkthrough's explanations quote."""

from typing import Any

import numpy as np

from dynamics.analysis import oscillation
from dynamics.simulation import Motion
from dynamics.tracing import Array
from pages.lessons.pendulum.model import ROUNDING, Swing


def _facts(swing: Swing, motion: Motion, pull: Array) -> dict[str, Any]:
    """The periods are left out where they do not exist."""
    v = swing.v
    theta = np.degrees(motion.q[:, 0])
    gained = motion.energy[-1] - motion.energy[0]
    above_bottom = motion.energy[0] + swing.inertia * swing.omega**2
    facts = {
        "small_period": 2 * np.pi / swing.omega,
        "zeta": v.c / (2 * swing.omega),
        "energy_ratio": float(oscillation.energy_ratio(swing.omega, *swing.start)),
        "inertia": swing.inertia,
        "final_angle": theta[-1],
        "highest": np.abs(theta).max(),
        "most_tension": pull.max(),
        "least_tension": pull.min(),
        "weight": v.m * v.g,
        "energy_gain": gained / max(above_bottom, ROUNDING),
    }
    _, turning_angles = oscillation.turning_points(motion)
    peaks = np.abs(np.degrees(turning_angles))
    if len(peaks) > 4:
        facts |= {"second_peak": peaks[2], "third_peak": peaks[4], "kept": peaks[4] / peaks[2], "last_peak": peaks[-1]}
    if period := oscillation.measured_period(motion):
        facts |= {"period": period, "excess": period / facts["small_period"] - 1}
    if not v.tau and np.isfinite(exact := oscillation.exact_period(swing.omega, *swing.start)):
        facts["exact_period"] = float(exact)
    return facts
