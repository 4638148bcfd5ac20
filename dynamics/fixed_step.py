"""What happens if every step has the same length h? Three methods that are written by hand, with their faults.

Each reduces M q̈ + C q̇ + G = τ to first order, ẋ = f(x) with x = (q, v), and takes one step.

    method                evaluations of f    error at a given time    an undamped swing's energy
    explicit Euler        1                   ∝ h                      grows
    semi-implicit Euler   1                   ∝ h                      wobbles; with constant M it does not drift
    RK4                   4                   ∝ h⁴                     leaks very slowly
"""

from collections.abc import Callable

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.integrators import iterate
from dynamics.model import Model
from dynamics.simulation import Drive, Driven, Motion, motion_of, simulate
from dynamics.tracing import Array, Expr, first_false, indices, whole

BLOWN_UP = 1e9
Rate = Callable[[Expr, Expr], Expr]  # ẋ = f(t, x)


def euler(f: Rate, t: Expr, x: Expr, h: Expr, nq: int) -> Expr:
    """Follow the slope at the start of the step."""
    return x + h * f(t, x)


def semi_implicit(f: Rate, t: Expr, x: Expr, h: Expr, nq: int) -> Expr:
    """Update the speeds first, then move the `nq` positions with the new speeds."""
    q, speeds = x[:nq], (x + h * f(t, x))[nq:]
    return ca.vertcat(q + h * f(t, ca.vertcat(q, speeds))[:nq], speeds)


def rk4(f: Rate, t: Expr, x: Expr, h: Expr, nq: int) -> Expr:
    """Average four slopes: at the start, twice in the middle, and at the end."""
    k1 = f(t, x)
    k2 = f(t + h / 2, x + h / 2 * k1)
    k3 = f(t + h / 2, x + h / 2 * k2)
    k4 = f(t + h, x + h * k3)
    return x + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)


METHODS = {"euler": euler, "semi_implicit": semi_implicit, "rk4": rk4}


def _advance(system: Driven, method: str, h: Expr, k: Expr, x: Expr) -> Expr:
    return METHODS[method](system.rate, k * h, x, h, system.model.nq)


def march(
    model: Model,
    q0: ArrayLike,
    qd0: ArrayLike,
    duration: float,
    drive: Drive | None = None,
    *,
    method: str,
    h: float,
    every: int = 1,
) -> Motion:
    """Like `simulate`, in the whole number of steps nearest to `duration`, of which one in `every` is kept.

    Nothing corrects the result. A run that blows up ends there.
    """
    system = Driven(model, drive)
    steps = np.maximum(whole(duration / h), 1)
    x = iterate(_advance, (system, method, 1.0 * h), system.layout.start(q=q0, v=qd0), steps)
    last = first_false((np.abs(x) < BLOWN_UP).all(axis=1)) - 1
    intervals = whole(np.ceil(last / every))
    kept = np.minimum(every * indices(intervals + 1), last)
    return motion_of(system, kept * h, x[kept])


def convergence(
    model: Model, q0: ArrayLike, qd0: ArrayLike, duration: float, method: str
) -> tuple[Array, Array, float]:
    """Step sizes, the error in the final state with each, and the order: their slope on log axes for small steps."""
    counts = 2 ** np.arange(4, 12)
    exact = simulate(model, q0, qd0, duration, rate=200 / duration)
    runs = [march(model, q0, qd0, duration, method=method, h=duration / n, every=n) for n in counts.tolist()]
    errors = np.array([np.linalg.norm(np.r_[run.q[-1] - exact.q[-1], run.qd[-1] - exact.qd[-1]]) for run in runs])
    return duration / counts, errors, float(np.log2(errors[-3] / errors[-2]))
