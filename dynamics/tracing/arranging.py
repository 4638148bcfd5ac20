"""Indexing, stacking, reshaping: what only moves entries about.

NumPy does the moving itself, on a label for each entry. For a series it does so twice, with runs of two lengths. That
shows where the samples have gone, and whether they are still whole and in their order. If not, the call is refused.
"""

import operator
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from dynamics.tracing.numbers import (
    ALLOWED,
    Length,
    Traced,
    Untraceable,
    allow,
    boxed,
    count,
    is_traced,
    lifted,
    place,
    result,
    runs_of,
    table,
    widest,
)

_TRIALS = (101, 103)  # lengths of a run. They are primes, so that no fixed shape fits both.

_OF_ONE = (np.reshape, np.ravel, np.expand_dims, np.transpose, np.swapaxes, np.moveaxis, np.broadcast_to)
_OF_ONE_TOO = (np.flip, np.roll, np.tile, np.repeat, np.diag, np.diagonal, np.split, np.array_split, np.copy)
_OF_A_LIST = (np.stack, np.concatenate, np.hstack, np.vstack, np.dstack, np.column_stack)
_OF_EACH = (np.atleast_1d, np.atleast_2d, np.broadcast_arrays)


def _labels(parts: list[Traced], samples: int) -> list[np.ndarray]:
    """Entry e at sample k is labelled e · samples + k. Entry 0 is kept for the zeros that np.diag fills in."""
    firsts = accumulate((part.entries.size for part in parts), initial=1)
    labels = []
    for part, first in zip(parts, firsts, strict=False):
        label = samples * (first + np.arange(part.entries.size)).reshape(part.entries.shape)
        labels.append(label if part.axis is None else label + _along(part.axis, part.ndim, samples))
    return labels


def _along(axis: int, ndim: int, samples: int) -> np.ndarray:
    return np.arange(samples).reshape([-1 if i == axis else 1 for i in range(ndim)])


def _find_samples(labels: np.ndarray, longer: np.ndarray, varies: np.ndarray) -> tuple[np.ndarray, int | None]:
    """From the two trials' results: which entry stands at each place, and along which axis the samples lie."""
    samples = _TRIALS[0]
    entry, sample = np.divmod(labels, samples)
    grown = [axis for axis, sizes in enumerate(zip(labels.shape, longer.shape, strict=True)) if sizes[0] != sizes[1]]
    if not grown and entry.size and not varies[entry].any():
        return entry, None
    (axis,) = grown
    first = entry.take([0], axis)
    whole = (labels.shape[axis], longer.shape[axis]) == _TRIALS and (entry == first).all()
    if not (whole and (sample == _along(axis, labels.ndim, samples))[varies[entry]].all()):
        raise ValueError("the samples are mixed")
    return first, axis


def _arrange(name: str, move: Callable[[list[np.ndarray], int], Any], values: Sequence[Any]) -> Any:
    """`move` takes an array for each value and the length of the run, and gives an array or several."""
    parts = [lifted(value) for value in values]
    entries = np.concatenate([boxed([0.0], [1]), *[part.entries.ravel() for part in parts]])
    runs = runs_of(parts)

    def collect(entry: Any, axis: int | None = None) -> Any:
        return result(entries[np.ravel(entry)].reshape(np.shape(entry)), widest(parts), axis, runs)

    if not runs:
        moved = move(_labels(parts, 1), 1)
        return type(moved)(map(collect, moved)) if isinstance(moved, list | tuple) else collect(moved)
    varies = np.repeat([False, *[bool(part.runs) for part in parts]], [1, *[part.entries.size for part in parts]])
    try:
        moved, longer = (move(_labels(parts, samples), samples) for samples in _TRIALS)
        if isinstance(moved, list | tuple):
            return type(moved)(collect(*_find_samples(*pair, varies)) for pair in zip(moved, longer, strict=True))
        return collect(*_find_samples(moved, longer, varies))
    except ValueError as error:
        raise Untraceable(
            f"{name} would cut, join or reorder a run's samples, which cannot be traced. Use it along another axis; "
            "take samples with x[1:] or x[indices(n)]; or take the max or the sum of each part first"
        ) from error


def _with_length(argument: Any, samples: int) -> Any:
    """A shape that was read off a series, for a run of this length."""
    if isinstance(argument, tuple):
        return tuple(_with_length(part, samples) for part in argument)
    if isinstance(argument, Length) and samples in _TRIALS:
        return samples
    if is_traced(argument):
        raise Untraceable("a shape, an axis or a shift must not depend on a control while it is traced")
    return argument


