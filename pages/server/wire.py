"""A run as bytes for the stage: the length of a JSON header, the header, then every array as float32.

In the header an array is `{"at": offset, "shape": [...]}`, and every name has been given its wording and colour.
"""

import json
import struct
from dataclasses import fields
from functools import cache
from typing import Any

import numpy as np

from dynamics import InputError
from pages.kit.drawing import Curve, Equation, Numbers, Plot, Readout, Run, Shape, Table
from pages.kit.legend import colour_of, label_of
from pages.kit.palette import COLOURS
from pages.kit.text import Text


@cache
def _array_fields(kind: type) -> set[str]:
    return {field.name for field in fields(kind) if field.type in (Numbers, Numbers | None)}


class _Packer:
    def __init__(self, text: Text) -> None:
        self.text = text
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

    def pack(self, item: Any, index: int = 0) -> Any:
        if isinstance(item, list):
            return [self.pack(part, i) for i, part in enumerate(item)]
        if isinstance(item, str):
            return item
        packed: dict[str, Any] = {"kind": type(item).__name__.lower()}
        for key, value in vars(item).items():
            if value is None:
                continue
            if key in _array_fields(type(item)):
                packed[key] = self.array(value)
            elif isinstance(value, list):
                packed[key] = self.pack(value)
            else:
                packed[key] = value
        if isinstance(item, Plot | Table | Curve | Readout | Equation | Shape) and item.name:
            packed["label"] = label_of(item, self.text)
        if "colour" in packed:
            packed["colour"] = colour_of(item, index) if isinstance(item, Curve) else COLOURS[item.colour]
        return packed


def frame(header: dict[str, Any], numbers: bytes = b"") -> bytes:
    data = json.dumps(header, separators=(",", ":"), default=float, allow_nan=False).encode()
    data += b" " * (-len(data) % 4)
    return struct.pack("<I", len(data)) + data + numbers


def encode(run: Run, text: Text, **extra: Any) -> bytes:
    packer = _Packer(text)
    packed = {key: packer.pack(getattr(run, key)) for key in ("views", "panels", "equations", "readouts", "notes")}
    packed |= {"t": packer.array(run.t), "residual": run.balance.error if run.balance else None}
    with np.errstate(over="ignore"):
        numbers = np.concatenate(packer.arrays, dtype="<f4")
    if not np.isfinite(numbers).all():
        raise InputError("the run holds numbers that are not finite", code="not_finite_run")
    return frame({"run": packed, **extra}, numbers.tobytes())
