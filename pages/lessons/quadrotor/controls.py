"""The controls: their URL keys, ranges and defaults."""

import numpy as np

from dynamics.flight.autopilot import Gains
from dynamics.flight.simpler_models import SHORTCUTS
from dynamics.systems.quadrotor import VEHICLES, Quadrotor
from pages.kit.branching import branches, when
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
    "tune": (7.0, 40),
}
FRAMES = ("ned", "enu")


def _during(*names: str) -> dict[str, tuple[str, ...]]:
    return {"manoeuvre": names}


_TRAVEL = _during("forward", "stop")
_TUNE = _during("tune")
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
    Slider("k_position", 0.2, 4, Gains.position, 0.05, "1/s", main=True, when=_TUNE, limits=(0.01, 20)),
    Slider("k_velocity", 0.5, 10, Gains.velocity, 0.1, "1/s", main=True, when=_TUNE, limits=(0.01, 50)),
    Slider("k_attitude", 1, 20, Gains.attitude, 0.25, "1/s", main=True, when=_TUNE, limits=(0.1, 100)),
    Slider("k_rate", 3, 60, Gains.rate, 0.5, "1/s", main=True, when=_TUNE, limits=(0.1, 300)),
    Choice("allocation", ("moments_first", "clip"), main=True, when=_TUNE),
    Slider("step_north", 0.5, 10, 2, 0.1, "m", comes_forward=True, when=_TUNE, limits=(0.01, 100)),
    Slider("step_up", 0, 10, 0, 0.1, "m", when=_TUNE, limits=(-100, 100)),
    Slider("payload", 0, 30, 0, 1, "%", main=True, limits=(0, 1000)),
    Slider("offset", 0, 60, 50, 1, "%", limits=(-100, 100)),
    Choice("arrows", ("forces", "axes")),
    Choice("frame", FRAMES),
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


def vehicle_controls(v: Values) -> list[Control]:
    """Sliders that start at the chosen vehicle's own values, and return to them when another is chosen."""
    controls = []
    for name, chosen in branches(v.vehicle, VEHICLES):
        controls += when(chosen, *_sliders_of(VEHICLES[name]))
    return controls
