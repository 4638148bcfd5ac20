"""Which swing lies closest to a sensor's signal? Guess, simulate, compare, and let least squares improve the guess."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from dynamics.analysis.signals import Wave
from dynamics.identification.least_squares import invertible, jackknife
from dynamics.measured.pendulum_fit.sensors import Sensor, Uncalibrated
from dynamics.measured.pendulum_fit.swing import DampedSwing, SwingSamples
from dynamics.tracing import Array

_STRETCHES = 10  # of the record, whose scatter shows how far the fit can be trusted


class Fit(NamedTuple):
    """The swing that lies closest to a sensor's `data` at the times t."""

    sensor: Sensor
    swing: DampedSwing
    calibration: Array
    t: Array
    data: Array
    noise: float  # the signal's standard deviation about the fit
    jacobian: Array = np.zeros(0)  # of the misses in units of the noise, then of the sensor's doubts

    def signal(self, t: Array) -> Array:
        """What the sensor would read at times that begin as the fit's own do."""
        return self.sensor.read(self.swing.at(t), self.calibration)


def _unpacked(unknowns: Array) -> tuple[DampedSwing, Array]:
    """The solver works on one vector: the swing, then the sensor's calibration."""
    count = len(DampedSwing._fields)
    return DampedSwing(*unknowns[:count]), unknowns[count:]


def first_guess(sensor: Sensor, wave: Wave, t: Array, data: Array) -> Fit:
    """From the sinusoid that lies nearest to the first channel of `data`."""
    guess = replace(sensor, data=data).guess(wave, data.mean(axis=0))
    swing = DampedSwing(wave.frequency / sensor.cycles, 0.01, min(guess.amplitude, 3.0) ** 2, guess.phase)
    return Fit(sensor, swing, guess.calibration, t, data, noise=max(wave.misfit, 0.01) * data[:, 0].std())


def _bounds(fit: Fit, duration: float) -> tuple[Array, Array]:
    """The pace stays within a factor of two, and a swing may grow, but by a factor of e at most."""
    pace = fit.swing.pace
    least = 1e-4 if isinstance(fit.sensor, Uncalibrated) else 1e-12  # all swings below half a degree look alike
    lowest = DampedSwing(pace / 2, drag=-1 / (np.pi * pace * duration), squared=least, phase=-np.inf)
    highest = DampedSwing(2 * pace, drag=1.5, squared=3.13**2, phase=np.inf)
    unbounded = np.full(len(fit.calibration), np.inf)
    return np.r_[lowest, -unbounded], np.r_[highest, unbounded]


def improved(fit: Fit, t: Array, data: Array) -> Fit:
    """Nonlinear least squares on `data` at the times t, with this fit as the first guess."""

    @lru_cache(8)  # varying the calibration needs no new simulation
    def simulated(swing: DampedSwing) -> SwingSamples:
        return swing.at(t)

    def misses(unknowns: Array) -> Array:
        swing, calibration = _unpacked(unknowns)
        gap = fit.sensor.read(simulated(swing), calibration) - data
        return np.r_[gap.ravel() / fit.noise, fit.sensor.doubts(swing.amplitude, calibration)]

    low, high = _bounds(fit, t[-1] - t[0])
    first = np.r_[fit.swing, fit.calibration].clip(low, high)
    found = least_squares(misses, first, bounds=(low, high), x_scale="jac", ftol=1e-5, max_nfev=30)

    # What is left over is a better measure of the noise, so restate the Jacobian in units of that.
    left_over = np.sqrt(np.mean(found.fun[: data.size] ** 2)) * fit.noise
    noise = max(left_over, 1e-7 * data.std())
    found.jac[: data.size] *= fit.noise / noise
    return Fit(fit.sensor, *_unpacked(found.x), t, data, noise, found.jac)


def standard_errors(fit: Fit) -> tuple[float, DampedSwing, Array]:
    """Of ω, of the swing and of the calibration.

    Each is the larger of what independent noise would give, and what the scatter between stretches of the record gives.
    """
    of_data, of_doubts = np.split(fit.jacobian, [fit.data.size])
    misses = (fit.signal(fit.t) - fit.data).ravel() / fit.noise
    stretches = zip(np.array_split(of_data, _STRETCHES), np.array_split(misses, _STRETCHES), strict=True)
    from_scatter = jackknife(stretches, prior=of_doubts.T @ of_doubts)
    from_noise = np.linalg.inv(invertible(fit.jacobian.T @ fit.jacobian))

    # ω follows from the pace and the amplitude, so what is unknown about the amplitude is unknown about ω.
    swing, wider = fit.swing, fit.swing._replace(squared=fit.swing.squared + 1e-5)
    slopes = np.zeros(len(from_noise))
    slopes[[0, 2]] = swing.omega / swing.pace, (wider.omega - swing.omega) / 1e-5
    omega_error = np.sqrt(max(slopes @ from_scatter @ slopes, slopes @ from_noise @ slopes))
    return float(omega_error), *_unpacked(np.sqrt(np.maximum(from_scatter, from_noise).diagonal()))
