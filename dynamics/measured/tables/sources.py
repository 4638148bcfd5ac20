"""Opening what a reader is given, within stated sizes: a path or bytes, a workbook's sheets, or an archive's files."""

import io
import json
import lzma
import os
import re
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
_DAMAGED_ARCHIVE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError, ValueError)
# Files that people bring and that hold no table of ours: how each begins, its name, and the key of the advice.
_OTHER_FORMATS = (
    (rb"\xa3\x95|FMT, ?128", "ArduPilot DataFlash", "ardupilot"),
    (rb"\x00[\x04-\x08].{6}[\xfd\xfe]", "MAVLink telemetry (.tlog)", "export"),
    (rb"ULog", "PX4 ULog", "flight_log"),
    (rb".{0,3}\s*<.*<robot|.{0,3}\s*<robot", "URDF", "urdf"),
    (rb".{0,3}\s*<[?!a-zA-Z].*>\s*<", "XML", "export"),
    (rb"H Product:Blackbox", "Betaflight Blackbox", "export"),
    (rb"#ROSBAG|\x89MCAP|SQLite format", "ROS bag / SQLite", "export"),
    (rb"MATLAB \d|\x89HDF|\x93NUMPY", "MATLAB / HDF5 / NumPy", "export"),
    (rb"%PDF", "PDF", "picture"),
    (rb"\x89PNG|\xff\xd8\xff|.{4}ftyp|RIFF", "PNG / JPEG / MP4 / AVI", "picture"),
)
_ADVICE = {
    "ardupilot": "export its XKF1 messages, with `mavlogdump.py --format csv --types XKF1 log.bin > log.csv`",
    "flight_log": "read it with read_flight_log",
    "urdf": "read it with load_urdf",
    "export": "export the measurements as CSV from the program that reads it",
    "picture": "use the table of measurements behind it. Tracker makes one from a video",
}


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


def refuse_other_formats(start: bytes) -> None:
    """Name a format that is not read here, by the file's first bytes, and say what to do with it."""
    for pattern, name, advice in _OTHER_FORMATS:
        if re.match(pattern, start, re.DOTALL):
            message = f"this file's format is {name}, which is not a table: {_ADVICE[advice]}"
            raise InputError(message, code=f"format_{advice}", name=name)


def codec_of(start: bytes, *possible: str) -> str:
    """Which of these encodings a file that begins with these bytes is in."""
    found = chardet.detect(start, compat_names=False, include_encodings=possible, no_match_encoding=possible[0])
    return found["encoding"] or possible[0]


def _check_size(size: int, is_workbook: bool) -> None:
    if is_workbook and size > MAX_WORKBOOK_BYTES:
        limit = MAX_WORKBOOK_BYTES // 2**20
        message = f"the workbook unpacks to more than {limit} MB: save it as CSV"
        raise InputError(message, code="workbook_too_large", limit=limit)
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
    except (subprocess.SubprocessError, *_DAMAGED_ARCHIVE) as error:
        message = "the workbook or archive is damaged, encrypted, or has a cell very far out: save it as CSV"
        raise InputError(message, code="workbook_bad") from error
    return {name: text.encode() for name, text in json.loads(done.stdout).items()}
