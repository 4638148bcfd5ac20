r"""Two bodies on a slope, each with a constraint on velocities. Only the wheel's can be integrated.

   ╱ θ                            ___
──●──  skate, from above         ( ● )  wheel, from the side
  ↓ downhill, along −y         ‾‾‾‾‾‾‾‾‾ → downhill, along +x

−ẋ sin θ + ẏ cos θ = 0           ẋ + r θ̇ = 0, so x + r θ is constant
"""

import numpy as np

from dynamics.constraints.mechanism import ConstrainedMechanism, KnifeEdge, Rolling
from dynamics.errors import positive
from dynamics.inertia import Inertia
from dynamics.joints import Prismatic, Revolute
from dynamics.model import GRAVITY, WORLD, Body, Model
from dynamics.rotations import X, Y

GYRATION = 0.2  # m: the skate's radius of gyration about its centre of mass


def skate(slope: float, offset: float = 0.0, m: float = 1.0, g: float = GRAVITY) -> ConstrainedMechanism:
    """q = (x, y, θ) of the blade, in the plane of the ice. The centre of mass is `offset` ahead: Chaplygin's sleigh."""
    sleigh = Inertia(positive("m", m), (offset, 0, 0), (0, 0, m * GYRATION**2))
    bodies = (Body("x", WORLD, Prismatic(X)), Body("y", 0, Prismatic(Y)), Body("theta", 1, Revolute(), sleigh))
    return ConstrainedMechanism(Model(bodies, (0, -g * np.sin(slope), 0)), (KnifeEdge(2),))


def wheel(slope: float, radius: float = 0.3, m: float = 1.0, g: float = GRAVITY) -> ConstrainedMechanism:
    """A uniform disc, with q = (x, θ) and θ counter-clockwise."""
    disc = Inertia(positive("m", m), tensor=(0, 0, m * positive("radius", radius) ** 2 / 2))
    bodies = (Body("x", WORLD, Prismatic(X)), Body("theta", 0, Revolute(), disc))
    return ConstrainedMechanism(Model(bodies, (g * np.sin(slope), -g * np.cos(slope), 0)), (Rolling(1, float(radius)),))
