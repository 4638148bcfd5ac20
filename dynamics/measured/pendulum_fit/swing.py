"""How does a damped pendulum swing? Four numbers say it all, whatever its length and mass.

    θ̈ = −ω² sin θ − c θ̇

With time counted in units of 1/ω, this is θ″ = −sin θ − (c / ω) θ′: every pendulum is the same one.
"""

from dataclasses import dataclass
from typing import NamedTuple

import casadi as ca
import numpy as np
from scipy.interpolate import CubicHermiteSpline

from dynamics.analysis.oscillation import exact_period
from dynamics.integrators import integrate
from dynamics.state import System
from dynamics.tracing import Array, Expr

_SPACING = 0.25  # of the simulated samples, in units of 1/ω: 25 to a swing


@dataclass(frozen=True)
class _UnitPendulum(System):
    drag: float

    def rate(self, t: Expr, x: Expr) -> Expr:
        theta, rate = x.elements()
        return ca.vertcat(rate, -ca.sin(theta) - self.drag * rate)


class SwingSamples(NamedTuple):
    """A swing at each sample, with time counted in units of 1/ω."""

    swing: "DampedSwing"
    theta: Array
    rate: Array  # θ̇ / ω
    acceleration: Array  # θ̈ / ω²


class DampedSwing(NamedTuple):
    """A pendulum and how it starts, in the terms that a recording shows most directly, so that a fit can vary each."""

    pace: float  # swings a second, at this amplitude
    drag: float  # c / ω
    squared: float  # the amplitude, on whose square the period depends
    phase: float

    @property
    def amplitude(self) -> float:
        """Where the pendulum would turn, with the energy that it starts with."""
        return float(np.sqrt(self.squared))

    @property
    def omega(self) -> float:
        """In rad/s, of small swings. A wide swing is slower than this says."""
        return float(self.pace * exact_period(1.0, self.amplitude))

    def acceleration(self, theta: Array, rate: Array) -> Array:
        return -np.sin(theta) - self.drag * rate

    def at(self, t: Array) -> SwingSamples:
        """The motion at the times t, in seconds, of which the first is the start. They need not be evenly spaced."""
        # The phase shares out the energy, sin²(A/2) = sin²(θ/2) + (θ′/2)².
        of_angle, of_rate = np.sin(self.amplitude / 2) * np.array([np.cos(self.phase), -np.sin(self.phase)])
        start = [2 * np.arcsin(of_angle), 2 * of_rate]
        elapsed = self.omega * (t - t[0])
        clock = np.arange(int(elapsed[-1] / _SPACING) + 2, dtype=float) * _SPACING
        values = integrate(_UnitPendulum(float(self.drag)), start, clock).x
        theta, rate = values.T

        # Between the simulated samples, follow the cubics that have the right values and slopes.
        slopes = np.column_stack([rate, self.acceleration(theta, rate)])
        theta, rate = CubicHermiteSpline(clock, values, slopes)(elapsed).T
        return SwingSamples(self, theta, rate, self.acceleration(theta, rate))
