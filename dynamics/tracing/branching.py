"""What to write where plain Python needs a value that a traced number does not have. Each works on real numbers too.

a if c else b       where(c, a, b)
max(a, b)           np.maximum(a, b)
a and b, not a      a & b, np.logical_not(a)
np.array([a, b])    as_array([a, b])
len(x), int(x)      length(x), whole(x)
np.arange(n)        indices(n)
if not c: raise     errors.require(c, error)
"""

from typing import Any

import numpy as np

from dynamics.symbols import Array
from dynamics.tracing import numbers, tape
from dynamics.tracing.numbers import Number, Untraceable, is_traced, lifted


def as_array(value: Any) -> Array:
    return lifted(value).astype(float) if is_traced(value) else np.asarray(value, dtype=float)


def where(condition: Any, chosen: Any, otherwise: Any) -> Any:
    """Both are worked out, so neither may fail. Single numbers give a single number."""
    if is_traced(condition):
        return np.where(lifted(condition), chosen, otherwise)
    if np.ndim(condition) == 0:
        return chosen if condition else otherwise
    return np.where(condition, chosen, otherwise)


def whole(x: Any) -> Any:
    """The nearest whole number, fit to be an index."""
    return np.rint(x).astype(int)


def length(series: Array) -> int:
    return np.shape(series)[0]


def indices(stop: int) -> Any:
    """0, 1, … up to `stop`, as the samples of a run."""
    return numbers.count(stop) if tape.is_recording() else np.arange(stop)


def steady(value: Any, t: Array) -> Array:
    """The same value at each of the times t."""
    if not tape.is_recording():
        return np.broadcast_to(value, (len(t), *np.shape(value)))
    row = lifted(value)
    if row.axis is not None:
        raise Untraceable("steady takes a value that is the same at every sample")
    times = lifted(t)
    runs = times.runs if times.axis == 0 else indices(len(t)).runs
    return numbers.result(row.entries[None], row.kind, 0, runs)


def first_false(holds: Any) -> int:
    """The index of the first sample at which this fails, or else how many samples there are."""
    total = length(holds)
    return whole(np.where(holds, total, indices(total)).min())


def is_zero(x: float) -> bool:
    """Whether it is zero for certain. A traced number may be anything."""
    return not isinstance(x, Number) and x == 0
