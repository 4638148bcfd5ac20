"""A flight from a table: its columns, and what they and the user state. `conventions` settles the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pymap3d

from dynamics.errors import InputError, three_numbers
from dynamics.measured.flight_logs import checks, conventions
from dynamics.measured.flight_logs.columns import (
    Names,
    candidates,
    geographic_order,
    is_height,
    named_frame,
    quaternion_order,
)
from dynamics.measured.flight_logs.conventions import ANGLES, AXES, FRAMES, ORDERS, Convention, Written, build
from dynamics.measured.flight_logs.record import FlightLog, low_pass, track
from dynamics.measured.flight_logs.streams import Stream
from dynamics.measured.tables.reader import Column, DataTable, check_option, listed
from dynamics.measured.tables.timeline import timeline
from dynamics.measured.tables.units import Unit, in_si
from dynamics.tracing import Array

SIZES = {"position": (3,), "attitude": (3, 4), "rates": (0, 3), "velocity": (0, 3), "motors": tuple(range(9))}


@dataclass(frozen=True)
class FlightChoices:
    """What the user says about a table. None leaves it to be detected; no columns, `()`, leaves a signal out."""

    time: Column | None = None
    time_unit: Unit | None = None
    frame_rate: float | None = None
    position: Sequence[Column] | None = None
    attitude: Sequence[Column] | None = None
    rates: Sequence[Column] | None = None
    velocity: Sequence[Column] | None = None
    motors: Sequence[Column] | None = None
    frame: str | None = None
    attitude_frame: str | None = None
    order: str | None = None
    length_unit: Unit | None = None
    angle_unit: Unit | None = None
    rate_unit: Unit | None = None
    reverse: Sequence[str] | None = None
    mounting: Sequence[float] | None = None


def _told(table: DataTable, names: dict[str, Names], choices: FlightChoices, geographic: bool) -> dict[str, Any]:
    """What the user says of the convention, and else what the headings say."""
    check_option("frame", choices.frame, FRAMES[:2] if geographic else FRAMES)
    check_option("attitude_frame", choices.attitude_frame, FRAMES[:2])
    check_option("order", choices.order, ORDERS)
    position, attitude = names["position"], names["attitude"]
    stated = {
        "frame": None if geographic else named_frame(position),
        "order": quaternion_order(attitude),
        "length_unit": table.unit(position[2 if geographic else 0]) or None,
        "angle_unit": table.unit(attitude[0]) or None,
    }
    given = {key: getattr(choices, key) for key in Convention._fields}
    if geographic:  # "enu" is true of any height, so it says nothing of a heading
        says_nothing = choices.frame == "enu" and len(attitude) == 3
        given["frame"] = choices.attitude_frame or (None if says_nothing else choices.frame)
    if choices.reverse is not None:
        given["reverse"] = tuple(map(str, listed(choices.reverse)))
        for name in given["reverse"]:
            check_option("reverse", name, (*AXES, *ANGLES))
    if choices.mounting is not None:
        given["mounting"] = tuple(three_numbers("mounting", choices.mounting).tolist())
    told = {key: value for source in (stated, given) for key, value in source.items() if value is not None}
    told.pop("order" if len(attitude) == 3 else "angle_unit", None)
    return told


def _in_metres(t: Array, degrees: Array, height: Array) -> Stream:
    """North and east from the first fix, and down in the height's own unit. Autopilots write multiples of 1e-7°."""
    if np.nanmax(np.abs(degrees), initial=0) > 1e4 and not (degrees % 1 > 0).any():
        if not (np.abs(degrees) * 1e-6 > [90, 180]).any():
            message = "the latitudes could be multiples of 1e-7° or of a larger step: give decimal degrees"
            raise InputError(message, code="flight_latitude_step")
        degrees = degrees * 1e-7
    fixes = Stream(t, np.c_[degrees, height]).filled()
    fixes = fixes.where(np.abs(fixes.values[:, :2]).sum(axis=1) > 0)  # zeros stand for no fix
    if not len(fixes.t) or np.abs(fixes.values[:, 0]).max() > 90:
        raise InputError("the latitudes are missing, or beyond ±90°: give decimal degrees", code="flight_latitude")
    latitude, longitude, height = fixes.values.T
    north, east, _ = pymap3d.geodetic2ned(latitude, longitude, 0, latitude[0], longitude[0], 0)
    return Stream(fixes.t, np.c_[north, east, height[0] - height])


