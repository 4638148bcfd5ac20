"""The parameters: their URL keys, ranges, defaults and units."""

from typing import Any

import numpy as np

from dynamics.flight.autopilot import Gains
from dynamics.flight.simpler_models import SHORTCUTS
from dynamics.systems.quadrotor import VEHICLES, Quadrotor
from pages.kit.branching import branches, when
from pages.kit.controls import Control, Parameters, Slider, choice, slider, toggle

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
    "tune": (7.0, 40),
}
FRAMES = ("ned", "enu")
MODES = ("velocity", "attitude", "rotors")


def _during(*manoeuvres: str, main: bool = True) -> dict[str, Any]:
    """The options of a control that only the clips of these manoeuvres have."""
    return {"main": main, "only": "clip", "when": {"manoeuvre": manoeuvres}}


_TRAVEL = _during("forward", "stop")
_STEP = _during("tune", main=False)
_ROTOR = _during("open_loop") | {"limits": (0, 200)}
_GUST: dict[str, Any] = {"main": True, "when": {"manoeuvre": ("gust",)}}
# In Hands on a gain is under "More", unless it has been changed: it never acts unseen.
_GAIN: dict[str, Any] = {
    "main": True,
    "when": {"manoeuvre": ("tune",)},
    "live": {"main": False, "comes_forward": True, "when": {"mode": ("velocity", "attitude")}},
}
_FULL_TURN = (-360, 360)
_MOMENT_LIMITS = (1e-7, 100)  # kg·m²


class Flying(Parameters):
    mode: str = choice(*MODES, main=True, only="live")
    health: float = slider(50, 100, 100, 1, "%", main=True, only="live", limits=(0, 100))
    manoeuvre: str = choice(*TIMING, main=True, only="clip")
    shortcut: str = choice("none", *SHORTCUTS, main=True, only="clip")
    speed: float = slider(0, 30, 8, 0.25, "m/s", **_TRAVEL, limits=(0, 100))
    ramp: float = slider(0.5, 3, 2, 0.05, "s", **_TRAVEL, limits=(0.05, 20))
    heading: float = slider(-180, 180, 0, 5, "°", **_TRAVEL, limits=_FULL_TURN)
    climb: float = slider(-4, 6, 2, 0.1, "m/s", **_during("climb"), limits=(-30, 30))
    turn: float = slider(-180, 180, 120, 5, "°", **_during("yaw", "roll_yaw"), limits=_FULL_TURN)
    rock: float = slider(0, 45, 25, 1, "°", **_during("roll_yaw"), limits=(0, 90))
    flip_time: float = slider(0.8, 1.5, 1, 0.05, "s", **_during("flip"), limits=(0.3, 2))
    skew: float = slider(0, 90, 2, 0.1, "°", **_during("flip"), limits=(-90, 90))
    gust: float = slider(0, 15, 10, 0.25, "m/s", **_GUST, limits=(0, 50))
    gust_from: float = slider(-180, 180, 45, 5, "°", **_GUST, live={"main": False}, limits=_FULL_TURN)
    rotor1: float = slider(90, 110, 100, 0.1, "%", **_ROTOR)
    rotor2: float = slider(90, 110, 100.4, 0.1, "%", **_ROTOR)
    rotor3: float = slider(90, 110, 100, 0.1, "%", **_ROTOR)
    rotor4: float = slider(90, 110, 100.4, 0.1, "%", **_ROTOR)
    k_position: float = slider(0.2, 4, Gains.position, 0.05, "1/s", **_GAIN, limits=(0.01, 20))
    k_velocity: float = slider(0.5, 10, Gains.velocity, 0.1, "1/s", **_GAIN, limits=(0.01, 50))
    k_attitude: float = slider(1, 20, Gains.attitude, 0.25, "1/s", **_GAIN, limits=(0.1, 100))
    k_rate: float = slider(3, 60, Gains.rate, 0.5, "1/s", **_GAIN, limits=(0.1, 300))
    allocation: str = choice("moments_first", "clip", **_GAIN)
    step_north: float = slider(0.5, 10, 2, 0.1, "m", **_STEP, comes_forward=True, limits=(0.01, 100))
    step_up: float = slider(0, 10, 0, 0.1, "m", **_STEP, limits=(-100, 100))
    payload: float = slider(0, 30, 0, 1, "%", main=True, limits=(0, 1000))
    offset: float = slider(0, 60, 50, 1, "%", limits=(-100, 100))
    arrows: str = choice("forces", "axes", only="clip")
    frame: str = choice(*FRAMES, only="clip")
    true_size: bool = toggle()
    vehicle: str = choice(*VEHICLES, restarts=True)
    # From `vehicle_controls`
    mass: float
    Ixx: float
    Iyy: float
    Izz: float
    CdA: float
    rotor_limit: float
    lag: float


def _vehicle_slider(
    name: str, own: float, unit: str, shares: tuple[float, float], limits: tuple[float, float]
) -> Slider:
    """From one share of the vehicle's own value to another, in round steps."""
    decimals = 2 - int(np.floor(np.log10(own)))
    low, high = (round(share * own, decimals) for share in shares)
    return Slider(name, low, high, own, 10.0**-decimals, unit, limits=limits, resets_with=("vehicle",))


def _sliders_of(vehicle: Quadrotor) -> list[Control]:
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


def vehicle_controls(p: Flying) -> list[Control]:
    """Sliders that start at the chosen vehicle's own values, and return to them when another is chosen."""
    controls = []
    for name, chosen in branches(p.vehicle, VEHICLES):
        controls += when(chosen, *_sliders_of(VEHICLES[name]))
    return controls
