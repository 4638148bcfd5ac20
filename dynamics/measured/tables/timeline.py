"""A table's time column as seconds from the start, whatever its unit, its origin and its rounding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from dynamics.errors import InputError, positive
from dynamics.measured.tables.reader import Column, DataTable
from dynamics.measured.tables.units import UNITS, in_si, known_unit, quantity_of
from dynamics.tracing import Array

_TIME = r"t|.*(time|timestamp|时间|时刻)|time.*|stamp|epoch|elapsed|zeit|temps|tiempo|sec(ond)?s?|ms|millis|micros"
_COUNTER = r"|\d*|n|i|k|no|id|idx|index|row|frames?|samples?|step|count|unnamed0|序号|帧|帧数"
_JUDGED = 5000  # rows
_STRETCHES = 50  # the most that get a rate of their own
_YEARS_1990_TO_2100 = (6.3e8, 4.1e9)


@dataclass(frozen=True, eq=False)
class Timeline:
    t: Array  # seconds from 0, strictly increasing
    rows: NDArray[np.intp]  # the table's row for each
    column: str
    unit: str
    # What was done, as keys of `[timeline]` in assets/text/tables.toml:
    # assumed, epoch, reversed, duplicates, spread, bursts, blanks.
    notes: tuple[str, ...]


def find_time(table: DataTable) -> str | None:
    """The column that is named as time or has its unit; failing that, the first that only rises and is no counter."""
    timed = [name for name, unit in zip(table.names, table.units, strict=True) if quantity_of(unit) == "time"]
    named = table.find(_TIME)
    candidates = sorted(dict.fromkeys(named + timed), key=lambda name: (name not in named, name not in timed))
    rising = []
    for name in candidates or table.names:
        stamps = table.values[:, table.index(name)]
        steps = np.diff(stamps[~np.isnan(stamps)])
        counter = not candidates and name in table.find(_COUNTER) and (steps == 1).all()
        if steps.any() and (steps >= 0).all() and not counter:
            rising.append(name)
    if not candidates:  # a position may rise too: only the first two columns are taken on trust
        rising = [name for name in rising if table.index(name) < 2 and not table.unit(name)]
    return next(iter(rising + candidates), None)


def find_frames(table: DataTable) -> str | None:
    return next(iter(table.find("frames?(no|number|index)?|帧|帧数|帧号")), None)


def besides_time(table: DataTable, time: Column | None = None) -> list[str]:
    """The columns that may hold a measurement: neither the time nor a count of the rows."""
    clock = (find_time(table) or find_frames(table)) if time is None else table.names[table.index(time)]
    counts = (np.diff(table.values[:200], axis=0) == 1).all(axis=0)
    return [name for name, count in zip(table.names, counts, strict=True) if name != clock and not count]


def guess_time_unit(table: DataTable, column: Column) -> str | None:
    """The heading's unit, or the only one that gives a usable sample rate. None if the file does not settle it."""
    name = table.names[table.index(column)]
    if name == find_frames(table):
        return None
    if (unit := table.unit(column) or known_unit(name)) in UNITS["time"]:
        return unit
    stamps = table.values[:, table.index(column)]
    stamps = stamps[~np.isnan(stamps)]
    steps = np.abs(np.diff(stamps))
    if table.unit(column) or not steps.any():
        return None
    step = np.median(steps[steps > 0]) * np.mean(steps > 0)
    for unit in ("s", "ms", "us", "ns"):
        if _is_epoch(stamps[0] * UNITS["time"][unit]) and step * UNITS["time"][unit] < 2:
            return unit
    if step == 1 and name not in table.find(_TIME):  # it may count frames
        return None
    ranges = {"s": (0, 0.5), "ms": (0.9, 250), "us": (900, 250e3), "ns": (1.1e6, 250e6)}
    return next((unit for unit, (low, high) in ranges.items() if low < step <= high), None)


def _is_epoch(seconds: float) -> bool:
    return _YEARS_1990_TO_2100[0] < seconds < _YEARS_1990_TO_2100[1]


def timeline(
    table: DataTable,
    column: Column | None = None,
    unit: str | None = None,
    needed: Sequence[Column] = (),
    frame_rate: float | None = None,
) -> Timeline:
    """The time of each row in which the `needed` columns are all filled. With a `frame_rate`, it counts frames.

    >>> from dynamics.measured.tables.reader import read_table
    >>> timeline(read_table(b"time,x\\n1000,1\\n1020,\\n1040,3\\n"), needed=["x"]).t.tolist()
    [0.0, 0.04]
    """
    if column is None and (column := find_time(table) or find_frames(table)) is None:
        raise InputError("no column looks like time: say which one is", code="time_missing")
    name, stamps, notes = table.names[table.index(column)], table.column(column), []
    rows = np.flatnonzero(~np.isnan(stamps))
    steps = np.diff(stamps[rows])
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
        unit = "s"
        stamps = stamps / positive("frame_rate", frame_rate)
    elif unit is None and name == find_frames(table):
        raise InputError(
            f"column {name} counts frames: give frame_rate=, in frames a second", code="time_frames", name=name
        )
    elif unit is None:
        if (unit := guess_time_unit(table, column)) is None:
            step = float(np.median(steps[steps > 0]))
            message = f"column {name} advances by {step:g} a row, in no clear unit: give the unit of time"
            raise InputError(message, code="time_unit", name=name, step=step)
        if not table.unit(column):
            notes.append("assumed")
    scale = in_si(unit, "time")
    if _is_epoch(stamps[rows[0]] * scale):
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
    if not filled.all() or np.isnan(stamps).any():
        notes.append("blanks")
    t, rows = t[filled], rows[filled]
    if len(t) < 2:
        raise InputError("fewer than two rows have all the chosen columns filled", code="table_too_short")
    if not (np.diff(t := t - t[0]) > 0).all():
        raise InputError(f"time does not advance in column {name}", code="time_still", name=name)
    return Timeline(t, rows, name, known_unit(unit), tuple(notes))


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
