"""What the two pendulums' tabs share."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from pages.kit.context import Context
from pages.kit.controls import P
from pages.kit.for_tabs.tables import show_table


def varied(values: P, **changes: Any) -> P:
    return values.but(**changes)


def preset_buttons(context: Context, *ids: str) -> None:
    presets = {preset["id"]: preset for preset in context.text.get("presets")}
    with st.container(horizontal=True):
        for preset in map(presets.__getitem__, ids):
            context.button(preset["label"], preset["values"], preset.get("show", ()))


def change_buttons(context: Context, changes: Mapping[str, Mapping[str, Any]], show: Sequence[str] = ()) -> None:
    """For each label, a button that changes some values and keeps the rest."""
    with st.container(horizontal=True):
        for label, values in changes.items():
            context.button(label, values, show, keep=True)


def table(context: Context, name: str, rows: Sequence[Sequence[str]]) -> None:
    """The headings are `tables.<name>` in the text file."""
    show_table(context.text(f"tables.{name}").split(" | "), rows, numeric=True)
