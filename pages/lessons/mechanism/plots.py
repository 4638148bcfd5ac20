"""The plots, tables and equations of a mechanism with any number of joints."""

import numpy as np

from dynamics.coriolis import coriolis
from dynamics.kinematics import geometric_jacobian
from dynamics.model import Model
from dynamics.simulation import Motion
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.drawing import Curve, Equation, Plot, Table, Term
from pages.kit.palette import nth
from pages.kit.text import Text
from pages.lessons.mechanism.controls import Params, table_of, turning
from pages.lessons.mechanism.model import ends_of

TERMS = ("inertial", "coriolis", "centrifugal", "gravity", "spring", "friction")
MOST_ROWS = 3  # of an equation that is shown whole
Slot = list[Plot | Table]


def units_of(p: Params, revolute: str, prismatic: str) -> list[str]:
    return [revolute if turns else prismatic for turns in turning(table_of(p))]


def unit_of(p: Params, revolute: str, prismatic: str) -> str:
    return ", ".join(dict.fromkeys(units_of(p, revolute, prismatic)))


def numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}{i + 1}".translate(panels.SUBSCRIPTS) for i in range(count)]


def _mass_unit(p: Params) -> str:
    return "kg·m²" if all(turning(table_of(p))) else "SI"


def mass_slot(p: Params, M: Array, text: Text) -> Slot:
    n = M.shape[-1]
    table = Table("matrix", _mass_unit(p), M, numbered("q", n), numbered("q", n), heat=True, label=text("plots.mass"))
    return [table] if n > MOST_ROWS else [panels.mass_plot(M, _mass_unit(p))]


def position_slot(p: Params, q: Array, text: Text) -> Slot:
    """A plot of the angles and one of the travels, if there are any."""
    labels = numbered("q", q.shape[-1])
    turns = turning(table_of(p))
    angles = [
        Curve(f"q{i + 1}", panels.wrapped(np.degrees(q[:, i])), nth(i), label=labels[i], wrap=360)
        for i in np.flatnonzero(turns).tolist()
    ]
    travels = [Curve(f"q{i + 1}", q[:, i], nth(i), label=labels[i]) for i, revolute in enumerate(turns) if not revolute]
    return [plot for plot in (Plot("angles", "°", angles), Plot("travels", "m", travels)) if plot.curves]


def torque_name(joint: int) -> str:
    return f"torque{joint + 1}" if joint else "torque"


def joint_equations(p: Params, terms: dict[str, Array], text: Text) -> list[Equation]:
    """One row of the equation at a time, for a mechanism whose whole equation would not fit."""
    left = {"inertial": "M q̈", "velocity": "C q̇", "gravity": "G", "spring": "τ_k", "friction": "τ_f"}
    terms = terms | {"velocity": terms["coriolis"] + terms["centrifugal"]}
    equations = []
    for i, unit in enumerate(units_of(p, "N·m", "N")):
        parts: list[Term | str] = []
        for name, symbol in left.items():
            lights = ("coriolis", "centrifugal") if name == "velocity" else ()
            parts += ["+", Term(symbol, terms[name][:, i], name, name, lights)]
        parts += ["=", *panels.right_side({name: term[:, i] for name, term in terms.items()})]
        equations.append(Equation(f"joint{i + 1}", parts[1:], unit, text("words.joint", number=i + 1)))
    return equations


def state_slots(p: Params, model: Model, motion: Motion, terms: dict[str, Array], text: Text) -> list[Slot]:
    """For one instant: what a hand calculation passes through on its way to τ."""
    n = model.nv
    joints = numbered("q", n)
    C = numeric(coriolis, model)(motion.q, motion.qd).reshape(-1, n, n)
    J = numeric(geometric_jacobian, model, n - 1, ends_of(p, model)[-1])(motion.q).reshape(-1, 6, n)
    rows = [0, 1, 5] if table_of(p).form == "planar" else list(range(6))
    headings = [["v_x", "v_y", "v_z", "ω_x", "ω_y", "ω_z"][row] for row in rows]
    names = (*TERMS, "total")
    split = np.stack([terms[name] for name in names], axis=-1)
    return [
        [Table("terms", unit_of(p, "N·m", "N"), split, numbered("τ", n), [text(f"labels.{name}") for name in names])],
        [Table("matrix", _mass_unit(p), terms["M"], joints, joints, label=text("plots.mass"))],
        [Table("christoffel", "SI", C, joints, joints), Table("jacobian", "SI", J[:, rows], headings, joints)],
    ]
