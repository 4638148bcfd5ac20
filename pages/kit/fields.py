"""Choices in a form, which keep their value through a change of language, of tab or of page.

Streamlit's browser side holds the label of the chosen option, not the option. So each language gets a widget of its
own, and the option is kept apart from it, in `upload_session`. Use these wherever an option's label is translated.
"""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from pages.kit import upload_session
from pages.kit.site import current_language

Wording = Callable[[Any], Any]


def _widget(key: str) -> dict[str, Any]:
    """The widget's own key, and the callback that keeps what is chosen in it."""
    widget = f"{key}-{current_language()}"

    def keep() -> None:
        upload_session.current().choices[key] = st.session_state[widget]

    return {"key": widget, "on_change": keep}


def one_of(
    draw: Any, label: str, options: Sequence[Any], key: str, show: Wording = str, start: int = 0, **style: Any
) -> Any:
    """A choice that is never empty. `draw` is `st.radio` or `st.selectbox`."""
    held = upload_session.chosen(key, options[start])
    index = options.index(held) if held in options else start
    return draw(label, options, index, show, **_widget(key), **style)


def select(
    place: Any,
    label: str,
    options: Sequence[str],
    start: str | None,
    placeholder: str,
    key: str,
    show: Wording = str,
    typed: bool = False,
) -> str | None:
    """A box that can be cleared. A `typed` one also takes the visitor's own text."""
    held, widget = upload_session.chosen(key, start), _widget(key)
    # A default would take the clear button away, so the value is sent on every run.
    st.session_state[widget["key"]] = held if typed or held in options else None
    return place.selectbox(label, options, None, show, placeholder=placeholder, accept_new_options=typed, **widget)


def select_several(
    place: Any, label: str, options: Sequence[str], placeholder: str, key: str, show: Wording = str
) -> list[str]:
    held = [name for name in upload_session.chosen(key) or () if name in options]
    return place.multiselect(label, options, held, show, placeholder=placeholder, select_all=False, **_widget(key))


def number(place: Any, label: str, key: str, low: float, high: float, start: float, **style: Any) -> float:
    return place.number_input(label, low, high, upload_session.chosen(key, start), key=key, **style)


def optional_number(place: Any, label: str, key: str, low: float, high: float | None, **style: Any) -> float | None:
    """A box that may be empty. It gets no default, which would take its clear button away."""
    st.session_state.setdefault(key, upload_session.chosen(key))
    return place.number_input(label, low, high, None, key=key, **style)
