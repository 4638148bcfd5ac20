"""What is the inertia tensor of a simple solid, and what does a tensor say about a body?

A symmetric tensor has three perpendicular eigenvectors, the principal axes. In those axes the products of inertia
vanish, and a spin about one of them has its angular momentum along the spin.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dynamics.errors import InputError, finite_array
from dynamics.inertia import Inertia
from dynamics.rigid_body.validity import TOLERANCE, why_impossible
from dynamics.tracing import Array

_THINNEST = 1e-9  # the least principal moment that counts as positive, as a fraction of the greatest


def box(mass: float, sides: ArrayLike) -> Inertia:
    """A uniform box, centred on the origin.

    >>> box(1.2, (0.3, 0.2, 0.1)).tensor.diagonal()
    array([0.005, 0.01 , 0.013])
    """
    squares = np.square(sides)
    return Inertia(mass, tensor=mass * (squares.sum() - squares) / 12)


def cylinder(mass: float, radius: float, length: float) -> Inertia:
    """A uniform cylinder along z, centred on the origin."""
    across = mass * (3 * radius**2 + length**2) / 12
    return Inertia(mass, tensor=(across, across, mass * radius**2 / 2))


class Principal(NamedTuple):
    moments: Array  # smallest first
    axes: Array  # a column each, right-handed: I = axes diag(moments) axesᵀ


def principal(tensor: Array) -> Principal:
    moments, axes = np.linalg.eigh(tensor)
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), range(3)])  # the sign is free; this choice is steady
    return Principal(moments, np.c_[axes[:, :2], np.cross(axes[:, 0], axes[:, 1])] + 0.0)


def equivalent_box(mass: float, moments: Array) -> Array:
    """The sides of the uniform box that moves exactly as any body with this mass and these principal moments."""
    return np.sqrt(np.maximum(6 * (moments.sum() - 2 * moments) / mass, 0))


def checked_tensor(tensor: ArrayLike) -> Array:
    """The tensor, if a solid body could have it about its centre of mass."""
    I = finite_array("inertia tensor", tensor)
    reason = why_impossible(1.0, I)
    if reason == "not_symmetric":
        raise InputError("the inertia tensor is not symmetric", code="tensor_not_symmetric")
    I = (I + I.T) / 2
    I1, I2, I3 = principal(I).moments
    if I1 <= _THINNEST * I3:
        raise InputError("the inertia tensor is not positive definite", code="tensor_not_positive", I1=I1)
    if reason:
        raise InputError("the moments break the triangle inequality", code="tensor_triangle", I1=I1, I2=I2, I3=I3)
    return I


def blame_entry(tensor: Array) -> None:
    """Raise, if single entries make a symmetric tensor impossible. Both limits hold in any axes.

    Ixx + Iyy − Izz = 2 ∫ z² dm cannot be negative, and by Cauchy-Schwarz (∫ x y dm)² ≤ ∫ x² dm ∫ y² dm.
    """
    moments = tensor.diagonal()
    names = [f"I{axis}{axis}" for axis in "xyz"]
    squares = moments.sum() / 2 - moments  # ∫ x² dm, ∫ y² dm, ∫ z² dm
    slack = TOLERANCE * moments.max() / 2

    k = int(squares.argmin())
    if squares[k] < -slack:
        others = " + ".join(name for name in names if name != names[k])
        details = {"name": names[k], "value": moments[k], "others": others, "limit": moments.sum() - moments[k]}
        raise InputError(f"{names[k]} breaks the triangle inequality", code="moment_too_large", **details)

    for i, j in combinations(range(3), 2):
        limit = np.sqrt(max(squares[i] * squares[j], 0))
        if abs(tensor[i, j]) > limit + slack:
            name = f"I{'xyz'[i]}{'xyz'[j]}"
            details = {"name": name, "value": tensor[i, j], "limit": limit}
            raise InputError(f"{name} is too large for these moments", code="product_too_large", **details)
