"""How does a body turn when nothing acts on it? Euler's equation, in the body's own axes:

    I ω̇ + ω × I ω = 0

The angular momentum L = R I ω is fixed in space and the energy ½ ωᵀ I ω is constant, yet ω wanders unless it lies on a
principal axis. Near the axis of the middle moment it runs away, and the body flips over again and again.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation
from scipy.special import ellipkm1

from dynamics.inertia import Inertia
from dynamics.joints import Spherical
from dynamics.model import WORLD, Body, Model
from dynamics.rigid_body.attitude import describe
from dynamics.rigid_body.solids import principal
from dynamics.simulation import Motion, simulate
from dynamics.tracing import Array, numeric

APPROXIMATIONS = ("scalar", "diagonal")


@dataclass(frozen=True, eq=False)
class Spin:
    """`motion.q` is the quaternion and `motion.qd` is ω, in body axes. `attitude` is from `attitude.describe`."""

    tensor: Array
    motion: Motion
    attitude: dict[str, Array]

    @property
    def momentum(self) -> Array:
        """I ω, in body axes."""
        return self.motion.qd @ self.tensor

    def in_space(self, vectors: Array) -> Array:
        return np.einsum("nij,nj->ni", self.attitude["R"], vectors)


def spin(tensor: Array, w0: ArrayLike, duration: float, rate: float, quaternion: ArrayLike = (1, 0, 0, 0)) -> Spin:
    """A body on a ball joint at its centre of mass, with `rate` samples a second."""
    model = Model((Body("body", WORLD, Spherical(), Inertia(1.0, tensor=tensor)),), gravity=(0, 0, 0))
    motion = simulate(model, quaternion, w0, duration, rate=rate)
    return Spin(tensor, motion, numeric(describe)(motion.q, motion.qd))


def approximated(tensor: Array, approximation: str) -> Array:
    """One number for every axis (the mean of the moments), or the tensor without its products."""
    return np.eye(3) * (np.trace(tensor) / 3 if approximation == "scalar" else tensor.diagonal())


def nears_middle_axis(run: Spin) -> bool:
    """Whether ω ever comes within 45° of that axis. A spin that does not is stable, and only wobbles."""
    least, middle, most = (run.motion.qd @ principal(run.tensor).axes).T
    return bool(np.any(middle**2 > least**2 + most**2))


def flip_times(run: Spin) -> Array:
    """When the spin about the middle principal axis changes sign."""
    t, w = run.motion.t, run.motion.qd @ principal(run.tensor).axes[:, 1]
    k = np.flatnonzero((w[:-1] * w[1:] < 0) & (np.abs(np.diff(w)) > 1e-9))
    return t[k] + (t[k + 1] - t[k]) * w[k] / (w[k] - w[k + 1])


def flip_interval(tensor: Array, w0: ArrayLike) -> float:
    """The time between those changes, from Jacobi's elliptic solution. Infinite if the body never flips."""
    (I1, I2, I3), axes = principal(tensor)
    w1, w2, w3 = np.square(np.asarray(w0) @ axes)
    above_least = I2 * (I2 - I1) * w2 + I3 * (I3 - I1) * w3  # L² − 2 T I₁
    below_most = I1 * (I3 - I1) * w1 + I2 * (I3 - I2) * w2  # 2 T I₃ − L²
    off_middle = I3 * (I3 - I2) * w3 - I1 * (I2 - I1) * w1  # L² − 2 T I₂
    larger = max((I3 - I2) * above_least, (I2 - I1) * below_most)
    if off_middle == 0 or larger == 0:
        return np.inf
    return float(2 * ellipkm1((I3 - I1) * abs(off_middle) / larger) * np.sqrt(I1 * I2 * I3 / larger))


def nearest_to_lock(R_WB: Array, w_B: Array, duration: float) -> tuple[float, float]:
    """When the nose of a body with constant rates is nearest to the vertical, and the angle that is then left.

    The nose sweeps a cone about ω, so its height is a sinusoid in time, with a peak or a trough every half turn.
    """
    speed = np.linalg.norm(w_B)
    times = np.array([0.0, duration])
    if speed > 0:
        axis = R_WB @ w_B / speed
        nose = R_WB[:, 0]
        cosine_part = nose - axis * (axis @ nose)
        sine_part = np.cross(axis, nose)
        first_turn = np.arctan2(sine_part[2], cosine_part[2]) % np.pi
        extremes = np.array([first_turn, first_turn + np.pi]) / speed
        times = np.r_[0.0, extremes[extremes < duration], duration]
    noses = Rotation.from_rotvec(np.outer(times, w_B)).apply([1, 0, 0]) @ R_WB.T
    misses = np.arctan2(np.hypot(noses[:, 0], noses[:, 1]), np.abs(noses[:, 2]))
    nearest = misses.round(12).argmin()  # the earliest among equals
    return float(times[nearest]), float(misses[nearest])
