"""How can NumPy code be recorded without being rewritten? By handing it numbers that only note what is done to them.

A `Number` stands for a float, and `Numbers` for an array. A run's arrays have a row for each sample. While they are
traced, one row stands for all of those, and whatever looks along that first axis (`x.max()`, `x[-1]`, `x[1:]`) becomes
a table on the tape. A traced number has no value yet, so `if`, `max()`, `float()` and `len()` refuse it.
`branching` has what to write in their place.
"""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import Any

import casadi as ca
import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from dynamics.tracing import tape
from dynamics.tracing.operations import ARITHMETIC, LOGIC
from dynamics.tracing.tape import Slot

_ACROSS_THE_RUN: dict[np.ufunc, str] = {
    np.maximum: "max",
    np.minimum: "min",
    np.add: "sum",
    np.logical_or: "max",
    np.logical_and: "min",
}


class _Traced:
    """Where NumPy's functions arrive when one of their arguments is traced."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *inputs: Any, **options: Any) -> Any:
        operands = [_plain(x) for x in inputs]
        if ufunc is np.matmul:
            return _wrapped(np.matmul(*operands))
        if method == "reduce":
            return _reduce(ufunc, operands[0], options.get("axis"))
        elementwise = np.frompyfunc(partial(_apply, ufunc), ufunc.nin, 1)
        return _wrapped(getattr(elementwise, method)(*operands))

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function in _REWRITTEN:
            return _REWRITTEN[function](*arguments, **options)
        return _wrapped(function._implementation(*arguments, **options))  # it only arranges, adds or multiplies


class Number(_Traced, NDArrayOperatorsMixin):
    def __init__(self, expression: Any) -> None:
        self.expression = expression

    def __bool__(self) -> bool:
        raise TypeError("a traced number has no value yet: choose with `where`, `when` or `require`")

    def __format__(self, specification: str) -> str:
        return "…"  # in an error's English message. A page words the error from its details.


class Numbers(_Traced, np.ndarray):
    """An array of `Number`s and plain floats."""

    @property
    def is_series(self) -> bool:
        return self.shape[:1] == (1,) and tape.current().varies(expressions(self))

    def __getitem__(self, index: Any) -> Any:
        rows, *others = (index or (...,)) if isinstance(index, tuple) else (index,)
        whole = rows is None or rows is ... or (isinstance(rows, slice) and _takes_all(rows))
        if whole or not self.is_series:
            return _wrapped(_plain(self)[index])
        row = _plain(self)[(0, *others, ...)]
        return pick(row, _indices_of(rows, length(self)))

    def __iter__(self) -> Iterator[Any]:
        if self.is_series:
            raise TypeError("a traced run has no samples yet to loop over")
        return (_wrapped(part) for part in _plain(self))

    def __len__(self) -> int:
        if self.is_series:
            raise TypeError("a traced run has no length yet: use `length`")
        return self.shape[0]


def expressions(value: Any) -> list[Any]:
    """CasADi's expression for each entry."""
    return [x.expression if isinstance(x, Number) else ca.SX(float(x)) for x in _plain(value).flat]


def place(value: Any) -> Slot:
    """Where on the tape its entries are found."""
    return tape.current().place(expressions(value))


def table(kind: str, shape: tuple[int, ...], series: bool, inputs: list[Slot], *function: Any, **details: float) -> Any:
    """A new table on the tape, as an array whose rows have this shape."""
    symbols = tape.current().add(kind, int(np.prod(shape)), series, inputs, *function, **details)
    entries = np.array([Number(symbol) for symbol in symbols], dtype=object)
    return _wrapped(entries.reshape((1, *shape) if series else shape))


def count(stop: Any) -> Any:
    return table("count", (), True, [place(stop)])


def length(series: Any) -> Any:
    return table("length", (), False, [place(series)])


def pick(row: Any, indices: Any) -> Any:
    """What `row` holds at one sample, or at each of a series of them."""
    index = place(indices)
    return table("pick", _plain(row).shape, tape.current().is_series(index), [place(row), index])


