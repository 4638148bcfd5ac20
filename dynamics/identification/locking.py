"""A joint that was not logged, or did not move, is welded where it stood. Its body then counts with its parent."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from dynamics.errors import InputError, finite
from dynamics.joints import Fixed, Revolute
from dynamics.model import Body, Coupling, Model


def _welded(body: Body, position: float) -> Body:
    motion = position * np.array(vars(body.joint)["axis"])
    if isinstance(body.joint, Revolute):
        return replace(
            body, joint=Fixed(), rotor=0.0, rotation=body.rotation @ Rotation.from_rotvec(motion).as_matrix()
        )
    return replace(body, joint=Fixed(), rotor=0.0, origin=body.origin + body.rotation @ motion)


def with_locked(model: Model, locked: Mapping[str, float]) -> Model:
    """With these joints held at these positions, and any that mimic them too."""
    if model.placed or model.loops:
        raise InputError("a log can be fitted only to a tree with no position formula", code="not_a_plain_tree")
    names = model.joint_names
    if unknown := [name for name in locked if name not in names]:
        message = f"locked must name joints among {', '.join(names)}, not {unknown[0]!r}"
        raise InputError(message, code="not_an_option", name="locked", value=str(unknown[0]), options=", ".join(names))
    if not locked:
        return model
    free = [j for j, name in enumerate(names) if name not in locked]
    coupling = model.coupling or Coupling(np.eye(model.nv), np.zeros(model.nv), tuple(names))
    positions = coupling.A @ [finite(name, locked.get(name, 0.0)) for name in names] + coupling.b
    moves = coupling.A[:, free].any(axis=1)

    bodies = list(model.bodies)
    jointed = [i for i, body in enumerate(bodies) if body.joint.nv]
    for row in np.flatnonzero(~moves):
        bodies[jointed[row]] = _welded(bodies[jointed[row]], positions[row])
    elements = tuple(e for e in model.elements if e.kind == "external" or bodies[vars(e)["body"]].joint.nv)
    left = Coupling(coupling.A[moves][:, free], positions[moves], tuple(names[j] for j in free))
    return replace(model, bodies=tuple(bodies), elements=elements, coupling=model.coupling and left, description=None)
