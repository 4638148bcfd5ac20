r"""A point mass on a massless rod.

──o──        y
  |\         └ x       θ from the downward vertical, counter-clockwise
  |θ\ L
     ● m               θ̈ = −(g/L) sin θ − c θ̇
"""

from dynamics.errors import non_negative, positive
from dynamics.forces import Damper
from dynamics.inertia import Inertia
from dynamics.joints import Revolute
from dynamics.model import WORLD, Body, Model


def pendulum(m: float = 1, L: float = 1, c: float = 0, g: float = 9.81) -> Model:
    """The damping c is in 1/s."""
    m, L, c, g = positive("m", m), positive("L", L), non_negative("c", c), non_negative("g", g)
    bob = Body("theta", WORLD, Revolute(), Inertia(m, (0, -L, 0)))
    return Model((bob,), (0, -g, 0), (Damper(0, c * m * L * L),) if c else ())
