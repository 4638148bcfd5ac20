"""Is Ṁ − 2C skew-symmetric? That depends on which C is meant.

The velocity torque C q̇ is unique, but a term in q̇ᵢq̇ⱼ can be booked in column i or in column j. The Christoffel form
shares it out so that S = Ṁ − 2C is skew-symmetric. For any valid C, q̇ᵀ S q̇ = 0, which is conservation of energy.
"""

import casadi as ca

from dynamics import lagrange
from dynamics.equations import velocity_torque
from dynamics.model import Model
from dynamics.tracing import Expr, matrix


def first_column_form(model: Model, q: Expr, qd: Expr) -> Expr:
    """A valid C that books each product wholly in the earlier of its two columns."""
    columns = []
    for j in range(model.nv):
        s, later = ca.SX.sym("s"), ca.vertcat(ca.SX(j, 1), qd[j:])
        torque = velocity_torque(model, q, ca.substitute(later, qd[j], s))
        columns.append(ca.substitute(ca.jacobian(torque, s), s, qd[j] / 2))  # the mean slope from 0 to q̇ⱼ
    return ca.horzcat(*columns)


def skew_check(model: Model, q: Expr, qd: Expr) -> dict[str, Expr]:
    """Ṁ − 2C for both choices of C, and the difference between the torques that they give."""
    M = lagrange.mass_matrix(model, q)
    M_dot = lagrange.matrix_rate(M, q, qd)
    C, other = lagrange.christoffel(M, q, qd), first_column_form(model, q, qd)
    return {"christoffel": matrix(M_dot - 2 * C), "other_c": matrix(M_dot - 2 * other), "gap": (C - other) @ qd}
