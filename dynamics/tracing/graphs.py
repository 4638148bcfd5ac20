"""How does textbook code run fast enough for a slider?

Every algorithm here is written over CasADi `SX` symbols. Running it once records its arithmetic as a graph, which
a `Player` then repeats on numbers, at a few nanoseconds an operation or less. This package does that bookkeeping; the
physics can be read without it.

Parameters (a model, a controller, a path) are frozen dataclasses. While tracing,

- each `float` and each non-zero array entry becomes a symbol, so a slider changes numbers and traces nothing;
- zeros in arrays stay zeros, so a planar mechanism does not pay for three dimensions;
- anything else (`int`, `bool`, `str`, `None`, a function, a field marked `CONSTANT`) selects the graph.

>>> def spring_force(stiffness, x):
...     return -stiffness * x
>>> numeric(spring_force, 200.0)([[0.1], [0.2]])
array([[-20.],
       [-40.]])
"""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.symbols import Array, Expr
from dynamics.tracing import numbers as traced
from dynamics.tracing.branching import as_array, is_zero
from dynamics.tracing.keeping import traced_once, weigh
from dynamics.tracing.numbers import Number, Numbers, Untraceable, is_traced
from dynamics.tracing.player import Player

CONSTANT = {"constant": True}  # field metadata: write this value into the graph
ASIDE = {"aside": True}  # field metadata: no graph depends on this value


class Shaped(NamedTuple):
    """An output with its NumPy shape. Without one, a single column becomes a vector, even when it has one entry."""

    value: Expr
    shape: tuple[int, ...]


Output: TypeAlias = Any  # a `Shaped`: a traced function may return one wherever it would return an `Expr`


def scalar(value: Expr) -> Output:
    return Shaped(value, ())


def matrix(value: Expr) -> Output:
    return Shaped(value, value.shape)


def constant(value: ArrayLike) -> Expr:
    """Numbers as an expression whose zeros cost nothing."""
    return ca.SX(ca.sparsify(ca.DM(np.asarray(value, dtype=float))))


@cache
def _fields(kind: type) -> tuple[tuple[str, bool], ...]:
    """The name of each field of a dataclass, and whether it is marked `CONSTANT`."""
    return tuple((f.name, "constant" in f.metadata) for f in fields(kind) if "aside" not in f.metadata)


def _structure(item: Any, numbers: list[Any], fixed: bool = False) -> Hashable:
    """`item` as nested tuples (kind, *parts). Its numbers go to `numbers`, or stay in the tuples if `fixed`."""
    if isinstance(item, float | Number) and not fixed:
        numbers.append(item)
        return (float,)
    if isinstance(item, np.ndarray | Numbers):
        if fixed and not is_traced(item):
            return (constant, item.shape, item.astype(float).tobytes())
        entries = np.asarray(item)
        used = ~np.vectorize(is_zero, [bool])(entries) if entries.dtype == object else entries != 0
        numbers.extend(entries[used].tolist())
        return (np.ndarray, item.shape, used.tobytes())
    if isinstance(item, tuple):
        return (tuple, *[_structure(part, numbers, fixed) for part in item])
    kind: type = type(item)
    if is_dataclass(kind):
        parts = [_structure(getattr(item, name), numbers, fixed or marked) for name, marked in _fields(kind)]
        return (kind, *parts)
    return (None, item)


def flatten(parameters: tuple[Any, ...]) -> tuple[Hashable, Array]:
    """Separate what selects a graph from the numbers that are fed to it."""
    numbers: list[float] = []
    structure = _structure(parameters, numbers)
    return structure, as_array(numbers)


def _symbolic_array(shape: tuple[int, ...], used: bytes, symbols: Iterator[Expr]) -> Expr:
    """A symbol wherever the array's entry was not zero. A vector becomes a column."""
    rows, columns = (*shape, 1, 1)[:2]
    non_zero = np.frombuffer(used, bool).reshape(rows, columns)
    array = ca.SX(rows, columns)
    for row, column in np.argwhere(non_zero).tolist():
        array[row, column] = next(symbols)
    return array


def _rebuild(structure: Any, symbols: Iterator[Expr]) -> Any:
    """The reverse of `_structure`, with the next of `symbols` in place of each number."""
    kind, *parts = structure
    if kind is None:
        return parts[0]
    if kind is float:
        return next(symbols)
    if kind is constant:
        shape, entries = parts
        return constant(np.frombuffer(entries).reshape(shape))
    if kind is np.ndarray:
        shape, used = parts
        return _symbolic_array(shape, used, symbols)
    if kind is tuple:
        return tuple(_rebuild(part, symbols) for part in parts)
    copy = object.__new__(kind)  # skips __post_init__: the numbers were checked, and symbols cannot be
    for (name, _), part in zip(_fields(kind), parts, strict=True):
        object.__setattr__(copy, name, _rebuild(part, symbols))
    return copy


def symbolic(structure: Hashable, count: int) -> tuple[tuple[Any, ...], Expr]:
    """The flattened parameters again, with symbols in place of their `count` numbers, and the vector of those."""
    p = ca.SX.sym("p", count)
    return _rebuild(structure, iter(p.elements())), p


def in_expressions(parameters: tuple[Any, ...]) -> tuple[Any, ...]:
    """The parameters as an algorithm takes them, with each traced number's own expression in its place."""
    structure, numbers = flatten(parameters)
    return _rebuild(structure, iter(traced.expressions(numbers)))


