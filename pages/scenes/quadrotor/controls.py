"""The quadrotor's controls, and the flight that their values describe."""

from dataclasses import replace

import numpy as np

from dynamics import manoeuvres
from dynamics.autopilot import cascade, open_loop
from dynamics.flight import Flight, Flown, fly
from dynamics.manoeuvres import START, Gust, Manoeuvre
from dynamics.shortcuts import SHORTCUTS
from dynamics.systems.quadrotor import VEHICLES, Quadrotor, with_payload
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
_STOP_AT = 4.0


def _during(*names: str) -> dict[str, tuple[str, ...]]:
    return {"manoeuvre": names}


CONTROLS = (
    Choice("manoeuvre", tuple(TIMING), main=True),
    Choice("shortcut", ("none", *SHORTCUTS), main=True),
    Slider("speed", 0, 30, 8, 0.25, "m/s", main=True, when=_during("forward", "stop")),
    Slider("ramp", 0.5, 3, 2, 0.05, "s", main=True, when=_during("forward", "stop")),
    Slider("heading", -180, 180, 0, 5, "°", main=True, when=_during("forward", "stop")),
    Slider("climb", -4, 6, 2, 0.1, "m/s", main=True, when=_during("climb")),
    Slider("turn", -180, 180, 120, 5, "°", main=True, when=_during("yaw", "roll_yaw")),
    Slider("rock", 0, 45, 25, 1, "°", main=True, when=_during("roll_yaw")),
    Slider("flip_time", 0.8, 1.5, 1, 0.05, "s", main=True, when=_during("flip")),
    Slider("skew", 0, 90, 2, 0.1, "°", main=True, when=_during("flip")),
    Slider("gust", 0, 15, 10, 0.25, "m/s", main=True, when=_during("gust")),
    Slider("gust_from", -180, 180, 45, 5, "°", main=True, when=_during("gust")),
    *(
        Slider(f"rotor{i}", 90, 110, 100 if i % 2 else 100.4, 0.1, "%", main=True, when=_during("open_loop"))
        for i in (1, 2, 3, 4)
    ),
    Slider("payload", 0, 30, 0, 1, "%", main=True),
    Choice("vehicle", tuple(VEHICLES)),
    Choice("arrows", ("forces", "axes")),
    Choice("frame", ("ned", "enu")),
    Slider("offset", 0, 60, 50, 1, "%"),
    Toggle("true_size"),
)


def vehicle_controls(v: Values) -> list[Control]:
    """Sliders that start at the chosen vehicle's own values."""
    vehicle = VEHICLES[v.vehicle]
    return [
        Slider("CdA", 0, 3 * vehicle.CdA, vehicle.CdA, vehicle.CdA / 40, "m²"),
        Slider("lag", 5, 100, round(1000 * vehicle.lag), 1, "ms"),
    ]


def arm_of(v: Values) -> float:
    return float(np.linalg.norm(VEHICLES[v.vehicle].hubs[0]))


def vehicle_of(v: Values) -> Quadrotor:
    vehicle = replace(VEHICLES[v.vehicle], CdA=v.CdA, lag=v.lag / 1000)
    return with_payload(vehicle, v.payload / 100 * vehicle.inertia.mass, v.offset / 100) if v.payload else vehicle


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
    bearing = np.radians(v.gust_from)
    gust = Gust((-v.gust * np.cos(bearing), -v.gust * np.sin(bearing), 0.0), START, 3.0)
    return Flight(vehicle, cascade(vehicle, plan_of(v)), gust if v.manoeuvre == "gust" else None)


def flown_with(v: Values) -> tuple[Flight, Flown]:
    flight = flight_of(v)
    return flight, fly(flight, *TIMING[v.manoeuvre])
