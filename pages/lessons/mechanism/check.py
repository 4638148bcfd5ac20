"""The tab in which a typed entry of M, C q̇ or G is marked."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import streamlit as st
import sympy as sp

from dynamics import InputError
from dynamics.builder import answers
from dynamics.builder.cells import token_of
from dynamics.builder.equations import equations_of
from dynamics.builder.table import MechanismTable, read_table
from dynamics.builder.worker import in_worker
from dynamics.formulas.expression import evaluate
from dynamics.formulas.latex import latex
from dynamics.formulas.marking import Mark, mark
from pages.kit.context import Context
from pages.kit.for_tabs import symbolic
from pages.kit.panels import SUBSCRIPTS
from pages.kit.text import literal
from pages.lessons.mechanism import written
from pages.lessons.mechanism.controls import table_of
from pages.lessons.mechanism.model import model_of

_MOST_TERMS = 40


def _true_terms(source: str, entry: str) -> list[tuple[str, Any]]:
    """The right answer's terms with their values, if it is short enough to be written out."""
    table, found = read_table(source), equations_of(source)
    place = [int(digit) - 1 for digit in entry[1:]]
    whole = found.C * found.qd if entry[0] == "h" else getattr(found, entry[0])
    formula = whole[tuple(place) if entry[0] == "M" else place[0]]
    if len(str(formula)) > 50 * _MOST_TERMS:
        return []
    given, _ = answers.samples(table)
    terms = sp.Add.make_args(sp.expand(formula))[:_MOST_TERMS]
    rows = [dict(zip(given, row, strict=True)) for row in zip(*given.values(), strict=True)]

    def values(term: Any) -> Any:
        return np.array([float(term.xreplace({x: row[token_of(x.name)] for x in term.free_symbols})) for row in rows])

    return [(symbolic.latex(written.typeset(term)), values(term)) for term in terms]


def marked(table: MechanismTable, entry: str, typed: str) -> tuple[Mark, str]:
    """The mark, and the formula as it was read. Raises `InputError` if it cannot be read."""
    tree = answers.read_answer(table, typed)
    given, true = answers.samples(table)
    answer = evaluate(tree, given)
    found = mark(answer, true[entry])
    if found.code == "wrong":
        with suppress(InputError):
            found = mark(answer, true[entry], terms=in_worker(_true_terms, table.source, entry))
    return found, latex(tree)


def _label(entry: str) -> str:
    return re.sub("^h", "(C q̇)", entry).translate(SUBSCRIPTS)


def check(context: Context) -> None:
    text = context.text
    table, model = table_of(context.values), model_of(context.values)
    st.markdown(text("check.intro"))
    st.caption(text("check.typing", names=literal(", ".join(table.names)) or "–"))
    with st.form("check"), st.container(horizontal=True, vertical_alignment="bottom"):
        entry = st.selectbox(
            text("check.entry"), answers.entry_names(model.nv), format_func=_label, width=130, key="entry"
        )
        typed = st.text_input(text("check.yours"), key="answer")
        st.form_submit_button(text("check.button"), type="primary")
    if not typed.strip():
        return
    (code, term), read_as = marked(table, entry, typed)
    st.markdown(f"{text('check.read_as')} {_label(entry)} $= {read_as}$")
    if code == "right":
        st.success(text("slips.right"))
    else:
        st.warning(text(f"slips.{code}") + (f" ${term}$" if term else ""))