def graph(inputs: list[Expr], outputs: list[Expr], **options: Any) -> ca.Function:
    """A function with dense outputs, in which nothing is computed twice."""
    dense = [ca.densify(ca.SX(out)) for out in outputs]
    function = ca.Function("f", inputs, dense, {"cse": True, **options})
    weigh(function.n_instructions())
    return function


class _Trace(NamedTuple):
    player: Player
    names: tuple[str, ...] | None  # of the outputs, if they came as a dict
    shapes: list[tuple[int, ...]]


def shaped(output: Output) -> Shaped:
    if isinstance(output, Shaped):
        return Shaped(ca.SX(output.value), output.shape)
    value = ca.SX(output)
    rows, columns = value.shape
    return Shaped(value, (rows,) if columns == 1 else (rows, columns))


@traced_once
def _trace(function: Callable[..., Any], structure: Hashable, count: int, sizes: tuple[int, ...]) -> _Trace:
    parameters, p = symbolic(structure, count)
    states = [ca.SX.sym("x", size) for size in sizes]
    result = function(*parameters, *states)
    if isinstance(result, dict):
        names = tuple(result)
        outputs = [shaped(output) for output in result.values()]
    else:
        names = None
        outputs = [shaped(result)]
    flat = [ca.vec(output.value.T) for output in outputs]  # NumPy reads row by row
    shapes = [output.shape for output in outputs]
    return _Trace(Player(graph([p, *states], flat)), names, shapes)


def _record(trace: _Trace, numbers: Array, states: list[traced.Traced]) -> list[Any]:
    """The outputs as traced numbers, for one state or for the one row that stands for a run's."""
    batch = np.broadcast_shapes(*(x.entries.shape[:-1] for x in states))
    series = [x for x in states if x.axis is not None]
    if math.prod(batch) != 1 or any(x.axis != 0 or x.ndim != 2 or len(batch) != 1 for x in series):
        raise Untraceable("`numeric` is traced on one state, or on a run's states, a row each: write t[:, None] for t")
    inputs = [traced.place(x) for x in (numbers, *states)]
    function = trace.player.function
    table = traced.lifted(traced.table("graph", (function.nnz_out(),), bool(series), inputs, function))
    ends = np.cumsum([math.prod(shape) for shape in trace.shapes])
    parts = zip(np.split(table.entries.ravel(), ends[:-1]), trace.shapes, strict=True)
    return [traced.result(part.reshape((*batch, *shape)), float, table.axis, table.runs) for part, shape in parts]


def _compute(trace: _Trace, numbers: Array, states: list[Array]) -> list[Any]:
    """The outputs in numbers. A single state is repeated for every row of the others."""
    batch = np.broadcast_shapes(*(x.shape[:-1] for x in states))
    rows = math.prod(batch)
    spread = [np.broadcast_to(x, (*batch, x.shape[-1])).reshape(rows, x.shape[-1]) for x in states]
    flat = trace.player.rows(rows, numbers, *spread)
    return [out.reshape((*batch, *shape))[()] for out, shape in zip(flat, trace.shapes, strict=True)]


def numeric(function: Callable[..., Any], *parameters: Any) -> Callable[..., Any]:
    """`function(*parameters, *states)` as a function of NumPy states: vectors, or rows of them.

    `function` must be defined once, not be a fresh lambda, and return an expression or a dict of them.
    """
    structure, numbers = flatten(parameters)

    def evaluate(*states: ArrayLike) -> Any:
        arrays = [np.atleast_1d(as_array(x)) for x in states]
        if is_traced((numbers, *arrays)):
            lifted = [traced.lifted(x) for x in arrays]
            trace = _trace(function, structure, numbers.size, tuple(x.entries.shape[-1] for x in lifted))
            outputs = _record(trace, numbers, lifted)
        else:
            trace = _trace(function, structure, numbers.size, tuple(x.shape[-1] for x in arrays))
            outputs = _compute(trace, numbers, arrays)
        if trace.names is None:
            return outputs[0]
        return dict(zip(trace.names, outputs, strict=True))

    return evaluate


def bound(function: Callable[..., Any], parameters: tuple[Any, ...], sizes: tuple[int, ...]) -> Callable[..., Any]:
    """As `numeric`, for a loop over single states of these sizes. It takes and gives what `Player.one` does.

    `function` returns a dict of two: a value, and an objection to it.
    """
    structure, numbers = flatten(parameters)
    trace = _trace(function, structure, numbers.size, sizes)
    return partial(trace.player.one, trace.shapes[0], numbers.tobytes())


@traced_once
def _arithmetic(function: ca.Function) -> int:
    moves = {ca.OP_INPUT, ca.OP_OUTPUT, ca.OP_CONST, ca.OP_NEG}
    return sum(function.instruction_id(k) not in moves for k in range(function.n_instructions()))


def count_operations(function: Callable[..., Any], parameters: tuple[Any, ...], sizes: tuple[int, ...]) -> int:
    """Arithmetic operations in one evaluation on states of these sizes. A sine counts as one; a sign change is free."""
    structure, numbers = flatten(parameters)
    return _arithmetic(_trace(function, structure, len(numbers), sizes).player.function)
