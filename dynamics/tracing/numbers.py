"""How can NumPy code be recorded without being rewritten? By handing it numbers that only note what is done to them.

A `Number` stands for a single number, and `Numbers` for an array. An array that has an entry for each sample of a run
is a series. How many samples there will be is not known yet, so one stands for them all, and the array remembers along
which axis they lie.

NumPy hands every call on them to `ALLOWED`, which `elementwise`, `arranging` and `reducing` fill. Whatever is not there
raises `Untraceable`, and so does Python's own `if`, `max()`, `float()` or `len()` where it would need a value.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from inspect import signature
from math import prod
from typing import Any, NoReturn, TypeVar

import casadi as ca
import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from dynamics.tracing import tape
from dynamics.tracing.tape import NO_RUNS, Columns, Runs

F = TypeVar("F", bound=Callable[..., Any])

ALLOWED: dict[Any, Callable[..., Any]] = {}  # for a function of NumPy's, what traces it
NO_VALUE = "<a traced number>"  # how one is printed
_KINDS = (bool, int, float)  # each holds those before it
_METHODS = "all any argmax argmin clip cumsum diagonal dot max mean min prod ravel repeat round std sum swapaxes var"


class Untraceable(TypeError):
    """The browser could not repeat this. The message says what to write in its place."""


def allow(*functions: Any) -> Callable[[F], F]:
    """Let the decorated function stand in for these."""

    def register(traced: F) -> F:
        ALLOWED.update(dict.fromkeys(functions, traced))
        return traced

    return register


def _not_allowed(name: str) -> Untraceable:
    names = sorted(word for word, value in vars(np).items() if callable(value) and value in ALLOWED)
    return Untraceable(
        f"{name} cannot be traced for the browser. Write it with np.linalg.norm or NumPy's {', '.join(names)}; or let "
        "the server compute this scene"
    )


_signature = cache(signature)


def _dispatch(function: Any, name: str, *arguments: Any, **options: Any) -> Any:
    if function not in ALLOWED:
        raise _not_allowed(name)
    takes = _signature(ALLOWED[function])
    try:
        takes.bind(*arguments, **options)
    except TypeError as error:
        raise Untraceable(f"while it is traced, {name} takes only ({', '.join(takes.parameters)}): {error}") from None
    return ALLOWED[function](*arguments, **options)


class Traced(NDArrayOperatorsMixin):
    """`entries` holds floats and CasADi's expressions, and `kind` says whether Python would have bool, int or float.

    In a series the samples lie along `axis`, where `entries` has length 1, and there are as many as in the `runs`.
    """

    def __init__(self, entries: np.ndarray, kind: type, axis: int | None = None, runs: Runs = NO_RUNS) -> None:
        self.entries = entries
        self.kind = kind
        self.axis = axis
        self.runs = runs

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        target, *_ = options.pop("out", [None])
        if target is not None and not isinstance(target, Number):  # `x += y` gives a single number a new value
            raise Untraceable("an array cannot be changed in place while it is traced: write x = x + y for x += y")
        if method == "__call__":
            return _dispatch(ufunc, f"np.{ufunc.__name__}", *inputs, **options)
        return _dispatch((ufunc, method), f"np.{ufunc.__name__}.{method}", *inputs, **options)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        return _dispatch(function, f"np.{function.__name__}", *arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS.split():
            return partial(getattr(np, name), self)
        if hasattr(np.ndarray, name) and not name.startswith("_"):
            raise _not_allowed(f"an array's .{name}")
        if isinstance(vars(np).get(name), np.ufunc):  # on a plain array of objects, np.sin asks each for its .sin
            raise Untraceable("write as_array for np.array where the entries are traced")
        raise AttributeError(name)

    @property
    def ndim(self) -> int:
        return self.entries.ndim

    @property
    def shape(self) -> tuple[Any, ...]:
        return tuple(Length(self.runs) if i == self.axis else size for i, size in enumerate(self.entries.shape))

    @property
    def size(self) -> Any:
        return prod(self.shape)

    @property
    def T(self) -> Any:
        return np.transpose(self)

    def transpose(self, *axes: Any) -> Any:
        return np.transpose(self, axes[0] if len(axes) == 1 else axes or None)

    def reshape(self, *shape: Any) -> Any:
        return np.reshape(self, shape[0] if len(shape) == 1 else shape)

    def flatten(self) -> Any:
        return np.ravel(self)

    def astype(self, kind: Any) -> Any:
        return ALLOWED[np.ndarray.astype](self, kind)

    def copy(self) -> Any:
        return self

    def item(self) -> Any:
        return np.asarray(self, dtype=object).item()

    def tolist(self) -> Any:
        return np.asarray(self, dtype=object).tolist()

    def __bool__(self) -> NoReturn:
        raise Untraceable(
            "a traced number has no value yet. Write where(c, a, b) for `a if c else b`, np.maximum for max, & for "
            "`and`, require for `raise`, and as_array for np.array"
        )

    def __float__(self) -> NoReturn:
        raise Untraceable(
            "a traced number has no value yet. Leave out float(), use NumPy's functions in place of math's, and build "
            "an array with as_array([...]) instead of filling one in"
        )

    def __index__(self) -> NoReturn:
        raise Untraceable(
            "a traced number has no value yet. Write whole for int, indices for np.arange and range, steady(0.0, t) "
            "for np.zeros(t.shape), and `where` to choose from a list"
        )

    def __round__(self, decimals: int = 0) -> Any:
        raise Untraceable("a traced number has no value yet. Write np.round or whole for round")

    def __repr__(self) -> str:
        return NO_VALUE

    def __format__(self, specification: str) -> str:
        return NO_VALUE  # in an error's English message. A page words the error from its details.


class Number(Traced):
    def __init__(self, expression: Any, kind: type = float) -> None:
        super().__init__(boxed([expression], ()), kind)
        self.expression = expression


class Length(Number):
    """How many samples these runs have."""

    def __init__(self, runs: Runs) -> None:
        recording = tape.current()
        (symbol,) = recording.add("length", 1, False, [recording.place([], runs)])
        super().__init__(symbol, int)


class Numbers(Traced):
    def __getitem__(self, index: Any) -> Any:
        return ALLOWED[operator.getitem](self, index)

    def __setitem__(self, index: Any, value: Any) -> NoReturn:
        raise Untraceable("an array cannot be changed in place while it is traced: build it with `where` or np.stack")

    def __len__(self) -> int:
        if self.axis == 0:
            raise Untraceable("a traced run has no samples yet to count or loop over: write length(x) for len(x)")
        return len(self.entries)

    def __iter__(self) -> Iterator[Any]:
        return (self[i] for i in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if self.axis is not None:
            raise Untraceable(
                "a traced run cannot become a list or a plain array. Write as_array for np.array and np.asarray, "
                "np.column_stack for np.c_, and `where` to choose from a plain array"
            )
        return boxed((_single(x, self.kind) for x in self.entries.flat), self.entries.shape)


def boxed(items: Iterable[Any], shape: Sequence[int]) -> np.ndarray:
    """An array that holds these objects as they are."""
    return np.fromiter(items, dtype=object).reshape(shape)


def widest(parts: Iterable[Traced]) -> type:
    return max((part.kind for part in parts), key=_KINDS.index, default=float)


def runs_of(parts: Iterable[Traced]) -> Runs:
    return NO_RUNS.union(*(part.runs for part in parts))


def _single(entry: Any, kind: type) -> Any:
    return np.dtype(kind).type(entry) if isinstance(entry, float) else Number(entry, kind)


def result(entries: np.ndarray, kind: type, axis: int | None = None, runs: Runs = NO_RUNS) -> Any:
    """What turns out to be constant is an ordinary number or array again, so that a zero stays a zero."""
    if axis is not None:
        return Numbers(entries, kind, axis, runs)
    if not entries.ndim:
        return _single(entries.item(), kind)
    return entries.astype(kind) if all(isinstance(x, float) for x in entries.flat) else Numbers(entries, kind)


def lifted(value: Any) -> Traced:
    """Anything that NumPy would make an array of, in the form in which it is traced."""
    if isinstance(value, Traced):
        return value
    if not is_traced(value):
        plain = np.asarray(value)
        kind = {"b": bool, "i": int, "u": int}.get(plain.dtype.kind, float)
        return Traced(plain.astype(float, casting="unsafe" if plain.dtype == object else "safe").astype(object), kind)
    if isinstance(value, np.ndarray):
        return lifted(value.tolist())
    return lifted(ALLOWED[np.stack](value))


def is_traced(value: Any) -> bool:
    """Whether it is, or holds, a traced number."""
    if not tape.is_recording():
        return False
    if isinstance(value, np.ndarray):
        return value.dtype == object and any(map(is_traced, value.flat))
    return isinstance(value, Traced) or (isinstance(value, list | tuple) and any(map(is_traced, value)))


def expressions(value: Any) -> list[Any]:
    """CasADi's expression for each entry."""
    return [ca.SX(x) if isinstance(x, float) else x for x in lifted(value).entries.flat]


def place(value: Any) -> Columns:
    """Where on the tape its entries are found."""
    traced = lifted(value)
    return tape.current().place(expressions(traced), traced.runs)


def table(
    kind: str, shape: tuple[int, ...], series: bool, inputs: list[Columns], *function: Any, **details: float
) -> Any:
    """A new table on the tape, as an array whose rows have this shape."""
    recording = tape.current()
    symbols = recording.add(kind, prod(shape), series, inputs, *function, **details)
    if not series:
        return result(boxed(symbols, shape), float)
    return Numbers(boxed(symbols, (1, *shape)), float, 0, recording.runs_at(symbols[0]))


def count(stop: Any) -> Numbers:
    """0, 1, … up to `stop`, as a series."""
    counted = table("count", (), True, [place(stop)])
    return Numbers(counted.entries, int, 0, counted.runs)


allow(np.ndim)(lambda x: x.ndim)
allow(np.shape)(lambda x: x.shape)
allow(np.size)(lambda x: x.size)
