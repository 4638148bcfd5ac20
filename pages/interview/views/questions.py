"""The question bank, by topic and difficulty."""

from functools import partial
from itertools import groupby

import streamlit as st

from pages.interview import bank
from pages.interview.address import STATUSES
from pages.interview.tracks import on_track
from pages.interview.views.common import (
    STATUS_ICONS,
    choose,
    choose_track,
    fold,
    keeper,
    level_badge,
    model_answer,
    self_marking,
)
from pages.interview.views.page_state import page_state
from pages.kit.text import Text


def _mark(item: str, right: bool) -> None:
    keeper().record(item, right)
    page_state().work.unfolded[item] = False


def show(text: Text) -> None:
    track = choose_track(text)
    questions = [question for question in bank.questions(text.lang).values() if on_track(track, question.page)]
    if not on_track(track, page_state().choices.topic):
        page_state().choices.topic = ""
    progress = keeper().progress
    topics = {"": text("choose.all_topics")} | {q.page: bank.topic_name(q.page, text.lang) for q in questions}
    levels = {"": text("choose.all_levels")} | {str(level): text(f"levels.{level}") for level in bank.LEVELS}
    statuses = {"": text("choose.all_questions")} | {status: text(f"status.{status}") for status in STATUSES}
    with st.container(horizontal=True):
        topic = choose(st.selectbox, text, "topic", topics, width=220)
        level = choose(st.segmented_control, text, "level", levels, required=True)
        status = choose(st.segmented_control, text, "status", statuses, required=True)

    shown = [
        q
        for q in questions
        if topic in ("", q.page) and level in ("", str(q.level)) and status in ("", progress.status(q.item))
    ]
    st.caption(text("bank.hint", count=len(shown)) if shown else text("bank.none"))
    for page, group in groupby(shown, lambda question: question.page):
        with st.container(gap="xsmall"):
            st.markdown(f"**{topics[page]}**")
            for question in group:
                label = f"{level_badge(text, question.level)} {question.question}"
                icon = STATUS_ICONS[progress.status(question.item)]
                card = fold(label, question.item, icon)
                if card.open:
                    with card:
                        model_answer(text, question)
                        self_marking(text, question, question.item, partial(_mark, question.item))
