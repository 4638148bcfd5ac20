"""What is a quadrotor asked to do, and what does the air do meanwhile? Smooth functions of time, each from a hover."""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.control.trajectories import quintic
from dynamics.simulation import Path
from dynamics.tracing import Expr

START = 0.5  # s of hover before anything happens
ONSET = 0.6  # s over which an acceleration comes and goes


@dataclass(frozen=True)
class Ramp:
    """A change of the velocity, in NED, at a constant acceleration with rounded ends."""

    change: tuple[float, float, float]
    begins: float
    lasts: float

    def acceleration(self, t: Expr) -> Expr:
        on, off = quintic((t - self.begins) / ONSET), quintic((t - self.begins - self.lasts) / ONSET)
        return ca.vertcat(*self.change) * ((on - off) / self.lasts)

    def velocity(self, t: Expr) -> Expr:
        def integral(s: Expr) -> Expr:
            u = ca.fmin(ca.fmax(s / ONSET, 0), 1)
            return ONSET * u**4 * (2.5 - 3 * u + u**2) + ca.fmax(s - ONSET, 0)

        done = integral(t - self.begins) - integral(t - self.begins - self.lasts)
        return ca.vertcat(*self.change) * (done / self.lasts)


@dataclass(frozen=True)
class Turn(Path):
    """Through an angle, from rest to rest."""

    angle: float
    begins: float
    lasts: float

    def position(self, t: Expr) -> Expr:
        return self.angle * quintic((t - self.begins) / self.lasts)


class Rock(Turn):
    """Out to the angle, over to its opposite, and back."""

    def position(self, t: Expr) -> Expr:
        u = ca.fmin(ca.fmax((t - self.begins) / self.lasts, 0), 1)
        return self.angle * ca.sin(2 * np.pi * u) ** 3


@dataclass(frozen=True)
class Gust:
    """A wind that rises to `peak`, in NED, and dies away as 1 − cos."""

    peak: tuple[float, float, float]
    begins: float
    lasts: float

    def wind(self, t: Expr) -> Expr:
        u = ca.fmin(ca.fmax((t - self.begins) / self.lasts, 0), 1)
        return ca.vertcat(*self.peak) * ca.sin(np.pi * u) ** 2


@dataclass(frozen=True)
class Manoeuvre:
    legs: tuple[Ramp, ...] = ()
    hold: tuple[float, float, float] = (1.0, 1.0, 1.0)  # 1 along each of N, E and D in which to stay put
    heading: float = 0.0
    turn: Turn | None = None  # of the heading
    stunt: Turn | None = None  # a rotation on top of the attitude that the flight calls for
    stunt_axis: tuple[float, float, float] = (1.0, 0.0, 0.0)  # in body axes

    def velocity(self, t: Expr) -> Expr:
        return sum((leg.velocity(t) for leg in self.legs), ca.SX(3, 1))

    def acceleration(self, t: Expr) -> Expr:
        return sum((leg.acceleration(t) for leg in self.legs), ca.SX(3, 1))


def forward(speed: float, ramp: float, heading: float = 0.0, stop_at: float | None = None) -> Manoeuvre:
    """Due north, wherever the nose points; and back to a hover, if there is a time to stop at."""
    legs = [Ramp((speed, 0.0, 0.0), START, ramp)]
    legs += [] if stop_at is None else [Ramp((-speed, 0.0, 0.0), stop_at, ramp)]
    return Manoeuvre(tuple(legs), (0.0, 1.0, 1.0), heading)


def climb(rate: float) -> Manoeuvre:
    """Up for two seconds, then level off."""
    return Manoeuvre((Ramp((0.0, 0.0, -rate), START, 1.0), Ramp((0.0, 0.0, rate), START + 2, 1.0)), (1.0, 1.0, 0.0))


def yaw(angle: float, rock: float | None = None) -> Manoeuvre:
    """Turn on the spot in two seconds, rolling to either side meanwhile if `rock` is given."""
    return Manoeuvre(turn=Turn(angle, START, 2.0), stunt=None if rock is None else Rock(rock, START, 2.0))


def flip(lasts: float, skew: float) -> Manoeuvre:
    """Leap, then go once round, nose up. The nose misses the vertical by `skew`, so π/2 makes it a roll."""
    leap = Ramp((0.0, 0.0, -3.0), START, 0.6), Ramp((0.0, 0.0, 3.0), START + 0.9, 0.6)
    axis = (np.sin(skew), np.cos(skew), 0.0)
    return Manoeuvre(leap, stunt=Turn(2 * np.pi, START + 0.8, lasts), stunt_axis=axis)
