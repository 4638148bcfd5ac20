"""A logged flight, and the same flight made ready for differentiation.

Differentiating multiplies noise by its frequency, and rates need the path's third derivative. So the log is averaged
onto an even grid and low-passed forwards and backwards, which shifts nothing in time.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from dynamics.analysis import signals
from dynamics.analysis.signals import resample
from dynamics.errors import InputError
from dynamics.rigid_body.frames import R_ENU_NED, R_FLU_FRD
from dynamics.tracing import Array

Mask = NDArray[np.bool_]

STEP = 0.02  # s, of the even grid
CUTOFF = 3.0  # Hz
SHORTEST = 2.0  # s in the air that a comparison needs
_GAP = 0.55  # s without a sample
_EDGE = 0.3  # s left out beside a take-off, a landing or a gap, into which the filter smears them


@dataclass(frozen=True, eq=False)
class FlightLog:
    """A row for each sample, in a North-East-Down world and a Forward-Right-Down body; SI units and radians."""

    t: Array  # from 0
    position: Array
    quaternion: Array  # body to world, w first
    rates: Array  # p, q, r
    velocity: Array
    motors: Array  # a column for each motor, as logged; there may be none
    airborne: Mask  # off the ground, with a position that can be trusted
    assumed: dict[str, Any] = field(default_factory=dict)  # how the file was read
    warnings: tuple[InputError, ...] = ()

    def part(self, rows: slice) -> "FlightLog":
        arrays = ("t", "position", "quaternion", "rates", "velocity", "motors", "airborne")
        return replace(self, **{name: getattr(self, name)[rows] for name in arrays})

    def liveliest(self, seconds: float) -> "FlightLog":
        """The stretch of this length in which the horizontal velocity changes most."""
        starts = np.searchsorted(self.t, np.arange(self.t[0], max(self.t[-1] - seconds / 2, self.t[1]), seconds / 2))
        parts = [self.part(slice(i, max(np.searchsorted(self.t, self.t[i] + seconds), i + 2))) for i in starts]
        return max(parts, key=lambda part: (part.velocity[:, :2] * part.airborne[:, None]).var(axis=0).sum())

    def turned(self, world: Array, body: Array) -> "FlightLog":
        """The same flight in other axes. Each matrix turns vectors from the present axes into the new ones."""
        basis = Rotation.from_quat(np.eye(4), scalar_first=True)  # a product of quaternions is linear in each
        images = Rotation.from_matrix(world) * basis * Rotation.from_matrix(body).inv()
        quaternion = self.quaternion @ images.as_quat(scalar_first=True)
        flight = replace(self, quaternion=quaternion, rates=self.rates @ body.T)
        return replace(flight, position=self.position @ world.T, velocity=self.velocity @ world.T)

    def in_other_frames(self) -> "FlightLog":
        """The same numbers taken as ENU/FLU and converted; or, since that is its own inverse, the other way."""
        return self.turned(R_ENU_NED, R_FLU_FRD)


@dataclass(frozen=True, eq=False)
class Track:
    """A flight on an even grid. The position and attitude are as logged; the rest is smoothed."""

    t: Array
    position: Array
    R: Array  # body to world
    path: Array
    velocity: Array
    acceleration: Array
    heading: Array
    rates: Array
    used: Mask  # the samples that count in a fit or an error

    @property
    def comparable(self) -> bool:
        return bool(self.used.sum() * STEP >= SHORTEST)

    def part(self, rows: slice) -> "Track":
        return Track(**{name: array[rows] for name, array in vars(self).items()})


def continuous(quaternion: Array) -> Array:
    """Unit quaternions without jumps between q and −q, which are the same attitude."""
    flips = np.r_[0, np.cumsum((quaternion[1:] * quaternion[:-1]).sum(axis=1) < 0)]
    return quaternion * ((-1.0) ** flips / np.linalg.norm(quaternion, axis=1))[:, None]


def to_matrices(quaternion: Array) -> Array:
    return Rotation.from_quat(quaternion, scalar_first=True).as_matrix()


def to_angles(R: Array) -> Array:
    """Roll, pitch and yaw."""
    pitch = np.arctan2(-R[:, 2, 0], np.hypot(R[:, 0, 0], R[:, 1, 0]))
    return np.c_[np.arctan2(R[:, 2, 1], R[:, 2, 2]), pitch, np.arctan2(R[:, 1, 0], R[:, 0, 0])]


def body_rates(t: Array, R: Array) -> Array:
    """ω in body axes, from [ω]× = Rᵀ Ṙ."""
    spin = R.transpose(0, 2, 1) @ np.gradient(R, t, axis=0)
    return (spin - spin.transpose(0, 2, 1))[:, [2, 0, 1], [1, 2, 0]] / 2


def low_pass(values: Array, cutoff: float = CUTOFF) -> Array:
    """For samples on the even grid."""
    return signals.low_pass(values, cutoff, STEP)


def averaged_at(t: Array, times: Array, values: Array) -> Array:
    """The mean over each step of the grid, so that a fast log's vibration is not mistaken for slow motion."""
    if len(times) < 3 * len(t):
        return resample(t, times, values)
    area = np.cumsum(np.diff(times)[:, None] * (values[1:] + values[:-1]) / 2, axis=0)
    edges = np.r_[t - STEP / 2, t[-1] + STEP / 2]
    means = np.diff(resample(edges, times, np.vstack([0 * area[:1], area])), axis=0) / STEP
    means[[0, -1]] = resample(t[[0, -1]], times, values)
    return means


def track(flight: FlightLog, cutoff: float = CUTOFF) -> Track:
    times = flight.t
    t = times[0] + STEP * np.arange(max(int((times[-1] - times[0]) / STEP + 1e-6) + 1, 2))
    position, R = averaged_at(t, times, flight.position), to_matrices(averaged_at(t, times, flight.quaternion))
    velocity = low_pass(averaged_at(t, times, flight.velocity), cutoff)
    rates = low_pass(averaged_at(t, times, flight.rates), cutoff)
    heading = low_pass(np.unwrap(to_angles(R)[:, 2]), cutoff)
    unused = (np.interp(t, times, flight.airborne) < 1) | in_gap(t, times)
    unused[[0, -1]] = True
    reach = round(_EDGE / STEP)
    used = np.convolve(unused, np.ones(2 * reach + 1))[reach:-reach] == 0
    acceleration = np.gradient(velocity, STEP, axis=0)
    return Track(t, position, R, low_pass(position, cutoff), velocity, acceleration, heading, rates, used)


def in_gap(t: Array, times: Array) -> Mask:
    """Which of the times `t` fall where nothing was logged for a while."""
    after = np.clip(np.searchsorted(times, t), 1, len(times) - 1)
    return times[after] - times[after - 1] > _GAP
