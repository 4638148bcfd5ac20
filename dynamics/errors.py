"""The one exception that the library raises on purpose, and the checks that most callers need."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dynamics.tracing import as_array, is_traced, tape

_FLOAT = np.dtype(float)


class InputError(ValueError):
    """Bad input, or a run that cannot be computed. The message names the cause.

    `code` and `details` carry the same facts without the English, so that a page can say them in another language.
    """

    def __init__(self, message: str, code: str = "", **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.details = details


def require(holds: Any, error: InputError) -> None:
    """Raise the error unless this holds. If it is traced, the check is recorded for the browser to make."""
    if is_traced(holds):
        tape.current().checks.append((holds, error))
    elif not holds:
        raise error


def finite_array(name: str, value: ArrayLike) -> NDArray[np.float64]:
    """`value` as an array of finite real numbers."""
    if is_traced(value):
        return as_array(value)
    try:
        array = np.asarray(value)
        if array.dtype.kind in "iufO":  # not text, truth values or complex numbers
            array = array.astype(float, copy=False)
            if np.isfinite(array).all():
                return array
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name} must hold finite real numbers only", code="not_finite", name=name)


def plain_bytes(value: ArrayLike, shape: tuple[int]) -> bytes | None:
    """The floats in a vector of this shape, or None if it needs a closer look. It is quick, and lets NaN through."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        return None
    if array.shape != shape:
        return None
    if array.dtype is _FLOAT:
        return array.tobytes()
    return array.astype(float).tobytes() if array.dtype.kind in "iuf" else None


def finite(name: str, value: float) -> float:
    """`value` as one finite number."""
    array = finite_array(name, value)
    if array.ndim:
        raise InputError(f"{name} must be a single number", code="not_scalar", name=name)
    return array.item()


def three_numbers(name: str, value: ArrayLike) -> NDArray[np.float64]:
    array = finite_array(name, value)
    if array.shape != (3,):
        raise InputError(f"{name} must be three numbers", code="not_three", name=name)
    return array


def positive(name: str, value: float) -> float:
    number = finite(name, value)
    message = f"{name} must be positive, not {number:g}"
    require(number > 0, InputError(message, code="not_positive", name=name, value=number))
    return number


def non_negative(name: str, value: float) -> float:
    number = finite(name, value)
    message = f"{name} must not be negative, not {number:g}"
    require(number >= 0, InputError(message, code="negative", name=name, value=number))
    return number
