"""PX4's ULog files, read by pyulog. PX4 logs in NED and FRD already; its topics have changed names over the years."""

import io
import struct
from dataclasses import replace
from typing import IO, Any

import numpy as np

from dynamics.errors import InputError
from dynamics.measured.flight_logs.checks import off_the_ground
from dynamics.measured.flight_logs.record import FlightLog
from dynamics.measured.flight_logs.streams import LONGEST, Stream, assemble
from dynamics.measured.tables.reader import check_option
from dynamics.measured.tables.sources import Progress, Source, opened

MAGIC = b"ULog\x01\x12\x35"


def _array(name: str, size: int) -> list[str]:
    return [f"{name}[{i}]" for i in range(size)]


# For each signal, the topics and fields that may hold it, the newest first.
_SIGNALS = {
    "position": [("vehicle_local_position", ["x", "y", "z"])],
    "attitude": [("vehicle_attitude", _array("q", 4)), ("control_state", _array("q", 4))],
    "rates": [
        ("vehicle_angular_velocity", _array("xyz", 3)),
        ("vehicle_attitude", ["rollspeed", "pitchspeed", "yawspeed"]),
        ("control_state", ["roll_rate", "pitch_rate", "yaw_rate"]),
        ("sensor_combined", _array("gyro_rad", 3)),
    ],
    "velocity": [("vehicle_local_position", ["vx", "vy", "vz"])],
    "motors": [("actuator_motors", _array("control", 8)), ("actuator_outputs", _array("output", 8))],
}
_OUTPUTS = "actuator_outputs"
_LANDED = "vehicle_land_detected"
TOPICS = {topic for sources in _SIGNALS.values() for topic, _ in sources} | {_LANDED}
_MULTIROTORS = (0, 2, 3, 4, 13, 14, 15, 29, 35)  # values of MAV_TYPE whose thrust is fixed in the body; 0 is unset
_MESSAGE_TYPES = b"BFIMPQARDLCSO"
_TAIL = 2**17


class _Watched(io.RawIOBase):
    """The file as pyulog sees it. It reports progress, and gives up if damage has it read over and over."""

    def __init__(self, stream: IO[bytes], size: int, progress: Progress) -> None:
        self.stream, self.size, self.progress = stream, size, progress
        self.budget, self.reported = 3 * size + 2**24, 0.0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self.stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        data = self.stream.read(len(buffer))
        buffer[: len(data)] = data
        self.budget -= len(data)
        if self.budget < 0:
            raise _damaged()
        if (share := self.stream.tell() / self.size) > self.reported + 0.01:
            self.reported = share
            self.progress(0.95 * share)
        return len(data)


def _damaged() -> InputError:
    return InputError("the ULog file is cut short or damaged, and no flight can be read from it", code="ulog_damaged")


def _ends_cleanly(tail: bytes) -> bool:
    """Whether a chain of messages, each giving its own length, ends exactly where the file does."""
    chain = {len(tail): 0}
    for start in range(len(tail) - 3, -1, -1):
        if tail[start + 2] in _MESSAGE_TYPES:
            end = start + 3 + struct.unpack_from("<H", tail, start)[0]
            if end in chain:
                chain[start] = chain[end] + 1
                if chain[start] >= 12:
                    return True
    return False


def _stream(topics: dict[str, Any], topic: str, fields: list[str], origin: float) -> Stream | None:
    data = topics.get(topic, {})
    if not (columns := [data[field] for field in fields if field in data]) or "timestamp" not in data:
        return None
    published = data["timestamp"].astype(float)
    sampled = data.get("timestamp_sample", published).astype(float)
    t, rows = np.unique((np.where(np.abs(sampled - published) < 5e5, sampled, published) - origin) / 1e6, True)
    with np.errstate(invalid="ignore"):  # damaged bytes may spell a signalling NaN
        return Stream(t, np.column_stack(columns)[rows].astype(float)).where(np.abs(t) <= LONGEST)


def _held(stream: Stream, t: np.ndarray) -> np.ndarray:
    """The latest value of a flag at each time."""
    return stream.values[np.maximum(np.searchsorted(stream.t, t, "right") - 1, 0)]


