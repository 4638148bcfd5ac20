"""Which sensor made this recording? A file seldom says all, so list the candidates, and let the fit choose."""

from dataclasses import replace

import numpy as np

from dynamics.analysis.signals import strongest
from dynamics.errors import InputError
from dynamics.measured.pendulum_fit.columns import SIGNALS, Recording
from dynamics.measured.pendulum_fit.sensors import Accelerometer, Calibrated, G, Sensor, Uncalibrated
from dynamics.measured.tables.units import Unit
from dynamics.tracing import Array

_EITHER_SIDE = (1, -1)
_TURNS = (2 * np.pi, 360, *(2**bits for bits in range(8, 17)))  # in radians, in degrees, and in an encoder's counts


def too_short() -> InputError:
    return InputError("the recording holds less than one whole swing", code="swing_short")


def unclear_axis() -> InputError:
    message = "this is no accelerometer as read: give unit=, or for one axis signal='radial' or 'tangential'"
    return InputError(message, code="swing_axis")


def candidates(swing: Recording) -> list[Sensor]:
    """The ways in which this recording can be read, the most usual first."""
    if np.ptp(swing.values, axis=0).max() < 1e-12:
        raise too_short()
    if SIGNALS[swing.signals[0]][0] == "acceleration":
        return _accelerometers(swing)
    channel = _main_channel(swing.values)[:, None]
    if swing.unit and swing.signals[0] in ("angle", "rate"):
        signal = swing.signals[0]
        return [Calibrated(np.unwrap(channel, axis=0) if signal == "angle" else channel, signal, swing.unit)]
    if swing.signals == ("position",) and swing.values.shape[1] == 2 and (arc := _about_pivot(swing)):
        # Without a unit, x and y may have different scales, as fractions of a picture do. x alone needs no scale.
        return [arc] if swing.unit else [arc, Uncalibrated(swing.values[:, :1], "position", "")]

    sensors: list[Sensor] = []
    for signal in swing.signals:
        if signal in ("height", "tension"):  # these peak twice a swing
            sensors += [Uncalibrated(channel, signal, swing.unit, 2, sign) for sign in _EITHER_SIDE]
        else:
            sensors.append(Uncalibrated(_unwrapped(channel), signal, swing.unit))
    return sensors


def _unwrapped(channel: Array) -> Array:
    """An angle that jumps by nearly a whole turn has wrapped round."""
    for turn in _TURNS:
        if np.abs(np.diff(channel, axis=0)).max() > 0.85 * turn and np.ptp(channel) < 1.02 * turn:
            return np.unwrap(channel, period=turn, axis=0)
    return channel


def _main_axis(rows: Array) -> Array:
    """The direction in which these vectors vary most, with its largest entry positive."""
    covariance = np.atleast_2d(np.cov(rows.T))
    _, axes = np.linalg.eigh(covariance)  # from the least variance to the most
    axis = axes[:, -1]
    return axis * np.sign(axis[np.abs(axis).argmax()])


def _main_channel(rows: Array) -> Array:
    return rows @ _main_axis(rows)


def _about_pivot(swing: Recording) -> Sensor | None:
    """Angles from the vertical about the centre of the best circle (Taubin's fit), or None for a straight path."""
    points = swing.values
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
    angle = np.unwrap(np.arctan2(x, depth))[:, None]
    return Calibrated(angle, "position", swing.unit, scale_error=curvature_error / abs(curvature) / terms[:, 0].std())


def _accelerometers(swing: Recording) -> list[Sensor]:
    t, sensors = swing.clock.t, []
    in_si = {swing.unit: swing.values} if swing.unit else {"m/s^2": swing.values, "g": G * swing.values}
    for unit, a in in_si.items():
        sensors += _one_axis(t, a[:, 0], swing.signals[0], unit) if a.shape[1] == 1 else _several_axes(t, a, unit)
    if not sensors:
        raise unclear_axis()
    return [replace(each, unit=swing.unit) if isinstance(each, Uncalibrated) else each for each in sensors]


def _one_axis(t: Array, a: Array, signal: str, unit: Unit) -> list[Sensor]:
    """Across the rod the reading changes sign. Along it, it stays near g, or else falls to zero at each turn."""
    mean = a.mean()
    upright = -a if mean < 0 else a
    low, high = np.percentile(upright, [2, 98])
    changes_sign = low < -0.5 * high
    if signal == "tangential" or (changes_sign and signal != "radial"):
        return [Uncalibrated(a[:, None], "tangential", unit)]

    radial = upright[:, None]
    some_gravity = bool(abs(mean) > 0.4 * G)
    if strongest(t, a).overtone > 0.25:  # both oscillations show
        return [
            Accelerometer(radial, signal, unit, 1, gravity=some_gravity, sign=sign, tilted=True)
            for sign in _EITHER_SIDE
        ]

    sensors: list[Sensor] = []
    if abs(mean) > 0.8 * G:
        sensors.append(Accelerometer(radial, signal, unit, 2, gravity=True))
    if abs(low) < 0.15 * high:
        sensors.append(Accelerometer(radial, signal, unit, 2, gravity=False))
    if not sensors and signal == "radial":
        sensors.append(Accelerometer(radial, signal, unit, 2, gravity=some_gravity, tilted=True))
    return sensors


def _several_axes(t: Array, a: Array, unit: Unit) -> list[Sensor]:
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
    return [Accelerometer(data, "acceleration", unit, cycles, tuple(channels), gravity, sign) for sign in _EITHER_SIDE]
