"""What does a whole computation look like, written down for a browser to repeat? A list of tables.

A table has a row for each sample of a run, or one row for them all. It is made in one of these ways:

    given           the inputs, such as the sliders' values
    graph           a traced function, applied to each row
    count           0, 1, 2, …
    length          how many rows another table has
    pick            the rows of another table that have these indices
    max, min, sum   of each column
    repeat          a function applied to its own result, as `integrators.iterate` does
    integrate       attempts at a step, as `integrators.integrate` makes them

While a `Tape` records, each column of each table is a symbol, and arithmetic on those symbols becomes a graph.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from threading import RLock
from typing import Any, NamedTuple

import casadi as ca

SYMBOLS = RLock()  # building expressions is not thread-safe; evaluating a finished graph is


class Slot(NamedTuple):
    """Columns that lie side by side in one table."""

    table: int
    column: int


class Table(NamedTuple):
    kind: str
    width: int
    series: bool  # whether it has a row for each sample
    inputs: tuple[Slot, ...]
    function: ca.Function | None
    details: dict[str, float]
    symbols: Any  # a column vector


class Tape:
    def __init__(self) -> None:
        self.tables: list[Table] = []
        self.checks: list[tuple[Any, Any]] = []  # what must hold, and the InputError if it does not
        self._slots: dict[int, Slot] = {}  # by the hash of a column's symbol
        self._made: dict[Hashable, int] = {}
        self._placed: dict[Hashable, tuple[Slot, Any]] = {}

    def add(
        self,
        kind: str,
        width: int,
        series: bool,
        inputs: Sequence[Slot] = (),
        function: ca.Function | None = None,
        **details: float,
    ) -> list[Any]:
        """The symbols of a table's columns. A table that was asked for before is not made again."""
        key = (kind, width, tuple(inputs), id(function), tuple(details.items()))
        if key not in self._made:
            self._made[key] = len(self.tables)
            symbols = ca.SX.sym("column", width)
            for column, symbol in enumerate(symbols.elements()):
                self._slots[symbol.element_hash()] = Slot(len(self.tables), column)
            self.tables.append(Table(kind, width, series, tuple(inputs), function, details, symbols))
        return self.tables[self._made[key]].symbols.elements()

    def place(self, entries: Sequence[Any]) -> Slot:
        """Where these expressions are found side by side. Unless they are columns already, they get a table."""
        if not entries:
            return Slot(0, 0)
        hashes = tuple(entry.element_hash() for entry in entries)
        first = self._slots.get(hashes[0])
        if first and all(self._slots.get(h) == (first.table, first.column + i) for i, h in enumerate(hashes)):
            return first
        if hashes not in self._placed:
            vector = ca.vertcat(*entries)
            used = self._tables_in(vector)
            function = ca.Function("f", [self.tables[i].symbols for i in used], [ca.densify(vector)], {"cse": True})
            series = any(self.tables[i].series for i in used)
            self.add("graph", len(entries), series, [Slot(i, 0) for i in used], function)
            self._placed[hashes] = (Slot(len(self.tables) - 1, 0), vector)  # a hash lasts as long as its expression
        return self._placed[hashes][0]

    def varies(self, entries: Sequence[Any]) -> bool:
        """Whether any of these expressions differs from sample to sample."""
        return any(self.tables[i].series for i in self._tables_in(ca.vertcat(ca.SX(0, 1), *entries)))

    def is_series(self, slot: Slot) -> bool:
        return self.tables[slot.table].series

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
