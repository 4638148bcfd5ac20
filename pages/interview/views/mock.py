"""The mock round: its start, and one task at a time against the clock."""

import random
import time

import streamlit as st

from dynamics import InputError
from pages.interview import bank, mock
from pages.interview.mock import Round
from pages.interview.views import common, review
from pages.interview.views.page_state import MAX_DRAFT, component, page_state
from pages.kit.text import Text, literal

_FACE = '<div role="timer" style="font-size: 1.5rem; font-variant-numeric: tabular-nums; text-align: right"></div>'
_REFUSED = "interview:refused"  # the answer that kept the visitor from moving on


def _start() -> None:
    page_state().work.round = mock.deal(
        common.keeper().progress, random.Random(), time.time(), page_state().choices.track
    )


def _unreadable(round_: Round, item: str, typed: str) -> InputError | None:
    problem = round_.problem(item)
    try:
        if problem and typed.strip():
            problem.mark(typed)
    except InputError as error:
        return error
    return None


def _go(round_: Round, place: int) -> None:
    """An answer that cannot be read is asked for again first."""
    item = round_.items[round_.place]
    typed = common.handed_in(round_.field_name(item))
    if _unreadable(round_, item, typed):
        st.session_state[_REFUSED] = typed
    else:
        round_.go(place)


def _finish(round_: Round) -> None:
    if round_.ended is None:
        round_.ended = time.time()
        for item in round_.seen:
            review.hand_in(round_, item, page_state().drafts.get(round_.field_name(item), ""))


def _task(text: Text, round_: Round, item: str) -> None:
    field = round_.field_name(item)
    if problem := round_.problem(item):
        common.statement(text, problem)
        common.answer_field(text, problem, field)
    else:
        st.markdown(f"**{bank.questions(text.lang)[item].question}**")
        st.text_area(text("mock.notes"), page_state().drafts.get(field, ""), key=field, max_chars=MAX_DRAFT)


def _ask(text: Text, round_: Round) -> None:
    place = round_.place
    size = len(round_.items)
    item = round_.items[place]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.progress((place + 1) / size, text("mock.place", number=place + 1, total=size))
        data = {"seconds": round_.seconds_left(time.time())}
        component("clock", _FACE)(key="clock", data=data, width=80, on_expired_change=lambda: None)
    with st.container(border=True):
        _task(text, round_, item)

    # Each task has buttons of its own, so a click that arrives late cannot move the round twice.
    last = place == size - 1
    with st.container(horizontal=True):
        back = (round_, place - 1)
        st.button(text("mock.previous"), f"previous-{place}", disabled=place == 0, on_click=_go, args=back)
        if not last:
            st.button(text("mock.next"), f"next-{place}", type="primary", on_click=_go, args=(round_, place + 1))
        st.space("stretch")
        finish = f"finish-{round_.seed}-{place}"
        st.button(text("mock.finish"), finish, type=common.emphasis(last), on_click=common.ask, args=(finish,))

    typed = page_state().drafts.get(round_.field_name(item), "")
    error = _unreadable(round_, item, typed)
    if error and typed in (st.session_state.get(_REFUSED), st.session_state[round_.field_name(item)]):
        st.error(f"{literal(text.error(error))} {text('mock.correct_it')}")
    unseen = size - round_.reached
    question = text("mock.finish_early", count=unseen) if unseen else text("mock.finish_now")
    common.confirm(finish, question, text("mock.finish_yes"), text("mock.finish_no"), lambda: _finish(round_))


def show(text: Text) -> None:
    round_ = page_state().work.round
    if round_ is None:
        st.markdown(text("mock.intro", minutes=mock.MINUTES))
        common.choose_track(text)
        st.button(text("mock.start"), "start", type="primary", icon=":material/timer:", on_click=_start)
        return
    if not round_.seconds_left(time.time()):
        _finish(round_)
    if round_.ended is None:
        _ask(text, round_)
    else:
        common.choose_track(text)
        review.show(text, round_, round_.ended, _start)
