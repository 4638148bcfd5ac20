"""A reader's question about a file, as a button for each answer. The answer is kept with the file."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import streamlit as st

from dynamics import InputError
from pages.kit import upload_session
from pages.kit.files import File
from pages.kit.text import Text, fill, literal


def _answered(file: File) -> dict[str, Any]:
    return upload_session.current().choices.get(f"{file.id}-answers", {})


def _keep(file: File, answers: dict[str, Any]) -> None:
    upload_session.current().choices[f"{file.id}-answers"] = answers


def with_answers(file: File, form: Mapping[str, Any]) -> dict[str, Any]:
    """A reader's keywords: what the form holds, and the answers where it holds nothing."""
    answers = _answered(file)
    if form.get("time_unit"):  # it replaces an answer on the frame rate
        answers = {key: value for key, value in answers.items() if key != "frame_rate"}
    return {**form, **{key: value for key, value in answers.items() if form.get(key) is None}}


def _in_words(words: Text, keywords: Mapping[str, Any]) -> str:
    parts = []
    for key, value in keywords.items():
        if key == "mounting":
            value = [f"{angle + 0:.0f}°" for angle in np.degrees(value).round()] if any(value) else ()
        if value:
            shown = ", ".join(value) if isinstance(value, list | tuple) else value
            parts.append(words(f"question.keywords.{key}", value=words.get("question.values").get(shown, shown)))
    return " · ".join(parts) or words("question.as_written")


def ask(text: Text, file: File, question: InputError, place: str) -> None:
    """`place` tells these buttons from the same ones elsewhere on the page."""
    words = Text("tables", text.lang)
    names = words.get("question.figures")
    with st.container(border=True, gap="xsmall"):
        st.markdown(literal(words("refused", name=file.name) + text.error(question)))
        for i, answer in enumerate(question.details["answers"]):
            row = st.container(horizontal=True, vertical_alignment="center")
            label, kept = literal(_in_words(words, answer.keywords)), _answered(file) | answer.keywords
            row.button(label, key=f"answer-{place}-{file.id}-{i}", on_click=_keep, args=(file, kept))
            figures = [
                fill("{{name}} = {{value:.3g}} ", {"name": names.get(name, name), "value": value}) + unit
                for name, (value, unit) in answer.gives.items()
            ]
            row.caption(literal(" · ".join(figures).replace(" °", "°")))


def recall(text: Text, file: File, place: str) -> None:
    """What was answered, as a button that takes it back."""
    if answers := _answered(file):
        words = Text("tables", text.lang)
        label = literal(words("question.take_back", answer=_in_words(words, answers)))
        st.button(
            label,
            f"answered-{place}-{file.id}",
            on_click=_keep,
            args=(file, {}),
            type="tertiary",
            icon=":material/undo:",
        )
