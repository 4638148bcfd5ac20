"""The numbers that the walkthrough's explanations quote."""

from typing import Any

import numpy as np

from dynamics.analysis import oscillation
from pages.lessons.pendulum.model import Trial
from pages.lessons.pendulum.swing import ROUNDING, drift


def facts_of(trial: Trial) -> dict[str, Any]:
    """The periods are left out where they do not exist."""
    swing = trial.swing
    p = swing.p
    motion = trial.motion
    theta = np.degrees(motion.q[:, 0])
    gained = motion.energy[-1] - motion.energy[0]
    above_bottom = motion.energy[0]
    facts = {
        "small_period": swing.small_period,
        "zeta": swing.zeta,
        "energy_ratio": swing.energy_ratio,
        "inertia": swing.inertia,
        "final_angle": theta[-1],
        "highest": np.abs(theta).max(),
        "most_tension": trial.tension.max(),
        "least_tension": trial.tension.min(),
        "drift": drift(motion, trial.accurate).max(),
        "cut_short": trial.waited < p.duration,
        "weight": p.m * p.g,
        "energy_gain": gained / max(above_bottom, ROUNDING),
    }
    _, turning_angles = oscillation.turning_points(motion)
    peaks = np.abs(np.degrees(turning_angles))
    if len(peaks) > 4:
        facts |= {"second_peak": peaks[2], "third_peak": peaks[4], "kept": peaks[4] / peaks[2], "last_peak": peaks[-1]}
    if np.isfinite(trial.period):
        facts |= {"period": trial.period, "excess": trial.period / swing.small_period - 1}
    if not p.tau and np.isfinite(swing.exact_period):
        facts["exact_period"] = swing.exact_period
    return facts
