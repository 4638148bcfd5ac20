"""How textbook code runs fast enough for a slider, here and in a browser. There is no physics in this package.

`graphs` records a function's arithmetic and `player` plays it, as `native` machine code once it is much used.
`keeping` keeps it for the next time. `wasm` writes it out for a browser to play. `remembering` saves
recording one thing twice.

A whole scene goes to the browser too. `numbers` lets NumPy code be recorded on a `tape`, and `program` packs the tape.
`elementwise`, `arranging` and `reducing` list what such code may call, and `branching` has what it writes in place of
`if` and `len`. Anything else raises `Untraceable`.

May import: `symbols`, `work`.
"""

from dynamics.symbols import Array, Expr
from dynamics.tracing import arranging, elementwise, reducing  # noqa: F401 (each fills in `numbers.ALLOWED`)
from dynamics.tracing.branching import as_array, first_false, indices, is_zero, length, steady, where, whole
from dynamics.tracing.graphs import (
    ASIDE,
    CONSTANT,
    bound,
    constant,
    count_operations,
    flatten,
    graph,
    matrix,
    numeric,
    scalar,
    symbolic,
)
from dynamics.tracing.keeping import traced_once
from dynamics.tracing.numbers import Untraceable, is_traced
from dynamics.tracing.player import Player, as_bytes, call

__all__ = [
    "ASIDE",
    "CONSTANT",
    "Array",
    "Expr",
    "Player",
    "Untraceable",
    "as_array",
    "as_bytes",
    "bound",
    "call",
    "constant",
    "count_operations",
    "first_false",
    "flatten",
    "graph",
    "indices",
    "is_traced",
    "is_zero",
    "length",
    "matrix",
    "numeric",
    "scalar",
    "steady",
    "symbolic",
    "traced_once",
    "where",
    "whole",
]
