"""What this is, a card for each page in learning order, and an index of topics."""

from html import escape

import streamlit as st

from pages.kit.site import keep_language_in_url, link, page_text, visible_base
from pages.kit.text import literal, page_names


def card(name: str) -> str:
    about = page_text(name)
    return (
        f'<a href="{escape(link(name))}" target="_self"><img src="{visible_base()}/_lab/pictures/{name}.svg" alt="">'
        f"<b>{escape(about('page.name'))}</b><span>{escape(about('page.blurb'))}</span></a>"
    )


def topic_index(names: list[str]) -> None:
    st.caption(text("home.index_intro"))
    for name in names:
        lines = []
        for topic in page_text(name).get("topics", []):
            claim = literal(text("home.often_said", claim=topic["claim"])) + " → " if "claim" in topic else ""
            lines.append(f"- {claim}[{literal(topic['name'])}]({link(name, **topic['link'])})")
        if lines:
            st.markdown(f"**{page_text(name)('page.name')}**\n" + "\n".join(lines))


text = page_text("home")
keep_language_in_url()
names = [name for name in page_names() if name != "home"]
core = [name for name in names if page_text(name).get("page.core")]

st.title(text("page.title"), anchor=False)
st.write(text("page.blurb"))
st.html(f'<div class="cards">{"".join(map(card, core))}</div>')
st.header(text("home.further"), anchor=False)
st.html(f'<div class="cards">{"".join(card(name) for name in names if name not in core)}</div>')
index = st.expander(text("home.index"), on_change="rerun")
if index.open:
    with index:
        topic_index(names)
