"""The arm's plots, tables and equation."""

import numpy as np

from dynamics.coriolis import coriolis
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.branching import branches, when
from pages.kit.drawing import Curve, Equation, Plot, Table, Term
from pages.kit.text import Text
from pages.lessons.two_link_arm.controls import Params, law_of
from pages.lessons.two_link_arm.model import Trial, estimated_force

TERMS = ("inertial", "coriolis", "centrifugal", "gravity", "friction", "external")
_JOINTS = ["1", "2"]
Slots = list[list[Plot | Table]]


def _mass_table(trial: Trial) -> Table:
    return Table("matrix", "kg·m²", trial.terms["M"], _JOINTS, _JOINTS, heat=True)


def jacobian_table(trial: Trial) -> Table:
    return Table("jacobian", "m", trial.pose.J, ["x", "y"], _JOINTS)


def coupling(M: Array) -> float:
    """The largest share that the off-diagonal entry has in M, over a run."""
    return (np.abs(M[:, 0, 1]) / np.sqrt(M[:, 0, 0] * M[:, 1, 1])).max()


def determinant(J: Array) -> Array:
    return J[:, 0, 0] * J[:, 1, 1] - J[:, 0, 1] * J[:, 1, 0]


def force_plot(force: Array, estimate: Array) -> Plot:
    curves = []
    for i, (axis, colour) in enumerate((("x", "first"), ("y", "second"))):
        curves.append(Curve(f"F{axis}", force[:, i], colour, "dot", folds=False))
        curves.append(Curve(f"F{axis}_estimated", np.round(estimate[:, i], 5), colour, folds=False))
    return Plot("observed", "N", curves)


def _motion_panels(p: Params, trial: Trial) -> list[Plot | Table]:
    energy = panels.energy_plot(trial.motion.balance)
    q1, q2 = np.degrees(trial.motion.q).T
    wrap = 360 if p.live else 0
    angles = Plot("angles", "°", [Curve("q1", q1, "first", wrap=wrap), Curve("q2", q2, "second", wrap=wrap)])
    velocities, accelerations = (
        Plot(name, unit, [Curve("shoulder", x[:, 0], "first"), Curve("elbow", x[:, 1], "second")])
        for name, unit, x in (("velocities", "rad/s", trial.motion.qd), ("accelerations", "rad/s²", trial.motion.qdd))
    )
    if p.motion == "reach":
        return [velocities, angles, energy]
    if not p.live and law_of(p) in ("ideal", "manual"):
        return [energy, angles, velocities, accelerations]
    q1_desired, q2_desired = np.degrees(trial.q_desired).T
    angles.curves.append(Curve("q1_desired", q1_desired, "first", "dash"))
    angles.curves.append(Curve("q2_desired", q2_desired, "second", "dash"))
    error = Plot("error", "mm", [Curve("tip_error", np.round(trial.tip_error, 6), "error")])  # finer is noise
    first: list[Plot | Table] = []
    for _, chosen in branches(law_of(p), ["observer"]):
        first += when(chosen, force_plot(trial.force, estimated_force(p, trial.motion)))
    return [*first, energy, error, angles] if p.live or law_of(p) == "off" else [*first, error, energy, angles]


def plots_of(p: Params, trial: Trial) -> Slots:
    inertia: list[Plot | Table] = [panels.mass_plot(trial.terms["M"])]
    inertia.append(jacobian_table(trial) if p.live else _mass_table(trial))
    return [
        _motion_panels(p, trial),
        [jacobian_table(trial), inertia[0]] if p.motion == "reach" else inertia,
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
    state: list[Term | str] = [Term("q (°)", np.degrees(motion.q), "guide"), Term("q̇ (rad/s)", motion.qd, "guide")]
    equation.parts = [*state, "│", *equation.parts]
    return equation
