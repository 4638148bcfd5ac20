"""How is a body's mass spread out?

Ten numbers say it all: the mass, the centre of mass, and a symmetric tensor. Entries are tensor entries, so
Ixy = −∫ x y dm.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.errors import finite_array, non_negative
from dynamics.rotations import skew
from dynamics.symbols import Parameter, is_symbolic
from dynamics.tracing import Expr, where


@dataclass(frozen=True, eq=False)
class Inertia:
    """Mass, centre of mass in the body's frame, and the tensor about that centre in the body's axes.

    Three numbers for the tensor are its diagonal. Numbers and symbols will both do.
    """

    mass: Parameter = 0.0
    com: Parameter = (0.0, 0.0, 0.0)
    tensor: Parameter = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        if is_symbolic(self.mass, self.com, self.tensor):  # only numbers can be checked
            mass = ca.SX(self.mass)
            com = ca.SX(self.com)
            tensor = ca.SX(self.tensor)
            tensor = ca.diag(tensor) if tensor.is_vector() else tensor
        else:
            tensor = finite_array("inertia tensor", self.tensor)
            tensor = np.diag(tensor) if tensor.ndim == 1 else tensor
            mass = non_negative("mass", self.mass)
            com = finite_array("centre of mass", self.com)
        object.__setattr__(self, "mass", mass)
        object.__setattr__(self, "com", com)
        object.__setattr__(self, "tensor", tensor)

    def times(self, motion: Expr) -> Expr:
        """I v: the angular momentum about the frame's origin, then the linear momentum."""
        w, v = motion[:3], motion[3:]
        linear = self.mass * (v + ca.cross(w, self.com))
        angular = self.tensor @ w + ca.cross(self.com, linear)
        return ca.vertcat(angular, linear)

    def spatial(self) -> Expr:
        """The same map as a 6×6 matrix."""
        c = skew(self.com)
        h = self.mass * c
        return ca.blockcat([[self.tensor - h @ c, h], [h.T, self.mass * ca.SX.eye(3)]])

    def tensor_about(self, point: Parameter) -> Parameter:
        """The parallel-axis theorem: I + m (dᵀd 1 − d dᵀ), where d leads from the point to the centre of mass."""
        d = (self.com - point).reshape((3, 1))
        return self.tensor + self.mass * ((d.T @ d) * np.eye(3) - d @ d.T)

    def moved(self, R: Parameter, p: Parameter) -> "Inertia":
        """This inertia as seen from a frame in which the body's frame has axes R and origin p: I′ = R I Rᵀ."""
        return Inertia(self.mass, p + R @ self.com, R @ self.tensor @ R.T)

    def __add__(self, other: "Inertia") -> "Inertia":
        """Two bodies, given in one frame, welded into one.

        >>> (Inertia(1, (1, 0, 0)) + Inertia(1, (-1, 0, 0))).tensor.diagonal()
        array([0., 2., 2.])
        """
        mass = self.mass + other.mass
        first_moment = self.mass * self.com + other.mass * other.com
        if is_symbolic(mass):
            com = ca.if_else(mass > 0, first_moment / mass, self.com)
        else:
            com = where(mass > 0, first_moment / where(mass > 0, mass, 1.0), self.com)
        return Inertia(mass, com, self.tensor_about(com) + other.tensor_about(com))
