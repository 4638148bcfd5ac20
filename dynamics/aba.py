"""Which motion do these torques produce? The articulated body algorithm.

    a = M(q)⁻¹ (τ − C(q, v) v − G(q)), without ever forming M

Push on a body whose children hang from free joints, and it answers f = Iᴬ a + pᴬ, with an inertia Iᴬ smaller than if
they were welded on. Cost: three passes over the tree. Coupled joints need M: see `equations`.
"""

import casadi as ca

from dynamics.model import WORLD, Model
from dynamics.spatial import cross_force, cross_motion
from dynamics.tracing import Expr


def articulated_bodies(model: Model, q: Expr, v: Expr, tau: Expr) -> tuple[Expr, Expr]:
    """The accelerations, and the pivots of M: the inertia that each joint feels while those beyond it are free."""
    v, tau = model.split_rates(q, v), model.split_rates(q, tau)
    q = model.split(q)
    X, S, c, IA, pA, U, D_inv, u = {}, {}, {}, {}, {}, {}, {}, {}

    # Outward: velocities, and the accelerations c and forces pᴬ that velocity alone brings.
    V = {WORLD: ca.SX(6, 1)}
    for i, body in enumerate(model.bodies):
        X[i], S[i] = body.pose(q[i]), body.joint.subspace(q[i])
        v_joint = S[i] @ v[i]
        V[i] = X[i].motion_to_child(V[body.parent]) + v_joint
        c[i] = body.joint.bias(q[i], v[i]) + cross_motion(V[i], v_joint)
        IA[i], pA[i] = body.inertia.spatial(), cross_force(V[i], body.inertia.times(V[i]))

    # Inward: each body hands its parent the inertia and force that its joint does not let go of.
    for i, body in reversed(list(enumerate(model.bodies))):
        U[i], u[i] = IA[i] @ S[i], tau[i] - S[i].T @ pA[i]
        D = ca.sparsify(S[i].T @ U[i] + body.rotor * ca.SX.eye(body.joint.nv))
        D_inv[i] = solve_symmetric(D, ca.SX.eye(body.joint.nv))
        if body.parent != WORLD:
            Ia = IA[i] - U[i] @ D_inv[i] @ U[i].T
            IA[body.parent] += X[i].inertia_to_parent(Ia)
            pA[body.parent] += X[i].force_to_parent(pA[i] + Ia @ c[i] + U[i] @ (D_inv[i] @ u[i]))

    # Outward: with the parent's acceleration known, each joint's follows.
    A, a = {WORLD: ca.vertcat(ca.SX(3, 1), -model.gravity)}, []
    for i, body in enumerate(model.bodies):
        A[i] = X[i].motion_to_child(A[body.parent]) + c[i]
        a.append(D_inv[i] @ (u[i] - U[i].T @ A[i]))
        A[i] += S[i] @ a[i]
    return ca.vertcat(*a), 1 / ca.vertcat(*[ca.diag(D_inv[i]) for i in sorted(D_inv) if D_inv[i].shape[0]])


def aba(model: Model, q: Expr, v: Expr, tau: Expr) -> Expr:
    """The accelerations alone."""
    return articulated_bodies(model, q, v, tau)[0]


def solve_symmetric(M: Expr, b: Expr) -> Expr:
    """M⁻¹ b for a positive definite M, by an LDLᵀ factorisation that skips its zeros."""
    if M.shape[0] == 0:
        return b
    M = ca.triu2symm(ca.triu(M + ca.SX.zeros(ca.Sparsity.diag(M.shape[0]))))
    return ca.sparsify(ca.ldl_solve(ca.densify(b), *ca.ldl(M, False)))
