"""The frame around every page: navigation, the language switch and the site's style."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

from pages.kit.folders import ASSETS, page_folders
from pages.kit.page import lesson_page
from pages.kit.site import current_language, page_text
from pages.kit.text import LANGUAGES, Text, page_names, text_file

_LOADER = """
export default function (component) {
  import(new URL("_lab/stage/frame.js", location.href).href).then((frame) => frame.update(component), () => {});
}
"""


@cache
def _frame_script() -> Any:
    return st.components.v2.component("frame", js=_LOADER)


def _echo(lang: str) -> None:
    """Send back the number that `frame.js` last sent. It then knows that all else on the page is as new as that."""
    call = st.session_state.get("frame", {}).get("call", 0)
    _frame_script()(key="frame", data={"call": call, "lang": lang}, on_call_change=lambda: None)


def _script(name: str) -> Path | Callable[[], None]:
    """A page's own `page.py`, or else the stage with its tabs."""
    own = page_folders()[name] / "page.py"
    return own if own.exists() else partial(lesson_page, name)


def _switch_language() -> None:
    if chosen := st.session_state["language-switch"]:
        st.session_state.update(lang=chosen, lang_chosen=True)


def _language_switch() -> str:
    """Gives the language. After a restart of the server, only the switch still knows which was chosen."""
    with st.container(key="language"):
        shown = st.segmented_control(
            "Language / 语言",
            list(LANGUAGES),
            format_func=LANGUAGES.__getitem__,
            default=current_language(),
            key="language-switch",
            required=True,
            label_visibility="collapsed",
            on_change=_switch_language,
        )
    if shown != current_language():
        _switch_language()
    return current_language()


def _streamlit_words(text: Text) -> str:
    """For `site.css`, which puts them in place of Streamlit's English."""
    words = "".join(f'--words-{name}: "{word}";' for name, word in text.get("streamlit").items())
    return f"<style>:root {{{words}}}</style>"


def main() -> None:
    st.set_page_config(layout="wide", page_icon=str(ASSETS / "icon.svg"))
    st.html(ASSETS / "site.css")
    st.html(ASSETS / "shared.css")
    script = st.container(key="frame-script")
    lang = _language_switch()
    text = Text("common", lang)
    sections: dict[str, list[Any]] = {"": [], text("site.more"): []}
    for name in page_names():
        about = text_file(name, lang)["page"]
        page = st.Page(_script(name), title=about["name"], url_path=name, default=name == "home")
        sections["" if about.get("core") else text("site.more")].append(page)
    current = st.navigation({title: pages for title, pages in sections.items() if pages}, position="top")
    st.set_page_config(page_title=f"{current.title} · {text('site.name')}")

    st.html(_streamlit_words(text))
    current.run()
    with script:  # filled last
        _echo(lang)


def on_error(error: Exception) -> bool:
    """A fault of ours: the server's log gets the traceback, and the visitor a sentence."""
    st.error(page_text("common")("errors.internal"))
    return True
