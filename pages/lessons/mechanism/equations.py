"""The Equations tab: the results as a textbook prints them, the steps that lead to them, and ways to take them away."""

from typing import Any

import streamlit as st
import sympy as sp

from dynamics import InputError
from dynamics.builder.equations import Equations
from dynamics.builder.table import Table
from dynamics.builder.urdf import write_urdf
from dynamics.equations import torque_terms
from dynamics.model import Model
from dynamics.tracing import numeric
from pages.kit.context import Context
from pages.kit.controls import Values
from pages.kit.for_tabs import symbolic
from pages.kit.text import Text, literal
from pages.lessons.mechanism import written
from pages.lessons.mechanism.controls import table_of
from pages.lessons.mechanism.model import each_joint, ends_of, model_of, start_of

_LONGEST = 40  # terms of one formula that are still worth typesetting
_WIDEST = 260  # characters of LaTeX that fit on a line
_MOST_ON_A_LINE = 4


def _terms(expression: Any) -> int:
    return sum(len(node.args) for node in sp.preorder_traversal(expression) if node.is_Add)


def _line(text: Text, left: str, expression: Any) -> None:
    if _terms(expression) > 3 * _LONGEST or len(sp.Add.make_args(expression)) > _LONGEST:
        st.markdown(f"${left}$: {text('equations.too_long_to_show')}")
        return
    typeset = written.typeset(expression)
    widest = max(len(symbolic.latex(term)) for term in sp.Add.make_args(typeset))
    st.latex(symbolic.formula(left, typeset, per_line=min(max(_WIDEST // widest, 1), _MOST_ON_A_LINE)).symbols)


def _entries(name: str, matrix: Any) -> dict[str, Any]:
    """By their LaTeX names. M is symmetric, so half of it will do."""
    if matrix.cols == 1 and name not in "MCJ":
        return {f"{{{name}}}_{{{i + 1}}}": entry for i, entry in enumerate(matrix)}
    places = [(i, j) for i in range(matrix.rows) for j in range(matrix.cols) if name != "M" or i <= j]
    return {f"{name}_{{{i + 1}{j + 1}}}": matrix[i, j] for i, j in places}


def _matrix(text: Text, name: str, matrix: Any) -> None:
    if sum(map(_terms, matrix)) <= _LONGEST:
        typeset = written.typeset(matrix)
        if sum(max(len(symbolic.latex(entry)) for entry in typeset.col(j)) for j in range(matrix.cols)) <= _WIDEST:
            st.latex(f"{name} = {symbolic.latex(typeset)}")
            return
    for left, entry in _entries(name, matrix).items():
        _line(text, left, entry)


def _changes(text: Text, table: Table, found: Equations) -> None:
    """Which entries differ from those of the table before, as after an axis is reversed."""
    entries = _entries("M", found.M) | _entries("C", found.C) | _entries("G", found.G)
    seen = st.session_state.setdefault("mechanism:seen", [])
    if not seen or seen[-1][0] != table:
        seen[:] = [*seen[-1:], (table, entries)]
    earlier, before = seen[0]
    comparable = earlier != table and earlier.names == table.names and before.keys() == entries.keys()
    if not comparable or sum(map(_terms, entries.values())) > 10 * _LONGEST:
        return
    changed = [name for name, entry in entries.items() if entry != before[name]]
    flipped = [name for name in changed if sp.expand(entries[name] + before[name]) == 0]
    groups = {"flipped": flipped, "changed": [name for name in changed if name not in flipped]}
    lines = [text(f"equations.{kind}") + " $" + ",\\ ".join(names) + "$" for kind, names in groups.items() if names]
    st.info("\n\n".join(lines) or text("equations.unchanged"))


def _results(text: Text, found: Equations, parts: dict[str, Any]) -> None:
    extra = "".join(rf" + \{name}" for name in ("tau_k", "tau_f") if name in parts)
    st.latex(rf"M(q)\,\ddot q + C(q, \dot q)\,\dot q + G(q){extra} = \tau")
    for name, part in parts.items():
        st.markdown(text(f"equations.{name}"))
        if name in ("T", "V"):
            _line(text, name, part)
        else:
            _matrix(text, name.replace("tau", r"\tau"), part)
        if name == "V":
            _line(text, "L = T - V", found.T - found.V)


def _steps(text: Text, found: Equations, planar: bool) -> None:
    d = 2 if planar else 3
    centres = [centre[:d, :] for centre in found.centres]
    momenta = found.M * found.qd
    torques = found.M * found.qdd + found.C * found.qd + found.G + found.spring + found.friction
    numbers = range(1, len(centres) + 1)
    axes = "xyz"[:d]
    steps: dict[str, Any] = {
        "positions": lambda: {f"{axes[k]}_{i}": centres[i - 1][k] for i in numbers for k in range(d)},
        "velocities": lambda: {
            rf"\dot {axes[k]}_{i}": centres[i - 1].jacobian(found.q).row(k).dot(found.qd)
            for i in numbers
            for k in range(d)
        },
        "energies": lambda: {"T": found.T, "V": found.V},
        "momenta": lambda: {rf"\frac{{\partial L}}{{\partial \dot q_{i}}}": momenta[i - 1] for i in numbers},
        "slopes": lambda: {
            rf"\frac{{\partial L}}{{\partial q_{i}}}": (found.T - found.V).diff(found.q[i - 1]) for i in numbers
        },
        "torques": lambda: {rf"\tau_{i}": torques[i - 1] for i in numbers},
    }
    short = sum(map(_terms, found.M)) <= 3 * _LONGEST
    for number, (name, lines) in enumerate(steps.items(), 1):
        fold = st.expander(f"{number} · {text(f'equations.steps.{name}')}", key=f"step-{name}", on_change="rerun")
        if not fold.open:
            continue
        with fold:
            st.markdown(text(f"equations.how.{name}"))
            if not short and name not in ("positions", "velocities", "energies"):
                st.markdown(text("equations.too_long_to_show"))
                continue
            for left, expression in lines().items():
                _line(text, left, symbolic.collected(written.typeset(expression)) if short else expression)


def _numbers(context: Context, model: Model) -> None:
    v = context.values
    terms = numeric(torque_terms, model)(start_of(v), each_joint(v, "qd{}"), each_joint(v, "qdd{}"))
    st.markdown(context.text("equations.in_numbers"))
    shown = {"M": terms["M"], r"C\dot q": terms["coriolis"] + terms["centrifugal"], "G": terms["gravity"]}
    for name, values in shown.items():
        st.latex(f"{name} = {symbolic.latex(sp.Matrix(values.round(12).tolist()))}")


def equations(context: Context) -> None:
    text, v = context.text, context.values
    table, model = table_of(v), model_of(v)
    planar = table.form == "planar"
    tools = st.container(horizontal=True, vertical_alignment="center")
    urdf = write_urdf(model, ends_of(v, model)[-1])
    tools.download_button(text("equations.urdf"), urdf, "mechanism.urdf", "application/xml", on_click="ignore")
    if any(element.kind == "spring" for element in model.elements):
        st.caption(text("equations.no_springs"))
    try:
        found = written.equations_of(table, model)
    except InputError as error:
        st.info(literal(text.error(error)))
        _numbers(context, model)
        return
    parts = written.parts_of(found, planar)
    tools.markdown(text("equations.copy_as"), width="content")
    chosen = tools.pills(text("equations.copy_as"), list(written.FORMATS), label_visibility="collapsed", key="format")
    if chosen:
        write, language = written.FORMATS[chosen]
        code = write(parts, table.names, model.nv)
        st.code(code, language if len(code) < 20_000 else None, height=300 if len(code) > 1500 else "content")
    _changes(text, table, found)
    _results(text, found, parts)
    st.markdown(text("equations.steps_intro"))
    _steps(text, found, planar)


def formulas(v: Values) -> list[str]:
    """The results in LaTeX, an entry a line, for the static site."""
    table = table_of(v)
    lines: dict[str, Any] = {}
    for name, part in written.parts_of(written.equations_of(table, model_of(v)), table.form == "planar").items():
        lines |= {name: part} if name in ("T", "V") else _entries(name.replace("tau", r"\tau"), part)
    return [f"{left} = {symbolic.latex(written.typeset(right))}" for left, right in lines.items()]
