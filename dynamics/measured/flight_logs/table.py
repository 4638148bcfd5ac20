"""A flight from a table, whose frames and units must be told, read from its names, or worked out from its motion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from dynamics.errors import InputError, three_numbers
from dynamics.measured.flight_logs import checks, corrections
from dynamics.measured.flight_logs.columns import (
    Names,
    candidates,
    geographic_order,
    is_height,
    named_frame,
    quaternion_order,
)
from dynamics.measured.flight_logs.corrections import ANGLES, AXES, signs
from dynamics.measured.flight_logs.record import FlightLog, low_pass, track
from dynamics.measured.flight_logs.streams import Stream, assemble
from dynamics.measured.tables.reader import Column, DataTable, check_option, listed
from dynamics.measured.tables.timeline import timeline
from dynamics.measured.tables.units import in_si, known_unit
from dynamics.rigid_body.frames import swap_world

FRAMES = ("ned", "enu")
ORDERS = ("wxyz", "xyzw")
SIZES = {"position": (3,), "attitude": (3, 4), "rates": (0, 3), "velocity": (0, 3), "motors": tuple(range(9))}
_ROUGH_ROWS = 100_000
_LEAST_TRAVEL = 0.3  # m
_SUSPECT = np.radians(4)  # a tilt that the path explains no better than this calls for a correction


@dataclass(frozen=True)
class Choices:
    """What the user says about a table. None leaves it to be detected; no columns, `()`, leaves a signal out."""

    time: Column | None = None
    time_unit: str | None = None
    position: Sequence[Column] | None = None
    attitude: Sequence[Column] | None = None
    rates: Sequence[Column] | None = None
    velocity: Sequence[Column] | None = None
    motors: Sequence[Column] | None = None
    frame: str | None = None
    order: str | None = None
    length_unit: str | None = None
    angle_unit: str | None = None
    rate_unit: str | None = None
    reverse: Sequence[str] | None = None
    mounting: Sequence[float] | None = None


class _Reading(NamedTuple):
    """One way to understand the position and attitude. Of `order` and `angle_unit`, one is None."""

    frame: str
    order: Any
    angle_unit: Any
    length_unit: str
    geographic: bool  # then the position has been put in NED already
    reverse: tuple[str, ...]
    mounting: tuple[float, ...] | None


def flight_from_table(table: DataTable, choices: Choices) -> FlightLog:
    check_option("frame", choices.frame, FRAMES)
    check_option("order", choices.order, ORDERS)
    reverse = () if choices.reverse is None else tuple(map(str, listed(choices.reverse)))
    for name in reverse:
        check_option("reverse", name, (*AXES, *ANGLES))
    mounting = None if choices.mounting is None else tuple(three_numbers("mounting", choices.mounting).tolist())
    clock = timeline(table, choices.time, choices.time_unit)
    offered = _columns(table, clock.column, choices)
    names = {signal: sets[0] if sets else () for signal, sets in offered.items()}
    options = _options(table, names, choices)

    def stream(columns: Names, quantity: str | None = None, unit: str | None = None) -> Stream:
        values = [table.column(name, quantity, unit)[clock.rows] for name in columns]
        return Stream(clock.t, np.column_stack(values)).filled()

    def in_first_unit(columns: Names, quantity: str, told: str | None) -> Stream:
        """As written, unless the headings state units, which may differ from one to the next."""
        if told or not (first := table.unit(columns[0])):
            return stream(columns)
        return stream(columns, quantity).times(1 / in_si(first, quantity))

    if geographic := geographic_order(table, names["position"]):
        names["position"] = geographic
        parts = [table.column(name)[clock.rows] for name in geographic[:2]]
        parts = [np.degrees(x) if table.unit(name) == "rad" else x for name, x in zip(geographic, parts, strict=False)]
        parts.append(table.column(geographic[2], "length", choices.length_unit)[clock.rows])
        position = corrections.in_metres(*(Stream(clock.t, x) for x in parts))
        options = options._replace(length_unit=("m",))
    else:
        position = in_first_unit(names["position"], "length", choices.length_unit)
    if len(names["attitude"]) == 4:
        attitude = stream(names["attitude"])
    else:
        attitude = in_first_unit(names["attitude"], "angle", choices.angle_unit)
        if len(options.angle_unit) > 1 and np.abs(attitude.values[:, :2]).max(initial=0) > 2.05 * np.pi:
            options = options._replace(angle_unit=("deg",))

    # Each reading is tried on the liveliest stretch only, which keeps a long log quick.
    readings = [_Reading._make((*reading, bool(geographic), reverse, mounting)) for reading in product(*options)]
    if choices.reverse is None and not geographic and is_height(names["position"][2]):
        readings = [each._replace(reverse=("z",)) if each.frame == "ned" else each for each in readings]
    rough = _build(readings[0], position.thinned(_ROUGH_ROWS), attitude.thinned(_ROUGH_ROWS))
    begins, ends = _flying(rough).liveliest(checks.SAMPLE).t[[0, -1]]
    sample = [whole.where((whole.t >= begins - 1) & (whole.t <= ends + 1)) for whole in (position, attitude)]
    reading = _settle(_misfits(readings, sample, choices), position)
    if choices.reverse is None and not geographic and reading.mounting is None and "z" not in reading.reverse:
        motors = stream(names["motors"]).thinned(_ROUGH_ROWS) if names["motors"] else None
        rough = _build(reading, position.thinned(_ROUGH_ROWS), attitude.thinned(_ROUGH_ROWS), None, None, motors)
        fits = checks.tilt_misfit(track(_build(reading, *sample))) < 1.5 * _SUSPECT  # or else the frame may be wrong
        if fits and not named_frame(names["position"]) and corrections.height_is_reversed(rough):
            reading = reading._replace(reverse=(*reading.reverse, "z"))

    rates = velocity = rate_unit = None
    if offered["rates"]:  # of several sets, and of the two units, take what agrees best with the attitude
        gaps = {}
        for columns in offered["rates"][:4]:
            for unit in _either(choices.rate_unit or table.unit(columns[0]), "rad/s", "deg/s"):
                tried = _build(reading, *sample, stream(columns, "rate", unit))
                gaps[columns, unit] = checks.rate_misfit(track(tried)).sum()
        names["rates"], rate_unit = min(gaps, key=gaps.__getitem__)
        rates = stream(names["rates"], "rate", rate_unit)
    if names["velocity"]:
        scale = 1 if table.unit(names["velocity"][0]) else in_si(reading.length_unit, "length")
        velocity = stream(names["velocity"], "speed").times(scale)
        guessed = choices.velocity is None
        if guessed and not _same_velocity(*(_build(reading, *sample, None, v) for v in (None, velocity))):
            velocity, names["velocity"] = None, ()  # in body axes, perhaps, or in another unit
    motors = stream(names["motors"]) if names["motors"] else None
    assumed = {"time": clock.column, "time_unit": clock.unit, **names, **reading._asdict(), "rate_unit": rate_unit}
    del assumed["geographic"]
    if geographic:
        assumed["length_unit"] = choices.length_unit or table.unit(geographic[2]) or "m"
    flight = _flying(_build(reading, position, attitude, rates, velocity, motors))
    return replace(flight, assumed=assumed | {"instance": table.layout.instance}, warnings=_notices(reading, choices))


def _notices(reading: _Reading, choices: Choices) -> tuple[InputError, ...]:
    """A correction that nobody asked for is never made in silence."""
    found = []
    if choices.reverse is None and (names := ", ".join(reading.reverse)):
        message = f"{names} was reversed, since the flight makes sense only that way: reverse=[] reads it as written"
        found.append(InputError(message, code="flight_reversed", names=names))
    if choices.mounting is None and reading.mounting:
        angles = ", ".join(f"{angle + 0:.0f}°" for angle in np.degrees(reading.mounting).round())
        message = f"the sensor seems to sit at a roll, pitch and yaw of {angles}; the nose is a guess: see mounting="
        found.append(InputError(message, code="flight_mounted", angles=angles))
    return tuple(found)


def _misfits(readings: list[_Reading], sample: list[Stream], choices: Choices) -> dict[_Reading, float]:
    """Of these readings; or, if none fits and a single correction fits far better, of the corrected ones."""

    def misfit(reading: _Reading) -> float:
        return checks.tilt_misfit(track(_build(reading, *sample)))

    plain = {reading: misfit(reading) for reading in readings}
    usual = [reading for reading in readings if reading.length_unit == readings[0].length_unit]
    least = min(plain[reading] for reading in usual)
    if not np.inf > least > _SUSPECT:
        return plain
    corrected = []
    for reading in usual:
        if choices.reverse is None and reading.angle_unit:
            corrected += [reading._replace(reverse=(*reading.reverse, angle)) for angle in ANGLES]
        if choices.mounting is None and (mounting := corrections.find_mounting(_build(reading, *sample))):
            corrected.append(reading._replace(mounting=mounting))
    better = {reading: misfit(reading) for reading in corrected}
    return better if better and min(better.values()) < min(0.4 * least, _SUSPECT, min(plain.values())) else plain


def _columns(table: DataTable, time: str, choices: Choices) -> dict[str, list[Names]]:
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


def _build(reading: _Reading, *streams: Any) -> FlightLog:
    """The flight that this reading makes of the streams that `assemble` takes."""
    position, attitude, *others = streams
    rates, velocity, motors = (*others, None, None, None)[:3]
    if reading.geographic and reading.frame == "enu":
        position = Stream(position.t, swap_world(position.values))
    along = signs(reading.reverse, AXES)
    position = position.times(along * in_si(reading.length_unit, "length"))
    flight = assemble(position, _quaternions(attitude, reading), rates, velocity and velocity.times(along), motors)
    flight = replace(flight, airborne=flight.airborne & checks.off_the_ground(flight.t, flight.position))
    flight = flight.in_other_frames() if reading.frame == "enu" else flight
    return corrections.unmounted(flight, reading.mounting) if reading.mounting else flight


def _flying(flight: FlightLog) -> FlightLog:
    if np.ptp(flight.position, axis=0).max() < _LEAST_TRAVEL:
        message = f"the aircraft never flies in this log: it stays within {_LEAST_TRAVEL} m of where it starts"
        raise InputError(message, code="flight_never_moves", least=_LEAST_TRAVEL)
    return flight


def _either(told: str | None, *possible: str) -> tuple[str, ...]:
    return (known_unit(str(told)) or str(told),) if told else possible


class _Options(NamedTuple):
    frame: tuple[str, ...]
    order: tuple[Any, ...]
    angle_unit: tuple[Any, ...]
    length_unit: tuple[str, ...]


def _options(table: DataTable, names: dict[str, Names], choices: Choices) -> _Options:
    """For each choice, what is still possible once the user and the headings have spoken."""
    position, attitude = names["position"], names["attitude"]
    order = _either(choices.order or quaternion_order(attitude), *ORDERS)
    angle_unit = _either(choices.angle_unit or table.unit(attitude[0]), "rad", "deg")
    return _Options(
        _either(choices.frame or named_frame(position), *FRAMES),
        order if len(attitude) == 4 else (None,),
        angle_unit if len(attitude) == 3 else (None,),
        _either(choices.length_unit or table.unit(position[0]), "m", "cm", "mm"),
    )


def _quaternions(attitude: Stream, reading: _Reading) -> Stream:
    if reading.order == "wxyz":
        return attitude
    values = attitude.values
    if reading.angle_unit and len(values):
        values = Rotation.from_euler(
            "xyz", values * signs(reading.reverse, ANGLES) * in_si(reading.angle_unit, "angle")
        ).as_quat()  # Z-Y-X
    return Stream(attitude.t, np.roll(values, 1, axis=1))


def _same_velocity(derived: FlightLog, logged: FlightLog) -> bool:
    a, b = (low_pass(track(flight).velocity, 1.0) for flight in (derived, logged))
    return bool(np.linalg.norm(a - b) < 0.35 * np.linalg.norm(a))


def _settle(misfit: dict[_Reading, float], position: Stream) -> _Reading:
    """The one reading in which the aircraft leans as its path demands. If there are several, ask."""
    if len(misfit) == 1:
        return next(iter(misfit))
    # A smaller unit always hides some noise, so metres stand unless they are far worse.
    in_metres = {reading: value for reading, value in misfit.items() if reading.length_unit == "m"}
    if in_metres and not min(in_metres.values()) > max(3 * min(misfit.values()), np.radians(8)):
        misfit = in_metres
    left = [reading for reading in misfit if not checks.clearly_less(min(misfit.values()), misfit[reading])]
    if len({reading.frame for reading in left}) > 1 and not left[0].geographic:
        climb = checks.climb_sign(position.t, position.values * in_si(left[0].length_unit, "length"))
        left = [reading for reading in left if not climb or reading.frame == ("enu" if climb > 0 else "ned")]
    undecided = [name for name in _Reading._fields if len({getattr(reading, name) for reading in left}) > 1]
    if "order" in undecided:
        message = "the file does not show whether the quaternion's w is first or last: give order='wxyz' or 'xyzw'"
        raise InputError(message, code="flight_ask_order")
    if "angle_unit" in undecided:
        message = "the file does not show the unit of its angles: give angle_unit='rad' or 'deg'"
        raise InputError(message, code="flight_ask_angle_unit")
    if "length_unit" in undecided:
        message = "the positions do not seem to be in metres: give length_unit='m', 'cm' or 'mm'"
        raise InputError(message, code="flight_ask_length_unit")
    if "frame" in undecided:
        message = "the file does not show whether z points down or up: give frame='ned' or 'enu'"
        raise InputError(message, code="flight_ask_frame")
    if "reverse" in undecided or "mounting" in undecided:
        options = " / ".join(", ".join(reading.reverse) or "mounting" for reading in left)
        message = f"several corrections would fit the attitude to the path ({options}): give reverse= or mounting="
        raise InputError(message, code="flight_ask_correction", options=options)
    return left[0]
