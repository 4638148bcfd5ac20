"""A tape as the browser gets it: the tables that its results need, and a WebAssembly module with their functions.

`assets/stage/runtime/machine.js` plays it.
"""

from collections.abc import Sequence
from typing import Any

from dynamics.tracing import numbers
from dynamics.tracing.tape import Columns, Tape
from dynamics.tracing.wasm import Module


class Program:
    def __init__(self, tape: Tape, names: Sequence[str]) -> None:
        """`given` has a traced number for each of these names."""
        self.tape = tape
        self.given = dict(zip(names, numbers.table("given", (len(names),), False, []), strict=True))
        self._module = Module()
        self._tables: list[dict[str, Any]] = []
        self._numbered: dict[int, int] = {}

    def locate(self, value: Any) -> tuple[list[int], bool]:
        """The table and the column at which the browser will find this, and whether it has a row for each sample."""
        traced = numbers.lifted(value)
        if traced.axis not in (None, 0):
            raise numbers.Untraceable("the samples must run along an array's first axis: transpose it")
        return self._include(numbers.place(traced)), traced.axis == 0

    def describe(self, value: Any) -> dict[str, Any]:
        """An array's place, and its shape with one row standing for a run's."""
        return {"array": self.locate(value)[0], "shape": numbers.lifted(value).entries.shape}

    def _include(self, slot: Columns) -> list[int]:
        if slot.table not in self._numbered:
            table = self.tape.tables[slot.table]
            inputs = [self._include(source) for source in table.inputs]
            described = {"kind": table.kind, "width": table.width, "series": bool(table.runs), "inputs": inputs}
            if table.function is not None:
                described["function"] = self._module.add(table.function)
            self._numbered[slot.table] = len(self._tables)
            self._tables.append(described | table.details)
        return [self._numbered[slot.table], slot.column]

    def finish(self) -> tuple[dict[str, Any], bytes]:
        """Its description and its module."""
        description = {"given": list(self.given), "tables": self._tables, "reserved": self._module.reserved}
        return description, self._module.to_bytes()
