"""Which sensor made this recording? A file seldom says all, so list the candidates, and let the fit choose."""

import numpy as np

from dynamics.analysis.signals import strongest
from dynamics.errors import InputError
from dynamics.measured.pendulum_fit.columns import Swing
from dynamics.measured.pendulum_fit.sensors import Accelerometer, Angle, G, Gyroscope, Sensor, Sideways
from dynamics.tracing import Array

_EITHER_SIDE = (1, -1)


def too_short() -> InputError:
    return InputError("the recording holds less than one whole swing", code="swing_short")


def candidates(swing: Swing) -> list[Sensor]:
    """The ways in which this recording can be read, the most usual first."""
    if np.ptp(swing.values, axis=0).max() < 1e-12:
        raise too_short()
    if swing.signal == "position":
        return [_tracker(swing)]
    if swing.signal == "angle":
        return [*_angles(swing), *([_tracker(swing)] if swing.unnamed else [])]
    if swing.signal == "rate":
        return _gyroscopes(swing)
    return _accelerometers(swing)


def _main_axis(rows: Array) -> Array:
    """The direction in which these vectors vary most, with its largest entry positive."""
    covariance = np.atleast_2d(np.cov(rows.T))
    _, axes = np.linalg.eigh(covariance)  # from the least variance to the most
    axis = axes[:, -1]
    return axis * np.sign(axis[np.abs(axis).argmax()])


def _main_channel(rows: Array) -> Array:
    return rows @ _main_axis(rows)


def _angles(swing: Swing) -> list[Sensor]:
    angle = _main_channel(swing.values)
    if swing.unit:  # the reader has converted it already
        in_radians = {swing.unit: angle}
    elif np.ptp(np.percentile(angle, [1, 99])) > 2 * np.pi + 0.05:  # too wide for radians
        in_radians = {"deg": np.radians(angle)}
    else:
        in_radians = {"rad": angle, "deg": np.radians(angle)}
    return [Angle(np.unwrap(theta)[:, None], unit) for unit, theta in in_radians.items()]


def _gyroscopes(swing: Swing) -> list[Sensor]:
    rate = _main_channel(swing.values)[:, None]
    if swing.unit:
        return [Gyroscope(rate, swing.unit)]
    return [Gyroscope(rate, "rad/s"), Gyroscope(np.radians(rate), "deg/s")]


def _tracker(swing: Swing) -> Sensor:
    """Positions give the angle if their arc shows where the pivot is. Otherwise they give only sin θ."""
    angle = _about_pivot(swing.values) if swing.values.shape[1] == 2 else None
    if angle is None:
        return Sideways(_main_channel(swing.values)[:, None], swing.unit)
    return Angle(angle[:, None], swing.unit)


def _about_pivot(points: Array) -> Array | None:
    """Angles from the vertical about the centre of the best circle (Taubin's fit), or None for a straight path."""
    centred = points - points.mean(axis=0)
    p = centred / np.sqrt((centred**2).sum(axis=1).mean())

    # On a circle, curvature · (|p|² − 1) / 2 + normal · p = 0. Find the mix of these terms that is nearest to zero.
    terms = np.column_stack([((p**2).sum(axis=1) - 1) / 2, p])
    mean_squares, mixes = np.linalg.eigh(terms.T @ terms / len(p))
    misfit = mean_squares[0]
    curvature = mixes[0, 0]
    normal = mixes[1:, 0]
    if misfit > 0.05:
        raise InputError("x and y do not lie on an arc: check the columns", code="swing_no_arc")
    curvature_error = np.sqrt(abs(misfit) / len(p))
    if abs(curvature) < 1e-4 + 10 * curvature_error:
        return None

    centre = -normal / curvature
    x, y = (p - centre).T
    depth = y * np.sign(y.mean())  # in a picture, y may point down
    return np.unwrap(np.arctan2(x, depth))


def _accelerometers(swing: Swing) -> list[Sensor]:
    a = swing.values
    unit = swing.unit or "m/s^2"
    if not swing.unit and _counts_in_g(a):
        a = a * G
        unit = "g"
    if a.shape[1] == 1:
        return _one_axis(swing.clock.t, a[:, 0], swing.signal, unit)
    return _several_axes(swing.clock.t, a, unit)


def _counts_in_g(a: Array) -> bool:
    """Then the mean is about one, and the reading is never near zero."""
    mean_size = np.linalg.norm(a.mean(axis=0))
    least_size = np.percentile(np.linalg.norm(a, axis=1), 2)
    return bool(0.9 < mean_size < 1.5 and least_size > 0.25)


def _one_axis(t: Array, a: Array, signal: str, unit: str) -> list[Sensor]:
    """Across the rod the reading changes sign. Along it, it stays near g, or else falls to zero at each turn."""
    mean = a.mean()
    upright = -a if mean < 0 else a
    low, high = np.percentile(upright, [2, 98])
    changes_sign = low < -0.5 * high
    if signal == "tangential" or (changes_sign and signal != "radial"):
        return [Sideways(a[:, None], unit)]

    radial = upright[:, None]
    some_gravity = bool(abs(mean) > 0.4 * G)
    if strongest(t, a).overtone > 0.25:  # both oscillations show
        return [Accelerometer(radial, unit, 1, gravity=some_gravity, sign=sign, tilted=True) for sign in _EITHER_SIDE]

    sensors: list[Sensor] = []
    if abs(mean) > 0.8 * G:
        sensors.append(Accelerometer(radial, unit, 2, gravity=True))
    if abs(low) < 0.15 * high:
        sensors.append(Accelerometer(radial, unit, 2, gravity=False))
    if sensors:
        return sensors
    if signal == "radial":
        return [Accelerometer(radial, unit, 2, gravity=some_gravity, tilted=True)]
    message = "one accelerometer axis is ambiguous here: give signal='radial' (along the rod) or 'tangential'"
    raise InputError(message, code="swing_axis")


def _several_axes(t: Array, a: Array, unit: str) -> list[Sensor]:
    """Find the directions along the rod and across it, however the phone was mounted."""
    along = a.mean(axis=0)  # the push across the rod averages out, so the mean points along it
    gravity = bool(np.linalg.norm(along) > 0.8 * G)
    if gravity:  # the mean is large, so trust it, and look for the other direction in what it leaves
        part_along = np.outer(a @ along, along) / (along @ along)
        across = _main_axis(a - part_along)
    else:  # the swing across is what stands out
        across = _main_axis(a)
        along = along - across * (along @ across)
    radial = a @ along / (np.linalg.norm(along) + 1e-300)
    tangential = a @ across

    # The channel with the clearer oscillation goes first.
    if strongest(t, tangential).height > strongest(t, radial).height:
        cycles = 1
        channels = {"tangential": tangential, "radial": radial}
    else:
        cycles = 2
        channels = {"radial": radial, "tangential": tangential}
    data = np.column_stack(list(channels.values()))
    return [Accelerometer(data, unit, cycles, tuple(channels), gravity, sign) for sign in _EITHER_SIDE]