def _allow_arranging(function: Callable[..., Any]) -> None:
    name = f"np.{function.__name__}"

    def of_one(x: Any, *others: Any, **options: Any) -> Any:
        def move(labels: list[np.ndarray], samples: int) -> Any:
            named = {key: _with_length(option, samples) for key, option in options.items()}
            return function(labels[0], *_with_length(others, samples), **named)

        return _arrange(name, move, [x])

    def of_a_list(arrays: Sequence[Any], axis: int | None = 0) -> Any:
        along = {} if axis == 0 else {"axis": axis}
        return _arrange(name, lambda labels, _: function(labels, **along), arrays)

    def of_each(*arrays: Any) -> Any:
        moved = _arrange(name, lambda labels, _: function(*labels), arrays)
        if not isinstance(moved, list | tuple):
            return moved
        return tuple(part.astype(lifted(array).kind) for part, array in zip(moved, arrays, strict=True))

    ALLOWED[function] = of_a_list if function in _OF_A_LIST else of_each if function in _OF_EACH else of_one


for _function in (*_OF_ONE, *_OF_ONE_TOO, *_OF_A_LIST, *_OF_EACH):
    _allow_arranging(_function)


@allow(np.append)
def _append(x: Any, values: Any, axis: int | None = None) -> Any:
    return _arrange("np.append", lambda labels, _: np.append(labels[0], labels[1], axis), [x, values])


def _indices_of(part: slice, total: Any) -> Any:
    """A slice as a series of indices, by Python's rules."""
    step = 1 if part.step is None else part.step
    lowest = np.where(step < 0, -1, 0)
    highest = total + lowest

    def bound(index: Any, forward: Any, backward: Any) -> Any:
        if index is None:
            return np.where(step < 0, backward, forward)
        return np.clip(np.where(index < 0, index + total, index), lowest, highest)

    start = bound(part.start, lowest, highest)
    stop = bound(part.stop, highest, lowest)
    return start + step * count((stop - start) / step)


def _pick(x: Traced, samples: Any) -> Any:
    """What a series holds at one sample, or at each of a series of them."""
    index = lifted(samples)
    if index.kind is bool:
        raise Untraceable("x[mask] cannot be traced, since its length varies: write where(mask, x, 0) and sum that")
    if index.ndim != (1 if index.axis == 0 else 0):
        raise Untraceable("a run takes one index, a slice or a series of indices: write as_array([x[0], x[-1]])")
    row = x.entries.squeeze(x.axis)
    picked = lifted(table("pick", row.shape, index.axis == 0, [place(x), place(index)]))
    if picked.axis is None:
        return result(picked.entries, x.kind)
    return result(picked.entries.reshape(x.entries.shape), x.kind, x.axis, picked.runs)


def _position_for(items: list[Any], x: Traced) -> int | None:
    """Which item of an index applies to the samples."""
    if x.axis is None:
        return None
    widths = [0 if item is None or item is ... else np.ndim(item) if _is_mask(item) else 1 for item in items]
    widths = [x.ndim - sum(widths) if item is ... else width for item, width in zip(items, widths, strict=True)]
    position = next((i for i, end in enumerate(accumulate(widths)) if end > x.axis), None)
    return None if position is None or items[position] is ... else position


def _is_mask(item: Any) -> bool:
    return isinstance(item, list | np.ndarray | Traced) and lifted(item).kind is bool


def _is_basic(item: Any) -> bool:
    return item is None or item is ... or isinstance(item, slice | int | np.integer)


@allow(operator.getitem)
def _getitem(x: Traced, index: Any) -> Any:
    """The other axes are indexed first, and then the samples."""
    items = list(index) if isinstance(index, tuple) else [index]
    samples: Any = slice(None)
    position = _position_for(items, x)
    if position is not None:
        samples, items[position] = items[position], samples
    if is_traced(items):
        raise Untraceable("only a run's samples can be indexed by a traced number: choose with `where`")
    rest = _arrange("this index", lambda labels, _: labels[0][tuple(items)], [x])

    if not isinstance(samples, slice):
        if not all(map(_is_basic, items)) or (np.ndim(samples) and rest.axis != 0):  # NumPy would reorder the axes
            raise Untraceable("index a run's samples on their own, along the first axis: write x[i][:, [0, 2]]")
        return _pick(rest, samples)
    if samples.start is None and samples.stop is None and samples.step is None:
        return rest
    return _pick(rest, _indices_of(samples, Length(x.runs)))
