"""What a swing's recording and an arm's log have in common: a table, its clock, and a fit to show and take away."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from dynamics.identification import examples
from dynamics.measured.tables.reader import DataTable, read_table
from dynamics.measured.tables.timeline import find_time
from dynamics.measured.tables.units import UNITS
from dynamics.tracing import Array
from pages.kit import columns, fields, intake
from pages.kit.context import Context
from pages.kit.controls import Values
from pages.kit.drawing import Plot
from pages.kit.files import File, Slot
from pages.kit.text import Text, literal

_EXAMPLES = {"swing": examples.swing_csv, "arm": examples.arm_csv}
_DRAWN = 4000  # points of a curve


@cache
def _example(kind: str) -> tuple[bytes, DataTable]:
    data = _EXAMPLES[kind]()
    return data, read_table(data)


def source(text: Text, slot: Slot, kind: str, opened: bool) -> tuple[File, DataTable | None]:
    """The visitor's file and its table. Without one, the example, once it is in sight."""
    left, right = st.columns([4, 1], vertical_alignment="center")
    with left:
        intake.uploader(text, slot, text(f"own.{kind}_file"))
    name = f"simulated_{kind}.csv"
    template = text("own.template"), lambda: _example(kind)[0], name, "text/csv"
    right.download_button(*template, on_click="ignore", key=f"template-{kind}", width="stretch")
    with st.container():
        if slot.file:
            return slot.file, columns.load(text, slot.file)
        example = st.session_state.setdefault(f"example:{kind}", File(name, slot.owner, id=f"example-{kind}"))
        if not opened:
            return example, None
        st.info(text(f"own.{kind}_example", **examples.SWING))
        with st.spinner(text("own.fitting")):
            return example, _example(kind)[1]


def clock(text: Text, table: DataTable, key: str, places: Sequence[Any]) -> dict[str, Any]:
    """Three boxes, as a reader's keywords."""
    words = Text("tables", text.lang)
    column = fields.select(places[0], words("time"), table.names, None, find_time(table) or "?", f"{key}-time")
    return {
        "time": column,
        "time_unit": unit(text, places[1], text("own.time_unit"), "time", f"{key}-time-unit"),
        "frame_rate": fields.optional_number(places[2], words("frame_rate"), f"{key}-fps", 0.1, 100_000.0),
    }


def unit(text: Text, place: Any, label: str, quantity: str, key: str) -> str | None:
    """One of the quantity's units, or a factor that the visitor types."""
    return fields.select(place, label, list(UNITS[quantity]), None, text("own.detect"), key, typed=True)


def fit(text: Text, slot: Slot, file: File, choices: Any, compute: Callable[[], tuple[Any, ...]]) -> None:
    """Fit once for these choices. `compute` returns the fit, and what else is shown."""

    def sized() -> tuple[Any, int]:
        found = compute()
        arrays = [*vars(found[0]).values(), found[0].clock.t, found[0].clock.rows]
        return found, sum(array.nbytes for array in arrays if isinstance(array, np.ndarray))

    if intake.work(text, file, intake.RESULT, choices, sized).token:
        slot.accept()


def result(text: Text, slot: Slot, file: File, fitted: bool) -> tuple[Any, ...] | None:
    """The fit to show: this file's, or else the last good file's. What went wrong is said above it."""
    with st.container():
        intake.complain(text, slot, "form")
    if slot.file:
        return intake.parsed(intake.token(slot))
    if not fitted:
        return None
    outcome = file.outcomes[intake.RESULT]
    if outcome.error:
        st.error(literal(text.error(outcome.error)))
    return outcome.value


def chart(text: Text, plot: Plot, height: int) -> None:
    Context(text, Values(), 0.0).chart(plot, height)


def thinned(y: Array) -> NDArray[np.intp]:
    """The rows to draw: each stretch's lowest and highest, so that no peak is lost."""
    size = -(-2 * len(y) // _DRAWN)
    stretches = np.pad(y, (0, -len(y) % size), "edge").reshape(-1, size)
    rows = size * np.arange(len(stretches)) + [stretches.argmin(axis=1), stretches.argmax(axis=1)]
    return np.unique(rows.clip(max=len(y) - 1))


def download(text: Text, name: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Fitted parameters as CSV, with every digit. Their names and units are ours, never the file's."""
    sheet = io.StringIO()
    csv.writer(sheet, lineterminator="\n").writerows([header, *rows])
    data = sheet.getvalue().encode("utf-8-sig")
    st.download_button(
        text("own.download"), data, name, "text/csv", name, on_click="ignore", icon=":material/download:"
    )
