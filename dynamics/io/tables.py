"""Tables of numbers as people save them: CSV, TSV, spaces or xlsx, in the usual encodings and number styles.

`layout` works out the form from the first lines. The rest is read in blocks: by NumPy where a block is regular, and
cell by cell where it is not. `timeline` turns a column into seconds.
"""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from dynamics.errors import InputError
from dynamics.io.cells import LARGEST, number
from dynamics.io.layout import ENCODINGS, SEPARATORS, Head, Layout, find_encoding, is_comment, ragged, read_head, split
from dynamics.io.sources import Progress, Source, opened, sheets_as_text
from dynamics.io.units import in_si, split_heading

Array = NDArray[np.float64]
Column = str | int  # a name or heading, or a position in `Table.names`

MAX_ROWS = 2_000_000
MAX_CELLS = 25_000_000
_BLOCK = 2**19  # characters read at a time
_HEAD_LINES = 400
_HEAD_SIZE = 2**18
_FOOTER_ROWS = 5


@dataclass(frozen=True, eq=False)
class Table:
    """A file's columns of numbers, as written: nothing is converted until `column` is asked to."""

    names: tuple[str, ...]  # distinct, without units; "#1", "#2", … where the file gives none
    units: tuple[str, ...]  # as spelt in `units.UNITS` if known there, else as written; "" if none
    headings: tuple[str, ...]  # as written
    values: Array  # (rows, columns), NaN where a cell is blank
    lines: NDArray[np.int32]  # each row's line in the file
    layout: Layout
    ignored: tuple[str, ...] = ()  # the columns of text
    skipped: int = 0  # rows among the numbers that were left out: comments, repeated headers, a footer
    faults: Mapping[int, tuple[int, str]] = field(default_factory=dict)  # column: its first bad cell's line and text

    def index(self, column: Column) -> int:
        """The position of a column."""
        if isinstance(column, int | np.integer) and 0 <= column < len(self.names):
            return int(column)
        for spell in (str, plain_name):
            for labels in (self.names, self.headings):
                if isinstance(column, str) and spell(column) in (spelt := [spell(label) for label in labels]):
                    return spelt.index(spell(column))
        options = ", ".join(self.names)
        message = f"there is no column {column!r}, only {options}"
        raise InputError(message, code="table_column", name=str(column), options=options)

    def find(self, pattern: str) -> list[str]:
        """The names that match a regular expression in full, once in lower case and without spaces or punctuation."""
        return [name for name in self.names if re.fullmatch(pattern, plain_name(name))]

    def unit(self, column: Column) -> str:
        return self.units[self.index(column)]

    def column(self, column: Column, quantity: str | None = None, unit: str | None = None) -> Array:
        """A column's numbers. A `quantity` converts them to SI from `unit`, or else from the heading's unit."""
        i = self.index(column)
        if i in self.faults:
            line, value = self.faults[i]
            message = f"line {line}, column {self.names[i]}: {value!r} is not a number"
            raise InputError(message, code="table_cell", line=line, name=self.names[i], value=value)
        unit = unit or self.units[i]
        return self.values[:, i] * (in_si(unit, quantity) if quantity and unit else 1.0)


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def read_table(
    source: Source,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
) -> Table:
    """Read a table from a path or bytes. The keywords overrule what would be detected.

    >>> table = read_table("Run 3\\nt (ms);θ (°)\\n0;1,5\\n20;2,5\\n".encode())
    >>> table.names, table.units, table.column("t", "time").tolist()
    (('t', 'θ'), ('ms', 'deg'), [0.0, 0.02])
    """
    separator = next((name for name, mark in SEPARATORS.items() if mark == separator), separator)
    check_option("separator", separator, tuple(SEPARATORS))
    check_option("decimal", decimal, (".", ","))
    check_option("encoding", encoding, ENCODINGS)
    progress = progress or (lambda share: None)
    with opened(source) as (stream, size):
        start = stream.read(_HEAD_SIZE)
        stream.seek(0)
        if start.startswith(b"PK\x03\x04"):
            table = _read_workbook(stream, sheet, decimal, progress)
        elif start.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError("this is an old or encrypted Excel file: save it as xlsx or CSV", code="workbook_old")
        else:
            found = find_encoding(start)
            encoding = found if not encoding or found.startswith(encoding) else encoding.replace("-16", "-16-le")
            sample = start[:4096].decode(encoding, "replace")
            if len(re.findall(r"[\x00-\x08\x0e-\x19]", sample)) > len(sample) / 100:
                raise InputError("the file is not text: use CSV, TSV or xlsx", code="table_binary")
            table = _read_text(stream, size, encoding, separator, decimal, progress)
    progress(1.0)
    return table


def check_option(name: str, value: Any, options: tuple[str, ...]) -> None:
    """A keyword is None, or one of its options."""
    if value is not None and not (isinstance(value, str) and value in options):
        listed = ", ".join(map(repr, options))
        message = f"{name} must be one of {listed}, not {value!r}"
        raise InputError(message, code="not_an_option", name=name, value=str(value), options=listed)


def _read_workbook(stream: IO[bytes], sheet: str | None, decimal: str | None, progress: Progress) -> Table:
    """The first sheet that holds a table."""
    for name, names, text in sheets_as_text(stream, sheet, progress):
        try:
            table = _read_text(io.BytesIO(text), len(text), "utf-8", None, decimal, lambda share: None)
        except InputError as error:
            if error.code == "table_no_numbers":
                continue
            raise
        return replace(table, layout=replace(table.layout, encoding="xlsx", sheet=name, sheets=names))
    raise InputError("the file holds no table with at least two columns of numbers", code="table_no_numbers")


