"""How textbook code runs fast enough for a slider. There is no physics here.

`graphs` records a function's arithmetic and has CasADi play it. `replay` plays it with NumPy, for many states at once.

May import: `symbols`, `work`.
"""

from dynamics.symbols import Array, Expr
from dynamics.tracing.graphs import (
    CONSTANT,
    call,
    constant,
    count_operations,
    flatten,
    graph,
    matrix,
    numeric,
    scalar,
    symbolic,
    traced_once,
)

__all__ = [
    "CONSTANT",
    "Array",
    "Expr",
    "call",
    "constant",
    "count_operations",
    "flatten",
    "graph",
    "matrix",
    "numeric",
    "scalar",
    "symbolic",
    "traced_once",
]
