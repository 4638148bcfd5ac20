"""How should a robot move, so that its torques say the most? Along a Fourier series chosen for the purpose.

    q(t) = q₀ + Σₖ (aₖ sin kωt + bₖ cos kωt) / k

It is periodic and smooth, and its angles, speeds and accelerations are all linear in the coefficients, so the joint
limits are linear constraints. The confidence region's volume goes as det(Wᵀ Σ⁻¹ W)^(−1/2), which needs no measurement:
maximising that determinant is called D-optimal design.

Cost: each step of the search takes Y and its gradient at 60 moments, and one quadratic programme.
"""

from collections.abc import Callable
from dataclasses import dataclass

import casadi as ca
import numpy as np
from scipy.optimize import minimize

from dynamics.errors import InputError
from dynamics.identification.identifiability import BaseParameters, base_regressor, base_rows
from dynamics.model import Model
from dynamics.tracing import Array, Expr, numeric

PERIOD = 5.0  # s
HARMONICS = 5
MAX_JOINTS = 8  # for the search
_MOMENTS = 60


@dataclass(frozen=True, eq=False)
class MoveLimits:
    """For each joint: the middle of its range, how far it may go from there, and its top speed and acceleration."""

    centre: Array
    reach: Array
    speed: Array
    acceleration: Array

    @property
    def bounds(self) -> Array:
        return np.array([self.reach, self.speed, self.acceleration])


def _waves(t: Array) -> Array:
    """(3, times, terms): the constant, each sine and each cosine, then their first and second derivatives."""
    k = np.arange(1, HARMONICS + 1)
    w = 2 * np.pi / PERIOD * k
    turning = np.exp(1j * np.outer(t, w)) / k * ((1j * w) ** np.arange(3)[:, None])[:, None]
    constant = np.zeros((3, len(t), 1))
    constant[0] = 1
    return np.concatenate([constant, turning.imag, turning.real], axis=2)


_FINE = _waves(np.linspace(0, PERIOD, 1000, endpoint=False))


@dataclass(frozen=True, eq=False)
class Fourier:
    """A move: each joint's series, about the middle of its range."""

    centre: Array
    coefficients: Array  # (1 + 2 HARMONICS, joints)

    def sample(self, t: Array) -> tuple[Array, Array, Array]:
        q, qd, qdd = _waves(t) @ self.coefficients
        return self.centre + q, qd, qdd

    def scaled(self, factor: float | Array) -> "Fourier":
        return Fourier(self.centre, self.coefficients * factor)

    def usage(self, limits: MoveLimits) -> Array:
        """(3, joints): the peaks of travel, speed and acceleration, as fractions of their limits."""
        return np.abs(_FINE @ self.coefficients).max(axis=1) / limits.bounds

    def filling(self, limits: MoveLimits) -> "Fourier":
        """Each joint scaled until it just meets one of its limits."""
        return self.scaled(1 / self.usage(limits).max(axis=0))


def random_move(limits: MoveLimits, seed: int) -> Fourier:
    coefficients = np.random.default_rng(seed).normal(size=(1 + 2 * HARMONICS, len(limits.centre)))
    coefficients[0] = 0
    return Fourier(limits.centre, coefficients).filling(limits)


def slow_sine(limits: MoveLimits) -> Fourier:
    """What one tries first: every joint to and fro, once a period, each a little behind the one before."""
    phases = 0.4 * np.arange(len(limits.centre))
    coefficients = np.zeros((1 + 2 * HARMONICS, len(phases)))
    coefficients[1], coefficients[1 + HARMONICS] = np.cos(phases), -np.sin(phases)
    return Fourier(limits.centre, coefficients).filling(limits)


def _slope(model: Model, columns: tuple[int, ...], q: Expr, v: Expr, a: Expr, G: Expr) -> Expr:
    """The gradient of Σ G ∘ Y with respect to (q, v, a)."""
    Y = base_regressor(model, columns, False, q, v, a)
    return ca.gradient(ca.dot(ca.densify(ca.vec(Y.T)), G), ca.vertcat(q, v, a))


def optimise(
    model: Model,
    base: BaseParameters,
    limits: MoveLimits,
    noise: Array,
    start: Fourier,
    steps: int = 40,
    progress: Callable[[float], object] = lambda done: None,
) -> Fourier:
    """A move within the limits that pins down the inertial base parameters, when each joint's torque has this noise."""
    if model.nv > MAX_JOINTS:
        message = f"a move is optimised for up to {MAX_JOINTS} joints, and this mechanism has {model.nv}"
        raise InputError(message, code="too_many_to_optimise", limit=MAX_JOINTS, count=model.nv)
    waves = _waves(np.linspace(0, PERIOD, _MOMENTS, endpoint=False))
    slope, units = numeric(_slope, model, tuple(base.columns.tolist())), np.outer(noise, base.scales)

    def cost(x: Array) -> tuple[float, Array]:
        """−log det of the information per parameter, and its gradient. x holds the coefficients in units of reach."""
        q, v, a = waves @ (x.reshape(-1, model.nv) * limits.reach)
        W = base_rows(model, base, limits.centre + q, v, a) / units
        flat = W.reshape(-1, len(base))
        information = flat.T @ flat
        information += 1e-12 * np.trace(information) * np.eye(len(base))
        G = 2 * W @ np.linalg.inv(information) / units
        by_state = slope(limits.centre + q, v, a, G.reshape(_MOMENTS, -1)).reshape(_MOMENTS, 3, -1)
        gradient = np.einsum("dtk,tdj->kj", waves, by_state) * limits.reach
        return -np.linalg.slogdet(information)[1] / len(base), -gradient.ravel() / len(base)

    A = np.vstack([np.kron(wave, np.diag(limits.reach / top)) for wave, top in zip(waves, limits.bounds, strict=True)])
    A = np.vstack([A, -A])
    within, done = {"type": "ineq", "fun": lambda x: 1 - A @ x, "jac": lambda x: -A}, iter(range(1, steps + 2))
    found = minimize(
        cost,
        (start.coefficients / limits.reach).ravel(),
        jac=True,
        method="SLSQP",
        constraints=within,
        options={"maxiter": steps, "ftol": 1e-4},
        callback=lambda x: progress(min(next(done) / steps, 1)),
    )
    # The limits held at the 60 moments. Scaling makes them hold in between too.
    return Fourier(limits.centre, found.x.reshape(-1, model.nv) * limits.reach).filling(limits)
