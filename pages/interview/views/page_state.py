"""All that is on one visitor's screen, and its link to the browser tab that keeps it (`page-state.js`)."""

import secrets
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from pages.interview import address, work
from pages.interview.address import Choices
from pages.interview.work import Work
from pages.kit import site
from pages.kit.folders import ASSETS

MAX_DRAFT = 2000  # characters
_KEY = "interview:page_state"


@dataclass
class PageState:
    choices: Choices
    notices: list[str]  # about the link that the visitor came by
    work: Work = field(default_factory=Work)
    drafts: dict[str, str] = field(default_factory=dict)  # what stands in each text field, handed in or not
    downloads: dict[str, dict[str, str]] = field(default_factory=dict)  # files that the browser has yet to save
    ready: bool = False  # the browser has said what it kept
    visit: str = field(default_factory=secrets.token_hex)  # a new session must hear the browser anew

    def send(self, name: str, html: str) -> None:
        self.downloads[secrets.token_hex(8)] = {"name": name, "html": html}


def component(name: str, html: str = "<span></span>") -> Any:
    script = (ASSETS / "interview" / f"{name}.js").read_text("utf-8")
    return site.component(f"interview_{name}", html=html, js=script)


def page_state() -> PageState:
    if _KEY not in st.session_state:
        choices, notices = address.read(st.query_params.to_dict(), site.page_text("interview"))
        no_browser = st.context.url is None
        st.session_state[_KEY] = PageState(choices, notices, ready=no_browser)
    return st.session_state[_KEY]


def _restore(held: PageState, report: dict[str, Any]) -> None:
    held.work = work.loads(report["work"])
    held.ready = True
    # After a lost connection Streamlit repeats the address that the page was opened with, and not the present one.
    present = dict(parse_qsl(report["address"], keep_blank_values=True))
    if present != st.query_params.to_dict():
        held.choices, held.notices = address.read(present, site.page_text("interview"))


def _listen() -> None:
    held = page_state()
    report = st.session_state["page_state"]["report"]
    if not held.ready:
        _restore(held, report)
    held.drafts |= {name: str(typed)[:MAX_DRAFT] for name, typed in report["drafts"].items()}
    for saved in report["saved"]:
        held.downloads.pop(saved, None)


def keep(lang: str) -> None:
    """Hand the browser what it should keep. This comes last in a run."""
    held = page_state()
    data = {
        "visit": held.visit,
        "work": work.dumps(held.work) if held.ready else None,
        "address": held.choices.address() | ({"lang": lang} if site.language_was_chosen() else {}),
        "downloads": held.downloads,
    }
    component("page-state")(key="page_state", data=data, on_report_change=_listen)
