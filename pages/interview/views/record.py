"""The Progress tab, and the link to the browser's storage that every tab relies on."""

from typing import Any

import streamlit as st

from dynamics import InputError
from pages.interview import bank
from pages.interview.catalogue import DRILLS
from pages.interview.derivation import ROUTES
from pages.interview.mock import drill_item
from pages.interview.progress import Progress, dumps, loads
from pages.interview.unseen import gallery
from pages.interview.views import derive
from pages.interview.views.common import keeper
from pages.interview.views.page_state import component
from pages.kit.text import Text, literal

STORAGE_KEY = "dynamics-lab.progress"
_SHOWN_ROUNDS = 10
_FILE = "dynamics-lab-progress.json"


def listen() -> None:
    """Take in what the browser last said that it holds."""
    stored = st.session_state.get("storage", {}).get("stored")
    if isinstance(stored, dict) and isinstance(stored.get("text"), str | None):
        keeper().hear(stored.get("text"), bool(stored.get("blocked")))


def save() -> None:
    held = keeper()
    seen = {"text": held.text, "blocked": held.blocked} if held.heard else None
    data = {"key": STORAGE_KEY, "seen": seen, "write": held.to_write()}
    component("storage")(key="storage", data=data, on_stored_change=listen)
    if not held.heard:  # after a lost connection the browser's report is the same as before, and is no change
        listen()


def notice(text: Text) -> None:
    held = keeper()
    if held.blocked:
        st.warning(text("progress.blocked"))
    elif held.fault:
        st.warning(f"{literal(text.error(held.fault))} {text('progress.untouched')}")
        with st.container(horizontal=True):
            copy = (held.text or "").encode(errors="backslashreplace")
            st.download_button(text("progress.rescue"), copy, "dynamics-lab-stored.json", on_click="ignore")
            st.button(text("progress.replace"), on_click=held.discard_stored)


def offer_copy(text: Text) -> None:
    """On every tab, once there is something to lose: no browser promises to keep its storage."""
    progress = keeper().progress
    if progress != Progress():
        looks: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:", "help": text("progress.where")}
        label = text("progress.back_up")
        st.download_button(label, dumps(progress), _FILE, "application/json", "back-up", on_click="ignore", **looks)


def _bars(text: Text, progress: Progress, groups: dict[str, list[str]]) -> None:
    for name, items in groups.items():
        statuses = [progress.status(item) for item in items]
        known, missed = statuses.count("known"), statuses.count("missed")
        label = f"{name} · {known}/{len(items)}"
        st.progress(
            known / len(items), label + (f" · :orange[{text('progress.missed', count=missed)}]" if missed else "")
        )


def _load() -> None:
    st.session_state["interview:loaded"] = None
    if file := st.session_state["progress-file"]:
        try:
            keeper().add(loads(file.getvalue()))
        except InputError as error:
            st.session_state["interview:loaded"] = (error.code, error.details)


def _manage(text: Text, progress: Progress) -> None:
    st.caption(text("progress.where"))
    with st.container(horizontal=True):
        st.download_button(text("progress.export"), dumps(progress), _FILE, "application/json", on_click="ignore")
        with st.popover(text("progress.load")):
            file = st.file_uploader(text("progress.merge"), key="progress-file", max_upload_size=1, on_change=_load)
            if file and (refusal := st.session_state.get("interview:loaded")):
                st.error(literal(text.error(InputError("", refusal[0], **refusal[1]))))
            elif file:
                st.success(text("progress.loaded"))
        with st.popover(text("progress.erase")):
            st.button(text("progress.confirm"), type="primary", on_click=keeper().erase)


def show(text: Text) -> None:
    progress = keeper().progress
    topics: dict[str, list[str]] = {}
    for question in bank.questions(text.lang).values():
        topics.setdefault(bank.topic_name(question.page, text.lang), []).append(question.item)
    skills = {text("sections.drills"): [drill_item(kind) for kind in DRILLS]}
    for route, steps in ROUTES.items():
        skills[text(f"derive.{route}.name")] = [item for step in steps for item in derive.items(route, step).values()]
    for name, task in gallery(text.lang).items():  # only those that were tried, since the rest are to stay unseen
        entries = [f"derive/{name}/{entry}" for entry in task.entries]
        if any(entry in progress.items for entry in entries):
            skills[f"{text('derive.unseen.name')} · {task.name}"] = entries

    left, right = st.columns(2, gap="large")
    with left.container(gap="xsmall"):
        _bars(text, progress, topics)
    with right:
        with st.container(gap="xsmall"):
            _bars(text, progress, skills)
        scores = " · ".join(f"{score.right}/{score.total}" for score in progress.rounds[-_SHOWN_ROUNDS:])
        st.markdown(f"**{text('progress.rounds')}** {scores or text('progress.no_rounds')}")
        _manage(text, progress)