def is_traced(value: Any) -> bool:
    return tape.is_recording() and any(isinstance(x, Number) for x in _plain(value).flat)


def traced_array(value: Any) -> Numbers:
    return _plain(value).view(Numbers)


def _plain(value: Any) -> np.ndarray:
    return np.asarray(value, dtype=object)


def _wrapped(result: Any) -> Any:
    if isinstance(result, list | tuple):
        return type(result)(_wrapped(part) for part in result)
    if not isinstance(result, np.ndarray) or result.dtype != object:
        return result
    return result.view(Numbers) if result.ndim else result.item()


def _number(expression: Any, constant: Callable[[float], Any] = float) -> Any:
    """What turns out to be constant is an ordinary number again, so that a zero stays a zero."""
    return constant(float(expression)) if expression.is_constant() else Number(expression)


def _operands(values: tuple[Any, ...]) -> list[Any]:
    return [x.expression if isinstance(x, Number) else ca.SX(float(x)) for x in values]


def _apply(ufunc: np.ufunc, *values: Any) -> Any:
    if ufunc in LOGIC:
        return _number(LOGIC[ufunc](*_operands(values)), np.bool_)
    return _number(ARITHMETIC[ufunc](*_operands(values)))


def _reduce(ufunc: np.ufunc, array: np.ndarray, axis: int | None) -> Any:
    """First within the row, and then across the run if the samples' axis is among those reduced."""
    if ufunc in (np.logical_or, np.logical_and):
        array = _plain(np.not_equal(_wrapped(array), 0))  # so that the largest is true if any is
    pairwise = np.frompyfunc(partial(_apply, ufunc), 2, 1)
    row = _wrapped(pairwise.reduce(array.ravel()) if axis is None else pairwise.reduce(array, axis))
    along_the_samples = axis is None or (axis % array.ndim == 0 and array.shape[0] == 1)
    if along_the_samples and tape.current().varies(expressions(row)):
        return table(_ACROSS_THE_RUN[ufunc], _plain(row).shape, False, [place(row)])
    return row


def _takes_all(rows: slice) -> bool:
    return rows.start is None and rows.stop is None and rows.step is None


def _indices_of(rows: Any, total: Any) -> Any:
    """An index, or a slice as a series of indices. A negative one counts from the end."""

    def from_the_start(index: Any) -> Any:
        return total + index if isinstance(index, int) and index < 0 else index

    if not isinstance(rows, slice):
        return from_the_start(rows)
    start = 0 if rows.start is None else from_the_start(rows.start)
    stop = total if rows.stop is None else np.minimum(from_the_start(rows.stop), total)
    step = 1 if rows.step is None else rows.step
    return start + step * count(np.ceil((stop - start) / step))


def _where(condition: Any, chosen: Any, otherwise: Any) -> Any:
    def choose(*values: Any) -> Any:
        return _number(ca.if_else(*_operands(values)))

    return _wrapped(np.frompyfunc(choose, 3, 1)(_plain(condition), _plain(chosen), _plain(otherwise)))


def _norm(x: Any, axis: int | tuple[int, ...] | None = None) -> Any:
    axes = sorted(axis, reverse=True) if isinstance(axis, tuple) else [axis]
    return np.sqrt(reduce(lambda squares, along: squares.sum(axis=along), axes, np.square(x)))


_REWRITTEN: dict[Any, Callable[..., Any]] = {
    np.where: _where,
    np.clip: lambda x, low, high: np.minimum(np.maximum(x, low), high),
    np.round: lambda x, decimals=0: np.rint(x * 10.0**decimals) / 10.0**decimals,
    np.ptp: lambda x, axis=None: x.max(axis) - x.min(axis),
    np.mean: lambda x, axis=None: x.sum(axis) / length(x),  # over the samples
    np.linalg.norm: _norm,
}
