"""The row above the flight log's stage: open a file, see how it was read, and correct that."""

from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dynamics import InputError
from dynamics.flight_logs.comparison import Study, fit_drag
from dynamics.flight_logs.example import as_csv, example_flight
from dynamics.flight_logs.reader import checked
from dynamics.flight_logs.table import FRAMES, ORDERS, SIZES, Choices, flight_from_table
from dynamics.flight_logs.ulog import MAGIC, read_ulog
from dynamics.io.tables import Table
from dynamics.io.timeline import timeline
from dynamics.io.units import UNITS
from pages.kit import columns, intake
from pages.kit.context import Context
from pages.kit.controls import Values
from pages.kit.text import Text, literal

EXAMPLE_FILE = "simulated_flight.csv"
_KEY = "flight_log"
_LEFT_OUT = ""
_OPTIONS = {
    "frame": FRAMES,
    "order": ORDERS,
    "time_unit": tuple(UNITS["time"]),
    "length_unit": tuple(UNITS["length"]),
    "angle_unit": tuple(UNITS["angle"]),
    "rate_unit": tuple(UNITS["rate"]),
}


def upload_row(text: Text) -> str | None:
    """The token of the visitor's log, if one could be read."""
    row = st.container(key="intake", horizontal=True, vertical_alignment="center")
    with row.popover(text("upload.open"), icon=":material/upload_file:"), st.container(width=660):
        file = st.file_uploader(text("upload.label"), ["ulg", *columns.FILE_TYPES], key="flight-file")
        result = _receive(text, file)
        if file is None:
            example_button(text)
    study = intake.parsed(result) if isinstance(result, str) else None
    if file is None:
        row.caption(text("upload.hint"))
    elif study is None:
        row.caption(text("upload.failed"))
        if isinstance(result, InputError):
            st.error(literal(text.error(result)))
    else:
        row.caption(literal(_status(text, file.name, study)))
        for warning in study.flight.warnings:
            st.warning(literal(text.error(warning)))
        try:
            study.fit or fit_drag(study.track)
        except InputError as reason:
            st.info(literal(text.error(reason)))
    if file and study and st.session_state.get("flight-shown") != file.file_id:
        st.session_state["flight-shown"] = file.file_id
        Context(text, Values(), 0.0).command(values={"model": "fitted"}, show=[], keep=False)
    return result if isinstance(result, str) else None


def example_button(text: Text) -> None:
    label, icon = text("upload.example"), ":material/download:"
    st.download_button(label, lambda: as_csv(example_flight()), EXAMPLE_FILE, "text/csv", on_click="ignore", icon=icon)


def _status(text: Text, name: str, study: Study) -> str:
    flight = study.flight
    frame = text(f"upload.options.{flight.assumed['frame']}")
    return text("upload.status", name=name[:60], duration=flight.t[-1], frame=frame)


def _receive(text: Text, file: UploadedFile | None) -> str | InputError | None:
    is_ulog = file is not None and (file.name.lower().endswith(".ulg") or file.getvalue().startswith(MAGIC))
    table = columns.load(text, None if is_ulog else file)
    if file is None or not (is_ulog or table):
        columns.release(_KEY)
        return None
    choices = _chosen(table, file.file_id) if table else None

    def read() -> tuple[Study, int]:
        with columns.progress_bar(text) as progress:
            progress(0.0 if is_ulog else 0.9)
            flight = flight_from_table(table, choices) if table and choices else read_ulog(file.getvalue(), progress)
            study = Study.of(checked(flight))
        arrays = [*vars(study.flight).values(), *vars(study.track).values()]
        return study, sum(getattr(array, "nbytes", 0) for array in arrays)

    result = columns.hold(_KEY, (file.file_id, table and table.layout, choices), read)
    study = intake.parsed(result) if isinstance(result, str) else None
    assumed = study.flight.assumed if study else {}
    if isinstance(result, InputError):
        st.error(literal(text.error(result)))
    if table:
        _corrections(text, table, file.file_id, assumed)
    elif study:
        topics = [f"{text(f'upload.fields.{signal}')}: {assumed[signal]}" for signal in SIZES if signal in assumed]
        st.caption(literal(" · ".join(topics)))
    return result


def _chosen(table: Table, prefix: str) -> Choices:
    """What the boxes hold. A column may have gone since it was chosen, if the file's format was changed."""
    held: dict[str, Any] = {name: st.session_state.get(f"{prefix}-{name}") for name in vars(Choices())}
    for signal in SIZES:
        picked = [name for name in held[signal] or () if name in (*table.names, _LEFT_OUT)]
        held[signal] = () if _LEFT_OUT in picked else tuple(picked) or None
    return Choices(**held | {"time": held["time"] if held["time"] in table.names else None})


def _corrections(text: Text, table: Table, prefix: str, assumed: dict[str, Any]) -> None:
    """A box for each choice. An empty one is left to the reader, and shows what the reader found."""
    wording = text.get("upload.options") | {_LEFT_OUT: text("upload.left_out")}
    st.caption(text("upload.assumed"))
    names = ["frame", "time", "time_unit", "position", "velocity", "length_unit"]
    names += ["attitude", "order", "angle_unit", "rates", "motors", "rate_unit"]
    places = [place for _ in range(4) for place in st.columns([3, 3, 2], gap="xsmall")]
    for name, place in zip(names, places, strict=True):
        found = assumed.get(name)
        shown = ", ".join(found) if isinstance(found, tuple) else wording.get(found, found) if found else ""
        box: dict[str, Any] = {"label": text(f"upload.fields.{name}"), "key": f"{prefix}-{name}"}
        box["placeholder"] = shown or ("—" if assumed else "?")
        if name in SIZES:
            offered = [*table.names, *([_LEFT_OUT] if 0 in SIZES[name] else [])]
            place.multiselect(options=offered, format_func=lambda column: column or wording[_LEFT_OUT], **box)
        elif name == "time":
            place.selectbox(options=table.names, index=None, **box)
        else:
            place.selectbox(options=_OPTIONS[name], index=None, format_func=lambda key: wording.get(key, key), **box)
    if assumed:
        told = _chosen(table, prefix)
        st.caption(literal(columns.time_notes(text, timeline(table, told.time, told.time_unit))))
