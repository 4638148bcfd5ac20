"""Can two different mechanisms need the same torques? Yes, whenever their base parameters agree.

A point on a revolute joint's axis moves the same whether it is bolted to the link before the joint or to the link
after. So mass at that point can be handed from one to the other, which changes the mass, the centre of mass and the
inertia of both, and no torque. On the axis of a joint that stands on the ground it never moves, so any amount will do.
"""

from dataclasses import replace

import numpy as np

from dynamics.identification.regressor import lumped, moving
from dynamics.inertia import Inertia
from dynamics.joints import Revolute
from dynamics.model import WORLD, Model
from dynamics.tracing import Array


def spare_mass(inertia: Inertia, point: Array) -> float:
    """The most that can be taken away at this point and still leave a real body."""
    second_moment = np.trace(inertia.tensor) / 2 * np.eye(3) - inertia.tensor  # ∫ r rᵀ dm about the centre of mass
    d, room = point - inertia.com, second_moment + 1e-12 * np.eye(3)
    if np.linalg.eigvalsh(room)[0] <= 0:
        return 0.0
    return float(inertia.mass / (1 + inertia.mass * d @ np.linalg.solve(room, d)))


def _less(inertia: Inertia, mass: float, point: Array) -> Inertia:
    if not mass:
        return inertia
    com = (inertia.mass * inertia.com - mass * point) / (inertia.mass - mass)
    return Inertia(inertia.mass - mass, com, inertia.tensor_about(com) - Inertia(mass, point).tensor_about(com))


def twin(model: Model, handed: float, hub: float) -> Model:
    """The same geometry and torques, with other masses.

    Each link hands the fraction `handed` (below 1) of its spare mass on to the next, and a link hinged to the ground
    gains `hub` times its own mass there. What is fixed to a link is lumped into it.
    """
    inertias = dict(zip(moving(model), lumped(model), strict=True))
    for i in moving(model):
        if not isinstance(model.bodies[i].joint, Revolute):
            continue
        parent, point = model.bodies[i].parent, model.bodies[i].origin
        while parent != WORLD and parent not in inertias:
            between = model.bodies[parent]
            parent, point = between.parent, between.origin + between.rotation @ point
        if parent == WORLD:
            mass = hub * inertias[i].mass
        else:
            mass = handed * spare_mass(inertias[parent], point)
            inertias[parent] = _less(inertias[parent], mass, point)
        inertias[i] += Inertia(mass)
    bodies = [replace(body, inertia=inertias.get(i, Inertia())) for i, body in enumerate(model.bodies)]
    return replace(model, bodies=tuple(bodies))
