"""Downloads to print: the summary sheet, and a worksheet with its key."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.kit.text import Text
from pages.practice import sheets
from pages.practice.catalogue import DRILLS
from pages.practice.drills import MAX_PROBLEMS, MAX_SEED, worksheet

SEED = "interview:seed"


def _download(text: Text, name: str, file: str, make: Callable[[], str]) -> None:
    label, icon = text(f"sheets.{name}"), ":material/download:"
    st.download_button(label, make, f"{file}.html", "text/html", f"download-{name}", on_click="ignore", icon=icon)


def show(text: Text) -> None:
    st.caption(text("print.hint"))
    left, right = st.columns([2, 1], border=True)
    with left:
        st.markdown(f"**{text('sheets.worksheet')}**\n\n{text('print.worksheet')}")
        linked = st.session_state.get(SEED, 1)
        with st.container(horizontal=True):
            seed = st.number_input(text("print.seed"), 1, MAX_SEED, linked, key="seed", persist_state="session")
            size = st.number_input(text("print.size"), 1, MAX_PROBLEMS, 10, key="size", persist_state="session")
        titles = {kind: text(f"drill.{kind}.title") for kind in DRILLS}
        kinds = st.session_state["interview:kinds"] = st.multiselect(
            text("print.kinds"),
            list(titles),
            st.session_state.get("interview:kinds", []),
            format_func=titles.__getitem__,
            placeholder=text("print.all_kinds"),
            key=f"kinds-{text.lang}",
        )
        problems = worksheet(seed, size, kinds)
        with st.container(horizontal=True):
            _download(text, "worksheet", f"worksheet-{seed}", partial(sheets.worksheet, text, seed, problems))
            _download(text, "key", f"answer-key-{seed}", partial(sheets.answer_key, text, seed, problems))
    with right:
        st.markdown(f"**{text('sheets.summary')}**\n\n{text('print.summary')}")
        _download(text, "summary", "dynamics-summary", partial(sheets.summary, text))
    st.query_params["seed"] = str(seed)
