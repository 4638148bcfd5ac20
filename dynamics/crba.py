"""What is the mass matrix? The composite rigid body algorithm.

    T = ½ vᵀ M(q) v

Accelerate joint i alone, from rest: all bodies beyond it move as one composite body. The force that this takes, felt
at each joint between it and the ground, is column i of M. Cost: bodies × depth of the tree.
"""

from itertools import accumulate, pairwise

import casadi as ca

from dynamics.model import WORLD, Model
from dynamics.tracing import Expr


def crba(model: Model, q: Expr) -> Expr:
    bodies, q = model.bodies, model.split(q)
    X = [body.pose(q_i) for body, q_i in zip(bodies, q, strict=True)]
    S = [body.joint.subspace(q_i) for body, q_i in zip(bodies, q, strict=True)]
    composite = [body.inertia.spatial() for body in bodies]
    rows = [slice(*ends) for ends in pairwise(accumulate((body.joint.nv for body in bodies), initial=0))]
    M = ca.SX(rows[-1].stop, rows[-1].stop)

    for i, body in reversed(list(enumerate(bodies))):
        if body.parent != WORLD:
            composite[body.parent] += X[i].inertia_to_parent(composite[i])
        if not body.joint.nv:
            continue
        F = composite[i] @ S[i]
        M[rows[i], rows[i]] = S[i].T @ F + body.rotor * ca.SX.eye(body.joint.nv)
        j = i
        while bodies[j].parent != WORLD:
            F, j = X[j].force_to_parent(F), bodies[j].parent
            if bodies[j].joint.nv:
                M[rows[j], rows[i]] = S[j].T @ F
                M[rows[i], rows[j]] = M[rows[j], rows[i]].T

    return model.coupling.A.T @ M @ model.coupling.A if model.coupling else M
