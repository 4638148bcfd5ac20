"""How fast does a small error grow? The largest Lyapunov exponent λ: errors grow like exp(λ t).

A twin shows it only until the gap is as large as the motion. A gap that stays infinitely small obeys u̇ = (∂f/∂x) u, and
can be followed for ever. Cost: two to three times that of the motion itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.equations import forward_dynamics
from dynamics.integrators import TOLERANCE, System, integrate
from dynamics.model import Model
from dynamics.simulation import Driven, Motion
from dynamics.tracing import Array, Expr

_TOLERANCE = 1e-9
_WORK_LIMIT = 1e8  # for each window


def _short_way(angle: Array) -> Array:
    return angle - 2 * np.pi * np.round(angle / (2 * np.pi))


def twin(model: Model, motion: Motion, offset: float, time_scale: float) -> tuple[Array, Array]:
    """The positions of a twin released with its first angle greater by `offset`, and its distance from `motion`.

    The distance is in radians, with speeds counted as the angle that they cover in `time_scale`. The twin's own errors
    need only be small beside the offset, which saves steps.
    """
    n, start = model.nv, np.r_[motion.q[0, 0] + offset, motion.q[0, 1:], motion.qd[0], 0.0, 0.0]
    x = integrate(Driven(model, None), start, motion.t, tolerance=max(TOLERANCE, 1e-4 * abs(offset)))
    q, qd = x[:, :n], x[:, n : 2 * n]
    return q, np.linalg.norm(np.c_[_short_way(q - motion.q), (qd - motion.qd) * time_scale], axis=1)


@dataclass(frozen=True)
class Stretching(System):
    """The state (q, v), the gap's direction u, and the logarithm of how far the gap has stretched."""

    model: Model

    def rate(self, t: Expr, x: Expr) -> Expr:
        n = self.model.nv
        state, u = ca.SX.sym("state", 2 * n), x[2 * n : 4 * n]
        f = ca.vertcat(state[n:], forward_dynamics(self.model, state[:n], state[n:], ca.SX(n, 1)))
        u_dot = ca.jtimes(f, state, u)
        growth = ca.dot(u, u_dot) / ca.dot(u, u)  # taken out of u̇, so that u keeps its length
        return ca.substitute(ca.vertcat(f, u_dot - growth * u, growth), state, x[: 2 * n])


def lyapunov_windows(model: Model, q0: ArrayLike, qd0: ArrayLike, window: float = 20.0) -> Iterator[float]:
    """The exponent in 1/s over each successive `window` of one endless run of a mechanism with revolute joints.

    The first window is left out, as u needs it to turn into the direction that grows fastest.
    """
    n, times = model.nv, np.array([0.0, window])
    x, settled = np.hstack([q0, qd0, np.full(2 * n, (2 * n) ** -0.5), 0.0]), False
    while True:
        x = integrate(Stretching(model), x, times, tolerance=_TOLERANCE, work_limit=_WORK_LIMIT)[-1]
        if settled:
            yield float(x[-1] / window)
        x, settled = np.r_[_short_way(x[:n]), x[n:-1], 0.0], True


class Estimate(NamedTuple):
    mean: float
    margin: float  # two standard errors of the mean, from ten blocks, because neighbouring windows are alike
    low: float  # 95% of single windows lie from `low` to `high`
    high: float
    chaotic: bool


def estimate(exponents: Array, window: float) -> Estimate:
    """What ten or more windows say together.

    A regular motion's errors still grow in proportion to t, which reads as ln(t) / t. Chaos must stand well above that.
    """
    blocks = [block.mean() for block in np.array_split(exponents, 10)]
    mean, margin = float(exponents.mean()), float(2 * np.std(blocks, ddof=1) / np.sqrt(len(blocks)))
    low, high = np.percentile(exponents, [2.5, 97.5]).tolist()
    total = window * len(exponents)
    return Estimate(mean, margin, low, high, bool(mean > 3 * np.log(total) / total))
