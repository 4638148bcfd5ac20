"""The same equation of motion from the energies alone: Lagrange's route.

    d/dt ∂T/∂q̇ − ∂T/∂q + ∂V/∂q = τ

Everything here comes from differentiating positions. It shares no velocity or force recursion with Newton-Euler, so
their agreement means something. It covers joints whose velocities are the rates of their positions. No joint may be
prescribed, and `q` and `qd` must be plain symbols.
"""

import casadi as ca

from dynamics.energy import gravity_energy
from dynamics.kinematics import poses
from dynamics.model import Model
from dynamics.tracing import Expr


def matrix_rate(A: Expr, q: Expr, qd: Expr) -> Expr:
    """d/dt of a vector or matrix A(q), by the chain rule: Σ_k ∂A/∂q_k q̇_k."""
    return ca.reshape(ca.jtimes(ca.vec(ca.densify(A)), q, qd), A.shape)


def kinetic_energy(model: Model, q: Expr, qd: Expr) -> Expr:
    """König's theorem: each body's centre of mass moves, and the body turns about it."""
    twice_T = ca.SX(0)
    for body, X_WB, qd_i in zip(model.bodies, poses(model, q), model.split_rates(q, qd), strict=True):
        v_com = matrix_rate(X_WB.point(body.inertia.com), q, qd)
        spin = X_WB.R.T @ matrix_rate(X_WB.R, q, qd)  # Rᵀ Ṙ = [ω]×, in the body's axes
        w = ca.vertcat(spin[2, 1], spin[0, 2], spin[1, 0])
        twice_T += body.inertia.mass * ca.sumsqr(v_com)
        twice_T += w.T @ body.inertia.tensor @ w
        twice_T += body.rotor * ca.sumsqr(qd_i)
    return twice_T / 2


def mass_matrix(model: Model, q: Expr) -> Expr:
    """M = ∂²T/∂q̇²."""
    qd = ca.SX.sym("qd", model.nv)
    T = kinetic_energy(model, q, qd)
    M, _ = ca.hessian(T, qd)
    return ca.substitute(M, qd, ca.SX.zeros(model.nv))  # M does not depend on q̇, but its graph may still mention it


def christoffel(M: Expr, q: Expr, qd: Expr) -> Expr:
    """C_ij = Σ_k ½ (∂M_ij/∂q_k + ∂M_ik/∂q_j − ∂M_jk/∂q_i) q̇_k: the choice that makes Ṁ − 2C skew-symmetric."""
    M_dot = matrix_rate(M, q, qd)  # Σ_k ∂M_ij/∂q_k q̇_k
    B = ca.jacobian(M @ qd, q)  # Σ_k ∂M_ik/∂q_j q̇_k
    return (M_dot + B - B.T) / 2


def coriolis_matrix(model: Model, q: Expr, qd: Expr) -> Expr:
    return christoffel(mass_matrix(model, q), q, qd)


def gravity_torque(model: Model, q: Expr) -> Expr:
    """G = ∂V/∂q."""
    return ca.gradient(gravity_energy(model, q), q)


def lagrange(model: Model, q: Expr, qd: Expr, qdd: Expr) -> Expr:
    """Inverse dynamics, straight from the equation above."""
    T = kinetic_energy(model, q, qd)
    momentum = ca.gradient(T, qd)
    momentum_rate = ca.jtimes(momentum, ca.vertcat(q, qd), ca.vertcat(qd, qdd))
    return momentum_rate - ca.gradient(T, q) + gravity_torque(model, q)
