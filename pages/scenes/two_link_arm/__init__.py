"""The two-link arm: following a path exactly, under closed-loop control, or driven by hand."""

import numpy as np
from numpy.typing import ArrayLike

from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Plot, Readout, Run, Table, View
from pages.kit.scene import Point, Scene
from pages.kit.text import Text
from pages.scenes._arm import reach_for
from pages.scenes.two_link_arm.controls import CHOICES, LAWS, law_of, more_controls
from pages.scenes.two_link_arm.drive import TOP_SPEED, Trial, circle_of, loop_growth, trial_of
from pages.scenes.two_link_arm.picture import arm_shapes
from pages.scenes.two_link_arm.stepper import step_of

TERMS = ("inertial", "coriolis", "centrifugal", "gravity", "friction", "external")
_UNSTABLE = 0.05  # 1/s: slower growth would not show in a run
_VISIBLE = 10.0  # mm


def _panels(v: Values, trial: Trial) -> list[list[Plot | Table]]:
    M, q = trial.terms["M"], np.degrees(trial.motion.q)
    angles = [Curve(f"q{i + 1}", q[:, i], colour) for i, colour in enumerate(("blue", "orange"))]
    first: list[Plot | Table] = [panels.energy_plot(trial.motion.balance), Plot("angles", "°", angles)]
    if law_of(v) in (*LAWS, "off"):
        wanted = np.degrees(trial.q_desired)
        angles += [Curve(f"q{i + 1}_desired", wanted[:, i], angles[i].colour, "dash") for i in (0, 1)]
        error = Plot("error", "mm", [Curve("tip_error", trial.tip_error.round(6), "red")])
        first.insert(0 if law_of(v) in LAWS else 1, error)
    return [
        first,
        [panels.mass_plot(M), Table("matrix", "kg·m²", M, ["1", "2"], ["1", "2"], heat=True)],
        [panels.torque_plot("torque", trial.terms, 0, TERMS)],
        [panels.torque_plot("elbow_torque", trial.terms, 1, TERMS)],
    ]


def _facts(trial: Trial) -> dict[str, float]:
    terms, error = trial.terms, trial.tip_error
    M, peaks = terms["M"], {name: np.abs(terms[name]).max(axis=0) for name in (*TERMS, "total")}
    facts = {f"{name}{i + 1}": peak[i] for name, peak in peaks.items() for i in (0, 1)}
    facts |= {f"M{i + 1}{j + 1}_range": np.ptp(M[:, i, j]) for i, j in ((0, 0), (0, 1), (1, 1))}
    facts |= {"G1_low": terms["gravity"][:, 0].min(), "G1_high": terms["gravity"][:, 0].max()}
    facts |= {"coupling": np.max(np.abs(M[:, 0, 1]) / np.sqrt(M[:, 0, 0] * M[:, 1, 1]))}
    return facts | {"peak_error": error.max(), "middle_error": error[len(error) // 2], "final_error": error[-1]}


def _loop_note(v: Values, trial: Trial, text: Text) -> list[str]:
    growth = loop_growth(v, trial.q_desired[0])
    if growth > _UNSTABLE and (not v.dry or trial.tip_error.max() > _VISIBLE):
        return [text("notes.unstable", doubling=np.log(2) / growth)]
    saturated = (np.abs(trial.terms["total"]) > np.array([v.limit1, v.limit2]) - 1e-6).any(axis=1)
    return [text("notes.saturated", share=max(saturated.mean(), 0.01))] if saturated.any() else []


def run(v: Values, text: Text) -> Run:
    trial = trial_of(v)
    motion, terms, facts = trial.motion, trial.terms, _facts(trial)
    equations = [panels.motion_equation(terms, motion.qdd, ("friction", "external"))]
    notes = _loop_note(v, trial, text) if law_of(v) in LAWS else []
    if trial.ran_away:
        notes.append(text("notes.ran_away", speed=TOP_SPEED, t=motion.t[-1]))
    if v.ne_step:
        view, equation, readouts, found = step_of(v, trial, text)
        equations, facts = [equation, *equations], facts | found
        notes.insert(0, text(f"notes.ne_step{v.ne_step}"))
    else:
        view = View(arm_shapes(v, trial), 1.04 * (v.l1 + v.l2), title=text(f"options.plane.{v.plane}"))
        readouts = [Readout(f"tau{i + 1}", terms["total"][:, i].round(9), "N·m", 3) for i in (0, 1)]
    if law_of(v) in LAWS:
        readouts.append(Readout("peak_error", round(facts["peak_error"], 6), "mm", 3))
    rates = {"qd{} (rad/s)": motion.qd, "qdd{} (rad/s²)": motion.qdd}
    columns: dict[str, ArrayLike] = {name.format(i + 1): x[:, i] for name, x in rates.items() for i in (0, 1)}
    columns |= {"tip_x (m)": trial.pose.tip[:, 0], "tip_y (m)": trial.pose.tip[:, 1]}
    return Run(motion.t, [view], _panels(v, trial), equations, readouts, notes, motion.balance, facts, columns)


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    """The tip sets the starting pose, or carries the circle with it."""
    if v.motion == "circle":
        share = (np.hypot(*point) - circle_of(v).radius - abs(v.l1 - v.l2)) / (2 * min(v.l1, v.l2))
        return {"circle_angle": np.degrees(np.arctan2(point[1], point[0])), "circle_distance": 100 * share}
    end = "_goal" if handle == "goal" else ""
    return dict(zip((f"q1{end}", f"q2{end}"), reach_for(v.l1, v.l2, point, v[f"q2{end}"]), strict=True))


SCENE = Scene("two_link_arm", CHOICES, run, pose, more_controls)
