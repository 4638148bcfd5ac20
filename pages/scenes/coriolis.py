"""The velocity terms three ways: on an arm, on a turntable, and on a bead that joins the two."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dynamics.equations import torque_terms
from dynamics.model import Model
from dynamics.rotating import HeldSpeed, bead_on_rod, bead_time, puck_time, rider_view, turntable, velocity_terms
from dynamics.simulation import Motion, follow, simulate
from dynamics.systems.arm import two_link_arm
from dynamics.task_space import pose_of
from dynamics.tracing import Array, numeric
from dynamics.trajectories import SteadyRates
from pages.kit import panels
from pages.kit.controls import Choice, Slider, Toggle, Values
from pages.kit.drawing import (
    Arrow,
    Curve,
    Dot,
    Equation,
    Line,
    Plot,
    Readout,
    Run,
    Shape,
    Term,
    Trail,
    View,
    circle,
    through,
)
from pages.kit.scene import Point, Scene
from pages.kit.text import Text
from pages.scenes._arm import SHOULDER, links, reach_for, workspace_edge
from pages.scenes._framing import Box
from pages.scenes._plane import heading, turned

TABLE_RADIUS = 1.5  # m
ROD_LENGTH = 1.2  # m
INTERVALS = 300
AIM_TIME = 0.5  # s: the aiming arrow is as long as the throw would go in this time, up to the table's radius
PARTS = {"first_squared": "centrifugal", "second_squared": "sky", "product": "coriolis"}  # each term's colour
_ARM_RUN = 2 * np.pi  # s
_LONGEST_RUN = 10.0  # s
_BRIEF_RUN = 0.5  # s: anything shorter is hard to follow at full speed

_ARM = {"system": ("arm",)}
_TABLE = {"system": ("turntable",)}
_BEAD = {"system": ("bead",)}
_CARRIED = {"system": ("turntable", "bead")}
_RATES = (-20, 20)
_MASSES = (0.001, 1000)
_LENGTHS = (0.05, 5)
_ANGLES = (-360, 360)
_ON_TABLE = (-1.49, 1.49)
CONTROLS = (
    Choice("system", ("arm", "turntable", "bead"), main=True),
    Choice("elbow", ("driven", "free"), main=True, when=_ARM),
    Slider("qd1", -5, 5, 2, 0.05, "rad/s", main=True, when=_ARM, limits=_RATES),
    Slider("qd2", -5, 5, 3, 0.05, "rad/s", main=True, when=_ARM, limits=_RATES),
    Slider("q2", -180, 180, 60, 1, "°", main=True, when=_ARM, limits=_ANGLES),
    Slider("m2", 0.5, 5, 1.5, 0.05, "kg", main=True, when=_ARM, limits=_MASSES),
    Slider("l1", 0.2, 0.8, 0.5, 0.01, "m", main=True, when=_ARM, limits=_LENGTHS),
    Slider("l2", 0.2, 0.8, 0.4, 0.01, "m", main=True, when=_ARM, limits=_LENGTHS),
    Slider("m1", 0.5, 5, 2, 0.05, "kg", when=_ARM, limits=_MASSES),
    Slider("q1", -180, 180, 0, 1, "°", when=_ARM, limits=_ANGLES),
    Slider("Omega", -3, 3, 0.35, 0.05, "rad/s", main=True, when=_CARRIED, limits=_RATES),
    Slider("throw", 0, 3, 0.7, 0.05, "m/s", main=True, when=_TABLE, limits=(0, 30)),
    Slider("aim", -180, 180, 90, 1, "°", main=True, when=_TABLE, limits=_ANGLES),
    Slider("x0", -1, 1, 0, 0.05, "m", main=True, when=_TABLE, limits=_ON_TABLE),
    Slider("y0", -1, 1, -1, 0.05, "m", main=True, when=_TABLE, limits=_ON_TABLE),
    Slider("r0", 0.02, 0.8, 0.1, 0.01, "m", main=True, when=_BEAD, limits=(0.001, 1.19)),
    Slider("m", 0.05, 2, 0.5, 0.05, "kg", main=True, when=_CARRIED, limits=_MASSES),
    Toggle("arrows", True, main=True, when=_CARRIED),
)


# The motion


def arm_of(v: Values) -> Model:
    return two_link_arm(v.m1, v.m2, v.l1, v.l2, g=0)


def _throw(v: Values) -> Array:
    """The puck's first velocity, as the thrower sees it."""
    return v.throw * heading(np.radians(v.aim))


