"""A simulated log: the six-degree-of-freedom quadrotor flies a figure of eight, and noisy sensors record it.

Its drag is quadratic and its motors lag, so the simple model that it is compared with is wrong, as it is in life.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.control.trajectories import quintic
from dynamics.flight import simulator
from dynamics.flight.autopilot import cascade
from dynamics.flight.manoeuvres import START, Gust, Manoeuvre
from dynamics.measured.flight_logs.record import STEP, FlightLog, continuous, to_matrices
from dynamics.systems.quadrotor import VEHICLES
from dynamics.tracing import Expr

VEHICLE = VEHICLES["crazyflie"]
LAP, DURATION, HEIGHT = 6.0, 12.0, 1.0
_LOGGED_EVERY = 0.04  # s
_RAMP = 1.5  # s in which the figure grows to its full size
_NOISE = {"position": 0.002, "velocity": 0.005, "quaternion": 0.001, "rates": 0.01}


@dataclass(frozen=True)
class FigureOfEight(Manoeuvre):
    speed: float = 3.0  # at the crossing

    def velocity(self, t: Expr) -> Expr:
        phase = 2 * np.pi * (t - START) / LAP
        return self.speed / np.sqrt(2) * quintic((t - START) / _RAMP) * ca.vertcat(ca.cos(phase), ca.cos(2 * phase), 0)

    def acceleration(self, t: Expr) -> Expr:
        return (self.velocity(t + STEP) - self.velocity(t - STEP)) / (2 * STEP)


class Breeze(Gust):
    """A wind that rises and then stays."""

    def wind(self, t: Expr) -> Expr:
        return ca.vertcat(*self.peak) * quintic((t - self.begins) / self.lasts)


def example_flight(speed: float = 5.0, wind: float = 0.0) -> FlightLog:
    """With this top speed, in a wind from the west."""
    pilot = cascade(VEHICLE, FigureOfEight(hold=(0.0, 0.0, 1.0), speed=float(speed)))
    t = np.linspace(0, DURATION, round(DURATION / _LOGGED_EVERY) + 1)
    x = simulator.states(simulator.Flight(VEHICLE, pilot, Breeze((0.0, float(wind), 0.0), 0.0, START)), t)
    flown = simulator.LAYOUT.split(x)
    true = {
        "position": flown["position"] - [0, 0, HEIGHT],
        "velocity": (to_matrices(flown["quaternion"]) @ flown["v"][..., None])[..., 0],
        "quaternion": flown["quaternion"],
        "rates": flown["w"],
    }
    rng = np.random.default_rng(0)
    position, velocity, quaternion, rates = (rng.normal(true[name], noise) for name, noise in _NOISE.items())
    return FlightLog(t, position, continuous(quaternion), rates, velocity, flown["rotors"], np.ones(len(t), bool))


def as_csv(flight: FlightLog) -> bytes:
    """In a form that leaves nothing to be guessed."""
    axes = ("north", "east", "down")
    header = ["t (s)", *(f"{axis} (m)" for axis in axes), *(f"v_{axis} (m/s)" for axis in axes), "qw", "qx", "qy", "qz"]
    header += [f"{axis} (rad/s)" for axis in "pqr"] + [f"motor{i + 1}" for i in range(flight.motors.shape[1])]
    rows = np.c_[flight.t, flight.position, flight.velocity, flight.quaternion, flight.rates, flight.motors]
    lines = ["# Simulated flight", ",".join(header), *(",".join(f"{x:.7g}" for x in row) for row in rows.tolist())]
    return "\n".join([*lines, ""]).encode()
