"""One cell of a table: a number in any of the ways that people write one, a blank, or text."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime
from math import inf, nan

import numpy as np
from numpy.typing import NDArray

LARGEST = 1e30  # beyond any measurement, and far enough from overflow to square
_BLANKS = {"", "-", "--", "—", "–", "?", "na", "n/a", "#n/a", "nan", "-nan", "null", "none"}
_NUMBERS = {
    ".": re.compile(r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[,' ’]\d{3})+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII),
    ",": re.compile(r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[.' ’]\d{3})+)(?:,\d+)?|,\d+)(?:[eE][+-]?\d+)?", re.ASCII),
}
_PLAIN = {".": str.maketrans("", "", ",' ’"), ",": str.maketrans(",", ".", ".' ’")}
_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d\d?):(\d\d)(?:[.,:](\d+))?", re.ASCII)
_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d", re.ASCII)
_LONGEST = 64


def clock_seconds(cell: str) -> float | None:
    """The seconds in a time of day or an ISO date and time."""
    if match := _CLOCK.fullmatch(cell):
        return 3600 * int(match[1] or 0) + 60 * int(match[2]) + float(f"{match[3]}.{match[4] or 0}")
    if _DATE.match(cell):
        try:
            moment = datetime.fromisoformat(cell.replace("/", "-"))
        except ValueError:
            return None
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None


def number(cell: str, decimal: str = ".") -> float | None:
    """The cell's value: NaN if it is blank, None if it is text.

    >>> number("−1.234,5", ","), number("1,5"), number("N/A"), number("0:01:02.5")
    (-1234.5, None, nan, 62.5)
    """
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("\u200b", "").replace("\ufeff", "")
    cell = cell.strip().removeprefix("'")
    if cell.lower() in _BLANKS:
        return nan
    if len(cell) > _LONGEST:
        return None
    if _NUMBERS[decimal].fullmatch(cell):
        value = float(cell.translate(_PLAIN[decimal]))
        return value if abs(value) < LARGEST else None
    return clock_seconds(cell)


def numbers(cells: Sequence[str], decimal: str) -> NDArray[np.float64]:
    """`number` for a whole column, with infinity for text. Plain numbers take a quicker way."""
    joined, plain = "\0".join(cells), cells
    if "_" in joined or joined.count("\0") >= len(cells) or (decimal == "," and "." in joined):
        plain = ["?"] * len(cells)  # `float` would misread these
    elif decimal == ",":
        plain = joined.replace(",", ".").split("\0")

    def read(quick: str, cell: str) -> float:
        try:
            return float(quick or nan)
        except ValueError:
            return inf if (value := number(cell, decimal)) is None else value

    try:
        values = np.fromiter(map(float, plain), float, len(cells))
    except ValueError:
        values = np.fromiter(map(read, plain, cells), float, len(cells))
    return np.where(np.abs(values) >= LARGEST, inf, values)
