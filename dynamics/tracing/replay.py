"""A traced graph, evaluated on many states at once. This file holds no physics.

CasADi steps through a graph one number at a time, and most of its time goes on choosing the next operation. For
hundreds of states it is several times faster to step through once, with each operation acting on a NumPy array.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import casadi as ca
import numpy as np
from numpy.typing import NDArray

FEWEST_ROWS = 200  # below this, NumPy's cost per call outweighs the gain
# NumPy gives up the interpreter's lock for more than 500 numbers, and winning it back after every operation is slow
# on a busy server. So only large batches are cut into large pieces.
_SMALL_PIECE, _LARGE_PIECE = 500, 2500


def _if_else_zero(condition: Any, value: Any, out: NDArray[np.float64]) -> None:
    out[:] = np.where(condition, value, 0.0)


_SAME_NAME = ("sqrt", "sin", "cos", "tan", "tanh", "exp", "log", "fabs", "fmin", "fmax", "hypot", "floor", "sign")
_RENAMED = {"add": "add", "sub": "subtract", "mul": "multiply", "div": "divide", "neg": "negative", "sq": "square"}
_RENAMED |= {"pow": "power", "constpow": "power", "inv": "reciprocal", "atan2": "arctan2", "atan": "arctan"}
_RENAMED |= {"acos": "arccos", "asin": "arcsin", "lt": "less", "le": "less_equal", "eq": "equal", "ne": "not_equal"}
_RENAMED |= {"not": "logical_not", "and": "logical_and", "or": "logical_or", **{name: name for name in _SAME_NAME}}
_OPERATIONS: dict[int, Callable[..., Any]] = {
    **{getattr(ca, f"OP_{theirs.upper()}"): getattr(np, ours) for theirs, ours in _RENAMED.items()},
    ca.OP_TWICE: partial(np.multiply, 2.0),
    ca.OP_IF_ELSE_ZERO: _if_else_zero,
}


class Replay:
    """A function whose first input is shared by all rows. `possible` is false if NumPy lacks one of its operations."""

    def __init__(self, function: ca.Function) -> None:
        self.function = function
        self.steps = []
        for k in range(function.n_instructions()):
            kind = function.instruction_id(k)
            value = function.instruction_constant(k) if kind == ca.OP_CONST else 0.0
            self.steps.append((kind, function.instruction_input(k), function.instruction_output(k), value))
        self.possible = {step[0] for step in self.steps} <= {*_OPERATIONS, ca.OP_INPUT, ca.OP_OUTPUT, ca.OP_CONST}

    def __call__(self, shared: NDArray[np.float64], *states: NDArray[np.float64]) -> list[NDArray[np.float64]]:
        rows = len(states[0])
        outputs = [np.empty((rows, self.function.nnz_out(i))) for i in range(self.function.n_out())]
        pieces = -(-rows // (_SMALL_PIECE if rows < _LARGE_PIECE else _LARGE_PIECE))
        size = -(-rows // pieces)
        with np.errstate(all="ignore"):  # like CasADi, leave NaN and infinity for the caller to find
            for start in range(0, rows, size):
                piece = slice(start, start + size)
                self._run([shared, *(x[piece].T for x in states)], [out[piece].T for out in outputs])
        return outputs

    def _run(self, inputs: list[NDArray[np.float64]], outputs: list[NDArray[np.float64]]) -> None:
        work = list(np.empty((self.function.sz_w(), inputs[1].shape[1])))
        for kind, source, target, value in self.steps:
            if operation := _OPERATIONS.get(kind):
                if len(source) == 2:
                    operation(work[source[0]], work[source[1]], work[target[0]])
                else:
                    operation(work[source[0]], work[target[0]])
            elif kind == ca.OP_OUTPUT:
                outputs[target[0]][target[1]] = work[source[0]]
            else:
                work[target[0]][:] = value if kind == ca.OP_CONST else inputs[source[0]][source[1]]
