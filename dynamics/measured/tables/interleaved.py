"""Several sources in one table, such as two estimators that take turns. Read as one, they would jump back and forth."""

import re
from collections.abc import Sequence

import numpy as np

from dynamics.tracing import Array

_NAMES = r"(?i)c|core|.*instance|(sensor|imu|device|source|multi|body)_?(id)?"
_SAMPLE = 2000  # rows
_MOST_SOURCES = 16


def _takes_turns(labels: Array) -> bool:
    few = 1 < len(np.unique(labels)) <= min(_MOST_SOURCES, len(labels) / 10)
    return bool(few and (labels == np.rint(labels)).all() and np.mean(np.diff(labels) != 0) > 0.3)


def source_column(names: Sequence[str], values: Array) -> int | None:
    """A few whole numbers that take turns, under a name that says so, or that make another column much smoother."""
    sample = np.nan_to_num(values[:_SAMPLE])
    turning = [i for i, column in enumerate(sample.T) if _takes_turns(column)]
    others = np.delete(sample, turning, axis=1)
    together = np.abs(np.diff(others, axis=0)).sum(axis=0)
    for i in turning[:_MOST_SOURCES]:
        each_source = (others[sample[:, i] == label] for label in np.unique(sample[:, i]))
        apart = sum(np.abs(np.diff(rows, axis=0)).sum(axis=0) for rows in each_source)
        if re.fullmatch(_NAMES, names[i]) or np.any(apart < 0.3 * together):
            return i
    return None


def sources_in(labels: Array) -> tuple[int, ...]:
    return tuple(int(label) for label in np.unique(np.nan_to_num(labels[:_SAMPLE])))