def flight_from_table(table: DataTable, choices: FlightChoices) -> FlightLog:
    clock = timeline(table, choices.time, choices.time_unit, frame_rate=choices.frame_rate)
    offered = _columns(table, clock.column, choices)
    names = {signal: sets[0] if sets else () for signal, sets in offered.items()}
    geographic = geographic_order(table, names["position"])
    names["position"] = geographic or names["position"]
    told = _told(table, names, choices, bool(geographic))

    def numbers(columns: Names, quantity: str | None = None, unit: Unit | None = None) -> Stream:
        return Stream(clock.t, np.column_stack([table.column(name, quantity, unit)[clock.rows] for name in columns]))

    def in_first_unit(columns: Names, quantity: str, given: Unit | None) -> Stream:
        """As written, unless the headings state units, which may differ from one to the next."""
        if given or len(columns) == 4 or not (first := table.unit(columns[0])):
            return numbers(columns).filled()
        sizes = [in_si(table.unit(name) or first, quantity) / in_si(first, quantity) for name in columns]
        return numbers(columns).filled().times(np.array(sizes))

    if geographic:
        fixes = numbers(geographic).values
        degrees = np.degrees(fixes[:, :2]) if table.unit(geographic[0]) == "rad" else fixes[:, :2]
        position = _in_metres(clock.t, degrees, fixes[:, 2])
    else:
        position = in_first_unit(names["position"], "length", choices.length_unit)
    attitude = in_first_unit(names["attitude"], "angle", choices.angle_unit)
    motors = numbers(names["motors"]).filled() if names["motors"] else None
    height = not geographic and is_height(names["position"][2])
    imperial = any(unit in table.units for unit in ("ft", "ft/s", "mph"))
    written = Written(position, attitude, motors, bool(geographic), height, imperial)
    sample = conventions.liveliest(written)
    how = conventions.settle(written, sample, told)

    # Logged rates and velocities are checked against the attitude and the path, from which they could be derived.
    rates = velocity = rate_unit = None
    if offered["rates"]:
        gaps = {}
        for columns in offered["rates"][:4]:
            stated = choices.rate_unit or table.unit(columns[0])
            for unit in [stated] if stated else ["rad/s", "deg/s"]:
                trial = build(sample, how, numbers(columns, "rate", unit))
                gaps[columns, unit] = checks.rate_misfit(track(trial)).sum()
        names["rates"], rate_unit = min(gaps, key=gaps.__getitem__)
        rates = numbers(names["rates"], "rate", rate_unit)
    if names["velocity"]:
        scale = 1 if table.unit(names["velocity"][0]) else in_si(how.length_unit, "length")
        velocity = numbers(names["velocity"], "speed").times(scale)
        if choices.velocity is None and not _same_velocity(build(sample, how), build(sample, how, None, velocity)):
            velocity, names["velocity"] = None, ()  # in body axes, perhaps, or in another unit
    assumed = {"time": clock.column, "time_unit": clock.unit, **names, **conventions.keywords_of(how, written)}
    assumed |= {"rate_unit": rate_unit, "instance": table.layout.instance}
    return replace(build(written, how, rates, velocity), assumed=assumed, warnings=_notices(how, choices))


def _notices(reading: Convention, choices: FlightChoices) -> tuple[InputError, ...]:
    """A correction that nobody asked for is never made in silence."""
    found = []
    if choices.frame not in (None, reading.frame):
        message = "latitude and longitude have their own frame, and yaw was read as a heading: see attitude_frame="
        found.append(InputError(message, code="flight_own_frame"))
    if choices.reverse is None and (names := ", ".join(reading.reverse)):
        message = f"{names} was reversed, since the flight makes sense only that way: reverse=[] reads it as written"
        found.append(InputError(message, code="flight_reversed", names=names))
    if choices.mounting is None and any(reading.mounting):
        angles = ", ".join(f"{angle + 0:.0f}°" for angle in np.degrees(reading.mounting).round())
        message = f"the sensor seems to sit at a roll, pitch and yaw of {angles}; the nose is a guess: see mounting="
        found.append(InputError(message, code="flight_mounted", angles=angles))
    return tuple(found)


def _columns(table: DataTable, time: str, choices: FlightChoices) -> dict[str, list[Names]]:
    """For each signal the user's columns, or else the likely ones."""
    offered = candidates(table, time)
    for signal, sizes in SIZES.items():
        if (given := getattr(choices, signal)) is None:
            continue
        columns = listed(given)
        names = tuple(table.names[table.index(column)] for column in columns) if len(columns) in sizes else None
        if names is None or len(set(names)) < len(names):
            count = f"0–{sizes[-1]}" if signal == "motors" else " / ".join(str(size) for size in sizes if size)
            message = f"{signal} takes a list of {count} different columns"
            raise InputError(message, code="flight_column_count", name=signal, count=count)
        offered[signal] = [names] if names else []
    if not offered["position"]:
        message = "no columns look like a position (x, y, z in a local frame): name them with position="
        raise InputError(message, code="flight_no_position")
    if not offered["attitude"]:
        message = "no columns look like an attitude (a quaternion, or roll, pitch and yaw): name them with attitude="
        raise InputError(message, code="flight_no_attitude")
    return offered


def _same_velocity(derived: FlightLog, logged: FlightLog) -> bool:
    a, b = (low_pass(track(flight).velocity, 1.0) for flight in (derived, logged))
    return bool(np.linalg.norm(a - b) < 0.35 * np.linalg.norm(a))
