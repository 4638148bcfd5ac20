"""Could a real body have this inertia?

About the centre of mass, the principal moments are sums of squares: I₁ = ∫ (y² + z²) dm, and so on. So none is
negative, and I₁ + I₂ − I₃ = 2 ∫ z² dm says that no moment exceeds the other two together. Any tensor that passes both
tests belongs to some body. A flat plate and a thin rod lie exactly on the boundary.

>>> print(why_impossible(1, [1, 2, 2.5]), why_impossible(1, [1, 2, 4]))
None triangle_inequality
"""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from dynamics.errors import InputError, require
from dynamics.tracing import Array

Reason = Literal[
    "not_finite", "negative_mass", "massless", "not_symmetric", "not_positive_definite", "triangle_inequality"
]

TOLERANCE = 1e-3  # of the largest moment: a flat plate still passes when its entries are rounded to four digits


def obeys_triangle_inequality(moments: Array) -> bool:
    """Whether no principal moment exceeds the other two together."""
    largest = moments.max()
    return moments.sum() - largest >= (1 - TOLERANCE) * largest


def check_airframe(moments: Array) -> None:
    message = "no moment of inertia can exceed the sum of the other two"
    error = InputError(message, code="impossible_airframe", largest=moments.max(), others=moments.sum() - moments.max())
    require(obeys_triangle_inequality(moments), error)


def why_impossible(mass: float, tensor: ArrayLike) -> Reason | None:
    """The first rule broken by a mass and its tensor about the centre of mass (3×3, or the diagonal), or None.

    The limits of real bodies pass: a thin rod, a point mass, and nothing at all.
    """
    I = np.asarray(tensor, dtype=float)
    I = np.diag(I) if I.ndim == 1 else I
    if not (np.isfinite(mass) and np.isfinite(I).all()):
        return "not_finite"
    if mass < 0:
        return "negative_mass"
    if not I.any():
        return None
    if mass == 0:
        return "massless"
    I = I / np.abs(I).max()
    if np.abs(I - I.T).max() > TOLERANCE:
        return "not_symmetric"
    moments = np.linalg.eigvalsh((I + I.T) / 2)
    if moments.min() < -TOLERANCE * abs(moments.max()):
        return "not_positive_definite"
    return None if obeys_triangle_inequality(moments) else "triangle_inequality"