def read_ulog(source: Source, progress: Progress, instance: int | None = None) -> FlightLog:
    from pyulog import ULog

    with opened(source) as (stream, size):
        if stream.read(len(MAGIC)) != MAGIC:
            raise InputError("the file is not a PX4 ULog, whatever its name says", code="ulog_not")
        stream.seek(max(size - _TAIL, 0))
        cut = not _ends_cleanly(stream.read())
        stream.seek(0)
        try:
            log = ULog(io.BufferedReader(_Watched(stream, size, progress), 2**13), TOPICS)
        except Exception as error:  # damage surfaces as nearly any exception
            raise _damaged() from error
    topics = {data.name: data.data for data in sorted(log.data_list, key=lambda data: -data.multi_id)}
    outputs = {data.multi_id: data.data for data in log.data_list if data.name == _OUTPUTS}
    check_option("instance", instance, tuple(sorted(outputs)), "the log's sets of outputs")
    if instance is not None:
        topics.pop("actuator_motors", None)
    elif outputs:
        instance = max(sorted(outputs), key=lambda number: _changing(outputs[number]))
    if outputs:
        topics[_OUTPUTS] = outputs[instance]
    try:
        flight = _flight(topics)
    except InputError:
        if cut or log.file_corruption or not topics:
            raise _damaged() from None
        raise
    found = list(flight.warnings)
    if cut or log.file_corruption:
        duration = float(flight.t[-1] - flight.t[0])
        message = f"the ULog file is cut short or damaged: {duration:.1f} s of it could be read"
        found.append(InputError(message, code="ulog_cut", duration=duration))
    if log.initial_parameters.get("MAV_TYPE", 0) not in _MULTIROTORS:
        message = "this is not a multirotor's log, so the model's comparison does not apply"
        found.append(InputError(message, code="flight_not_multirotor"))
    assumed = flight.assumed | {"instance": instance, "instances": tuple(sorted(outputs))}
    return replace(flight, assumed=assumed, warnings=tuple(found))


def _changing(outputs: dict[str, Any]) -> int:
    """How many of these outputs ever change, counting to four: the motors may be on any set."""
    columns = (np.nan_to_num(outputs[field]) for field in _array("output", 8) if field in outputs)
    return min(sum((column != column[:1]).any() for column in columns), 4)


def _flight(topics: dict[str, Any]) -> FlightLog:
    stamps = topics.get("vehicle_local_position", {}).get("timestamp")
    origin = 0.0 if stamps is None else float(np.median(stamps))
    streams, assumed = {}, {"frame": "ned"}
    for signal, sources in _SIGNALS.items():
        for topic, fields in sources:
            found = _stream(topics, topic, fields, origin)
            if found and signal == "motors":  # unused outputs stay at one value, or hold NaN
                values = np.nan_to_num(found.values, posinf=0, neginf=0)
                found = Stream(found.t, values[:, (values != values[:1]).any(axis=0)])
            if found and found.values.size and (signal == "motors" or found.values.shape[1] == len(fields)):
                streams[signal], assumed[signal] = found, topic
                break
    for signal in ("position", "attitude"):
        if signal not in streams:
            topic = _SIGNALS[signal][0][0]
            raise InputError(f"the log has no {topic} topic", code="ulog_topic", topic=topic)
    flight = assemble(streams["position"], streams["attitude"], *map(streams.get, ("rates", "velocity", "motors")))

    landed = _stream(topics, _LANDED, ["landed"], origin)
    if landed and len(landed.t):
        flying = _held(landed, flight.t)[:, 0] == 0
    else:
        flying = off_the_ground(flight.t, flight.position)
    if not flying.any():
        raise InputError("the aircraft never leaves the ground in this log", code="flight_never_flies")
    trusted, warnings = flight.airborne & flying, []
    if valid := _stream(topics, "vehicle_local_position", ["xy_valid", "z_valid"], origin):
        trusted &= _held(valid, flight.t).all(axis=1)
    counters = [f"{part}_reset_counter" for part in ("xy", "z", "vxy", "vz", "heading")]
    for topic, fields in (("vehicle_local_position", counters), ("vehicle_attitude", ["quat_reset_counter"])):
        if resets := _stream(topics, topic, fields, origin):  # the estimate jumps, not the aircraft
            trusted[1:] &= ~np.diff(_held(resets, flight.t), axis=0).any(axis=1)
    if trusted.sum() < flying.sum() / 2:
        message = "the position estimate is not valid for most of the flight"
        warnings.append(InputError(message, code="flight_position_invalid"))
    return replace(flight, airborne=trusted, assumed=assumed, warnings=tuple(warnings))
