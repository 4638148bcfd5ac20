"""Which swing lies closest to a sensor's signal? Guess, simulate, compare, and let least squares improve the guess."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from dynamics.analysis.oscillation import exact_period
from dynamics.analysis.signals import Wave
from dynamics.identification.least_squares import jackknife
from dynamics.measured.pendulum_fit.sensors import Sensor, Uncalibrated
from dynamics.measured.pendulum_fit.swing import Release, SwingSamples
from dynamics.tracing import Array

_STRETCHES = 10  # of the record, whose scatter shows how far the fit can be trusted


class Start(NamedTuple):
    """A release, in the terms that a recording shows most directly, so that the solver can vary each by itself."""

    pace: float  # swings a second, at this amplitude
    drag: float
    squared: float  # the amplitude, on whose square the period depends
    phase: float

    @property
    def release(self) -> Release:
        amplitude = np.sqrt(self.squared)
        omega = self.pace * float(exact_period(1.0, amplitude))  # a wide swing is slower than ω says
        sine_of_half = np.sin(amplitude / 2)
        theta = 2 * np.arcsin(sine_of_half * np.cos(self.phase))
        rate = -2 * sine_of_half * np.sin(self.phase)
        return Release(omega, self.drag, theta, rate)


class Fit(NamedTuple):
    sensor: Sensor
    start: Start
    calibration: Array
    noise: float  # the signal's standard deviation about the fit
    jacobian: Array  # of the misses in units of the noise, then of the sensor's doubts; a column for each unknown

    def signal(self, t: Array) -> Array:
        """What the sensor would read, t seconds after the release."""
        return self.sensor.read(self.start.release.swing(t), self.calibration)


def _unpacked(unknowns: Array) -> tuple[Start, Array]:
    """The solver works on one vector: the start, then the sensor's calibration."""
    count = len(Start._fields)
    return Start(*unknowns[:count]), unknowns[count:]


def first_guess(sensor: Sensor, wave: Wave, data: Array) -> Fit:
    """From the sinusoid that lies nearest to the first channel of `data`."""
    guess = replace(sensor, data=data).guess(wave, data.mean(axis=0))
    start = Start(wave.frequency / sensor.cycles, 0.01, min(guess.amplitude, 3.0) ** 2, guess.phase)
    noise = max(wave.misfit, 0.01) * data[:, 0].std()
    return Fit(sensor, start, guess.calibration, noise, jacobian=np.zeros(0))


def _bounds(fit: Fit, duration: float) -> tuple[Array, Array]:
    """The pace stays within a factor of two, and a swing may grow, but by a factor of e at most."""
    pace = fit.start.pace
    least = 1e-4 if isinstance(fit.sensor, Uncalibrated) else 1e-12  # all swings below half a degree look alike
    lowest = Start(pace / 2, drag=-1 / (np.pi * pace * duration), squared=least, phase=-np.inf)
    highest = Start(2 * pace, drag=1.5, squared=3.13**2, phase=np.inf)
    unbounded = np.full(len(fit.calibration), np.inf)
    return np.r_[lowest, -unbounded], np.r_[highest, unbounded]


def improved(fit: Fit, t: Array, data: Array) -> Fit:
    """Nonlinear least squares on `data` at the times t, with this fit as the first guess."""

    @lru_cache(8)  # varying the calibration needs no new swing
    def swing(start: Start) -> SwingSamples:
        return start.release.swing(t)

    def misses(unknowns: Array) -> Array:
        start, calibration = _unpacked(unknowns)
        gap = fit.sensor.read(swing(start), calibration) - data
        return np.r_[gap.ravel() / fit.noise, fit.sensor.doubts(np.sqrt(start.squared), calibration)]

    low, high = _bounds(fit, t[-1])
    first = np.r_[fit.start, fit.calibration].clip(low, high)
    found = least_squares(misses, first, bounds=(low, high), x_scale="jac", ftol=1e-5, max_nfev=30)

    # What is left over is a better measure of the noise, so restate the Jacobian in units of that.
    left_over = np.sqrt(np.mean(found.fun[: data.size] ** 2)) * fit.noise
    noise = max(left_over, 1e-7 * data.std())
    found.jac[: data.size] *= fit.noise / noise
    return Fit(fit.sensor, *_unpacked(found.x), noise, found.jac)


def standard_errors(fit: Fit, residual: Array) -> tuple[float, Start, Array]:
    """Of ω, of the start and of the calibration.

    Each is the larger of what independent noise would give, and what the scatter between stretches of the record gives.
    """
    of_data = fit.jacobian[: residual.size]
    of_doubts = fit.jacobian[residual.size :]
    jacobians = np.array_split(of_data, _STRETCHES)
    misses = np.array_split(residual.ravel() / fit.noise, _STRETCHES)

    # Each stretch has its own normal equations, JᵀJ δ = Jᵀ r.
    grams = np.array([J.T @ J for J in jacobians])
    gradients = np.array([J.T @ r for J, r in zip(jacobians, misses, strict=True)])
    prior = of_doubts.T @ of_doubts
    from_scatter = jackknife(grams, gradients, prior)

    information = grams.sum(axis=0) + prior
    ridge = 1e-13 * np.diag(information.diagonal() + 1e-100)  # an unknown that has no effect must not stop the inverse
    from_noise = np.linalg.inv(information + ridge)

    # ω follows from the pace and the amplitude, so what is unknown about the amplitude is unknown about ω.
    omega, wider = fit.start.release.omega, fit.start._replace(squared=fit.start.squared + 1e-5).release.omega
    slopes = np.zeros(len(information))
    slopes[[0, 2]] = omega / fit.start.pace, (wider - omega) / 1e-5
    omega_error = np.sqrt(max(slopes @ from_scatter @ slopes, slopes @ from_noise @ slopes))
    return float(omega_error), *_unpacked(np.sqrt(np.maximum(from_scatter, from_noise).diagonal()))
