"""Tables of numbers as people save them: CSV, TSV, spaces, workbooks or zips, in the usual encodings and number styles.

`layout` works out the form from the first lines. The rest is read in blocks: by pandas where a block is large and
regular, and else column by column. `timeline` turns a column into seconds.
"""

import io
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from dynamics.errors import InputError
from dynamics.measured.tables import layout as form
from dynamics.measured.tables import sources
from dynamics.measured.tables.cells import LARGEST, number, numbers
from dynamics.measured.tables.interleaved import source_column, sources_in
from dynamics.measured.tables.layout import COMMENT, SEPARATORS, FileLayout, Head, TextRow
from dynamics.measured.tables.sources import ENCODINGS, Progress, Source
from dynamics.measured.tables.units import Unit, in_si, split_heading
from dynamics.tracing import Array

Column = str | int  # a name or heading, or a position in `DataTable.names`

MAX_ROWS = 2_000_000
MAX_CELLS = 25_000_000
MAX_LINE = 250_000  # characters
_BLOCK = 2**19  # characters read at a time
_HEAD_LINES = 400
_HEAD_SIZE = 2**18
_FOOTER_ROWS = 5
_NO_ROW = re.compile(r"[ \t,;]*$|#(?![Nn]/[Aa])|%|//")  # a blank line, or a comment
_MONITOR = re.compile(r"(?m)^(\d\d:\d\d:\d\d\.\d{3}) -> ")  # the Arduino serial monitor's time stamp


@dataclass(frozen=True, eq=False)
class DataTable:
    """A file's columns of numbers, as written: nothing is converted until `column` is asked to."""

    names: tuple[str, ...]  # distinct, without units; "#1", "#2", … where the file gives none
    units: tuple[str, ...]  # as spelt in `units.UNITS` if known there, else as written; "" if none
    headings: tuple[str, ...]  # as written
    values: Array  # (rows, columns), NaN where a cell is blank
    lines: NDArray[np.int32]  # each row's line in the file
    layout: FileLayout
    ignored: tuple[str, ...] = ()  # the columns of text
    skipped: int = 0  # rows among the numbers that were left out: comments, repeated headers, a footer
    faults: Mapping[int, tuple[int, str]] = field(default_factory=dict)  # column: its first bad cell's line and text
    labels: Mapping[str, set[str]] = field(default_factory=dict)  # what each column of text holds in the first rows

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
        """The names that match a regular expression in full, once in lower case and without spaces or punctuation.

        What stands before a colon names a run, as in Logger Pro's "VideoAnalysis: X", and is passed over.
        """
        return [name for name in self.names if re.fullmatch(pattern, plain_name(name.rpartition(": ")[2]))]

    def unit(self, column: Column) -> str:
        return self.units[self.index(column)]

    def column(self, column: Column, quantity: str | None = None, unit: Unit | None = None) -> Array:
        """A column's numbers. A `quantity` converts them to SI from `unit`, or else from the heading's unit."""
        i = self.index(column)
        if i in self.faults:
            raise form.not_a_number(self.names[i], *self.faults[i])
        unit = (self.units[i] or 1) if unit is None else unit
        return self.values[:, i] * (in_si(unit, quantity) if quantity else 1.0)


def listed(columns: Any) -> list[Column]:
    """One column, or any sequence of them, as a list."""
    several = np.iterable(columns) and hasattr(columns, "__getitem__") and not isinstance(columns, str)
    return list(columns) if several else [columns]


def plain_name(name: str) -> str:
    """In lower case, without spaces or punctuation. A prime makes another name, so it stays."""
    return re.sub(r"[^\w']|_", "", re.sub("[′’]", "'", re.sub("^'(.*)'$", r"\1", name.lower())))


