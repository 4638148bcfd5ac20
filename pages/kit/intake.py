"""From Streamlit's file uploader to a token that the stage can use."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dynamics import InputError
from pages.kit.text import Text, literal
from pages.server import uploads


def receive(text: Text, file: UploadedFile | None, parse: Callable[[bytes], Any], choices: Hashable = ()) -> str | None:
    """The token of `parse(contents)`, which runs once per file and set of `choices` on how to read it.

    If it raises `InputError`, the cause is shown, and the stage keeps what it had.
    """
    key = f"upload:{text.page}"
    held = st.session_state.setdefault(key, {})
    if token := held.get("token"):
        try:
            uploads.get(token)
        except InputError:
            held.clear()
    if file is None:
        uploads.drop(held.get("token", ""))
        held.clear()
    elif held.get("source") != (file.file_id, choices):
        held.update(source=(file.file_id, choices), error=None)
        try:
            fresh = uploads.put(parse(file.getvalue()), file.size)
            uploads.drop(held.get("token", ""))
            held["token"] = fresh
        except InputError as error:
            held["error"] = InputError(str(error), error.code, **error.details)  # without the frames that it holds
    if held.get("error"):
        st.error(literal(text.error(held["error"])))
    return held.get("token")


def parsed(token: str | None) -> Any:
    """What a token stands for, or None."""
    with suppress(InputError):
        return uploads.get(token) if token else None
    return None
