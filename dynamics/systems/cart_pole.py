"""A uniform rod hinged on a cart.

    θ /        z        x along the rail; θ from the upward vertical, positive towards +x
     /         └ x
  [ o ] ─ x
─────────
"""

from dynamics.errors import non_negative, positive
from dynamics.inertia import Inertia
from dynamics.joints import Prismatic, Revolute
from dynamics.model import GRAVITY, WORLD, Body, Model
from dynamics.rotations import X, Y


def cart_pole(cart: float = 1.0, pole: float = 0.3, length: float = 0.8, g: float = GRAVITY) -> Model:
    """`cart` and `pole` are masses."""
    m, l = positive("pole", pole), positive("length", length)
    rod = Inertia(m, (0, 0, l / 2), (m * l * l / 12, m * l * l / 12, 0))
    carriage = Body("cart", WORLD, Prismatic(X), Inertia(positive("cart", cart)), joint_name="x")
    return Model((carriage, Body("pole", 0, Revolute(Y), rod, joint_name="theta")), (0, 0, -non_negative("g", g)))
