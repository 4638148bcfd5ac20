"""What a table may need beyond its frames and units: geographic positions, a reversed axis, or a sensor on its side."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pymap3d
from scipy.spatial.transform import Rotation

from dynamics.errors import InputError
from dynamics.measured.flight_logs.checks import SAMPLE, clearly_less, climb_sign, tilt_misfit
from dynamics.measured.flight_logs.comparison import needed_thrust
from dynamics.measured.flight_logs.record import FlightLog, continuous, low_pass, resample, track
from dynamics.measured.flight_logs.streams import Stream
from dynamics.tracing import Array

AXES = ("x", "y", "z")
ANGLES = ("roll", "pitch", "yaw")


def signs(reverse: Sequence[str], names: Sequence[str]) -> Array:
    return np.array([-1.0 if name in reverse else 1.0 for name in names])


def in_metres(latitude: Stream, longitude: Stream, altitude: Stream) -> Stream:
    """North, east and down from the first fix. Autopilots write degrees as whole multiples of 1e-7."""
    degrees = np.c_[latitude.values, longitude.values]
    if np.nanmax(np.abs(degrees), initial=0) > 1e4:
        degrees = degrees * 1e-7
    fixes = Stream(latitude.t, np.c_[degrees, altitude.values]).filled()
    fixes = fixes.where(np.abs(fixes.values[:, :2]).sum(axis=1) > 0)  # zeros stand for no fix
    if not len(fixes.t) or np.abs(fixes.values[:, 0]).max() > 90:
        raise InputError("the latitudes are missing, or beyond ±90°: check the columns", code="flight_latitude")
    return Stream(fixes.t, np.column_stack(pymap3d.geodetic2ned(*fixes.values.T, *fixes.values[0])))


def unmounted(flight: FlightLog, mounting: Sequence[float]) -> FlightLog:
    """The body's attitude and rates, from those of a sensor mounted at this roll, pitch and yaw on the FRD body."""
    sensor = Rotation.from_euler("xyz", mounting)
    body = Rotation.from_quat(flight.quaternion, scalar_first=True) * sensor.inv()
    return replace(flight, quaternion=continuous(body.as_quat(scalar_first=True)), rates=sensor.apply(flight.rates))


def find_mounting(flight: FlightLog) -> tuple[float, ...] | None:
    """The least rotation that puts the thrust along the body's −z, if that is large. The nose could be anywhere."""
    here = track(flight)
    if not here.comparable:
        return None
    down = np.einsum("nji,nj->i", here.R[here.used], needed_thrust(here, 0.0)[here.used])  # in the sensor's axes
    down /= np.linalg.norm(down)
    if down[2] > np.cos(np.radians(30)):
        return None
    if np.abs(down).max() > np.cos(np.radians(10)):  # it is surely meant to lie along an axis
        down = np.rint(down)
    turn: Any = Rotation.from_euler("x", np.pi) if down[2] == -1 else Rotation.align_vectors([0, 0, 1], down)[0]
    return tuple(turn.as_euler("xyz", suppress_warnings=True).round(12).tolist())


def height_is_reversed(flight: FlightLog) -> bool:
    """More thrust must mean climbing. Without motors the tilt may tell, and else a take-off that heads underground."""
    sample = flight.liveliest(SAMPLE)
    here = track(sample)
    if sample.motors.size and here.comparable:
        thrust = low_pass(resample(here.t, sample.t, sample.motors.sum(axis=1, keepdims=True))[:, 0], 1.0)[here.used]
        lift = -low_pass(here.acceleration[:, 2], 1.0)[here.used]
        if min(thrust.std(), lift.std() - 0.3) > 0 and abs(agreement := np.corrcoef(thrust, lift)[0, 1]) > 0.7:
            return bool(agreement < 0)
    up = np.array([1, 1, -1])
    misfit, other = (
        tilt_misfit(here),
        tilt_misfit(track(replace(sample, position=sample.position * up, velocity=sample.velocity * up))),
    )
    return clearly_less(other, misfit) or (
        climb_sign(flight.t, flight.position) > 0 and not clearly_less(misfit, other)
    )
