"""Which forces keep a mechanism on its constraints? Lagrange multipliers.

    M a + C v + G = τ + Φ_qᵀ λ        Φ_q a = γ

Find the acceleration as if nothing were constrained, then add the least correction, measured with M, that meets the
constraints (Gauss's principle). Cost: a factorisation of M, and one of Φ_q M⁻¹ Φ_qᵀ with a row for each equation.
"""

import casadi as ca

from dynamics.aba import solve_symmetric
from dynamics.constraints.mechanism import Mechanism, forms
from dynamics.crba import crba
from dynamics.forces import element_force
from dynamics.kinematics import position_rate
from dynamics.rnea import rnea
from dynamics.symbols import Parameter
from dynamics.tracing import Expr


def least_change(M: Expr, phi_q: Expr, wanted: Expr) -> tuple[Expr, Expr]:
    """The δ with Φ_q δ = wanted and the least δᵀ M δ, and the λ for which M δ = Φ_qᵀ λ."""
    response = solve_symmetric(M, phi_q.T)
    lam = solve_symmetric(phi_q @ response, wanted)
    return response @ lam, lam


def motor_torque(mechanism: Mechanism) -> Expr:
    return ca.vertcat(*mechanism.tau, ca.SX(mechanism.model.nv - len(mechanism.tau), 1))


def accelerate(mechanism: Mechanism, t: Expr, q: Expr, v: Expr, alpha: Parameter = 0) -> tuple[Expr, Expr]:
    """a and λ.

    Only Φ̈ = 0 is asked for, so an integrator's errors in Φ stay and grow. Baumgarte's remedy, with `alpha` above zero,
    asks for Φ̈ + 2α Φ̇ + α² Φ = 0: a critically damped return.
    """
    model = mechanism.model
    c = forms(mechanism, t, q, v)
    M = crba(model, q)
    applied = motor_torque(mechanism) + element_force(model, q, v)
    a_free = solve_symmetric(M, applied - rnea(model, q, v, ca.SX(model.nv, 1)))
    gamma = c.gamma - 2 * alpha * c.phi_dot - alpha**2 * c.phi
    correction, lam = least_change(M, c.phi_q, gamma - c.phi_q @ a_free)
    return a_free + correction, lam


def project(mechanism: Mechanism, t: Expr, q: Expr, v: Expr, iterations: int = 1) -> tuple[Expr, Expr]:
    """The other remedy: the nearest state with Φ = 0 and Φ̇ = 0. Each Newton iteration squares the error in Φ."""
    model = mechanism.model
    M = crba(model, q)
    for _ in range(iterations):
        c = forms(mechanism, t, q, v)
        q = q + position_rate(model, q, least_change(M, c.phi_q, -c.phi)[0])
    c = forms(mechanism, t, q, v)
    return q, v + least_change(M, c.phi_q, -c.phi_dot)[0]


def margin(mechanism: Mechanism, t: Expr, q: Expr) -> Expr:
    """How far Φ_q is from losing rank: about its smallest singular value, with each constraint scaled to size one.

    It falls to zero at a dead point, where λ grows without bound.
    """
    c = forms(mechanism, t, q, ca.SX(mechanism.model.nv, 1))
    scaled = ca.diag(1 / c.size) @ c.phi_q
    return 1 / ca.sqrt(ca.trace(solve_symmetric(scaled @ scaled.T, ca.SX.eye(scaled.shape[0]))))
