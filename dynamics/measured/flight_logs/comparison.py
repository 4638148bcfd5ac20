"""Does a multirotor's model agree with its log?

Divide Newton's law by the mass, which then never has to be known:

    a = g e₃ − (T/m) b₃ − k v + c

Thrust acts along −b₃, the body's up axis. k is linear drag per unit mass. c is a steady horizontal push, which stands
for wind and for a sensor mounted askew alike. The law can be read both ways: a path fixes the tilt, and a tilt fixes
the horizontal path. The heading is free, and is taken from the log. Each costs O(samples).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dynamics.errors import InputError
from dynamics.measured.flight_logs.record import SHORTEST, STEP, FlightLog, Mask, Track, body_rates, low_pass, track
from dynamics.tracing import Array

G = 9.81
GRAVITY = np.array([0, 0, G])
NO_PUSH = (0.0, 0.0, 0.0)
FAINTEST = np.radians(1)  # a tilt that an onboard estimator can get wrong by itself
_BLOCK = 1.5  # s, over which errors are taken to be correlated


class Prediction(NamedTuple):
    position: Array
    R: Array
    rates: Array


class Errors(NamedTuple):
    """At each sample, or as RMS. The heading and the yaw rate are not predicted, so they do not count."""

    position: Array
    tilt: Array
    rates: Array

    def rms(self, used: Mask) -> "Errors":
        return Errors(*(np.sqrt(np.mean(error[used] ** 2)) for error in self))


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def angle_between(a: Array, b: ArrayLike) -> Array:
    return np.arctan2(np.linalg.norm(np.cross(a, np.asarray(b)), axis=-1), (a * np.asarray(b)).sum(axis=-1))


def needed_thrust(track: Track, drag: float, push: ArrayLike = NO_PUSH) -> Array:
    """(T/m) b₃: all that the law leaves for the rotors to do."""
    return GRAVITY - track.acceleration - drag * track.velocity + np.asarray(push)


def follow_path(track: Track, drag: float, push: ArrayLike = NO_PUSH) -> Prediction:
    """The attitude and rates with which the model flies the logged path."""
    down = _unit(needed_thrust(track, drag, push))
    level_right = np.c_[-np.sin(track.heading), np.cos(track.heading), 0 * track.heading]
    forward = _unit(np.cross(level_right, down))
    R = np.stack([forward, np.cross(down, forward), down], axis=-1)
    return Prediction(track.path, R, body_rates(track.t, R))


def follow_attitude(track: Track, drag: float, push: ArrayLike = NO_PUSH, horizon: float = 2.0) -> Prediction:
    """Where the model goes with the logged attitude and height, put back on the log every `horizon` seconds.

    Its distance s from the log obeys s̈ + k ṡ = (what the law leaves unexplained along the log).
    """
    from scipy.signal import lfilter

    needed, down = needed_thrust(track, drag, push), track.R[:, :, 2]
    thrust = needed[:, 2:] / np.maximum(down[:, 2:], 0.2)  # what holds the logged height
    unexplained = (needed - thrust * down) * [1, 1, 0] * track.used[:, None]
    count, steps = len(track.t), round(horizon / STEP)
    blocks = np.pad(unexplained, ((0, -count % steps), (0, 0))).reshape(-1, steps, 3)
    speed = lfilter([0, STEP], [1 + drag * STEP / 2, drag * STEP / 2 - 1], blocks, axis=1)
    drift = STEP * (np.cumsum(speed, axis=1) - speed / 2)
    return Prediction(track.position + drift.reshape(-1, 3)[:count], track.R, low_pass(body_rates(track.t, track.R)))


def errors(track: Track, model: Prediction) -> Errors:
    return Errors(
        np.linalg.norm(model.position - track.position, axis=1),
        angle_between(model.R[:, :, 2], track.R[:, :, 2]),
        np.linalg.norm((model.rates - track.rates)[:, :2], axis=1),
    )


def tilt_error(track: Track, drag: float, push: ArrayLike = NO_PUSH) -> float:
    """The RMS tilt error of `follow_path`, without the rest of its work."""
    missed = angle_between(needed_thrust(track, drag, push), track.R[:, :, 2])
    return float(np.sqrt(np.mean(missed[track.used] ** 2)))


@dataclass(frozen=True)
class DragFit:
    estimate: float  # 1/s
    margin: float  # half of the 95% interval
    effect: float  # the RMS tilt, about its mean, that this drag accounts for
    push: Array  # m/s², fitted with `drag`
    revealed: bool

    @property
    def drag(self) -> float:
        """The estimate if the log supports one, else none."""
        return self.estimate if self.revealed else 0.0

    @property
    def lean(self) -> float:
        """The tilt that balances the push."""
        return float(np.arctan(np.linalg.norm(self.push) / G))


def fit_drag(track: Track) -> DragFit:
    """Least squares for k and c. Crossing the law with b₃ removes the thrust: b₃ × (g e₃ − a) = b₃ × (k v − c)."""
    from scipy.special import stdtrit

    if not track.comparable:
        message = f"the log has less than {SHORTEST:g} s of flight with a valid position, too little to compare"
        raise InputError(message, code="flight_too_short", least=SHORTEST)
    down, velocity = track.R[track.used, :, 2], track.velocity[track.used]
    y = np.cross(down, GRAVITY - track.acceleration[track.used]).ravel()
    x = np.cross(down, velocity).ravel()
    pushes = -np.stack([np.cross(down, axis).ravel() for axis in np.eye(3)[:2]], axis=1)
    # Take out of both sides what a steady push can explain. Only changes of velocity are left to speak of drag.
    for_y, for_x = np.linalg.lstsq(pushes, np.c_[y, x])[0].T
    y, x = y - pushes @ for_y, x - pushes @ for_x
    information = max(x @ x, 1e-12)
    estimate = float(x @ y / information)
    # Neighbouring errors are alike, so the spread is judged between blocks of time, not between samples.
    blocks = max(round(len(down) * STEP / _BLOCK), 2)
    scores = np.bincount(np.arange(len(x)) * blocks // len(x), x * (y - estimate * x))
    margin = float(stdtrit(blocks - 1, 0.975) * np.sqrt(scores @ scores * blocks / (blocks - 1)) / information)
    effect = abs(estimate) * float(np.sqrt(information / len(down))) / G
    revealed = bool(effect > FAINTEST and margin < estimate / 3)
    return DragFit(estimate, margin, effect, np.r_[for_y - revealed * estimate * for_x, 0], revealed)


@dataclass(frozen=True, eq=False)
class FlightStudy:
    """A flight with all that is worked out once for it. A flight too short to compare has no fit."""

    flight: FlightLog
    track: Track
    fit: DragFit | None

    @staticmethod
    def of(flight: FlightLog) -> "FlightStudy":
        smooth = track(flight)
        return FlightStudy(flight, smooth, fit_drag(smooth) if smooth.comparable else None)
