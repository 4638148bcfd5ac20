"""The interview page and its tabs. Only the open tab is computed."""

from html import escape

import streamlit as st

from pages.interview.address import TABS
from pages.interview.views import coding, derive, drills, glossary, mock, printing, questions, record, task
from pages.interview.views.page_state import keep, page_state
from pages.kit import site
from pages.kit.folders import ASSETS
from pages.kit.text import Text, literal

_VIEWS = dict(zip(TABS, (questions, drills, derive, coding, mock, printing, glossary, record), strict=True))


def _tabs(text: Text) -> None:
    held = page_state()
    labels = {name: text(f"sections.{name}") for name in TABS}
    key = f"interview-{text.lang}"

    def switch() -> None:
        held.choices.tab = next(name for name in TABS if labels[name] == st.session_state[key])
        held.notices = []

    if key not in st.session_state:  # any later change of default loses a click
        st.session_state["interview:first_tab"] = held.choices.tab
    elif st.session_state[key] != labels[held.choices.tab]:
        st.session_state[key] = labels[held.choices.tab]
    default = labels[st.session_state["interview:first_tab"]]
    tabs = st.tabs(list(labels.values()), default=default, key=key, on_change=switch)
    with tabs[TABS.index(held.choices.tab)]:
        if held.ready:
            _VIEWS[held.choices.tab].show(text)
        else:
            st.caption(text("progress.opening"))


@st.fragment(run_every=86_400)
def _rerun_on_reconnection() -> None:
    """Streamlit reruns a page with a timed fragment as soon as a lost server is back.

    Otherwise the visitor's next click would start the new session, which knows no buttons yet.
    """


def interview_page() -> None:
    text = site.page_text("interview")
    st.html(ASSETS / "interview/page.css")
    with st.container(key="practice"):
        storage = st.container(key="keeper")
        heading = st.container(horizontal=True, vertical_alignment="center")
        heading.subheader(text("page.title"), anchor=False)
        with st.container():
            for notice in page_state().notices:
                st.warning(literal(notice))
            record.notice(text)
        if not page_state().choices.course:
            _tabs(text)
        elif page_state().ready:
            task.show(text)
        with heading:
            if not page_state().choices.course:
                plan = escape(site.link("", course="interview"))
                st.html(
                    f'<a class="plan" href="{plan}" target="_self">{escape(text("task.plan"))}</a>', width="content"
                )
            record.offer_copy(text)
        with storage:
            _rerun_on_reconnection()
            record.save()
            keep(text.lang)
