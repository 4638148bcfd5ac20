"""The scene: from the controls' values to all that the stage shows."""

from typing import Any

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from dynamics.analysis import oscillation
from dynamics.equations import torque_terms
from dynamics.simulation import Motion
from dynamics.systems.pendulum import tension
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Plot, Readout, Run, Table
from pages.kit.for_scenes.hanging import angle_of, energy_plot
from pages.kit.scene import Point, Scene
from pages.kit.text import Text
from pages.lessons.pendulum.controls import CONTROLS
from pages.lessons.pendulum.facts import _facts
from pages.lessons.pendulum.model import ROUNDING, Swing
from pages.lessons.pendulum.view import view

TABLE_EVERY = 0.5  # s
TABLE_ROWS = 11


def drift(motion: Motion, accurate: Motion) -> Array:
    """How far the energy's books are out, as a fraction of the true motion's scale, and no less than rounding."""
    return np.maximum(np.abs(motion.balance.residual) / accurate.balance.scale, ROUNDING)


def table_rows(motion: Motion) -> list[int]:
    """The samples nearest to every half second."""
    times = np.arange(0, motion.t[-1] + 1e-9, TABLE_EVERY)[:TABLE_ROWS]
    nearest = np.abs(motion.t - times[:, None]).argmin(axis=1)
    return np.unique(nearest).tolist()


def _notes(swing: Swing, motion: Motion, facts: dict[str, Any], text: Text) -> list[str]:
    v = swing.v
    free = not (v.c or v.tau)
    cases = {
        "too_fast": facts["cut_short"],
        "fixed_step": v.method != "adaptive",
        "separatrix": free and abs(facts["energy_ratio"] - 1) < 1e-5,
        "over_the_top": free and facts["energy_ratio"] > 1,
        "critical": abs(facts["zeta"] - 1) < 0.005,
        "overdamped": facts["zeta"] > 1,
        "no_period": "period" not in facts,
        "slack": v.body == "point" and facts["least_tension"] < -1e-6,
    }
    for name, holds in cases.items():
        if holds:
            return [text(f"notes.{name}", t=motion.t[-1], **v, **facts)]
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


def _angle_plot(swing: Swing, motion: Motion, ghost: Curve | None, facts: dict[str, Any]) -> Plot:
    curves = [Curve("theta", panels.wrapped(np.degrees(motion.q[:, 0])), "blue", wrap=360)]
    if ghost:
        curves.append(ghost)
    if 0 < facts["zeta"] < 0.7 and facts["highest"] < 180 and not swing.v.tau:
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


def _readouts(v: Values, facts: dict[str, Any], pull: Array, text: Text) -> list[Readout]:
    labels = {"exact_period": text("labels.undamped_period")} if v.c else {}
    names = [name for name in ("period", "exact_period", "small_period") if name in facts]
    periods = [Readout(name, facts[name], "s", label=labels.get(name)) for name in names]
    return [*periods, Readout("tension", pull, "N")]


def run(v: Values, text: Text) -> Run:
    swing = Swing.of(v)
    fixed = v.method != "adaptive"
    accurate = swing.accurate()
    motion = swing.stepped(v.method, v.h / 1000, accurate.t[-1]) if fixed else accurate
    terms = numeric(torque_terms, swing.model)(motion.q, motion.qd, motion.qdd)
    pull = numeric(tension, swing.model)(motion.q, motion.qd, motion.qdd)[:, 0]
    error = drift(motion, accurate)
    facts = _facts(swing, motion, pull) | {"drift": error.max(), "cut_short": accurate.t[-1] < v.duration}
    ghost = _ghost(swing, motion.t, accurate) if v.ghost else None
    damped = ("friction",) if v.c else ()
    tension_plot = Plot("tension", "N", [Curve("tension", pull, "constraint")])
    return Run(
        motion.t,
        [view(v, motion.q[:, 0], pull, ghost)],
        [
            [_angle_plot(swing, motion, ghost, facts), _phase_plot(swing, motion, accurate)],
            [energy_plot(swing.model, motion.balance), Plot("drift", "", [Curve("drift", error, "red")], log_y=True)],
            [panels.mass_plot(terms["M"]), tension_plot, _table(motion)],
            [panels.torque_plot("torque", terms, 0, ("inertial", "gravity", *damped))],
        ],
        [panels.motion_equation(terms, motion.qdd, damped)],
        _readouts(v, facts, pull, text),
        _notes(swing, motion, facts, text),
        balance=None if fixed else motion.balance,  # a fixed step's residual is the lesson, and has its own note
        facts=facts,
        columns={"theta (deg)": np.degrees(motion.q[:, 0]), "omega (rad/s)": motion.qd[:, 0]},
    )


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    return {"theta0": angle_of(*point), "omega0": 0}


SCENE = Scene("pendulum", CONTROLS, run, pose)
