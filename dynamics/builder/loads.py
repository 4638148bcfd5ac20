"""What does each of a mechanism's typed forces do at one instant? These are its arrow, and its term in the equation."""

import casadi as ca

from dynamics.builder.laws import SpringDamper, TypedForce
from dynamics.model import Model
from dynamics.tracing import Expr, scalar

_TIMES = (0.0, 0.137, 0.291, 0.419, 0.577, 0.733, 0.883, 1.051)  # s: they share no usual period


def terms(model: Model, q: Expr, v: Expr, tau: Expr) -> dict[str, Expr]:
    """The generalised force of each element that has an account, and that of any loops, Φ_qᵀ λ."""
    found = {each.account: each.force(model, q, v) for each in model.elements if each.account}
    if model.loops:
        found["constraint"] = ca.jacobian(model.loops.gaps(model, q), q).T @ model.loops.forces(model, q, v, tau)
    return found


def sizes(model: Model, q: Expr, v: Expr) -> dict[str, Expr]:
    """For each of those elements, its vector in world axes, or else its torque across its joint."""
    found = {}
    for each in model.elements:
        if isinstance(each, TypedForce | SpringDamper):
            found[each.account] = each.pull(model, q, v)
        elif each.account:
            found[each.account] = scalar(each.on_joints(model, q, v)[vars(each)["body"]])
    return found


def shaking_rate(model: Model, q: Expr) -> Expr:
    """About how fast, in rad/s, the prescribed joints shake or turn. For a sin ωt, accelerations are ω times speeds."""
    rest = ca.SX(model.nv, 1)
    speeds = ca.horzcat(*[model.after(t).joint_rates(q, rest) for t in _TIMES])
    accelerations = ca.horzcat(*[model.after(t).joint_accelerations(q, rest, rest) for t in _TIMES])
    shaking = ca.norm_fro(accelerations) / (ca.norm_fro(speeds) + 1e-12)
    return scalar(ca.fmax(shaking, ca.mmax(ca.fabs(speeds))))
