"""A run as bytes for the stage: the length of a JSON header, the header, then every array as float32.

In the header an array is `{"at": offset, "shape": [...]}`, and every name has been given its wording and colour.
"""

import json
import struct
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import numpy as np

from dynamics import InputError
from pages.kit.drawing import Curve, Equation, Numbers, Plot, Readout, Run, Shape, Table, Term
from pages.kit.legend import colour_of, column_label, label_of
from pages.kit.palette import COLOURS
from pages.kit.text import Text

_LISTS = ("views", "panels", "equations", "readouts", "notes", "closed_forms", "stopped")


@cache
def _array_fields(kind: type) -> set[str]:
    return {field.name for field in fields(kind) if field.type in (Numbers, Numbers | None)}


class Packer:
    """From the classes of `drawing` to JSON. A subclass says what becomes of an array."""

    def __init__(self, text: Text) -> None:
        self.text = text

    def array(self, value: Any) -> dict[str, Any]:
        raise NotImplementedError

    def columns(self, run: Run) -> dict[str, Any]:
        return run.columns

    def run(self, run: Run) -> dict[str, Any]:
        packed = {key: self.pack(getattr(run, key)) for key in _LISTS}
        packed["columns"] = {heading: self.array(series) for heading, series in self.columns(run).items()}
        offered = [heading for heading in packed["columns"] if "." not in heading]  # the others are only for the CSV
        packed["column_labels"] = {heading: column_label(heading, self.text) for heading in offered}
        return packed | {"t": self.array(run.t), "residual": self.pack(run.balance.error) if run.balance else None}

    def pack(self, item: Any, index: int = 0) -> Any:
        if isinstance(item, list | tuple):
            return [self.pack(part, i) for i, part in enumerate(item)]
        return self._drawing(item, index) if is_dataclass(item) else item

    def _drawing(self, item: Any, index: int) -> dict[str, Any]:
        packed: dict[str, Any] = {"kind": type(item).__name__.lower()}
        kind: type = type(item)
        for key, value in vars(item).items():
            if value is not None:
                packed[key] = self.array(value) if key in _array_fields(kind) else self.pack(value)
        if isinstance(item, Plot | Table | Curve | Readout | Equation | Term | Shape) and item.name:
            packed["label"] = self.pack(label_of(item, self.text))
        if "colour" in packed:
            packed["colour"] = colour_of(item, index) if isinstance(item, Curve) else COLOURS[item.colour]
        return packed


class WithNumbers(Packer):
    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.arrays: list[np.ndarray] = []
        self.size = 0
        self.seen: dict[int, dict[str, Any]] = {}

    def array(self, value: Any) -> dict[str, Any]:
        if id(value) not in self.seen:
            array = np.asarray(value)
            self.seen[id(value)] = {"at": self.size, "shape": array.shape}
            self.arrays.append(array.ravel())
            self.size += array.size
        return self.seen[id(value)]

    def columns(self, run: Run) -> dict[str, Any]:
        """Only those that can be plotted: a finite number for each sample."""
        whole = {heading: x for heading, x in run.columns.items() if np.shape(x) == run.t.shape}
        return {heading: x for heading, x in whole.items() if np.isfinite(x).all()}

    def to_bytes(self) -> bytes:
        with np.errstate(over="ignore"):
            numbers = np.concatenate(self.arrays, dtype="<f4")
        if not np.isfinite(numbers).all():
            raise InputError("the run holds numbers that are not finite", code="not_finite_run")
        return numbers.tobytes()


def frame(header: dict[str, Any], body: bytes = b"") -> bytes:
    data = json.dumps(header, separators=(",", ":"), default=float, allow_nan=False, ensure_ascii=False)
    encoded = data.encode(errors="replace")
    encoded += b" " * (-len(encoded) % 4)
    return struct.pack("<I", len(encoded)) + encoded + body


def encode(run: Run, text: Text, **extra: Any) -> bytes:
    packer = WithNumbers(text)
    packed = packer.run(run)
    return frame({"run": packed, **extra}, packer.to_bytes())
