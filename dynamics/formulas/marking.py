"""Is a typed formula right, and if not, is it one of the usual slips? It is judged by its values at random points."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

TOLERANCE = 1e-6  # relative to the quantity's largest value
_TERM_SLIPS = {"term_sign": -1.0, "term_missing": 0.0, "term_half": 0.5, "term_double": 2.0}


class Mark(NamedTuple):
    code: str  # "right", "wrong", or the slip
    term: str = ""  # LaTeX of the term that slipped


def mark(given: Any, true: Any, slips: Iterable[tuple[str, Any]] = (), terms: Iterable[tuple[str, Any]] = ()) -> Mark:
    """`slips` are the values of known wrong answers, and `terms` those of the right one's terms, by their LaTeX."""
    allowed = TOLERANCE * np.abs(true).max() + 1e-12

    def equals(expected: Any) -> bool:
        return bool(np.abs(np.clip(given, -1e100, 1e100) - expected).max() <= allowed)

    for code, expected in [("right", true), ("sign", -true), ("half", true / 2), ("double", true * 2), *slips]:
        if equals(expected):
            return Mark(code)
    for latex, term in terms:
        for code, factor in _TERM_SLIPS.items():
            if equals(true + (factor - 1) * term):
                return Mark(code, latex)
    return Mark("wrong")
