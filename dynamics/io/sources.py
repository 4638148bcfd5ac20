"""Opening what a reader is given: a path or bytes, within a stated size; and a workbook's sheets as text."""

import csv
import io
import os
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

from dynamics.errors import InputError
from dynamics.io.layout import MAX_COLUMNS

Source = str | os.PathLike[str] | bytes
Progress = Callable[[float], Any]  # called with the share of the work that is done, from 0 to 1

MAX_BYTES = 200 * 2**20
MAX_WORKBOOK_BYTES = 30 * 2**20  # unpacked; a workbook reads some thirty times slower than text
_SHEET_ROWS = 2**20


@contextmanager
def opened(source: Source) -> Iterator[tuple[IO[bytes], int]]:
    """A binary stream, and its length."""
    if not isinstance(source, str | os.PathLike | bytes | bytearray):
        raise InputError("give a file's path, or its contents as bytes", code="file_unreadable", name=repr(source))
    try:
        if not isinstance(source, bytes | bytearray) and not Path(source).is_file():
            raise FileNotFoundError
        stream = io.BytesIO(source) if isinstance(source, bytes | bytearray) else Path(source).open("rb")  # noqa: SIM115
    except (OSError, ValueError):
        name = str(source)[:200]
        raise InputError(f"there is no readable file {name!r}", code="file_unreadable", name=name) from None
    with stream:
        size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        if not size:
            raise InputError("the file is empty", code="file_empty")
        if size > MAX_BYTES:
            limit = MAX_BYTES // 2**20
            raise InputError(f"the file is larger than the limit of {limit} MB", code="file_too_large", limit=limit)
        yield stream, size


def sheets_as_text(
    stream: IO[bytes], wanted: str | None, progress: Progress
) -> Iterator[tuple[str, tuple[str, ...], IO[str]]]:
    """For each sheet, or the wanted one: its name, all the names, and its cells as tab-separated text."""
    import openpyxl

    try:
        with zipfile.ZipFile(stream) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_WORKBOOK_BYTES:
                limit = MAX_WORKBOOK_BYTES // 2**20
                message = f"the workbook unpacks to more than {limit} MB: save it as CSV"
                raise InputError(message, code="workbook_too_large", limit=limit)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        names = tuple(sheet.title for sheet in book.worksheets)
        if wanted is not None and wanted not in names:
            options = ", ".join(names)
            message = f"there is no sheet {wanted!r}, only {options}"
            raise InputError(message, code="table_sheet", name=str(wanted), options=options)
        for name in [wanted] if wanted else names:
            yield name, names, _as_text(book[name], progress)
    except InputError:
        raise
    except Exception as error:  # a damaged archive surfaces as nearly any exception
        raise InputError("the file is a damaged workbook, or another kind of archive", code="workbook_bad") from error


def _as_text(sheet: Any, progress: Progress) -> IO[str]:
    expected, text = sheet.max_row or _SHEET_ROWS, io.StringIO()
    sheet.reset_dimensions()  # some programs state them wrongly
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for count, row in enumerate(islice(sheet.iter_rows(values_only=True), _SHEET_ROWS)):
        if len(row) > MAX_COLUMNS or text.tell() > MAX_WORKBOOK_BYTES:
            raise InputError(f"a table has at most {MAX_COLUMNS} columns", code="table_too_wide", limit=MAX_COLUMNS)
        writer.writerow("" if cell is None else " ".join(str(cell).split()) for cell in row)
        if count % 2000 == 0:
            progress(min(count / expected, 1))
    text.seek(0)
    return text
