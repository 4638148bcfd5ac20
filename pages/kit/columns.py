"""An uploaded table on a page: read it once, show how it was read, and let the user correct that."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dynamics import InputError
from dynamics.io.layout import ENCODINGS, SEPARATORS
from dynamics.io.sources import Progress
from dynamics.io.tables import Table, read_table
from dynamics.io.timeline import Timeline, find_time, guess_time_unit
from dynamics.io.units import UNITS
from pages.kit import intake
from pages.kit.text import Text, literal
from pages.server import uploads

FILE_TYPES = ["csv", "tsv", "txt", "dat", "xlsx"]
_PREVIEW_ROWS = 5
_PER_ROW = 4


@dataclass(frozen=True)
class Role:
    """Something that a column can be, with the best guess at which column and in which unit."""

    name: str
    label: str
    column: str | None = None
    quantity: str = ""  # a key of `UNITS`, to offer its units
    unit: str | None = None


class Pick(NamedTuple):
    column: str | None
    unit: str | None  # None leaves it to the reader


@contextmanager
def progress_bar(text: Text) -> Iterator[Progress]:
    """A callback for a reader's `progress`. The bar goes when the reading ends."""
    label, place = Text("tables", text.lang)("reading"), st.empty()
    try:
        yield lambda share: place.progress(min(max(share, 0.0), 1.0), label)
    finally:
        place.empty()


def hold(key: str, source: Hashable, make: Callable[[], tuple[Any, int]]) -> str | InputError:
    """The token of what `make` returns (with its size in bytes), or its error. It runs again if `source` changes."""
    held = st.session_state.setdefault(f"held:{key}", {})
    result = held.get("result")
    place = st.container()  # on every run: a bar that came and went would shift the fields below, losing what is typed
    if held.get("source") != source or (isinstance(result, str) and intake.parsed(result) is None):
        release(key)
        try:
            with place:
                result = uploads.put(*make())
        except InputError as error:
            result = InputError(str(error), error.code, **error.details)  # without the frames that it holds
        st.session_state[f"held:{key}"] = {"source": source, "result": result}
    return result


def release(key: str) -> None:
    if isinstance(token := st.session_state.pop(f"held:{key}", {}).get("result"), str):
        uploads.drop(token)


def load(text: Text, file: UploadedFile | None, key: str = "table") -> Table | None:
    """The file's table, with a line on how it was read and a way to change that. None if there is none, or an error."""
    words, key = Text("tables", text.lang), f"{text.page}-{key}"
    if file is None:
        release(key)
        return None
    prefix = f"{key}-{file.file_id}"
    form = {name: st.session_state.get(f"{prefix}-{name}") for name in ("separator", "decimal", "encoding", "sheet")}

    def read() -> tuple[Table, int]:
        with progress_bar(text) as progress:
            table = read_table(file.getvalue(), progress=progress, **form)
        return table, table.values.nbytes

    result = hold(key, (file.file_id, *form.values()), read)
    table = intake.parsed(result) if isinstance(result, str) else None
    if isinstance(result, InputError):
        st.error(literal(text.error(result)))
    left, right = st.columns([4, 1], vertical_alignment="center")
    if table:
        left.caption(literal(summary(words, table)))
    with right.popover(words("format"), width="stretch"):
        options: dict[str, Sequence[str]] = {"separator": list(SEPARATORS), "decimal": ".,", "encoding": ENCODINGS}
        if table and table.layout.sheets:
            options = {"sheet": table.layout.sheets, "decimal": ".,"}
        labels = {**words.get("separators"), ".": "1.5", ",": "1,5"}
        for name, offered in options.items():
            st.selectbox(
                words(name),
                list(offered),
                index=None,
                format_func=str if name == "sheet" else lambda option: labels.get(option, option.upper()),
                placeholder=words("detect"),
                key=f"{prefix}-{name}",
            )
        if table:
            shown = zip(table.names, table.units, table.values[:_PREVIEW_ROWS].T, strict=True)
            st.dataframe({f"{name} ({unit})" if unit else name: rows for name, unit, rows in shown}, hide_index=True)
    return table


def summary(words: Text, table: Table) -> str:
    layout = table.layout
    parts = [words("size", rows=len(table.values), columns=len(table.names))]
    if layout.sheet:
        parts.append(words("in_sheet", name=layout.sheet))
    else:
        parts += [layout.encoding.upper(), words("split_by", separator=words(f"separators.{layout.separator}"))]
    parts += [words("decimal_comma")] if layout.decimal == "," else []
    parts.append(words("header_line", line=layout.header_line) if layout.header_line else words("no_header"))
    parts += [words("skipped", count=table.skipped)] if table.skipped else []
    parts += [words("ignored", names=", ".join(table.ignored))] if table.ignored else []
    return " · ".join(parts)


def time_role(text: Text, table: Table) -> Role:
    column = find_time(table)
    return Role("time", Text("tables", text.lang)("time"), column, "time", column and guess_time_unit(table, column))


def choose(text: Text, table: Table, roles: Sequence[Role], key: str) -> dict[str, Pick]:
    """A column and a unit for each role, starting from the guesses. `key` should change with the file."""
    words, picks = Text("tables", text.lang), {}
    for start in range(0, len(roles), _PER_ROW):
        for role, place in zip(roles[start : start + _PER_ROW], st.columns(_PER_ROW), strict=False):
            left, right = place.columns([3, 2], gap="xsmall") if role.quantity else (place, None)
            name = f"{key}-{role.name}"
            column = select(left, role.label, table.names, role.column, words("none"), name)
            unit = None
            if right:
                units = list(UNITS[role.quantity])
                guess = role.unit if column == role.column and role.unit else column and table.unit(column)
                unit = select(right, words("unit"), units, guess, "?", f"{name}-unit-{column}")
            picks[role.name] = Pick(column, unit)
    return picks


def select(
    place: Any,
    label: str,
    options: Sequence[str],
    guess: str | None,
    placeholder: str,
    key: str,
    show: Callable[[str], str] = str,
) -> str | None:
    """A box that starts at the guess, and can be cleared."""
    # A default would take the clear button away, so the value is sent on every run.
    st.session_state[key] = st.session_state.get(key, guess if guess in options else None)
    return place.selectbox(label, options, index=None, format_func=show, placeholder=placeholder, key=key)


def time_notes(text: Text, clock: Timeline) -> str:
    """What was done to the time column, as plain text."""
    words = Text("tables", text.lang)
    span = words("timeline.span", duration=clock.t[-1], rate=(len(clock.t) - 1) / clock.t[-1])
    return " ".join([span, *(words(f"timeline.{note}", unit=clock.unit) for note in clock.notes)])
