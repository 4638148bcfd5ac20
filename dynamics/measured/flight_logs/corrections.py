"""What a table may need beyond its frames and units: geographic positions, a reversed axis, or a sensor on its side."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pymap3d
from scipy.spatial.transform import Rotation

from dynamics.errors import InputError
from dynamics.measured.flight_logs.checks import STEEPEST_MISS
from dynamics.measured.flight_logs.comparison import needed_thrust
from dynamics.measured.flight_logs.record import FlightLog, Track, continuous
from dynamics.measured.flight_logs.streams import Stream
from dynamics.tracing import Array

AXES = ("x", "y", "z")
ANGLES = ("roll", "pitch", "yaw")


def signs(reverse: Sequence[str], names: Sequence[str]) -> Array:
    return np.array([-1.0 if name in reverse else 1.0 for name in names])


def in_metres(t: Array, degrees: Array, height: Array) -> Stream:
    """North and east from the first fix, and down in the height's own unit. Autopilots write multiples of 1e-7°."""
    if np.nanmax(np.abs(degrees), initial=0) > 1e4:
        degrees = degrees * 1e-7
    fixes = Stream(t, np.c_[degrees, height]).filled()
    fixes = fixes.where(np.abs(fixes.values[:, :2]).sum(axis=1) > 0)  # zeros stand for no fix
    if not len(fixes.t) or np.abs(fixes.values[:, 0]).max() > 90:
        raise InputError("the latitudes are missing, or beyond ±90°: check the columns", code="flight_latitude")
    latitude, longitude, height = fixes.values.T
    north, east, _ = pymap3d.geodetic2ned(latitude, longitude, 0, latitude[0], longitude[0], 0)
    return Stream(fixes.t, np.c_[north, east, height[0] - height])


def from_y_up(flight: FlightLog) -> FlightLog:
    """Motion capture's usual axes are x forward, y up and z to the right, for the world and for the body."""

    def turned(vectors: Array) -> Array:
        return vectors[:, [0, 2, 1]] * [1, 1, -1]

    vectors: dict[str, Any] = {name: turned(getattr(flight, name)) for name in ("position", "velocity", "rates")}
    return replace(flight, quaternion=np.c_[flight.quaternion[:, 0], turned(flight.quaternion[:, 1:])], **vectors)


def unmounted(flight: FlightLog, mounting: Sequence[float]) -> FlightLog:
    """The body's attitude and rates, from those of a sensor mounted at this roll, pitch and yaw on the FRD body."""
    sensor = Rotation.from_euler("xyz", mounting)
    body = Rotation.from_quat(flight.quaternion, scalar_first=True) * sensor.inv()
    return replace(flight, quaternion=continuous(body.as_quat(scalar_first=True)), rates=sensor.apply(flight.rates))


def find_mounting(here: Track) -> tuple[float, ...] | None:
    """The least rotation that puts the thrust along the body's −z, if that is large. The nose could be anywhere."""
    if not here.comparable:
        return None
    down = np.einsum("nji,nj->i", here.R[here.used], needed_thrust(here, 0.0)[here.used])  # in the sensor's axes
    down /= np.linalg.norm(down)
    if down[2] > np.cos(STEEPEST_MISS):
        return None
    if np.abs(down).max() > np.cos(np.radians(10)):  # it is surely meant to lie along an axis
        down = np.rint(down)
    turn: Any = Rotation.from_euler("x", np.pi) if down[2] == -1 else Rotation.align_vectors([0, 0, 1], down)[0]
    return tuple(turn.as_euler("xyz", suppress_warnings=True).round(12).tolist())
