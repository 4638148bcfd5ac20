"""Sums, extremes and products of arrays: what combines the entries along an axis.

Along a fixed axis that is plain arithmetic. Along a run's samples it is a table, which the browser makes in a loop.
"""

from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate
from math import prod
from typing import Any, TypeAlias

import casadi as ca
import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from dynamics.tracing.elementwise import keeping_nan, on_entries
from dynamics.tracing.numbers import ALLOWED, Traced, Untraceable, allow, boxed, count, lifted, place, result, table

Axes: TypeAlias = int | tuple[int, ...] | None

_ZERO = ca.SX(0)
_COMBINED: dict[np.ufunc, Callable[..., Any]] = {
    np.add: lambda first=_ZERO, *others: sum(others, first),
    np.multiply: lambda *numbers: prod(numbers, start=ca.SX(1)),
    np.maximum: partial(keeping_nan, ca.fmax),
    np.minimum: partial(keeping_nan, ca.fmin),
}
_TABLES: dict[np.ufunc, str] = {np.add: "sum", np.maximum: "max", np.minimum: "min"}


def _axes(x: Any, axis: Axes) -> tuple[int, ...]:
    return tuple(range(x.ndim)) if axis is None or not x.ndim else normalize_axis_tuple(axis, x.ndim)


def _over_the_samples(ufunc: np.ufunc, x: Traced, running: bool) -> Any:
    if ufunc not in _TABLES:
        raise Untraceable("a product over a run's samples cannot be traced: write np.exp(np.log(x).sum())")
    row = x.entries.squeeze(x.axis)
    made = lifted(table(_TABLES[ufunc], row.shape, running, [place(x)]))
    if running:
        return result(made.entries.reshape(x.entries.shape), x.kind, x.axis, made.runs)
    return result(made.entries, x.kind)


def _ready_for(ufunc: np.ufunc, x: Any) -> Any:
    """A sum or a product counts truth values as whole numbers."""
    return x.astype(int) if ufunc in (np.add, np.multiply) and lifted(x).kind is bool else x


def _reduce(ufunc: np.ufunc, x: Any, axis: Axes = None, *, keepdims: bool = False) -> Any:
    """Along the fixed axes first, so that the table over the samples is narrow."""
    x = _ready_for(ufunc, x)
    axes = _axes(x, axis)
    kept = [along for along in range(x.ndim) if along not in axes or along == x.axis]
    groups = np.moveaxis(x.entries, kept, range(len(kept)))
    shape = groups.shape[: len(kept)]
    entries = boxed((on_entries(_COMBINED[ufunc], *groups[(*at, ...)].flat) for at in np.ndindex(shape)), shape)
    found = result(entries, x.kind, None if x.axis is None else kept.index(x.axis), x.runs)
    if x.axis in axes:
        found = _over_the_samples(ufunc, found, running=False)
    return np.expand_dims(found, axes) if keepdims else found


def _accumulate(ufunc: np.ufunc, x: Any, axis: int = 0) -> Any:
    x = np.atleast_1d(_ready_for(ufunc, x))
    if _axes(x, axis) == (x.axis,):
        return _over_the_samples(ufunc, x, running=True)
    return np.stack(list(accumulate(np.moveaxis(x, axis, 0), ufunc)), axis)


for _ufunc, _function in {np.add: np.sum, np.multiply: np.prod, np.maximum: np.max, np.minimum: np.min}.items():
    ALLOWED[_function] = partial(_reduce, _ufunc)
    ALLOWED[_ufunc, "accumulate"] = partial(_accumulate, _ufunc)
ALLOWED[np.amax] = ALLOWED[np.max]
ALLOWED[np.amin] = ALLOWED[np.min]


