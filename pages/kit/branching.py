"""What a scene that runs in the browser writes where the picture depends on a control.

In Python these make the choice at once. While the scene is traced they keep every alternative, and the browser chooses.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np

from dynamics.tracing import is_traced, where

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Maybe:
    """An item of a list, which is there only while something holds."""

    holds: Any
    item: Any


@dataclass(frozen=True, eq=False)
class Either:
    holds: Any
    chosen: Any
    otherwise: Any


@dataclass(frozen=True, eq=False)
class Option:
    """The value of a `Choice` while it is traced. It can only be compared with the options."""

    index: Any
    options: tuple[str, ...]

    def __eq__(self, option: object) -> Any:
        return option in self.options and self.index == self.options.index(cast(str, option))

    def __ne__(self, option: object) -> Any:
        return np.logical_not(self == option)


def among(value: Any, options: Iterable[Any]) -> Any:
    """`value in options`."""
    return sum(1.0 * (value == option) for option in options) > 0


def when(holds: Any, *items: T) -> list[T]:
    """These items, or none. A number holds unless it is zero."""
    if is_traced(holds):
        return cast(list[T], [Maybe(holds, item) for item in items])
    return list(items) if holds else []


def first_that_holds(*cases: tuple[Any, T]) -> list[T]:
    """The item of the first case that holds, or none."""
    found = []
    settled: Any = False
    for holds, item in cases:
        found += when(np.logical_and(holds, np.logical_not(settled)), item)
        settled = np.logical_or(settled, holds)
    return found


def either(holds: Any, chosen: str, otherwise: str) -> str:
    """One of two texts. For numbers there is `where`."""
    if is_traced(holds):
        return cast(str, Either(holds, chosen, otherwise))
    return chosen if holds else otherwise


def branches(value: Any, options: Iterable[T]) -> Iterator[tuple[T, Any]]:
    """Each option that this value may be, with the condition to pass to `when`. Python visits only the real one."""
    for option in options:
        chosen = value == option
        if is_traced(chosen) or chosen:
            yield option, chosen


def picked(value: Any, numbers: Mapping[str, T]) -> T:
    """The number, or the array, that belongs to the chosen option."""
    options: Sequence[str] = list(numbers)
    found = numbers[options[0]]
    for option in options[1:]:
        found = where(value == option, numbers[option], found)
    return found