def read_table(
    source: Source,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    instance: int | None = None,
    progress: Progress | None = None,
) -> DataTable:
    """Read a table from a path or bytes. The keywords overrule what would be detected.

    >>> table = read_table("Run 3\\nt (ms);θ (°)\\n0;1,5\\n20;2,5\\n".encode())
    >>> table.names, table.units, table.column("t", "time").tolist()
    (('t', 'θ'), ('ms', 'deg'), [0.0, 0.02])
    """
    separator = next((name for name, mark in SEPARATORS.items() if mark == separator), separator)
    check_option("separator", separator, tuple(SEPARATORS))
    check_option("decimal", decimal, (".", ","))
    check_option("encoding", encoding, tuple(ENCODINGS))
    progress = progress or (lambda share: None)

    def read(stream: IO[bytes], size: int) -> DataTable:
        possible = ENCODINGS[encoding] if encoding else [codec for family in ENCODINGS.values() for codec in family]
        codec = sources.codec_of(stream.read(_HEAD_SIZE), *possible)
        stream.seek(0)
        name = next(name for name, family in ENCODINGS.items() if codec in family)
        with io.TextIOWrapper(stream, codec, "replace") as text:
            return _read_text(text, name, separator, decimal, lambda: progress(stream.tell() / size))

    with sources.opened(source) as (stream, size):
        start = stream.read(2048)
        sources.refuse_other_formats(start)
        packed = start.startswith((sources.ZIP, sources.XLS))
        stream.seek(0)
        table = _first_table(sources.parts_of(stream.read()), sheet, read) if packed else read(stream, size)
    progress(1.0)
    return _one_source(table, instance)


def _one_source(table: DataTable, instance: int | None) -> DataTable:
    """The rows of this source, or else of the one with the lowest number."""
    i = source_column(table.names, table.values)
    found = () if i is None else sources_in(table.values[:, i])
    check_option("instance", instance, found, "the table's interleaved sources")
    if i is None:
        return table
    kept = found[0] if instance is None else instance
    rows = table.values[:, i] == kept
    layout = replace(table.layout, source_column=table.names[i], instance=kept, instances=found)
    return replace(table, values=table.values[rows], lines=table.lines[rows], layout=layout)


def check_option(name: str, value: Any, options: tuple[str | int, ...], kind: str = "") -> None:
    """A keyword is None, or one of its options."""
    if value is not None and not (np.isscalar(value) and value in options):
        known = ", ".join(map(repr, options)) or "–"
        message = f"{name} must be one of {f'{kind} ({known})' if kind else known}, not {value!r}"
        raise InputError(message, code="not_an_option", name=name, value=str(value), options=known)


def _first_table(parts: dict[str, bytes], wanted: str | None, read: Callable[[IO[bytes], int], DataTable]) -> DataTable:
    """The wanted sheet or file, or else the first that holds a table."""
    if wanted is not None and wanted not in list(parts):
        options = ", ".join(parts)
        message = f"there is no sheet {wanted!r}, only {options}"
        raise InputError(message, code="table_sheet", name=str(wanted), options=options)
    for name in [wanted] if wanted else parts:
        try:
            table = read(io.BytesIO(parts[name]), len(parts[name]))
        except InputError as error:
            if error.code != "table_no_numbers":
                raise
        else:
            return replace(table, layout=replace(table.layout, sheet=name, sheets=tuple(parts)))
    raise form.no_table()


