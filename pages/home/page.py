"""The courses, a search, and a card for each page in learning order. `?course=` shows one course's outline alone."""

from html import escape

import streamlit as st

from pages.home.search import MAX_QUERY, Entry, find
from pages.kit import course_view
from pages.kit.site import keep_language_in_url, link, page_text, visible_base
from pages.kit.text import page_names

MOST_FOUND = 12


def card(name: str) -> str:
    about = page_text(name)
    return (
        f'<a href="{escape(link(name))}" target="_self"><img src="{visible_base()}/_lab/pictures/{name}.svg" alt="">'
        f"<b>{escape(about('page.name'))}</b><span>{escape(about('page.blurb'))}</span></a>"
    )


def result(entry: Entry) -> str:
    where = f"{page_text(entry.page)('page.name')} · {text(f'found.{entry.kind}')}"
    detail = text("home.often_said", claim=entry.detail) if entry.kind == "claim" else entry.detail
    return (
        f'<a href="{escape(link(entry.page, **entry.link))}" target="_self"><small>{escape(where)}</small>'
        f"<b>{escape(entry.title)}</b><span>{escape(detail)}</span></a>"
    )


def results(query: str) -> None:
    found = find(query, text.lang)
    counted = "home.best" if len(found) > MOST_FOUND else "home.count" if found else "home.nothing"
    st.caption(text(counted, count=len(found), shown=MOST_FOUND))
    st.html(f'<div class="cards found">{"".join(map(result, found[:MOST_FOUND]))}</div>')


def pages() -> None:
    names = [name for name in page_names() if name != "home"]
    core = [name for name in names if page_text(name).get("page.core")]
    with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
        st.subheader(text("home.explore"), anchor=False, width="content")
        query = st.text_input(
            text("home.search"),
            key="topic",
            type="search",
            max_chars=MAX_QUERY,
            placeholder=text("home.search"),
            label_visibility="collapsed",
            live=True,
            width=420,
        )
    if query.strip():
        results(query)
    st.html(f'<div class="cards">{"".join(map(card, core))}</div>')
    st.subheader(text("home.further"), anchor=False)
    st.html(f'<div class="cards">{"".join(card(name) for name in names if name not in core)}</div>')


text = page_text("home")
course = st.query_params.get("course", "")
if not course:  # a lecture's link ends in a fragment, which Streamlit would drop with any change of the address
    keep_language_in_url()
    st.title(text("page.title"), anchor=False)
    st.write(text("page.blurb"))
course_view.show("home", {"course": course})
if not course:
    pages()
