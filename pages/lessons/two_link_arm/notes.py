"""The lines under the arm that say what is going on."""

from typing import Any

import numpy as np

from dynamics.tracing import as_array
from pages.kit.branching import among, branches, first_that_holds, when
from pages.kit.text import Text
from pages.lessons.two_link_arm import step_response
from pages.lessons.two_link_arm.controls import LAWS, LIVE_LAWS, Params, law_of
from pages.lessons.two_link_arm.model import (
    SHORTEST_MOVE,
    Trial,
    goal_of,
    gravity_of,
    limits_of,
    loop_growth,
    peak_speed,
)
from pages.lessons.two_link_arm.plots import determinant

_UNSTABLE = 0.05  # 1/s: slower growth would not show in a run
_VISIBLE = 10.0  # mm
_STRAIGHT = 0.08  # det J over the sum of J's squares, below which the observer's estimate is damped

Cases = list[tuple[Any, str]]


def move_notes(p: Params, text: Text) -> list[str]:
    """Where the move is not quite the one that the sliders name."""
    speed = peak_speed(p)
    short = (speed > 0) & (speed < 0.999 * p.speed)
    shoulder_goal, _ = goal_of(p)
    return [
        *when(short, text("notes.short_move", shortest=SHORTEST_MOVE, speed=speed)),
        *when(abs(shoulder_goal - p.q1_goal) > 180, text("notes.short_way", angle=shoulder_goal)),
    ]


def _unstable(p: Params, text: Text, trial: Trial) -> Cases:
    """Hands on looks at the two laws that can be unstable with an exact model."""
    cases: Cases = []
    for _, chosen in branches(law_of(p), ["servo"]):
        cases.append((chosen & (step_response.modes_at_goal(p, trial).phase_margin <= 0), text("notes.no_margin")))
    for law, chosen in branches(law_of(p), ["pid"] if p.live else LAWS):
        growth = loop_growth(p.but(control=law), trial.q_desired[0])
        grows = (growth > _UNSTABLE) & ((p.dry == 0) | (trial.tip_error.max() > _VISIBLE))
        cases.append((chosen & grows, text("notes.unstable", doubling=np.log(2) / np.maximum(growth, _UNSTABLE))))
    return cases


def _saturated(p: Params, text: Text, trial: Trial) -> Cases:
    share = np.mean((np.abs(trial.terms["total"]) > as_array(limits_of(p)) - 1e-6).any(axis=1))
    note = text("notes.at_limit") if p.live else text("notes.saturated", share=np.maximum(share, 0.01))
    return [(share > 0, note)]


def _misleading_estimate(p: Params, text: Text, trial: Trial) -> Cases:
    J = trial.pose.J
    straight = (np.abs(determinant(J)) < _STRAIGHT * (J * J).sum(axis=2).sum(axis=1)).any()
    loaded = p.extra_payload * gravity_of(p) > 0
    observed = law_of(p) == "observer"
    return [(observed & straight, text("notes.estimate_straight")), (observed & loaded, text("notes.estimate_loaded"))]


def _what_to_try(p: Params, text: Text, trial: Trial) -> Cases:
    """In Hands on. A law's own line comes last, after the cases in which it would not be true."""
    weighs = gravity_of(p) > 0
    unknown_weight = weighs & ((p.extra_payload > 0) | np.logical_not(p.use_gravity))
    sags = weighs & (trial.tip_error.max() > 0.5) & (np.abs(trial.terms["gravity"]).max() > 0.01)
    return [
        ((p.control == "pd") & sags, text("notes.sags")),
        (among(p.control, ("float", "pd_gravity")) & unknown_weight, text("notes.unknown_weight")),
        *[(p.control == law, text(f"notes.live_{law}")) for law in (*LIVE_LAWS, "off")],
    ]


def control_notes(p: Params, text: Text, trial: Trial) -> list[str]:
    """The one thing that matters most about the controller."""
    if not p.live and law_of(p) not in (*LAWS, "servo"):
        return []
    cases = _unstable(p, text, trial) + _saturated(p, text, trial) + _misleading_estimate(p, text, trial)
    return first_that_holds(*cases, *(_what_to_try(p, text, trial) if p.live else []))
