"""Several sources in one table, such as two estimators that take turns. Read as one, they would jump back and forth."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from dynamics.errors import InputError
from dynamics.tracing import Array

if TYPE_CHECKING:
    from dynamics.io.tables import Table

_NAMES = r"(?i)c|core|.*instance|(sensor|imu|device|source|multi|body)_?(id)?"
_SAMPLE = 2000  # rows
_MOST_SOURCES = 16


def _takes_turns(labels: Array) -> bool:
    few = 1 < len(np.unique(labels)) <= min(_MOST_SOURCES, len(labels) / 10)
    return bool(few and (labels == np.rint(labels)).all() and np.mean(np.diff(labels) != 0) > 0.3)


def _source_column(table: "Table") -> int | None:
    """A few whole numbers that take turns, under a name that says so, or that make another column much smoother."""
    sample = np.nan_to_num(table.values[:_SAMPLE])
    turning = [i for i, column in enumerate(sample.T) if _takes_turns(column)]
    others = np.delete(sample, turning, axis=1)
    together = np.abs(np.diff(others, axis=0)).sum(axis=0)
    for i in turning[:_MOST_SOURCES]:
        apart = sum(
            np.abs(np.diff(others[sample[:, i] == label], axis=0)).sum(axis=0) for label in np.unique(sample[:, i])
        )
        if re.fullmatch(_NAMES, table.names[i]) or np.any(apart < 0.3 * together):
            return i
    return None


def one_source(table: "Table", instance: int | None) -> "Table":
    """The rows of this source, or else of the one with the lowest number."""
    i = _source_column(table)
    found = () if i is None else tuple(int(label) for label in np.unique(np.nan_to_num(table.values[:_SAMPLE, i])))
    if instance is not None and instance not in found:
        options = ", ".join(map(str, found)) or "–"
        message = f"instance must be one of the table's interleaved sources ({options}), not {instance!r}"
        raise InputError(message, code="not_an_option", name="instance", value=str(instance), options=options)
    if i is None:
        return table
    kept = found[0] if instance is None else instance
    rows = table.values[:, i] == kept
    layout = replace(table.layout, source_column=table.names[i], instance=kept, instances=found)
    return replace(table, values=table.values[rows], lines=table.lines[rows], layout=layout)
