"""Which forces keep a mechanism on its constraints? Lagrange multipliers.

    M a + C v + G = τ + Φ_qᵀ λ        Φ_q a = γ

Find the acceleration as if nothing were constrained, then add the least correction, measured with M, that meets the
constraints (Gauss's principle). Cost: a factorisation of M, and one of Φ_q M⁻¹ Φ_qᵀ with a row for each equation.
"""

import casadi as ca

from dynamics.aba import solve_symmetric
from dynamics.constraints.mechanism import ConstrainedMechanism, forms
from dynamics.crba import crba
from dynamics.forces import element_force
from dynamics.kinematics import position_rate
from dynamics.model import Model
from dynamics.rnea import rnea
from dynamics.symbols import Parameter
from dynamics.tracing import Expr


def least_change(M: Expr, phi_q: Expr, wanted: Expr) -> tuple[Expr, Expr]:
    """The δ with Φ_q δ = wanted and the least δᵀ M δ, and the λ for which M δ = Φ_qᵀ λ."""
    response = solve_symmetric(M, phi_q.T)
    lam = solve_symmetric(phi_q @ response, wanted)
    return response @ lam, lam


def regular_inertia(model: Model, q: Expr, phi_q: Expr) -> tuple[Expr, Expr]:
    """M + ρ Φ_qᵀ Φ_q, and ρ. It is M for every allowed motion, but has an inverse even if a link has no mass."""
    M = crba(model, q)
    rho = ca.trace(M) / ca.sumsqr(phi_q)
    return M + rho * phi_q.T @ phi_q, rho


def motor_torque(mechanism: ConstrainedMechanism) -> Expr:
    return ca.vertcat(*mechanism.tau, ca.SX(mechanism.model.nv - len(mechanism.tau), 1))


def accelerate(mechanism: ConstrainedMechanism, t: Expr, q: Expr, v: Expr, alpha: Parameter = 0) -> tuple[Expr, Expr]:
    """a and λ.

    Only Φ̈ = 0 is asked for, so an integrator's errors in Φ stay and grow. Baumgarte's remedy, with `alpha` above zero,
    asks for Φ̈ + 2α Φ̇ + α² Φ = 0: a critically damped return.
    """
    model = mechanism.model
    c = forms(mechanism, t, q, v)
    gamma = c.gamma - 2 * alpha * c.phi_dot - alpha**2 * c.phi
    M, rho = regular_inertia(model, q, c.phi_q)
    applied = motor_torque(mechanism) + element_force(model, q, v)
    applied += rho * c.phi_q.T @ gamma  # which cancels what was added to M, since Φ_q a = γ
    a_free = solve_symmetric(M, applied - rnea(model, q, v, ca.SX(model.nv, 1)))
    correction, lam = least_change(M, c.phi_q, gamma - c.phi_q @ a_free)
    return a_free + correction, lam


def project(mechanism: ConstrainedMechanism, t: Expr, q: Expr, v: Expr, iterations: int = 1) -> tuple[Expr, Expr]:
    """The other remedy: the nearest state with Φ = 0 and Φ̇ = 0. Each Newton iteration squares the error in Φ."""
    model = mechanism.model
    M, _ = regular_inertia(model, q, forms(mechanism, t, q, v).phi_q)
    for _ in range(iterations):
        c = forms(mechanism, t, q, v)
        q = q + position_rate(model, q, least_change(M, c.phi_q, -c.phi)[0])
    c = forms(mechanism, t, q, v)
    return q, v + least_change(M, c.phi_q, -c.phi_dot)[0]


def margin(mechanism: ConstrainedMechanism, t: Expr, q: Expr) -> Expr:
    """How far Φ_q is from losing rank: about its smallest singular value, with each constraint scaled to size one.

    It falls to zero at a dead point, where λ grows without bound.
    """
    c = forms(mechanism, t, q, ca.SX(mechanism.model.nv, 1))
    scaled = ca.diag(1 / c.size) @ c.phi_q
    return 1 / ca.sqrt(ca.trace(solve_symmetric(scaled @ scaled.T, ca.SX.eye(scaled.shape[0]))))
