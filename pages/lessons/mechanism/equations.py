"""The Equations tab: the results as a textbook prints them, the steps that lead to them, and ways to take them away."""

from contextlib import suppress

import numpy as np
import streamlit as st
import sympy as sp

from dynamics import InputError
from dynamics.builder.table import MechanismTable
from dynamics.builder.urdf import shortcomings, write_urdf
from dynamics.builder.worker import in_worker
from dynamics.equations import torque_terms
from dynamics.model import Model
from dynamics.tracing import numeric
from pages.kit.context import Context
from pages.kit.for_tabs import symbolic
from pages.kit.text import Text, literal
from pages.lessons.mechanism import printed, written
from pages.lessons.mechanism.controls import Params, table_of
from pages.lessons.mechanism.model import each_joint, ends_of, model_of, start_of


def _show(text: Text, lines: list[printed.PrintedLine]) -> None:
    if not lines:
        st.markdown(text("equations.too_long_to_show"))
    for left, latex in lines:
        if latex:
            st.latex(latex)
        else:
            st.markdown(f"${left}$: {text('equations.too_long_to_show')}")


def _code(text: Text, table: MechanismTable, kind: str) -> None:
    try:
        code = in_worker(written.code, table.source, kind)
    except InputError as error:
        st.info(literal(text.error(error)))
        return
    _, language = written.FORMATS[kind]
    st.code(code, language if len(code) < 20_000 else None, height=300 if len(code) > 1500 else "content")


def _changes(text: Text, table: MechanismTable) -> None:
    """Which entries differ from those of the table before, as after an axis is reversed."""
    seen = st.session_state.setdefault("mechanism:seen", [])
    if not seen or seen[-1] != table:
        seen[:] = [*seen[-1:], table]
    earlier = seen[0]
    alike = (earlier.names, earlier.description.coordinates) == (table.names, table.description.coordinates)
    if earlier == table or not alike:
        return
    with suppress(InputError):
        if groups := in_worker(printed.changes, earlier.source, table.source):
            lines = [text(f"equations.{kind}") + " $" + ",\\ ".join(of) + "$" for kind, of in groups.items() if of]
            st.info("\n\n".join(lines) or text("equations.unchanged"))


def _results(text: Text, results: dict[str, list[printed.PrintedLine]]) -> None:
    extra = "".join(rf" + \{name}" for name in ("tau_k", "tau_f") if name in results)
    right = "".join(term for name, term in (("Q", " + Q"), ("Phi", r" + \Phi_q^T \lambda")) if name in results)
    st.latex(rf"M(q)\,\ddot q + C(q, \dot q)\,\dot q + G(q){extra} = \tau{right}")
    for name, lines in results.items():
        st.markdown(text(f"equations.{name}"))
        _show(text, lines)


def _steps(text: Text, table: MechanismTable) -> None:
    st.markdown(text("equations.steps_intro"))
    for number, name in enumerate(printed.STEPS, 1):
        fold = st.expander(f"{number} · {text(f'equations.steps.{name}')}", key=f"step-{name}", on_change="rerun")
        if not fold.open:
            continue
        with fold:
            st.markdown(text(f"equations.how.{name}"))
            try:
                _show(text, in_worker(printed.step, table.source, name, table.form == "planar"))
            except InputError:
                _show(text, [])


def _regressor(text: Text, table: MechanismTable) -> None:
    fold = st.expander(text("equations.regressor"), key="regressor", on_change="rerun")
    if not fold.open:
        return
    with fold:
        try:
            lines = in_worker(printed.regression, table.source)
        except InputError as error:
            st.info(literal(text.error(error)))
            return
        st.markdown(text("equations.regressor_how"))
        _show(text, lines)


def _urdf(context: Context, model: Model) -> None:
    """A file that would lack something is written only after the visitor has read what."""
    text = context.text
    file = (write_urdf(model, ends_of(context.values, model)[-1]), "mechanism.urdf", "application/xml")
    lacking = shortcomings(model)
    if not lacking:
        st.download_button(text("equations.urdf"), *file, on_click="ignore")
        return
    with st.popover(text("equations.urdf"), key="urdf-question"):
        for name in lacking:
            st.markdown(text(f"equations.lacks.{name}", g=float(np.linalg.norm(model.gravity))))
        st.download_button(text("equations.urdf_anyway"), *file, on_click="ignore")


def _numbers(context: Context, model: Model) -> None:
    p = context.values
    terms = numeric(torque_terms, model)(start_of(p), each_joint(p, "qd{}"), each_joint(p, "qdd{}"))
    st.markdown(context.text("equations.in_numbers"))
    shown = {
        "M": terms["M"],
        r"C\dot q": terms["coriolis"] + terms["centrifugal"],
        "G": terms["gravity"] + terms.get("carried", 0),
    }
    for name, values in shown.items():
        st.latex(f"{name} = {symbolic.latex(sp.Matrix(values.round(12).tolist()))}")


def equations(context: Context) -> None:
    text, p = context.text, context.values
    table, model = table_of(p), model_of(p)
    tools = st.container(horizontal=True, vertical_alignment="center")
    with tools:
        _urdf(context, model)
    try:
        results = in_worker(printed.results, table.source)
    except InputError as error:
        st.info(literal(text.error(error)))
        _numbers(context, model)
        return
    tools.markdown(text("equations.copy_as"), width="content")
    chosen = tools.pills(text("equations.copy_as"), list(written.FORMATS), label_visibility="collapsed", key="format")
    if chosen:
        _code(text, table, chosen)
    _changes(text, table)
    if model.prescribed:
        st.markdown(text("equations.prescribed"))
    _results(text, results)
    _regressor(text, table)
    _steps(text, table)


def formulas(p: Params) -> list[str]:
    """The results in LaTeX, an entry a line, for the static site."""
    return in_worker(printed.every_entry, table_of(p).source)
