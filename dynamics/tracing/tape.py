"""What does a whole computation look like, written down for a browser to repeat? A list of tables.

A table has a row for each sample of a run, or one row for them all. It is made in one of these ways:

    given           the inputs, such as the sliders' values
    graph           a traced function, applied to each row
    count           0, 1, 2, …
    length          how many rows another table has
    pick            the rows of another table that have these indices
    max, min, sum   of each column; or, as a series, of each column down to each row
    repeat          a function applied to its own result, as `integrators.iterate` does
    integrate       attempts at a step, as `integrators.integrate` makes them

While a `Tape` records, each column of each table is a symbol, and arithmetic on those symbols becomes a graph.
A table made by `count`, `repeat` or `integrate` is a run: it decides how many rows the tables made from it have.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from threading import RLock
from typing import Any, NamedTuple, TypeAlias

import casadi as ca

SYMBOLS = RLock()  # building expressions is not thread-safe; evaluating a finished graph is

Runs: TypeAlias = frozenset[int]  # by their places in the list of tables
NO_RUNS: Runs = frozenset()


class Columns(NamedTuple):
    """Columns that lie side by side in one table."""

    table: int
    column: int


class Recipe(NamedTuple):
    """How a table is made."""

    kind: str
    width: int
    runs: Runs  # it has a row for each sample of these, or one row if there are none
    inputs: tuple[Columns, ...]
    function: ca.Function | None
    details: dict[str, float]
    symbols: Any  # a column vector


class Tape:
    def __init__(self) -> None:
        self.tables: list[Recipe] = []
        self.checks: list[tuple[Any, Any]] = []  # what must hold, and the InputError if it does not
        self._slots: dict[int, Columns] = {}  # by the hash of a column's symbol
        self._made: dict[Hashable, int] = {}
        self._placed: dict[Hashable, tuple[Columns, Any]] = {}

    def add(
        self,
        kind: str,
        width: int,
        series: bool,
        inputs: Sequence[Columns] = (),
        function: ca.Function | None = None,
        **details: float,
    ) -> list[Any]:
        """The symbols of a table's columns. A table that was asked for before is not made again."""
        key = (kind, width, series, tuple(inputs), id(function), tuple(details.items()))
        if key not in self._made:
            self._made[key] = len(self.tables)
            symbols = ca.SX.sym("column", width)
            for column, symbol in enumerate(symbols.elements()):
                self._slots[symbol.element_hash()] = Columns(len(self.tables), column)
            runs = self._runs_of_new(kind, inputs) if series else NO_RUNS
            self.tables.append(Recipe(kind, width, runs, tuple(inputs), function, details, symbols))
        return self.tables[self._made[key]].symbols.elements()

    def place(self, entries: Sequence[Any], runs: Runs = NO_RUNS) -> Columns:
        """Where these expressions are found side by side, in a row for each sample of the runs.

        Unless they are such columns already, they get a table.
        """
        if not entries:
            return self.place([ca.SX(0)], runs) if len(runs) > 1 else Columns(min(runs, default=0), 0)
        hashes = tuple(entry.element_hash() for entry in entries)
        first = self._slots.get(hashes[0])
        in_order = first and all(self._slots.get(h) == (first.table, first.column + i) for i, h in enumerate(hashes))
        if first and in_order and runs <= self.tables[first.table].runs:
            return first
        if (hashes, runs) not in self._placed:
            vector = ca.vertcat(*entries)
            used = self._tables_in(vector)
            used += sorted(runs.difference(*(self.tables[i].runs for i in used)))  # 0 * t is 0, but as long as t
            function = ca.Function("f", [self.tables[i].symbols for i in used], [ca.densify(vector)], {"cse": True})
            self.add("graph", len(entries), bool(runs), [Columns(i, 0) for i in used], function)
            self._placed[hashes, runs] = (
                Columns(len(self.tables) - 1, 0),
                vector,
            )  # a hash lasts while its vector does
        return self._placed[hashes, runs][0]

    def runs_at(self, symbol: Any) -> Runs:
        return self.tables[self._slots[symbol.element_hash()].table].runs

    def _runs_of_new(self, kind: str, inputs: Sequence[Columns]) -> Runs:
        if kind in ("count", "repeat", "integrate"):
            return frozenset([len(self.tables)])
        followed = inputs[1:] if kind == "pick" else inputs
        return NO_RUNS.union(*(self.tables[slot.table].runs for slot in followed))

    def _tables_in(self, expression: Any) -> list[int]:
        return sorted({self._slots[symbol.element_hash()].table for symbol in ca.symvar(expression)})


_recording: ContextVar[Tape | None] = ContextVar("recording", default=None)


@contextmanager
def record() -> Iterator[Tape]:
    """All that this thread does with traced numbers in the block goes on a new tape."""
    tape = Tape()
    token = _recording.set(tape)
    try:
        with SYMBOLS:
            yield tape
    finally:
        _recording.reset(token)


def is_recording() -> bool:
    return _recording.get() is not None


def current() -> Tape:
    tape = _recording.get()
    if tape is None:
        raise RuntimeError("a traced number was used after its recording had ended")
    return tape
