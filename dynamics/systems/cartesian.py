r"""Pendulums the other way round: free point masses with x and y each, held by a constraint for each rod.

──o──         y
   \ L1       └ x      q = (x1, y1, x2, y2, …), so M is constant and diagonal, and C is zero
    ● m1
     \ L2
      ● m2
"""

from collections.abc import Sequence

import casadi as ca
import numpy as np

from dynamics.constraints.mechanism import ConstrainedMechanism, Distance
from dynamics.errors import non_negative, positive
from dynamics.inertia import Inertia
from dynamics.joints import Prismatic
from dynamics.model import GRAVITY, WORLD, Body, Model
from dynamics.rnea import newton_euler
from dynamics.rotations import X, Y
from dynamics.tracing import Expr


def cartesian_pendulum(
    masses: Sequence[float], lengths: Sequence[float], g: float = GRAVITY, squared: bool = False
) -> ConstrainedMechanism:
    bodies, rods, centre = [], [], np.zeros(3)
    for i, (m, L) in enumerate(zip(masses, lengths, strict=True)):
        bodies.append(Body(f"x{i + 1}", WORLD, Prismatic(X)))
        bodies.append(Body(f"y{i + 1}", 2 * i, Prismatic(Y), Inertia(positive("m", m))))
        rods.append(Distance(2 * i + 1, centre, 2 * i - 1 if i else WORLD, centre, positive("L", L), squared))
    return ConstrainedMechanism(Model(tuple(bodies), (0, -non_negative("g", g), 0)), tuple(rods))


def joint_tensions(model: Model, q: Expr, v: Expr, a: Expr) -> Expr:
    """The same tensions from a pendulum in joint coordinates, where it takes Newton-Euler to bring them back."""
    force = newton_euler(model, q, v, a).force
    return ca.vertcat(*[force[i][4] for i in range(len(model.bodies))])  # along y, which runs up each rod
