"""Will a control loop hold, and what does it look like when it does not?

Near a pose at rest, a small error x obeys ẋ = A x. It grows if an eigenvalue of A has a positive real part.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.crba import crba
from dynamics.equations import inverse_dynamics
from dynamics.integrators import integrate
from dynamics.linear.matrices import eigenvalues
from dynamics.model import Model
from dynamics.simulation import Drive, Driven, Motion, motion_of
from dynamics.tracing import Array, Expr, as_array, length, numeric


def _linearised(model: Model, drive: Drive, x: Expr) -> Expr:
    n = model.nv
    q, v, z = ca.vertsplit(x, [0, n, 2 * n, x.shape[0]])
    tau, z_rate = drive.command(ca.SX(0), q, v, z)
    surplus = ca.jacobian(tau - inverse_dynamics(model, q, v, ca.SX(n, 1)), x)
    return ca.vertcat(ca.jacobian(v, x), ca.solve(crba(model, q), surplus), ca.jacobian(z_rate, x))


def growth_rate(model: Model, drive: Drive, q: ArrayLike, z: Sequence[float] = ()) -> float:
    """The largest real part, in 1/s, for a drive that holds the pose q. Any steady sag from that pose is ignored."""
    A = numeric(_linearised, model, drive)(np.hstack([as_array(q), np.zeros(model.nv), z]))
    return eigenvalues(A)[0][0]


@dataclass(frozen=True, kw_only=True)
class _Guarded(Driven):
    """It stops at the first sample at which a joint is too fast."""

    top_speed: float
    spacing: float  # of the samples

    def stop(self, t: Expr, x: Expr) -> Expr:
        v = self.layout.split(x)["v"]
        too_fast = ca.norm_inf(v) > self.top_speed
        at_sample = ca.fabs(ca.remainder(t, self.spacing)) < 1e-9 * self.spacing
        return ca.logic_or(ca.logic_and(too_fast, at_sample), super().stop(t, x))


def simulate_until_runaway(
    model: Model, drive: Drive, start: ArrayLike, t: Array, top_speed: float, breaks: Sequence[float] = ()
) -> Motion:
    """Like `simulate` from `start` = (q, v, z), but the run ends early once a joint passes `top_speed`."""
    q, v, z = np.split(as_array(start), [model.nq, model.nq + model.nv])
    system = _Guarded(model, drive, z.size, top_speed=top_speed, spacing=t[1])
    reached, x, _ = integrate(system, system.layout.start(q=q, v=v, z=z), t, breaks=breaks, stiff=True)
    return motion_of(system, reached if model.loops else t[: length(x)], x)
