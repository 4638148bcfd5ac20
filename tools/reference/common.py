"""What the blocks share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.integrate import solve_ivp

Array = NDArray[np.float64]
Block = dict[str, Any]
g = 9.81


def integrate(rates: Callable[[float, Array], ArrayLike], start: ArrayLike, duration: float, **options: Any) -> Any:
    """SciPy's solution, as accurate as double precision allows. Its `sol(t)` is the state at any time."""
    return solve_ivp(rates, (0, duration), start, "DOP853", rtol=3e-14, atol=1e-15, dense_output=True, **options)


def perpendicular(r: ArrayLike) -> Array:
    """z × r for a vector in the plane."""
    x, y = np.asarray(r)
    return np.array([-y, x])


def direction(angle: float) -> Array:
    return np.array([np.cos(angle), np.sin(angle)])
