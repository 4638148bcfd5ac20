r"""Two point masses on massless rods, or two uniform rods.

──o──
  |\ L1          absolute angles: θ1 and θ2 from the downward vertical, counter-clockwise
    ● m1         relative angles: θ1, and θ2 − θ1
    |\ L2
      ● m2
"""

import numpy as np

from dynamics.errors import InputError, non_negative, positive
from dynamics.forces import Damper
from dynamics.joints import Revolute
from dynamics.model import GRAVITY, WORLD, Body, Coupling, Model
from dynamics.systems.pendulum import link
from dynamics.tracing import is_zero

ABSOLUTE = Coupling(np.array([[1.0, 0.0], [-1.0, 1.0]]), np.zeros(2), ("theta1", "theta2"))


def two_links(
    m1: float, m2: float, L1: float, L2: float, g: float, angles: str, b: float = 0, rods: bool = False
) -> Model:
    """Each joint has a damper of b N·m·s, which resists that joint's own turning."""
    if not isinstance(angles, str) or angles not in ("absolute", "relative"):
        raise InputError(f"angles must be 'absolute' or 'relative', not {angles!r}", code="bad_angles")
    m1, m2, L1, L2 = positive("m1", m1), positive("m2", m2), positive("L1", L1), positive("L2", L2)
    upper = Body("theta1", WORLD, Revolute(), link(m1, L1, rods))
    lower = Body("theta2", 0, Revolute(), link(m2, L2, rods), origin=(0, -L1, 0))
    b = non_negative("b", b)
    dampers = () if is_zero(b) else (Damper(0, b), Damper(1, b))
    return Model((upper, lower), (0, -non_negative("g", g), 0), dampers, ABSOLUTE if angles == "absolute" else None)


def double_pendulum(
    m1: float = 1, m2: float = 1, L1: float = 1, L2: float = 1, g: float = GRAVITY, angles: str = "absolute"
) -> Model:
    """Two point masses. `angles` is "absolute" or "relative"."""
    return two_links(m1, m2, L1, L2, g, angles)
