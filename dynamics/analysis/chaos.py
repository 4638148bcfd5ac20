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
from dynamics.integrators import TOLERANCE, integrate
from dynamics.model import Model
from dynamics.simulation import Driven, Motion
from dynamics.state import Layout, System
from dynamics.tracing import Array, Expr

_TOLERANCE = 1e-9
_WORK_LIMIT = 1e8  # for each window


def _short_way(angle: Array) -> Array:
    return angle - 2 * np.pi * np.round(angle / (2 * np.pi))


def distance(motion: Motion, q: Array, qd: Array, time_scale: float) -> Array:
    """From a motion to other states, in radians. A speed counts as the angle that it covers in `time_scale`."""
    angle_gap = _short_way(q - motion.q)
    velocity_gap = (qd - motion.qd) * time_scale
    return np.linalg.norm(np.hstack([angle_gap, velocity_gap]), axis=1)


def twin(model: Model, motion: Motion, offset: float, time_scale: float) -> tuple[Array, Array]:
    """The positions of a twin released with its first angle greater by `offset`, and its distance from `motion`.

    The twin's own errors need only be small beside the offset, which saves steps.
    """
    system = Driven(model, None)
    nudge = offset * np.eye(model.nq)[0]
    start = system.layout.start(q=motion.q[0] + nudge, v=motion.qd[0])
    x = integrate(system, start, motion.t, tolerance=np.maximum(TOLERANCE, 1e-4 * abs(offset))).x
    parts = system.layout.split(x)
    return parts["q"], distance(motion, parts["q"], parts["v"], time_scale)


@dataclass(frozen=True)
class Stretching(System):
    """The state (q, v), the gap's direction u, and the logarithm of how far the gap has stretched."""

    model: Model

    @property
    def layout(self) -> Layout:
        n = self.model.nv
        return Layout(q=n, v=n, u=2 * n, log_stretch=None)

    def rate(self, t: Expr, x: Expr) -> Expr:
        now = self.layout.split(x)
        q, v, u = now["q"], now["v"], now["u"]
        a = forward_dynamics(self.model, q, v, ca.SX(self.model.nv, 1))
        u_dot = ca.jtimes(ca.vertcat(v, a), ca.vertcat(q, v), u)
        growth = ca.dot(u, u_dot) / ca.dot(u, u)  # taken out of u̇, so that u keeps its length
        return self.layout.join(q=v, v=a, u=u_dot - growth * u, log_stretch=growth)


def lyapunov_windows(model: Model, q0: ArrayLike, qd0: ArrayLike, window: float = 20.0) -> Iterator[float]:
    """The exponent in 1/s over each successive `window` of one endless run of a mechanism with revolute joints.

    The first window is left out, as u needs it to turn into the direction that grows fastest.
    """
    system = Stretching(model)
    times = np.array([0.0, window])
    start = system.layout.start(q=q0, v=qd0, u=(2 * model.nv) ** -0.5)
    settled = False
    while True:
        x = integrate(system, start, times, tolerance=_TOLERANCE, work_limit=_WORK_LIMIT).x
        end = system.layout.split(x[-1])
        if settled:
            yield float(end["log_stretch"] / window)
        start = system.layout.start(q=_short_way(end["q"]), v=end["v"], u=end["u"])
        settled = True


class LyapunovEstimate(NamedTuple):
    mean: float
    margin: float  # two standard errors of the mean, from ten blocks, because neighbouring windows are alike
    low: float  # 95% of single windows lie from `low` to `high`
    high: float
    chaotic: bool


def estimate(exponents: Array, window: float) -> LyapunovEstimate:
    """What ten or more windows say together.

    A regular motion's errors still grow in proportion to t, which reads as ln(t) / t. Chaos must stand well above that.
    """
    blocks = [block.mean() for block in np.array_split(exponents, 10)]
    mean, margin = float(exponents.mean()), float(2 * np.std(blocks, ddof=1) / np.sqrt(len(blocks)))
    low, high = np.percentile(exponents, [2.5, 97.5]).tolist()
    total = window * len(exponents)
    return LyapunovEstimate(mean, margin, low, high, bool(mean > 3 * np.log(total) / total))
