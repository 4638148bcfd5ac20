"""What the tabs share: the visitor's progress, widgets that keep their values, and answers on screen."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

import streamlit as st

from dynamics import InputError
from dynamics.formulas.marking import Verdict
from pages.interview.bank import Question, topic_name
from pages.interview.drills import Problem
from pages.interview.keeper import Keeper
from pages.interview.tracks import TRACKS
from pages.interview.views.page_state import page_state
from pages.kit.site import link
from pages.kit.text import Text

STATUS_ICONS = {
    "new": ":material/radio_button_unchecked:",
    "known": ":material/check_circle:",
    "missed": ":material/replay:",
}
_LEVEL_COLOURS = {1: "green", 2: "blue", 3: "violet"}
_ASKING = "interview:asking"


def keeper() -> Keeper:
    return st.session_state.setdefault("interview:keeper", Keeper())


def choose(widget: Callable[..., Any], text: Text, name: str, options: Mapping[str, str], **more: Any) -> str:
    """One of `options`, for this field of `Choices`. It is held apart from its widget, which new labels replace."""
    choices = page_state().choices
    key = f"{name}-{text.lang}"
    st.session_state[key] = getattr(choices, name)
    widget(
        text(f"choose.{name}"),
        list(options),
        format_func=options.__getitem__,
        key=key,
        on_change=lambda: setattr(choices, name, st.session_state[key]),
        label_visibility="collapsed",
        **more,
    )
    return getattr(choices, name)


def choose_track(text: Text) -> str:
    tracks = {"": text("tracks.all")} | {track: text(f"tracks.{track}") for track in TRACKS}
    return choose(st.segmented_control, text, "track", tracks, required=True)


def fold(label: str, name: str, icon: str | None = None) -> Any:
    """An expander that stays as it was left, through other tabs, a change of language and a reload."""
    unfolded = page_state().work.unfolded
    key = f"open-{name}"

    def remember() -> None:
        unfolded[name] = st.session_state[key]

    st.session_state[key] = unfolded.get(name, False)
    return st.expander(label, key=key, icon=icon, on_change=remember)


def text_field(label: str, name: str, **more: Any) -> None:
    """A field whose text outlasts it. `name` starts with "typed-", which is how `page-state.js` knows it."""
    st.text_input(label, page_state().drafts.get(name, ""), key=name, autocomplete="off", **more)


def handed_in(name: str) -> str:
    """What a field held when a button was pressed."""
    drafts = page_state().drafts
    drafts[name] = st.session_state.get(name, drafts.get(name, ""))
    return drafts[name]


def formula_field(label: str, entry: str, name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(label, width=60)
        text_field(entry, name, label_visibility="collapsed")


def hand_in_formula(item: str, name: str, mark: Callable[[str], Verdict]) -> bool:
    """Mark what a field holds, if that has changed. True if it is then a wrong or an unreadable formula."""
    checked, typed = page_state().work.checked, handed_in(name).strip()
    if typed == checked.get(item):
        return False
    checked[item] = typed
    try:
        right = mark(typed).code == "right"
    except InputError:  # shown below the field, and not counted
        return bool(typed)
    keeper().record(item, right)
    return not right


def ask(name: str | None) -> None:
    """Open the confirmation of this name, or none."""
    st.session_state[_ASKING] = name


def confirm(name: str, question: str, yes: str, no: str, action: Callable[[], None]) -> None:
    if st.session_state.get(_ASKING) == name:
        with st.container(border=True):
            st.markdown(question)
            with st.container(horizontal=True):
                st.button(yes, "confirm", type="primary", on_click=action)
                st.button(no, "cancel", on_click=ask, args=(None,))


def emphasis(stands_out: bool) -> Literal["primary", "secondary"]:
    return "primary" if stands_out else "secondary"


def level_badge(text: Text, level: int) -> str:
    return f":{_LEVEL_COLOURS[level]}-badge[{text(f'levels.{level}')}]"


def scene_link(text: Text, page: str, keys: Mapping[str, Any]) -> None:
    label = text("bank.see", page=topic_name(page, text.lang))
    st.link_button(label, link(page, **keys), icon=":material/open_in_new:", type="tertiary")


def model_answer(text: Text, question: Question) -> None:
    st.markdown(question.answer)
    st.markdown(f":orange[**{text('bank.mistake')}**] {question.mistake}")
    st.markdown(f":blue[**{text('bank.follow_up')}**] {question.follow_up}")
    if question.follow_up_answer:
        with st.expander(text("bank.follow_up_answer")):
            st.markdown(question.follow_up_answer)


def self_marking(
    text: Text, question: Question, key: str, mark: Callable[[bool], None], marked: bool | None = None
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        for status, right in {"known": True, "missed": False}.items():
            st.button(
                text(f"bank.{status}"),
                f"{key}-{status}",
                icon=STATUS_ICONS[status],
                type=emphasis(marked == right),
                on_click=mark,
                args=(right,),
            )
        if question.link or not question.general:
            scene_link(text, question.page, question.link)


def statement(text: Text, problem: Problem) -> None:
    st.markdown(text(f"drill.{problem.kind}.task"))
    st.markdown("\u2003 ".join(problem.data()))


def answer_field(text: Text, problem: Problem, name: str) -> None:
    text_field(text("drills.answer", symbol=f"${problem.unknown}$", unit=problem.drill.unit), name, width=300)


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
        scene_link(text, problem.drill.page, {})
