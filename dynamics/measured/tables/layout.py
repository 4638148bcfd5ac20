"""How a text table is laid out, worked out from its first lines: separator, decimal mark and header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from dynamics.errors import InputError
from dynamics.measured.tables.cells import clock_seconds, number
from dynamics.measured.tables.units import known_unit

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "spaces": " "}
MAX_COLUMNS = 1000
COMMENT = ("#", "%", "//")
_PLAIN = re.compile(r"-?\d{1,10}(?:[.,]\d{1,30})?(?:[eE][+-]?[01]?\d)?", re.ASCII)  # most cells, which this makes quick
_DECORATED = re.compile(r"[(+-]?\d+(?:[.,]\d+)?\s?([^\d\s.,]\S*)")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class FileLayout:
    """How a file was read."""

    encoding: str
    separator: str  # a key of SEPARATORS
    decimal: str
    header_line: int  # counted from 1; 0 if there is no header
    first_line: int  # of the numbers
    sheet: str = ""
    sheets: tuple[str, ...] = ()  # of a workbook, or the tables in an archive
    source_column: str = ""  # which says whose each row is, if several sources are interleaved
    instance: int | None = None  # the source that was kept
    instances: tuple[int, ...] = ()


class TextRow(NamedTuple):
    line: int
    cells: list[str]


class Head(NamedTuple):
    layout: FileLayout
    headings: list[str]  # one for each column, "" where there is none
    numeric: list[int]  # the columns that are not text
    labels: dict[str, set[str]]  # what the others hold in the first rows


def split(lines: Iterable[str], separator: str, first_line: int = 1) -> Iterator[TextRow]:
    """The rows that hold anything, each with the number of its line."""
    if separator == "spaces":
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(lines, delimiter=SEPARATORS[separator], skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield TextRow(line, cells)
            line = first_line + reader.line_num
    except csv.Error:
        message = f"line {line} opens a quotation that never ends, or is too long"
        raise InputError(message, code="table_quote", line=line) from None


def is_comment(row: TextRow) -> bool:
    return row.cells[0].startswith(COMMENT) and not row.cells[0].upper().startswith("#N/A")


def _is_number(cell: str) -> bool:
    """Also true of `0.5 s` or `(0.5)`: they are not read, but their column is kept, so that the cell can be named."""
    if _PLAIN.fullmatch(cell) or any((value := number(cell, mark)) is not None and value == value for mark in ".,"):
        return True
    return bool((match := _DECORATED.fullmatch(cell.strip()[:40])) and (match[1] in ")-%" or known_unit(match[1])))


def find_separator(lines: list[str]) -> str:
    """The separator that leaves the fewest digits outside numbers. In a tie, the one less likely to be part of one."""

    def digits_read(separator: str) -> int:
        rows = [row.cells[:MAX_COLUMNS] for row in split(lines[-30:], separator) if len(row.cells) > 1]
        return sum(sum(map(str.isdigit, cell)) for cells in rows for cell in cells if _is_number(cell))

    return max(SEPARATORS, key=digits_read)


def _find_decimal(rows: list[TextRow]) -> str:
    cells = [(row.line, cell.strip()) for row in rows for cell in row.cells if "," in cell or "." in cell]
    if not any("," in cell for _, cell in cells):
        return "."
    read = {mark: sum(number(cell, mark) is not None for _, cell in cells) for mark in ".,"}
    if read["."] == read[","]:
        for line, cell in cells:
            if _THOUSANDS.fullmatch(cell):
                message = f"line {line}: the comma in {cell} may mark decimals or thousands; give decimal=',' or '.'"
                raise InputError(message, code="table_decimal", line=line, value=cell)
    return "," if read[","] > read["."] else "."


def _heading_cells(row: TextRow, separator: str, lines: list[str], width: int) -> list[str]:
    """A row as headings. Between spaces, a bracketed unit stays with its name."""
    cells = [cell.strip() for cell in row.cells]
    if cells[0].startswith(COMMENT) and (len(cells[0]) > 1 or separator == "spaces"):
        cells[0] = cells[0].lstrip("#%/ ")
    if separator != "spaces":
        return cells
    joined: list[str] = []
    for cell in filter(None, cells):
        if joined and cell[0] in "([（" and joined[-1][0] not in "([（":
            joined[-1] += " " + cell
        else:
            joined.append(cell)
    wide = re.split(r"\s{2,}|\t", lines[row.line - 1].lstrip("#%/ ").strip())
    spare = joined[:width] if len(set(joined)) == len(joined) and is_comment(row) else []  # names that no column has
    return next((found for found in (joined, wide, spare) if len(found) == width), [])


def _filled_width(cells: list[str]) -> int:
    return max((i + 1 for i, cell in enumerate(cells) if cell.strip()), default=0)


def read_head(lines: list[str], encoding: str, separator: str | None, decimal: str | None) -> Head:
    """Find the header and the first row of numbers among a file's first lines."""
    separator = separator or find_separator([line for line in lines if line.strip(" \t\n,;")])
    rows = list(split(lines, separator))
    body = [row for row in rows if not is_comment(row) and sum(map(_is_number, row.cells[:MAX_COLUMNS])) > 1]
    if not body:
        raise no_table()
    width = Counter(len(row.cells) for row in reversed(body)).most_common(1)[0][0]
    if width > MAX_COLUMNS:
        raise InputError(f"a table has at most {MAX_COLUMNS} columns", code="table_too_wide", limit=MAX_COLUMNS)
    mark = decimal or _find_decimal(body)
    columns = zip(*(row.cells for row in body if len(row.cells) == width), strict=True)
    numeric = [i for i, cells in enumerate(columns) if any(map(_is_number, cells)) or not "".join(cells).strip()]

    def words(cells: list[str]) -> int:
        return sum(not _is_number(cells[i]) and number(cells[i], ".") is None for i in numeric if i < len(cells))

    # The numbers begin where three rows of them follow one another; a title may hold a number or two of its own.
    lines_of_numbers = {row.line for row in body}
    is_data = [row.line in lines_of_numbers and not words(row.cells) for row in rows]
    runs = (i for i in range(len(rows)) if is_data[i : i + 3] == [True] * 3)
    start = next(runs, rows.index(body[0]))
    filled = [i for i in numeric if any(i < len(row.cells) and row.cells[i].strip() for row in body)]
    above = [(i, _heading_cells(row, separator, lines, width)) for i, row in enumerate(rows[:start])]
    headers = [(i, cells) for i, cells in above if words(cells) > len(filled) / 2]
    headers = [(i, cells) for i, cells in headers if not is_comment(rows[i])] or headers
    if not headers:
        if above and words(cells := above[-1][1]) > 1 and not is_comment(row := rows[start - 1]):
            raise ragged(rows[start], len(cells), row.line)
        first = next((row.line for row in body if len(row.cells) == width), body[0].line)
        headings, header_line = [""] * width, 0
    else:
        last, headings = headers[-1]
        header_line, first = rows[last].line, rows[last + 1].line
        if len(headers) > 1 and _are_units(headings):
            header_line, names = rows[headers[-2][0]].line, headers[-2][1] + [""] * width
            headings = [
                f"{name} ({unit.strip('()[] ')})" if unit.strip("()[] -") else name
                for name, unit in zip(names, headings, strict=False)
            ]
        elif len(headers) > 1 and len(set(named := list(filter(None, headings)))) < len(named):
            # Motive writes X, Y, Z again and again, under a row that says Rotation or Position.
            groups = headers[-2][1] + [""] * width
            headings = [f"{group} {name}".strip() for group, name in zip(groups, headings, strict=False)]
        if _filled_width(rows[start].cells) > len(headings):
            headings = _with_untitled(headings, rows[start : start + 3], separator, header_line)
        numeric += range(width, len(headings))
        headings = headings + [""] * (width - len(headings))
    if len(headings) > MAX_COLUMNS:
        raise InputError(f"a table has at most {MAX_COLUMNS} columns", code="table_too_wide", limit=MAX_COLUMNS)
    if all(number(cell, mark) is None for cell in rows[start].cells if cell.strip()):
        raise not_a_number(headings[0] or "#1", rows[start].line, rows[start].cells[0][:40])
    for i, cell in enumerate(body[-1].cells[: len(headings)]):
        if clock_seconds(cell.strip()) is not None:
            headings[i] = f"{re.split(r'[(（]', headings[i])[0].strip() or 'time'} (s)"
    texts = [i for i in range(width) if i not in numeric]
    labels = {headings[i]: {row.cells[i].strip() for row in body if len(row.cells) == width} for i in texts}
    return Head(FileLayout(encoding, separator, mark, header_line, first), headings, numeric, labels)


