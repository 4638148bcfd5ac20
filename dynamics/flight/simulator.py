"""What happens when a pilot flies a quadrotor? Each instant goes loads → accelerations → rate of the state.

The energy books cover the airframe. Work comes from the rotors' loads and from the wind, and drag loses it.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.crba import crba
from dynamics.energy import Balance, kinetic_energy, potential_energy
from dynamics.flight.autopilot import OpenLoop, Pilot
from dynamics.flight.manoeuvres import START, Gust
from dynamics.flight.trim import trim
from dynamics.integrators import TOLERANCE, integrate, sample_times
from dynamics.rigid_body.attitude import describe, gimbal_axes
from dynamics.rotations import quaternion_rate
from dynamics.state import Layout, System
from dynamics.systems.quadrotor import Loads, Quadrotor, State, accelerations, loads, rotor_acceleration
from dynamics.tracing import Array, Expr, numeric, scalar

FEEDBACK_TOLERANCE = 1e-6  # a controller wipes out old errors, so its flights can take longer steps
STILL_AIR = 0.1  # m/s: below this airspeed the angles of the airflow are given as zero
AT_LIMIT = 0.995  # of the motors' top speed
LAYOUT = Layout(position=3, quaternion=4, w=3, v=3, rotors=4, work=None, losses=None)


def air_angles(v_air: Expr) -> Expr:
    """The angle of attack α and the sideslip β, from (u, v, w) = V (cos α cos β, sin β, sin α cos β)."""
    u, v, w = v_air.elements()
    alpha = ca.atan2(w, u)
    beta = ca.atan2(v, ca.hypot(u, w))
    return ca.if_else(ca.norm_2(v_air) < STILL_AIR, ca.SX.zeros(2), ca.vertcat(alpha, beta))


def wind_axes(angles: Expr) -> Expr:
    """R_BA: x along the velocity through the air, and z in the body's plane of symmetry."""
    cos_alpha, cos_beta = ca.cos(angles).elements()
    sin_alpha, sin_beta = ca.sin(angles).elements()
    return ca.blockcat(
        [
            [cos_alpha * cos_beta, -cos_alpha * sin_beta, -sin_alpha],
            [sin_beta, cos_beta, 0],
            [sin_alpha * cos_beta, -sin_alpha * sin_beta, cos_alpha],
        ]
    )


@dataclass(frozen=True, eq=False)
class Flight(System):
    """The full model. Its state has the parts of a `State`, then the work and the losses."""

    vehicle: Quadrotor
    pilot: Pilot
    gust: Gust | None = None

    @property
    def layout(self) -> Layout:
        return LAYOUT

    def wind(self, t: Expr) -> Expr:
        return self.gust.wind(t) if self.gust else ca.SX(3, 1)

    def state(self, x: Expr) -> State:
        now = self.layout.split(x)
        return State(now["position"], now["quaternion"], now["w"], now["v"], now["rotors"])

    def hover(self) -> Array:
        """The rotor speeds at the start."""
        return np.minimum(trim(self.vehicle, 0.0).rotors, self.vehicle.max_speed)

    def start(self) -> Array:
        half = self.pilot.heading / 2
        return self.layout.start(quaternion=[np.cos(half), 0, 0, np.sin(half)], rotors=self.hover())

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
        return self.layout.join(
            position=state.R @ state.v,
            quaternion=quaternion_rate(state.quaternion, state.w),
            w=dw,
            v=dv,
            rotors=rotor_rates,
            work=power,
            losses=lost,
        )

    def sample(self, t: Expr, x: Expr) -> dict[str, Expr]:
        """The state, and each term of the twelve equations."""
        airframe = self.vehicle.airframe
        inertia = self.vehicle.inertia
        state = self.state(x)
        q = ca.vertcat(state.position, state.quaternion)  # as the airframe's free joint takes them
        v = ca.vertcat(state.w, state.v)
        acting, _ = self.acting(t, state)
        dw, dv = accelerations(self.vehicle, state, acting)
        attitude = describe(state.quaternion, state.w)
        v_air = state.v - state.R.T @ self.wind(t)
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
            "M": W.T @ crba(airframe, q)[:3, :3] @ W,  # for the rates of roll, pitch and yaw
            "T": scalar(kinetic_energy(airframe, q, v)),
            "V": scalar(potential_energy(airframe, q)),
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
    start = flight.start() if x0 is None else x0
    return integrate(flight, start, t, breaks=(START,), tolerance=tolerance).x


def fly(flight: Flight, duration: float, rate: float, x0: Array | None = None) -> Flown:
    """From x0, or else from a hover at the origin, with `rate` samples a second."""
    t = sample_times(duration, rate)
    return flown_through(flight, t, states(flight, t, x0))


def flown_through(flight: Flight, t: Array, x: Array) -> Flown:
    """The flight that has the states x at the times t."""
    rows = numeric(type(flight).sample, flight)(t[:, None], x)
    parts = flight.layout.split(x)
    return Flown(t, x, rows, Balance(rows["T"], rows["V"], parts["work"], parts["losses"]))


def time_saturated(flight: Flight, flown: Flown) -> float:
    """The seconds for which some rotor is at its limit."""
    fastest = flown["rotors"].max(axis=1)
    return flown.t[1] * np.sum(fastest >= AT_LIMIT * flight.vehicle.max_speed)
