"""Which columns of a table describe a pendulum's swing, and what do they measure?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dynamics.errors import InputError
from dynamics.measured.tables.reader import Column, DataTable, check_option, listed
from dynamics.measured.tables.timeline import Timeline, besides_time, timeline
from dynamics.measured.tables.units import Unit, quantity_of
from dynamics.tracing import Array

# What can be measured: its quantity, and the most columns that it takes. The last two are one accelerometer axis.
SIGNALS = {
    "angle": ("angle", 1),
    "position": ("length", 2),
    "height": ("length", 1),
    "tension": ("force", 1),
    "rate": ("rate", 3),
    "acceleration": ("acceleration", 3),
    "radial": ("acceleration", 1),
    "tangential": ("acceleration", 1),
}
_TRACKED = r"(bob|ball|mass[a-z]?|marker|point|object|centroid|cent(er|re)|c|摆球|小球)\d?"
_NAMES = {  # the first that a file has is used: a tracker's own angle may be about another point than the pivot
    "position": rf"({_TRACKED})?(pos(ition)?|位置|坐标)?[xy]({_TRACKED})?(pos(ition)?|px|pixels?|坐标|位置|位移)?"
    r"|[横纵]坐标",
    "angle": r".*(theta|θ|angle|winkel|角度|摆角|角位移).*|(phi|φ|q|ang|angularposition|pos|deg(rees)?|rad(ians)?)\d?",
    "rate": r"(omega|ω|w|d(theta|θ|q)|(theta|θ|q)(dot|d)|(angular)?rate|angular(velocity|speed)|gyro?(scope)?"
    r"|rotationrate|角速度|陀螺仪)[xyz\d]?",
    "acceleration": r"(a|acc|accel|(linear)?accelerat(ion|or)|accelerometer|(线性?)?加速度计?)[xyz]?",
}
_DERIVED = r"d+(theta|θ|angle).*|.*(theta|θ|angle)(d+|d*dot|rate|vel.*|speed|acc.*|err.*|std)\d?"
_UNCERTAINTIES = r".*(err|uncert|unc|sigma|std|incert|fehler|误差|不确定).*"
_MOST_TRIED = 6  # columns
_TOTALS = r"(absolute|abs|total|magnitude|norm).*|.*(绝对|合加速度|合角速度|total|magnitude|norm).*"


@dataclass(frozen=True, eq=False)
class Recording:
    clock: Timeline
    values: Array  # (samples, columns): in SI if there is a `unit`, and otherwise as written
    signals: tuple[str, ...]  # what it may measure
    columns: tuple[str, ...]
    unit: Unit


def _may_swing(table: DataTable, name: str) -> bool:
    """Not if it never falls, as constants and clocks do; nor if it is named as an uncertainty and is never negative."""
    values = _filled(table, [name])[:, 0]
    differential = (name[0] in "dDΔδσu" and name[1:].lstrip("_") in table.names) or name[-1] in "'′’"
    uncertainty = (differential or "±" in name or name in table.find(_UNCERTAINTIES)) and (values >= 0).all()
    return not (uncertainty or (np.diff(values) >= 0).all())


def _filled(table: DataTable, names: Sequence[str]) -> Array:
    """Some thousands of the rows in which these columns are all filled."""
    rows = table.values[:: len(table.values) // 5000 + 1, [table.index(name) for name in names]]
    return rows[~np.isnan(rows).any(axis=1)]


def _on_an_arc(points: Array) -> bool:
    """Whether the second column is mostly a parabola in the first, as a bob's height is."""
    if len(points) < 8 or not np.ptp(points, axis=0).all():
        return False
    x, y = ((points - points.mean(axis=0)) / points.std(axis=0)).T
    line, arc = (np.vander(x, size) for size in (2, 3))
    misses = [np.var(y - basis @ np.linalg.lstsq(basis, y, rcond=None)[0]) for basis in (line, arc)]
    return bool(misses[0] > 1e-6 and misses[1] < 0.5 * misses[0])


def _feels_gravity(rows: Array) -> bool:
    return len(rows) > 0 and 9 < float(np.linalg.norm(rows.mean(axis=0))) < 14


