"""How long does a swing take? By linear theory, by the elliptic integral, and by timing a run.

Near a stable rest, M q̈ + K q = 0 with K = ∂G/∂q. Its solutions are the normal modes, K a = ω² M a.
A single pendulum, whose one mode has the frequency ω, obeys θ̈ = −ω² sin θ at any amplitude.
"""

from typing import NamedTuple

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike, NDArray

from dynamics.crba import crba
from dynamics.energy import potential_energy
from dynamics.model import Model
from dynamics.simulation import Motion
from dynamics.tracing import Array, Expr, as_array, first_false, indices, length, matrix, numeric, where, whole

_STILL = 1e-7  # rad/s: slower than this, a change of direction is the integrator's noise
_TINY = 1e-100  # in place of a zero that would be divided by


class NormalModes(NamedTuple):
    omega: Array  # rad/s, slowest first
    shapes: Array  # a row for each mode, scaled so that the first coordinate is 1
    M: Array
    K: Array


def _linearised(model: Model, q: Expr) -> dict[str, Expr]:
    return {"M": matrix(crba(model, q)), "K": matrix(ca.hessian(potential_energy(model, q), q)[0])}


def about_rest(model: Model) -> dict[str, Array]:
    """M and K at q = 0."""
    return numeric(_linearised, model)(np.zeros(model.nq))


def normal_modes(model: Model) -> NormalModes:
    """Small undamped swings of two coupled joints about q = 0, a stable rest. det(K − ω² M) is a quadratic in ω²."""
    at_rest = about_rest(model)
    M, K = at_rest["M"], at_rest["K"]
    a = M[0, 0] * M[1, 1] - M[0, 1] ** 2
    b = M[0, 0] * K[1, 1] + M[1, 1] * K[0, 0] - 2 * M[0, 1] * K[0, 1]
    c = K[0, 0] * K[1, 1] - K[0, 1] ** 2
    larger = (b + np.sqrt(np.maximum(b**2 - 4 * a * c, 0))) / 2
    squares = as_array([c / larger, larger / a])
    ratios = -(K[0, 0] - squares * M[0, 0]) / (K[0, 1] - squares * M[0, 1])  # from the first row of (K − ω² M) a = 0
    return NormalModes(np.sqrt(squares), np.column_stack([np.ones(2), ratios]), M, K)


def energy_ratio(omega: float, theta0: ArrayLike, speed0: ArrayLike = 0.0) -> Array:
    """A pendulum's energy over what it takes to reach the top. The separatrix is at 1."""
    return np.sin(np.divide(theta0, 2)) ** 2 + np.divide(speed0, 2 * omega) ** 2


def elliptic_k(k2: ArrayLike) -> Array:
    """K(k²) by Gauss's rule: π/2 over the arithmetic-geometric mean of 1 and √(1 − k²)."""
    arithmetic: float | Array = 1.0
    geometric = np.sqrt(np.maximum(np.subtract(1, k2), 0))
    for _ in range(10):  # each round doubles the correct digits
        arithmetic, geometric = (arithmetic + geometric) / 2, np.sqrt(arithmetic * geometric)
    return where(np.less(k2, 1), np.pi / 2 / arithmetic, np.inf)


def exact_period(omega: float, theta0: ArrayLike, speed0: ArrayLike = 0.0) -> Array:
    """An undamped pendulum's period, 4 K(k²) / ω; or, if it goes over the top, its time for one turn.

    >>> round(float(exact_period(1.0, np.pi / 2) / (2 * np.pi)), 4)
    1.1803
    """
    k2 = energy_ratio(omega, theta0, speed0)
    over = np.maximum(k2, 1)
    return where(k2 <= 1, 4 * elliptic_k(k2), 2 * elliptic_k(1 / over) / np.sqrt(over)) / omega


def orbit(omega: float, ratio: float, points: int = 61) -> tuple[Array, Array]:
    """The closed curve (θ, θ̇) of an undamped pendulum with this `energy_ratio`, for θ within ±π."""
    theta = 2 * np.arcsin(np.sqrt(min(ratio, 1))) * np.sin(np.linspace(-np.pi / 2, np.pi / 2, points))
    speed = 2 * omega * np.sqrt(np.maximum(ratio - np.sin(theta / 2) ** 2, 0))
    return np.r_[theta, theta[::-1]], np.r_[speed, -speed[::-1]]


def linear_swing(omega: float, c: float, x0: float, v0: float, t: Array) -> Array:
    """The solution of ẍ + c ẋ + ω² x = 0, whose characteristic roots are complex if c < 2ω and real otherwise."""
    gap = np.maximum(np.sqrt(np.abs(c**2 - 4 * omega**2)), _TINY)  # between the roots

    damped = gap / 2  # the frequency
    swinging = np.exp(-c * t / 2) * (x0 * np.cos(damped * t) + (v0 + c * x0 / 2) * np.sin(damped * t) / damped)

    # Written round the slower root, so that nothing overflows however heavy the damping.
    slow = np.minimum((gap - c) / 2, 0)
    creeping = np.exp(slow * t) * (x0 - (v0 - slow * x0) * np.expm1(-gap * t) / gap)
    return where(c < 2 * omega, swinging, creeping)


