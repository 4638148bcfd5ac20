"""A floating body that stands on one foot. Only the ground can move its centre of mass, and only within a cone.

          ┌───┐        q = (x, y, pitch) of the body, which no joint ties to the world. The leg has no mass.
          └─/─┘
           /           Newton:  m (ẍ, ÿ + g) = F,  the ground's force on the foot, which is at the origin
    ──────o──────      Euler:   I θ̈ = y Fx − x Fy

The leg is made to rock the body: x = A sin ωt at a constant height. The foot holds while |Fx| ≤ μ Fy. A point foot
has no ankle torque, so whatever moment F has about the centre of mass pitches the body, through the hip.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.control.trajectories import quintic
from dynamics.inertia import Inertia
from dynamics.integrators import integrate, sample_times
from dynamics.joints import Prismatic, Revolute
from dynamics.model import WORLD, Body, Model
from dynamics.simulation import Drive, Driven, Motion, Path, motion_of
from dynamics.tracing import Expr

_GYRATION = 0.35  # m: the body's radius of gyration


def floating_body(mass: float, g: float) -> Model:
    """In a plane, a floating joint is two slides and a turn that have no motor and carry no mass."""
    none = Inertia(0.0)
    along = Body("x", WORLD, Prismatic((1, 0, 0)), none)
    up = Body("y", 0, Prismatic((0, 1, 0)), none)
    body = Body("pitch", 1, Revolute(), Inertia(mass, (0, 0, 0), [mass * _GYRATION**2] * 3))
    return Model((along, up, body), np.array([0, -g, 0]))


@dataclass(frozen=True)
class Sway(Path):
    """Of the centre of mass. Its amplitude grows from nothing over the whole duration."""

    amplitude: float
    omega: float
    height: float
    duration: float

    def position(self, t: Expr) -> Expr:
        return ca.vertcat(self.amplitude * quintic(t / self.duration) * ca.sin(self.omega * t), self.height)


@dataclass(frozen=True)
class Leg(Drive):
    """Asks the ground for the force that the sway needs. That reaches the body's coordinates as Jᵀ F."""

    sway: Sway
    mass: float
    g: float

    def force(self, t: Expr) -> Expr:
        return self.mass * (self.sway.state(t)[2] + ca.vertcat(0, self.g))

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        F = self.force(t)
        return ca.vertcat(F, q[1] * F[0] - q[0] * F[1]), z


@dataclass(frozen=True, kw_only=True)
class _UntilItSlips(Driven):
    friction: float

    def stop(self, t: Expr, x: Expr) -> Expr:
        assert isinstance(self.drive, Leg)
        F = self.drive.force(t)
        return ca.fabs(F[0]) > self.friction * F[1]


def stand(leg: Leg, friction: float, rate: float) -> Motion:
    """The run ends as soon as the force leaves the friction cone. The first two entries of `tau` are that force."""
    system = _UntilItSlips(floating_body(leg.mass, leg.g), leg, friction=friction)
    start = system.layout.start(q=[0, leg.sway.height, 0])
    found = integrate(system, start, sample_times(leg.sway.duration, rate))
    return motion_of(system, found.t, found.x)