def _read_text(
    stream: IO[bytes], size: int, encoding: str, separator: str | None, decimal: str | None, progress: Progress
) -> Table:
    text = io.TextIOWrapper(stream, {"utf-8": "utf-8-sig", "gbk": "gb18030"}.get(encoding, encoding), "replace")
    start = text.read(_HEAD_SIZE)
    lines = list(io.StringIO(start))[: _HEAD_LINES if len(start) < _HEAD_SIZE else -1][:_HEAD_LINES]
    head = read_head(lines, encoding, separator, decimal)
    text.seek(0)
    limit = min(MAX_ROWS, MAX_CELLS // len(head.headings))
    if sum(block.count("\n") for block in iter(lambda: text.read(_BLOCK), "")) > limit + _HEAD_LINES:
        raise InputError(f"a table this wide has at most {limit} rows", code="table_too_long", limit=limit)
    text.seek(0)
    for _ in range(head.layout.first_line - 1):
        text.readline()
    body = _Body(head)
    for block in _blocks(text):
        body.add(block)
        progress(stream.tell() / size)
    return body.table()


def _blocks(text: IO[str]) -> Iterator[list[str]]:
    while block := text.readlines(_BLOCK):
        if sum(line.count('"') for line in block) % 2:  # a quoted cell runs on into the next lines
            for line in islice(text, _HEAD_LINES):
                block.append(line)
                if line.count('"') % 2:
                    break
        yield block


class _Body:
    """The rows below the header, gathered block by block."""

    def __init__(self, head: Head) -> None:
        self.head, self.width, self.line = head, len(head.headings), head.layout.first_line
        self.values: list[Array] = []
        self.lines: list[Any] = []
        self.faults: dict[int, tuple[int, str]] = {}
        self.skipped = 0

    def add(self, block: list[str]) -> None:
        if (values := self._regular(block)) is not None:
            self.values.append(values)
            self.lines.append(np.arange(self.line, self.line + len(block)))
        else:
            self._cell_by_cell(block)
        self.line += len(block)

    def _regular(self, block: list[str]) -> Array | None:
        layout, text = self.head.layout, "".join(block)
        if layout.decimal == ",":
            if "." in text or layout.separator == "comma":
                return None
            block = text.replace(",", ".").removesuffix("\n").split("\n")
        if len(self.head.numeric) < self.width or not text.strip(' \t\n"'):
            return None
        delimiter = None if layout.separator == "spaces" else SEPARATORS[layout.separator]
        try:
            values = np.loadtxt(block, delimiter=delimiter, comments=None, quotechar='"', ndmin=2)
        except ValueError:
            return None
        whole = values.shape == (len(block), self.width) and not np.isnan(values).all(axis=1).any()
        return values if whole and not (np.abs(values) >= LARGEST).any() else None

    def _cell_by_cell(self, block: list[str]) -> None:
        layout, numeric, rows, lines = self.head.layout, self.head.numeric, [], []
        read = _with_point if layout.decimal == "." else _with_comma
        for row in split(block, layout.separator, self.line):
            cells = row.cells + [""] * (self.width - len(row.cells))
            values = [read(cells[i]) for i in numeric]
            if not any(value is not None and value == value for value in values) or is_comment(row):
                self.skipped += 1
                continue
            short = len(row.cells) < self.width
            if short and not block[-1].endswith("\n") and row.line == self.line + len(block) - 1:
                self.skipped += 1  # the file was cut off in this row, perhaps in the middle of a number
                continue
            if "".join(cells[self.width :]).strip() or (short and layout.separator == "spaces" and None not in values):
                raise ragged(row, self.width, layout.header_line or layout.first_line)
            if None in values:
                for k, i in enumerate(numeric):
                    if values[k] is None:
                        self.faults.setdefault(k, (row.line, cells[i].strip()[:40]))
            rows.append(values)
            lines.append(row.line)
        self.values.append(np.array(rows, dtype=float).reshape(len(rows), len(numeric)))
        self.lines.append(lines)

    def table(self) -> Table:
        head, values, lines = self.head, np.concatenate(self.values), np.concatenate(self.lines).astype(np.int32)
        if 0 in self.faults:  # a word in the first column of the last rows starts a footer, such as "Mean"
            end = int(np.searchsorted(lines, self.faults[0][0]))
            if end >= len(lines) - _FOOTER_ROWS and np.isnan(values[end:, 0]).all() and self.faults[0][1][0].isalpha():
                self.faults = {k: fault for k, fault in self.faults.items() if fault[0] < lines[end]}
                self.skipped += len(lines) - end
                values, lines = values[:end], lines[:end]
        kept = [k for k in range(values.shape[1]) if k in self.faults or not np.isnan(values[:, k]).all()]
        if len(kept) < 2 or not len(values):
            raise InputError("the file holds no table with at least two columns of numbers", code="table_no_numbers")
        names: list[str] = []
        units = []
        for i in (head.numeric[k] for k in kept):
            name, unit = split_heading(head.headings[i])
            while not name or name in names:
                name = f"{name} #{i + 1}".strip()
            names.append(name)
            units.append(unit)
        return Table(
            tuple(names),
            tuple(units),
            tuple(head.headings[head.numeric[k]] for k in kept),
            values if len(kept) == values.shape[1] else values[:, kept],
            lines,
            head.layout,
            tuple(heading or f"#{i + 1}" for i, heading in enumerate(head.headings) if i not in head.numeric),
            self.skipped,
            {kept.index(k): fault for k, fault in self.faults.items()},
        )


def _with_point(cell: str) -> float | None:
    try:
        if abs(value := float(cell)) < LARGEST and "_" not in cell:
            return value
    except ValueError:
        pass
    return number(cell, ".")


def _with_comma(cell: str) -> float | None:
    return _with_point(cell.replace(",", ".")) if "." not in cell and cell.count(",") < 2 else number(cell, ",")
