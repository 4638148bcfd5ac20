"""The arm's plots, tables and equation."""

import numpy as np

from dynamics.coriolis import coriolis
from dynamics.tracing import numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Equation, Plot, Table, Term
from pages.kit.text import Text
from pages.lessons.two_link_arm.controls import LAWS, law_of
from pages.lessons.two_link_arm.model import Trial

TERMS = ("inertial", "coriolis", "centrifugal", "gravity", "friction", "external")
_JOINTS = ["1", "2"]
Slots = list[list[Plot | Table]]


def _mass_table(trial: Trial) -> Table:
    return Table("matrix", "kg·m²", trial.terms["M"], _JOINTS, _JOINTS, heat=True)


def _motion_panels(v: Values, trial: Trial) -> list[Plot | Table]:
    energy = panels.energy_plot(trial.motion.balance)
    q1, q2 = np.degrees(trial.motion.q).T
    angles = Plot("angles", "°", [Curve("q1", q1, "blue"), Curve("q2", q2, "orange")])
    if law_of(v) in ("ideal", "manual"):
        return [energy, angles]
    q1_desired, q2_desired = np.degrees(trial.q_desired).T
    angles.curves.append(Curve("q1_desired", q1_desired, "blue", "dash"))
    angles.curves.append(Curve("q2_desired", q2_desired, "orange", "dash"))
    error = Plot("error", "mm", [Curve("tip_error", np.round(trial.tip_error, 6), "red")])  # below that is the solver's
    return [error, energy, angles] if law_of(v) in LAWS else [energy, error, angles]


def plots_of(v: Values, trial: Trial) -> Slots:
    return [
        _motion_panels(v, trial),
        [panels.mass_plot(trial.terms["M"]), _mass_table(trial)],
        [panels.torque_plot("torque", trial.terms, 0, TERMS)],
        [panels.torque_plot("elbow_torque", trial.terms, 1, TERMS)],
    ]


def tables_of(trial: Trial, text: Text) -> Slots:
    """For one typed state: what a hand calculation passes through on its way to τ."""
    terms = trial.terms
    C = numeric(coriolis, trial.arm)(trial.motion.q, trial.motion.qd)
    split = np.stack([terms["inertial"], terms["coriolis"], terms["centrifugal"], terms["gravity"]], axis=-1)
    headings = [text(f"labels.{name}") for name in ("inertial", "coriolis", "centrifugal", "gravity")]
    return [
        [Table("matrix", "kg·m²", terms["M"], _JOINTS, _JOINTS, label=text("plots.mass"))],
        [Table("christoffel", "kg·m²/s", C, _JOINTS, _JOINTS)],
        [Table("terms", "N·m", split, ["τ₁", "τ₂"], headings)],
        [Table("jacobian", "m", trial.pose.J, ["x", "y"], _JOINTS)],
    ]


def equation_of(trial: Trial) -> Equation:
    """The equation of motion, after the state at which it is evaluated."""
    motion = trial.motion
    equation = panels.motion_equation(trial.terms, motion.qdd, ("friction", "external"))
    state: list[Term | str] = [Term("q (°)", np.degrees(motion.q), "grey"), Term("q̇ (rad/s)", motion.qd, "grey")]
    equation.parts = [*state, "│", *equation.parts]
    return equation
