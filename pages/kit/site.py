"""What a page knows of the site: the visitor's language, and the addresses of the other pages."""

from functools import cache
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import streamlit as st

from pages.kit.setup import base_path
from pages.kit.text import LANGUAGES, Text, literal, page_names

component = cache(st.components.v2.component)  # each is registered once, however often a page runs


def current_language() -> str:
    if "lang" not in st.session_state:
        asked = st.query_params.get("lang")
        browser = "zh" if (st.context.locale or "").lower().startswith("zh") else "en"
        st.session_state.lang = asked if asked in LANGUAGES else browser
        st.session_state.lang_chosen = asked in LANGUAGES
        if asked is not None and asked not in LANGUAGES:
            text = Text("common", browser)
            st.toast(literal(text("errors.not_an_option", name="lang", value=asked, options=", ".join(LANGUAGES))))
    return st.session_state.lang


def language_was_chosen() -> bool:
    """Only then do links carry it; otherwise each visitor gets the browser's language."""
    return st.session_state.lang_chosen


def page_text(name: str) -> Text:
    return Text(name, current_language())


def keep_language_in_url() -> None:
    """For pages without a stage, which would do this itself."""
    if language_was_chosen() and st.query_params.get("lang") != current_language():
        st.query_params["lang"] = current_language()


def visible_base() -> str:
    """The app's sub-path as the browser sees it, which a proxy may have stripped on the way here."""
    if not st.context.url:
        return base_path()
    parts = [part for part in urlsplit(st.context.url).path.split("/") if part]
    if parts and parts[-1] in page_names():
        parts.pop()
    return "".join(f"/{quote(part, safe='%+~')}" for part in parts)


def link(page: str, /, **keys: Any) -> str:
    """The address of a page with these values, `preset=` or `step=`, in the visitor's language."""
    query = {key: int(value) if isinstance(value, bool) else value for key, value in keys.items()}
    query |= {"lang": current_language()} if language_was_chosen() else {}
    return f"{visible_base()}/{page}" + (f"?{urlencode(query)}" if query else "")
