"""How do the torques depend on the masses? Linearly, once the parameters are well chosen.

    τ = Y(q, v, a) π

Each moving body puts ten numbers into π: its inertia tensor about its own frame's origin (XX … ZZ), its mass times its
centre of mass (MX, MY, MZ) and its mass (M). A body on a fixed joint counts as part of the one that carries it. After
these come, if asked for, each joint's rotor inertia (IA), then its viscous and dry friction (FV, FC). Springs and
outside forces are not in Y.

Cost: Newton-Euler with a matrix in place of each force, so it grows with the square of a chain's length.
"""

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.forces import FRICTION_WIDTH, Damper, Friction, at_joint
from dynamics.inertia import Inertia
from dynamics.model import WORLD, Model
from dynamics.rnea import newton_euler
from dynamics.spatial import cross_force
from dynamics.tracing import Array, Expr, matrix, numeric

INERTIAL = ("XX", "XY", "XZ", "YY", "YZ", "ZZ", "MX", "MY", "MZ", "M")
_UPPER = np.triu_indices(3)


def moving(model: Model) -> list[int]:
    """The bodies that have a joint of their own. Parameters are numbered along this list, from 1."""
    return [i for i, body in enumerate(model.bodies) if body.joint.nv]


def momentum(pi: Expr, motion: Expr) -> Expr:
    """I v, written so that it is plainly linear in the body's ten parameters."""
    XX, XY, XZ, YY, YZ, ZZ = pi[:6].elements()
    tensor, h, m = ca.blockcat([[XX, XY, XZ], [XY, YY, YZ], [XZ, YZ, ZZ]]), pi[6:9], pi[9]
    w, v = motion[:3], motion[3:]
    return ca.vertcat(tensor @ w + ca.cross(h, v), m * v + ca.cross(w, h))


def regressor(model: Model, friction: bool, rotor: bool, q: Expr, v: Expr, a: Expr) -> Expr:
    """Y, with its columns in the order of `parameter_names`."""
    passes, pi, columns = newton_euler(model, q, v, a), ca.SX.sym("pi", 10), []
    positions, speeds, accelerations = model.split(q), model.split_rates(q, v), model.split_accelerations(q, v, a)
    X = [body.pose(q_i) for body, q_i in zip(model.bodies, positions, strict=True)]

    for i in moving(model):
        # The force that this body needs, a column for each of its parameters, handed inward from joint to joint.
        V, A = passes.velocity[i], passes.acceleration[i]
        force = ca.jacobian(momentum(pi, A) + cross_force(V, momentum(pi, V)), pi)
        rows, j = [ca.SX(body.joint.nv, 10) for body in model.bodies], i
        while j != WORLD:
            rows[j] = model.bodies[j].joint.subspace(positions[j]).T @ force
            force, j = X[j].force_to_parent(force), model.bodies[j].parent
        columns.append(model.reduced(q, ca.vertcat(*rows)))

    if rotor:
        columns += [at_joint(model, i, q, accelerations[i]) for i in moving(model)]
    if friction:
        columns += [at_joint(model, i, q, speeds[i]) for i in moving(model)]
        columns += [at_joint(model, i, q, ca.tanh(speeds[i] / FRICTION_WIDTH)) for i in moving(model)]
    return ca.horzcat(ca.SX(model.nv, 0), *columns)


def _whole(model: Model, friction: bool, rotor: bool, q: Expr, v: Expr, a: Expr, t: Expr) -> Expr:
    return matrix(regressor(model.after(t), friction, rotor, q, v, a))


def regressor_rows(
    model: Model, q: Array, v: Array, a: Array, friction: bool = False, rotor: bool = False, t: ArrayLike = 0.0
) -> Array:
    """Y in numbers, for one state or rows of them: (…, joints, parameters)."""
    return numeric(_whole, model, friction, rotor)(q, v, a, np.asarray(t)[..., None])


def parameter_names(model: Model, friction: bool = False, rotor: bool = False) -> list[str]:
    numbers = range(1, len(moving(model)) + 1)
    extra = ("IA",) * rotor + ("FV", "FC") * friction
    return [f"{kind}{n}" for n in numbers for kind in INERTIAL] + [f"{kind}{n}" for kind in extra for n in numbers]


def inertial_parameters(inertia: Inertia) -> Array:
    """A body's ten.

    >>> inertial_parameters(Inertia(2, (3, 0, 0)))
    array([ 0.,  0.,  0., 18.,  0., 18.,  6.,  0.,  0.,  2.])
    """
    return np.r_[inertia.tensor_about(np.zeros(3))[_UPPER], inertia.mass * inertia.com, inertia.mass]


def lumped(model: Model) -> list[Inertia]:
    """Each moving body's inertia, with all that is fixed to it."""
    inertias = [body.inertia for body in model.bodies]
    for i, body in reversed(list(enumerate(model.bodies))):
        if not body.joint.nv and body.parent != WORLD:
            inertias[body.parent] += inertias[i].moved(body.rotation, body.origin)
    return [inertias[i] for i in moving(model)]


def standard_parameters(model: Model, friction: bool = False, rotor: bool = False) -> Array:
    """π, for the masses that the model has."""
    parts = [inertial_parameters(inertia) for inertia in lumped(model)]
    if rotor:
        parts.append(np.array([model.bodies[i].rotor for i in moving(model)]))
    if friction:
        viscous, dry = np.zeros((2, len(model.bodies)))
        for element in model.elements:
            if isinstance(element, Damper):
                viscous[element.body] += element.b
            elif isinstance(element, Friction):
                dry[element.body] += element.level
        parts += [viscous[moving(model)], dry[moving(model)]]
    return np.concatenate([np.zeros(0), *parts])