@allow(np.any)
def _any(x: Any, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return np.sum(x != 0, axis, keepdims=keepdims) > 0


@allow(np.all)
def _all(x: Any, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return np.sum(x == 0, axis, keepdims=keepdims) == 0


@allow(np.count_nonzero)
def _count_nonzero(x: Any, axis: Axes = None) -> Any:
    return np.sum(x != 0, axis)


@allow(np.mean)
def _mean(x: Any, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return np.sum(x, axis, keepdims=keepdims) / prod(x.shape[along] for along in _axes(x, axis))


@allow(np.var)
def _var(x: Any, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return np.mean(np.square(x - np.mean(x, axis, keepdims=True)), axis, keepdims=keepdims)


@allow(np.std)
def _std(x: Any, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return np.sqrt(_var(x, axis, keepdims=keepdims))


@allow(np.ptp)
def _ptp(x: Any, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return np.max(x, axis, keepdims=keepdims) - np.min(x, axis, keepdims=keepdims)


@allow(np.linalg.norm)
def _norm(x: Any, *, axis: Axes = None, keepdims: bool = False) -> Any:
    return np.sqrt(np.sum(np.square(x.astype(float)), axis, keepdims=keepdims))


def _first_at(extreme: Callable[..., Any], x: Any, axis: int | None = None) -> Any:
    """The index of the first entry that is the extreme, or that is NaN."""
    x = np.ravel(x) if axis is None or not x.ndim else np.moveaxis(x, axis, -1)
    total = x.shape[-1]
    index = count(total) if x.axis == x.ndim - 1 else np.arange(total)
    found = (x == extreme(x, -1, keepdims=True)) | np.isnan(x)
    return np.min(np.where(found, index, total), -1)


ALLOWED[np.argmax] = partial(_first_at, np.max)
ALLOWED[np.argmin] = partial(_first_at, np.min)


@allow(np.cumsum)
def _cumsum(x: Any, axis: int | None = None) -> Any:
    return _accumulate(np.add, np.ravel(x)) if axis is None else _accumulate(np.add, x, axis)


@allow(np.diff)
def _diff(x: Any, n: int = 1, axis: int = -1) -> Any:
    differ = np.not_equal if x.kind is bool else np.subtract
    x = np.moveaxis(x, axis, 0)
    for _ in range(n):
        x = differ(x[1:], x[:-1])
    return np.moveaxis(x, 0, axis)


def _contract(terms: list[Any], summed: Axes) -> Any:
    """The sum of their products. Of truth values, NumPy asks only whether any product is true."""
    product = reduce(np.multiply, terms)
    return np.any(product, summed) if lifted(product).kind is bool else np.sum(product, summed)


@allow(np.matmul)
def _matmul(a: Any, b: Any) -> Any:
    if np.ndim(b) == 1:
        return _contract([a, b], -1)
    if np.ndim(a) == 1:
        return _contract([np.expand_dims(a, -1), b], -2)
    return _contract([np.expand_dims(a, -1), np.expand_dims(b, -3)], -2)


@allow(np.dot)
def _dot(a: Any, b: Any) -> Any:
    if not (np.ndim(a) >= 1 and 1 <= np.ndim(b) <= 2):
        raise Untraceable("np.dot is traced only for vectors and matrices: write *, @ or np.einsum")
    return _matmul(a, b)


@allow(np.outer)
def _outer(a: Any, b: Any) -> Any:
    return np.multiply.outer(np.ravel(a), np.ravel(b))


@allow(np.cross)
def _cross(a: Any, b: Any) -> Any:
    a, b = lifted(a), lifted(b)
    if a.entries.shape[-1:] != (3,) or b.entries.shape[-1:] != (3,):
        raise Untraceable("np.cross is traced only for vectors of three: in a plane, write ax * by - ay * bx")
    ax, ay, az = np.moveaxis(a, -1, 0)
    bx, by, bz = np.moveaxis(b, -1, 0)
    return np.stack([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx], axis=-1)


@allow(np.einsum)
def _einsum(subscripts: str, *operands: Any) -> Any:
    """Each operand is given an axis for every letter, with the result's letters first."""
    given, arrow, wanted = subscripts.replace(" ", "").partition("->")
    words = given.split(",")
    if not arrow or "." in given or any(len(set(word)) < len(word) for word in words):
        raise Untraceable('np.einsum is traced only with "->", no "...", and no letter twice in one operand')
    letters = list(dict.fromkeys(wanted + "".join(words)))
    terms = []
    for word, operand in zip(words, operands, strict=True):
        ordered = np.transpose(operand, [word.index(letter) for letter in letters if letter in word])
        terms.append(np.expand_dims(ordered, [i for i, letter in enumerate(letters) if letter not in word]))
    return _contract(terms, tuple(range(len(wanted), len(letters))))