def _with_untitled(headings: list[str], rows: list[TextRow], separator: str, header_line: int) -> list[str]:
    """Columns beyond the header's end have no names. But R leaves out the name of its first, which counts the rows."""
    if separator == "comma" and not any("." in cell for row in rows for cell in row.cells):
        raise ragged(rows[0], len(headings), header_line)  # these commas may be decimal marks
    counts = [row.cells[0] for row in rows] == ["1", "2", "3"] and len(rows[0].cells) == len(headings) + 1
    return ["", *headings] if counts else headings


def _are_units(cells: list[str]) -> bool:
    written = [cell for cell in cells if cell.strip("()[] -")]
    return sum(bool(known_unit(cell)) or cell[0] in "([" for cell in written) >= len(written) / 2


def no_table() -> InputError:
    return InputError("the file holds no table with at least two columns of numbers", code="table_no_numbers")


def not_a_number(name: str, line: int, value: str) -> InputError:
    message = f"line {line}, column {name}: {value!r} is not a number"
    return InputError(message, code="table_cell", line=line, name=name, value=value)


def ragged(row: TextRow, expected: int, model_line: int) -> InputError:
    found = _filled_width(row.cells)
    message = f"line {row.line} has {found} cells, but line {model_line} has {expected}: check the separator"
    return InputError(message, code="table_ragged", line=row.line, found=found, expected=expected, model=model_line)
