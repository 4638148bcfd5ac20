"""In which frames and units is a table's flight written? Try each, and see in which it leans as its path demands."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from dynamics.errors import InputError
from dynamics.measured import evidence
from dynamics.measured.evidence import AS_WRITTEN, CORRECTION, RIVAL, Reading
from dynamics.measured.flight_logs import checks
from dynamics.measured.flight_logs.record import FlightLog, Track, to_angles, track
from dynamics.measured.flight_logs.streams import Stream, assemble
from dynamics.measured.tables.units import Unit, in_si
from dynamics.rigid_body.frames import R_ENU_NED, R_FLU_FRD, swap_world
from dynamics.tracing import Array

_FROM_Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])  # motion capture's x forward, y up and z to the right
# For each frame, what turns its world's vectors into NED, and its body's into FRD
_TURNS = {"ned": (np.eye(3), np.eye(3)), "enu": (R_ENU_NED, R_FLU_FRD), "y_up": (_FROM_Y_UP, _FROM_Y_UP)}
FRAMES = tuple(_TURNS)
AXES = ("x", "y", "z")
ANGLES = ("roll", "pitch", "yaw")
ORDERS = ("wxyz", "xyzw")
_LENGTHS = ("m", "ft", "cm", "mm")
_RIVALS = (0.6, 1.6)  # multiples of the unit of length that fits best
_LEAST_TRAVEL = 0.3  # m
UNTURNED = (0.0, 0.0, 0.0)


class Written(NamedTuple):
    """A flight's numbers, as they stand in the table."""

    position: Stream
    attitude: Stream
    motors: Stream | None
    geographic: bool  # then the position is north and east in metres, and down in the file's unit
    height: bool  # the third coordinate's name says that it counts upwards
    imperial: bool  # some heading in the table has feet or miles


class Convention(NamedTuple):
    """One way to understand them. Of `order` and `angle_unit`, one is None."""

    frame: str  # beside latitude and longitude, that of the attitude alone
    order: Any
    angle_unit: Any
    length_unit: Unit
    reverse: tuple[str, ...]
    mounting: tuple[float, ...]


def _signs(how: Convention, names: tuple[str, ...]) -> Array:
    return np.array([-1.0 if name in how.reverse else 1.0 for name in names])


def build(written: Written, how: Convention, rates: Stream | None = None, velocity: Stream | None = None) -> FlightLog:
    """The flight in NED/FRD that this convention makes of the numbers."""
    along, size = _signs(how, AXES), in_si(how.length_unit, "length")
    position = written.position.times(along * ([1, 1, size] if written.geographic else size))
    if written.geographic and how.frame == "enu":
        position = Stream(position.t, swap_world(position.values))
    t, attitude = written.attitude
    if how.angle_unit and len(t):  # Z-Y-X
        angles = attitude * _signs(how, ANGLES) * in_si(how.angle_unit, "angle")
        attitude = Rotation.from_euler("xyz", angles).as_quat()
    quaternion = Stream(t, attitude if how.order == "wxyz" else np.roll(attitude, 1, axis=1))
    flight = assemble(position, quaternion, rates, velocity and velocity.times(along), written.motors)
    if how.frame != "ned" or any(how.mounting):
        world, body = _TURNS[how.frame]
        flight = flight.turned(world, Rotation.from_euler("xyz", how.mounting).as_matrix() @ body)
    return replace(flight, airborne=flight.airborne & checks.off_the_ground(flight.t, flight.position))


def _as_written(written: Written, told: Mapping[str, Any]) -> Iterator[Convention]:
    """Every convention that the units leave open. All frames are tried, to see whether the stated one is borne out."""
    angles, quaternion = written.attitude.values, written.attitude.values.shape[1] == 4
    scaled = ("0.1 deg", "0.01 deg") if (angles == angles.round()).all() else ()  # as autopilots log whole numbers
    angle_units = [told["angle_unit"]] if "angle_unit" in told else ["rad", "deg", *scaled]
    frames = FRAMES if told.get("frame") == "y_up" or (quaternion and not written.geographic) else FRAMES[:2]
    attitudes = [(order, None) for order in ORDERS] if quaternion else [(None, unit) for unit in angle_units]
    lengths = [told["length_unit"]] if "length_unit" in told else _LENGTHS
    for frame, (order, angle_unit), length_unit in product(frames, attitudes, lengths):
        reverse = told.get("reverse", ("z",) if written.height and frame == "ned" else ())
        yield Convention(frame, order, angle_unit, length_unit, reverse, told.get("mounting", UNTURNED))


