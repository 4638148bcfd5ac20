"""The velocity terms three ways: on an arm, on a turntable, and on a bead that joins the two."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dynamics.equations import torque_terms
from dynamics.model import Model
from dynamics.rotating import HeldSpeed, bead_on_rod, rider_view, turntable, velocity_terms
from dynamics.simulation import Motion, follow, simulate
from dynamics.systems.arm import two_link_arm
from dynamics.tracing import Array, numeric
from dynamics.trajectories import SteadyRates
from pages.kit import panels
from pages.kit.controls import Choice, Slider, Values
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
    Table,
    Term,
    Trail,
    View,
    circle,
)
from pages.kit.scene import Point, Scene
from pages.kit.text import Text
from pages.scenes._plane import turned
from pages.scenes.two_link_arm.drive import pose_of, reach_for
from pages.scenes.two_link_arm.picture import SHOULDER, links

_ARM, _TABLE, _BEAD = ({"system": (name,)} for name in ("arm", "turntable", "bead"))
_CARRIED = {"system": ("turntable", "bead")}
CONTROLS = (
    Choice("system", ("arm", "turntable", "bead"), main=True),
    Choice("elbow", ("driven", "free"), main=True, when=_ARM),
    Slider("qd1", -5, 5, 2, 0.05, "rad/s", main=True, when=_ARM),
    Slider("qd2", -5, 5, 3, 0.05, "rad/s", main=True, when=_ARM),
    Slider("q2", -180, 180, 60, 1, "°", main=True, when=_ARM),
    Slider("m2", 0.5, 5, 1.5, 0.05, "kg", main=True, when=_ARM),
    Slider("l1", 0.2, 0.8, 0.5, 0.01, "m", main=True, when=_ARM),
    Slider("l2", 0.2, 0.8, 0.4, 0.01, "m", main=True, when=_ARM),
    Slider("m1", 0.5, 5, 2, 0.05, "kg", when=_ARM),
    Slider("q1", -180, 180, 0, 1, "°", when=_ARM),
    Slider("Omega", -3, 3, 0.35, 0.05, "rad/s", main=True, when=_CARRIED),
    Slider("throw", 0, 3, 0.7, 0.05, "m/s", main=True, when=_TABLE),
    Slider("aim", -180, 180, 90, 1, "°", main=True, when=_TABLE),
    Slider("x0", -1, 1, 0, 0.05, "m", main=True, when=_TABLE),
    Slider("y0", -1, 1, -1, 0.05, "m", main=True, when=_TABLE),
    Slider("r0", 0.02, 0.8, 0.1, 0.01, "m", main=True, when=_BEAD),
    Slider("m", 0.05, 2, 0.5, 0.05, "kg", main=True, when=_CARRIED),
)

PARTS = {"first_squared": "centrifugal", "second_squared": "sky", "product": "coriolis"}
INTERVALS = 300
TABLE_RADIUS, ROD_LENGTH = 1.5, 1.2  # m
AIM_TIME = 0.8  # s: the aiming arrow is as long as the throw would go in this time
_ARM_RUN, _SHORTEST, _LONGEST = 2 * np.pi, 0.5, 10.0  # s


def arm_of(v: Values) -> Model:
    return two_link_arm(v.m1, v.m2, v.l1, v.l2, g=0)


def _held(model: Model, q0: list[float], qd0: list[float], duration: float) -> Motion:
    return simulate(model, q0, qd0, duration, HeldSpeed(model), rate=INTERVALS / duration)


def motion_of(v: Values) -> tuple[Model, Motion]:
    """The puck's and the bead's runs last until they reach the edge."""
    if v.system == "arm":
        arm, q0 = arm_of(v), np.radians([v.q1, v.q2]).tolist()
        if v.elbow == "free":
            return arm, _held(arm, q0, [v.qd1, v.qd2], _ARM_RUN)
        return arm, follow(arm, SteadyRates(tuple(q0), (v.qd1, v.qd2)), _ARM_RUN, rate=INTERVALS / _ARM_RUN)
    if v.system == "bead":
        model, angle = bead_on_rod(v.m), np.arccosh(ROD_LENGTH / v.r0)
        return model, _held(model, [0, v.r0], [v.Omega, 0], angle / max(abs(v.Omega), angle / _LONGEST))
    start, thrown = complex(v.x0, v.y0), v.throw * np.exp(1j * np.radians(v.aim))
    times = np.arange(_SHORTEST, _LONGEST, 0.01)
    outside = np.abs(start + (thrown + 1j * v.Omega * start) * times) >= TABLE_RADIUS
    model, duration = turntable(v.m), times[outside.argmax()] if outside.any() else _LONGEST
    return model, _held(model, [0, v.x0, v.y0], [v.Omega, thrown.real, thrown.imag], duration)


def _energy_plot(motion: Motion) -> Plot:
    """On a level plane without friction, all the work goes into T."""
    return Plot(
        "energy", "J", [Curve("kinetic", motion.balance.kinetic), Curve("work", motion.balance.work, dash="dash")]
    )


def _arm_view(v: Values, text: Text, arm: Model, motion: Motion, split: dict[str, Array]) -> View:
    reach, pose = v.l1 + v.l2, pose_of(arm, np.array([v.l2, 0, 0]), motion.q)
    forces = {name: split[f"{name}_force"] for name in PARTS}
    # A fixed scale, so that faster means longer, until the arrows would leave the picture.
    scale = min(0.25 * reach, panels.arrow_scale(0.48 * reach, *forces.values()))
    centre, side = pose.centres[:, 1], (pose.tip - pose.elbow) @ [[0, 1], [-1, 0]] * 0.075 * reach / v.l2
    shapes: list[Shape] = [
        Line(circle(reach), 1, "dot", colour="faint", opacity=0.6),
        Trail(pose.tip, 0.6, colour="faint"),
    ]
    shapes += [Line(np.stack([0 * centre, centre], axis=1), 1, "dot", colour="centrifugal"), *links(pose, (0.6, 0.6))]
    shapes.append(Dot(pose.tip, 13, colour="blue", handle="tip"))
    for (name, colour), shift in zip(PARTS.items(), (0, 1, -1), strict=True):  # two share a line, so sit side by side
        symbol = text(f"labels.{name}")
        shapes.append(Arrow(centre + shift * side, scale * forces[name], 4.5, symbol, colour=colour, name=name))
    return View(shapes, 1.2 * reach)


def _arm_run(v: Values, text: Text, arm: Model, motion: Motion, terms: dict[str, Array]) -> Run:
    split = {name: x.round(12) for name, x in numeric(velocity_terms, arm)(motion.q, motion.qd).items()}
    total, inertial = terms["total"].round(12), terms["inertial"]

    def torques(name: str, joint: int) -> Plot:
        curves = [Curve(part, split[part][:, joint], colour) for part, colour in PARTS.items()]
        curves += [Curve("inertial", inertial[:, joint], dash="dash")] if v.elbow == "free" else []
        return Plot(name, "N·m", [*curves, Curve("total", total[:, joint], dash="dot")])

    parts: list[Term | str] = [Term("M(q) q̈", inertial, "inertial")]
    for name, colour in PARTS.items():
        parts += ["+", Term(text(f"labels.{name}_term"), split[name], colour)]
    elbow, torque_parts = np.degrees(motion.q[:, 1]), {name: split[name] for name in PARTS} | {"total": total}
    facts = {f"{name}{i + 1}": np.abs(x[:, i]).max() for name, x in torque_parts.items() for i in (0, 1)}
    facts |= {"net_force": np.linalg.norm(sum(split[f"{name}_force"] for name in PARTS), axis=1).max()}
    facts |= {"elbow_low": elbow.min(), "elbow_early": elbow[15], "t_early": motion.t[15]}
    return Run(
        motion.t,
        [_arm_view(v, text, arm, motion, split)],
        [
            [_energy_plot(motion)],
            [panels.mass_plot(terms["M"])],
            [torques("torque", 0)],
            [torques("elbow_torque", 1)],
        ],
        [Equation("split", [*parts, "=", Term("τ", total)], "N·m"), panels.motion_equation(terms, motion.qdd)],
        [Readout("elbow_angle", panels.wrapped(elbow), "°", 3)],
        [text("notes.arm")],
        motion.balance,
        facts,
        {"q1 (deg)": np.degrees(motion.q[:, 0]), "q2 (deg)": elbow, "qd2 (rad/s)": motion.qd[:, 1]},
    )


def _carrier(v: Values, R: Array | None = None) -> list[Shape]:
    """The table or the rod, turned by R if that is given."""
    placed: dict[str, Any] = {} if R is None else {"R": R, "origin": np.zeros((len(R), 2))}
    if v.system == "bead":
        rod = Line([(0, 0), (ROD_LENGTH, 0)], 5, colour="grey", **placed)
        swept: list[Shape] = [Line(circle(ROD_LENGTH), 1, "dot", colour="faint")] if placed else []
        return [*swept, rod, Dot(SHOULDER, 10)]
    spokes = TABLE_RADIUS * np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
    return [
        Line(circle(TABLE_RADIUS), 1.5, fill=True, colour="faint", opacity=0.4),
        Line(spokes, 1, run=2, colour="faint", **placed),
        # Named in one view only: the other's legend is full, and a second line would push its table out of level.
        Line([(v.x0, v.y0)], markers=11, colour="green", name="thrower" if placed else "", **placed),
    ]


def _two_views(v: Values, text: Text, motion: Motion, seen: dict[str, Array]) -> list[View]:
    R = turned(motion.q[:, 0])
    size, here = TABLE_RADIUS if v.system == "turntable" else ROD_LENGTH, seen["position"]
    there, scale = (
        np.einsum("nij,nj->ni", R, here),
        panels.arrow_scale(0.65 * size, seen["coriolis"], seen["centrifugal"]),
    )
    fixed = [*_carrier(v, R), Trail(there, _LONGEST, 2, colour="blue")]
    riding = [*_carrier(v), Trail(here, _LONGEST, 2, colour="blue")]
    riding += [Arrow(here, scale * seen[name], 4, colour=name, name=name) for name in ("coriolis", "centrifugal")]
    if v.system == "bead":
        push = -scale * seen["coriolis"]
        fixed.append(Arrow(there, np.einsum("nij,nj->ni", R, push), 4, colour="constraint", name="rod_force"))
        riding.append(Arrow(here, push, 4, colour="constraint"))
    else:
        throw = AIM_TIME * motion.qd[0, 1:]
        riding += [Arrow(here[0], throw, 2, colour="green")]
        riding += [Dot(here[0] + throw, 16, "circle-open", colour="green", handle="aim")]
    fixed.append(Dot(there, 15, colour="blue"))
    riding.append(Dot(here, 15, colour="blue", handle="puck"))
    # The rod stands still for its rider, so that view closes in on it.
    reach, centre = (0.8 * size, (0.7 * size, 0.0)) if v.system == "bead" else (1.04 * size, (0.0, 0.0))
    return [
        View(fixed, 1.04 * size, title=text("labels.fixed_frame")),
        View(riding, reach, centre, title=text("labels.rotating_frame")),
    ]


def _carried_run(v: Values, text: Text, model: Model, motion: Motion, terms: dict[str, Array]) -> Run:
    seen = numeric(rider_view, model)(motion.q, motion.qd)
    here, jacobi = seen["position"], seen["relative"] + seen["centrifugal_energy"]
    sizes = {name: np.linalg.norm(seen[name], axis=1) for name in ("coriolis", "centrifugal")}
    riding = [
        Curve("relative", seen["relative"], "sky"),
        Curve("centrifugal_energy", seen["centrifugal_energy"], "orange"),
    ]
    energies = [Curve("fixed_kinetic", seen["kinetic"], "kinetic"), *riding, Curve("jacobi", jacobi, "ink", "dash")]
    forces = Plot("forces", "N", [Curve(name, size) for name, size in sizes.items()])
    facts = {f"{name}_start": size[0] for name, size in sizes.items()} | {"coriolis_end": sizes["coriolis"][-1]}
    facts |= {"duration": motion.t[-1], "x_end": here[-1, 0], "r_end": np.hypot(*here[-1])}
    facts |= {"kinetic_change": np.ptp(seen["kinetic"]), "work": motion.balance.work[-1]}
    slots: list[list[Plot | Table]]
    if v.system == "bead":
        side, tau = -seen["coriolis"][:, 1], motion.tau[:, 0]
        mass = [Curve("turning_inertia", terms["M"][:, 0, 0])]
        slots = [
            [_energy_plot(motion), Plot("frame_energy", "J", energies)],
            [Plot("mass", "kg·m²", mass), forces],
            [panels.torque_plot("torque", terms, 0, ("coriolis",), label=text("plots.motor_torque"))],
        ]
        bridge: list[Term | str] = [Term("2mΩṙ", side, "constraint"), "×", Term("r", here[:, 0]), "="]
        bridge += [Term("τ", tau, "coriolis"), "│", Term("m r̈", v.m * motion.qdd[:, 1], "inertial"), "="]
        equations = [Equation("bridge", [*bridge, Term("mΩ²r", seen["centrifugal"][:, 0], "centrifugal")], "SI")]
        equations.append(panels.motion_equation(terms, motion.qdd, unit="N·m, N"))
        readouts = [Readout("rod_force", side, "N", 3)]
        facts |= {"torque_end": tau[-1], "speed_end": motion.qd[-1, 1]}
    else:
        position = Plot("position", "m", [Curve("x", here[:, 0], "blue"), Curve("y", here[:, 1], "green")])
        slots = [[Plot("energy", "J", energies)], [position], [forces]]
        newton: list[Term | str] = [Term("m a′", v.m * motion.qdd[:, 1:], "inertial"), "="]
        newton += [Term("−2m Ω×v′", seen["coriolis"], "coriolis"), "+"]
        equations = [Equation("rotating", [*newton, Term("−m Ω×(Ω×r)", seen["centrifugal"], "centrifugal")], "N")]
        readouts = []
    views, notes = _two_views(v, text, motion, seen), [text(f"notes.{v.system}")]
    columns: dict[str, ArrayLike] = {"x_rotating (m)": here[:, 0], "y_rotating (m)": here[:, 1]}
    return Run(motion.t, views, slots, equations, readouts, notes, motion.balance, facts, columns)


def run(v: Values, text: Text) -> Run:
    model, motion = motion_of(v)
    terms = numeric(torque_terms, model)(motion.q, motion.qd, motion.qdd)
    return (_arm_run if v.system == "arm" else _carried_run)(v, text, model, motion, terms)


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    if handle == "aim":
        x, y = point[0] - v.x0, point[1] - v.y0
        return {"throw": np.hypot(x, y) / AIM_TIME, "aim": np.degrees(np.arctan2(y, x))}
    if handle == "puck":
        return {"r0": point[0]} if v.system == "bead" else {"x0": point[0], "y0": point[1]}
    return dict(zip(("q1", "q2"), reach_for(v, point, v.q2), strict=True))


SCENE = Scene("coriolis", CONTROLS, run, pose)
