"""Which columns of a table describe a pendulum's swing, and what do they measure?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dynamics.errors import InputError
from dynamics.measured.tables.reader import Column, DataTable, check_option, listed
from dynamics.measured.tables.timeline import Timeline, besides_time, find_time, timeline
from dynamics.measured.tables.units import known_unit, quantity_of
from dynamics.tracing import Array

# What can be measured: its quantity, and the most columns that it takes. The last two are one accelerometer axis.
SIGNALS = {
    "angle": ("angle", 1),
    "position": ("length", 2),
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
_HEIGHTS = rf"({_TRACKED})?(pos(ition)?)?[yzh]({_TRACKED})?(pos(ition)?|px|坐标)?|.*(height|vertical|高度|纵坐标).*"
_TOTALS = r"(absolute|abs|total|magnitude|norm).*|.*(绝对|合加速度|合角速度|total|magnitude|norm).*"


@dataclass(frozen=True, eq=False)
class Swing:
    clock: Timeline
    values: Array  # (samples, columns): in SI if `unit` is known, and otherwise as written
    signal: str
    columns: tuple[str, ...]
    unit: str
    unnamed: bool = False  # nothing says that it is an angle, so the fit may find it to be a position


def _may_swing(table: DataTable, name: str) -> bool:
    """Not if it never falls, as constants and clocks do; nor if it is named as an uncertainty and is never negative."""
    values = _filled(table, [name])[:, 0]
    differential = name[0] in "dDΔδσu" and name[1:].lstrip("_") in table.names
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


def guess_swing(table: DataTable, names: Sequence[str], signal: str | None = None) -> tuple[str | None, list[str]]:
    """The signal and its columns among `names`, as far as the file settles them."""
    clock = find_time(table)
    names = [
        name for name in names if _may_swing(table, name) or name in table.find("(acc.*|gyr.*|a|linear.*)?[xyz]")
    ] or list(names)
    if signal:
        return signal, _named(table, signal, names) or list(names[: SIGNALS[signal][1]])
    found = {signal: _named(table, signal, names) for signal in _NAMES}
    if len(axes := [name for name in table.find("[xyz]") if name in names and not table.unit(name)]) == 3:
        return "acceleration" if _feels_gravity(_filled(table, axes)) else None, axes
    if names == [name for name in table.names if name.lower() == "y"] and str(clock).lower() == "x":
        return "angle", names  # these name a graph's axes, and not coordinates
    if len(found["position"]) == 1 and (
        found["angle"] or found["rate"] or found["position"][0] in table.find(_HEIGHTS)
    ):
        found["position"] = []  # a height alone peaks twice a swing
    for kind, columns in found.items():
        if columns:
            return kind, columns
    if (
        len(names) == 1
        and names[0] not in table.find(_HEIGHTS) + table.find(_TOTALS)
        and not _feels_gravity(_filled(table, names))
    ):
        kinds = {"": "angle", "length": "position"}
        return kinds.get(quantity_of(table.unit(names[0]))), names
    if not all(name.startswith("#") for name in names):
        return None, list(names[:1])
    if len(names) >= 3 and _feels_gravity(_filled(table, names[:3])):
        return "acceleration", list(names[:3])
    if len(names) >= 2 and (_on_an_arc(pair := _filled(table, names[:2])) or _on_an_arc(pair[:, ::-1])):
        return "position", list(names[:2]) if _on_an_arc(pair) else list(names[1::-1])
    return None if len(names) > 2 or _feels_gravity(_filled(table, names[:1])) else "angle", list(names[:1])


def _found(points: Array) -> NDArray[np.intp]:
    """Which rows hold a position. A tracker that has lost the bob writes zeros, which lie off its path."""
    found = points.any(axis=1)
    nearest = np.linalg.norm(points[found], axis=1).min(initial=np.inf)
    off_the_path = found.any() and nearest > 0.1 * np.ptp(points[found], axis=0).max()
    return np.flatnonzero(found) if off_the_path else np.arange(len(points))


def read_swing(
    table: DataTable,
    signal: str | None = None,
    columns: Column | Sequence[Column] | None = None,
    unit: str | None = None,
    time: Column | None = None,
    time_unit: str | None = None,
    frame_rate: float | None = None,
) -> Swing:
    check_option("signal", signal, tuple(SIGNALS))
    told = signal or unit
    if columns is None:
        signal, names = guess_swing(table, besides_time(table, time), signal)
    else:
        names = [table.names[table.index(column)] for column in listed(columns)]
        signal = signal or guess_swing(table, names)[0]
    if signal is None or not names:
        message = f"say which columns hold the swing, and what they measure: signal= one of {', '.join(SIGNALS)}"
        raise InputError(message, code="swing_signal")
    quantity, most = SIGNALS[signal]
    if len(names) > most:
        message = f"{', '.join(names)} could each be the swing: choose at most {most} with columns="
        raise InputError(message, code="swing_columns", names=", ".join(names), most=most)

    clock = timeline(table, time, time_unit, names, frame_rate)
    if signal == "position" and not unit and not all(known_unit(table.unit(name)) for name in names):
        quantity = ""  # pixels will do: only the shape of the path matters
    values = np.column_stack([table.column(name, quantity, unit)[clock.rows] for name in names])
    if signal == "position":
        found = _found(values)
        clock, values = replace(clock, t=clock.t[found], rows=clock.rows[found]), values[found]
    unnamed = signal == "angle" and not told and not _named(table, "angle", names)
    return Swing(clock, values, signal, tuple(names), known_unit(str(unit or table.unit(names[0]))), unnamed)
