"""A run made small, for the many answers of a drag. The whole run follows on release.

Panels that are not on show lose their numbers. Each column of a long array is rounded to 12 bits of its range, and
sent as second differences, which are tiny for a smooth curve and so compress well. Such an array is
`{"at": offset, "rough": offset, "shape": [...]}`: among the floats of `wire` lie each column's lowest value and then
each column's step, and among the int16 that follow the floats lie the differences, column after column.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pages.kit.drawing import Plot, Run, Table
from pages.kit.text import Text
from pages.server import wire

_LEVELS = 2**12 - 1
_FEWEST_ROWS = 64  # shorter arrays go as they are


class _Rough(wire.WithNumbers):
    def __init__(self, text: Text, exact: Sequence[Any]) -> None:
        super().__init__(text)
        self.differences = bytearray()
        for value in exact:
            super().array(value)

    def array(self, value: Any) -> dict[str, Any]:
        array = np.asarray(value, dtype=float)
        if id(value) in self.seen or array.ndim == 0 or len(array) < _FEWEST_ROWS or not np.isfinite(array).all():
            return super().array(value)
        columns = array.reshape(len(array), -1)
        lowest = columns.min(axis=0)
        step = np.ptp(columns, axis=0) / _LEVELS
        levels = np.rint((columns - lowest) / np.where(step > 0, step, 1))
        second = np.diff(levels, n=2, axis=0, prepend=np.zeros((2, columns.shape[1])))

        self.seen[id(value)] = {"at": self.size, "rough": len(self.differences) // 2, "shape": array.shape}
        self.arrays += [lowest, step]
        self.size += 2 * len(step)
        self.differences += second.T.astype("<i2").tobytes()
        return self.seen[id(value)]


def _on_show(items: Sequence[Any], show: Sequence[str]) -> Any:
    return next((item for item in items if item.name in show), items[0])


def _emptied(panel: Plot | Table) -> Plot | Table:
    if isinstance(panel, Plot):
        return replace(panel, curves=[])
    return replace(panel, values=np.zeros((0, 0)), rows=[], columns=[])


def encode(run: Run, text: Text, show: Sequence[str], **extra: Any) -> bytes:
    panels = [[panel if panel is _on_show(slot, show) else _emptied(panel) for panel in slot] for slot in run.panels]
    equations = [one if one is _on_show(run.equations, show) else replace(one, parts=[]) for one in run.equations]
    plots = [panel for slot in panels for panel in slot if isinstance(panel, Plot)]
    logarithmic = [curve.y for plot in plots if plot.log_y for curve in plot.curves]
    logarithmic += [curve.x for plot in plots if plot.log_x for curve in plot.curves if curve.x is not None]

    packer = _Rough(text, exact=[run.t, *logarithmic])
    header = {"run": packer.run(replace(run, panels=panels, equations=equations)), "draft": True, **extra}
    return wire.frame(header | {"floats": packer.size}, packer.to_bytes() + packer.differences)
