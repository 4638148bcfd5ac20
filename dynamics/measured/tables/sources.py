"""Opening what a reader is given, within stated sizes: a path or bytes, a workbook's sheets, or an archive's files."""

import io
import json
import lzma
import os
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import chardet

from dynamics.errors import InputError

Source = str | os.PathLike[str] | bytes
Progress = Callable[[float], Any]  # called with the share of the work that is done, from 0 to 1

MAX_BYTES = 200 * 2**20
MAX_WORKBOOK_BYTES = 30 * 2**20  # unpacked
ENCODINGS = {
    "utf-8": ("utf-8", "utf-8-sig"),
    "utf-16": ("utf-16-le", "utf-16-be", "utf-16"),
    "gbk": ("gb18030",),
    "cp1252": ("cp1252",),
}
ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK_SECONDS = 60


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
        _check_size(size, is_workbook=False)
        yield stream, size


def codec_of(start: bytes, *possible: str) -> str:
    """Which of these encodings a file that begins with these bytes is in."""
    found = chardet.detect(start, compat_names=False, include_encodings=possible, no_match_encoding=possible[0])
    return found["encoding"] or possible[0]


def _check_size(size: int, is_workbook: bool) -> None:
    if is_workbook and size > MAX_WORKBOOK_BYTES:
        limit = MAX_WORKBOOK_BYTES // 2**20
        raise InputError(
            f"the workbook unpacks to more than {limit} MB: save it as CSV", code="workbook_too_large", limit=limit
        )
    if size > MAX_BYTES:
        limit = MAX_BYTES // 2**20
        raise InputError(f"the file is larger than the limit of {limit} MB", code="file_too_large", limit=limit)


def parts_of(data: bytes) -> dict[str, bytes]:
    """A workbook's sheets as text, or the tables in an archive such as phyphox's, by their names."""
    try:
        if data.startswith(XLS):
            _check_size(len(data), is_workbook=True)
        else:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                names = archive.namelist()
                is_workbook = "[Content_Types].xml" in names or "content.xml" in names
                _check_size(sum(entry.file_size for entry in archive.infolist()), is_workbook)
                if not is_workbook:
                    tables = [name for name in names if name.lower().endswith((".csv", ".tsv", ".txt"))]
                    return {name: archive.read(name) for name in tables if not name.startswith(("meta/", "__MACOSX/"))}
        worker = [sys.executable, "-P", str(Path(__file__).with_name("workbook_worker.py"))]
        done = subprocess.run(worker, input=data, capture_output=True, check=True, timeout=_WORKBOOK_SECONDS)
    except InputError:
        raise
    except (
        subprocess.SubprocessError,
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
        OSError,
        EOFError,
        RuntimeError,
        ValueError,
    ) as error:
        message = "the workbook or archive is damaged, encrypted, or has a cell very far out: save it as CSV"
        raise InputError(message, code="workbook_bad") from error
    return {name: text.encode() for name, text in json.loads(done.stdout).items()}
