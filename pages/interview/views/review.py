"""After a mock round: the engine marks the drills, and the visitor marks the rest."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st

from dynamics import InputError
from pages.interview import bank, mock
from pages.interview.drills import Problem
from pages.interview.mock import Round
from pages.interview.views import common
from pages.interview.views.page_state import page_state
from pages.kit.text import Text, literal


def _mark(round_: Round, item: str, right: bool) -> None:
    """A second mark replaces the first, in the progress and in the round's score."""
    keeper = common.keeper()
    if item not in round_.marks:
        keeper.record(item, right)
    elif round_.marks[item] != right:
        keeper.correct(item, right)
    round_.marks[item] = right
    if not round_.unmarked:
        keeper.record_round(round_.started, sum(round_.marks.values()), len(round_.marks))


def hand_in(round_: Round, item: str, typed: str) -> None:
    """Mark a drill. A blank is a miss, and what cannot be read is not scored."""
    if problem := round_.problem(item):
        round_.answers[item] = typed
        with suppress(InputError):
            _mark(round_, item, bool(typed.strip()) and problem.mark(typed) == "right")


def _ask_again(text: Text, round_: Round, item: str, problem: Problem, error: InputError) -> None:
    def check() -> None:
        hand_in(round_, item, common.handed_in(round_.field_name(item)))

    st.error(f"{literal(text.error(error))} {text('mock.not_scored')}")
    with st.form(f"again-{item}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        common.answer_field(text, problem, round_.field_name(item))
        st.form_submit_button(text("drills.check"), type="primary", on_click=check)


def _drill(text: Text, round_: Round, item: str, problem: Problem) -> None:
    common.statement(text, problem)
    typed = round_.answers.get(item, "")
    if typed.strip():
        try:
            code = problem.mark(typed)
        except InputError as error:
            _ask_again(text, round_, item, problem, error)
            return
        st.caption(f"{text('mock.yours')} {literal(typed)}")
        common.verdict(text, code)
    else:
        st.warning(Text("formulas", text.lang)("errors.formula_empty"))
    common.solution(text, problem)


def _task(text: Text, round_: Round, place: int) -> None:
    item = round_.items[place]
    mark = round_.marks.get(item)
    badges = {True: f":green-badge[{text('status.known')}]", False: f":orange-badge[{text('status.missed')}]", None: ""}
    if problem := round_.problem(item):
        st.markdown(f"**{place + 1} · {text(f'drill.{problem.kind}.title')}** {badges[mark]}")
        _drill(text, round_, item, problem)
        return
    question = bank.questions(text.lang)[item]
    st.markdown(f"**{place + 1} · {question.question}** {badges[mark]}")
    if notes := page_state().drafts.get(round_.field_name(item)):
        st.caption(f"{text('mock.yours')} {literal(notes)}")
    common.model_answer(text, question)
    common.self_marking(text, question, f"review-{place}", partial(_mark, round_, item), mark)


def show(text: Text, round_: Round, ended: float, start_another: Callable[[], None]) -> None:
    left = round_.seconds_left(ended)
    minutes, seconds = divmod(round(60 * mock.MINUTES - left), 60)
    st.subheader(text("mock.review"), anchor=False)
    st.caption(text("mock.took", minutes=minutes, seconds=seconds) if left else text("mock.expired"))
    for place in range(round_.reached):
        with st.container(border=True):
            _task(text, round_, place)
    if unseen := len(round_.items) - round_.reached:
        st.caption(text("mock.unseen", count=unseen))

    again = f"again-{round_.seed}"
    if unmarked := len(round_.unmarked):
        st.info(text("mock.unmarked", count=unmarked))
        st.button(text("mock.again"), "again", on_click=common.ask, args=(again,))
        question = text("mock.abandon", count=unmarked)
        common.confirm(again, question, text("mock.abandon_yes"), text("mock.abandon_no"), start_another)
    else:
        st.success(text("mock.score", right=sum(round_.marks.values()), total=len(round_.marks)))
        st.button(text("mock.again"), "again", type="primary", on_click=start_another)
