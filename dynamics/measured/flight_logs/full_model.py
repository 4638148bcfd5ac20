"""Does the six-degree-of-freedom model turn as the log does, when it is given the logged motor commands?

The mass, the arm and the moments of inertia are given. A log does not say what its commands u mean, so that is fitted:

    Ω_i = Ω_hover (1 + slope (u_i − trim_i)),    after a first-order lag,

together with which motor is where, and the rotors' reaction torque and inertia. Near a hover Euler's equation is linear
in the slope and those two, so least squares finds them for each order and lag. Only the flight's first half is used.

Without feedback the model soon drifts from any log, so it is put back on the log after each short window.
"""

from dataclasses import dataclass
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np
from scipy.optimize import nnls
from scipy.signal import lfilter
from scipy.spatial.transform import Rotation

from dynamics.api.vehicle import commanded_rate
from dynamics.errors import InputError
from dynamics.fixed_step import rk4
from dynamics.flight.simulator import LAYOUT
from dynamics.measured.flight_logs.comparison import Prediction
from dynamics.measured.flight_logs.record import (
    SHORTEST,
    STEP,
    FlightLog,
    Mask,
    Track,
    averaged_at,
    low_pass,
    to_matrices,
)
from dynamics.model import GRAVITY
from dynamics.systems.quadrotor import SPIN, Quadrotor, quadrotor
from dynamics.tracing import Array, numeric

HOVER = 1000.0  # rad/s: only ratios to it matter
LAGS = (0.005, 0.015, 0.03, 0.05, 0.08)  # s
_SUBSTEPS = 4  # none is longer than the shortest lag


@dataclass(frozen=True, eq=False)
class FullModel:
    vehicle: Quadrotor
    order: tuple[int, ...]  # the log's column for each of the model's rotors
    slope: float
    commands: Array  # the rotor speeds that the log asks for, a row for each sample
    unseen: Mask  # the samples that count, and that the fit did not see


def _lagged(values: Array, lag: float) -> Array:
    """Through 1 / (1 + lag s), by the trapezoidal rule."""
    return lfilter([STEP, STEP], [STEP + 2 * lag, STEP - 2 * lag], values - values[0], axis=0) + values[0]


def fit_full_model(
    flight: FlightLog, track: Track, mass: float, arm: float, moments: tuple[float, float, float]
) -> FullModel:
    if (count := flight.motors.shape[1]) != 4:
        raise InputError(f"the full model needs four motors, not {count}", code="flight_needs_motors", count=count)
    seen = track.used & (np.cumsum(track.used) <= track.used.sum() / 2)
    u = averaged_at(track.t, flight.t, flight.motors)
    calm = InputError("the flight is too short or too calm to show how the motors act", code="flight_motors_idle")
    if seen.sum() * STEP < SHORTEST or not np.ptp(u[seen], axis=0).all():
        raise calm
    u = u - u[seen].mean(axis=0)

    # The moments that the logged rotation took, and those that a unit slope would give
    inertia = np.array(moments)
    taken = (inertia * np.gradient(track.rates, STEP, axis=0) + np.cross(track.rates, inertia * track.rates))[seen]
    taken -= taken.mean(axis=0)
    hover_thrust = mass * GRAVITY / 4
    kT = hover_thrust / HOVER**2
    with_rotors = partial(quadrotor, mass, moments, arm, kT=kT, max_speed=3 * HOVER, CdA=0)
    hubs = with_rotors(kQ=0, lag=1, rotor_inertia=0).hubs
    tilting = 2 * hover_thrust * np.c_[-hubs[:, 1], hubs[:, 0]]
    sizes = np.linalg.norm(taken, axis=0) + 1e-300

    fits = []
    for lag in LAGS:
        smooth = low_pass(_lagged(u, lag))
        change, rate = smooth[seen], np.gradient(smooth, STEP, axis=0)[seen]
        for order in permutations(range(4)):
            roll_and_pitch = (change[:, order] @ tilting).reshape(-1, 1)
            (slope,), miss = nnls(roll_and_pitch, taken[:, :2].ravel())
            yaw = -np.c_[2 * hover_thrust * change[:, order] @ SPIN, HOVER * rate[:, order] @ SPIN]
            reactions, yaw_miss = nnls(yaw, taken[:, 2])
            misfit = (miss / np.hypot(*sizes[:2])) ** 2 + 0.2 * (yaw_miss / sizes[2]) ** 2
            fits.append((misfit, lag, order, slope, reactions))
    _, lag, order, slope, reactions = min(fits, key=lambda fit: fit[0])
    if slope <= 0:
        raise calm

    ratio, rotor_inertia = reactions / slope
    vehicle = with_rotors(kQ=ratio * kT, lag=lag, rotor_inertia=rotor_inertia)
    return FullModel(vehicle, order, slope, HOVER * np.maximum(1 + slope * u[:, order], 0), track.used & ~seen)


def follow_motors(track: Track, model: FullModel, window: float) -> Prediction:
    """All the windows are flown side by side, by RK4, each from the log's state at its start."""
    count, steps = len(track.t), max(round(window / STEP), 1)
    starts = np.arange(0, count, steps)
    parts = {
        "position": track.position,
        "quaternion": Rotation.from_matrix(track.R).as_quat(scalar_first=True),
        "w": track.rates,
        "v": np.einsum("nji,nj->ni", track.R, track.velocity),
        "rotors": _lagged(model.commands, model.vehicle.lag),
    }
    x = np.zeros((len(starts), LAYOUT.size))
    for name, part in parts.items():
        x[:, LAYOUT.places[name]] = part[starts]

    rate, h = numeric(commanded_rate, model.vehicle), STEP / _SUBSTEPS

    def rate_at(speeds: Array, t: Any, x: Any) -> Any:
        return rate(x, speeds)

    states = []
    for k in range(steps):
        states.append(x)
        now, following = (model.commands[np.minimum(starts + k + i, count - 1)] for i in (0, 1))
        for i in range(_SUBSTEPS):
            speeds = now + (following - now) * (i + 0.5) / _SUBSTEPS
            x = rk4(partial(rate_at, speeds), 0.0, x, h, 0)  # type: ignore[arg-type, assignment]  # on rows of numbers
    flown = LAYOUT.split(np.stack(states, axis=1).reshape(-1, LAYOUT.size)[:count])
    if not np.abs(flown["w"]).max() < 1e4:
        raise InputError("the motion diverges", code="diverged", t=window)
    return Prediction(flown["position"], to_matrices(flown["quaternion"]), flown["w"])


def held_rates(track: Track, window: float) -> Array:
    """What a model must beat: the rates stay as they were at the start of each window."""
    steps = max(round(window / STEP), 1)
    return track.rates[np.arange(len(track.t)) // steps * steps]
