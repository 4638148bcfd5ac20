"""The row above the flight log's stage: open a file, see how it was read, and correct that."""

from typing import Any

import numpy as np
import streamlit as st

from dynamics import InputError
from dynamics.measured.flight_logs.comparison import FlightStudy, fit_drag
from dynamics.measured.flight_logs.conventions import ANGLES, AXES, FRAMES, ORDERS
from dynamics.measured.flight_logs.example import as_csv, example_flight
from dynamics.measured.flight_logs.reader import checked
from dynamics.measured.flight_logs.record import to_angles
from dynamics.measured.flight_logs.table import SIZES, FlightChoices, flight_from_table
from dynamics.measured.flight_logs.ulog import MAGIC, read_ulog
from dynamics.measured.tables.reader import DataTable
from dynamics.measured.tables.timeline import timeline
from dynamics.measured.tables.units import UNITS
from pages.kit import columns, fields, intake, questions, upload_session
from pages.kit.context import Context
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Plot
from pages.kit.files import File, Slot
from pages.kit.text import Text, literal

EXAMPLE_FILE = "simulated_flight.csv"
_LEFT_OUT = ""
_OPTIONS = {
    "frame": FRAMES,
    "attitude_frame": FRAMES[:2],
    "order": ORDERS,
    "time_unit": tuple(UNITS["time"]),
    "length_unit": tuple(UNITS["length"]),
    "angle_unit": tuple(UNITS["angle"]),
    "rate_unit": tuple(UNITS["rate"]),
}


def upload_row(text: Text) -> str | None:
    """The token of the visitor's log, if one could be read."""
    if not (slots := intake.open_slots(text, "flight-file")):
        return None
    (slot,) = slots
    row = st.container(key="intake", horizontal=True, vertical_alignment="center")
    with row.popover(text("upload.open"), icon=":material/upload_file:"), st.container(width=660):
        intake.uploader(text, slot, text("upload.label"))
        if slot.file:
            _receive(text, slot, slot.file)
        else:
            example_button(text)
    found = slot.result(intake.RESULT)
    with st.container(key="intake-notes"):
        intake.complain(text, slot)
        if found:
            file, outcome = found
            row.caption(literal(_status(text, file.name, outcome.value)))
            _doubts(text, outcome.value)
        else:
            row.caption(text("upload.failed" if slot.file else "upload.hint"))
    return intake.token(slot)


def _doubts(text: Text, study: FlightStudy) -> None:
    for warning in study.flight.warnings:
        st.warning(literal(text.error(warning)))
    if study.fit is None:
        try:
            fit_drag(study.track)
        except InputError as reason:
            st.info(literal(text.error(reason)))


def example_button(text: Text) -> None:
    label, icon = text("upload.example"), ":material/download:"
    st.download_button(label, lambda: as_csv(example_flight()), EXAMPLE_FILE, "text/csv", on_click="ignore", icon=icon)


def _status(text: Text, name: str, study: FlightStudy) -> str:
    flight = study.flight
    frame = text(f"upload.options.{flight.assumed.get('frame', 'geographic')}")
    assumed = flight.assumed
    taken = [
        (assumed[signal], assumed.get(unit))
        for signal, unit in (("position", "length_unit"), ("attitude", "angle_unit"))
    ]
    named = [", ".join(names) + (f" ({unit})" if unit else "") for names, unit in taken if isinstance(names, tuple)]
    return " · ".join([text("upload.status", name=name, duration=flight.t[-1], frame=frame), *named])


def _is_ulog(file: File) -> bool:
    contents = intake.parsed(file.contents)
    if contents is None:  # a large file's bytes may leave the store before what was read from them
        return "table" not in file.outcomes
    return file.name.lower().endswith(".ulg") or contents.startswith(MAGIC)


def _study(text: Text, file: File, table: DataTable | None) -> tuple[FlightStudy, int]:
    if table:
        flight = flight_from_table(table, _chosen(table, file))
    else:
        with columns.progress_bar(text) as progress:
            flight = read_ulog(file.read(), progress, _outputs(file))
    study = FlightStudy.of(checked(flight))
    arrays = [*vars(study.flight).values(), *vars(study.track).values()]
    return study, sum(getattr(array, "nbytes", 0) for array in arrays)


def _receive(text: Text, slot: Slot, file: File) -> None:
    table = None
    if not _is_ulog(file) and (table := columns.load(text, file)) is None:
        intake.complain(text, slot, "form")
        return
    choices = (table.layout, _chosen(table, file)) if table else (_outputs(file),)
    study = intake.work(text, file, intake.RESULT, choices, lambda: _study(text, file, table)).value
    with st.container():
        intake.complain(text, slot, "form")
    if study:
        intake.put_on_stage(text, slot, {"model": "fitted"})
        _preview(text, study)
    assumed = study.flight.assumed if study else {}
    if table:
        _corrections(text, table, file, assumed)
    elif study:
        topics = [f"{text(f'upload.fields.{signal}')}: {assumed[signal]}" for signal in SIZES if signal in assumed]
        st.caption(literal(" · ".join(topics)))
        if len(sets := assumed["instances"]) > 1:
            label, shown = text("upload.fields.outputs"), str(assumed["instance"])
            fields.select(st, label, list(map(str, sets)), None, shown, f"{file.id}-outputs")


