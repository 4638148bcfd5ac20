"""One calculation at a time, with fresh numbers."""

import random

import streamlit as st

from dynamics import InputError
from pages.interview.catalogue import DRILLS
from pages.interview.drills import MAX_SEED
from pages.interview.mock import drill_item, next_drills
from pages.interview.tracks import on_track
from pages.interview.views import common
from pages.interview.views.page_state import page_state
from pages.interview.work import Attempt
from pages.kit.text import Text, literal


def _deal(choice: str) -> Attempt:
    work = page_state().work
    rng = random.Random()
    last = work.attempt.kind if work.attempt else None
    needed = [kind for kind in next_drills(common.keeper().progress, rng, page_state().choices.track) if kind != last]
    work.attempt = Attempt(choice, choice or needed[0], rng.randint(1, MAX_SEED))
    return work.attempt


def _field(attempt: Attempt) -> str:
    return f"typed-drill-{attempt.kind}-{attempt.seed}"


def _count(attempt: Attempt, right: bool) -> None:
    if not attempt.counted:
        common.keeper().record(drill_item(attempt.kind), right)
    attempt.counted = True


def _check(attempt: Attempt) -> None:
    attempt.checked = common.handed_in(_field(attempt))
    try:
        right = attempt.problem.mark(attempt.checked) == "right"
    except InputError:  # shown below the field, and not counted
        return
    _count(attempt, right)
    attempt.revealed |= right


def _reveal(attempt: Attempt) -> None:
    """A typed answer is marked first. Giving up without one is a miss."""
    if common.handed_in(_field(attempt)).strip():
        _check(attempt)
    else:
        attempt.checked = None
        _count(attempt, False)
    attempt.counted = True  # nothing typed from here on is the visitor's own
    attempt.revealed = True


def show(text: Text) -> None:
    kinds = {"": text("choose.mixed")} | {kind: text(f"drill.{kind}.title") for kind in DRILLS}
    with st.container(horizontal=True):
        choice = common.choose(st.selectbox, text, "drill", kinds, width=340)
        label = text("drills.again" if choice else "drills.next")
        if st.button(label, "next-drill", icon=":material/refresh:"):
            _deal(choice)
        track = "" if choice else common.choose_track(text)
    attempt = page_state().work.attempt
    if attempt is None or attempt.choice != choice or not on_track(track, DRILLS[attempt.kind].page):
        attempt = _deal(choice)
    _problem(text, attempt)


def one_kind(text: Text, kind: str) -> None:
    def renew() -> None:
        _deal(kind)

    attempt = page_state().work.attempt
    _problem(text, attempt if attempt and attempt.choice == kind else _deal(kind))
    st.button(text("drills.again"), "next-drill", icon=":material/refresh:", on_click=renew)


def _problem(text: Text, attempt: Attempt) -> None:
    problem = attempt.problem
    with st.form("drill"):
        st.markdown(f"**{text(f'drill.{problem.kind}.title')}**")
        common.statement(text, problem)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            common.answer_field(text, problem, _field(attempt))
            st.form_submit_button(text("drills.check"), type="primary", on_click=_check, args=(attempt,))
            st.form_submit_button(text("drills.reveal"), on_click=_reveal, args=(attempt,))
        if attempt.checked is not None:
            try:
                common.verdict(text, problem.mark(attempt.checked))
            except InputError as error:
                st.error(literal(text.error(error)))
        st.caption(text("drills.hint"))
    if attempt.revealed:
        common.solution(text, problem)