def _read_text(
    text: IO[str], encoding: str, separator: str | None, decimal: str | None, report: Callable[[], object]
) -> DataTable:
    sample = text.read(4096)
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", sample)) > len(sample) / 100:
        raise InputError("the file is not text: use CSV, TSV or a workbook", code="table_binary")
    text.seek(0)
    if len(_MONITOR.findall(sample)) > 3:  # the stamp becomes a column
        separator = separator or form.find_separator(_MONITOR.sub("", sample).splitlines()[:-1])
        text = io.StringIO(_MONITOR.sub(rf"\1{SEPARATORS[separator]}", text.read()))
    line_count = _count_lines(text)
    text.seek(0)
    start = text.read(_HEAD_SIZE)
    lines = list(io.StringIO(start))[: _HEAD_LINES if len(start) < _HEAD_SIZE else -1][:_HEAD_LINES]
    head = form.read_head(lines, encoding, separator, decimal)
    limit = min(MAX_ROWS, MAX_CELLS // len(head.headings))
    if line_count > limit + _HEAD_LINES:
        raise _too_long(limit)
    text.seek(0)
    for _ in range(head.layout.first_line - 1):
        text.readline()
    body = _Body(head, line_count)
    for block in _blocks(text):
        body.add(block)
        report()
    table = body.table()
    if len(table.values) > limit:  # only now is it known which lines are rows
        raise _too_long(limit)
    return table


def _too_long(limit: int) -> InputError:
    return InputError(f"a table this wide has at most {limit} rows", code="table_too_long", limit=limit)


def _count_lines(text: IO[str]) -> int:
    """Refuses a line that is too long, without ever holding it."""
    count = 1
    length = 0  # of the line that the last block ended in
    while block := text.read(MAX_LINE):
        if length + len(block.partition("\n")[0]) > MAX_LINE:
            message = f"line {count} is longer than {MAX_LINE} characters: a table has a line for each row"
            raise InputError(message, code="table_line", line=count, limit=MAX_LINE)
        _, newline, rest = block.rpartition("\n")
        length = len(rest) if newline else length + len(rest)
        count += block.count("\n")
    return count


def _blocks(text: IO[str]) -> Iterator[list[str]]:
    while block := text.readlines(_BLOCK):
        if "".join(block).count('"') % 2:  # a quoted cell runs on into the next lines
            for line in islice(text, _HEAD_LINES):
                block.append(line)
                if line.count('"') % 2:
                    break
        yield block


def _plainly_written(text: str, head: Head) -> Array | None:
    """The numbers in these rows, if pandas' parser finds nothing else in their columns."""
    import pandas  # slow to import, and only large files need it

    spaces = head.layout.separator == "spaces"
    mark = r"\s+" if spaces else SEPARATORS[head.layout.separator]
    if mark == head.layout.decimal or "\0" in text:
        return None
    try:
        frame = pandas.read_csv(io.StringIO(text), sep=mark, decimal=head.layout.decimal, header=None, low_memory=False)
    except ValueError:
        return None
    if frame.shape[1] != len(head.headings) or any(kind.kind not in "if" for kind in frame.dtypes[head.numeric]):
        return None
    if (spaces or not text.endswith("\n")) and frame.iloc[:, -1].isna().any():  # there a short row needs a closer look
        return None
    return frame[head.numeric].to_numpy(float)


class _Body:
    """The rows below the header, gathered block by block."""

    def __init__(self, head: Head, most_rows: int) -> None:
        self.head = head
        self.width = len(head.headings)
        self.line = head.layout.first_line
        # One allocation: thousands of small arrays would double the peak, and the system would not get them back.
        self.values = np.empty((most_rows, len(head.numeric)))
        self.lines = np.empty(most_rows, np.int32)
        self.rows = 0
        self.faults: dict[int, tuple[int, str]] = {}
        self.skipped = 0

    def add(self, block: list[str]) -> None:
        if sum(map(len, block)) < _BLOCK / 2 or not self._regular(block):
            self._irregular(block)
        self.line += len(block)

    def _keep(self, values: Array, lines: NDArray[np.int64]) -> None:
        place = slice(self.rows, self.rows + len(values))
        self.values[place] = values
        self.lines[place] = lines
        self.rows = place.stop

    def _regular(self, block: list[str]) -> bool:
        """Take a block whose rows are all whole and plainly written, or else nothing."""
        others = [i for i, line in enumerate(block) if not line[0].isdigit() and _NO_ROW.match(line)]
        rows = np.delete(np.arange(len(block)), others)
        text = "".join([block[i] for i in rows.tolist()] if others else block)
        values = _plainly_written(text, self.head)
        if values is None or values.shape != (len(rows), len(self.head.numeric)):
            return False
        if (np.abs(values) >= LARGEST).any() or np.isnan(values).all(axis=1).any():
            return False
        self.skipped += sum(block[i].startswith(COMMENT) for i in others)
        self._keep(values, self.line + rows)
        return True

    def _irregular(self, block: list[str]) -> None:
        layout, numeric, rows, lines = self.head.layout, self.head.numeric, [], []
        cut_off = 0 if block[-1].endswith("\n") else self.line + len(block) - 1
        for row in form.split(block, layout.separator, self.line):
            if form.is_comment(row) or (len(row.cells) != self.width and not self._fits(row, cut_off, block)):
                self.skipped += 1
            else:
                rows.append(row.cells)
                lines.append(row.line)
        columns = list(zip_longest(*rows, [""] * self.width, fillvalue=""))
        values = np.column_stack([numbers(columns[i][:-1], layout.decimal) for i in numeric])
        kept = np.isfinite(values).sum(axis=1) > 0
        bad = np.isinf(values) & kept[:, None]
        for k in np.flatnonzero(bad.any(axis=0)).tolist():
            first = int(np.argmax(bad[:, k]))
            self.faults.setdefault(k, (lines[first], columns[numeric[k]][first].strip()[:40]))
        self.skipped += int((~kept).sum())
        self._keep(np.where(bad, np.nan, values)[kept], np.array(lines)[kept])

    def _fits(self, row: TextRow, cut_off: int, block: list[str]) -> bool:
        """Whether to keep a row of the wrong length. If its numbers may be in the wrong columns, that is an error."""
        layout, short = self.head.layout, len(row.cells) < self.width
        if short and row.line == cut_off:  # the file ends in this row, perhaps in the middle of a number
            return False
        if short and layout.separator == "spaces":  # between single spaces, a blank keeps its place
            single = block[row.line - self.line].rstrip("\n").split(" ")
            if len(single) >= self.width and not any(single[self.width :]) and single[0]:
                row.cells[:] = single
                short = False
        spilled = any(number(cell, layout.decimal) is not None for cell in row.cells[self.width :] if cell.strip())
        if spilled or (short and layout.separator == "spaces"):
            if number(row.cells[0], layout.decimal) is None:  # a remark
                return False
            raise form.ragged(row, self.width, layout.header_line or layout.first_line)
        del row.cells[self.width :]
        return True

    def table(self) -> DataTable:
        head = self.head
        values = self.values[: self.rows]
        lines = self.lines[: self.rows]
        if 0 in self.faults:  # a word in the first column of the last rows starts a footer, such as "Mean"
            end = int(np.searchsorted(lines, self.faults[0][0]))
            if end >= len(lines) - _FOOTER_ROWS and np.isnan(values[end:, 0]).all() and self.faults[0][1][0].isalpha():
                self.faults = {k: fault for k, fault in self.faults.items() if fault[0] < lines[end]}
                self.skipped += len(lines) - end
                values, lines = values[:end], lines[:end]
        kept = [k for k in range(values.shape[1]) if k in self.faults or not np.isnan(values[:, k]).all()]
        if len(kept) < 2 or not len(values):
            raise form.no_table()
        names: list[str] = []
        units = []
        for i in (head.numeric[k] for k in kept):
            name, unit = split_heading(head.headings[i])
            while not name or name in names:
                name = f"{name} #{i + 1}".strip()
            names.append(name)
            units.append(unit)
        return DataTable(
            tuple(names),
            tuple(units),
            tuple(head.headings[head.numeric[k]] for k in kept),
            values if len(kept) == values.shape[1] else values[:, kept],
            lines,
            head.layout,
            tuple(heading or f"#{i + 1}" for i, heading in enumerate(head.headings) if i not in head.numeric),
            self.skipped,
            {kept.index(k): fault for k, fault in self.faults.items()},
            head.labels,
        )
