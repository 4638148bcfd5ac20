"""One task of the seven-day plan, in place of the tabs, under the course's row."""

from functools import partial

import streamlit as st

from pages.interview import bank
from pages.interview.unseen import UNSEEN, gallery
from pages.interview.views import common, derive, drills, mock, unseen
from pages.interview.views.page_state import page_state
from pages.kit import course_view
from pages.kit.text import Text


def _go() -> None:
    """The row has asked for another task, or with none for the tabs."""
    held = page_state()
    asked = st.session_state["course-bar"].get("go") or {}
    if not held.choices.go_to(str(asked.get("step")), str(asked.get("chapter"))):
        held.choices.course = held.choices.step = held.choices.chapter = ""
    held.work.attempt = None  # a drill that comes back has new numbers
    held.notices = []


def _question(text: Text, item: str) -> None:
    question = bank.questions(text.lang)[item]
    st.markdown(f"{common.level_badge(text, question.level)} **{question.question}**")
    st.caption(text("task.aloud"))
    with common.fold(text("task.model_answer"), f"{item}/{page_state().choices.chapter}"):
        common.model_answer(text, question)
        progress = common.keeper().progress
        marked = progress.status(item) == "known" if item in progress.items else None
        common.self_marking(text, question, item, partial(common.keeper().record, item), marked)


def _sum_up(task: str, items: list[str]) -> None:
    """A derivation is right once all its formulas are, and missed while any of them is."""
    keeper = common.keeper()
    statuses = {keeper.progress.status(item) for item in items}
    status = "missed" if "missed" in statuses else "known" if statuses == {"known"} else None
    if status and status != keeper.progress.status(task):
        keeper.record(task, status == "known")


def _mock(text: Text) -> None:
    mock.show(text)
    round_ = page_state().work.round
    if round_ and round_.ended is not None and common.keeper().progress.status("mock") == "new":
        common.keeper().record("mock", True)


def show(text: Text) -> None:
    choices = page_state().choices
    row = st.container()
    match choices.step.split("/"):
        case ["question", *_]:
            _question(text, choices.step)
        case ["drill", kind]:
            drills.one_kind(text, kind)
        case ["derivation", route, name] if route == UNSEEN:
            choices.mechanism = name
            st.markdown(f"**{gallery(text.lang)[name].name}**")
            unseen.one_mechanism(text, name)
            _sum_up(choices.step, unseen.items(text.lang))
        case ["derivation", route, step]:
            derive.one_step(text, route, step, onward=False)
            _sum_up(choices.step, list(derive.items(route, step).values()))
        case _:
            _mock(text)
    with row:  # `stored` changes when an answer has been saved, and the row then reads the progress again
        place = {"course": choices.course, "chapter": choices.chapter, "step": choices.step}
        course_view.show("bar", place | {"stored": str(hash(common.keeper().text))}, _go)
