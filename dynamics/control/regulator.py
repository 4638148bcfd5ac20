"""Which feedback holds a mechanism at an equilibrium at the least cost? The linear quadratic regulator (LQR).

    ẋ = A x + B τ        τ = −K x minimises ∫ xᵀ Q x + R τᵀτ dt

K = Bᵀ P / R, where P solves Riccati's equation Aᵀ P + P A − P G P + Q = 0 with G = B Bᵀ / R. `balancing` solves it by
hand for two states. For more, the equation is turned into one for a step in time, and the horizon is doubled again and
again: Chu, Fan and Lin, "A structure-preserving doubling algorithm for continuous-time algebraic Riccati equations",
2005.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.control.trajectories import quintic
from dynamics.errors import InputError, require
from dynamics.integrators import iterate
from dynamics.linear.matrices import flat, solve, square
from dynamics.simulation import Drive
from dynamics.symbols import Parameter
from dynamics.tracing import Array, Expr, numeric, scalar

_DOUBLINGS = 50
FALLEN = np.pi / 2  # from the equilibrium: there the motors give up


def _rank(n: int, A: Expr, B: Expr) -> Expr:
    """Gram and Schmidt on B, A B, A² B and so on. Each new direction is made of unit length before A acts on it."""
    A, B = square(A, n), square(B, n)
    reached = ca.SX(n, n)  # it projects onto the directions found so far
    newest = ca.horzsplit(B / (ca.norm_fro(B) + 1e-100))
    for _ in range(n):
        for i, direction in enumerate(newest):
            rest = direction - reached @ direction
            rest -= reached @ rest  # twice, against rounding
            unit = ca.if_else(ca.norm_2(rest) > 1e-9, rest / ca.norm_2(rest), 0)
            reached += unit @ unit.T
            newest[i] = A @ unit / ca.norm_fro(A)
    return scalar(ca.floor(ca.trace(reached) + 0.5))


def controllable_rank(A: Array, B: Array) -> float:
    """The rank of [B, A B, A² B, …]: in how many directions of the state the motors can steer."""
    return numeric(_rank, len(A))(A.ravel(), B.ravel())


def uncontrollable(rank: float, states: int) -> InputError:
    message = f"the pair (A, B) is not controllable: the motors reach {rank:.0f} of its {states} states"
    return InputError(message, code="uncontrollable", rank=rank, states=states)


def _first_step(n: int, A: Expr, B: Expr, weights: Expr, R: Expr) -> Expr:
    """Cayley's transformation, with a γ that is larger than any eigenvalue of A."""
    A, B, Q, unit = square(A, n), square(B, n), ca.diag(weights), ca.SX.eye(n)
    G = B @ B.T / R
    gamma = 2 * ca.norm_fro(A) + 1
    inverse = solve(A - gamma * unit, unit)
    W = 2 * gamma * solve((A - gamma * unit).T + Q @ inverse @ G, unit)
    return flat(unit + W.T, inverse @ G @ W, W @ Q @ inverse)


def _double(n: int, k: Expr, x: Expr) -> Expr:
    A, G, P = (square(part, n) for part in ca.vertsplit(x, n * n))
    closed_A, closed_G = ca.horzsplit(solve(ca.SX.eye(n) + G @ P, ca.horzcat(A, G)), n)
    return flat(A @ closed_A, G + A @ closed_G @ A.T, P + A.T @ P @ closed_A)


def lqr(A: Array, B: Array, weights: Array, R: float) -> Array:
    """K, for a diagonal Q with these positive `weights`.

    >>> lqr(np.array([[0, 1], [0, 0]]), np.array([[0], [1]]), np.ones(2), 1).round(6)
    array([[1.      , 1.732051]])
    """
    n = len(A)
    rank = controllable_rank(A, B)
    require(rank == n, uncontrollable(rank, n))
    return gains(A, B, weights, R)


def gains(A: Array, B: Array, weights: Array, R: float) -> Array:
    """The same with no check. For a pair that is not controllable, they may not be finite."""
    n = len(A)
    first = numeric(_first_step, n)(A.ravel(), B.ravel(), weights, R)
    P = iterate(_double, (n,), first, _DOUBLINGS)[-1][2 * n * n :].reshape(n, n)
    return B.T @ P / R


@dataclass(frozen=True, eq=False)
class Regulator(Drive):
    """τ = −K (q − goal, q̇), within ±`limit`. It fades out as an angle nears `FALLEN`, where no linear model holds."""

    K: Parameter
    goal: tuple[float, ...]
    angles: tuple[bool, ...]
    can_fall: tuple[float, ...]  # 0.0 for a joint such as a turntable, which is as well off at any angle, and else 1.0
    limit: float

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        error = q - ca.vertcat(*self.goal)
        tilt = ca.SX(0)
        for i in np.flatnonzero(self.angles).tolist():
            error[i] = ca.atan2(ca.sin(error[i]), ca.cos(error[i]))
            tilt = ca.fmax(tilt, self.can_fall[i] * ca.fabs(error[i]))
        tau = -self.K @ ca.vertcat(error, v)
        return quintic(5 * (1 - tilt / FALLEN)) * ca.fmin(ca.fmax(tau, -self.limit), self.limit), z
