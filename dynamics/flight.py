"""What happens when a pilot flies a quadrotor? Each instant goes loads → accelerations → rate of the state.

The energy books cover the airframe. Work comes from the rotors' loads and from the wind, and drag loses it.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.attitude import describe, gimbal_axes
from dynamics.autopilot import OpenLoop, Pilot
from dynamics.crba import crba
from dynamics.energy import Balance, kinetic_energy, potential_energy
from dynamics.integrators import TOLERANCE, System, integrate, sample_times
from dynamics.kinematics import position_rate
from dynamics.manoeuvres import START, Gust
from dynamics.systems.quadrotor import Loads, Quadrotor, State, accelerations, loads, rotor_acceleration
from dynamics.tracing import Array, Expr, numeric, scalar
from dynamics.trim import trim

FEEDBACK_TOLERANCE = 1e-6  # a controller wipes out old errors, so its flights can take longer steps
STILL_AIR = 0.1  # m/s: below this airspeed the angles of the airflow are given as zero


def air_angles(v_air: Expr) -> Expr:
    """The angle of attack α and the sideslip β, from (u, v, w) = V (cos α cos β, sin β, sin α cos β)."""
    alpha, beta = ca.atan2(v_air[2], v_air[0]), ca.atan2(v_air[1], ca.hypot(v_air[0], v_air[2]))
    return ca.if_else(ca.norm_2(v_air) < STILL_AIR, ca.SX.zeros(2), ca.vertcat(alpha, beta))


def wind_axes(angles: Expr) -> Expr:
    """R_BA: x along the velocity through the air, and z in the body's plane of symmetry."""
    (ca_, cb), (sa, sb) = ca.cos(angles).elements(), ca.sin(angles).elements()
    return ca.blockcat([[ca_ * cb, -ca_ * sb, -sa], [sb, cb, 0], [sa * cb, -sa * sb, ca_]])


@dataclass(frozen=True, eq=False)
class Flight(System):
    """x = (position, quaternion, ω, v, rotor speeds, work, losses)."""

    vehicle: Quadrotor
    pilot: Pilot
    gust: Gust | None = None

    def wind(self, t: Expr) -> Expr:
        return self.gust.wind(t) if self.gust else ca.SX(3, 1)

    def state(self, x: Expr) -> State:
        return State(x[:3], x[3:7], x[7:10], x[10:13], x[13:17])

    def hover(self) -> Array:
        """The rotor speeds at the start."""
        return np.minimum(trim(self.vehicle, 0.0).rotors, self.vehicle.max_speed)

    def start(self) -> Array:
        half = self.pilot.heading / 2
        return np.r_[np.zeros(3), np.cos(half), 0, 0, np.sin(half), np.zeros(6), self.hover(), 0, 0]

    def acting(self, t: Expr, state: State) -> tuple[Loads, Expr]:
        """The loads, and the rotors' accelerations."""
        rotor_rates = rotor_acceleration(self.vehicle, state.rotors, self.pilot.rotor_speeds(t, state))
        return loads(self.vehicle, state, rotor_rates, self.wind(t)), rotor_rates

    def rate(self, t: Expr, x: Expr) -> Expr:
        state = self.state(x)
        acting, rotor_rates = self.acting(t, state)
        dw, dv = accelerations(self.vehicle, state, acting)
        wind = state.R.T @ self.wind(t)
        power = ca.dot(acting.moment, state.w) + ca.dot(acting.thrust, state.v) + ca.dot(acting.drag, wind)
        lost = -ca.dot(acting.drag, state.v - wind)
        return ca.vertcat(position_rate(self.vehicle.airframe, x[:7], x[7:13]), dw, dv, rotor_rates, power, lost)

    def sample(self, t: Expr, x: Expr) -> dict[str, Expr]:
        """The state, and each term of the twelve equations."""
        state, airframe, inertia = self.state(x), self.vehicle.airframe, self.vehicle.inertia
        acting, _ = self.acting(t, state)
        dw, dv = accelerations(self.vehicle, state, acting)
        attitude, v_air = describe(state.quaternion, state.w), state.v - state.R.T @ self.wind(t)
        W = gimbal_axes(attitude["angles"])
        return {
            **state._asdict(),
            **acting._asdict(),
            **attitude,
            "dw": dw,
            "dv": dv,
            "velocity": state.R @ state.v,
            "commanded": self.pilot.velocity(t),
            "weight": state.R.T @ (inertia.mass * airframe.gravity),
            "transport": -inertia.mass * ca.cross(state.w, state.v),
            "coupling": -ca.cross(state.w, inertia.tensor @ state.w),
            "wind": self.wind(t),
            "airspeed": scalar(ca.norm_2(v_air)),
            "air_angles": air_angles(v_air),
            "wind_axes": state.R @ wind_axes(air_angles(v_air)),
            "M": W.T @ crba(airframe, x[:7])[:3, :3] @ W,  # for the rates of roll, pitch and yaw
            "T": scalar(kinetic_energy(airframe, x[:7], x[7:13])),
            "V": scalar(potential_energy(airframe, x[:7])),
        }


@dataclass(frozen=True, eq=False)
class Flown:
    """A flight, a sample a row. `flown["drag"]` is that entry of `Flight.sample`."""

    t: Array
    x: Array
    rows: dict[str, Array]
    balance: Balance

    def __getitem__(self, name: str) -> Array:
        return self.rows[name]


def states(flight: Flight, t: Array, x0: Array | None = None) -> Array:
    """x at each of the times t, a row each."""
    tolerance = TOLERANCE if isinstance(flight.pilot, OpenLoop) else FEEDBACK_TOLERANCE
    return integrate(flight, flight.start() if x0 is None else x0, t, breaks=(START,), tolerance=tolerance)


def fly(flight: Flight, duration: float, rate: float, x0: Array | None = None) -> Flown:
    """From x0, or else from a hover at the origin, with `rate` samples a second."""
    t = sample_times(duration, rate)
    x = states(flight, t, x0)
    rows = numeric(Flight.sample, flight)(t[:, None], x)
    return Flown(t, x, rows, Balance(rows["T"], rows["V"], x[:, -2], x[:, -1]))
