"""How much energy does a mechanism hold, and does a run account for all of it?"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.kinematics import poses, velocities
from dynamics.model import Model
from dynamics.tracing import Array, Expr, as_array

ENERGY_FLOOR = 1e-3  # J: the smallest scale that a residual is measured against, for runs in which nothing moves


def kinetic_energy(model: Model, q: Expr, v: Expr) -> Expr:
    """T = Σ ½ Vᵀ I V, with the motors' rotors."""
    twice_T = ca.SX(0)
    for body, V, v_joint in zip(model.bodies, velocities(model, q, v), model.split_rates(q, v), strict=True):
        momentum = body.inertia.times(V)
        twice_T += ca.dot(V, momentum) + body.rotor * ca.sumsqr(v_joint)
    return twice_T / 2


def gravity_energy(model: Model, q: Expr) -> Expr:
    """V = −Σ m g·r, which is zero at the height of the world's origin."""
    V = ca.SX(0)
    for body, X_WB in zip(model.bodies, poses(model, q), strict=True):
        centre = X_WB.point(body.inertia.com)
        V -= body.inertia.mass * ca.dot(model.gravity, centre)
    return V


def potential_energy(model: Model, q: Expr) -> Expr:
    """Gravity's, and what the springs store."""
    stored = sum(element.potential(model, q) for element in model.elements)
    return gravity_energy(model, q) + stored


@dataclass(frozen=True, eq=False)
class Balance:
    """The books of a run, a sample a row: change in energy = work in − losses.

    Work and losses are integrated from their powers, never inferred from the energy, so the residual is a real check.
    """

    kinetic: Array
    potential: Array
    work: Array
    losses: Array

    @property
    def total(self) -> Array:
        return self.kinetic + self.potential

    @property
    def residual(self) -> Array:
        return self.total - self.total[0] - self.work + self.losses

    @property
    def scale(self) -> float:
        """The largest of peak T, the range of V, ∫|power| dt and the floor."""
        exchanged = np.abs(np.diff(self.work)).sum() + np.abs(np.diff(self.losses)).sum()
        return as_array([self.kinetic.max(), np.ptp(self.potential), exchanged, ENERGY_FLOOR]).max()

    @property
    def error(self) -> float:
        """The worst residual, as a fraction of the scale."""
        return np.abs(self.residual).max() / self.scale
