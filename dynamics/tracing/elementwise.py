"""NumPy's elementwise operations, each as CasADi writes it for one number. True is 1, and false is 0.

CasADi takes 0 x for 0, x − x for 0 and x / x for 1, so there the browser may have a number where NumPy has NaN.
Whole numbers are held as floats, so they do not overflow.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import casadi as ca
import numpy as np

from dynamics.tracing.numbers import ALLOWED, Traced, Untraceable, allow, boxed, lifted, result, runs_of, widest


def _nearest_whole(x: Any) -> Any:
    """A half goes to the even neighbour, as in NumPy."""
    up = ca.floor(x + 0.5)
    odd = up - 2 * ca.floor(up / 2)
    return up - (up - x == 0.5) * odd


def _toward_zero(x: Any) -> Any:
    return ca.sign(x) * ca.floor(ca.fabs(x))


def _remainder(x: Any, y: Any) -> Any:
    """Python's %, which has the sign of y where C's has that of x."""
    rest = ca.fmod(x, y)
    return ca.if_else(ca.sign(rest) * y < 0, rest + y, rest)


def _is_nan(x: Any) -> Any:
    return ca.logic_not(x <= np.inf)


def keeping_nan(choose: Callable[..., Any], *numbers: Any) -> Any:
    """NumPy's maximum and minimum give a NaN, where C's pass over it."""
    any_nan = _is_nan(sum(map(ca.fabs, numbers)))
    return reduce(choose, numbers) + ca.if_else(any_nan, np.nan, 0)


_WHOLE: dict[np.ufunc, Callable[..., Any]] = {  # whole numbers give a whole number
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.negative: operator.neg,
    np.positive: lambda x: x,
    np.power: operator.pow,
    np.square: lambda x: x * x,
    np.remainder: _remainder,
    np.fmod: ca.fmod,
    np.floor_divide: lambda x, y: _nearest_whole((x - _remainder(x, y)) / y),
    np.absolute: ca.fabs,
    np.sign: ca.sign,
    np.maximum: partial(keeping_nan, ca.fmax),
    np.minimum: partial(keeping_nan, ca.fmin),
    np.fmax: ca.fmax,
    np.fmin: ca.fmin,
    np.floor: ca.floor,
    np.ceil: ca.ceil,
    np.trunc: _toward_zero,
}

_REAL: dict[np.ufunc, Callable[..., Any]] = {
    np.divide: operator.truediv,
    np.rint: _nearest_whole,
    np.fabs: ca.fabs,
    np.sqrt: ca.sqrt,
    np.cbrt: lambda x: ca.sign(x) * ca.fabs(x) ** (1 / 3),
    np.hypot: lambda x, y: ca.sqrt(x * x + y * y),
    np.exp: ca.exp,
    np.expm1: ca.expm1,
    np.log: ca.log,
    np.log1p: ca.log1p,
    np.log2: lambda x: ca.log(x) / np.log(2),
    np.log10: lambda x: ca.log(x) / np.log(10),
    np.sin: ca.sin,
    np.cos: ca.cos,
    np.tan: ca.tan,
    np.arcsin: ca.asin,
    np.arccos: ca.acos,
    np.arctan: ca.atan,
    np.arctan2: ca.atan2,
    np.sinh: ca.sinh,
    np.cosh: ca.cosh,
    np.tanh: ca.tanh,
    np.arcsinh: ca.asinh,
    np.arccosh: ca.acosh,
    np.arctanh: ca.atanh,
    **dict.fromkeys((np.radians, np.deg2rad), lambda x: x * (np.pi / 180)),
    **dict.fromkeys((np.degrees, np.rad2deg), lambda x: x * (180 / np.pi)),
}

_LOGIC: dict[np.ufunc, Callable[..., Any]] = {
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.isfinite: lambda x: ca.fabs(x) < np.inf,
    np.isinf: lambda x: ca.fabs(x) == np.inf,
    np.isnan: _is_nan,
    **dict.fromkeys((np.logical_and, np.bitwise_and), ca.logic_and),
    **dict.fromkeys((np.logical_or, np.bitwise_or), ca.logic_or),
    **dict.fromkeys((np.logical_xor, np.bitwise_xor), lambda x, y: ca.logic_not(x) != ca.logic_not(y)),
    **dict.fromkeys((np.logical_not, np.invert), ca.logic_not),
}


def on_entries(operation: Callable[..., Any], *entries: Any) -> Any:
    """One entry of the result. A constant is a float."""
    if operation is operator.mul:  # most products in a rotation are with 0 or 1, and need no CasADi
        for factor, other in (entries, entries[::-1]):
            if isinstance(factor, float) and (isinstance(other, float) or factor in (0, 1)):
                return factor * other if isinstance(other, float) else other if factor else 0.0
    found = operation(*[ca.SX(x) if isinstance(x, float) else x for x in entries])
    return float(found) if found.is_constant() else found


def _samples_axis(parts: list[Traced], ndim: int) -> int | None:
    """Where the samples lie once these are broadcast together, which lines their axes up from the right."""
    places = {part.axis - part.ndim for part in parts if part.axis is not None}
    if not places:
        return None
    place = places.pop()
    if places or any(part.ndim >= -place and part.entries.shape[place] != 1 for part in parts):
        raise Untraceable(
            "a run's samples meet another axis, or an array of fixed length. Line the axes up with [:, None], and "
            "write indices(n) for np.arange(n)"
        )
    return ndim + place


def _each(operation: Callable[..., Any], parts: list[Traced], kind: type) -> Any:
    together = np.broadcast(*[part.entries for part in parts])
    axis = _samples_axis(parts, together.ndim)
    entries = boxed((on_entries(operation, *entries) for entries in together), together.shape)
    return result(entries, kind, axis, runs_of(parts))


def _check_kinds(ufunc: np.ufunc, parts: list[Traced]) -> None:
    """Refuse what means one thing for Python's truth values or whole numbers, and another for NumPy's truth values."""
    kinds = {part.kind for part in parts}
    if ufunc is np.add and kinds == {bool}:
        raise Untraceable("two truth values cannot be added while they are traced: write a | b, or 1.0 * a + b")
    if ufunc is np.invert and (kinds != {bool} or not parts[0].ndim):
        raise Untraceable("~ is traced only for an array of truth values, since ~True is −2: write np.logical_not")
    if ufunc in (np.bitwise_and, np.bitwise_or, np.bitwise_xor) and int in kinds:
        raise Untraceable("&, | and ^ are traced only for truth values: compare the whole number first, or use %")


def _allow_ufunc(ufunc: np.ufunc, operation: Callable[..., Any], kind: type | None) -> None:
    def apply(*operands: Any) -> Any:
        parts = [lifted(x) for x in operands]
        _check_kinds(ufunc, parts)
        if ufunc in (np.subtract, np.negative) and widest(parts) is bool:
            return _each(operation, parts, int)
        return _each(operation, parts, kind or widest(parts))

    def outer(x: Any, y: Any) -> Any:
        return ufunc(np.expand_dims(x, tuple(range(-np.ndim(y), 0))), y)

    ALLOWED[ufunc] = apply
    ALLOWED[ufunc, "outer"] = outer


for _operations, _kind in ((_WHOLE, None), (_REAL, float), (_LOGIC, bool)):
    for _ufunc, _operation in _operations.items():
        _allow_ufunc(_ufunc, _operation, _kind)


@allow(np.ndarray.astype)
def _astype(x: Traced, dtype: Any) -> Any:
    kind = {np.dtype(kind): kind for kind in (bool, int, float)}.get(np.dtype(dtype))
    if kind is None:
        raise Untraceable(f"a traced number can become a bool, an int or a float, but no {np.dtype(dtype)}")
    if kind is bool and x.kind is not bool:
        return x != 0
    if kind is int and x.kind is float:
        return _each(_toward_zero, [x], int)
    return result(x.entries, kind, x.axis, x.runs)


@allow(np.where)
def _where(condition: Any, x: Any, y: Any) -> Any:
    choices = [lifted(x), lifted(y)]
    return _each(ca.if_else, [lifted(condition), *choices], widest(choices))


@allow(np.clip)
def _clip(x: Any, a_min: Any, a_max: Any) -> Any:
    raised = x if a_min is None else np.maximum(x, a_min)
    return raised if a_max is None else np.minimum(raised, a_max)


@allow(np.round, np.around)
def _round(x: Any, decimals: Any = 0) -> Any:
    return (np.rint(x * 10.0**decimals) / 10.0**decimals).astype(x.kind if isinstance(x, Traced) else float)


@allow(np.full_like)
def _full_like(x: Traced, fill_value: Any, dtype: Any = None) -> Any:
    if np.ndim(fill_value):
        raise Untraceable("np.full_like is traced only with a single number: write np.zeros_like(x) + values")
    return _each(lambda _, value: value, [x, lifted(fill_value)], float).astype(dtype or x.kind)


allow(np.zeros_like)(lambda x, dtype=None: _full_like(x, 0, dtype))
allow(np.ones_like)(lambda x, dtype=None: _full_like(x, 1, dtype))
