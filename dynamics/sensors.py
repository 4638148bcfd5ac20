"""What does an instrument on a pendulum read? Each sensor here turns a swing into its own signal.

Fitting the signal as it was recorded avoids differentiating or integrating noise. It also sidesteps a trap: at a
distance r from the pivot an accelerometer reads

    along the rod:  g cos θ + r θ̇²          across it:  g sin θ + r θ̈.

The first peaks twice in every swing, and on a simple pendulum the second is zero. So the only visible oscillation has
half the period.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dynamics.errors import InputError
from dynamics.io.swings import Swing
from dynamics.signals import Wave, strongest
from dynamics.tracing import Array

_G = 9.81  # an accelerometer's gain is fitted, so the local value is not needed


class State(NamedTuple):
    """A swing at each sample, with time counted in units of 1/ω."""

    theta: Array
    omega: float  # of small swings
    rate: Array  # θ̇ / ω
    acceleration: Array  # θ̈ / ω²


@dataclass(frozen=True, eq=False)
class Sensor:
    """`data` has a column for each channel. The first shows `cycles` oscillations in each swing."""

    data: Array
    unit: str  # of the file
    cycles: int = 1

    def guess(self, wave: Wave, mean: Array) -> tuple[float, float, Array]:
        """The swing's amplitude and phase, and the sensor's own unknowns, from the first channel's oscillation."""
        raise NotImplementedError

    def read(self, state: State, own: Array) -> Array:
        """The signal that this swing gives, a column for each channel."""
        raise NotImplementedError

    def doubts(self, amplitude: float, own: Array) -> Array:
        """In standard deviations, how far the unknowns are from what is plausible, for when the data cannot tell."""
        return np.zeros(0)


class Angle(Sensor):
    """Its one unknown is the reading at rest."""

    def guess(self, wave: Wave, mean: Array) -> tuple[float, float, Array]:
        return wave.amplitude, wave.phase, mean

    def read(self, state: State, own: Array) -> Array:
        return state.theta[:, None] + own


class Gyroscope(Sensor):
    """It reads θ̇, and its one unknown is a bias."""

    def guess(self, wave: Wave, mean: Array) -> tuple[float, float, Array]:
        return wave.amplitude / (2 * np.pi * wave.frequency), wave.phase - np.pi / 2, mean

    def read(self, state: State, own: Array) -> Array:
        return state.omega * state.rate[:, None] + own


class Sideways(Sensor):
    """Anything proportional to sin θ, at an unknown scale: x alone, or an accelerometer across the rod."""

    def guess(self, wave: Wave, mean: Array) -> tuple[float, float, Array]:
        return 0.3, wave.phase, np.r_[wave.amplitude, mean]

    def read(self, state: State, own: Array) -> Array:
        return own[0] * np.sin(state.theta)[:, None] / np.hypot(state.theta[0], state.rate[0]) + own[1]

    def doubts(self, amplitude: float, own: Array) -> Array:
        return np.array([(amplitude - 0.3) / 0.3])


@dataclass(frozen=True, eq=False)
class Accelerometer(Sensor):
    """Unknown: r as a fraction of the effective length, the gain, a slight tilt, and each channel's offset."""

    channels: tuple[str, ...] = ("radial",)
    gravity: bool = True  # phones can subtract it
    sign: int = 1  # the radial channel cannot tell left from right
    tilted: bool = False  # a lone axis that is well off the rod

    def guess(self, wave: Wave, mean: Array) -> tuple[float, float, Array]:
        radial = self.data[:, self.channels.index("radial")]
        drop = np.ptp(np.percentile(radial, [2, 98])) / (_G * (2 + self.gravity))  # 1 − cos θ at the turn
        amplitude = np.arccos(np.clip(1 - drop, -0.8, 1 - 1e-4))
        phase = (wave.phase + np.pi) / 2 if self.cycles == 2 else wave.phase
        reach = 0.6 if self.cycles == 1 and self.gravity else 1.0
        return amplitude, phase + np.pi * (self.sign < 0), np.r_[reach, 1.0, 0.0, 0 * mean]

    def read(self, state: State, own: Array) -> Array:
        (reach, gain, tilt), sine = own[:3], np.sin(state.theta)
        radial = self.gravity * np.cos(state.theta) + reach * state.rate**2 + tilt * sine
        readings = {"radial": radial, "tangential": self.gravity * sine + reach * state.acceleration}
        return _G * gain * np.column_stack([readings[name] for name in self.channels]) + own[3:]

    def doubts(self, amplitude: float, own: Array) -> Array:
        loose = 10 if self.tilted else 1
        return np.r_[(own[0] - 1) / 0.3, (own[1] - 1) / (0.03 * loose), own[2] / (0.05 * loose), own[3:] / 0.1]


