"""What is the mass matrix? The composite rigid body algorithm.

    T = ½ vᵀ M(q) v

Accelerate joint i alone, from rest: all bodies beyond it move as one composite body. The force that this takes, felt
at each joint between it and the ground, is column i of M. Cost: bodies × depth of the tree.
"""

from itertools import accumulate, pairwise

import casadi as ca

from dynamics.model import WORLD, Model
from dynamics.tracing import Expr
from dynamics.tracing.remembering import remembered


def _rows_of_joints(model: Model) -> list[slice]:
    """The rows of M that belong to each body's joint."""
    sizes = [body.joint.nv for body in model.bodies]
    starts = accumulate(sizes, initial=0)
    return [slice(start, end) for start, end in pairwise(starts)]


@remembered
def crba(model: Model, q: Expr) -> Expr:
    bodies = model.bodies
    joints = model.split(q)
    X = [body.pose(q_i) for body, q_i in zip(bodies, joints, strict=True)]
    S = [body.joint.subspace(q_i) for body, q_i in zip(bodies, joints, strict=True)]
    composite = [body.inertia.spatial() for body in bodies]
    rows = _rows_of_joints(model)
    size = rows[-1].stop
    M = ca.SX(size, size)

    for i, body in reversed(list(enumerate(bodies))):
        if body.parent != WORLD:
            composite[body.parent] += X[i].inertia_to_parent(composite[i])
        if not body.joint.nv:
            continue

        # The force that gives composite body i a unit acceleration, and joint i's share of it.
        F = composite[i] @ S[i]
        M[rows[i], rows[i]] = S[i].T @ F + body.rotor * ca.SX.eye(body.joint.nv)

        # The same force, handed down to each joint j on the way to the ground.
        j = i
        while bodies[j].parent != WORLD:
            F = X[j].force_to_parent(F)
            j = bodies[j].parent
            if bodies[j].joint.nv:
                M[rows[j], rows[i]] = S[j].T @ F
                M[rows[i], rows[j]] = M[rows[j], rows[i]].T

    return model.reduced(q, model.reduced(q, M).T)  # Aᵀ M A, if the joints are coupled