def envelope(omega: float, c: float, x0: float, v0: float, t: Array) -> Array:
    """The curve that an underdamped `linear_swing` touches once each half swing."""
    damped = np.sqrt(np.maximum(omega**2 - c**2 / 4, _TINY))
    return np.hypot(x0, (v0 + c * x0 / 2) / damped) * np.exp(-c * t / 2)


def _cubic(t: Array, y: Array, slope: Array, i: NDArray[np.intp], when: Array) -> tuple[Array, Array]:
    """The value and the slope, at `when`, of the cubic that matches y and its slope at samples i and i + 1."""
    h = t[i + 1] - t[i]
    s = when - t[i]
    chord = (y[i + 1] - y[i]) / h
    second = (3 * chord - 2 * slope[i] - slope[i + 1]) / h
    third = (slope[i] + slope[i + 1] - 2 * chord) / h**2
    return y[i] + s * (slope[i] + s * (second + s * third)), slope[i] + s * (2 * second + 3 * s * third)


def position_at(motion: Motion, when: Array) -> Array:
    """The first joint's position at any times within a run whose samples are evenly spaced."""
    t = motion.t
    before = whole(np.minimum(np.floor(when / t[1]), length(t) - 2))
    return _cubic(t, motion.q[:, 0], motion.qd[:, 0], before, when)[0]


def _zeros(t: Array, y: Array, slope: Array) -> Array:
    """When y is zero in each interval where it changes sign: a straight line's guess, then Newton's method."""
    i = indices(length(t) - 1)
    with np.errstate(all="ignore"):  # the other intervals give nonsense, which nobody reads
        when = t[i] + (t[i + 1] - t[i]) * y[i] / (y[i] - y[i + 1])
        for _ in range(2):
            value, rate = _cubic(t, y, slope, i, when)
            when = np.clip(when - value / rate, t[i], t[i + 1])
    return when


def _reversals(motion: Motion) -> tuple[NDArray[np.bool_], Array]:
    """For each interval between samples: whether the first joint reverses, and when. A release from rest counts."""
    qd = motion.qd[:, 0]
    reverses = (qd[:-1] * qd[1:] <= 0) & (qd[1:] != 0) & (np.abs(np.diff(qd)) > _STILL)
    return reverses, _zeros(motion.t, qd, motion.qdd[:, 0])


def turning_points(motion: Motion) -> tuple[Array, Array]:
    """The times at which the first joint reverses, and its positions then."""
    reverses, when = _reversals(motion)
    i = np.flatnonzero(reverses)
    return when[i], _cubic(motion.t, motion.q[:, 0], motion.qd[:, 0], i, when[i])[0]


def _swing_time(motion: Motion) -> float:
    """The mean time between the reversals that go the way of the first."""
    reverses, when = _reversals(motion)
    way = np.sign(motion.qd[1:, 0])
    first = np.minimum(first_false(~reverses), length(way) - 1)
    alike = reverses & (way == way[first])
    swings = alike.sum() - 1
    last = np.where(alike, when, 0).max()
    return where(swings > 0, (last - when[first]) / np.maximum(swings, 1), np.nan)


def _turn_time(motion: Motion) -> float:
    half = (motion.q[:, 0] - motion.q[0, 0]) / 2  # its sine is zero after each whole turn
    y = np.sin(half)
    completed = (y[:-1] * y[1:] < 0) & (np.abs(half[1:]) > np.pi / 2)
    when = _zeros(motion.t, y, np.cos(half) * motion.qd[:, 0] / 2)
    turns = completed.sum()
    return where(turns > 0, np.where(completed, when, 0).max() / np.maximum(turns, 1), np.nan)


def measured_period(motion: Motion) -> float:
    """The mean time there and back or, failing that, for one turn. NaN if the run holds neither."""
    swing = _swing_time(motion)
    return where(np.isfinite(swing), swing, _turn_time(motion))


def flip_time(motion: Motion) -> float:
    """When any joint first passes the top, half a turn from hanging. Infinity if none does."""
    first = np.inf
    for joint in range(motion.q.shape[1]):
        half = motion.q[:, joint] / 2  # its cosine is zero at the top
        y = np.cos(half)
        when = _zeros(motion.t, y, -np.sin(half) * motion.qd[:, joint] / 2)
        passes = (y[:-1] * y[1:] < 0) & (np.abs(y[:-1]) > 1e-15)  # a release from the top is no flip
        first = np.minimum(first, np.where(passes, when, np.inf).min())
    return first


def slow_share(model: Model, q: Array, v: Array) -> float:
    """The part of a small swing's energy that is in the slow mode of two. The rest is in the fast one."""
    omega, shapes, M, _ = normal_modes(model)
    modal_masses = (shapes @ M * shapes).sum(axis=1)
    positions = shapes @ M @ q / modal_masses
    velocities = shapes @ M @ v / modal_masses
    energies = modal_masses * (velocities**2 + (omega * positions) ** 2) / 2
    return energies[0] / np.maximum(energies.sum(), _TINY)
