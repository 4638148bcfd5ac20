"""How does a constrained mechanism move over time?

`simulate_constrained` is the accurate answer: error-controlled steps, each projected back onto the constraints.
`simulate_coarse` takes plain fixed steps, to show the drift and what its two remedies do.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.assembly import without_redundancy
from dynamics.constraints import Mechanism, forms
from dynamics.crba import crba
from dynamics.energy import Balance, kinetic_energy, potential_energy
from dynamics.equations import gravity_torque, velocity_torque
from dynamics.errors import InputError
from dynamics.forces import element_force
from dynamics.integrators import System, integrate, iterate
from dynamics.kinematics import position_rate
from dynamics.multipliers import accelerate, margin, motor_torque, project
from dynamics.simulation import Motion, powers
from dynamics.symbols import Parameter
from dynamics.tracing import Array, Expr, matrix, numeric, scalar

CORRECTIONS = ("none", "baumgarte", "projection")
LEAST_MARGIN = 0.01  # a run ends when it comes this near to a dead point
BROKEN = 1.0  # the |Φ| at which a coarse run has come apart


@dataclass(frozen=True, eq=False)
class ConstrainedMotion(Motion):
    """A run, with its constraints. `tau` is what the motors give, drivers included.

    `lam` is λ; where redundant constraints allow many, it is the smallest.
    `terms` are those of inertial + velocity + gravity = applied + constraint, with the drivers under applied.
    """

    lam: Array
    phi: Array
    phi_dot: Array
    terms: dict[str, Array]
    dead_point: bool  # it ended early, at t[-1]


def _solved(mechanism: Mechanism, t: Expr, q: Expr, v: Expr, alpha: Expr) -> tuple[Expr, ...]:
    """a, λ, the motors' torques, and the forces of the joints that the constraints stand for."""
    c, (a, lam) = forms(mechanism, t, q, v), accelerate(mechanism, t, q, v, alpha)
    return a, lam, motor_torque(mechanism) + c.phi_q.T @ (c.driver * lam), c.phi_q.T @ ((1 - c.driver) * lam)


def _rate(mechanism: Mechanism, t: Expr, x: Expr, alpha: Parameter = 0) -> Expr:
    """Of x = (q, v, work, losses). The joints' forces are not booked, so the balance checks that they do no work."""
    model = mechanism.model
    q, v = _split(mechanism, x)
    a, _, tau, _ = _solved(mechanism, t, q, v, alpha)
    return ca.vertcat(position_rate(model, q, v), a, *powers(model, q, v, tau).values())


def _split(mechanism: Mechanism, x: Expr) -> tuple[Expr, Expr]:
    nq, nv = mechanism.model.nq, mechanism.model.nv
    return x[:nq], x[nq : nq + nv]


def _projected(mechanism: Mechanism, t: Expr, x: Expr, iterations: int) -> Expr:
    q, v = project(mechanism, t, *_split(mechanism, x), iterations)
    return ca.vertcat(q, v, x[q.shape[0] + v.shape[0] :])


@dataclass(frozen=True)
class _Projected(System):
    """x = (q, v, work, losses, ∫dt/margin, the time of a dead point or else 0).

    The integral makes the steps shorten near a dead point, so that none jumps across. Once there, nothing moves.
    """

    mechanism: Mechanism

    def rate(self, t: Expr, x: Expr) -> Expr:
        nearness = 1 / margin(self.mechanism, t, _split(self.mechanism, x)[0])
        return ca.if_else(x[-1] > 0, 0, ca.vertcat(_rate(self.mechanism, t, x), nearness, 0))

    def project(self, t: Expr, x: Expr) -> Expr:
        dead = margin(self.mechanism, t, _split(self.mechanism, x)[0]) < LEAST_MARGIN
        return ca.if_else(x[-1] > 0, x, ca.vertcat(_projected(self.mechanism, t, x, 1)[:-1], dead * t))


