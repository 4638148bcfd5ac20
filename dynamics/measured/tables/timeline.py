"""A table's time column as seconds from the start, whatever its unit, its origin and its rounding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from dynamics.errors import InputError, positive
from dynamics.measured.evidence import Reading, question
from dynamics.measured.tables.reader import Column, DataTable
from dynamics.measured.tables.units import UNITS, Unit, in_si, known_unit, quantity_of
from dynamics.tracing import Array

_TIME = r"t|.*(time|timestamp|时间|时刻)|time.*|stamp|epoch|elapsed|zeit|temps|tiempo|sec(ond)?s?|ms|millis|micros"
_JUDGED = 5000  # rows
_STRETCHES = 50  # the most that get a rate of their own
_STEPS = (2e-5, 0.5)  # s between samples, outside which no motion can be analysed
_SHORTEST = 3.0  # s
_FRAME_RATES = (24, 25, 30, 50, 60, 100, 120, 240)
_YEARS_1990_TO_2100 = (6.3e8, 4.1e9)


@dataclass(frozen=True, eq=False)
class Timeline:
    t: Array  # seconds from 0, strictly increasing
    rows: NDArray[np.intp]  # the table's row for each
    column: str
    unit: Unit
    # What was done, as keys of `[timeline]` in assets/text/tables.toml:
    # assumed, epoch, reversed, duplicates, spread, bursts, blanks.
    notes: tuple[str, ...]


def find_time(table: DataTable) -> str | None:
    """The column that is named as time or has its unit; failing that, one of the first two that rises, or counts."""
    timed = [name for name, unit in zip(table.names, table.units, strict=True) if quantity_of(unit) == "time"]
    named = table.find(_TIME)
    stated = sorted(dict.fromkeys(named + timed), key=lambda name: (name not in named, name not in timed))
    rising: list[str] = []
    counters: list[str] = []
    for name in stated or [name for name in table.names[:2] if not table.unit(name)]:
        stamps = table.values[:, table.index(name)]
        steps = np.diff(stamps[~np.isnan(stamps)])
        if np.count_nonzero(steps < 0) < 0.02 * np.count_nonzero(steps):  # a few stray stamps are named later
            (counters if not stated and (steps == 1).all() else rising).append(name)
    return next(iter(rising + stated), find_frames(table) or next(iter(counters), None))


def find_frames(table: DataTable) -> str | None:
    return next(iter(table.find("frames?(no|number|index)?|帧|帧数|帧号")), None)


def besides_time(table: DataTable, time: Column | None = None) -> list[str]:
    """The columns that may hold a measurement: neither the time nor a count of the rows."""
    clock = find_time(table) if time is None else table.names[table.index(time)]
    counts = (np.diff(table.values[:200], axis=0) == 1).all(axis=0)
    return [name for name, count in zip(table.names, counts, strict=True) if name != clock and not count]


def _unstated_unit(table: DataTable, name: str, stamps: Array) -> str:
    """The only unit under which the recording can be analysed. Numbers that may count frames are asked about."""
    span, steps = float(np.ptp(stamps)), np.abs(np.diff(stamps))
    step = np.median(steps[steps > 0]) * np.mean(steps > 0)
    sizes = {unit: size for unit, size in UNITS["time"].items() if size <= 1}
    clocks = {unit: Reading({"time_unit": unit}, {"duration": (span * size, "s")}) for unit, size in sizes.items()}
    usable = [unit for unit, size in sizes.items() if _STEPS[0] < step * size < _STEPS[1] and span * size > _SHORTEST]
    counts = (stamps == stamps.round()).all() and 1 <= step < 10 and stamps.max() < 1e7
    if counts or name == find_frames(table):
        rates = [Reading({"frame_rate": rate}, {"duration": (span / rate, "s")}) for rate in _FRAME_RATES]
        raise question(rates if name == find_frames(table) else [*rates, clocks["ms"]])
    if not usable and step < _STEPS[1]:  # too short in any unit, which the reader will say
        usable = ["s"]
    if len(usable) != 1 or table.unit(name):
        raise question([clocks[unit] for unit in (usable if len(usable) > 1 else clocks)])
    return usable[0]


def timeline(
    table: DataTable,
    column: Column | None = None,
    unit: Unit | None = None,
    needed: Sequence[Column] = (),
    frame_rate: float | None = None,
) -> Timeline:
    """The time of each row in which the `needed` columns are all filled. With a `frame_rate`, it counts frames.

    >>> from dynamics.measured.tables.reader import read_table
    >>> timeline(read_table(b"time (ms),x\\n1000,1\\n1020,\\n1040,3\\n"), needed=["x"]).t.tolist()
    [0.0, 0.04]
    """
    if column is None and (column := (frame_rate and find_frames(table)) or find_time(table)) is None:
        raise InputError("no column looks like time: say which one is, with time=", code="time_missing")
    name, stamps, notes = table.names[table.index(column)], table.column(column), []
    rows = np.flatnonzero(~np.isnan(stamps) & (np.count_nonzero(~np.isnan(table.values), axis=1) > 1))
    steps, blanks = np.diff(stamps[rows]), len(rows) < len(stamps)
    if not steps.any():
        raise InputError(f"time does not advance in column {name}", code="time_still", name=name)
    if (steps <= 0).all():
        rows, steps = rows[::-1], -steps[::-1]
        notes.append("reversed")
    if (steps < 0).any():
        line = int(table.lines[rows[np.argmax(steps < 0) + 1]])
        message = f"time runs backwards at line {line}, in column {name}: sort the rows, or keep one recording"
        raise InputError(message, code="time_backwards", name=name, line=line)
    if frame_rate is not None:
        unit = 1 / positive("frame_rate", frame_rate)
    elif unit is None:
        unit = table.unit(name) or known_unit(name)
        if unit not in UNITS["time"]:
            unit = _unstated_unit(table, name, stamps[rows])
            notes.append("assumed")
    scale = in_si(unit, "time")
    if _YEARS_1990_TO_2100[0] < stamps[rows[0]] * scale < _YEARS_1990_TO_2100[1]:
        notes.append("epoch")
    repeats = np.flatnonzero(steps == 0)
    if len(repeats) and np.array_equal(table.values[rows[repeats]], table.values[rows[repeats + 1]], equal_nan=True):
        rows, repeats = np.delete(rows, repeats + 1), repeats[:0]
        notes.append("duplicates")
    t = (stamps[rows] - stamps[rows[0]]) * scale
    if len(repeats):
        t = _spread(t)
        notes.append("spread")
    elif (steadier := _without_bursts(t, table.values[rows[:_JUDGED]])) is not None:
        t = steadier
        notes.append("bursts")
    filled = np.ones(len(rows), bool)
    for other in needed:
        filled &= ~np.isnan(table.column(other)[rows])
    if not filled.all() or blanks:
        notes.append("blanks")
    t, rows = t[filled], rows[filled]
    if len(t) < 2:
        raise InputError("fewer than two rows have all the chosen columns filled", code="table_too_short")
    if not (np.diff(t := t - t[0]) > 0).all():
        raise InputError(f"time does not advance in column {name}", code="time_still", name=name)
    return Timeline(t, rows, name, unit, tuple(notes))


def _spread(t: Array) -> Array:
    """Undo rounding. The rows of each stamp share its interval; better still, a steady rate fits between two gaps."""
    stamps, first, counts = np.unique(t, return_index=True, return_counts=True)
    tick, row = np.diff(stamps).min(), np.arange(len(t))
    place = (row - np.repeat(first, counts)) / np.repeat(counts, counts)
    if len(stamps) > 2:  # the first and last stamps may cover only part of their interval
        place[: counts[0]] = 1 - np.arange(counts[0], 0, -1) / max(counts[:2])
        place[first[-1] :] = np.arange(counts[-1]) / max(counts[-2:])
    spread = t + tick * place
    ends = np.r_[0, np.flatnonzero(np.diff(stamps) > 2.5 * tick) + 1, len(stamps)]
    for i in np.argsort(-np.diff(ends))[:_STRETCHES]:
        changes, rows = slice(ends[i] + 1, ends[i + 1]), slice(*np.r_[first, len(t)][ends[i : i + 2]])
        if ends[i + 1] - ends[i] > 3:  # where the stamp changes, the true time is known to within a row
            steady = np.polynomial.Polynomial.fit(first[changes], stamps[changes], 1)(row[rows])
            if np.ptp(steady - t[rows]) < 1.4 * tick:
                spread[rows] = steady
    return spread


def _without_bursts(t: Array, values: Array) -> Array | None:
    """Stamps may say when samples arrived, not when they were taken. The motion is smooth only in the true time."""
    steps = np.diff(t)
    if len(t) < 50 or np.percentile(steps, 10) > 0.8 * np.median(steps):
        return None
    line = np.linspace(0, t[-1], len(t))
    steady = line + uniform_filter1d(t - line, 101)

    def roughness(times: Array) -> Array:
        slopes = np.diff(np.nan_to_num(values), axis=0) / np.diff(times[: len(values)])[:, None]
        return np.abs(np.diff(slopes, axis=0)).sum(axis=0)

    if not (np.diff(steady) > 0).all():
        return None
    stamped, even = roughness(t), roughness(steady)
    clocks = (np.diff(values, axis=0) > 0).all(axis=0)  # and counters, which favour one or the other anyway
    votes = np.count_nonzero((even < 0.6 * stamped) & ~clocks) - np.count_nonzero((stamped < 0.9 * even) & ~clocks)
    return steady if votes > 0 else None
