"""The arm's plots, tables and equation."""

import numpy as np

from dynamics.coriolis import coriolis
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Equation, Plot, Table, Term
from pages.kit.text import Text
from pages.lessons.two_link_arm.controls import LAWS, law_of
from pages.lessons.two_link_arm.model import Trial, estimated_force

TERMS = ("inertial", "coriolis", "centrifugal", "gravity", "friction", "external")
_JOINTS = ["1", "2"]
Slots = list[list[Plot | Table]]


def _mass_table(trial: Trial) -> Table:
    return Table("matrix", "kg·m²", trial.terms["M"], _JOINTS, _JOINTS, heat=True)


def jacobian_table(trial: Trial) -> Table:
    return Table("jacobian", "m", trial.pose.J, ["x", "y"], _JOINTS)


def determinant(J: Array) -> Array:
    return J[:, 0, 0] * J[:, 1, 1] - J[:, 0, 1] * J[:, 1, 0]


def force_plot(force: Array, estimate: Array) -> Plot:
    curves = []
    for i, (axis, colour) in enumerate((("x", "blue"), ("y", "orange"))):
        curves.append(Curve(f"F{axis}", force[:, i], colour, "dot", folds=False))
        curves.append(Curve(f"F{axis}_estimated", np.round(estimate[:, i], 5), colour, folds=False))
    return Plot("observed", "N", curves)


def _motion_panels(v: Values, trial: Trial) -> list[Plot | Table]:
    energy = panels.energy_plot(trial.motion.balance)
    q1, q2 = np.degrees(trial.motion.q).T
    angles = Plot("angles", "°", [Curve("q1", q1, "blue"), Curve("q2", q2, "orange")])
    velocities, accelerations = (
        Plot(name, unit, [Curve("shoulder", x[:, 0], "blue"), Curve("elbow", x[:, 1], "orange")])
        for name, unit, x in (("velocities", "rad/s", trial.motion.qd), ("accelerations", "rad/s²", trial.motion.qdd))
    )
    if v.motion == "reach":
        return [velocities, angles, energy]
    if law_of(v) in ("ideal", "manual"):
        return [energy, angles, velocities, accelerations]
    q1_desired, q2_desired = np.degrees(trial.q_desired).T
    angles.curves.append(Curve("q1_desired", q1_desired, "blue", "dash"))
    angles.curves.append(Curve("q2_desired", q2_desired, "orange", "dash"))
    error = Plot("error", "mm", [Curve("tip_error", np.round(trial.tip_error, 6), "red")])  # below that is the solver's
    if law_of(v) == "observer":
        return [force_plot(trial.force, estimated_force(v, trial.motion)), error, energy]
    return [error, energy, angles] if law_of(v) in LAWS else [energy, error, angles]


def plots_of(v: Values, trial: Trial) -> Slots:
    inertia: list[Plot | Table] = [panels.mass_plot(trial.terms["M"]), _mass_table(trial)]
    return [
        _motion_panels(v, trial),
        [jacobian_table(trial), inertia[0]] if v.motion == "reach" else inertia,
        [panels.torque_plot("torque", trial.terms, 0, TERMS)],
        [panels.torque_plot("elbow_torque", trial.terms, 1, TERMS)],
    ]


def tables_of(trial: Trial, text: Text) -> Slots:
    """For one typed state: what a hand calculation passes through on its way to τ."""
    terms = trial.terms
    C = numeric(coriolis, trial.arm)(trial.motion.q, trial.motion.qd)
    names = (*TERMS, "total")
    split = np.stack([terms[name] for name in names], axis=-1)
    headings = [text(f"labels.{name}") for name in names]
    return [
        [Table("matrix", "kg·m²", terms["M"], _JOINTS, _JOINTS, label=text("plots.mass"))],
        [Table("christoffel", "kg·m²/s", C, _JOINTS, _JOINTS)],
        [Table("terms", "N·m", split, ["τ₁", "τ₂"], headings)],
        [jacobian_table(trial)],
    ]


def equation_of(trial: Trial) -> Equation:
    """The equation of motion, after the state at which it is evaluated."""
    motion = trial.motion
    equation = panels.motion_equation(trial.terms, motion.qdd, ("friction", "external"))
    state: list[Term | str] = [Term("q (°)", np.degrees(motion.q), "grey"), Term("q̇ (rad/s)", motion.qd, "grey")]
    equation.parts = [*state, "│", *equation.parts]
    return equation
