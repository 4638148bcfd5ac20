"""How does a constrained mechanism move over time?

`simulate_constrained` is the accurate answer: error-controlled steps, each projected back onto the constraints.
`simulate_coarse` takes plain fixed steps, to show the drift and what its two remedies do.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.constraints.assembly import without_redundancy
from dynamics.constraints.mechanism import ConstrainedMechanism, forms
from dynamics.constraints.multipliers import accelerate, margin, motor_torque, project
from dynamics.crba import crba
from dynamics.energy import Balance
from dynamics.equations import gravity_torque, velocity_torque
from dynamics.errors import InputError
from dynamics.forces import element_force
from dynamics.integrators import integrate, iterate
from dynamics.kinematics import position_rate
from dynamics.simulation import Motion, powers, sample_of
from dynamics.state import Layout, System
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


def _solved(mechanism: ConstrainedMechanism, t: Expr, q: Expr, v: Expr, alpha: Expr) -> tuple[Expr, ...]:
    """a, λ, the motors' torques, and the forces of the joints that the constraints stand for."""
    c = forms(mechanism, t, q, v)
    a, lam = accelerate(mechanism, t, q, v, alpha)
    from_drivers = c.phi_q.T @ (c.driver * lam)
    from_joints = c.phi_q.T @ ((1 - c.driver) * lam)
    return a, lam, motor_torque(mechanism) + from_drivers, from_joints


def _layout(mechanism: ConstrainedMechanism) -> Layout:
    return Layout(q=mechanism.model.nq, v=mechanism.model.nv, work=None, losses=None)


def _rates(mechanism: ConstrainedMechanism, t: Expr, q: Expr, v: Expr, alpha: Parameter = 0) -> dict[str, Expr]:
    """Of each part of the state. The joints' forces are not booked, so the balance checks that they do no work."""
    model = mechanism.model
    a, _, tau, _ = _solved(mechanism, t, q, v, alpha)
    return {"q": position_rate(model, q, v), "v": a, **powers(model, q, v, a, tau)}


@dataclass(frozen=True)
class _Projected(System):
    """It stops near a dead point. Integrating `nearness`, ∫dt/margin, shortens the steps so that none jumps across."""

    mechanism: ConstrainedMechanism

    @property
    def layout(self) -> Layout:
        return Layout(**_layout(self.mechanism).sizes, nearness=None)

    def rate(self, t: Expr, x: Expr) -> Expr:
        now = self.layout.split(x)
        rates = _rates(self.mechanism, t, now["q"], now["v"])
        return self.layout.join(**rates, nearness=1 / margin(self.mechanism, t, now["q"]))

    def project(self, t: Expr, x: Expr) -> Expr:
        now = self.layout.split(x)
        now["q"], now["v"] = project(self.mechanism, t, now["q"], now["v"], 1)
        return self.layout.join(**now)

    def stop(self, t: Expr, x: Expr) -> Expr:
        return margin(self.mechanism, t, self.layout.split(x)["q"]) < LEAST_MARGIN


def _sample(mechanism: ConstrainedMechanism, alpha: Expr, t: Expr, q: Expr, v: Expr) -> dict[str, Expr]:
    model = mechanism.model
    c = forms(mechanism, t, q, v, every_row=True)
    a, lam, tau, constraint = _solved(mechanism, t, q, v, alpha)
    return sample_of(model, q, v, a, tau) | {
        "lam": lam,
        "phi": c.phi,
        "phi_dot": c.phi_dot,
        "phi_q": matrix(c.phi_q),
        "inertial": crba(model, q) @ a,
        "velocity": velocity_torque(model, q, v),
        "gravity": gravity_torque(model, q),
        "applied": tau + element_force(model, q, v),
        "constraint": constraint,
    }


def _motion(
    mechanism: ConstrainedMechanism, t: Array, parts: dict[str, Array], alpha: float = 0.0, dead: bool = False
) -> ConstrainedMotion:
    rows = numeric(_sample, mechanism, alpha)(t[:, None], parts["q"], parts["v"])
    lam = rows["lam"]
    if mechanism.redundant:
        force = np.einsum("nij,ni->nj", np.delete(rows["phi_q"], mechanism.redundant, axis=1), lam)
        lam = np.einsum("nji,nj->ni", np.linalg.pinv(rows["phi_q"], rcond=1e-7), force)
    terms = {name: rows[name] for name in ("inertial", "velocity", "gravity", "applied", "constraint")}
    states = {name: rows[name] for name in ("q", "qd", "qdd", "tau", "phi", "phi_dot")}
    balance = Balance(rows["T"], rows["V"], parts["work"], parts["losses"])
    return ConstrainedMotion(t, balance=balance, lam=lam, terms=terms, dead_point=dead, **states)


def simulate_constrained(
    mechanism: ConstrainedMechanism, q0: ArrayLike, v0: ArrayLike, times: Array
) -> ConstrainedMotion:
    """From an assembled state, at evenly spaced `times` from zero."""
    mechanism = without_redundancy(mechanism, q0)
    singular = InputError("the mechanism starts at a dead point, where Φ_q loses rank", code="dead_start")
    if not numeric(margin, mechanism)(0.0, q0)[0] >= LEAST_MARGIN:
        raise singular
    system = _Projected(mechanism)
    t, x, stopped = integrate(system, system.layout.start(q=q0, v=v0), times)
    motion = _motion(mechanism, t, system.layout.split(x), dead=stopped)
    if mechanism.redundant and np.abs(motion.phi).max() > 1e-6:  # a row left out was redundant at the start only
        raise singular
    return motion


def _euler(mechanism: ConstrainedMechanism, h: Expr, alpha: Expr, projection: bool, k: Expr, x: Expr) -> Expr:
    """Semi-implicit: the velocities first, then the positions with the new velocities."""
    layout = _layout(mechanism)
    now = layout.split(x)
    rates = _rates(mechanism, k * h, now["q"], now["v"], alpha)
    new = layout.split(x + h * layout.join(**rates))
    new["q"] = now["q"] + h * position_rate(mechanism.model, now["q"], new["v"])
    if projection:
        new["q"], new["v"] = project(mechanism, (k + 1) * h, new["q"], new["v"], 3)
    return layout.join(**new)


def _gap(mechanism: ConstrainedMechanism, t: Expr, x: Expr) -> Expr:
    now = _layout(mechanism).split(x)
    return scalar(ca.norm_2(forms(mechanism, t, now["q"], now["v"], every_row=True).phi))


def simulate_coarse(
    mechanism: ConstrainedMechanism,
    q0: ArrayLike,
    v0: ArrayLike,
    times: Array,
    step: float,
    correction: str,
    alpha: float = 10.0,
) -> ConstrainedMotion:
    """Semi-implicit Euler, with one of `CORRECTIONS`. `times` are whole numbers of steps apart.

    Drift is the result to show, so nothing is refused: a run that comes apart ends early.
    """
    mechanism = without_redundancy(mechanism, q0)
    layout = _layout(mechanism)
    alpha = float(alpha) if correction == "baumgarte" else 0.0
    counts = np.round(times / step).astype(int)
    settings = (mechanism, float(step), alpha, correction == "projection")
    x = iterate(_euler, settings, layout.start(q=q0, v=v0), counts[-1])[counts]
    sound = (numeric(_gap, mechanism)(times[:, None], x) < BROKEN) & (np.abs(x) < 1e6).all(axis=1)
    kept = np.logical_and.accumulate(sound)
    return _motion(mechanism, times[kept], layout.split(x[kept]), alpha)
