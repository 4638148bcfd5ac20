"""The numbers that the walkthrough's explanations quote."""

from typing import Any

import numpy as np

from dynamics.analysis import oscillation
from dynamics.simulation import Motion
from dynamics.tracing import Array
from pages.lessons.double_pendulum.controls import Params
from pages.lessons.double_pendulum.model import model_of, parting_time


def facts_of(p: Params, motion: Motion, terms: dict[str, Array], gap: Array) -> dict[str, Any]:
    modes = oscillation.normal_modes(model_of(p, p.angles))
    theta = np.degrees(motion.q)
    slow, fast = 2 * np.pi / modes.omega
    beat = 2 * np.pi / (modes.omega[1] - modes.omega[0])
    quiet = np.abs(motion.t - min(beat / 2, motion.t[-1])) < fast / 2  # one swing, half a beat in
    facts = {
        "freedoms": len(modes.omega),
        "slow_period": slow,
        "fast_period": fast,
        "beat_period": beat,
        "upper_at_half_beat": np.abs(theta[quiet, 0]).max(initial=0),
        "upper_late": np.abs(theta[len(theta) // 3 :, 0]).max(),
        "lower_peak": np.abs(theta[:, 1]).max(),
        "lower_kick": motion.qdd[0, 1],
        "upper_kick": motion.qdd[0, 0],
        "coupling": terms["M"][0, 0, 1],
        "coriolis": np.abs(terms["coriolis"]).max(),
        "coriolis_lower": np.abs(terms["coriolis"][:, 1]).max(),
        "flip_time": oscillation.flip_time(motion),
        "final_angles": theta[-1],
        "residual": motion.balance.error,
    }
    if not p.twin:
        return facts | {"period": oscillation.measured_period(motion)}
    facts["offset"] = p.offset
    facts["widest_gap"] = gap.max()
    parted = parting_time(motion, gap)
    if np.isfinite(parted):
        facts["parted"] = parted
    return facts
