"""The tab in which a typed entry of M, C q̇ or G is marked."""

import re

import streamlit as st

from dynamics.builder.answers import entry_names, mark_entry
from pages.kit import upload_session
from pages.kit.context import Context
from pages.kit.panels import SUBSCRIPTS
from pages.kit.text import literal
from pages.lessons.mechanism.controls import table_of


def _label(entry: str) -> str:
    return re.sub("^h", "(C q̇)", entry).translate(SUBSCRIPTS)


def check(context: Context) -> None:
    text = context.text
    table = table_of(context.values)
    st.markdown(text("check.intro"))
    st.caption(text("check.typing", names=literal(", ".join(table.names)) or "–"))
    # Streamlit forgets a widget that is not on show, so what was chosen and typed is kept apart from it.
    if (kept := upload_session.typed()) is None:
        return
    entries = entry_names(len(table.description.coordinates))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        entry = st.selectbox(
            text("check.entry"),
            entries,
            entries.index(kept["entry"]) if kept.get("entry") in entries else 0,
            format_func=_label,
            width=130,
            key="entry",
            on_change=lambda: kept.update(entry=st.session_state["entry"]),
        )
        typed = st.text_input(
            text("check.yours"),
            kept.get("answer", ""),
            key="kept-answer",
            autocomplete="off",
            on_change=lambda: kept.update(answer=st.session_state["kept-answer"]),
        )
        st.button(text("check.button"), type="primary")
    if not typed.strip():
        return
    code, read_as, term = mark_entry(table, entry, typed)
    st.markdown(f"{text('check.read_as')} {_label(entry)} $= {read_as}$")
    if code == "right":
        st.success(text("slips.right"))
    else:
        st.warning(text(f"slips.{code}") + (f" ${term}$" if term else ""))
