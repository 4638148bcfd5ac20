"""Downloads to print: the summary sheet, and a worksheet with its key."""

from functools import partial
from urllib.parse import urlencode

import streamlit as st

from pages.interview import sheets
from pages.interview.address import LARGEST
from pages.interview.catalogue import DRILLS
from pages.interview.views.page_state import page_state
from pages.kit.text import Text

_ICON = ":material/download:"


def _take_choices(text: Text) -> list[str]:
    """Take up what the fields hold, and give the names of those that are out of range."""
    choices = page_state().choices
    choices.kinds = tuple(st.session_state[f"kinds-{text.lang}"])
    refused = []
    for name, largest in LARGEST.items():
        if 1 <= st.session_state[name] <= largest:
            setattr(choices, name, st.session_state[name])
        else:
            refused.append(name)
    return refused


def _send(text: Text, name: str) -> None:
    """The sheet is made after the click, as a download button's file could predate a number typed just before."""
    if _take_choices(text):
        return
    choices = page_state().choices
    keys = {"tab": "print", "seed": choices.seed, "size": choices.size}
    if choices.kinds:
        keys["kinds"] = ",".join(choices.kinds)
    link = f"{st.context.url or '/interview'}?{urlencode(keys, safe=',')}"
    paper = sheets.Paper(choices.seed, choices.size, choices.kinds, link)
    if name == "worksheet":
        page_state().send(f"worksheet-{choices.seed}.html", sheets.worksheet(text, paper))
    else:
        page_state().send(f"answer-key-{choices.seed}.html", sheets.answer_key(text, paper))


def _worksheet(text: Text) -> None:
    choices = page_state().choices
    st.markdown(f"**{text('sheets.worksheet')}**\n\n{text('print.worksheet')}")
    with st.container(horizontal=True):
        for name in LARGEST:  # with a range of its own, a field would keep its last value and complain in English
            st.number_input(text(f"print.{name}"), value=getattr(choices, name), step=1, key=name)
    st.multiselect(
        text("print.kinds"),
        list(DRILLS),
        choices.kinds,
        format_func=lambda kind: text(f"drill.{kind}.title"),
        placeholder=text("print.all_kinds"),
        select_all=False,  # its label is always in English, and no choice already means all
        key=f"kinds-{text.lang}",
    )
    with st.container(horizontal=True):
        for name in ("worksheet", "key"):
            st.button(text(f"sheets.{name}"), f"download-{name}", icon=_ICON, on_click=_send, args=(text, name))
    for name in _take_choices(text):
        st.error(text("print.bad_number", name=text(f"print.{name}"), high=LARGEST[name]))


def show(text: Text) -> None:
    st.caption(text("print.hint"))
    left, right = st.columns([2, 1], border=True)
    with left:
        _worksheet(text)
    with right:
        st.markdown(f"**{text('sheets.summary')}**\n\n{text('print.summary')}")
        st.download_button(
            text("sheets.summary"),
            partial(sheets.summary, text),
            "dynamics-summary.html",
            "text/html",
            key="download-summary",
            on_click="ignore",
            icon=_ICON,
        )
