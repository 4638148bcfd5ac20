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
from dynamics.tracing.numbers import Number, is_traced


def as_array(value: Any) -> Array:
    return numbers.traced_array(value) if is_traced(value) else np.asarray(value, dtype=float)


def where(condition: Any, chosen: Any, otherwise: Any) -> Any:
    """Both are worked out, so neither may fail. Single numbers give a single number."""
    if is_traced(condition):
        return np.where(condition, chosen, otherwise)
    if np.ndim(condition) == 0:
        return chosen if condition else otherwise
    return np.where(condition, chosen, otherwise)


def whole(x: Any) -> Any:
    """The nearest whole number, fit to be an index."""
    return np.rint(x) if is_traced(x) else np.rint(x).astype(int)


def length(series: Array) -> int:
    return numbers.length(series) if is_traced(series) else len(series)


def indices(stop: int) -> Any:
    """0, 1, … up to `stop`, as the samples of a run."""
    return numbers.count(stop) if tape.is_recording() else np.arange(stop)


def steady(value: Any, t: Array) -> Array:
    """The same value at each of the times t."""
    if tape.is_recording():
        return numbers.pick(value, indices(length(t)))
    return np.broadcast_to(value, (len(t), *np.shape(value)))


def first_false(holds: Any) -> int:
    """The index of the first sample at which this fails, or else how many samples there are."""
    total = length(holds)
    return whole(np.where(holds, total, indices(total)).min())


def is_zero(x: float) -> bool:
    """Whether it is zero for certain. A traced number may be anything."""
    return not isinstance(x, Number) and x == 0
