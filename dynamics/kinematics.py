"""Where is each body, and how fast does a point on it move? Cost: one pass over the tree."""

import casadi as ca
from numpy.typing import ArrayLike

from dynamics.model import WORLD, Model
from dynamics.spatial import Pose
from dynamics.tracing import Array, Expr, as_array, matrix, numeric
from dynamics.tracing.remembering import remembered


@remembered
def poses(model: Model, q: Expr) -> list[Pose]:
    """Each body's frame in the world."""
    X_WB: list[Pose] = []
    for body, q_i in zip(model.bodies, model.split(q), strict=True):
        X_PB = body.pose(q_i)
        if body.parent == WORLD:
            X_WB.append(X_PB)
        else:
            X_WP = X_WB[body.parent]
            X_WB.append(X_WP.then(X_PB))
    return X_WB


@remembered
def velocities(model: Model, q: Expr, v: Expr) -> list[Expr]:
    """Each body's spatial velocity in its own frame: its parent's, plus its joint's."""
    positions = model.split(q)
    rates = model.split_rates(q, v)
    V = {WORLD: ca.SX(6, 1)}
    for i, body in enumerate(model.bodies):
        V_parent = body.pose(positions[i]).motion_to_child(V[body.parent])
        V_joint = body.joint.subspace(positions[i]) @ rates[i]
        V[i] = V_parent + V_joint
    return [V[i] for i in range(len(model.bodies))]


def position_rate(model: Model, q: Expr, v: Expr) -> Expr:
    """q̇ = N(q) v. It is just v unless a joint holds a quaternion."""
    if model.nq == model.nv:
        return v
    states = zip(model.bodies, model.split(q), model.split_rates(q, v), strict=True)
    rates = ca.vertcat(*[body.joint.position_rate(q_i, v_i) for body, q_i, v_i in states])
    if model.coupling:
        A = model.coupling.positions
        return ca.solve(A.T @ A, A.T @ rates)
    return rates


def point_position(model: Model, body: int, point: Expr, q: Expr) -> Expr:
    """World position of a point given in a body's frame, or in the world's."""
    return ca.SX(point) if body == WORLD else poses(model, q)[body].point(point)


def point_velocity(model: Model, body: int, point: Expr, q: Expr, v: Expr) -> Expr:
    """World velocity of that point: v + ω × r, turned from the body's axes."""
    if body == WORLD:
        return ca.SX(3, 1)
    V = velocities(model, q, v)[body]
    w_B, v_B = V[:3], V[3:]
    R_WB = poses(model, q)[body].R
    return R_WB @ (v_B + ca.cross(w_B, point))


def point_jacobian(model: Model, body: int, point: Expr, q: Expr) -> Expr:
    """The 3×n matrix J for which the point's world velocity is J v."""
    v = ca.SX.sym("v", model.nv)
    return ca.jacobian(point_velocity(model, body, point, q, v), v)


def geometric_jacobian(model: Model, body: int, point: Expr, q: Expr) -> Expr:
    """The 6×n matrix that gives the point's velocity, and under it the body's angular velocity, in world axes."""
    v = ca.SX.sym("v", model.nv)
    w_W = poses(model, q)[body].R @ velocities(model, q, v)[body][:3]
    return ca.vertcat(point_jacobian(model, body, point, q), ca.jacobian(w_W, v))


def _frames(model: Model, q: Expr, t: Expr) -> dict[str, Expr]:
    X_WB = poses(model.after(t), q)
    centres = [X.point(body.inertia.com) for X, body in zip(X_WB, model.bodies, strict=True)]
    return {
        "R": matrix(ca.vertcat(*[X.R for X in X_WB])),
        "origin": matrix(ca.horzcat(*[X.p for X in X_WB]).T),
        "com": matrix(ca.horzcat(*centres).T),
    }


def frames(model: Model, q: Array, t: ArrayLike = 0.0) -> dict[str, Array]:
    """In numbers, for one state or rows of them: every body's axes `R`, `origin` and `com` in the world."""
    found = numeric(_frames, model)(q, as_array([t]).T)
    found["R"] = found["R"].reshape(*found["origin"].shape, 3)  # from one tall matrix to a 3×3 for each body
    return found
