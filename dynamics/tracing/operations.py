"""NumPy's elementwise operations, each as CasADi writes it for one number. True is 1, and false is 0."""

import operator
from collections.abc import Callable
from typing import Any

import casadi as ca
import numpy as np


def _nearest_whole(x: Any) -> Any:
    """A half goes to the even neighbour, as in NumPy."""
    up = ca.floor(x + 0.5)
    odd = up - 2 * ca.floor(up / 2)
    return up - (up - x == 0.5) * odd


ARITHMETIC: dict[np.ufunc, Callable[..., Any]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.negative: operator.neg,
    np.power: operator.pow,
    np.square: lambda x: x * x,
    np.sqrt: ca.sqrt,
    np.hypot: lambda x, y: ca.sqrt(x * x + y * y),
    np.absolute: ca.fabs,
    np.sign: ca.sign,
    np.maximum: ca.fmax,
    np.minimum: ca.fmin,
    np.floor: ca.floor,
    np.ceil: ca.ceil,
    np.rint: _nearest_whole,
    np.exp: ca.exp,
    np.expm1: ca.expm1,
    np.log: ca.log,
    np.sin: ca.sin,
    np.cos: ca.cos,
    np.tan: ca.tan,
    np.tanh: ca.tanh,
    np.arcsin: ca.asin,
    np.arccos: ca.acos,
    np.arctan2: ca.atan2,
    np.arccosh: ca.acosh,
    np.radians: lambda x: x * (np.pi / 180),
    np.degrees: lambda x: x * (180 / np.pi),
}

LOGIC: dict[np.ufunc, Callable[..., Any]] = {
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.isfinite: lambda x: ca.fabs(x) < np.inf,
    np.logical_and: ca.logic_and,
    np.logical_or: ca.logic_or,
    np.logical_not: ca.logic_not,
    np.bitwise_and: ca.logic_and,
    np.bitwise_or: ca.logic_or,
    np.invert: ca.logic_not,
}