def _sample(mechanism: Mechanism, alpha: Expr, t: Expr, x: Expr) -> dict[str, Expr]:
    model, (q, v) = mechanism.model, _split(mechanism, x)
    c, (a, lam, tau, constraint) = forms(mechanism, t, q, v, every_row=True), _solved(mechanism, t, q, v, alpha)
    return {
        **{"q": q, "qd": v, "qdd": a, "tau": tau, "lam": lam},
        **{"phi": c.phi, "phi_dot": c.phi_dot, "phi_q": matrix(c.phi_q)},
        **{"T": scalar(kinetic_energy(model, q, v)), "V": scalar(potential_energy(model, q))},
        "inertial": crba(model, q) @ a,
        "velocity": velocity_torque(model, q, v),
        "gravity": gravity_torque(model, q),
        "applied": tau + element_force(model, q, v),
        "constraint": constraint,
    }


def _motion(mechanism: Mechanism, t: Array, x: Array, alpha: float = 0.0, dead: bool = False) -> ConstrainedMotion:
    rows = numeric(_sample, mechanism, alpha)(t[:, None], x)
    lam = rows["lam"]
    if mechanism.redundant:
        force = np.einsum("nij,ni->nj", np.delete(rows["phi_q"], mechanism.redundant, axis=1), lam)
        lam = np.einsum("nji,nj->ni", np.linalg.pinv(rows["phi_q"], rcond=1e-7), force)
    terms = {name: rows[name] for name in ("inertial", "velocity", "gravity", "applied", "constraint")}
    states = {name: rows[name] for name in ("q", "qd", "qdd", "tau", "phi", "phi_dot")}
    balance = Balance(rows["T"], rows["V"], x[:, -2], x[:, -1])
    return ConstrainedMotion(t, balance=balance, lam=lam, terms=terms, dead_point=dead, **states)


def simulate_constrained(mechanism: Mechanism, q0: ArrayLike, v0: ArrayLike, times: Array) -> ConstrainedMotion:
    """From an assembled state, at evenly spaced `times` from zero."""
    mechanism = without_redundancy(mechanism, q0)
    singular = InputError("the mechanism starts at a dead point, where Φ_q loses rank", code="dead_start")
    if not numeric(margin, mechanism)(0.0, q0)[0] >= LEAST_MARGIN:
        raise singular
    x = integrate(_Projected(mechanism), np.hstack([q0, v0, np.zeros(4)]), times)
    if end := x[-1, -1]:
        times = np.r_[times[times < end - 1e-9], end]
        x = np.vstack([x[: len(times) - 1], x[-1]])
    motion = _motion(mechanism, times, x[:, :-2], dead=bool(end))
    if mechanism.redundant and np.abs(motion.phi).max() > 1e-6:  # a row left out was redundant at the start only
        raise singular
    return motion


def _euler(mechanism: Mechanism, h: Expr, alpha: Expr, projection: bool, k: Expr, x: Expr) -> Expr:
    """Semi-implicit: the speeds first, then the positions with the new speeds."""
    q, _ = _split(mechanism, x)
    x = x + h * _rate(mechanism, k * h, x, alpha)
    x[: q.shape[0]] = q + h * position_rate(mechanism.model, q, _split(mechanism, x)[1])
    return _projected(mechanism, (k + 1) * h, x, 3) if projection else x


def _gap(mechanism: Mechanism, t: Expr, x: Expr) -> Expr:
    return scalar(ca.norm_2(forms(mechanism, t, *_split(mechanism, x), every_row=True).phi))


def simulate_coarse(
    mechanism: Mechanism, q0: ArrayLike, v0: ArrayLike, times: Array, step: float, correction: str, alpha: float = 10.0
) -> ConstrainedMotion:
    """Semi-implicit Euler, with one of `CORRECTIONS`. `times` are whole numbers of steps apart.

    Drift is the result to show, so nothing is refused: a run that comes apart ends early.
    """
    mechanism, alpha = without_redundancy(mechanism, q0), float(alpha if correction == "baumgarte" else 0)
    counts = np.round(times / step).astype(int)
    settings = (mechanism, float(step), alpha, correction == "projection")
    x = iterate(_euler, settings, np.hstack([q0, v0, 0.0, 0.0]), counts[-1])[counts]
    sound = (numeric(_gap, mechanism)(times[:, None], x) < BROKEN) & (np.abs(x) < 1e6).all(axis=1)
    kept = np.logical_and.accumulate(sound)
    return _motion(mechanism, times[kept], x[kept], alpha)
