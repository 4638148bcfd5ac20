"""A browser tab's files, the choices on how to read them, and typed answers, kept through a reload.

A reload starts a new Streamlit session. So the desk lies in the store of uploads, and the tab keeps its token in
`sessionStorage`, never in the address. The tab also keeps the files' names, to tell the visitor what has expired.
"""

import json
import secrets
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from dynamics import InputError
from pages.kit import uploads
from pages.kit.files import Slot
from pages.kit.site import component
from pages.kit.text import ASSETS

_KEY = "desk"
_SCRIPT = (ASSETS / "upload-session.js").read_text("utf-8")


@dataclass
class Desk:
    slots: dict[str, Slot] = field(default_factory=dict)
    choices: dict[str, Any] = field(default_factory=dict)  # by the key of their widget
    typed: dict[str, str] = field(default_factory=dict)  # likewise; the tab keeps these itself
    owner: str = field(default_factory=lambda: secrets.token_hex(8))  # of the uploads, in their store
    token: str = ""
    question: str = field(default_factory=lambda: secrets.token_hex(4))  # tells this session's answer from an old one
    heard: bool = False  # the tab has said what it has kept


def current() -> Desk:
    return st.session_state.setdefault(_KEY, Desk())


def chosen(key: str, default: Any = None) -> Any:
    """What the widget with this key holds, or held before a reload or a visit to another page."""
    choices = current().choices
    choices[key] = st.session_state.get(key, choices.get(key, default))
    return choices[key]


def _restore(desk: Desk, stored: Any) -> None:
    try:
        kept = json.loads(stored)
        earlier = uploads.find(kept["token"])
        names = dict(kept["names"])
        desk.typed = {key: str(text) for key, text in dict(kept.get("typed", {})).items()}
    except (TypeError, ValueError, KeyError):  # the tab has kept nothing
        return
    if isinstance(earlier, Desk):  # copied, since a duplicated tab brings the same token
        desk.slots = deepcopy(earlier.slots)
        desk.choices = earlier.choices | desk.choices
        desk.owner = earlier.owner
    else:
        desk.slots = {key: Slot(key, desk.owner, lost=str(name)) for key, name in names.items()}


def _to_store(desk: Desk) -> str:
    names = {key: slot.file.name for key, slot in desk.slots.items() if slot.file}
    if not names and not desk.typed:
        return ""
    if names and uploads.find(desk.token) is None:
        with suppress(InputError):  # with no room, the files last until a reload
            desk.token = uploads.put(desk, 0, desk.owner)
    return json.dumps({"token": desk.token, "names": names, "typed": desk.typed})


def ready() -> bool:
    """Call this before drawing any upload. It is false for a moment in a new session, until the tab has answered."""
    desk = current()
    answer = st.session_state.get("desk-storage", {}).get("answer")
    if not desk.heard and isinstance(answer, dict) and answer.get("question") == desk.question:
        desk.heard = True
        _restore(desk, answer.get("stored"))
        if isinstance(keystrokes := answer.get("keystrokes"), dict):
            desk.typed |= {key: str(text) for key, text in keystrokes.items()}
    data = {"store": _to_store(desk)} if desk.heard else {"question": desk.question}
    with st.container(key="desk-place"):
        component("desk", js=_SCRIPT)(key="desk-storage", data=data, on_answer_change=lambda: None)
    st.session_state["desk-awaited"] = not desk.heard
    return desk.heard


def typed() -> dict[str, str] | None:
    """What a tab under the stage keeps through a reload. It is None until the browser has answered.

    A box with the key "kept-<name>" is found under its name, even if its text was never sent.
    """
    heard = ready()
    awaited()  # the stage is drawn already, and has no file to wait for
    return current().typed if heard else None


def awaited() -> bool:
    """Whether this run of the page asked the tab. Its stage must then wait, or it would start without the file."""
    return st.session_state.pop("desk-awaited", False)
