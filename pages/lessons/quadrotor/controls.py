"""The quadrotor's controls, and the flight that their values describe."""

from dataclasses import replace

import numpy as np

from dynamics import InputError
from dynamics.flight import manoeuvres
from dynamics.flight.autopilot import cascade, open_loop
from dynamics.flight.manoeuvres import START, Gust, Manoeuvre
from dynamics.flight.shortcuts import SHORTCUTS
from dynamics.flight.simulator import Flight, Flown, fly
from dynamics.flight.trim import check_can_hover
from dynamics.rigid_body.validity import why_impossible
from dynamics.systems.quadrotor import VEHICLES, Quadrotor, free_body, with_payload
from dynamics.tracing import Array
from pages.kit.controls import Choice, Control, Slider, Toggle, Values

# Seconds, and samples a second.
TIMING = {
    "forward": (5.0, 24),
    "stop": (8.0, 24),
    "climb": (5.0, 24),
    "yaw": (4.0, 40),
    "roll_yaw": (4.0, 50),
    "flip": (3.4, 60),
    "gust": (6.0, 24),
    "open_loop": (2.5, 80),
}
_STOP_AT = 4.0  # s
_GUST_LASTS = 3.0  # s


def _during(*names: str) -> dict[str, tuple[str, ...]]:
    return {"manoeuvre": names}


_TRAVEL = _during("forward", "stop")
_FULL_TURN = (-360, 360)
_MOMENT_LIMITS = (1e-7, 100)  # kg·m²


def _rotor_slider(number: int, default: float) -> Slider:
    return Slider(f"rotor{number}", 90, 110, default, 0.1, "%", main=True, when=_during("open_loop"), limits=(0, 200))


CONTROLS = (
    Choice("manoeuvre", tuple(TIMING), main=True),
    Choice("shortcut", ("none", *SHORTCUTS), main=True),
    Slider("speed", 0, 30, 8, 0.25, "m/s", main=True, when=_TRAVEL, limits=(0, 100)),
    Slider("ramp", 0.5, 3, 2, 0.05, "s", main=True, when=_TRAVEL, limits=(0.05, 20)),
    Slider("heading", -180, 180, 0, 5, "°", main=True, when=_TRAVEL, limits=_FULL_TURN),
    Slider("climb", -4, 6, 2, 0.1, "m/s", main=True, when=_during("climb"), limits=(-30, 30)),
    Slider("turn", -180, 180, 120, 5, "°", main=True, when=_during("yaw", "roll_yaw"), limits=_FULL_TURN),
    Slider("rock", 0, 45, 25, 1, "°", main=True, when=_during("roll_yaw"), limits=(0, 90)),
    Slider("flip_time", 0.8, 1.5, 1, 0.05, "s", main=True, when=_during("flip"), limits=(0.3, 2)),
    Slider("skew", 0, 90, 2, 0.1, "°", main=True, when=_during("flip"), limits=(-90, 90)),
    Slider("gust", 0, 15, 10, 0.25, "m/s", main=True, when=_during("gust"), limits=(0, 50)),
    Slider("gust_from", -180, 180, 45, 5, "°", main=True, when=_during("gust"), limits=_FULL_TURN),
    _rotor_slider(1, 100),
    _rotor_slider(2, 100.4),
    _rotor_slider(3, 100),
    _rotor_slider(4, 100.4),
    Slider("payload", 0, 30, 0, 1, "%", main=True, limits=(0, 1000)),
    Slider("offset", 0, 60, 50, 1, "%", limits=(-100, 100)),
    Choice("arrows", ("forces", "axes")),
    Choice("frame", ("ned", "enu")),
    Toggle("true_size"),
    Choice("vehicle", tuple(VEHICLES)),
)


def _vehicle_slider(
    name: str, own: float, unit: str, shares: tuple[float, float], limits: tuple[float, float]
) -> Slider:
    """From one share of the vehicle's own value to another, in round steps."""
    decimals = 2 - int(np.floor(np.log10(own)))
    low, high = (round(share * own, decimals) for share in shares)
    return Slider(name, low, high, own, 10.0**-decimals, unit, limits=limits, resets_with=("vehicle",))


def vehicle_controls(v: Values) -> list[Control]:
    """Sliders that start at the chosen vehicle's own values, and return to them when another is chosen."""
    vehicle = VEHICLES[v.vehicle]
    Ixx, Iyy, Izz = vehicle.inertia.tensor.diagonal().tolist()
    return [
        _vehicle_slider("mass", vehicle.inertia.mass, "kg", (0.5, 1.25), (0.001, 1000)),
        _vehicle_slider("Ixx", Ixx, "kg·m²", (0.75, 2), _MOMENT_LIMITS),
        _vehicle_slider("Iyy", Iyy, "kg·m²", (0.75, 2), _MOMENT_LIMITS),
        _vehicle_slider("Izz", Izz, "kg·m²", (0.7, 1.25), _MOMENT_LIMITS),
        _vehicle_slider("CdA", vehicle.CdA, "m²", (0, 3), (0, 10)),
        _vehicle_slider("rotor_limit", round(vehicle.max_speed), "rad/s", (0.9, 1.5), (100, 20_000)),
        Slider("lag", 5, 100, round(1000 * vehicle.lag), 1, "ms", limits=(1, 500), resets_with=("vehicle",)),
    ]


def arm_of(v: Values) -> float:
    return float(np.linalg.norm(VEHICLES[v.vehicle].hubs[0]))


def vehicle_of(v: Values) -> Quadrotor:
    """The chosen vehicle's arms and rotors, with the sliders' values and the payload."""
    moments = (v.Ixx, v.Iyy, v.Izz)
    if why_impossible(v.mass, moments):
        message = "no moment of inertia can exceed the sum of the other two"
        raise InputError(message, code="impossible_airframe", largest=max(moments), others=sum(sorted(moments)[:2]))
    airframe = free_body(v.mass, moments)
    vehicle = replace(VEHICLES[v.vehicle], airframe=airframe, CdA=v.CdA, lag=v.lag / 1000, max_speed=v.rotor_limit)
    if v.payload:
        vehicle = with_payload(vehicle, v.payload / 100 * v.mass, v.offset / 100)
    check_can_hover(vehicle)
    return vehicle


def rotor_fractions(v: Values) -> Array:
    return np.array([v.rotor1, v.rotor2, v.rotor3, v.rotor4]) / 100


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


def flight_of(v: Values) -> Flight:
    vehicle = vehicle_of(v)
    if v.manoeuvre == "open_loop":
        return Flight(vehicle, open_loop(vehicle, rotor_fractions(v)))
    pilot = cascade(vehicle, plan_of(v))
    if v.manoeuvre != "gust":
        return Flight(vehicle, pilot)
    bearing = np.radians(v.gust_from)
    peak = (-v.gust * np.cos(bearing), -v.gust * np.sin(bearing), 0.0)
    return Flight(vehicle, pilot, Gust(peak, START, _GUST_LASTS))


def flown_with(v: Values) -> tuple[Flight, Flown]:
    flight = flight_of(v)
    return flight, fly(flight, *TIMING[v.manoeuvre])
