"""The plots, tables and equations of a mechanism with any number of joints."""

import re
from itertools import cycle
from typing import NamedTuple

import numpy as np

from dynamics.coriolis import coriolis
from dynamics.kinematics import geometric_jacobian
from dynamics.model import Model
from dynamics.tracing import Array, Expr
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.drawing import Curve, Equation, Plot, Table, Term
from pages.kit.palette import nth
from pages.kit.text import Text
from pages.lessons.mechanism.controls import Params, angles_of, rows_of, table_of, turning
from pages.lessons.mechanism.model import each_joint, ends_of
from pages.lessons.mechanism.samples import TimedSamples

TERMS = ("inertial", "coriolis", "centrifugal", "gravity", "spring", "friction")
MOST_ROWS = 3  # of an equation that is shown whole
Slot = list[Plot | Table]
_BLUR = 100.0  # rad/s: the angle of a faster spin would fill its plot
_FURTHER = ("compared", "third", "guide", "fifth", "sixth")
_COLOURS = {"torque": "compared", "force": "compared", "friction": "friction", "damper": "friction"}


def units_of(p: Params, revolute: str, prismatic: str) -> list[str]:
    return [revolute if turns else prismatic for turns in angles_of(p)]


def unit_of(p: Params, revolute: str, prismatic: str) -> str:
    return ", ".join(dict.fromkeys(units_of(p, revolute, prismatic)))


def numbered(stem: str, p: Params) -> list[str]:
    """For each coordinate, by its row."""
    return [f"{stem}{row}".translate(panels.SUBSCRIPTS) for row in rows_of(p)]


def counted(stem: str, count: int) -> list[str]:
    return [f"{stem}{i + 1}".translate(panels.SUBSCRIPTS) for i in range(count)]


def _parts(account: str) -> tuple[str, int]:
    """Of a name such as torque2."""
    kind, number = re.findall(r"\D+|\d+", account)
    return kind, int(number)


def _label(account: str, text: Text) -> str:
    if account == "constraint":
        return text("labels.constraint")
    kind, number = _parts(account)
    return text(f"accounts.{kind}", number=str(number).translate(panels.SUBSCRIPTS))


def _colour(account: str) -> str:
    return _COLOURS.get(account.rstrip("0123456789"), "constraint")


class Load(NamedTuple):
    """A force in world axes (N, 3), or else what acts across a `joint` (N,)."""

    name: str
    label: str
    colour: str
    value: Array
    joint: int | None


def loads_of(p: Params, samples: TimedSamples, text: Text) -> list[Load]:
    """The typed forces, what each joint with a position needs, and the pins' forces."""
    motion, values = samples.motion, dict(samples.sizes)
    if motion.needed is not None:
        values |= {f"position{joint + 1}": motion.needed[:, i] for i, joint in enumerate(samples.model.placed)}
    if motion.pin_forces is not None:
        values |= {f"pin{i + 1}": motion.pin_forces[:, i] for i in range(len(table_of(p).description.loops))}
    return [
        Load(name, _label(name, text), _colour(name), value, _parts(name)[1] - 1 if value.ndim == 1 else None)
        for name, value in values.items()
    ]


def load_plots(p: Params, samples: TimedSamples, text: Text) -> Slot:
    curves: dict[str, list[Curve]] = {"N": [], "N·m": []}
    for load in loads_of(p, samples, text):
        if load.joint is None:
            axes = enumerate("xy" if table_of(p).form == "planar" else "xyz")
            series = [(load.name + axis, load.value[:, i], f"{load.label}, {axis}") for i, axis in axes]
        else:
            series = [(load.name, load.value, load.label)]
        group = curves["N·m" if load.joint is not None and turning(table_of(p))[load.joint] else "N"]
        for name, y, label in series:
            group.append(Curve(name, y, nth(len(group)), label=label))
    plots = [Plot("forces", "N", curves["N"]), Plot("moments", "N·m", curves["N·m"])]
    return [plot for plot in plots if plot.curves]


def work_plots(samples: TimedSamples, text: Text) -> Slot:
    works = enumerate(samples.motion.works.items())
    curves = [Curve(name, work, nth(i), label=_label(name, text)) for i, (name, work) in works]
    return [Plot("works", "J", curves)] if curves else []


def _mass_unit(p: Params) -> str:
    return "kg·m²" if all(angles_of(p)) else "SI"


def mass_slot(p: Params, M: Array, text: Text) -> Slot:
    table = Table("matrix", _mass_unit(p), M, numbered("q", p), numbered("q", p), heat=True, label=text("plots.mass"))
    return [table] if M.shape[-1] > MOST_ROWS else [panels.mass_plot(M, _mass_unit(p))]


def position_slot(p: Params, q: Array) -> Slot:
    """A plot of the angles and one of the travels, if there are any."""
    angles: list[Curve] = []
    travels: list[Curve] = []
    slow = np.abs(each_joint(p, "qd{}")) < _BLUR
    for i, (row, label, turns) in enumerate(zip(rows_of(p), numbered("q", p), angles_of(p), strict=True)):
        if turns:
            curve = Curve(f"q{row}", panels.wrapped(np.degrees(q[:, i])), nth(row - 1), label=label, wrap=360)
            angles += when(slow[i] | np.logical_not((slow & np.array(angles_of(p))).any()), curve)
        else:
            travels.append(Curve(f"q{row}", q[:, i], nth(row - 1), label=label))
    return [plot for plot in (Plot("angles", "°", angles), Plot("travels", "m", travels)) if plot.curves]


