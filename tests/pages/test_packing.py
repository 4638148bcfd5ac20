"""Files reach a browser whole, in whichever compression it takes."""

import gzip
import os

import brotli
import pytest
from starlette.requests import Request

from pages.server.first_screen import first_modules
from pages.server.packing import pack_tightly, packed_file


def get(path, **headers):
    listed = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    return packed_file(Request({"type": "http", "headers": listed}), path, "no-cache")


@pytest.mark.parametrize(
    ("accepted", "encoding", "unpack"),
    [("gzip, deflate, br", "br", brotli.decompress), ("gzip, deflate", "gzip", gzip.decompress), ("", None, bytes)],
)
def test_a_file_is_kept_by_the_browser_until_it_changes(tmp_path, accepted, encoding, unpack):
    (path := tmp_path / "module.js").write_bytes(b"old")
    pack_tightly([path])
    first = get(path, accept_encoding=accepted)
    assert (first.headers.get("content-encoding"), unpack(first.body)) == (encoding, b"old")
    assert get(path, accept_encoding=accepted, if_none_match=first.headers["etag"]).status_code == 304

    path.write_bytes(b"new")
    os.utime(path, (1, 1))
    assert unpack(get(path, accept_encoding=accepted, if_none_match=first.headers["etag"]).body) == b"new"


def test_the_first_html_names_imported_modules_and_not_those_of_types_or_other_pages():
    assert {"stage.js", "reports.js", "runtime/machine.js", "drawing/mover.js"} <= set(first_modules())
    assert not {"types.js", "offline-live.js", "course/home.js"} & set(first_modules())
