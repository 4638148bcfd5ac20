"""The scene: one picture of the motion, for a clip and for Hands on."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from dynamics.analysis import oscillation
from dynamics.tracing import steady
from pages.kit import panels
from pages.kit.branching import either, first_that_holds, when
from pages.kit.drawing import ClosedForm, Curve, Facts, Plot, Readout, Run, Summary
from pages.kit.for_scenes.hanging import angle_of
from pages.kit.scene import Point, Scene
from pages.kit.simulation import Conditions
from pages.kit.text import Text
from pages.lessons.pendulum import plots, swing_up
from pages.lessons.pendulum.controls import Params
from pages.lessons.pendulum.model import NEVER, Pendulum, SwingState, Trial
from pages.lessons.pendulum.swing import ROUNDING, drift
from pages.lessons.pendulum.view import compared, view

_PATIENCE = 10.0  # s that a swing-up is given in Hands on, before the note doubts it


def _free_notes(p: Params, text: Text, trial: Trial) -> list[str]:
    swing, motion = trial.swing, trial.motion
    alone = trial.waited > 0
    free = alone & (p.c == 0) & (p.tau == 0)
    energy_ratio = oscillation.energy_ratio(swing.omega, motion.q[0, 0], motion.qd[0, 0])
    untimed = np.logical_not(trial.period > 0)
    cases = {
        "too_fast": not p.live and trial.waited < p.duration,
        "fixed_step": p.method != "adaptive",
        "separatrix": free & (abs(energy_ratio - 1) < 1e-5),
        "over_the_top": free & (energy_ratio > 1),
        "at_rest": not p.live and np.abs(motion.qd).max() < 1e-9,
        "critical": (p.tau == 0) & (abs(swing.zeta - 1) < 0.005),  # ζ describes the return to the bottom
        "overdamped": (p.tau == 0) & (swing.zeta > 1),
        "no_period": not p.live and untimed,
        "slack": (p.body == "point") & (trial.least_tension < -1e-6),
        "timing": p.live and alone & untimed & (energy_ratio > 1e-7) & (energy_ratio < 1),
        "live": p.live,
    }
    worst = 0.0 if p.method == "adaptive" else drift(motion, trial.accurate).max()
    blanks = {"t": motion.t[-1], "h": p.h, "zeta": swing.zeta, "drift": worst}
    return first_that_holds(*[(holds, text(f"notes.{name}", **blanks)) for name, holds in cases.items()])


def _swing_up_notes(p: Params, text: Text, trial: Trial) -> list[str]:
    motion = trial.motion
    if p.live:
        upright = (np.abs(swing_up.from_top(motion)).max() < 30) & (np.abs(motion.qd).max() < 1)
        balanced = (upright, text("notes.live_swing_up"))
    else:
        caught = swing_up.last_away(motion)
        balanced = (caught < motion.t[-1] - 0.5, text("notes.caught", t=caught, angle=swing_up.UPRIGHT))
    return first_that_holds(
        balanced,
        (np.abs(motion.q).max() + np.abs(motion.qd).max() < 1e-9, text("notes.stuck")),
        (not p.live or trial.waited > _PATIENCE, text("notes.not_caught")),
        (True, text("notes.swinging_up")),
    )


def _exact_label(p: Params, text: Text) -> str:
    return either(p.c, text("labels.undamped_period"), text("labels.exact_period"))


def _readouts(p: Params, text: Text, trial: Trial) -> list[Readout]:
    swing = trial.swing
    exact = Readout("exact_period", swing.exact_period, "s", label=_exact_label(p, text))
    return [
        *when(p.live, Readout("theta", plots.degrees(trial.motion.q[:, 0]), "°", 3)),
        *trial.samples.hand_readout(),
        *when(trial.period > 0, Readout("period", trial.period, "s")),
        *when(not p.live and (p.tau == 0) & np.isfinite(swing.exact_period), exact),
        Readout("small_period", swing.small_period, "s"),
        *when(not p.live, Readout("tension", trial.tension, "N")),
    ]


def picture(p: Params, text: Text, trial: Trial) -> Run:
    swing, motion, terms = trial.swing, trial.motion, trial.samples.terms
    energy = panels.energy_plot(motion.balance, lean=True)
    mass = panels.mass_plot(terms["M"])
    tension = Plot("tension", "N", [Curve("tension", trial.tension, "constraint")])
    torque = panels.torque_plot("torque", terms, 0, ("inertial", "gravity", "friction"))
    equation = panels.motion_equation(terms, motion.qdd, ("friction",))
    columns: dict[str, ArrayLike] = {"theta (deg)": np.degrees(motion.q[:, 0]), "omega (rad/s)": motion.qd[:, 0]}

    if p.control == "swing_up":
        upright = Curve("upright_energy", steady(2 * swing.inertia * swing.omega**2, motion.t), "guide", "dot")
        energy = replace(energy, curves=[*energy.curves, upright])
        angle = Plot("angle", "°", [Curve("from_top", swing_up.from_top(motion), "body", wrap=360)])
        return Run(
            motion.t,
            [view(p, trial, [swing_up.sector(swing)])],
            [[angle], [energy], [swing_up.poles_plot(swing), mass, tension], [torque]],
            [equation, swing_up.linear_model(swing, motion.t)],
            swing_up.readouts(swing) + trial.samples.hand_readout(),
            _swing_up_notes(p, text, trial),
            motion.balance,
            columns=columns,
        )
    run = Run(
        motion.t,
        [view(p, trial, [] if p.live else compared(p, plots.ghost_of(trial)))],
        [[plots.angle_plot(trial), plots.phase_plot(trial)], [energy], [mass, tension], [torque]],
        [equation],
        _readouts(p, text, trial),
        _free_notes(p, text, trial),
        motion.balance if p.method == "adaptive" else None,  # a fixed step's residual has its own note
        columns=columns,
    )
    if not p.live:
        run.panels[1].append(Plot("drift", "", [Curve("drift", drift(motion, trial.accurate), "error")], log_y=True))
        run.panels[2] += plots.table(motion)
    return run


def _facts(p: Params, trial: Trial) -> dict[str, float]:
    energy = trial.motion.energy
    _, turning_angles = oscillation.turning_points(trial.motion)
    peaks = np.abs(np.degrees(turning_angles))
    facts = {
        "weight": p.m * p.g,
        "energy_gain": (energy[-1] - energy[0]) / max(energy[0], ROUNDING),
        "excess": trial.period / trial.swing.small_period - 1,
    }
    if len(peaks) > 4:
        facts |= {"second_peak": peaks[2], "third_peak": peaks[4], "kept": peaks[4] / peaks[2], "last_peak": peaks[-1]}
    return facts


def summary(p: Params, text: Text, trial: Trial) -> Summary:
    swing, end = trial.swing, trial.motion.t[-1]
    stopped = when(end < 0.99 * p.duration - p.h / 1000, text("sweep.too_fast", t=end))
    if p.control == "swing_up":
        return Summary(facts=Facts(swing_up.facts_of, swing, trial.motion), stopped=stopped)
    exact = ClosedForm("exact_period", swing.exact_period, label=_exact_label(p, text), measure="period")
    small = ClosedForm("small_period", swing.small_period, measure="period")
    closed_forms = when(p.tau == 0, *when(np.isfinite(swing.exact_period), exact), small)
    return Summary(facts=Facts(_facts, p, trial), closed_forms=closed_forms, stopped=stopped)


def challenges(system: Pendulum, state: SwingState) -> Conditions:
    unaided = {"no_motor": (system.p.tau == 0) & (system.p.control == "none"), "alone": state.left_alone}
    released = abs(np.degrees(state.released[0]))
    at_rest = (abs(np.degrees(state.q[0])) < 1) & (abs(state.qd[0]) < 0.05)
    return {
        "seconds": {"period": abs(state.period - 2) <= 0.01, "wide": np.degrees(state.amplitude) >= 45},
        "top": unaided | {"low": released < 90, "top": state.speed_at_top < NEVER, "slow": state.speed_at_top < 3},
        "settle": unaided
        | {
            "high": released >= 45,
            "no_overshoot": np.degrees(state.overshoot) < 1,
            "rests": at_rest & (state.free <= 2.5),
        },
    }


def pose(p: Params, handle: str, point: Point) -> dict[str, float]:
    return {"theta0": angle_of(*point), "omega0": 0}


SCENE = Scene(
    "pendulum",
    Params,
    picture,
    pose,
    traced_for=("control", "body", "method"),
    system=Pendulum,
    summary=summary,
    challenges=challenges,
)
