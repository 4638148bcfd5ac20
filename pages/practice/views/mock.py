"""The mock round: its start, one task at a time against the clock, and the review."""

import random
import time
from functools import partial

import streamlit as st

from dynamics import InputError
from pages.kit.text import Text, literal
from pages.practice import bank, mock
from pages.practice.drills import Problem
from pages.practice.mock import Round
from pages.practice.views import common

MAX_NOTES = 2000  # characters
_KEY = "interview:round"
_FACE = '<div role="timer" style="font-size: 1.5rem; font-variant-numeric: tabular-nums; text-align: right"></div>'


def _start() -> None:
    st.session_state[_KEY] = mock.deal(common.keeper().progress, random.Random(), time.time())


def _field(round_: Round, place: int) -> str:
    return f"mock-{int(round_.started * 1000)}-{place}"


def _mark(round_: Round, place: int, right: bool) -> None:
    if place in round_.marks:
        return
    task, round_.marks[place] = round_.tasks[place], right
    common.keeper().record(mock.drill_item(task.kind) if isinstance(task, Problem) else task, right)
    if len(round_.marks) == len(round_.tasks):
        common.keeper().record_round(sum(round_.marks.values()), len(round_.tasks))


def _verdict(problem: Problem, typed: str) -> str | InputError:
    try:
        return problem.mark(typed)
    except InputError as error:
        return error


def _go(round_: Round, place: int) -> None:
    """Keep what was typed, and move. Going past the last task ends the round."""
    here = round_.place
    round_.typed[here] = st.session_state.get(_field(round_, here), round_.typed.get(here, ""))
    if place < len(round_.tasks):
        round_.place = place
    elif round_.ended is None:
        round_.ended = time.time()
        for i, task in enumerate(round_.tasks):
            if isinstance(task, Problem):
                _mark(round_, i, _verdict(task, round_.typed.get(i, "")) == "right")


def _ask(text: Text, round_: Round) -> None:
    place, size = round_.place, len(round_.tasks)
    task, key = round_.tasks[place], _field(round_, place)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.progress((place + 1) / size, text("mock.place", number=place + 1, total=size))
        data = {"seconds": round_.seconds_left(time.time())}
        common.component("clock", _FACE)(key="clock", data=data, width=80, on_expired_change=lambda: None)
    draft = round_.typed[place] = st.session_state.get(key, round_.typed.get(place, ""))
    with st.container(border=True):
        if isinstance(task, Problem):
            common.statement(text, task)
            typed = st.text_input(
                common.answer_label(text, task), draft, key=key, autocomplete="off", width=300, live="1s"
            )
            if typed and isinstance(error := _verdict(task, typed), InputError):
                st.caption(literal(text.error(error)))
        else:
            st.markdown(f"**{bank.questions(text.lang)[task].question}**")
            st.text_area(text("mock.notes"), draft, key=key, max_chars=MAX_NOTES)
    with st.container(horizontal=True):
        st.button(text("mock.previous"), "previous", disabled=not place, on_click=_go, args=(round_, place - 1))
        if place < size - 1:
            st.button(text("mock.next"), "next", type="primary", on_click=_go, args=(round_, place + 1))
        st.space("stretch")
        st.button(
            text("mock.finish"), "finish", type=common.emphasis(place == size - 1), on_click=_go, args=(round_, size)
        )


def _review_task(text: Text, round_: Round, place: int) -> None:
    task, typed = round_.tasks[place], round_.typed.get(place, "")
    marks = {True: f":green-badge[{text('status.known')}]", False: f":orange-badge[{text('status.missed')}]"}
    badge = marks[round_.marks[place]] if place in round_.marks else ""
    yours = f"{text('mock.yours')} {literal(typed[:MAX_NOTES])}"
    if isinstance(task, Problem):
        st.markdown(f"**{place + 1} · {text(f'drill.{task.kind}.title')}** {badge}")
        common.statement(text, task)
        if typed:
            st.caption(yours)
        if isinstance(code := _verdict(task, typed), InputError):
            st.warning(literal(text.error(code)))
        else:
            common.verdict(text, code)
        common.solution(text, task)
    else:
        question = bank.questions(text.lang)[task]
        st.markdown(f"**{place + 1} · {question.question}** {badge}")
        if typed:
            st.caption(yours)
        common.model_answer(text, question)
        common.self_marking(text, question, f"review-{place}", partial(_mark, round_, place), place in round_.marks)


def _review(text: Text, round_: Round, ended: float) -> None:
    size, left = len(round_.tasks), round_.seconds_left(ended)
    minutes, seconds = divmod(round(60 * mock.MINUTES - left), 60)
    st.subheader(text("mock.review"), anchor=False)
    st.caption(text("mock.took", minutes=minutes, seconds=seconds) if left else text("mock.expired"))
    for place in range(size):
        with st.container(border=True):
            _review_task(text, round_, place)
    if unmarked := size - len(round_.marks):
        st.info(text("mock.unmarked", count=unmarked))
    else:
        st.success(text("mock.score", right=sum(round_.marks.values()), total=size))
    st.button(text("mock.again"), "again", type=common.emphasis(not unmarked), on_click=_start)


def show(text: Text) -> None:
    round_ = st.session_state.get(_KEY)
    if round_ is None:
        st.markdown(text("mock.intro", minutes=mock.MINUTES))
        st.button(text("mock.start"), "start", type="primary", icon=":material/timer:", on_click=_start)
        return
    if round_.ended is None and not round_.seconds_left(time.time()):
        _go(round_, len(round_.tasks))
    if round_.ended is None:
        _ask(text, round_)
    else:
        _review(text, round_, round_.ended)
