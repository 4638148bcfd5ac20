"""The scene: from the controls' values to all that the stage shows."""

import numpy as np

from dynamics.analysis import oscillation
from dynamics.equations import torque_terms
from dynamics.simulation import Motion
from dynamics.tracing import Array, as_array, first_false, length, numeric, whole
from pages.kit import panels
from pages.kit.branching import branches, either, first_that_holds, when
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Facts, Plot, Readout, Run, Table
from pages.kit.for_scenes.hanging import above_rest, angle_of
from pages.kit.scene import Point, Scene
from pages.kit.text import Text, fill
from pages.lessons.pendulum import swing_up
from pages.lessons.pendulum.controls import CHOICES, more_controls
from pages.lessons.pendulum.facts import facts_of
from pages.lessons.pendulum.live import LivePendulum
from pages.lessons.pendulum.model import Swing, Trial, trial_of
from pages.lessons.pendulum.view import compared, view

TABLE_EVERY = 0.5  # s
TABLE_ROWS = 11


def table_rows(motion: Motion) -> tuple[list[int], int]:
    """The samples nearest to every half second, and how many of them the run reaches."""
    spacing = motion.t[1]
    every = np.maximum(TABLE_EVERY, spacing)
    rows = [whole(np.minimum(k * every / spacing, length(motion.t) - 1)) for k in range(TABLE_ROWS)]
    return rows, whole(np.minimum(np.floor(motion.t[-1] / every + 1e-9) + 1, TABLE_ROWS))


def _degrees(angle: Array) -> Array:
    return panels.wrapped(np.degrees(angle))


def _notes(swing: Swing, trial: Trial, text: Text) -> list[str]:
    v = swing.v
    free = (v.c == 0) & (v.tau == 0)
    cases = {
        "too_fast": trial.cut_short,
        "fixed_step": v.method != "adaptive",
        "separatrix": free & (abs(swing.energy_ratio - 1) < 1e-5),
        "over_the_top": free & (swing.energy_ratio > 1),
        "at_rest": np.abs(trial.motion.qd).max() < 1e-9,
        "critical": (v.tau == 0) & (abs(swing.zeta - 1) < 0.005),  # ζ describes the return to the bottom
        "overdamped": (v.tau == 0) & (swing.zeta > 1),
        "no_period": np.logical_not(np.isfinite(trial.period)),
        "slack": (v.body == "point") & (trial.tension.min() < -1e-6),
    }
    blanks = {"t": trial.motion.t[-1], "h": v.h, "drift": trial.drift.max(), "zeta": swing.zeta}
    return first_that_holds(*[(holds, text(f"notes.{name}", **blanks)) for name, holds in cases.items()])


def _ghost(swing: Swing, trial: Trial) -> Curve:
    """What to compare with: for fixed steps the true motion, and otherwise the small-angle model."""
    t = trial.motion.t
    if swing.v.method == "adaptive":
        return Curve("small_angle", _degrees(swing.small_angle(t)), "orange", "dash", wrap=360)
    covered = t[: first_false(t <= trial.accurate.t[-1] + 1e-9)]
    return Curve("accurate", _degrees(oscillation.position_at(trial.accurate, covered)), "orange", "dash", wrap=360)


def _angle_plot(swing: Swing, motion: Motion, ghost: Curve) -> Plot:
    dies_away = (swing.zeta > 0) & (swing.zeta < 0.7) & (np.abs(motion.q).max() < np.pi) & (swing.v.tau == 0)
    theta = Curve("theta", _degrees(motion.q[:, 0]), "blue", wrap=360)
    envelope = Curve("envelope", np.degrees(swing.envelope(motion.t)), "red", "dot")
    return Plot("angle", "°", [theta, *when(swing.v.ghost, ghost), *when(dies_away, envelope)])


def _phase_plot(swing: Swing, motion: Motion, accurate: Motion) -> Plot:
    """Fixed steps are drawn beside the true orbit, which the far larger separatrix would squeeze out of sight."""
    state = Curve("state", motion.qd[:, 0], "blue", x=_degrees(motion.q[:, 0]), wrap=360)
    true_orbit = Curve("accurate", accurate.qd[:, 0], "orange", x=_degrees(accurate.q[:, 0]), wrap=360, cursor=False)
    angle, speed = oscillation.orbit(swing.omega, 1.0)
    separatrix = Curve("separatrix", speed, "grey", "dot", x=np.degrees(angle), cursor=False)
    compared = (swing.v.method != "adaptive") and swing.v.ghost
    other = first_that_holds((compared, true_orbit), (True, separatrix))
    return Plot("phase", "rad/s", [state, *other], x_label="θ (°)")


def _table(motion: Motion) -> list[Table]:
    rows, reached = table_rows(motion)
    angles = _degrees(as_array([[motion.q[row, 0] for row in rows]]))
    times = [fill("{{t:.3g}} s", {"t": motion.t[row]}) for row in rows]
    tables = []
    for count, chosen in branches(reached, range(1, TABLE_ROWS + 1)):
        tables += when(chosen, Table("table", "°", angles[:, :count], ["θ"], times[:count]))
    return tables


def _readouts(swing: Swing, trial: Trial, text: Text) -> list[Readout]:
    label = either(swing.v.c, text("labels.undamped_period"), text("labels.exact_period"))
    exact = Readout("exact_period", swing.exact_period, "s", label=label)
    return [
        *when(np.isfinite(trial.period), Readout("period", trial.period, "s")),
        *when((swing.v.tau == 0) & np.isfinite(swing.exact_period), exact),
        Readout("small_period", swing.small_period, "s"),
        Readout("tension", trial.tension, "N"),
    ]


def run(v: Values, text: Text) -> Run:
    if v.control == "swing_up":
        return swing_up.run(v, text)
    swing = Swing.of(v)
    trial = trial_of(swing)
    motion = trial.motion
    terms = numeric(torque_terms, swing.model)(motion.q, motion.qd, motion.qdd)
    ghost = _ghost(swing, trial)
    energy = panels.energy_plot(above_rest(swing.model, motion.balance), lean=True)
    tension = Plot("tension", "N", [Curve("tension", trial.tension, "constraint")])
    return Run(
        motion.t,
        [view(v, motion.q[:, 0], trial.tension, compared(v, ghost))],
        [
            [_angle_plot(swing, motion, ghost), _phase_plot(swing, motion, trial.accurate)],
            [energy, Plot("drift", "", [Curve("drift", trial.drift, "red")], log_y=True)],
            [panels.mass_plot(terms["M"]), tension, *_table(motion)],
            [panels.torque_plot("torque", terms, 0, {"inertial": True, "gravity": True, "friction": v.c})],
        ],
        [panels.motion_equation(terms, motion.qdd, {"friction": v.c})],
        _readouts(swing, trial, text),
        _notes(swing, trial, text),
        balance=motion.balance if v.method == "adaptive" else None,  # a fixed step's residual has its own note
        facts=Facts(facts_of, swing, trial),
        columns={"theta (deg)": np.degrees(motion.q[:, 0]), "omega (rad/s)": motion.qd[:, 0]},
    )


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    return {"theta0": angle_of(*point), "omega0": 0}


SCENE = Scene(
    "pendulum", CHOICES, run, pose, more_controls, traced_for=("control", "body", "method"), live=LivePendulum()
)