def _corrected(how: Convention, here: Track, told: Mapping[str, Any], z_is_stated: bool) -> Iterator[Convention]:
    if "reverse" not in told:
        names = (ANGLES if how.angle_unit else ()) + (("z",) if how.frame == "ned" and not z_is_stated else ())
        yield from (how._replace(reverse=(*how.reverse, name)) for name in names)
    if "mounting" not in told and (mounting := checks.find_mounting(here)):
        yield how._replace(mounting=mounting)


def liveliest(written: Written) -> Written:
    """The stretch on which conventions are tried, which keeps a long log quick."""
    position, attitude, motors = written[:3]
    rough = written._replace(position=position.thinned(20_000), attitude=attitude.thinned(20_000), motors=None)
    begins, ends = build(rough, next(_as_written(written, {}))).liveliest(checks.SAMPLE).t[[0, -1]]

    def part(whole: Stream) -> Stream:
        return whole.where((whole.t >= begins - 1) & (whole.t <= ends + 1)).thinned(10_000)

    return written._replace(position=part(position), attitude=part(attitude), motors=motors and part(motors))


def settle(written: Written, sample: Written, told: Mapping[str, Any]) -> Convention:
    """The convention that the evidence shows, or a question. `told` has what the user or the headings have said."""
    ranges = np.ptp(written.position.values, axis=0)

    @cache
    def flown(how: Convention) -> tuple[FlightLog, Track]:
        flight = build(sample, how)
        return flight, track(flight)

    def reading(how: Convention, standing: int = AS_WRITTEN) -> Reading:
        size = in_si(how.length_unit, "length")
        extent = (ranges * ([1, 1, size] if written.geographic else size)).max()
        if extent < _LEAST_TRAVEL:
            message = f"the aircraft never flies in this log: it stays within {_LEAST_TRAVEL} m of where it starts"
            raise InputError(message, code="flight_never_moves", least=_LEAST_TRAVEL)
        flight, here = flown(how)
        misfit = checks.IMPOSSIBLE if checks.motors_pull_down(flight, here) else checks.unexplained_lean(here)
        # With latitude and longitude go a height in metres and a compass heading, unless the flight shows otherwise.
        usual = (told.get("length_unit"), "m", "ft" if written.imperial else "m")
        unusual = (how.angle_unit and how.frame == "enu") or how.length_unit not in usual
        if written.geographic and unusual:
            standing = max(standing, CORRECTION)
        rise = here.position[0, 2] - here.position[:, 2]
        gives = {"extent": (float(extent), "m"), "climb": (float(rise[np.abs(rise).argmax()]), "m")}
        gives["tilt"] = (float(np.degrees(np.median(np.arccos(here.R[:, 2, 2].clip(-1, 1))))), "°")
        gives["heading"] = (float(np.degrees(to_angles(here.R[:1])[0, 2])), "°")
        return Reading(keywords_of(how, written), gives, misfit, standing, how)

    plain = evidence.those_that_work(reading, _as_written(written, told))
    z_is_stated = written.geographic or written.height or "frame" in told
    stated = {key: told[key] for key in ("frame", "order") if key in told}
    readings = [each for each in plain if each.result._replace(**stated) == each.result]
    for each in list(readings):
        for how in _corrected(each.result, flown(each.result)[1], told, z_is_stated):
            readings.append(reading(how, CORRECTION))
    best = min(readings, key=lambda each: each.misfit)
    if evidence.clearly_worse(best.misfit, min(each.misfit for each in plain)):
        # What was stated stands, and `checks` will warn of it. But the units show only in the frame that fits.
        hows = dict.fromkeys(each.result._replace(**stated) for each in evidence.remaining(plain))
        readings = [reading(how)._replace(misfit=1.0) for how in hows]
    elif "length_unit" not in told and not written.geographic and best.misfit < 1:
        rivals = [best.result._replace(length_unit=f"{factor} {best.result.length_unit}") for factor in _RIVALS]
        readings += evidence.those_that_work(lambda how: reading(how, RIVAL), rivals)

    # A flight below its starting point is a reason to ask about corrections that fit as well, never to make one.
    flight = flown(evidence.remaining(readings)[0].result)[0]
    if not z_is_stated and checks.sinks_from_rest(flight.t, flight.position):
        readings = [each._replace(standing=AS_WRITTEN) if each.standing == CORRECTION else each for each in readings]
    return evidence.decide(readings)[0].result


def keywords_of(how: Convention, written: Written) -> dict[str, Any]:
    """Those of `read_flight_log`."""
    return {("attitude_frame" if written.geographic and key == "frame" else key): x for key, x in how._asdict().items()}