def _outputs(file: File) -> int | None:
    chosen = upload_session.chosen(f"{file.id}-outputs")
    return int(chosen) if chosen else None


def _preview(text: Text, study: FlightStudy) -> None:
    """A wrong sign or unit shows at a glance."""
    track = study.track.part(slice(None, None, len(study.track.t) // 600 + 1))
    roll, pitch, _ = np.degrees(to_angles(track.R)).T
    height = Plot("position", "m", [Curve("height", track.position[0, 2] - track.position[:, 2], "body", x=track.t)])
    tilt = Plot("attitude", "°", [Curve("roll", roll, "first", x=track.t), Curve("pitch", pitch, "second", x=track.t)])
    Context(text, Values(), 0.0).charts(height, tilt, height=170)


def _chosen(table: DataTable, file: File) -> FlightChoices:
    """What the boxes hold. A column may have gone since it was chosen, if the file's format was changed."""
    prefix = file.id
    held: dict[str, Any] = {name: upload_session.chosen(f"{prefix}-{name}") for name in vars(FlightChoices())}
    for signal in SIZES:
        picked = [name for name in held[signal] or () if name in (*table.names, _LEFT_OUT)]
        held[signal] = () if _LEFT_OUT in picked else tuple(picked) or None
    held["reverse"] = None if not held["reverse"] else tuple(name for name in held["reverse"] if name != _LEFT_OUT)
    angles = [upload_session.chosen(f"{prefix}-mounting-{angle}") for angle in ANGLES]
    if any(angle is not None for angle in angles):
        held["mounting"] = tuple(np.radians([angle or 0.0 for angle in angles]).tolist())
    return FlightChoices(
        **questions.with_answers(file, held | {"time": held["time"] if held["time"] in table.names else None})
    )


def _corrections(text: Text, table: DataTable, file: File, assumed: dict[str, Any]) -> None:
    """A box for each choice. An empty one is left to the reader, and shows what the reader found."""
    wording = text.get("upload.options") | {_LEFT_OUT: text("upload.left_out")}
    st.caption(text("upload.assumed"))
    prefix, geographic = file.id, "attitude_frame" in assumed or upload_session.chosen(f"{file.id}-attitude_frame")
    names = ["attitude_frame" if geographic else "frame", "time", "time_unit", "position", "velocity", "length_unit"]
    names += ["attitude", "order", "angle_unit", "rates", "motors", "rate_unit"]
    places = [place for _ in range(4) for place in st.columns([3, 3, 2], gap="xsmall")]
    for name, place in zip(names, places, strict=True):
        found = assumed.get(name)
        shown = ", ".join(found) if isinstance(found, tuple) else str(wording.get(found, found)) if found else ""
        label = text(f"upload.fields.{name}")
        key = f"{prefix}-{name}"
        placeholder = shown or ("—" if assumed else "?")
        if name in SIZES:
            offered = [*table.names, _LEFT_OUT] if 0 in SIZES[name] else table.names
            fields.select_several(place, label, offered, placeholder, key, lambda c: c or wording[_LEFT_OUT])
        elif name == "time":
            fields.select(place, label, table.names, None, placeholder, key)
        else:
            typed = name.endswith("_unit")  # a factor
            fields.select(place, label, _OPTIONS[name], None, placeholder, key, lambda o: wording.get(o, o), typed)
    first, *places, last = st.columns([3, 2, 2, 2, 2], gap="xsmall", vertical_alignment="bottom")
    reversed_now = ", ".join(assumed.get("reverse", ())) or "—"
    label, none = text("upload.fields.reverse"), text("upload.nothing")
    fields.select_several(
        first, label, [*AXES, *ANGLES, _LEFT_OUT], reversed_now, f"{prefix}-reverse", lambda c: c or none
    )
    for angle, now, place in zip(ANGLES, np.degrees(assumed.get("mounting") or (0, 0, 0)), places, strict=True):
        label, key = text(f"upload.fields.sensor_{angle}"), f"{prefix}-mounting-{angle}"
        fields.optional_number(place, label, key, -360.0, 360.0, step=90.0, format="%g", placeholder=f"{now + 0:.0f}")
    fields.optional_number(last, Text("tables", text.lang)("frame_rate"), f"{prefix}-frame_rate", 0.1, 100_000.0)
    if assumed:
        told = _chosen(table, file)
        columns.time_caption(text, timeline(table, told.time, told.time_unit, frame_rate=told.frame_rate))
