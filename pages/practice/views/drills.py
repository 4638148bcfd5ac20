"""One calculation at a time, with fresh numbers."""

import random
from dataclasses import dataclass

import streamlit as st

from dynamics import InputError
from pages.kit.text import Text, literal
from pages.practice.catalogue import DRILLS
from pages.practice.drills import MAX_SEED, Problem, draw
from pages.practice.mock import drill_item, next_drills
from pages.practice.views import common

_KEY = "interview:attempt"


@dataclass
class Attempt:
    choice: str  # a kind, or "" for a mix
    problem: Problem
    number: int
    typed: str | None = None
    counted: bool = False  # only the first answer counts towards progress
    revealed: bool = False

    def count(self, right: bool) -> None:
        if not self.counted:
            common.keeper().record(drill_item(self.problem.kind), right)
        self.counted = True


def _deal(choice: str) -> None:
    last, rng = st.session_state.get(_KEY), random.Random()
    needed = [kind for kind in next_drills(common.keeper().progress, rng) if not last or kind != last.problem.kind]
    problem = draw(choice or needed[0], rng.randint(1, MAX_SEED))
    st.session_state[_KEY] = Attempt(choice, problem, last.number + 1 if last else 0)


def _check(attempt: Attempt, key: str) -> None:
    attempt.typed = typed = st.session_state[key]
    try:
        right = attempt.problem.mark(typed) == "right"
    except InputError:  # shown below the field, and not counted
        return
    attempt.count(right)
    attempt.revealed |= right


def _reveal(attempt: Attempt) -> None:
    attempt.count(False)
    attempt.revealed = True


def show(text: Text) -> None:
    kinds = {"": text("choose.mixed")} | {kind: text(f"drill.{kind}.title") for kind in DRILLS}
    with st.container(horizontal=True):
        choice = common.choose(st.selectbox, text, "drill", kinds, width=340)
        label = text("drills.again" if choice else "drills.next")
        st.button(label, "next-drill", icon=":material/refresh:", on_click=_deal, args=(choice,))
    if _KEY not in st.session_state or st.session_state[_KEY].choice != choice:
        _deal(choice)
    attempt = st.session_state[_KEY]
    problem, key = attempt.problem, f"typed-drill-{attempt.number}"

    with st.form("drill"):
        st.markdown(f"**{kinds[problem.kind]}**")
        common.statement(text, problem)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = common.answer_label(text, problem)
            st.text_input(label, attempt.typed or "", key=key, autocomplete="off", width=300)
            st.form_submit_button(text("drills.check"), type="primary", on_click=_check, args=(attempt, key))
            st.form_submit_button(text("drills.reveal"), on_click=_reveal, args=(attempt,))
        st.caption(text("drills.hint"))
    if attempt.typed is not None:
        try:
            common.verdict(text, problem.mark(attempt.typed))
        except InputError as error:
            st.error(literal(text.error(error)))
    if attempt.revealed:
        common.solution(text, problem)
