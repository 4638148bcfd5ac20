"""The scene: from the controls' values to all that the stage shows."""

import numpy as np

from dynamics.analysis.rotating import rider_view, velocity_terms
from dynamics.equations import torque_terms
from dynamics.model import Model
from dynamics.simulation import Motion
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Equation, Facts, Plot, Readout, Run, Term
from pages.kit.for_scenes.arm import reach_for
from pages.kit.scene import Point, Scene
from pages.kit.text import Text
from pages.lessons.coriolis.controls import CONTROLS
from pages.lessons.coriolis.facts import arm_facts, carried_facts
from pages.lessons.coriolis.live import LiveCoriolis
from pages.lessons.coriolis.model import motion_of
from pages.lessons.coriolis.plots import (
    force_plot,
    frame_energies,
    position_columns,
    position_plots,
    rotating_terms,
    split_curves,
    split_terms,
)
from pages.lessons.coriolis.view import aimed_at, arm_view, rod_views, table_views

_BRIEF_RUN = 0.5  # s: anything shorter is hard to follow at full speed


def _split_plot(v: Values, name: str, joint: int, split: dict[str, Array], terms: dict[str, Array]) -> Plot:
    curves = split_curves(joint, split)
    if v.elbow == "free":
        curves.append(Curve("inertial", terms["inertial"][:, joint], dash="dash"))
    curves.append(Curve("total", terms["total"][:, joint], dash="dot"))
    return Plot(name, "N·m", curves)


def _arm_run(v: Values, text: Text, arm: Model, motion: Motion, terms: dict[str, Array]) -> Run:
    split = numeric(velocity_terms, arm)(motion.q, motion.qd)
    shoulder, elbow = np.degrees(motion.q).T
    return Run(
        motion.t,
        views=[arm_view(v, text, arm, motion, split)],
        panels=[
            [panels.energy_plot(motion.balance)],
            [panels.mass_plot(terms["M"])],
            [_split_plot(v, "torque", 0, split, terms)],
            [_split_plot(v, "elbow_torque", 1, split, terms)],
        ],
        equations=[
            Equation("split", [*split_terms(text, split, terms), "=", panels.motor_term(terms)], "N·m"),
            panels.motion_equation(terms, motion.qdd),
        ],
        readouts=[Readout("elbow_angle", panels.wrapped(elbow), "°")],
        notes=[text("notes.arm")],
        balance=motion.balance,
        facts=Facts(arm_facts, motion, split, terms),
        columns={"q1 (deg)": shoulder, "q2 (deg)": elbow, "qd2 (rad/s)": motion.qd[:, 1]},
    )


def _carried_notes(v: Values, text: Text, motion: Motion) -> list[str]:
    end = motion.t[-1]
    return [text(f"notes.{v.system}"), *when(end < _BRIEF_RUN, text("notes.brief", t=end))]


def _table_run(v: Values, text: Text, model: Model, motion: Motion) -> Run:
    seen = numeric(rider_view, model)(motion.q, motion.qd)
    return Run(
        motion.t,
        views=table_views(v, text, motion, seen),
        panels=[[frame_energies("energy", seen)], [*position_plots(seen)], [force_plot(seen)]],
        equations=[Equation("rotating", rotating_terms(v.m * motion.qdd[:, 1:], seen), "N")],
        notes=_carried_notes(v, text, motion),
        balance=motion.balance,
        facts=Facts(carried_facts, motion, seen),
        columns=position_columns(seen),
    )


def _bead_run(v: Values, text: Text, model: Model, motion: Motion, terms: dict[str, Array]) -> Run:
    seen = numeric(rider_view, model)(motion.q, motion.qd)
    push = -seen["coriolis"][:, 1]
    across: list[Term | str] = [Term("2mΩṙ", push, "constraint", "rod_force"), "×", Term("r", motion.q[:, 1]), "="]
    across.append(Term("τ", motion.tau[:, 0], "coriolis", "total"))
    along: list[Term | str] = [Term("m r̈", v.m * motion.qdd[:, 1], "inertial", "relative_acceleration"), "="]
    along.append(Term("mΩ²r", seen["centrifugal"][:, 0], "centrifugal", "centrifugal"))
    return Run(
        motion.t,
        views=rod_views(v, text, motion, seen),
        panels=[
            [panels.energy_plot(motion.balance), frame_energies("frame_energy", seen)],
            [Plot("mass", "kg·m²", [Curve("turning_inertia", terms["M"][:, 0, 0])]), force_plot(seen)],
            [panels.torque_plot("torque", terms, 0, ("coriolis",), label=text("plots.motor_torque"))],
        ],
        equations=[
            Equation("bridge", [*across, "│", *along], "SI"),
            panels.motion_equation(terms, motion.qdd, unit="N·m, N"),
        ],
        readouts=[Readout("rod_force", push, "N", 3)],
        notes=_carried_notes(v, text, motion),
        balance=motion.balance,
        facts=Facts(carried_facts, motion, seen),
        columns=position_columns(seen),
    )


def run(v: Values, text: Text) -> Run:
    model, motion = motion_of(v)
    if v.system == "turntable":
        return _table_run(v, text, model, motion)
    terms = numeric(torque_terms, model)(motion.q, motion.qd, motion.qdd)
    if v.system == "bead":
        return _bead_run(v, text, model, motion, terms)
    return _arm_run(v, text, model, motion, terms)


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    x, y = point
    if handle == "aim":
        return aimed_at(v, x, y)
    if handle == "puck":
        return {"r0": x} if v.system == "bead" else {"x0": x, "y0": y}
    q1, q2 = reach_for(v.l1, v.l2, point, v.q2)
    return {"q1": q1, "q2": q2}


SCENE = Scene("coriolis", CONTROLS, run, pose, traced_for=("system", "elbow"), live=LiveCoriolis())