def _main_axis(rows: Array) -> Array:
    """The direction in which these vectors vary most."""
    axis = np.linalg.eigh(np.atleast_2d(np.cov(rows.T)))[1][:, -1]
    return axis * np.sign(axis[np.abs(axis).argmax()])


def _about_pivot(points: Array) -> Array | None:
    """Angles from the vertical about the centre of the best circle (Taubin's fit), or None for a straight path."""
    p = points - points.mean(axis=0)
    p /= np.sqrt((p**2).sum(axis=1).mean())
    terms = np.column_stack([((p**2).sum(axis=1) - 1) / 2, p])  # on a circle, some mix of these is zero
    errors, mixes = np.linalg.eigh(terms.T @ terms / len(p))
    curvature, normal = mixes[0, 0], mixes[1:, 0]
    if errors[0] > 0.05:
        raise InputError("x and y do not lie on an arc: check the columns", code="swing_no_arc")
    if abs(curvature) < 1e-4 + 10 * np.sqrt(abs(errors[0]) / len(p)):
        return None
    x, y = (p + normal / curvature).T
    return np.unwrap(np.arctan2(x, y * np.sign(y.mean())))  # in a picture, y may point down


def _one_axis(t: Array, a: Array, signal: str, unit: str) -> list[Sensor]:
    mean, (low, high) = a.mean(), np.percentile(a * (np.sign(a.mean()) or 1), [2, 98])
    if signal == "tangential" or (signal != "radial" and low < -0.5 * high):
        return [Sideways(a[:, None], unit)]
    radial = (a * np.sign(mean))[:, None]
    if strongest(t, a).overtone > 0.25:  # both oscillations show
        gravity = bool(abs(mean) > 0.4 * _G)
        return [Accelerometer(radial, unit, 1, gravity=gravity, sign=sign, tilted=True) for sign in (1, -1)]
    feels = [True] * bool(abs(mean) > 0.8 * _G) + [False] * bool(abs(low) < 0.15 * high)
    if not feels and signal != "radial":
        message = "one accelerometer axis is ambiguous here: give signal='radial' (along the rod) or 'tangential'"
        raise InputError(message, code="swing_axis")
    tilted = not feels
    return [Accelerometer(radial, unit, 2, gravity=g, tilted=tilted) for g in feels or [bool(abs(mean) > 0.4 * _G)]]


def _accelerometers(swing: Swing) -> list[Sensor]:
    t, a, unit = swing.clock.t, swing.values, swing.unit or "m/s^2"
    size = np.linalg.norm(a, axis=1)
    if not swing.unit and 0.9 < np.linalg.norm(a.mean(axis=0)) < 1.5 and np.percentile(size, 2) > 0.25:
        a, unit = a * _G, "g"
    if a.shape[1] == 1:
        return _one_axis(t, a[:, 0], swing.signal, unit)

    along = a.mean(axis=0)  # the push across the rod averages out, so the mean points along it
    if gravity := bool(np.linalg.norm(along) > 0.8 * _G):
        across = _main_axis(a - np.outer(a @ along, along) / (along @ along))
    else:
        across = _main_axis(a)
        along = along - across * (along @ across)
    channels = {"radial": a @ along / (np.linalg.norm(along) + 1e-300), "tangential": a @ across}
    cycles = 1 if strongest(t, channels["tangential"]).height > strongest(t, channels["radial"]).height else 2
    order = ("tangential", "radial") if cycles == 1 else ("radial", "tangential")
    data = np.column_stack([channels[name] for name in order])
    return [Accelerometer(data, unit, cycles, order, gravity, sign) for sign in (1, -1)]


def sensors(swing: Swing) -> list[Sensor]:
    """The ways in which this recording can be read, the most usual first. The fit chooses among them."""
    values = swing.values
    if np.ptp(values, axis=0).max() < 1e-12:
        raise InputError("the recording holds less than one whole swing", code="swing_short")
    if swing.signal == "position":
        angle = _about_pivot(values) if values.shape[1] == 2 else None
        if angle is None:
            return [Sideways((values @ _main_axis(values))[:, None], swing.unit)]
        return [Angle(angle[:, None], swing.unit)]
    if swing.signal not in ("angle", "rate"):
        return _accelerometers(swing)

    y, per = values @ _main_axis(values), "" if swing.signal == "angle" else "/s"
    readings = {swing.unit: y} if swing.unit else {f"rad{per}": y, f"deg{per}": np.radians(y)}
    if swing.signal == "rate":
        return [Gyroscope(y[:, None], unit) for unit, y in readings.items()]
    if not swing.unit and np.ptp(np.percentile(y, [1, 99])) > 2 * np.pi + 0.05:
        del readings["rad"]
    return [Angle(np.unwrap(y)[:, None], unit) for unit, y in readings.items()]
