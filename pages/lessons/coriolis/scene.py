"""The scene: from the controls' values to all that the stage shows."""

import numpy as np
from numpy.typing import ArrayLike

from dynamics.analysis.rotating import rider_view, velocity_terms
from dynamics.equations import torque_terms
from dynamics.model import Model
from dynamics.simulation import Motion
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.depending import when
from pages.kit.drawing import Curve, Equation, Facts, Plot, Readout, Run, Term
from pages.kit.for_scenes.arm import reach_for
from pages.kit.scene import Point, Scene
from pages.kit.text import Text
from pages.lessons.coriolis.controls import CONTROLS
from pages.lessons.coriolis.facts import arm_facts, carried_facts
from pages.lessons.coriolis.model import PARTS, motion_of
from pages.lessons.coriolis.view import AIM_TIME, arm_view, rod_views, table_views

_BRIEF_RUN = 0.5  # s: anything shorter is hard to follow at full speed


def _split_plot(v: Values, name: str, joint: int, split: dict[str, Array], terms: dict[str, Array]) -> Plot:
    curves = [Curve(part, split[part][:, joint], colour) for part, colour in PARTS.items()]
    if v.elbow == "free":
        curves.append(Curve("inertial", terms["inertial"][:, joint], dash="dash"))
    curves.append(Curve("total", terms["total"][:, joint], dash="dot"))
    return Plot(name, "N·m", curves)


def _split_equation(text: Text, split: dict[str, Array], terms: dict[str, Array]) -> Equation:
    parts: list[Term | str] = [Term("M(q) q̈", terms["inertial"], "inertial")]
    for name, colour in PARTS.items():
        parts += ["+", Term(text(f"labels.{name}_term"), split[name], colour)]
    return Equation("split", [*parts, "=", Term("τ", terms["total"])], "N·m")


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
        equations=[_split_equation(text, split, terms), panels.motion_equation(terms, motion.qdd)],
        readouts=[Readout("elbow_angle", panels.wrapped(elbow), "°")],
        notes=[text("notes.arm")],
        balance=motion.balance,
        facts=Facts(arm_facts, motion, split, terms),
        columns={"q1 (deg)": shoulder, "q2 (deg)": elbow, "qd2 (rad/s)": motion.qd[:, 1]},
    )


def _frame_energies(name: str, seen: dict[str, Array]) -> Plot:
    curves = [
        Curve("fixed_kinetic", seen["kinetic"], "kinetic"),
        Curve("relative", seen["relative"], "sky"),
        Curve("centrifugal_energy", seen["centrifugal_energy"], "orange"),
        Curve("jacobi", seen["relative"] + seen["centrifugal_energy"], "ink", "dash"),
    ]
    return Plot(name, "J", curves)


def _force_plot(seen: dict[str, Array]) -> Plot:
    curves = [Curve(name, np.linalg.norm(seen[name], axis=1)) for name in ("coriolis", "centrifugal")]
    return Plot("forces", "N", curves)


def _carried_notes(v: Values, text: Text, motion: Motion) -> list[str]:
    end = motion.t[-1]
    return [text(f"notes.{v.system}"), *when(end < _BRIEF_RUN, text("notes.brief", t=end))]


def _position_columns(seen: dict[str, Array]) -> dict[str, ArrayLike]:
    x, y = seen["position"].T
    return {"x_rotating (m)": x, "y_rotating (m)": y}


def _table_run(v: Values, text: Text, model: Model, motion: Motion) -> Run:
    seen = numeric(rider_view, model)(motion.q, motion.qd)
    x, y = seen["position"].T
    position = Plot("position", "m", [Curve("x", x, "blue"), Curve("y", y, "green")])
    distance = Plot("distance", "m", [Curve("r", np.hypot(x, y), "blue")])
    newton: list[Term | str] = [
        Term("m a′", v.m * motion.qdd[:, 1:], "inertial"),
        "=",
        Term("−2m Ω×v′", seen["coriolis"], "coriolis"),
        "+",
        Term("−m Ω×(Ω×r)", seen["centrifugal"], "centrifugal"),
    ]
    return Run(
        motion.t,
        views=table_views(v, text, motion, seen),
        panels=[[_frame_energies("energy", seen)], [position, distance], [_force_plot(seen)]],
        equations=[Equation("rotating", newton, "N")],
        notes=_carried_notes(v, text, motion),
        balance=motion.balance,
        facts=Facts(carried_facts, motion, seen),
        columns=_position_columns(seen),
    )


def _bead_run(v: Values, text: Text, model: Model, motion: Motion, terms: dict[str, Array]) -> Run:
    seen = numeric(rider_view, model)(motion.q, motion.qd)
    push = -seen["coriolis"][:, 1]
    across: list[Term | str] = [Term("2mΩṙ", push, "constraint"), "×", Term("r", motion.q[:, 1]), "="]
    across.append(Term("τ", motion.tau[:, 0], "coriolis"))
    along: list[Term | str] = [Term("m r̈", v.m * motion.qdd[:, 1], "inertial"), "="]
    along.append(Term("mΩ²r", seen["centrifugal"][:, 0], "centrifugal"))
    return Run(
        motion.t,
        views=rod_views(v, text, motion, seen),
        panels=[
            [panels.energy_plot(motion.balance), _frame_energies("frame_energy", seen)],
            [Plot("mass", "kg·m²", [Curve("turning_inertia", terms["M"][:, 0, 0])]), _force_plot(seen)],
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
        columns=_position_columns(seen),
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
        dx = x - v.x0
        dy = y - v.y0
        return {"throw": np.hypot(dx, dy) / AIM_TIME, "aim": np.degrees(np.arctan2(dy, dx))}
    if handle == "puck":
        return {"r0": x} if v.system == "bead" else {"x0": x, "y0": y}
    q1, q2 = reach_for(v.l1, v.l2, point, v.q2)
    return {"q1": q1, "q2": q2}


SCENE = Scene("coriolis", CONTROLS, run, pose, traced_for=("system", "elbow"))
