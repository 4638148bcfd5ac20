"""Compressed answers, which a browser keeps for as long as they have not changed."""

import gzip
import zlib
from collections.abc import Iterable
from pathlib import Path
from threading import Condition

import brotli
from cachetools import cached
from starlette.requests import Request
from starlette.responses import Response

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}  # the Windows registry often calls these text/plain
_QUICK, _TIGHT = 5, 10  # Brotli's qualities. For Plotly: 1.29 MB in 0.1 s, and 1.13 MB in 4.5 s.
_tightly_packed: dict[tuple[Path, int], bytes] = {}

# With this first line Chromium compiles the whole script in the background, while Streamlit starts.
_FIRST_LINES = {"plotly.min.js": b"//# allFunctionsCalledOnLoad\n"}


def gzip_header(request: Request) -> dict[str, str]:
    return {"Content-Encoding": "gzip"} if "gzip" in request.headers.get("accept-encoding", "") else {}


def revalidated(request: Request, packed: bytes, media_type: str, vary: str = "Accept-Encoding") -> Response:
    """Answer with contents that are gzipped already."""
    headers = {"ETag": f'"{zlib.crc32(packed):x}"', "Cache-Control": "no-cache", "Vary": vary}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    body = packed if gzip_header(request) else gzip.decompress(packed)
    return Response(body, media_type=media_type, headers=headers | gzip_header(request))


def _contents(path: Path) -> bytes:
    return _FIRST_LINES.get(path.name, b"") + path.read_bytes()


@cached({}, condition=Condition())  # a class that asks at once waits for one packing
def _packed(path: Path, changed: int, encoding: str) -> bytes:
    if encoding == "br":
        return brotli.compress(_contents(path), quality=_QUICK, lgwin=24)
    return gzip.compress(_contents(path), 9)


def pack_tightly(paths: Iterable[Path]) -> None:
    """This takes too long to keep a visitor waiting. Until it is done, the files are packed quickly."""
    for path in paths:
        _tightly_packed[path, path.stat().st_mtime_ns] = brotli.compress(_contents(path), quality=_TIGHT, lgwin=24)


def packed_file(request: Request, path: Path, cache_control: str) -> Response:
    """A script or a style sheet. Browsers take Brotli only over HTTPS and from localhost, and gzip elsewhere."""
    changed = path.stat().st_mtime_ns
    headers = {"ETag": f'W/"{changed:x}"', "Cache-Control": cache_control, "Vary": "Accept-Encoding"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    if "br" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "br"
        body = _tightly_packed.get((path, changed)) or _packed(path, changed, "br")
    elif gzip_header(request):
        headers["Content-Encoding"] = "gzip"
        body = _packed(path, changed, "gzip")
    else:
        body = _contents(path)
    return Response(body, media_type=_MEDIA_TYPES[path.suffix], headers=headers)
