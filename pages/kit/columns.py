"""An uploaded table on a page: read it once, show how it was read, and let the user correct that."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import streamlit as st

from dynamics.measured.tables.layout import SEPARATORS
from dynamics.measured.tables.reader import DataTable, read_table
from dynamics.measured.tables.sources import ENCODINGS, Progress
from dynamics.measured.tables.timeline import Timeline
from dynamics.tracing import Array
from pages.kit import fields, intake, upload_session
from pages.kit.files import File
from pages.kit.text import Text, literal

_PREVIEW_ROWS = 5


@contextmanager
def progress_bar(text: Text) -> Iterator[Progress]:
    """A callback for a reader's `progress`. The bar goes when the reading ends."""
    label, place = Text("tables", text.lang)("reading"), st.empty()
    try:
        yield lambda share: place.progress(min(max(share, 0.0), 1.0), label)
    finally:
        place.empty()


def load(text: Text, file: File) -> DataTable | None:
    """The file's table, with a line on how it was read and a way to change that. None if it cannot be read."""
    words = Text("tables", text.lang)
    form = {name: upload_session.chosen(f"{file.id}-{name}") for name in ("separator", "decimal", "encoding", "sheet")}
    source = upload_session.chosen(f"{file.id}-instance")
    form["instance"] = int(source) if source else None

    def read() -> tuple[DataTable, int]:
        with progress_bar(text) as progress:
            table = read_table(file.read(), progress=progress, **form)
        return table, table.values.nbytes + table.lines.nbytes

    table = intake.work(text, file, "table", tuple(form.values()), read).value
    if table is None:
        file.forget(intake.RESULT)
    left, right = st.columns([4, 1], vertical_alignment="center")
    if table:
        left.caption(literal(summary(words, table)))
    with right.popover(words("format"), width="stretch"):
        options: dict[str, Sequence[str]] = {
            "separator": list(SEPARATORS),
            "decimal": ".,",
            "encoding": list(ENCODINGS),
        }
        if table and table.layout.sheets:
            options = {"sheet": table.layout.sheets, "decimal": ".,"}
        if source or (table and table.layout.instances):
            options["instance"] = [str(instance) for instance in table.layout.instances] if table else [source]
        labels = {**words.get("separators"), ".": "1.5", ",": "1,5"}
        for name, offered in options.items():
            show = str if name == "sheet" else lambda option: labels.get(option, option.upper())
            fields.select(st, words(name), list(offered), None, words("detect"), f"{file.id}-{name}", show)
        if table:
            shown = zip(table.names, table.units, table.values[:_PREVIEW_ROWS].T, strict=True)
            preview = {literal(f"{name} ({unit})" if unit else name): _cells(rows) for name, unit, rows in shown}
            st.table(preview, hide_index=True)
    return table


def _cells(numbers: Array) -> list[str]:
    return ["" if np.isnan(x) else f"{x:.10g}" for x in numbers]


def summary(words: Text, table: DataTable) -> str:
    layout = table.layout
    parts = [words("size", rows=len(table.values), columns=len(table.names))]
    if layout.sheet:
        parts.append(words("in_sheet", name=layout.sheet))
    else:
        parts += [layout.encoding.upper(), words("split_by", separator=words(f"separators.{layout.separator}"))]
    parts += [words("decimal_comma")] if layout.decimal == "," else []
    parts.append(words("header_line", line=layout.header_line) if layout.header_line else words("no_header"))
    parts += [words("one_source", name=layout.source_column, instance=layout.instance)] if layout.instances else []
    parts += [words("skipped", count=table.skipped)] if table.skipped else []
    parts += [words("ignored", names=", ".join(table.ignored))] if table.ignored else []
    return " · ".join(parts)


def time_caption(text: Text, clock: Timeline) -> None:
    """Say what was done to the time column."""
    words = Text("tables", text.lang)
    span = words("timeline.span", duration=clock.t[-1], rate=(len(clock.t) - 1) / clock.t[-1])
    st.caption(literal(" ".join([span, *(words(f"timeline.{note}", unit=clock.unit) for note in clock.notes)])))
