"""The English–Chinese glossary."""

from html import escape

import streamlit as st

from pages.interview.address import MAX_SEARCH
from pages.interview.bank import GlossaryEntry, look_up, topic_name
from pages.interview.views.page_state import page_state
from pages.kit.site import link
from pages.kit.text import Text, page_names


def _row(text: Text, term: GlossaryEntry) -> str:
    chinese = [name for name in term.also if any("\u4e00" <= letter <= "\u9fff" for letter in name)]
    english = [name for name in term.also if name not in chinese]
    cells = [
        f"<td lang='{lang}'><b>{escape(name)}</b><small>{escape(comma.join(others))}</small></td>"
        for lang, name, others, comma in [("en", term.en, english, ", "), ("zh", term.zh, chinese, "、")]
    ]
    meaning = escape(term.meaning[text.lang])
    if term.page in page_names():
        meaning += (
            f" <a href='{escape(link(term.page))}' target='_blank'>{escape(topic_name(term.page, text.lang))}</a>"
        )
    return f"<tr>{''.join(cells)}<td>{meaning}</td></tr>"


def show(text: Text) -> None:
    choices = page_state().choices
    choices.search = st.text_input(
        text("glossary.search"),
        choices.search,
        key="glossary",
        type="search",
        max_chars=MAX_SEARCH,
        placeholder=text("glossary.search"),
        label_visibility="collapsed",
        live=True,
    )
    terms = look_up(choices.search)
    st.caption(text("glossary.count", count=len(terms)) if terms else text("glossary.none"))
    if terms:
        head = "".join(f"<th>{escape(heading)}</th>" for heading in ("English", "中文", text("glossary.meaning")))
        st.html(f"<table class='glossary'><tr>{head}</tr>{''.join(_row(text, term) for term in terms)}</table>")
