"""The plots and the equations: the arm's, and then the puck's and the bead's."""

import numpy as np

from dynamics.tracing import Array
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.drawing import Curve, Dash, Equation, Plot, Table, Term
from pages.kit.mechanism import Samples
from pages.kit.text import Text
from pages.lessons.coriolis.controls import Spinning
from pages.lessons.coriolis.model import INERTIAL_FORCES, PARTS

_DASHES: dict[str, Dash] = {"first_squared": "solid", "second_squared": "dash", "product": "solid"}


def arm_slots(p: Spinning, samples: Samples, split: dict[str, Array]) -> list[list[Plot | Table]]:
    terms = samples.terms

    def torques(name: str, joint: int) -> Plot:
        curves = [Curve(part, split[part][:, joint], colour, _DASHES[part]) for part, colour in PARTS.items()]
        curves += when(p.live or p.elbow == "free", Curve("inertial", terms["inertial"][:, joint]))
        curves += when(p.live, Curve("friction", terms["friction"][:, joint]))
        curves += panels.supply_curves(terms, joint)
        return Plot(name, "N·m", curves)

    return [
        [panels.energy_plot(samples.motion.balance)],
        [panels.mass_plot(terms["M"])],
        [torques("torque", 0)],
        [torques("elbow_torque", 1)],
    ]


def arm_equations(p: Spinning, text: Text, samples: Samples, split: dict[str, Array]) -> list[Equation]:
    terms = samples.terms
    parts: list[Term | str] = [Term("M(q) q̈", terms["inertial"], "inertial", "inertial")]
    for name, colour in PARTS.items():
        parts += ["+", Term(text(f"labels.{name}_term"), split[name], colour, name)]
    if p.live:
        parts += ["+", Term("τ_f", terms["friction"], "friction", "friction")]
    return [
        Equation("split", [*parts, "=", *panels.right_side(terms)], "N·m"),
        panels.motion_equation(terms, samples.motion.qdd, ("friction",) if p.live else ()),
    ]


def carrier_slots(p: Spinning, text: Text, samples: Samples, seen: dict[str, Array]) -> list[list[Plot | Table]]:
    x, y = seen["position"].T
    position = Plot("position", "m", [Curve("x", x, "first"), Curve("y", y, "second")])
    distance = Plot("distance", "m", [Curve("r", np.hypot(x, y), "first")])
    sizes = {name: np.linalg.norm(seen[name], axis=1) for name in INERTIAL_FORCES if name in seen}
    forces = Plot("forces", "N", [Curve(name, size, INERTIAL_FORCES[name]) for name, size in sizes.items()])
    mass = Plot("mass", "kg·m²", [Curve("turning_inertia", samples.terms["M"][:, 0, 0])])
    kinds = ("inertial", "coriolis") if p.live or p.on_table else ("coriolis",)
    torque = panels.torque_plot("torque", samples.terms, 0, kinds, label=text("plots.motor_torque"))
    in_both_frames = [
        Curve("fixed_kinetic", seen["kinetic"], "kinetic"),
        Curve("relative", seen["relative"], "kinetic", "dot"),
        Curve("centrifugal_energy", seen["centrifugal_energy"], "centrifugal"),
        Curve("jacobi", seen["relative"] + seen["centrifugal_energy"], "ink", "dash"),
    ]
    energies: list[Plot | Table]
    if p.on_table and not p.live:  # nothing does work on that puck, so its balance would be a flat line
        energies = [Plot("energy", "J", in_both_frames)]
    else:
        energies = [panels.energy_plot(samples.motion.balance), Plot("frame_energy", "J", in_both_frames)]
    return [[forces, position], energies, [mass, distance], [torque]]


def _in_the_rotating_frame(p: Spinning, samples: Samples, seen: dict[str, Array]) -> Equation:
    """Newton's law as a rider writes it."""
    qdd = samples.motion.qdd
    acceleration = qdd[:, 1:] if p.on_table else qdd[:, 1:] * (1, 0)
    parts: list[Term | str] = [Term("m a′", p.m * acceleration, "inertial", "relative_acceleration"), "="]
    parts += [Term("−2m Ω×v′", seen["coriolis"], "coriolis", "coriolis")]
    parts += ["+", Term("−m Ω×(Ω×r)", seen["centrifugal"], "centrifugal", "centrifugal")]
    if not p.on_table:
        parts += ["+", Term("N", seen["rod_force"], "constraint", "rod_force")]
    if p.live:
        parts += ["+", Term("−m (dΩ/dt)×r", seen["euler"], INERTIAL_FORCES["euler"], "euler", folds=False)]
        parts += ["+", Term("F", seen["hand"], "hand", "hand_on_puck", ("hand", "hand_work"), folds=False)]
    return Equation("rotating", parts, "N")


def carrier_equations(p: Spinning, samples: Samples, seen: dict[str, Array]) -> list[Equation]:
    if p.on_table:
        return [_in_the_rotating_frame(p, samples, seen)]
    motion = samples.motion
    lagrange = panels.motion_equation(samples.terms, motion.qdd, unit="N·m, N")
    if p.live:  # the bridge holds only at a steady speed, with no hand
        return [_in_the_rotating_frame(p, samples, seen), lagrange]
    across: list[Term | str] = [Term("2mΩṙ", seen["rod_force"][:, 1], "constraint", "rod_force"), "×"]
    across += [Term("r", motion.q[:, 1]), "=", Term("τ", motion.tau[:, 0], "total", "total")]
    along: list[Term | str] = [Term("m r̈", p.m * motion.qdd[:, 1], "inertial", "relative_acceleration"), "="]
    along.append(Term("mΩ²r", seen["centrifugal"][:, 0], "centrifugal", "centrifugal"))
    return [Equation("bridge", [*across, "│", *along], "SI"), lagrange]
