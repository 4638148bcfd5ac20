"""The whole equation of motion, solved either way, or taken apart term by term.

M(q) a + C(q, v) v + G(q) = τ + (forces of dampers, friction, springs and the surroundings)
"""

import casadi as ca

from dynamics.aba import aba, solve_symmetric
from dynamics.crba import crba
from dynamics.forces import element_force
from dynamics.model import Model
from dynamics.rnea import rnea
from dynamics.tracing import Expr, matrix


def inverse_dynamics(model: Model, q: Expr, v: Expr, a: Expr) -> Expr:
    """τ: what the motors must supply."""
    return rnea(model, q, v, a) - element_force(model, q, v)


def forward_dynamics(model: Model, q: Expr, v: Expr, tau: Expr) -> Expr:
    """a: what their torques bring about."""
    applied = tau + element_force(model, q, v)
    if model.coupling:  # the joints are not independent, so solve with M itself
        M = crba(model, q)
        bias = rnea(model, q, v, ca.SX(model.nv, 1))  # C v + G
        return solve_symmetric(M, applied - bias)
    return aba(model, q, v, applied)


def gravity_torque(model: Model, q: Expr) -> Expr:
    """G: what it takes to hold still."""
    rest = ca.SX(model.nv, 1)
    return rnea(model, q, rest, rest)


def inertial_torque(model: Model, q: Expr, a: Expr) -> Expr:
    """M a: what it takes to accelerate from rest without gravity. M itself is never formed."""
    return rnea(model, q, ca.SX(model.nv, 1), a, gravity=False)


def velocity_torque(model: Model, q: Expr, v: Expr) -> Expr:
    """C v: what it takes to keep these joint velocities without gravity."""
    return rnea(model, q, v, ca.SX(model.nv, 1), gravity=False)


def centrifugal_torque(model: Model, q: Expr, v: Expr) -> Expr:
    """The squares in C v: what each velocity would need on its own. The products that remain are the Coriolis part."""
    squares = ca.SX(model.nv, 1)
    for i in range(model.nv):
        alone = ca.SX(model.nv, 1)
        alone[i] = v[i]
        squares += velocity_torque(model, q, alone)
    return squares


def torque_terms(model: Model, q: Expr, v: Expr, a: Expr) -> dict[str, Expr]:
    """M, and every term as a torque that the motors must supply. The terms add up to `total`."""
    M = crba(model, q)
    centrifugal = centrifugal_torque(model, q, v)
    terms = {
        "inertial": M @ a,
        "coriolis": velocity_torque(model, q, v) - centrifugal,
        "centrifugal": centrifugal,
        "gravity": gravity_torque(model, q),
        "friction": -element_force(model, q, v, "friction"),
        "spring": -element_force(model, q, v, "spring"),
        "external": -element_force(model, q, v, "external"),
    }
    total = sum(terms.values(), ca.SX(model.nv, 1))
    return {**terms, "total": total, "M": matrix(M)}


def linear_model(model: Model, q: Expr, v: Expr, tau: Expr) -> dict[str, Expr]:
    """A and B of δẋ = A δx + B δτ near a state x = (q, v), for joints whose velocities are their positions' rates."""
    x_rate = ca.vertcat(v, forward_dynamics(model, q, v, tau))
    return {"A": matrix(ca.jacobian(x_rate, ca.vertcat(q, v))), "B": matrix(ca.jacobian(x_rate, tau))}
