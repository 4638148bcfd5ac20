"""The numbers that the walkthrough's explanations quote, beyond the readouts and the curves' measures."""

from typing import Any

import numpy as np

from pages.lessons.two_link_arm.controls import TIP_LAWS, Params, law_of
from pages.lessons.two_link_arm.model import Trial, estimated_force, gravity_of
from pages.lessons.two_link_arm.plots import coupling
from pages.lessons.two_link_arm.step_response import modes_at_goal
from pages.lessons.two_link_arm.stepper import both_routes


def facts_of(p: Params, trial: Trial) -> dict[str, Any]:
    M = trial.terms["M"]
    error = trial.tip_error
    speeds = np.abs(trial.motion.qd)
    facts = {
        "M11_range": np.ptp(M[:, 0, 0]),
        "M12_range": np.ptp(M[:, 0, 1]),
        "coupling": coupling(M),
        "peak_error": error.max(),
        "middle_error": error[len(error) // 2],
        "final_error": error[-1],
        "peak_velocity": speeds.max(),
        "first_velocity": speeds[0].max(),
        "torque_jump": np.abs(np.diff(trial.terms["total"][:, 0])).max(initial=0),
    }
    if p.motion == "step":
        slow = modes_at_goal(p, trial).slow
        facts |= {"slow_crossover": slow.crossover, "slow_margin": slow.phase_margin}
    if law_of(p) in TIP_LAWS and p.stiffness:
        facts["spring_sag"] = 1000 * p.extra_payload * gravity_of(p) / p.stiffness
    if law_of(p) == "observer":
        facts["estimate"] = np.linalg.norm(estimated_force(p, trial.motion)[len(error) // 2])
    if p.ne_step:
        routes = both_routes(p, trial)
        facts["method_gap"] = np.abs(routes.ours - routes.theirs).max()
        facts["n1"] = routes.moments[0, 0]
        facts["f1"] = np.linalg.norm(routes.links[0]["force"][0])
        facts["f2"] = np.linalg.norm(routes.links[1]["force"][0])
    return facts
