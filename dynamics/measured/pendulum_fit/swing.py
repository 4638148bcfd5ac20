"""How does a damped pendulum swing? Four numbers say it all, whatever its length and mass.

    θ̈ = −ω² sin θ − c θ̇

With time counted in units of 1/ω, this is θ″ = −sin θ − (c / ω) θ′: every pendulum is the same one.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from dynamics.forces import Damper
from dynamics.integrators import integrate
from dynamics.simulation import Driven
from dynamics.systems.pendulum import pendulum
from dynamics.tracing import Array

_UNIT_PENDULUM = pendulum(L=1, g=1)
_SPACING = 0.25  # of the simulated samples, in units of 1/ω: 25 to a swing


class SwingSamples(NamedTuple):
    """A swing at each sample, with time counted in units of 1/ω."""

    theta: Array
    omega: float  # of small swings
    rate: Array  # θ̇ / ω
    acceleration: Array  # θ̈ / ω²


class Release(NamedTuple):
    """A pendulum, and how it starts."""

    omega: float  # rad/s, of small swings
    drag: float  # c / ω
    theta: float
    rate: float  # θ̇ / ω

    @property
    def period(self) -> float:
        """Of small swings."""
        return float(2 * np.pi / self.omega)

    @property
    def amplitude(self) -> float:
        """Where the pendulum would turn, with the energy that it starts with: sin²(A/2) = sin²(θ/2) + (θ̇ / 2ω)²."""
        sine_of_half = np.hypot(np.sin(self.theta / 2), self.rate / 2)
        return float(2 * np.arcsin(min(sine_of_half, 1)))

    def acceleration(self, theta: Array, rate: Array) -> Array:
        return -np.sin(theta) - self.drag * rate

    def swing(self, t: Array) -> SwingSamples:
        """The motion at the times t, in seconds from the release. They need not be evenly spaced."""
        samples = int(self.omega * t[-1] / _SPACING) + 2
        clock = np.arange(samples, dtype=float) * _SPACING
        system = Driven(replace(_UNIT_PENDULUM, elements=(Damper(0, float(self.drag)),)), None)
        x = integrate(system, system.layout.start(q=self.theta, v=self.rate), clock).x
        parts = system.layout.split(x)
        theta, rate = parts["q"][:, 0], parts["v"][:, 0]

        # Between the simulated samples, follow the cubics that have the right values and slopes.
        values = np.column_stack([theta, rate])
        slopes = np.column_stack([rate, self.acceleration(theta, rate)])
        theta, rate = CubicHermiteSpline(clock, values, slopes)(self.omega * t).T
        return SwingSamples(theta, self.omega, rate, self.acceleration(theta, rate))
