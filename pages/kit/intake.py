"""Uploading on a page: the box to drop a file in, and what to say about it. `upload_session` keeps the file."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.kit import questions, upload_session, uploads
from pages.kit.context import Context
from pages.kit.controls import Values
from pages.kit.files import File, Outcome, Slot
from pages.kit.text import Text, literal

RESULT = "result"  # the last step of reading a file
_LONGEST_NAME = 60


def _take(slot: Slot, widget: str) -> None:
    """Move the file out of Streamlit, which would hold it outside our limit, even after its tab has closed."""
    file = st.session_state.get(widget)
    if isinstance(file, UploadedFile):  # and not what Streamlit puts in the place of one that was taken already
        slot.put(file.name[-_LONGEST_NAME:], file.getvalue())
        if session := get_script_run_ctx():
            session.uploaded_file_mgr.remove_file(session.session_id, file.file_id)  # type: ignore[attr-defined]
        file.close()


def open_slots(text: Text, *keys: str) -> list[Slot] | None:
    """A page's slots. None for a moment in a new session, while the tab is asked what it had."""
    if not upload_session.ready():
        st.container(key="intake").caption(text("stage.loading"))
        return None
    desk = upload_session.current()
    slots = [desk.slots.setdefault(key, Slot(key, desk.owner)) for key in keys]
    for slot in slots:
        slot.refresh()
    return slots


def uploader(text: Text, slot: Slot, label: str, megabytes: int = 200) -> None:
    """It takes any type of file: the contents decide, and a reader can say what is wrong with them."""
    words = Text("tables", text.lang)
    widget = f"upload-{slot.key}-{slot.count}"  # an empty box after each file
    with st.container(key=slot.key, gap="xsmall"):
        st.file_uploader(label, key=widget, max_upload_size=megabytes, on_change=_take, args=(slot, widget))
        if slot.file is None:
            st.caption(words("kept", size=megabytes, minutes=uploads.LIFETIME // 60))
        else:
            remove = literal(words("remove", name=slot.file.name))
            st.button(remove, key=f"remove-{slot.key}", type="tertiary", icon=":material/close:", on_click=slot.remove)


def work(text: Text, file: File, step: str, choices: Any, make: Callable[[], tuple[Any, int]]) -> Outcome:
    """`File.work`, which shows that it is working."""
    # The container is there on every run: one that came and went would shift the fields below, losing what is typed.
    with st.container(), st.spinner(Text("tables", text.lang)("working")):
        return file.work(step, choices, make)


def read(text: Text, slot: Slot, parse: Callable[[bytes], Any]) -> None:
    """Read a file that needs no choices, and put it on the stage."""
    if file := slot.file:
        outcome = work(text, file, RESULT, (), lambda: (parse(file.read()), len(file.read())))
        if outcome.token:
            put_on_stage(text, slot, {})


def put_on_stage(text: Text, slot: Slot, values: Mapping[str, Any]) -> None:
    """Once for each file: forget the last one's settings. The page does not scroll away from the upload."""
    if slot.accept():
        Context(text, Values(), 0.0).command(values=dict(values), stay=True)


def token(slot: Slot) -> str | None:
    """For `lesson_page`."""
    found = slot.result(RESULT)
    return found[1].token if found else None


def parsed(token: str | None) -> Any:
    """What a token stands for, or None."""
    return uploads.find(token or "")


def complain(text: Text, slot: Slot, place: str = "") -> None:
    """Say which file has expired, or ask about the newest, or say why it cannot be used.

    The call beside the file's form names that `place`, and there an answer can be taken back.
    """
    words = Text("tables", text.lang)
    if slot.lost:
        st.warning(literal(words("lost", name=slot.lost)))
    if slot.turned_away:
        reason = text("errors.uploads_full", minutes=uploads.LIFETIME // 60)
        st.error(literal(words("refused", name=slot.turned_away) + reason))
    if slot.file is None:
        return
    errors = [outcome.error for outcome in slot.file.outcomes.values() if outcome.error]
    shown = slot.result(RESULT) if errors else None
    instead = words("still_shown", name=shown[0].name) if shown else ""
    if errors and errors[0].code == "question":
        questions.ask(text, slot.file, errors[0], place)
        if instead:
            st.caption(literal(instead))
    elif errors:
        st.error(literal(words("refused", name=slot.file.name) + text.error(errors[0]) + instead))
    if place:
        questions.recall(text, slot.file, place)
