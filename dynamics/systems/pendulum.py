r"""A point mass on a massless rod, or a uniform rod on its own.

──o──        y
  |\         └ x       θ from the downward vertical, counter-clockwise
  |θ\ L
     ● m               θ̈ = −(g/L) sin θ − c θ̇
"""

from dynamics.errors import non_negative, positive
from dynamics.forces import Damper
from dynamics.inertia import Inertia
from dynamics.joints import Revolute
from dynamics.model import GRAVITY, WORLD, Body, Model
from dynamics.rnea import newton_euler
from dynamics.tracing import Expr, is_zero


def link(m: float, L: float, rod: bool) -> Inertia:
    """A link that hangs along −y, with its mass at the end or (`rod`) spread evenly."""
    return Inertia(m, (0, -L / 2, 0), (m * L * L / 12, 0, m * L * L / 12)) if rod else Inertia(m, (0, -L, 0))


def single_link(m: float, L: float, c: float, g: float, rod: bool = False) -> Model:
    """The pivot's damper is c times the inertia about the pivot, so that it adds −c θ̇ to θ̈ for either body."""
    m, L, c, g = positive("m", m), positive("L", L), non_negative("c", c), non_negative("g", g)
    body = Body("theta", WORLD, Revolute(), link(m, L, rod))
    inertia = m * L * L / 3 if rod else m * L * L
    dampers = () if is_zero(c) else (Damper(0, c * inertia),)
    return Model((body,), (0, -g, 0), dampers)


def pendulum(m: float = 1, L: float = 1, c: float = 0, g: float = GRAVITY) -> Model:
    """A point mass. The damping c is in 1/s."""
    return single_link(m, L, c, g)


def tension(model: Model, q: Expr, v: Expr, a: Expr) -> Expr:
    """How hard the pivot pulls along the link. It is negative where a string would go slack."""
    return newton_euler(model, q, v, a).force[0][4]
