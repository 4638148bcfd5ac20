"""Compressed answers, which a browser keeps for as long as they have not changed."""

import gzip
import zlib
from pathlib import Path
from threading import Condition

import brotli
from cachetools import cached
from starlette.requests import Request
from starlette.responses import Response

from pages.server import plotly_script

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}  # the Windows registry often calls these text/plain


def takes(request: Request, encoding: str) -> bool:
    return encoding in request.headers.get("accept-encoding", "")


def revalidated(request: Request, packed: bytes, media_type: str, encoding: str = "gzip") -> Response:
    """Answer with contents that are compressed already. The browser asks each time, so an upgrade mixes no versions."""
    headers = {"ETag": f'"{zlib.crc32(packed):x}"', "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    if not takes(request, encoding):
        return Response(gzip.decompress(packed), media_type=media_type, headers=headers)
    return Response(packed, media_type=media_type, headers=headers | {"Content-Encoding": encoding})


@cached({}, condition=Condition())  # a class that asks at once waits for one packing
def _packed(path: Path, changed: int, encoding: str) -> bytes:
    contents = plotly_script.for_the_stage().encode() if path == plotly_script.INSTALLED else path.read_bytes()
    return brotli.compress(contents, quality=6, lgwin=22) if encoding == "br" else gzip.compress(contents, 9, mtime=0)


def packed_file(request: Request, path: Path) -> Response:
    """A script or a style sheet. Browsers take Brotli only over HTTPS and from localhost, and gzip elsewhere."""
    encoding = "br" if takes(request, "br") else "gzip"
    return revalidated(request, _packed(path, path.stat().st_mtime_ns, encoding), _MEDIA_TYPES[path.suffix], encoding)
