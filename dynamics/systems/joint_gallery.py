"""The same brick on each of the seven joints, without gravity.

Each gets the same kick and is drawn back by the same light spring. What it then does is all that its joint allows.
"""

from collections.abc import Sequence

import casadi as ca
import numpy as np

from dynamics.aba import solve_symmetric
from dynamics.crba import crba
from dynamics.forces import LineSpring
from dynamics.inertia import Inertia
from dynamics.joints import Cylindrical, Fixed, Free, Prismatic, Revolute, Spherical, Universal
from dynamics.kinematics import point_jacobian, poses
from dynamics.model import WORLD, Body, Model
from dynamics.rnea import newton_euler
from dynamics.rotations import X
from dynamics.tracing import Expr, constant

JOINTS = {
    "fixed": Fixed(),
    "revolute": Revolute(X),
    "prismatic": Prismatic(X),
    "cylindrical": Cylindrical(X),
    "universal": Universal(),
    "spherical": Spherical(),
    "free": Free(),
}
SIZE = np.array([0.3, 0.2, 0.14])  # m, of a 1 kg brick
CENTRE = np.array([0.04, 0.0, 0.25])  # from the joint
ANCHOR = np.array([0.07, 0.02, 0.3])  # of the spring
_KICKED, _KICK = CENTRE + np.array([0.05, 0.0, 0.01]), (0.6, 0.8, 0.15)


def gallery(names: Sequence[str], stiffness: float = 9.0) -> Model:
    """A brick for each of these joints, all mounted at the origin."""
    brick = Inertia(1.0, CENTRE, (SIZE @ SIZE - SIZE**2) / 12)
    bodies = tuple(Body(name, WORLD, JOINTS[name], brick) for name in names)
    tethers = tuple(LineSpring(i, CENTRE, WORLD, ANCHOR, stiffness, 0.0) for i in range(len(names)))
    return Model(bodies, (0, 0, 0), tethers)


def kicked(model: Model, impulse: Expr, q: Expr) -> Expr:
    """The speeds just after the kick: M v = Jᵀ p."""
    p = impulse * constant(_KICK) / float(np.linalg.norm(_KICK))
    jacobians = [point_jacobian(model, i, constant(_KICKED), q) for i in range(len(model.bodies))]
    return solve_symmetric(crba(model, q), sum((J.T @ p for J in jacobians), ca.SX(model.nv, 1)))


def reactions(model: Model, q: Expr, v: Expr, a: Expr) -> Expr:
    """A row for each brick: the moment about its joint and the force that the joint exerts on it, in world axes."""
    needed, rows = newton_euler(model, q, v, a).force, []
    for i, (X_WB, tether) in enumerate(zip(poses(model, q), model.elements, strict=True)):
        assert isinstance(tether, LineSpring)
        pull = tether.pull(model, q, v)
        moment = X_WB.R @ needed[i][:3] - ca.cross(X_WB.R @ tether.point, pull)
        rows.append(ca.vertcat(moment, X_WB.R @ needed[i][3:] - pull).T)
    return ca.vertcat(*rows)
