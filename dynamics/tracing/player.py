"""A graph on numbers. CasADi interprets it at first. Once that has taken as long as compiling would, it is compiled."""

from collections.abc import Callable
from ctypes import c_double, c_void_p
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


class Player:
    """Threads may share one, since each call brings its own memory. All rows share the graph's first input."""

    def __init__(self, function: ca.Function) -> None:
        self.function = function
        self._input_sizes = [function.nnz_in(i) for i in range(function.n_in())]
        self._output_sizes = [function.nnz_out(i) for i in range(function.n_out())]
        self._first_output = c_double * self._output_sizes[0]
        self._over_rows = {1: function}
        self._interpreted = 0
        self._compiled: Callable[..., None] | None = None

    def _count(self, rows: int) -> None:
        before = self._interpreted
        self._interpreted = before + rows
        if before < COMPILE_AFTER <= before + rows:
            self._compiled = machine_code(self.function)

    def _repeated(self, count: int) -> ca.Function:
        if count not in self._over_rows:
            with SYMBOLS:
                self._over_rows[count] = self.function.map("rows", "serial", count, [0], [])
        return self._over_rows[count]

    def rows(self, count: int, shared: Array, *states: Array) -> list[Array]:
        """Each output for `count` rows of each state, with one row after another."""
        if not count:
            return [np.empty(0) for _ in self._output_sizes]
        self._count(count)
        if not self._compiled:
            return call(self._repeated(count), shared, *states)
        inputs = [np.ascontiguousarray(x, dtype=float) for x in (shared, *states)]
        assert [x.size for x in inputs] == [self._input_sizes[0], *(count * size for size in self._input_sizes[1:])]
        outputs = [np.empty(count * size) for size in self._output_sizes]
        self._compiled(count, *[c_void_p(x.ctypes.data) for x in inputs + outputs])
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
