"""The whole equation of motion, solved either way, or taken apart term by term.

M(q) a + C(q, v) v + G(q) = τ + (forces of dampers, friction, springs and the surroundings)

A prescribed motion adds to C v and to G, as the Coriolis and centrifugal forces of a turning frame do.
"""

from collections.abc import Callable
from typing import Any

import casadi as ca

from dynamics.aba import aba, solve_symmetric
from dynamics.crba import crba
from dynamics.forces import at_joint, element_force, moving_with, resisting, unknown_in, with_torques
from dynamics.model import Model
from dynamics.rnea import rnea
from dynamics.tracing import Expr, matrix


def at_time(function: Callable[..., Any], model: Model, t: Expr, *states: Expr) -> Any:
    """Any function of a model, with the time as one more state: `numeric(at_time, crba, model)(t, q)`."""
    return function(model.after(t), *states)


def inverse_dynamics(model: Model, q: Expr, v: Expr, a: Expr) -> Expr:
    """τ: what the motors must supply."""
    return rnea(model, q, v, a) - element_force(moving_with(model, q, v, a), q, v)


def forward_dynamics(model: Model, q: Expr, v: Expr, tau: Expr) -> Expr:
    """a: what their torques bring about."""
    model = under(model, q, v, tau)
    if model.loops:
        return model.loops.accelerate(model, q, v, tau)
    applied = tau + element_force(model, q, v)
    if model.coupling:  # the joints are not independent, so solve with M itself
        M = crba(model, q)
        bias = rnea(model, q, v, ca.SX(model.nv, 1))  # C v + G
        return solve_symmetric(M, applied - bias)
    return aba(model, q, v, applied)


def under(model: Model, q: Expr, v: Expr, tau: Expr) -> Model:
    """The model at an instant at which the motors give τ: its dry friction holds each joint that it can."""
    dry = unknown_in(model)
    if not dry:
        return model
    a_free = forward_dynamics(with_torques(model, [ca.SX(0)] * len(dry)), q, v, tau)
    free_slip = ca.vertcat(*[each.slip(model, q, v, a_free) for each in dry])
    J = ca.horzcat(*[at_joint(model, each.body, q, ca.SX(1)) for each in dry]).T
    levels = ca.vertcat(*[each.level for each in dry])
    return with_torques(model, resisting(J @ response(model, q, J.T), free_slip, levels).elements())


def response(model: Model, q: Expr, forces: Expr) -> Expr:
    """M⁻¹ f: the acceleration that each column of generalised forces adds, as far as any loops allow."""
    if model.loops:
        return model.loops.allowed(model, q, solve_symmetric(model.loops.inertia(model, q), forces))
    return solve_symmetric(crba(model, q), forces)


def joint_loads(model: Model, q: Expr, v: Expr, a: Expr, tau: Expr) -> Expr:
    """What each joint of the tree must be given. At a joint with a position formula, that formula supplies it.

    A joint also bears the loads of the joints that follow it, as a crank bears its slider's.
    """
    joints = model.joints(q)
    loads = rnea(model.tree, joints, model.joint_rates(q, v), model.joint_accelerations(q, v, a))
    for element in model.elements:
        loads -= element.on_joints(model, q, v)
    if model.loops:
        free = ca.SX.sym("joints", joints.shape[0])
        phi_q = ca.substitute(ca.jacobian(model.loops.gaps(model.tree, free), free), free, ca.densify(joints))
        loads -= phi_q.T @ model.loops.forces(model, q, v, tau)
    borne, passed_back = loads, _following(model, q).T
    for _ in model.placed:  # each turn passes the loads one formula further back
        borne = loads + passed_back @ borne
    return borne


def _following(model: Model, q: Expr) -> Expr:
    return model.coupling.following(model.time, q) if model.coupling else ca.SX(model.nv, model.nv)


def driven_rates(model: Model, q: Expr) -> Expr:
    """The speed that each joint's formula gives it through the time alone, while the other joints stand still."""
    rates = model.joint_rates(q, ca.SX(model.nv, 1))
    return rates - _following(model, q) @ rates


def carried_torque(model: Model, q: Expr) -> Expr:
    """The part of G that a prescribed motion brings: what it takes to be carried along without gravity."""
    rest = ca.SX(model.nv, 1)
    return rnea(model, q, rest, rest, gravity=False) if model.prescribed else rest


def gravity_torque(model: Model, q: Expr) -> Expr:
    """G: what it takes to hold still."""
    rest = ca.SX(model.nv, 1)
    return rnea(model, q, rest, rest)


def inertial_torque(model: Model, q: Expr, a: Expr) -> Expr:
    """M a: what it takes to accelerate from rest without gravity. M itself is never formed."""
    return rnea(model, q, ca.SX(model.nv, 1), a, gravity=False) - carried_torque(model, q)


def velocity_torque(model: Model, q: Expr, v: Expr) -> Expr:
    """C v: what it takes to keep these joint velocities without gravity."""
    return rnea(model, q, v, ca.SX(model.nv, 1), gravity=False) - carried_torque(model, q)


def centrifugal_torque(model: Model, q: Expr, v: Expr) -> Expr:
    """The squares in C v: what each velocity would need on its own. The products that remain are the Coriolis part."""
    squares = ca.SX(model.nv, 1)
    for i in range(model.nv):
        alone = ca.SX(model.nv, 1)
        alone[i] = v[i]
        torque = velocity_torque(model, q, alone)
        if model.prescribed:  # its products with the prescribed velocities change sign with it
            torque = (torque + velocity_torque(model, q, -alone)) / 2
        squares += torque
    return squares


def torque_terms(model: Model, q: Expr, v: Expr, a: Expr) -> dict[str, Expr]:
    """M, and every term as a torque that the motors must supply. The terms add up to `total`."""
    model = moving_with(model, q, v, a)
    M = crba(model, q)
    centrifugal = centrifugal_torque(model, q, v)
    terms = {
        "inertial": M @ a,
        "coriolis": velocity_torque(model, q, v) - centrifugal,
        "centrifugal": centrifugal,
        "gravity": gravity_torque(model, q) - carried_torque(model, q),
        "friction": -element_force(model, q, v, "friction"),
        "spring": -element_force(model, q, v, "spring"),
        "external": -element_force(model, q, v, "external"),
    }
    if model.prescribed:
        terms["carried"] = carried_torque(model, q)
    total = sum(terms.values(), ca.SX(model.nv, 1))
    return {**terms, "total": total, "M": matrix(M)}


def linear_model(model: Model, q: Expr, v: Expr, tau: Expr) -> dict[str, Expr]:
    """A and B of δẋ = A δx + B δτ near a state x = (q, v), for joints whose velocities are their positions' rates."""
    x_rate = ca.vertcat(v, forward_dynamics(model, q, v, tau))
    return {"A": matrix(ca.jacobian(x_rate, ca.vertcat(q, v))), "B": matrix(ca.jacobian(x_rate, tau))}
