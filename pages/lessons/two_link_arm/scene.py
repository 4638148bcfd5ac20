"""The scene: from the controls' values to all that the stage shows."""

import numpy as np
from numpy.typing import ArrayLike

from dynamics.tracing import as_array
from pages.kit.branching import branches, first_that_holds, when
from pages.kit.controls import Values
from pages.kit.drawing import Facts, Readout, Run
from pages.kit.for_scenes.arm import reach_for
from pages.kit.scene import Point, Scene
from pages.kit.text import Text
from pages.lessons.two_link_arm import step_response
from pages.lessons.two_link_arm.controls import CHOICES, LAST_NE_STEP, LAWS, law_of, more_controls
from pages.lessons.two_link_arm.facts import facts_of
from pages.lessons.two_link_arm.live import LiveArm
from pages.lessons.two_link_arm.model import (
    SHORTEST_MOVE,
    TOP_SPEED,
    Trial,
    circle_of,
    goal_of,
    loop_growth,
    peak_speed,
    trial_of,
)
from pages.lessons.two_link_arm.plots import TERMS, determinant, equation_of, plots_of, tables_of
from pages.lessons.two_link_arm.stepper import step_notes, step_of
from pages.lessons.two_link_arm.view import arm_view

_UNSTABLE = 0.05  # 1/s: slower growth would not show in a run
_VISIBLE = 10.0  # mm
_HAND_DIGITS = 6  # for checking a hand calculation


def _move_notes(v: Values, text: Text) -> list[str]:
    """Where the move is not quite the one that the sliders name."""
    speed = peak_speed(v)
    short = (speed > 0) & (speed < 0.999 * v.speed)
    shoulder_goal, _ = goal_of(v)
    return [
        *when(short, text("notes.short_move", shortest=SHORTEST_MOVE, speed=speed)),
        *when(abs(shoulder_goal - v.q1_goal) > 180, text("notes.short_way", angle=shoulder_goal)),
    ]


def _loop_notes(v: Values, trial: Trial, text: Text) -> list[str]:
    if v.motion == "step":
        unstable, note = step_response.modes_at_goal(v, trial).phase_margin <= 0, text("notes.no_margin")
    else:
        growth = loop_growth(v, trial.q_desired[0])
        unstable = (growth > _UNSTABLE) & ((v.dry == 0) | (trial.tip_error.max() > _VISIBLE))
        note = text("notes.unstable", doubling=np.log(2) / np.maximum(growth, _UNSTABLE))
    limits = as_array([v.servo_limit] * 2 if v.motion == "step" else [v.limit1, v.limit2])
    saturated = np.mean((np.abs(trial.terms["total"]) > limits - 1e-6).any(axis=1))
    return first_that_holds(
        (unstable, note),
        (saturated, text("notes.saturated", share=np.maximum(saturated, 0.01))),
    )


def _notes(v: Values, trial: Trial, text: Text) -> list[str]:
    notes = _loop_notes(v, trial, text) if law_of(v) in (*LAWS, "servo") else []
    notes += when(trial.ran_away, text("notes.ran_away", speed=TOP_SPEED, t=trial.motion.t[-1]))
    if v.motion == "move":
        notes += _move_notes(v, text)
    if v.motion == "step":
        notes += step_response.notes_of(v, trial, text)
    if v.motion in ("state", "reach"):
        notes.append(text(f"notes.{v.motion}"))
    return notes


def _columns(v: Values, trial: Trial) -> dict[str, ArrayLike]:
    motion = trial.motion
    pairs = {"qd{} (rad/s)": motion.qd, "qdd{} (rad/s²)": motion.qdd}
    if v.motion == "state":  # it has no curves to export
        pairs["q{} (deg)"] = np.degrees(motion.q)
        pairs["M1{} (kg·m²)"] = trial.terms["M"][:, 0]
        pairs["M2{} (kg·m²)"] = trial.terms["M"][:, 1]
        pairs |= {name + "{} (N·m)": trial.terms[name] for name in (*TERMS, "total")}
    columns: dict[str, ArrayLike] = {name.format(i + 1): x[:, i] for name, x in pairs.items() for i in (0, 1)}
    return columns | {"tip_x (m)": trial.pose.tip[:, 0], "tip_y (m)": trial.pose.tip[:, 1]}


def run(v: Values, text: Text) -> Run:
    trial = trial_of(v)
    frozen = v.motion == "state"
    whole_arm = v.ne_step == 0
    digits = _HAND_DIGITS if frozen else 4
    views = when(whole_arm, arm_view(v, trial, text))
    readouts = when(whole_arm, *[Readout(f"tau{i + 1}", trial.terms["total"][:, i], "N·m", digits) for i in (0, 1)])
    equations = []
    notes = []
    for number, chosen in branches(v.ne_step, range(1, LAST_NE_STEP + 1)):
        step = step_of(v, number, trial, text)
        views += when(chosen, step.view)
        equations += when(chosen, step.equation)
        readouts += when(chosen, *step.readouts)
        notes += when(chosen, *step_notes(v, number, text))
    if law_of(v) in LAWS:
        readouts.append(Readout("peak_error", np.round(trial.tip_error.max(), 6), "mm", 3))
    if v.motion == "reach":
        readouts.append(Readout("determinant", determinant(trial.pose.J), "m²", 3))
    if v.motion == "step":
        readouts = step_response.readouts_of(v, trial)
        slots = step_response.slots_of(v, trial)
    else:
        slots = tables_of(trial, text) if frozen else plots_of(v, trial)
    return Run(
        trial.motion.t,
        views=views,
        panels=slots,
        equations=[*equations, equation_of(trial)],
        readouts=readouts,
        notes=notes + _notes(v, trial, text),
        balance=None if frozen else trial.motion.balance,  # no time passes in an instant
        facts=Facts(facts_of, v, trial),
        columns=_columns(v, trial),
    )


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    """The tip sets the starting configuration, or carries the circle with it."""
    if v.motion == "reach":
        return {"bearing": np.degrees(np.arctan2(point[1], point[0]))}
    if v.motion == "circle":
        x, y = point
        distance = np.hypot(x, y) - circle_of(v).radius
        share = (distance - abs(v.l1 - v.l2)) / (2 * np.minimum(v.l1, v.l2))
        return {"circle_angle": np.degrees(np.arctan2(y, x)), "circle_distance": 100 * share}
    shoulder, elbow = ("q1_goal", "q2_goal") if handle == "goal" else ("q1", "q2")
    q1, q2 = reach_for(v.l1, v.l2, point, v[elbow])
    return {shoulder: q1, elbow: q2}


SCENE = Scene(
    "two_link_arm", CHOICES, run, pose, more_controls, traced_for=("motion", "control", "joint"), live=LiveArm()
)
