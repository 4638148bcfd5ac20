"""The header of `wire` with blanks in it, for a browser to fill from a traced program.

A place is a table of the program and a column. `assets/stage/runtime/placeholders.js` fills in these:

    {"array": place, "shape": [...]}            {"number": place}
    {"if": place, "item": ...}                  {"phrase": template, "blanks": {...}}
    {"either": place, "chosen": ..., "otherwise": ...}
"""

from typing import Any

import numpy as np

from dynamics.tracing import Untraceable, as_array, is_traced
from dynamics.tracing.numbers import NO_VALUE
from dynamics.tracing.program import Program
from pages.kit.branching import Either, Maybe
from pages.kit.controls import Control
from pages.kit.drawing import Dot
from pages.kit.text import Phrase, Text
from pages.server import wire


class WithBlanks(wire.Packer):
    def __init__(self, text: Text, program: Program) -> None:
        super().__init__(text)
        self.program = program
        self.handles: set[str] = set()

    def place(self, number: Any) -> list[int]:
        place, series = self.program.locate(number)
        if series:
            raise Untraceable("only an array may differ from sample to sample: take x[-1], x.max() or x.any()")
        return place

    def array(self, value: Any) -> dict[str, Any]:
        array = as_array(value)
        if not is_traced(array):
            return {"constant": [float(f"{x:.8g}") for x in array.flat], "shape": array.shape}
        return self.program.describe(array)

    def pack(self, item: Any, index: int = 0) -> Any:
        match item:
            case Maybe(holds, part):
                return {"if": self.place(holds), "item": self.pack(part, index)}
            case Either(holds, chosen, otherwise):
                return {"either": self.place(holds), "chosen": self.pack(chosen), "otherwise": self.pack(otherwise)}
            case Phrase(template, blanks):
                return {"phrase": template, "blanks": self.pack(blanks)}
            case str() if NO_VALUE in item:
                raise Untraceable(f"{item!r} prints a number that has no value yet: pass it to text(key, name=number)")
            case Control():
                return item.declare(self.text)
            case dict():
                return {key: self.pack(value) for key, value in item.items()}
            case Dot(handle=handle) if handle:
                self.handles.add(handle)
            case _ if not isinstance(item, list | tuple) and is_traced(item):
                return {"number": self.place(item)}
        return super().pack(item, index)

    def checks(self) -> list[Any]:
        """The refusal of each check that has been recorded since this was last asked."""
        checks = self.program.tape.checks
        refusals = [Maybe(np.logical_not(holds), self.text.error(error)) for holds, error in checks]
        checks.clear()
        return self.pack(refusals)
