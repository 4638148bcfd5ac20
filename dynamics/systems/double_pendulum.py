r"""Two point masses on massless rods.

──o──
  |\ L1          absolute angles: θ1 and θ2 from the downward vertical, counter-clockwise
    ● m1         relative angles: θ1, and θ2 − θ1
    |\ L2
      ● m2
"""

import numpy as np

from dynamics.errors import InputError, non_negative, positive
from dynamics.inertia import Inertia
from dynamics.joints import Revolute
from dynamics.model import WORLD, Body, Coupling, Model

ABSOLUTE = Coupling(np.array([[1.0, 0.0], [-1.0, 1.0]]), np.zeros(2), ("theta1", "theta2"))


def double_pendulum(
    m1: float = 1, m2: float = 1, L1: float = 1, L2: float = 1, g: float = 9.81, angles: str = "absolute"
) -> Model:
    """`angles` is "absolute" or "relative"."""
    if not isinstance(angles, str) or angles not in ("absolute", "relative"):
        raise InputError(f"angles must be 'absolute' or 'relative', not {angles!r}", code="bad_angles")
    m1, m2, L1, L2 = positive("m1", m1), positive("m2", m2), positive("L1", L1), positive("L2", L2)
    upper = Body("theta1", WORLD, Revolute(), Inertia(m1, (0, -L1, 0)))
    lower = Body("theta2", 0, Revolute(), Inertia(m2, (0, -L2, 0)), origin=(0, -L1, 0))
    return Model((upper, lower), (0, -non_negative("g", g), 0), coupling=ABSOLUTE if angles == "absolute" else None)
