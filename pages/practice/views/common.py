"""What the tabs share: the visitor's progress, choices that outlast a change of language, and answers on screen."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Literal

import streamlit as st

from pages.kit.site import link
from pages.kit.text import ASSETS, Text
from pages.practice.bank import Question, topic_name
from pages.practice.drills import Problem
from pages.practice.keeper import Keeper

STATUS_ICONS = {
    "new": ":material/radio_button_unchecked:",
    "known": ":material/check_circle:",
    "missed": ":material/replay:",
}
_LEVEL_COLOURS = {1: "green", 2: "blue", 3: "violet"}


@cache
def component(name: str, html: str = "<span></span>") -> Any:
    script = (ASSETS / "interview" / f"{name}.js").read_text("utf-8")
    return st.components.v2.component(f"interview_{name}", html=html, js=script)


def keeper() -> Keeper:
    return st.session_state.setdefault("interview:keeper", Keeper())


def choose(widget: Callable[..., Any], text: Text, name: str, options: Mapping[Any, str], **more: Any) -> Any:
    """One of `options`. It is held as `interview:<name>`, apart from its widget, which new labels replace."""
    held, key = f"interview:{name}", f"{name}-{text.lang}"
    if st.session_state.get(held) not in options:
        st.session_state[held] = next(iter(options))
    st.session_state[key] = st.session_state[held]
    widget(
        text(f"choose.{name.partition(':')[0]}"),
        list(options),
        format_func=options.__getitem__,
        key=key,
        on_change=lambda: st.session_state.update({held: st.session_state[key]}),
        label_visibility="collapsed",
        **more,
    )
    return st.session_state[held]


def emphasis(next_to_press: bool) -> Literal["primary", "secondary"]:
    return "primary" if next_to_press else "secondary"


def level_badge(text: Text, level: int) -> str:
    return f":{_LEVEL_COLOURS[level]}-badge[{text(f'levels.{level}')}]"


def _scene_link(text: Text, page: str, keys: Mapping[str, Any]) -> None:
    label = text("bank.see", page=topic_name(page, text.lang))
    st.link_button(label, link(page, **keys), icon=":material/open_in_new:", type="tertiary")


def model_answer(text: Text, question: Question) -> None:
    st.markdown(question.answer)
    st.markdown(f":orange[**{text('bank.mistake')}**] {question.mistake}")
    st.markdown(f":blue[**{text('bank.follow_up')}**] {question.follow_up}")


def self_marking(text: Text, question: Question, key: str, mark: Callable[[bool], None], marked: bool = False) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        for status in () if marked else ("known", "missed"):
            label, icon = text(f"bank.{status}"), STATUS_ICONS[status]
            st.button(label, f"{key}-{status}", icon=icon, on_click=mark, args=(status == "known",))
        _scene_link(text, question.page, question.link)


def statement(text: Text, problem: Problem) -> None:
    st.markdown(text(f"drill.{problem.kind}.task"))
    st.markdown("\u2003 ".join(problem.data()))


def answer_label(text: Text, problem: Problem) -> str:
    return text("drills.answer", symbol=f"${problem.unknown}$", unit=problem.drill.unit)


def verdict(text: Text, code: str, term: str = "") -> None:
    if code == "right":
        st.success(text("slips.right"), icon=STATUS_ICONS["known"])
    else:
        st.warning(text(f"slips.{code}") + (f" ${term}$" if term else ""), icon=":material/lightbulb:")


def solution(text: Text, problem: Problem) -> None:
    st.markdown(text(f"drill.{problem.kind}.method"))
    for line in problem.working():
        st.latex(line)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{text('drills.engine')}** {problem.result()}", width="content")
        _scene_link(text, problem.drill.page, {})