def _named(table: DataTable, signal: str, names: Sequence[str]) -> list[str]:
    """The columns whose unit says that they hold this signal, or whose name does if they have no known unit."""
    quantity = SIGNALS[signal][0]
    called = table.find(_NAMES.get(signal, _NAMES["acceleration"]))
    found = [n for n in names if (quantity_of(table.unit(n)) or (quantity if n in called else "")) == quantity]
    if signal == "position":
        return [name for name in found if name in called]
    if signal == "angle":  # "theta_dot" holds the word too
        return [name for name in found if table.unit(name) or name not in table.find(_DERIVED)]
    axes = [name for name in found if name not in table.find(_TOTALS)]
    return axes or (found if quantity == "acceleration" else [])  # the size of a rate has lost its sign


def _signals_of(table: DataTable, name: str) -> Iterator[tuple[str, ...]]:
    """What a lone column may measure, if its name does not say."""
    quantity = quantity_of(table.unit(name))
    sideways = name in table.find(_NAMES["position"].replace("[xy]", "x"))
    if quantity == "force":  # a sideways pull on the pivot follows the bob's position
        yield ("tension", "position")
    if quantity == "length" and name not in table.find(_TOTALS):
        yield ("position",) if sideways else ("position", "height")
    if not quantity and name not in table.find(_TOTALS):
        yield ("angle", "position", "rate", *(() if sideways else ("height", "tension")))
    if not quantity and _feels_gravity(_filled(table, [name])):
        yield ("acceleration",)


def _possible(table: DataTable, names: list[str], signal: str | None) -> list[tuple[tuple[str, ...], list[str]]]:
    """Each set of columns that may hold the swing, after the signals that it may be."""
    bare = [name for name in names if name in table.find(r"[xyz]|\d+") and not table.unit(name)][:3]
    if not signal and len(bare) == 3 and _feels_gravity(_filled(table, bare)):
        return [(("acceleration",), bare)]
    for kind in [signal] if signal else _NAMES:
        columns, most = _named(table, kind, names) or (names if signal else []), SIGNALS[kind][1]
        if columns and (signal or kind != "position" or len(columns) > 1):
            return [((kind,), columns[i : i + most]) for i in range(0, len(columns), most)]
    for pair in (names[:2], names[1::-1]):
        if len(pair) == 2 and _on_an_arc(_filled(table, pair)) and not any(map(table.unit, pair)):
            return [(("position",), pair)]
    return [(signals, [name]) for name in names for signals in _signals_of(table, name)]


def _found(points: Array) -> NDArray[np.intp]:
    """Which rows hold a position. A tracker that has lost the bob writes zeros, which lie off its path."""
    found = points.any(axis=1)
    nearest = np.linalg.norm(points[found], axis=1).min(initial=np.inf)
    off_the_path = found.any() and nearest > 0.1 * np.ptp(points[found], axis=0).max()
    return np.flatnonzero(found) if off_the_path else np.arange(len(points))


def read_swings(
    table: DataTable,
    signal: str | None = None,
    columns: Column | Sequence[Column] | None = None,
    unit: Unit | None = None,
    time: Column | None = None,
    time_unit: Unit | None = None,
    frame_rate: float | None = None,
) -> list[Recording]:
    """A swing for each set of columns that may hold it."""
    check_option("signal", signal, tuple(SIGNALS))
    if columns is None:
        names = besides_time(table, time)
        axes = table.find("(acc.*|gyr.*|a|linear.*)?[xyz]")
        names = [name for name in names if _may_swing(table, name) or name in axes] or names
    else:
        names = [table.names[table.index(column)] for column in listed(columns)]
    if not signal and unit is not None:  # a unit says what is measured
        signal = next((kind for kind in _NAMES if SIGNALS[kind][0] == quantity_of(str(unit).split(" ")[-1])), None)
    possible = _possible(table, names, signal)
    if not possible or len(possible) > _MOST_TRIED:
        message = f"say which columns= hold the swing, and what they measure: signal= one of {', '.join(SIGNALS)}"
        raise InputError(message, code="swing_signal")

    def read(signals: tuple[str, ...], names: list[str]) -> Recording:
        clock = timeline(table, time, time_unit, names, frame_rate)
        # Volts, counts and pixels stay as written. So do newtons, which say nothing without the bob's mass.
        stated = all(quantity_of(table.unit(name)) not in ("", "force") for name in names)
        quantity = SIGNALS[signals[0]][0] if stated or unit is not None else None
        values = np.column_stack([table.column(name, quantity, unit)[clock.rows] for name in names])
        if signals == ("position",):
            found = _found(values)
            clock, values = replace(clock, t=clock.t[found], rows=clock.rows[found]), values[found]
        return Recording(clock, values, signals, tuple(names), unit or (table.unit(names[0]) if stated else ""))

    return [read(*each) for each in possible]
