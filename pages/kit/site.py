"""The frame around every page: navigation, the language switch and the site's style."""

from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import streamlit as st

from pages.kit.setup import base_path
from pages.kit.text import ASSETS, LANGUAGES, Text, literal, page_names, text_file


def _language() -> str:
    if "lang" not in st.session_state:
        asked = st.query_params.get("lang")
        browser = "zh" if (st.context.locale or "").lower().startswith("zh") else "en"
        st.session_state.lang = asked if asked in LANGUAGES else browser
        st.session_state.lang_chosen = asked in LANGUAGES
        if asked is not None and asked not in LANGUAGES:
            text = Text("common", browser)
            st.toast(literal(text("errors.not_an_option", name="lang", value=asked, options=", ".join(LANGUAGES))))
    return st.session_state.lang


def _switch_language() -> None:
    if chosen := st.session_state["language-switch"]:
        st.session_state.update(lang=chosen, lang_chosen=True)


def language_was_chosen() -> bool:
    """Only then do links carry it; otherwise each visitor gets the browser's language."""
    return st.session_state.lang_chosen


def page_text(name: str) -> Text:
    return Text(name, _language())


def keep_language_in_url() -> None:
    """For pages without a stage, which would do this itself."""
    if language_was_chosen() and st.query_params.get("lang") != _language():
        st.query_params["lang"] = _language()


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
    query |= {"lang": _language()} if language_was_chosen() else {}
    return f"{visible_base()}/{page}" + (f"?{urlencode(query)}" if query else "")


def main() -> None:
    lang = _language()
    text = Text("common", lang)
    st.set_page_config(layout="wide", page_icon=str(ASSETS / "pictures/icon.svg"))
    sections: dict[str, list[Any]] = {"": [], text("site.more"): []}
    for name in page_names():
        about = text_file(name, lang)["page"]
        script = ASSETS.parent / "pages" / f"{name}.py"
        page = st.Page(script, title=about["name"], url_path=name, default=name == "home")
        sections["" if about.get("core") else text("site.more")].append(page)
    current = st.navigation({title: pages for title, pages in sections.items() if pages}, position="top")
    st.set_page_config(page_title=f"{current.title} · {text('site.name')}")

    st.html(ASSETS / "site.css")
    with st.container(key="language"):
        st.segmented_control(
            "Language / 语言",
            list(LANGUAGES),
            format_func=LANGUAGES.__getitem__,
            default=lang,
            key="language-switch",
            required=True,
            label_visibility="collapsed",
            on_change=_switch_language,
        )
    current.run()


def on_error(error: Exception) -> bool:
    """A fault of ours: the server's log gets the traceback, and the visitor a sentence."""
    st.error(page_text("common")("errors.internal"))
    return True
