"""Do a log's numbers bear out the frames that it was read in?

A multirotor leans the way it accelerates. Take z up for z down, and it seems to lean the opposite way, although its
path still looks plausible. So the tilt tests the frames, and the attitude tests the rates.
"""

import numpy as np

from dynamics.errors import InputError
from dynamics.measured.flight_logs.comparison import G, fit_drag, tilt_error
from dynamics.measured.flight_logs.record import FlightLog, Mask, Track, body_rates, low_pass, track
from dynamics.tracing import Array

SAMPLE = 90.0  # s of a long flight that are examined
_STEEPEST_PUSH = G * np.tan(np.radians(15))


def tilt_misfit(track: Track) -> float:
    """The RMS tilt that no plausible drag or wind explains. Infinite if there is too little flight to tell."""
    if not track.comparable:
        return np.inf
    fit = fit_drag(track)
    drag = fit.drag if fit.drag < 3 else 0.0
    push = fit.push / max(float(np.linalg.norm(fit.push)) / _STEEPEST_PUSH, 1)
    return tilt_error(track, drag, push)


def clearly_less(misfit: float, other: float) -> bool:
    return 1.3 * misfit + np.radians(0.2) < other


def _at_rest(t: Array, position: Array) -> bool:
    first = position[: max(int(np.searchsorted(np.abs(t - t[0]), 0.5)), 2)]
    return bool(np.ptp(first, axis=0).max() < 0.04)


def climb_sign(t: Array, position: Array) -> int:
    """The way that z goes, if a flight starts at rest and then keeps to one side of that level. Otherwise 0."""
    z = position[:, 2] - position[0, 2]
    for sign in (1, -1):
        if _at_rest(t, position) and (sign * z).max() > max(0.4, 3 * (-sign * z).max()):
            return sign
    return 0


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
    elif clearly_less(other, misfit):
        error, better = np.degrees([misfit, other])
        message = f"check the frame: the tilt misses the path by {error:.1f}°, but {better:.1f}° with z the other way"
        found.append(InputError(message, code="flight_frame", error=error, better=better))
    elif climb_sign(flight.t, flight.position) > 0 and not clearly_less(misfit, other):
        found.append(InputError("the flight lies below its starting point: check the frame", code="flight_underground"))
    elif np.inf > misfit > max(np.radians(5), 0.7 * np.sqrt(down.var(axis=0).sum())):
        error = np.degrees(misfit)
        message = f"the tilt misses the path by {error:.1f}°: check the units, the quaternion's order and the axes"
        found.append(InputError(message, code="flight_tilt", error=error))
    if axes := ", ".join(axis for axis, gap in zip("pqr", rate_misfit(here), strict=True) if gap > 0.65):
        message = f"the logged rates ({axes}) disagree with the attitude: check their unit, order and signs"
        found.append(InputError(message, code="flight_rates", axes=axes))
    return found
