"""Do a log's numbers bear out the frames that it was read in?

A multirotor leans the way it accelerates. Take z up for z down, and it seems to lean the opposite way, although its
path still looks plausible. So the tilt tests the frames, and the attitude tests the rates.
"""

from typing import Any

import numpy as np
from scipy.ndimage import median_filter
from scipy.spatial.transform import Rotation

from dynamics.errors import InputError
from dynamics.measured.evidence import clearly_worse
from dynamics.measured.flight_logs.comparison import G, angle_between, fit_drag, needed_thrust, tilt_error
from dynamics.measured.flight_logs.record import FlightLog, Mask, Track, body_rates, low_pass, resample, track
from dynamics.tracing import Array

SAMPLE = 90.0  # s of a long flight that are examined
STEEPEST_MISS = np.radians(30)  # between the thrust and the body's axis, beyond which a reading is impossible
IMPOSSIBLE = 10.0  # as a misfit
_FAINTEST_FORCE = 0.003  # m/s², below which a sideways force is rounding
_STEEPEST_PUSH = G * np.tan(np.radians(15))


def tilt_misfit(track: Track) -> float:
    """The RMS tilt that no plausible drag or wind explains. Infinite if there is too little flight to tell."""
    if not track.comparable:
        return np.inf
    fit = fit_drag(track)
    drag = fit.drag if fit.drag < 3 else 0.0
    push = fit.push / max(float(np.linalg.norm(fit.push)) / _STEEPEST_PUSH, 1)
    return tilt_error(track, drag, push)


def unexplained_lean(track: Track) -> float:
    """The misfit between the sideways force that the tilt gives and the one that the path needs, as a share of both.

    It is 0 if they agree, 1 if they are unrelated and √2 if they are opposite. Being a share, it favours no small unit.
    """
    if not track.comparable:
        return 1.0
    needed, down = needed_thrust(track, 0.0), track.R[:, :, 2]
    if np.sqrt(np.mean(angle_between(needed, down)[track.used] ** 2)) > STEEPEST_MISS:
        return IMPOSSIBLE
    thrust = np.abs((needed * down).sum(axis=1, keepdims=True))
    # Noise and gusts lie at higher frequencies than manoeuvres, and a steady wind is a constant.
    sideways = median_filter(np.c_[(thrust * down)[:, :2], needed[:, :2]], (5, 1))
    slow = low_pass(np.c_[sideways, track.velocity[:, :2]], 1.0)[track.used]
    given, wanted, velocity = (part.ravel() for part in np.hsplit(slow - slow.mean(axis=0), 3))
    drag = np.clip((wanted - given) @ velocity / (velocity @ velocity + 1e-12), 0, 1.5)
    wanted = wanted - drag * velocity
    least = _FAINTEST_FORCE**2 * len(given)
    return float(np.sqrt(((given - wanted) @ (given - wanted) + least) / (given @ given + wanted @ wanted + least)))


def motors_pull_down(flight: FlightLog, track: Track) -> bool:
    """More thrust must mean climbing."""
    if not (flight.motors.size and track.comparable):
        return False
    thrust = low_pass(resample(track.t, flight.t, flight.motors.sum(axis=1, keepdims=True))[:, 0], 1.0)[track.used]
    lift = -low_pass(track.acceleration[:, 2], 1.0)[track.used]
    return bool(min(thrust.std(), lift.std()) > 0 and np.corrcoef(thrust, lift)[0, 1] < -0.7)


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


def _at_rest(t: Array, position: Array) -> bool:
    first = position[: max(int(np.searchsorted(np.abs(t - t[0]), 0.5)), 2)]
    return bool(np.ptp(first, axis=0).max() < 0.04)


def sinks_from_rest(t: Array, position: Array) -> bool:
    """Whether a flight starts at rest and keeps below that level. That proves nothing: it may start on a table."""
    depth = position[:, 2] - position[0, 2]
    return _at_rest(t, position) and bool(depth.max() > max(0.4, -3 * depth.min()))


def off_the_ground(t: Array, position: Array) -> Mask:
    """For a log that does not say: all but a rest at either end, and the first hand's breadth from it."""
    airborne = np.ones(len(t), bool)
    for order in (slice(None), slice(None, None, -1)):
        if _at_rest(t[order], position[order]):
            away = (np.abs(position[order] - position[order][0]) > [0.3, 0.3, 0.15]).any(axis=1)
            airborne[order] &= np.maximum.accumulate(away)
    return airborne


def _counted(track: Track) -> Mask:
    return track.used if track.used.any() else ~track.used


def rate_misfit(track: Track) -> Array:
    """For each axis, the RMS gap between the logged rates and the attitude's own, relative to their size."""
    turning = low_pass(body_rates(track.t, track.R))
    gap, size = (np.sqrt(np.mean(x[_counted(track)] ** 2, axis=0)) for x in (track.rates - turning, turning))
    return gap / (size + 0.3 * size.max() + 0.02)


def contradictions(flight: FlightLog) -> list[InputError]:
    """What speaks against the way that the flight was read."""
    sample = flight.liveliest(SAMPLE)
    here, found = track(sample), []
    misfit, other = tilt_misfit(here), tilt_misfit(track(sample.in_other_frames()))
    down = here.R[_counted(here), :, 2]
    if down[:, 2].mean() < 0:
        message = "the aircraft is upside down for most of the log: check the quaternion's order and the body's axes"
        found.append(InputError(message, code="flight_upside_down"))
    elif clearly_worse(misfit, other, floor=np.radians(0.2)):
        error, better = np.degrees([misfit, other])
        message = f"check the frame: the tilt misses the path by {error:.1f}°, but {better:.1f}° with z the other way"
        found.append(InputError(message, code="flight_frame", error=error, better=better))
    elif np.inf > misfit > max(np.radians(5), 0.7 * np.sqrt(down.var(axis=0).sum())):
        error = np.degrees(misfit)
        message = f"the tilt misses the path by {error:.1f}°: check the units, the quaternion's order and the axes"
        found.append(InputError(message, code="flight_tilt", error=error))
    axes = ", ".join(axis for axis, gap in zip("pqr", rate_misfit(here), strict=True) if gap > 0.65)
    if axes and (not flight.assumed or flight.assumed.get("rates")):  # they were logged, not derived
        message = f"the logged rates ({axes}) disagree with the attitude: check their unit, order and signs"
        found.append(InputError(message, code="flight_rates", axes=axes))
    return found
