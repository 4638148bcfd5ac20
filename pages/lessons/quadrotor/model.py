"""From the controls' values to the vehicle and its flight."""

from typing import Any, NamedTuple

import numpy as np

from dynamics import InputError
from dynamics.errors import require
from dynamics.flight import manoeuvres
from dynamics.flight.autopilot import Cascade, Gains, ToGoal, cascade, open_loop
from dynamics.flight.manoeuvres import START, Gust, Manoeuvre
from dynamics.flight.simpler_models import SHORTCUTS, Gap, Simplified, fly_shortcut, gap_between
from dynamics.flight.simulator import Flight, Flown, fly
from dynamics.flight.trim import check_can_hover
from dynamics.rigid_body.validity import obeys_triangle_inequality
from dynamics.systems.quadrotor import VEHICLES, Quadrotor, free_body, with_payload
from dynamics.tracing import Array, as_array, where
from pages.kit.branching import branches, picked
from pages.kit.controls import Values
from pages.lessons.quadrotor.controls import TIMING

_STOP_AT = 4.0  # s
_GUST_LASTS = 3.0  # s


def _own(v: Values, field: str) -> Any:
    """What the chosen vehicle has for a field that no slider sets."""
    return picked(v.vehicle, {name: getattr(vehicle, field) for name, vehicle in VEHICLES.items()})


def arm_of(v: Values) -> float:
    x, y, z = _own(v, "hubs")[0]
    return np.sqrt(x**2 + y**2 + z**2)


def vehicle_of(v: Values) -> Quadrotor:
    """The chosen vehicle's arms and rotors, with the sliders' values and the payload."""
    moments = as_array([v.Ixx, v.Iyy, v.Izz])
    message = "no moment of inertia can exceed the sum of the other two"
    error = InputError(message, code="impossible_airframe", largest=moments.max(), others=moments.sum() - moments.max())
    require(obeys_triangle_inequality(moments), error)
    rotors = {field: _own(v, field) for field in ("hubs", "kT", "kQ", "rotor_inertia")}
    bare = Quadrotor(free_body(v.mass, moments), CdA=v.CdA, lag=v.lag / 1000, max_speed=v.rotor_limit, **rotors)
    vehicle = with_payload(bare, v.payload / 100 * v.mass, v.offset / 100)
    check_can_hover(vehicle)
    return vehicle


def rotor_fractions(v: Values) -> Array:
    return as_array([v.rotor1, v.rotor2, v.rotor3, v.rotor4]) / 100


def plan_of(v: Values) -> Manoeuvre:
    match v.manoeuvre:
        case "forward" | "stop":
            stop_at = _STOP_AT if v.manoeuvre == "stop" else None
            return manoeuvres.forward(v.speed, v.ramp, np.radians(v.heading), stop_at)
        case "climb":
            return manoeuvres.climb(v.climb)
        case "yaw" | "roll_yaw":
            return manoeuvres.yaw(np.radians(v.turn), np.radians(v.rock) if v.manoeuvre == "roll_yaw" else None)
        case "flip":
            return manoeuvres.flip(v.flip_time, np.radians(v.skew))
    return Manoeuvre()


def tuned(v: Values, vehicle: Quadrotor, plan: Manoeuvre) -> Cascade:
    gains = Gains(v.k_position, v.k_velocity, v.k_attitude, v.k_rate)
    return cascade(vehicle, plan, gains, where(v.allocation == "moments_first", 1.0, 0.0))


def flight_of(v: Values) -> Flight:
    vehicle = vehicle_of(v)
    if v.manoeuvre == "open_loop":
        return Flight(vehicle, open_loop(vehicle, rotor_fractions(v)))
    if v.manoeuvre == "tune":
        return Flight(vehicle, ToGoal(**vars(tuned(v, vehicle, Manoeuvre())), goal=(v.step_north, 0.0, -v.step_up)))
    pilot = cascade(vehicle, plan_of(v))
    if v.manoeuvre != "gust":
        return Flight(vehicle, pilot)
    bearing = np.radians(v.gust_from)
    peak = (-v.gust * np.cos(bearing), -v.gust * np.sin(bearing), 0.0)
    return Flight(vehicle, pilot, Gust(peak, START, _GUST_LASTS))


def flown_with(v: Values) -> tuple[Flight, Flown]:
    flight = flight_of(v)
    return flight, fly(flight, *TIMING[v.manoeuvre])


class Comparison(NamedTuple):
    """The same flight by a simplified model."""

    shortcut: str
    chosen: bool
    ghost: Simplified
    gap: Gap


def comparisons_of(v: Values, flight: Flight, flown: Flown) -> list[Comparison]:
    found = []
    for shortcut, chosen in branches(v.shortcut, SHORTCUTS):
        ghost = fly_shortcut(flight, shortcut, flown.t)
        found.append(Comparison(shortcut, chosen, ghost, gap_between(flown, ghost)))
    return found
