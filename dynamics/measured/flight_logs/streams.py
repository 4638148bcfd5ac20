"""Signals that were logged at different times, brought together as one flight."""

from typing import NamedTuple

import numpy as np

from dynamics.analysis.signals import resample
from dynamics.errors import InputError
from dynamics.measured.flight_logs.record import FlightLog, continuous, in_gap
from dynamics.tracing import Array

LONGEST = 3 * 3600  # s
_LARGEST = 1e9
_OVERHANG = 0.25  # s by which the attitude may start before the position, or outlast it


class Stream(NamedTuple):
    t: Array
    values: Array  # a row for each time

    def where(self, keep: np.ndarray) -> "Stream":
        return self if keep.all() else Stream(self.t[keep], self.values[keep])

    def thinned(self, rows: int) -> "Stream":
        step = len(self.t) // rows + 1
        return Stream(self.t[::step], self.values[::step])

    def times(self, factor: float | Array) -> "Stream":
        return self if np.all(factor == 1) else Stream(self.t, self.values * factor)

    def filled(self) -> "Stream":
        return self.where(np.abs(self.values).max(axis=1) < _LARGEST)  # NaN fails too


def assemble(
    position: Stream,
    quaternion: Stream,
    rates: Stream | None = None,
    velocity: Stream | None = None,
    motors: Stream | None = None,
) -> FlightLog:
    """A flight at the attitude's own times, which still count from the log's origin. What is missing is derived."""
    position, quaternion = position.filled(), quaternion.filled()
    unit = np.abs(np.linalg.norm(quaternion.values, axis=1) - 1) < 0.1
    if unit.sum() < len(unit) / 2:
        raise InputError("the four attitude columns are not a unit quaternion", code="flight_not_quaternion")
    if len(position.t) > 1:
        unit &= (quaternion.t > position.t[0] - _OVERHANG) & (quaternion.t < position.t[-1] + _OVERHANG)
    t, attitude = quaternion.where(unit)
    if min(len(t), len(position.t)) < 3:
        raise InputError("the log has fewer than three samples of position and attitude", code="flight_no_samples")
    if t[-1] - t[0] > LONGEST:
        message = f"the log lasts more than {LONGEST // 3600} hours: check the unit of time, or keep one flight"
        raise InputError(message, code="flight_too_long", limit=LONGEST // 3600)
    attitude = continuous(attitude)

    def at_t(stream: Stream | None) -> Array | None:
        return resample(t, *stream) if stream and len((stream := stream.filled()).t) > 1 else None

    if (turning := at_t(rates)) is None:
        change = np.gradient(attitude, t, axis=0)  # ω is the vector part of 2 q* ⊗ q̇
        w, xyz, dw, dxyz = attitude[:, :1], attitude[:, 1:], change[:, :1], change[:, 1:]
        turning = 2 * (w * dxyz - dw * xyz - np.cross(xyz, dxyz))
    if (speeds := at_t(velocity)) is None:
        speeds = resample(t, position.t, np.gradient(position.values, position.t, axis=0))
    outputs = at_t(motors)
    outputs = np.empty((len(t), 0)) if outputs is None else outputs
    return FlightLog(t, resample(t, *position), attitude, turning, speeds, outputs, ~in_gap(t, position.t))
