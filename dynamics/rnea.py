"""Which torques produce this motion? The recursive Newton-Euler algorithm.

    τ = M(q) a + C(q, v) v + G(q)

Cost: two passes over the tree, so it grows linearly with the number of bodies. Symbols follow Featherstone's
Rigid Body Dynamics Algorithms; each body's vectors are in its own frame.
"""

from typing import NamedTuple

import casadi as ca

from dynamics.model import WORLD, Model
from dynamics.spatial import cross_force, cross_motion
from dynamics.tracing import Expr


class Passes(NamedTuple):
    """All that the two passes find, by body index."""

    velocity: dict[int, Expr]
    acceleration: dict[int, Expr]  # includes the upward acceleration that stands in for gravity
    force: dict[int, Expr]  # what the parent exerts on the body, through the joint
    torque: Expr


def newton_euler(model: Model, q: Expr, v: Expr, a: Expr, gravity: bool = True) -> Passes:
    coordinates = q
    a = model.split_accelerations(q, v, a)
    v = model.split_rates(q, v)
    q = model.split(q)
    X, S, f = {}, {}, {}
    # Accelerating the ground upward loads every body exactly as gravity does.
    V = {WORLD: ca.SX(6, 1)}
    A = {WORLD: ca.vertcat(ca.SX(3, 1), -model.gravity) if gravity else ca.SX(6, 1)}

    # Outward: each body moves as its parent does, plus its joint. Newton's and Euler's laws give the force it needs.
    for i, body in enumerate(model.bodies):
        X[i], S[i] = body.pose(q[i]), body.joint.subspace(q[i])
        v_joint = S[i] @ v[i]
        V[i] = X[i].motion_to_child(V[body.parent]) + v_joint
        A[i] = X[i].motion_to_child(A[body.parent]) + S[i] @ a[i]
        A[i] += body.joint.bias(q[i], v[i]) + cross_motion(V[i], v_joint)
        f[i] = body.inertia.times(A[i]) + cross_force(V[i], body.inertia.times(V[i]))

    # Inward: each joint carries its body and all beyond it. The motor supplies the part along the joint's axis.
    tau = []
    for i, body in reversed(list(enumerate(model.bodies))):
        tau.append(S[i].T @ f[i] + body.rotor * a[i])
        if body.parent != WORLD:
            f[body.parent] = f[body.parent] + X[i].force_to_parent(f[i])

    return Passes(V, A, f, model.gather(coordinates, tau[::-1]))


def rnea(model: Model, q: Expr, v: Expr, a: Expr, gravity: bool = True) -> Expr:
    """The torques alone."""
    return newton_euler(model, q, v, a, gravity).torque
