"""A graph on numbers. CasADi interprets it at first. Once that has taken as long as compiling would, it is compiled."""

from collections.abc import Callable, Sequence
from ctypes import c_double, c_void_p
from functools import lru_cache, partial
from struct import Struct

import casadi as ca
import numpy as np

from dynamics.symbols import Array
from dynamics.tracing.native import machine_code
from dynamics.tracing.tape import SYMBOLS

COMPILE_AFTER = 2000  # rows
_ROWS_A_CALL = 40  # what a call for a single state counts as: whoever makes many of those is in a loop
_OneNumber = c_double * 1

as_bytes = Struct("d").pack  # one number, as `Player.one` takes it


def call(function: ca.Function, *inputs: Array) -> list[Array]:
    """Interpret it, without copying. Each call has its own buffer, because threads share functions."""
    buffer, run = function.buffer()
    arrays = [np.ascontiguousarray(x, dtype=float) for x in inputs]
    outputs = [np.empty(function.nnz_out(i)) for i in range(function.n_out())]
    for i, x in enumerate(arrays):
        if x.size != function.nnz_in(i):
            raise ValueError(f"input {i} has {x.size} numbers where the graph takes {function.nnz_in(i)}")
        if x.size:
            buffer.set_arg(i, x.reshape(-1).data)
    for i, out in enumerate(outputs):
        if out.size:
            buffer.set_res(i, out.data)
    run()
    return outputs


def _loop(function: ca.Function, shared: int, count: int, chained: bool) -> ca.Function:
    """CasADi's own loop over the rows."""
    if count == 1:
        return function
    with SYMBOLS:
        return function.mapaccum(count) if chained else function.map("rows", "serial", count, [shared], [])


class Player:
    """Threads may share one, since each call brings its own memory. One of the graph's inputs serves all the rows."""

    def __init__(self, function: ca.Function, shared: int = 0) -> None:
        self.function = function
        self._shared = shared
        self._input_sizes = [function.nnz_in(i) for i in range(function.n_in())]
        self._output_sizes = [function.nnz_out(i) for i in range(function.n_out())]
        self._first_output = c_double * self._output_sizes[0]
        self._interpreted = 0
        self._compiled: Callable[..., None] | None = None
        self._loop = lru_cache(8)(partial(_loop, function, shared))

    def _count(self, rows: int) -> None:
        before = self._interpreted
        self._interpreted = before + rows
        if before < COMPILE_AFTER <= before + rows:
            self._compiled = machine_code(self.function, self._shared)

    def _run_compiled(self, count: int, inputs: Sequence[Array], outputs: Sequence[Array]) -> None:
        """Machine code would read past the end of an array, so the sizes are checked here."""
        assert self._compiled
        arrays = [np.ascontiguousarray(x, dtype=float) for x in inputs]
        sizes = [size if i == self._shared else count * size for i, size in enumerate(self._input_sizes)]
        if [x.size for x in arrays] != sizes:
            raise ValueError(f"the graph takes inputs of the sizes {sizes}")
        self._compiled(count, *[c_void_p(x.ctypes.data) for x in (*arrays, *outputs)])

    def rows(self, count: int, *inputs: Array) -> list[Array]:
        """Each output for `count` rows of the inputs, with one row after another."""
        outputs = [np.empty(count * size) for size in self._output_sizes]
        if not count:
            return outputs
        self._count(count)
        if not self._compiled:
            return call(self._loop(count, chained=False), *inputs)
        self._run_compiled(count, inputs, outputs)
        return outputs

    def chain(self, count: int, start: Array, shared: Array) -> list[Array]:
        """As `rows`, where each row's first output is the next row's first input."""
        self._count(count)
        if not self._compiled:
            return call(self._loop(count, chained=True), start, np.tile(shared, count))
        states = np.empty((count + 1) * len(start))
        states[: len(start)] = start
        outputs = [states[len(start) :], *(np.empty(count * size) for size in self._output_sizes[1:])]
        self._run_compiled(count, [states[: -len(start)], shared], outputs)
        return outputs

    def one(self, shape: tuple[int, ...], *inputs: bytes) -> Array | None:
        """For one state, of a graph with two outputs: the first in this shape, or None if the second is not zero.

        It takes each input as `tobytes()` of floats, and trusts their sizes, since microseconds count here.
        """
        if self._compiled:
            values, objection = self._first_output(), _OneNumber()
            self._compiled(1, *inputs, values, objection)
            return None if objection[0] else np.ndarray(shape, float, values)
        self._count(_ROWS_A_CALL)
        first, second = call(self.function, *map(np.frombuffer, inputs))
        return None if second[0] else first.reshape(shape)
