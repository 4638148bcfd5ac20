"""A flight log, from PX4 or from a table."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

from dynamics.errors import InputError
from dynamics.measured.flight_logs.checks import contradictions
from dynamics.measured.flight_logs.record import FlightLog
from dynamics.measured.flight_logs.table import FlightChoices, flight_from_table
from dynamics.measured.flight_logs.ulog import MAGIC, read_ulog
from dynamics.measured.tables.reader import Column, read_table
from dynamics.measured.tables.sources import Progress, Source, opened
from dynamics.measured.tables.units import Unit


def read_flight_log(
    path: Source,
    *,
    time: Column | None = None,
    time_unit: Unit | None = None,
    frame_rate: float | None = None,
    position: Sequence[Column] | None = None,
    attitude: Sequence[Column] | None = None,
    rates: Sequence[Column] | None = None,
    velocity: Sequence[Column] | None = None,
    motors: Sequence[Column] | None = None,
    frame: str | None = None,
    attitude_frame: str | None = None,
    order: str | None = None,
    length_unit: Unit | None = None,
    angle_unit: Unit | None = None,
    rate_unit: Unit | None = None,
    reverse: Sequence[str] | None = None,
    mounting: Sequence[float] | None = None,
    instance: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
) -> FlightLog:
    """Read a PX4 `.ulg` or a table, from a path or bytes. The result is in NED/FRD, whatever the file was in.

    It has `.t`, `.position`, `.quaternion` (w first), `.rates`, `.velocity`, `.motors` and `.airborne`, a row for each
    sample, and `.assumed`, which says how the file was read. If the data contradict that, a warning is issued.

    The keywords are for tables, and overrule what would be detected. Columns are given by name or position.
    `attitude` is four columns of a quaternion in the `order` "wxyz" or "xyzw", or three of roll, pitch and yaw.
    `frame` is "ned" (z down, FRD body), "enu" (z up, FLU body) or "y_up". Latitude, longitude and height need none, and
    `attitude_frame` is then the attitude's. A unit is a name or a factor to SI. Where the file leaves a choice open, an
    `InputError` lists the keywords that settle it.
    `separator`, `decimal`, `encoding` and `sheet` describe the file, and `progress` is called with
    the share that has been read.

    `reverse` names any of x, y, z, roll, pitch and yaw whose sign is the other way. `mounting` is the sensor's roll,
    pitch and yaw on the body. `instance` chooses among a table's interleaved sources, or a ULog's sets of outputs.
    """
    signals = (position, attitude, rates, velocity, motors)
    units = (length_unit, angle_unit, rate_unit)
    choices = FlightChoices(
        time, time_unit, frame_rate, *signals, frame, attitude_frame, order, *units, reverse, mounting
    )
    with opened(path) as (stream, _):
        is_ulog = stream.read(len(MAGIC)) == MAGIC or (not isinstance(path, bytes) and str(path)[-4:].lower() == ".ulg")
    if not is_ulog:
        form = {"separator": separator, "decimal": decimal, "encoding": encoding, "sheet": sheet}
        flight = flight_from_table(read_table(path, **form, instance=instance, progress=progress), choices)
    elif any(value is not None and (name, str(value)) != ("frame", "ned") for name, value in vars(choices).items()):
        raise InputError("a ULog file states its own columns, units and frames", code="ulog_choices")
    else:
        flight = read_ulog(path, progress or (lambda share: None), instance)
    flight = checked(flight)
    for warning in flight.warnings:
        warnings.warn(str(warning), stacklevel=2)
    if progress:
        progress(1.0)
    return flight


def checked(flight: FlightLog) -> FlightLog:
    """The flight from t = 0, with a warning for each thing in it that contradicts how it was read."""
    flight = replace(flight, t=flight.t - flight.t[0])
    found = contradictions(flight)
    if found and "time" not in flight.assumed and flight.assumed:  # a ULog's owner has no frames or units to correct
        message = "the log's own attitude, rates and path disagree, so the comparison with a model is unreliable"
        found = [InputError(message, code="ulog_disagrees")]
    return replace(flight, warnings=(*flight.warnings, *found))
