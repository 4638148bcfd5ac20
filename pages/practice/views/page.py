"""The interview page: its address, and its tabs. Only the open tab is computed."""

import re
from importlib import import_module

import streamlit as st

from pages.kit import site
from pages.kit.text import ASSETS, Text, literal
from pages.practice.drills import MAX_SEED
from pages.practice.views import record

# The value of `tab` in the URL, and the module that draws it.
TABS = {
    "questions": "questions",
    "drills": "drills",
    "derive": "derive",
    "mock": "mock",
    "print": "printing",
    "glossary": "glossary",
    "progress": "record",
}
_TAB = "interview:tab"


def _read_address(text: Text) -> list[str]:
    """Take up the link that the visitor came by, and say what was wrong with it."""
    notices = []
    for name, value in st.query_params.to_dict().items():
        if name == "tab" and value in TABS:
            st.session_state[_TAB] = value
        elif name == "tab":
            notices.append(text("errors.not_an_option", name=name, value=value, options=", ".join(TABS)))
        elif name == "seed" and re.fullmatch("[0-9]{1,9}", value) and 1 <= int(value) <= MAX_SEED:
            st.session_state["interview:seed"] = int(value)
        elif name == "seed":
            notices.append(text("print.bad_seed", value=value, high=MAX_SEED))
        elif name != "lang":
            notices.append(text("errors.unknown_key", name=name))
    return notices[:5]


def interview_page() -> None:
    text = site.page_text("interview")
    if _TAB not in st.session_state:
        st.session_state[_TAB] = "print" if "seed" in st.query_params else "questions"
        st.session_state["interview:notices"] = _read_address(text)
    site.keep_language_in_url()
    st.html(ASSETS / "interview/page.css")

    with st.container(key="practice"):
        storage = st.container(key="keeper")
        st.subheader(text("page.title"), anchor=False)
        with st.container():
            for notice in st.session_state["interview:notices"]:
                st.warning(literal(notice))
            record.notice(text)
        labels, opened = {name: text(f"sections.{name}") for name in TABS}, st.session_state[_TAB]
        if (key := f"interview-{text.lang}") not in st.session_state:  # any later change of default loses a click
            st.session_state["interview:first_tab"] = opened
        default = labels[st.session_state["interview:first_tab"]]
        tabs = st.tabs(list(labels.values()), default=default, key=key, on_change="rerun")
        for name, tab in zip(TABS, tabs, strict=True):
            if tab.open:
                if name != opened:
                    st.session_state.update({_TAB: name, "interview:notices": []})
                if st.query_params.get("tab", "questions") != name:
                    st.query_params["tab"] = name
                with tab:
                    import_module(f"pages.practice.views.{TABS[name]}").show(text)
        with storage:
            record.save()
