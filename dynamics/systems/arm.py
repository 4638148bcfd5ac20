"""A planar arm with two revolute joints.

          ● tip
         / l2           q1 from +x and q2 from link 1, counter-clockwise; gravity along −y
  o─────o q2            lc: from a link's joint to its centre of mass
q1   l1                 I: moment of inertia about that centre
"""

from dataclasses import replace

from dynamics.crba import crba
from dynamics.errors import InputError, finite, non_negative, positive, require
from dynamics.forces import Coulomb, Damper
from dynamics.inertia import Inertia
from dynamics.joints import Revolute
from dynamics.model import GRAVITY, WORLD, Body, Model
from dynamics.robots.robot import carrying
from dynamics.tracing import is_zero, numeric


def two_link_arm(
    m1: float = 2.0,
    m2: float = 1.5,
    l1: float = 0.5,
    l2: float = 0.4,
    lc1: float | None = None,
    lc2: float | None = None,
    I1: float | None = None,
    I2: float | None = None,
    g: float = GRAVITY,
) -> Model:
    """A link whose `lc` or `I` is left out takes that of a uniform slender rod. Use g = 0 for a horizontal plane."""

    def link(n: int, m: float, l: float, lc: float | None, I: float | None) -> Inertia:
        m = positive(f"m{n}", m)
        l = positive(f"l{n}", l)
        lc = l / 2 if lc is None else finite(f"lc{n}", lc)
        I = m * l * l / 12 if I is None else non_negative(f"I{n}", I)
        return Inertia(m, (lc, 0, 0), (0, I, I))

    upper = Body("q1", WORLD, Revolute(), link(1, m1, l1, lc1, I1))
    fore = Body("q2", 0, Revolute(), link(2, m2, l2, lc2, I2), origin=(l1, 0, 0))
    return Model((upper, fore), (0, -non_negative("g", g), 0))


def check_inertia(arm: Model) -> None:
    """Point masses can leave a motion that moves no mass. det M is least with the arm straight, so look there."""
    M = numeric(crba, arm)([0.0, 0.0])
    determinant = M[0, 0] * M[1, 1] - M[0, 1] ** 2
    trace = M[0, 0] + M[1, 1]
    error = InputError("M is singular: a motion of the arm moves no mass", code="massless_motion")
    require(determinant > 1e-12 * trace**2, error)


def with_payload(arm: Model, mass: float, distance: float) -> Model:
    """A point mass welded to the forearm, at this distance from the elbow."""
    return carrying(arm, 1, Inertia(mass, (distance, 0, 0)))


def with_gearboxes(arm: Model, ratio: float, rotor: float) -> Model:
    """A rotor that turns `ratio` times as fast as its joint adds ratio² times its inertia to M's diagonal."""
    return replace(arm, bodies=tuple(replace(body, rotor=ratio**2 * rotor) for body in arm.bodies))


def with_friction(arm: Model, viscous: float, dry: float) -> Model:
    """The same friction in both joints."""
    dampers = [Damper(i, finite("viscous", viscous)) for i in (0, 1)]
    rubbing = [] if is_zero(dry) else [Coulomb(i, finite("dry", dry)) for i in (0, 1)]
    return replace(arm, elements=(*arm.elements, *dampers, *rubbing))
