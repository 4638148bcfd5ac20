"""How long does a swing take? By linear theory, by the elliptic integral, and by timing a run.

Near a stable rest, M q̈ + K q = 0 with K = ∂G/∂q. Its solutions are the normal modes, K a = ω² M a.
A single pendulum, whose one mode has the frequency ω, obeys θ̈ = −ω² sin θ at any amplitude.
"""

from typing import NamedTuple

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicHermiteSpline
from scipy.linalg import eigh
from scipy.special import ellipk

from dynamics.crba import crba
from dynamics.energy import potential_energy
from dynamics.model import Model
from dynamics.simulation import Motion
from dynamics.tracing import Array, Expr, matrix, numeric

_STILL = 1e-7  # rad/s: slower than this, a change of direction is the integrator's noise


class Modes(NamedTuple):
    omega: Array  # rad/s, slowest first
    shapes: Array  # a row for each mode, scaled so that the first coordinate is 1
    M: Array
    K: Array


def _linearised(model: Model, q: Expr) -> dict[str, Expr]:
    return {"M": matrix(crba(model, q)), "K": matrix(ca.hessian(potential_energy(model, q), q)[0])}


def normal_modes(model: Model) -> Modes:
    """Small undamped swings about q = 0, which must be a stable rest."""
    at_rest = numeric(_linearised, model)(np.zeros(model.nq))
    squares, shapes = eigh(at_rest["K"], at_rest["M"])
    return Modes(np.sqrt(squares), (shapes / shapes[0]).T, **at_rest)


def energy_ratio(omega: float, theta0: ArrayLike, speed0: ArrayLike = 0.0) -> Array:
    """A pendulum's energy over what it takes to reach the top. The separatrix is at 1."""
    return np.sin(np.divide(theta0, 2)) ** 2 + np.divide(speed0, 2 * omega) ** 2


def exact_period(omega: float, theta0: ArrayLike, speed0: ArrayLike = 0.0) -> Array:
    """An undamped pendulum's period, 4 K(k²) / ω; or, if it goes over the top, its time for one turn.

    >>> round(float(exact_period(1.0, np.pi / 2) / (2 * np.pi)), 4)
    1.1803
    """
    k2 = energy_ratio(omega, theta0, speed0)
    over = np.maximum(k2, 1)
    return np.where(k2 <= 1, 4 * ellipk(k2), 2 * ellipk(1 / over) / np.sqrt(over)) / omega


def orbit(omega: float, ratio: float, points: int = 61) -> tuple[Array, Array]:
    """The closed curve (θ, θ̇) of an undamped pendulum with this `energy_ratio`, for θ within ±π."""
    theta = 2 * np.arcsin(np.sqrt(min(ratio, 1))) * np.sin(np.linspace(-np.pi / 2, np.pi / 2, points))
    speed = 2 * omega * np.sqrt(np.maximum(ratio - np.sin(theta / 2) ** 2, 0))
    return np.r_[theta, theta[::-1]], np.r_[speed, -speed[::-1]]


def linear_swing(omega: float, c: float, x0: float, v0: float, t: Array) -> Array:
    """The solution of ẍ + c ẋ + ω² x = 0. With complex roots, one formula holds for any damping.

    It is written round the slower root, so that nothing overflows however heavy the damping.
    """
    gap = np.sqrt(complex(c**2 - 4 * omega**2))  # between the roots
    slow = (gap - c) / 2
    blend = -np.expm1(-gap * t) / gap if gap else t
    return (np.exp(slow * t) * (x0 + (v0 - slow * x0) * blend)).real


def envelope(omega: float, c: float, x0: float, v0: float, t: Array) -> Array:
    """The curve that an underdamped `linear_swing` touches once each half swing."""
    return np.hypot(x0, (v0 + c * x0 / 2) / np.sqrt(omega**2 - c**2 / 4)) * np.exp(-c * t / 2)


def _zeros(t: Array, y: Array, slope: Array, crossed: Array) -> Array:
    """When y is zero within each `crossed` interval: a straight line's guess, then Newton's method on a cubic."""
    i, curve = np.flatnonzero(crossed), CubicHermiteSpline(t, y, slope)
    when = t[i] + (t[i + 1] - t[i]) * y[i] / (y[i] - y[i + 1])
    for _ in range(2):
        when = np.clip(when - curve(when) / curve(when, 1), t[i], t[i + 1])
    return when


def turning_points(motion: Motion, joint: int = 0) -> tuple[Array, Array]:
    """The times at which a joint reverses, and its positions then. A release from rest is the first."""
    t, q, qd = motion.t, motion.q[:, joint], motion.qd[:, joint]
    crossed = (qd[:-1] * qd[1:] <= 0) & (qd[1:] != 0) & (np.abs(np.diff(qd)) > _STILL)
    when = _zeros(t, qd, motion.qdd[:, joint], crossed)
    return when, CubicHermiteSpline(t, q, qd)(when)


def measured_period(motion: Motion, joint: int = 0) -> float | None:
    """The mean time there and back or, failing that, for one turn. None if the run holds neither."""
    when = turning_points(motion, joint)[0][::2]
    if len(when) > 1:
        return float(np.diff(when).mean())
    half = (motion.q[:, joint] - motion.q[0, joint]) / 2  # its sine is zero after each whole turn
    y = np.sin(half)
    crossed = (y[:-1] * y[1:] < 0) & (np.abs(half[1:]) > np.pi / 2)
    when = _zeros(motion.t, y, np.cos(half) * motion.qd[:, joint] / 2, crossed)
    return float(when[-1] / len(when)) if len(when) else None
