"""The scene: from the controls' values to all that the stage shows."""

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from dynamics.analysis import oscillation
from dynamics.equations import torque_terms
from dynamics.simulation import Motion
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Facts, Plot, Readout, Run, Table
from pages.kit.for_scenes.hanging import above_rest, angle_of
from pages.kit.scene import Point, Scene
from pages.kit.text import Text
from pages.lessons.pendulum.controls import CONTROLS
from pages.lessons.pendulum.facts import facts_of
from pages.lessons.pendulum.model import Swing, Trial, trial_of
from pages.lessons.pendulum.view import view

TABLE_EVERY = 0.5  # s
TABLE_ROWS = 11


def table_rows(motion: Motion) -> list[int]:
    """The samples nearest to every half second."""
    times = np.arange(0, motion.t[-1] + 1e-9, TABLE_EVERY)[:TABLE_ROWS]
    nearest = np.abs(motion.t - times[:, None]).argmin(axis=1)
    return np.unique(nearest).tolist()


def _notes(swing: Swing, trial: Trial, text: Text) -> list[str]:
    v = swing.v
    free = not (v.c or v.tau)
    cases = {
        "too_fast": trial.cut_short,
        "fixed_step": v.method != "adaptive",
        "separatrix": free and abs(swing.energy_ratio - 1) < 1e-5,
        "over_the_top": free and swing.energy_ratio > 1,
        "critical": abs(swing.zeta - 1) < 0.005,
        "overdamped": swing.zeta > 1,
        "no_period": trial.period is None,
        "slack": v.body == "point" and trial.tension.min() < -1e-6,
    }
    for name, holds in cases.items():
        if holds:
            return [text(f"notes.{name}", t=trial.motion.t[-1], h=v.h, drift=trial.drift.max(), zeta=swing.zeta)]
    return []


def _ghost(swing: Swing, t: Array, accurate: Motion) -> Curve:
    """What to compare with: for fixed steps the true motion, and otherwise the small-angle model."""
    if swing.v.method == "adaptive":
        name = "small_angle"
        theta = swing.small_angle(t)
    else:
        name = "accurate"
        theta = CubicHermiteSpline(accurate.t, accurate.q[:, 0], accurate.qd[:, 0])(t[t <= accurate.t[-1] + 1e-9])
    return Curve(name, panels.wrapped(np.degrees(theta)), "orange", "dash", wrap=360)


def _angle_plot(swing: Swing, motion: Motion, ghost: Curve | None) -> Plot:
    curves = [Curve("theta", panels.wrapped(np.degrees(motion.q[:, 0])), "blue", wrap=360)]
    if ghost:
        curves.append(ghost)
    if 0 < swing.zeta < 0.7 and np.abs(motion.q).max() < np.pi and not swing.v.tau:
        curves.append(Curve("envelope", np.degrees(swing.envelope(motion.t)), "red", "dot"))
    return Plot("angle", "°", curves)


def _phase_plot(swing: Swing, motion: Motion, accurate: Motion) -> Plot:
    """Fixed steps are drawn beside the true orbit, which the far larger separatrix would squeeze out of sight."""
    state = Curve("state", motion.qd[:, 0], "blue", x=panels.wrapped(np.degrees(motion.q[:, 0])), wrap=360)
    if swing.v.method != "adaptive" and swing.v.ghost:
        angle = panels.wrapped(np.degrees(accurate.q[:, 0]))
        other = Curve("accurate", accurate.qd[:, 0], "orange", x=angle, wrap=360, cursor=False)
    else:
        angle, speed = oscillation.orbit(swing.omega, 1.0)
        other = Curve("separatrix", speed, "grey", "dot", x=np.degrees(angle), cursor=False)
    return Plot("phase", "rad/s", [state, other], x_label="θ (°)")


def _table(motion: Motion) -> Table:
    rows = table_rows(motion)
    angles = panels.wrapped(np.degrees(motion.q[rows, 0]))
    return Table("table", "°", angles[None], ["θ"], [f"{t:.3g} s" for t in motion.t[rows]])


def _readouts(swing: Swing, trial: Trial, text: Text) -> list[Readout]:
    readouts = []
    if trial.period is not None:
        readouts.append(Readout("period", trial.period, "s"))
    if not swing.v.tau and np.isfinite(swing.exact_period):
        label = text("labels.undamped_period") if swing.v.c else None
        readouts.append(Readout("exact_period", swing.exact_period, "s", label=label))
    return [*readouts, Readout("small_period", swing.small_period, "s"), Readout("tension", trial.tension, "N")]


def run(v: Values, text: Text) -> Run:
    swing = Swing.of(v)
    fixed = v.method != "adaptive"
    trial = trial_of(swing)
    motion, accurate, pull, error = trial.motion, trial.accurate, trial.tension, trial.drift
    terms = numeric(torque_terms, swing.model)(motion.q, motion.qd, motion.qdd)
    ghost = _ghost(swing, motion.t, accurate) if v.ghost else None
    damped = ("friction",) if v.c else ()
    tension_plot = Plot("tension", "N", [Curve("tension", pull, "constraint")])
    return Run(
        motion.t,
        [view(v, motion.q[:, 0], pull, ghost)],
        [
            [_angle_plot(swing, motion, ghost), _phase_plot(swing, motion, accurate)],
            [
                panels.energy_plot(above_rest(swing.model, motion.balance), lean=True),
                Plot("drift", "", [Curve("drift", error, "red")], log_y=True),
            ],
            [panels.mass_plot(terms["M"]), tension_plot, _table(motion)],
            [panels.torque_plot("torque", terms, 0, ("inertial", "gravity", *damped))],
        ],
        [panels.motion_equation(terms, motion.qdd, damped)],
        _readouts(swing, trial, text),
        _notes(swing, trial, text),
        balance=None if fixed else motion.balance,  # a fixed step's residual is the lesson, and has its own note
        facts=Facts(facts_of, swing, trial),
        columns={"theta (deg)": np.degrees(motion.q[:, 0]), "omega (rad/s)": motion.qd[:, 0]},
    )


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    return {"theta0": angle_of(*point), "omega0": 0}


SCENE = Scene("pendulum", CONTROLS, run, pose)
