"""What does an instrument on a pendulum read? Each sensor here turns a swing into its own signal.

Fitting the signal as it was recorded avoids differentiating or integrating noise. It also sidesteps a trap: at a
distance r from the pivot an accelerometer reads

    along the rod:  g cos θ + r θ̇²          across it:  g sin θ + r θ̈.

The first peaks twice in every swing, and on a simple pendulum the second is zero. So the only visible oscillation has
half the period.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dynamics.analysis.signals import Wave
from dynamics.measured.pendulum_fit.swing import SwingSamples
from dynamics.measured.tables.units import Unit
from dynamics.tracing import Array

G = 9.81  # an accelerometer's gain is fitted, so the local value is not needed
# What each kind of signal is proportional to
_SHAPES: dict[str, Callable[[SwingSamples], Array]] = {
    "angle": lambda state: state.theta,
    "rate": lambda state: state.swing.omega * state.rate,
    "position": lambda state: np.sin(state.theta),
    "tangential": lambda state: np.sin(state.theta),
    "height": lambda state: 1 - np.cos(state.theta),
    "tension": lambda state: np.cos(state.theta) - 1 + state.rate**2,  # beyond the bob's weight, as a share of it
}


class Guess(NamedTuple):
    """Near the start, θ ≈ amplitude · cos(ω t + phase)."""

    amplitude: float
    phase: float
    calibration: Array


@dataclass(frozen=True, eq=False)
class Sensor:
    """`data` has a column for each channel. The first shows `cycles` oscillations in each swing.

    A sensor's `calibration` holds its own unknowns, such as an offset, which are fitted along with the swing.
    """

    data: Array
    signal: str
    unit: Unit  # of the file
    cycles: int = 1

    def guess(self, wave: Wave, mean: Array) -> Guess:
        """From the first channel's oscillation, and each channel's mean."""
        raise NotImplementedError

    def read(self, state: SwingSamples, calibration: Array) -> Array:
        """The signal that this swing gives, a column for each channel."""
        raise NotImplementedError

    def doubts(self, amplitude: float, calibration: Array) -> Array:
        """In standard deviations, how far the unknowns are from what is plausible, for when the data cannot tell."""
        return np.zeros(0)


@dataclass(frozen=True, eq=False)
class Calibrated(Sensor):
    """It reads θ or θ̇ in radians. Its calibration is the reading at rest."""

    scale_error: float = 0.0  # as a share, where the angles were worked out from an arc

    def guess(self, wave: Wave, mean: Array) -> Guess:
        if self.signal == "rate":  # θ̇ runs a quarter of a swing ahead of θ
            return Guess(wave.amplitude / (2 * np.pi * wave.frequency), wave.phase - np.pi / 2, mean)
        return Guess(wave.amplitude, wave.phase, mean)

    def read(self, state: SwingSamples, calibration: Array) -> Array:
        return _SHAPES["rate" if self.signal == "rate" else "angle"](state)[:, None] + calibration


@dataclass(frozen=True, eq=False)
class Uncalibrated(Sensor):
    """It reads volts, counts, pixels or who knows what. Its calibration is the signal's size, and its zero.

    The amplitude then shows only in the motion: a wide swing is no sinusoid, and it speeds up as it dies down.
    """

    sign: int = 1  # a height may count downwards, and a pull as negative

    def guess(self, wave: Wave, mean: Array) -> Guess:
        if self.signal == "height":  # it is highest at both turns
            size = self.sign * wave.amplitude
            return Guess(0.5, (wave.phase + np.pi * (self.sign < 0)) / 2, np.r_[4 * size, mean - size])
        if self.signal == "tension":  # it is lowest at both turns
            size = self.sign * wave.amplitude
            return Guess(0.5, (wave.phase + np.pi * (self.sign > 0)) / 2, np.r_[4 / 3 * size, mean - size / 3])
        if self.signal == "rate":
            return Guess(0.5, wave.phase - np.pi / 2, np.r_[wave.amplitude / (2 * np.pi * wave.frequency), mean])
        return Guess(0.5, wave.phase, np.r_[wave.amplitude, mean])

    def scale(self, amplitude: float, calibration: Array) -> float:
        """Dividing by the swing's size keeps the signal's own size steady while the fit tries other amplitudes."""
        return calibration[0] / (2 * np.sin(amplitude / 2)) ** self.cycles

    def read(self, state: SwingSamples, calibration: Array) -> Array:
        return self.scale(state.swing.amplitude, calibration) * _SHAPES[self.signal](state)[:, None] + calibration[1]

    def doubts(self, amplitude: float, calibration: Array) -> Array:
        return np.array([amplitude**2 / 3])  # any amplitude is plausible, up to the top


@dataclass(frozen=True, eq=False)
class Accelerometer(Sensor):
    """Its calibration: reach (r over the effective length), gain, a slight tilt, then each channel's offset."""

    channels: tuple[str, ...] = ("radial",)
    gravity: bool = True  # phones can subtract it
    sign: int = 1  # the radial channel cannot tell left from right
    tilted: bool = False  # a lone axis that is well off the rod

    def guess(self, wave: Wave, mean: Array) -> Guess:
        # From the turn to the bottom, r θ̇² rises by 2 g (1 − cos A), and g cos θ by g (1 − cos A).
        radial = self.data[:, self.channels.index("radial")]
        rise = np.ptp(np.percentile(radial, [2, 98]))
        drop = rise / (3 * G if self.gravity else 2 * G)  # 1 − cos A
        amplitude = np.arccos(np.clip(1 - drop, -0.8, 1 - 1e-4))

        # A signal that peaks twice a swing is lowest at the turns.
        phase = (wave.phase + np.pi) / 2 if self.cycles == 2 else wave.phase
        if self.sign < 0:
            phase += np.pi

        # With gravity in it, the swing's own frequency shows only away from the effective length.
        reach = 0.6 if self.cycles == 1 and self.gravity else 1.0
        gain = 1.0
        tilt = 0.0
        offsets = np.zeros_like(mean)
        return Guess(amplitude, phase, np.r_[reach, gain, tilt, offsets])

    def read(self, state: SwingSamples, calibration: Array) -> Array:
        reach, gain, tilt, *offsets = calibration
        radial = reach * state.rate**2
        tangential = reach * state.acceleration
        if self.gravity:
            radial += np.cos(state.theta)
            tangential += np.sin(state.theta)
        radial += tilt * np.sin(state.theta)
        in_g = {"radial": radial, "tangential": tangential}
        return G * gain * np.column_stack([in_g[name] for name in self.channels]) + offsets

    def doubts(self, amplitude: float, calibration: Array) -> Array:
        reach, gain, tilt, *offsets = calibration
        slack = 10 if self.tilted else 1
        reach_doubt = (reach - 1) / 0.3
        gain_doubt = (gain - 1) / (0.03 * slack)
        tilt_doubt = tilt / (0.05 * slack)
        offset_doubts = np.array(offsets) / 0.1  # m/s²
        return np.r_[reach_doubt, gain_doubt, tilt_doubt, offset_doubts]