def duration_of(v: Values) -> float:
    """The puck's and the bead's runs last until they reach the edge."""
    if v.system == "arm":
        return _ARM_RUN
    if v.system == "bead":
        return min(bead_time(v.r0, v.Omega, ROD_LENGTH), _LONGEST_RUN)
    return min(puck_time(np.array([v.x0, v.y0]), _throw(v), v.Omega, TABLE_RADIUS), _LONGEST_RUN)


def motion_of(v: Values) -> tuple[Model, Motion]:
    if v.system == "arm":
        model = arm_of(v)
        q0 = np.radians([v.q1, v.q2]).tolist()
        qd0 = [v.qd1, v.qd2]
    elif v.system == "bead":
        model = bead_on_rod(v.m)
        q0 = [0, v.r0]
        qd0 = [v.Omega, 0]
    else:
        model = turntable(v.m)
        q0 = [0, v.x0, v.y0]
        qd0 = [v.Omega, *_throw(v)]
    duration = duration_of(v)
    rate = INTERVALS / duration
    if v.system == "arm" and v.elbow == "driven":
        return model, follow(model, SteadyRates(tuple(q0), tuple(qd0)), duration, rate=rate)
    return model, simulate(model, q0, qd0, duration, HeldSpeed(model), rate=rate)


# The arm


def _arm_view(v: Values, text: Text, arm: Model, motion: Motion, split: dict[str, Array]) -> View:
    reach = v.l1 + v.l2
    pose = pose_of(arm, np.array([v.l2, 0, 0]), motion.q)
    centre = pose.centres[:, 1]
    shapes: list[Shape] = [
        workspace_edge(reach),
        Trail(pose.tip, 0.6, colour="faint"),
        Line(through(SHOULDER, centre), 1, "dot", colour="centrifugal"),
        *links(pose, (0.6, 0.6)),
        Dot(pose.tip, 13, colour="blue", handle="tip"),
    ]
    forces = {name: split[f"{name}_force"] for name in PARTS}
    # A fixed scale, so that faster means longer, until the arrows would leave the picture.
    scale = min(0.25 * reach, panels.arrow_scale(0.48 * reach, *forces.values()))
    # Two of the forces act along the forearm, so they are drawn on either side of it.
    aside = 0.075 * reach * heading(motion.q.sum(axis=1) + np.pi / 2)
    tails = {"first_squared": centre, "second_squared": centre + aside, "product": centre - aside}
    for name, colour in PARTS.items():
        shapes.append(Arrow(tails[name], scale * forces[name], 4.5, text(f"labels.{name}"), colour=colour, name=name))
    return View(shapes, 1.2 * reach)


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


def _arm_facts(motion: Motion, split: dict[str, Array], terms: dict[str, Array]) -> dict[str, float]:
    elbow = np.degrees(motion.q[:, 1])
    net_force = sum(split[f"{name}_force"] for name in PARTS)
    facts = {"elbow_low": elbow.min(), "elbow_early": elbow[15], "net_force": np.linalg.norm(net_force, axis=1).max()}
    torques = {name: split[name] for name in PARTS} | {"total": terms["total"]}
    for name, torque in torques.items():
        facts[f"{name}1"], facts[f"{name}2"] = np.abs(torque).max(axis=0)
    return facts


def _arm_run(v: Values, text: Text, arm: Model, motion: Motion, terms: dict[str, Array]) -> Run:
    split = numeric(velocity_terms, arm)(motion.q, motion.qd)
    shoulder, elbow = np.degrees(motion.q).T
    return Run(
        motion.t,
        views=[_arm_view(v, text, arm, motion, split)],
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
        facts=_arm_facts(motion, split, terms),
        columns={"q1 (deg)": shoulder, "q2 (deg)": elbow, "qd2 (rad/s)": motion.qd[:, 1]},
    )


# The puck and the bead, each seen from the inertial frame and from the rotating one


def _carried_by(R: Array | None) -> dict[str, Any]:
    """The arguments that make a line turn with the table or the rod."""
    return {} if R is None else {"R": R, "origin": np.zeros((len(R), 2))}


def _table(v: Values, R: Array | None = None) -> list[Shape]:
    spokes = TABLE_RADIUS * np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
    # Named in one view only: the other's legend is full, and a second line would push its table out of level.
    name = "" if R is None else "thrower"
    return [
        Line(circle(TABLE_RADIUS), 1.5, fill=True, colour="faint", opacity=0.4),
        Line(spokes, 1, run=2, colour="faint", **_carried_by(R)),
        Line([(v.x0, v.y0)], markers=11, colour="green", name=name, **_carried_by(R)),
    ]


def _rod(R: Array | None = None) -> list[Shape]:
    return [Line([(0, 0), (ROD_LENGTH, 0)], 5, colour="grey", **_carried_by(R)), Dot((0, 0), 10)]


