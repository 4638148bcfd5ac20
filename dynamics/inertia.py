"""How is a body's mass spread out?

Ten numbers say it all: the mass, the centre of mass, and a symmetric tensor. Entries are tensor entries, so
Ixy = −∫ x y dm.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.errors import finite_array, non_negative
from dynamics.rotations import skew
from dynamics.tracing import Array, Expr


@dataclass(frozen=True, eq=False)
class Inertia:
    """Mass, centre of mass in the body's frame, and the tensor about that centre in the body's axes.

    Three numbers for the tensor are its diagonal.
    """

    mass: Expr = 0.0
    com: Expr = (0.0, 0.0, 0.0)
    tensor: Expr = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        tensor = finite_array("inertia tensor", self.tensor)
        object.__setattr__(self, "mass", non_negative("mass", self.mass))
        object.__setattr__(self, "com", finite_array("centre of mass", self.com))
        object.__setattr__(self, "tensor", np.diag(tensor) if tensor.ndim == 1 else tensor)

    def times(self, motion: Expr) -> Expr:
        """I v: the angular momentum about the frame's origin, then the linear momentum."""
        w, v = motion[:3], motion[3:]
        linear = self.mass * (v + ca.cross(w, self.com))
        return ca.vertcat(self.tensor @ w + ca.cross(self.com, linear), linear)

    def spatial(self) -> Expr:
        """The same map as a 6×6 matrix."""
        c = skew(self.com)
        h = self.mass * c
        return ca.blockcat([[self.tensor - h @ c, h], [h.T, self.mass * ca.SX.eye(3)]])

    def tensor_about(self, point: Array) -> Array:
        """The parallel-axis theorem."""
        d = self.com - point
        return self.tensor + self.mass * (d @ d * np.eye(3) - np.outer(d, d))

    def moved(self, R: Array, p: Array) -> "Inertia":
        """This inertia as seen from a frame in which the body's frame has axes R and origin p: I′ = R I Rᵀ."""
        return Inertia(self.mass, p + R @ self.com, R @ self.tensor @ R.T)

    def __add__(self, other: "Inertia") -> "Inertia":
        """Two bodies, given in one frame, welded into one.

        >>> (Inertia(1, (1, 0, 0)) + Inertia(1, (-1, 0, 0))).tensor.diagonal()
        array([0., 2., 2.])
        """
        mass = self.mass + other.mass
        com = (self.mass * self.com + other.mass * other.com) / mass if mass else self.com
        return Inertia(mass, com, self.tensor_about(com) + other.tensor_about(com))