def torque_name(joint: int) -> str:
    return f"torque{joint + 1}" if joint else "torque"


def _needs(samples: TimedSamples) -> dict[str, Array]:
    """The terms that add up to what the motors supply."""
    own = {name: samples.terms[name] for name in (*TERMS, "carried") if name in samples.terms}
    return own | {name: -term for name, term in samples.applied.items()}


def _need_label(name: str, samples: TimedSamples, text: Text) -> str:
    return f"− {_label(name, text)}" if name in samples.applied else text(f"labels.{name}")


def _reaches(name: str, row: int, model: Model) -> bool:
    """Unless joints are coupled, what acts across one of them has no term at another."""
    return bool(model.placed) or not name.startswith(("torque", "friction")) or _parts(name)[1] == row


def torque_slot(p: Params, samples: TimedSamples, text: Text) -> Slot:
    plots: Slot = []
    needs = _needs(samples)
    for i, (row, unit) in enumerate(zip(rows_of(p), units_of(p, "N·m", "N"), strict=True)):
        curves = [Curve(name, needs[name][:, i]) for name in TERMS]
        further = [name for name in needs if name not in TERMS and _reaches(name, row, samples.model)]
        for name, colour in zip(further, cycle(_FURTHER)):
            curves.append(Curve(name, needs[name][:, i], colour, "dash", label=_need_label(name, samples, text)))
        curves += panels.supply_curves(samples.terms, i)
        plots.append(Plot(torque_name(i), unit, curves, label=text("words.joint", number=row)))
    return plots


def _applied_terms(samples: TimedSamples, text: Text, row: slice | int) -> list[Term | str]:
    parts: list[Term | str] = []
    for name, value in samples.applied.items():
        kind, number = ("constraint", 0) if name == "constraint" else _parts(name)
        symbol = text(f"symbols_of.{kind}", number=str(number).translate(panels.SUBSCRIPTS))
        parts += ["+", Term(symbol, value[:, row], _colour(name), f"typed_{kind}", (name, f"{kind}_arrow"))]
    return parts


def equations(p: Params, samples: TimedSamples, text: Text) -> list[Equation]:
    """The whole equation, or one row at a time if that would not fit. G includes a prescribed motion's part."""
    terms = samples.terms | {"gravity": samples.terms["gravity"] + samples.terms.get("carried", 0.0)}
    if samples.model.nv <= MOST_ROWS:
        whole = panels.motion_equation(terms, samples.motion.qdd, ("spring", "friction"), unit_of(p, "N·m", "N"))
        whole.parts += _applied_terms(samples, text, slice(None))
        return [whole]
    left = {"inertial": "M q̈", "velocity": "C q̇", "gravity": "G", "spring": "τ_k", "friction": "τ_f"}
    terms["velocity"] = terms["coriolis"] + terms["centrifugal"]
    rows = []
    for i, (row, unit) in enumerate(zip(rows_of(p), units_of(p, "N·m", "N"), strict=True)):
        parts: list[Term | str] = []
        for name, symbol in left.items():
            lights = ("coriolis", "centrifugal") if name == "velocity" else ()
            parts += ["+", Term(symbol, terms[name][:, i], name, name, lights)]
        parts += ["=", *panels.right_side({name: term[:, i] for name, term in terms.items()})]
        parts += _applied_terms(samples, text, i)
        rows.append(Equation(f"joint{i + 1}", parts[1:], unit, text("words.joint", number=row)))
    return rows


def _tip_jacobian(model: Model, tip: Expr, q: Expr) -> Expr:
    return geometric_jacobian(model, len(model.bodies) - 1, tip, q)


def state_slots(p: Params, samples: TimedSamples, text: Text) -> list[Slot]:
    """For one instant: what a hand calculation passes through on its way to τ."""
    model, motion, n = samples.model, samples.motion, samples.model.nv
    joints = numbered("q", p)
    C = samples.along(coriolis, motion.q, motion.qd).reshape(-1, n, n)
    J = samples.along(_tip_jacobian, ends_of(p, model)[-1], motion.q).reshape(-1, 6, n)
    rows = [0, 1, 5] if table_of(p).form == "planar" else list(range(6))
    headings = [["v_x", "v_y", "v_z", "ω_x", "ω_y", "ω_z"][row] for row in rows]
    split = _needs(samples) | {"total": samples.terms["total"]}
    names = [_need_label(name, samples, text) for name in split]
    return [
        [Table("terms", unit_of(p, "N·m", "N"), np.stack(list(split.values()), axis=-1), numbered("τ", p), names)],
        [Table("matrix", _mass_unit(p), samples.terms["M"], joints, joints, label=text("plots.mass"))],
        [Table("christoffel", "SI", C, joints, joints), Table("jacobian", "SI", J[:, rows], headings, joints)],
    ]
