"""Run as a program: a workbook's bytes in, and its sheets out as JSON, each as tab-separated text.

calamine lays out a sheet's whole rectangle in memory, and aborts if it cannot. One stray cell in a far corner would do
that, so it runs in a process of its own.
"""

import csv
import io
import json
import re
import sys
from typing import Any

from python_calamine import CalamineWorkbook

MEMORY = 2**30  # bytes
_WITH_COMMA = re.compile(r"[+-]?\d+,\d+")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def _with_points(column: tuple[Any, ...]) -> list[Any]:
    """Numbers that were pasted with decimal commas stay text, beside true numbers that are written with a point."""
    pasted = {cell for cell in column if isinstance(cell, str) and _WITH_COMMA.fullmatch(cell.strip())}
    if all(_THOUSANDS.fullmatch(cell.strip()) for cell in pasted):
        return list(column)
    return [cell.replace(",", ".") if cell in pasted else cell for cell in column]


def _as_text(cell: Any) -> str:
    """A whole number has no decimal mark, so it suits either."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else " ".join(str(cell).split())


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = {}
    for name in book.sheet_names:
        text = io.StringIO()
        rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        if any(isinstance(cell, float) and cell % 1 for row in rows for cell in row):
            rows = list(map(list, zip(*map(_with_points, zip(*rows, strict=True)), strict=True)))
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_as_text, row) for row in rows)
        sheets[name] = text.getvalue()
    json.dump(sheets, sys.stdout)