def _inertial_forces(seen: dict[str, Array], scale: float) -> list[Shape]:
    names = ("coriolis", "centrifugal")
    return [Arrow(seen["position"], scale * seen[name], 4, colour=name, name=name) for name in names]


def _table_views(v: Values, text: Text, motion: Motion, seen: dict[str, Array]) -> list[View]:
    R = turned(motion.q[:, 0])
    here = seen["position"]
    there = np.einsum("nij,nj->ni", R, here)
    aim = min(AIM_TIME * v.throw, TABLE_RADIUS) * heading(np.radians(v.aim))
    ring = here[0] + aim
    reach = max(1.2 * TABLE_RADIUS, 1.08 * np.abs(ring).max())
    box = Box(np.full(2, -reach), np.full(2, reach))

    fixed = [*_table(v, R), Trail(there, _LONGEST_RUN, 2, colour="blue"), Dot(there, 15, colour="blue")]
    riding = [*_table(v), Trail(here, _LONGEST_RUN, 2, colour="blue")]
    if v.arrows:
        scale = box.arrow_scale(0.65 * TABLE_RADIUS, (here, seen["coriolis"]), (here, seen["centrifugal"]))
        riding += _inertial_forces(seen, scale)
    riding.append(Arrow(here[0], aim, 2, colour="green"))
    riding.append(Dot(ring, 16, "circle-open", colour="green", handle="aim"))
    riding.append(Dot(here, 15, colour="blue", handle="puck"))
    return [box.view(fixed, title=text("labels.fixed_frame")), box.view(riding, title=text("labels.rotating_frame"))]


def _rod_views(v: Values, text: Text, motion: Motion, seen: dict[str, Array]) -> list[View]:
    R = turned(motion.q[:, 0])
    here = seen["position"]
    there = np.einsum("nij,nj->ni", R, here)
    scale = panels.arrow_scale(0.65 * ROD_LENGTH, seen["coriolis"], seen["centrifugal"])
    push = -scale * seen["coriolis"]

    fixed = [workspace_edge(ROD_LENGTH), *_rod(R), Trail(there, _LONGEST_RUN, 2, colour="blue")]
    fixed.append(Arrow(there, np.einsum("nij,nj->ni", R, push), 4, colour="constraint", name="rod_force"))
    fixed.append(Dot(there, 15, colour="blue"))
    riding = [*_rod(), Trail(here, _LONGEST_RUN, 2, colour="blue"), Arrow(here, push, 4, colour="constraint")]
    if v.arrows:
        riding += _inertial_forces(seen, scale)
    riding.append(Dot(here, 15, colour="blue", handle="puck"))
    return [
        View(fixed, 1.2 * ROD_LENGTH, title=text("labels.fixed_frame")),
        # The rod stands still for its rider, so this view closes in on it.
        View(riding, 0.8 * ROD_LENGTH, (0.7 * ROD_LENGTH, 0.0), title=text("labels.rotating_frame")),
    ]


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
    notes = [text(f"notes.{v.system}")]
    if motion.t[-1] < _BRIEF_RUN:
        notes.append(text("notes.brief", t=motion.t[-1]))
    return notes


def _carried_facts(motion: Motion, seen: dict[str, Array]) -> dict[str, float]:
    coriolis = np.linalg.norm(seen["coriolis"], axis=1)
    return {
        "coriolis_start": coriolis[0],
        "coriolis_end": coriolis[-1],
        "x_end": seen["position"][-1, 0],
        "r_end": np.hypot(*seen["position"][-1]),
        "speed_end": np.linalg.norm(motion.qd[-1, 1:]),
        "torque_end": motion.tau[-1, 0],
        "kinetic_change": np.ptp(seen["kinetic"]),
    }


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
        views=_table_views(v, text, motion, seen),
        panels=[[_frame_energies("energy", seen)], [position, distance], [_force_plot(seen)]],
        equations=[Equation("rotating", newton, "N")],
        notes=_carried_notes(v, text, motion),
        balance=motion.balance,
        facts=_carried_facts(motion, seen),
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
        views=_rod_views(v, text, motion, seen),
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
        facts=_carried_facts(motion, seen),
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
        dx, dy = np.subtract(point, (v.x0, v.y0))
        return {"throw": np.hypot(dx, dy) / AIM_TIME, "aim": np.degrees(np.arctan2(dy, dx))}
    if handle == "puck":
        return {"r0": x} if v.system == "bead" else {"x0": x, "y0": y}
    q1, q2 = reach_for(v.l1, v.l2, point, v.q2)
    return {"q1": q1, "q2": q2}


SCENE = Scene("coriolis", CONTROLS, run, pose)
