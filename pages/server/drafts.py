"""A run made small, for the many answers of a drag. The whole run follows on release.

Panels that are not on show lose their numbers. Each column of a long array is rounded to 10 bits of its range, and
sent as second differences, which are tiny for a smooth curve and so compress well. Such an array is
`{"at": offset, "rough": offset, "shape": [...]}`: among the floats of `wire` lie each column's lowest value and then
each column's step. The differences follow the floats, column after column, with 0, −1, 1, −2, … written as 0, 1, 2, 3.
All their low bytes come first, and then all their high bytes, which are nearly all zero.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pages.kit.drawing import Plot, Run, Table
from pages.kit.text import Text
from pages.server import wire

_LEVELS = 2**10 - 1
_FEWEST_ROWS = 64  # shorter arrays go as they are


class _Rough(wire.WithNumbers):
    def __init__(self, text: Text, exact: Sequence[Any]) -> None:
        super().__init__(text)
        self.differences: list[int] = []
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

        self.seen[id(value)] = {"at": self.size, "rough": len(self.differences), "shape": array.shape}
        self.arrays += [lowest, step]
        self.size += 2 * len(step)
        self.differences += np.where(second < 0, -2 * second - 1, 2 * second).T.ravel().astype(int).tolist()
        return self.seen[id(value)]


def _on_show(items: Sequence[Any], show: Sequence[str]) -> Any:
    return next((item for item in items if item.name in show), items[0])


def _emptied(panel: Plot | Table) -> Plot | Table:
    if isinstance(panel, Plot):
        return replace(panel, curves=[])
    return replace(panel, values=np.zeros((0, 0)), rows=[], columns=[])


def _paired(source: str, show: Sequence[str]) -> bool:
    """Whether a plot of two quantities, `<y>-vs-<x>`, reads this plot or the state."""
    keys = [key for name in map(str, show) if "-vs-" in name for key in name.split("-vs-")]
    return any(key.startswith(f"{source}.") for key in keys)


def encode(run: Run, text: Text, show: Sequence[str], **extra: Any) -> bytes:
    panels = [
        [panel if panel is _on_show(slot, show) or _paired(panel.name, show) else _emptied(panel) for panel in slot]
        for slot in run.panels
    ]
    columns = run.columns if _paired("state", show) else {}
    equations = [one if one is _on_show(run.equations, show) else replace(one, parts=[]) for one in run.equations]
    plots = [panel for slot in panels for panel in slot if isinstance(panel, Plot)]
    logarithmic = [curve.y for plot in plots if plot.log_y for curve in plot.curves]
    logarithmic += [curve.x for plot in plots if plot.log_x for curve in plot.curves if curve.x is not None]

    packer = _Rough(text, exact=[run.t, *logarithmic])
    small = replace(run, panels=panels, equations=equations, columns=columns)
    header = {"run": packer.run(small), "draft": True, **extra}
    low_then_high = np.array(packer.differences, "<u2").view("u1").reshape(-1, 2).T.tobytes()
    return wire.frame(header | {"floats": packer.size}, packer.to_bytes() + low_then_high)
