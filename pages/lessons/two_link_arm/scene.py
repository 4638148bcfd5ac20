"""The scene: one picture of the motion, for a clip and for Hands on."""

import numpy as np
from numpy.typing import ArrayLike

from pages.kit.branching import branches, when
from pages.kit.drawing import Facts, Readout, Run, Summary
from pages.kit.for_scenes.arm import reach_for
from pages.kit.scene import Point, Scene
from pages.kit.simulation import Conditions
from pages.kit.text import Text
from pages.lessons.two_link_arm import step_response
from pages.lessons.two_link_arm.controls import LAST_NE_STEP, LAWS, Params, law_of
from pages.lessons.two_link_arm.facts import facts_of
from pages.lessons.two_link_arm.model import TOP_SPEED, Trial, circle_of, gravity_of
from pages.lessons.two_link_arm.notes import control_notes, move_notes
from pages.lessons.two_link_arm.plots import TERMS, coupling, determinant, equation_of, plots_of, tables_of
from pages.lessons.two_link_arm.stepper import step_notes, step_of
from pages.lessons.two_link_arm.system import Arm, ArmState
from pages.lessons.two_link_arm.view import arm_view

_HAND_DIGITS = 6  # for checking a hand calculation


def _columns(p: Params, trial: Trial) -> dict[str, ArrayLike]:
    motion = trial.motion
    pairs = {"qd{} (rad/s)": motion.qd, "qdd{} (rad/s²)": motion.qdd}
    if p.motion == "state":  # it has no curves to export
        pairs["q{} (deg)"] = np.degrees(motion.q)
        pairs["M1{} (kg·m²)"] = trial.terms["M"][:, 0]
        pairs["M2{} (kg·m²)"] = trial.terms["M"][:, 1]
        pairs |= {name + "{} (N·m)": trial.terms[name] for name in (*TERMS, "total")}
    columns: dict[str, ArrayLike] = {name.format(i + 1): x[:, i] for name, x in pairs.items() for i in (0, 1)}
    return columns | {"tip_x (m)": trial.pose.tip[:, 0], "tip_y (m)": trial.pose.tip[:, 1]}


def picture(p: Params, text: Text, trial: Trial) -> Run:
    frozen = p.motion == "state"
    whole_arm = p.ne_step == 0
    digits = _HAND_DIGITS if frozen else 4
    views = when(whole_arm, arm_view(p, trial, text))
    readouts = when(whole_arm, *[Readout(f"tau{i + 1}", trial.terms["total"][:, i], "N·m", digits) for i in (0, 1)])
    equations = []
    notes = []
    for number, chosen in branches(p.ne_step, range(1, LAST_NE_STEP + 1)):
        step = step_of(p, number, trial, text)
        views += when(chosen, step.view)
        equations += when(chosen, step.equation)
        readouts += when(chosen, *step.readouts)
        notes += when(chosen, *step_notes(p, number, text))
    if trial.held:
        readouts += [Readout("tip_error", np.round(trial.tip_error, 3), "mm", 3), *trial.held.hand_readout()]
        readouts += when(p.control == "servo", step_response.margin_readout(p, trial))
    if p.motion == "reach":
        readouts.append(Readout("determinant", determinant(trial.pose.J), "m²", 3))
    if p.motion == "step":
        readouts = []  # the summary has those of a step
        slots = step_response.slots_of(p, trial)
    else:
        slots = tables_of(trial, text) if frozen else plots_of(p, trial)
    return Run(
        trial.motion.t,
        views=views,
        panels=slots,
        equations=[*equations, equation_of(trial)],
        readouts=readouts,
        notes=notes + control_notes(p, text, trial),
        balance=None if frozen else trial.motion.balance,  # no time passes in an instant
        columns=_columns(p, trial),
    )


def summary(p: Params, text: Text, trial: Trial) -> Summary:
    readouts = []
    stopped = when(trial.ran_away, text("notes.ran_away", speed=TOP_SPEED, t=trial.motion.t[-1]))
    notes = list(stopped)
    if law_of(p) in LAWS:
        readouts.append(Readout("peak_error", np.round(trial.tip_error.max(), 6), "mm", 3))
    if p.motion != "step":
        readouts += when(p.geared, Readout("coupling", 100 * coupling(trial.terms["M"]), "%", 3))
    if p.motion == "move":
        notes += move_notes(p, text)
    if p.motion == "step":
        readouts += step_response.readouts_of(p, trial)
        notes += step_response.notes_of(p, trial, text)
    if p.motion in ("state", "reach"):
        notes.append(text(f"notes.{p.motion}"))
    return Summary(readouts, notes, Facts(facts_of, p, trial), stopped=stopped)


def challenges(system: Arm, state: ArmState) -> Conditions:
    p, trial = system.p, system.now(state)
    error = trial.tip_error[0]  # mm
    stiffness = 1000 * np.linalg.norm(trial.force[0]) / np.maximum(error, 1)
    still = np.abs(state.qd).max() < 0.05
    unaided = {"gravity": gravity_of(p) > 9, "free": system.hand.holds("tip") == 0}
    return {
        "float": unaided | {"still": still, "high": trial.pose.tip[0, 1] >= 0.3, "far": error > 200},
        "load": unaided | {"loaded": p.extra_payload >= 2, "near": error < 1},
        "spring": {
            "motors": p.control != "off",
            "far": error >= 80,
            "still": still,
            "stiffness": abs(stiffness - 100) < 5,
        },
    }


def pose(p: Params, handle: str, point: Point) -> dict[str, float]:
    """The tip sets the starting configuration, or carries the circle with it."""
    if p.motion == "reach":
        return {"bearing": np.degrees(np.arctan2(point[1], point[0]))}
    if p.motion == "circle":
        x, y = point
        distance = np.hypot(x, y) - circle_of(p).radius
        share = (distance - abs(p.l1 - p.l2)) / (2 * np.minimum(p.l1, p.l2))
        return {"circle_angle": np.degrees(np.arctan2(y, x)), "circle_distance": 100 * share}
    shoulder, elbow = ("q1_goal", "q2_goal") if handle == "goal" else ("q1", "q2")
    q1, q2 = reach_for(p.l1, p.l2, point, p[elbow])
    return {shoulder: q1, elbow: q2}


SCENE = Scene(
    "two_link_arm",
    Params,
    picture,
    pose,
    traced_for=("motion", "control", "joint"),
    system=Arm,
    summary=summary,
    challenges=challenges,
)
