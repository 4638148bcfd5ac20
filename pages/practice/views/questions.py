"""The question bank, by topic and difficulty."""

from functools import partial
from itertools import groupby

import streamlit as st

from pages.kit.text import Text
from pages.practice import bank
from pages.practice.views.common import STATUS_ICONS, choose, keeper, level_badge, model_answer, self_marking


def _mark(item: str, key: str, right: bool) -> None:
    keeper().record(item, right)
    st.session_state[key] = False  # folds the answer away


def show(text: Text) -> None:
    questions, progress = list(bank.questions(text.lang).values()), keeper().progress
    topics = {"": text("choose.all_topics")} | {q.page: bank.topic_name(q.page, text.lang) for q in questions}
    levels = {0: text("choose.all_levels")} | {level: text(f"levels.{level}") for level in bank.LEVELS}
    statuses = {"": text("choose.all_questions")} | {status: text(f"status.{status}") for status in ("new", "missed")}
    with st.container(horizontal=True):
        topic = choose(st.selectbox, text, "topic", topics, width=220)
        level = choose(st.segmented_control, text, "level", levels, required=True)
        status = choose(st.segmented_control, text, "status", statuses, required=True)

    shown = [
        q
        for q in questions
        if topic in ("", q.page) and level in (0, q.level) and status in ("", progress.status(q.item))
    ]
    st.caption(text("bank.hint", count=len(shown)) if shown else text("bank.none"))
    for page, group in groupby(shown, lambda question: question.page):
        with st.container(gap="xsmall"):
            st.markdown(f"**{topics[page]}**")
            for question in group:
                label, key = f"{level_badge(text, question.level)} {question.question}", f"open-{question.item}"
                icon = STATUS_ICONS[progress.status(question.item)]
                if (card := st.expander(label, key=key, icon=icon, on_change="rerun")).open:
                    with card:
                        model_answer(text, question)
                        self_marking(text, question, question.item, partial(_mark, question.item, key))
