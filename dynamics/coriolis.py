"""What is the matrix C? Christoffel's form, by a recursion.

    C = Σ Jᵀ (I J̇ + B J), summed over the bodies

This is the matrix that `lagrange.christoffel` gets by differentiating M, at the cost of M itself: bodies × depth of
the tree. As in `crba`, all bodies beyond a joint are summed into one. Every vector here is in the world's frame. The
method is Echeandia and Wensing's, in "Numerical methods to compute the Coriolis matrix and Christoffel symbols for
rigid-body systems" (2021). It covers joints whose velocities are the rates of their positions.
"""

from itertools import accumulate

import casadi as ca

from dynamics.kinematics import poses
from dynamics.lagrange import matrix_rate
from dynamics.model import WORLD, Model
from dynamics.rnea import rnea
from dynamics.rotations import skew
from dynamics.spatial import Pose, cross_force
from dynamics.tracing import Expr


def _in_world(X_WB: Pose, motions: Expr) -> Expr:
    """Columns of motions, from a body's frame to the world's."""
    w = X_WB.R @ motions[:3, :]
    return ca.vertcat(w, X_WB.R @ motions[3:, :] + skew(X_WB.p) @ w)


def _body_coriolis(I: Expr, V: Expr) -> Expr:
    """One body's B, for which B V = V ×* I V. Of all such matrices, this one leads to Christoffel's C."""
    unit = ca.horzsplit(ca.SX.eye(6))
    momentum = I @ V
    turning = ca.horzcat(*[cross_force(V, I @ e) for e in unit])
    I_dot = turning + turning.T
    swapped = ca.horzcat(*[cross_force(e, momentum) for e in unit])
    return (I_dot + swapped) / 2


def _by_differentiation(model: Model, q: Expr, qd: Expr) -> Expr:
    """C is half the slope of the terms that are quadratic in q̇, and the whole slope of any that are linear in it."""
    rest = ca.SX.zeros(model.nv)
    slope = ca.jacobian(rnea(model, q, qd, rest), qd)
    return (slope + ca.substitute(slope, qd, rest)) / 2


def coriolis(model: Model, q: Expr, qd: Expr) -> Expr:
    """`q` and `qd` must be plain symbols."""
    if model.placed:
        return _by_differentiation(model, q, qd)
    bodies = model.bodies
    q_joint = model.split(q)
    qd_joint = model.split_rates(q, qd)

    # Outward: each joint's axes S, and each body's velocity V, inertia I and matrix B.
    S, I, B = [], [], []
    V = {WORLD: ca.SX(6, 1)}
    for i, (body, X_WB) in enumerate(zip(bodies, poses(model, q), strict=True)):
        S.append(_in_world(X_WB, body.joint.subspace(q_joint[i])))
        V[i] = V[body.parent] + S[i] @ qd_joint[i]
        I.append(X_WB.inertia_to_parent(body.inertia.spatial()))
        B.append(_body_coriolis(I[i], V[i]))

    starts = list(accumulate((body.joint.nv for body in bodies), initial=0))
    own = [list(range(starts[i], starts[i + 1])) for i in range(len(bodies))]
    inboard: dict[int, list[int]] = {WORLD: []}  # the velocities of the joints from the ground to a body, and its own
    for i, body in enumerate(bodies):
        inboard[i] = inboard[body.parent] + own[i]
    J = ca.horzcat(ca.SX(6, 0), *S)
    J_dot = matrix_rate(J, q, qd)

    # Inward: a joint meets those nearer the ground through the sums of I and B over all that it carries.
    C = ca.SX(starts[-1], starts[-1])
    for i, body in reversed(list(enumerate(bodies))):
        if own[i]:
            path = inboard[i]
            C[own[i], path] = (S[i].T @ I[i]) @ J_dot[:, path] + (S[i].T @ B[i]) @ J[:, path]
            C[path, own[i]] = J[:, path].T @ (I[i] @ J_dot[:, own[i]] + B[i] @ S[i])
        if body.parent != WORLD:
            I[body.parent] += I[i]
            B[body.parent] += B[i]

    return model.coupling.A.T @ C @ model.coupling.A if model.coupling else C
