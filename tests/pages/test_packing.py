"""Files reach a browser whole, in whichever compression it takes."""

import gzip
import os
import re

import brotli
import pytest
from starlette.requests import Request

from pages.kit.scene import scene_names
from pages.kit.text import LANGUAGES
from pages.server import bundles, plotly_script, routes
from pages.server.first_screen import first_modules
from pages.server.packing import packed_file
from pages.server.standalone import STAGE


def get(path, **headers):
    listed = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    return packed_file(Request({"type": "http", "headers": listed}), path)


@pytest.mark.parametrize(
    ("accepted", "encoding", "unpack"),
    [("gzip, deflate, br", "br", brotli.decompress), ("gzip, deflate", "gzip", gzip.decompress), ("", None, bytes)],
)
def test_a_file_is_kept_by_the_browser_until_it_changes(tmp_path, accepted, encoding, unpack):
    (path := tmp_path / "module.js").write_bytes(b"old")
    first = get(path, accept_encoding=accepted)
    assert (first.headers.get("content-encoding"), unpack(first.body)) == (encoding, b"old")
    assert get(path, accept_encoding=accepted, if_none_match=first.headers["etag"]).status_code == 304

    path.write_bytes(b"new")
    os.utime(path, (1, 1))
    assert unpack(get(path, accept_encoding=accepted, if_none_match=first.headers["etag"]).body) == b"new"


def test_the_first_html_names_imported_modules_and_not_those_of_types_or_other_pages():
    assert {"stage.js", "reports.js", "runtime/machine.js", "drawing/mover.js"} <= set(first_modules())
    assert not {"types.js", "offline-live.js", "course/home.js"} & set(first_modules())


def test_plotly_is_cut_to_a_quarter_that_has_every_kind_of_trace_that_the_stage_draws():
    whole, short = plotly_script.INSTALLED.read_text("utf-8"), plotly_script.for_the_stage()
    assert len(short) < 0.3 * len(whole) and "Licensed under the MIT license" in short
    known, kept = (set(re.findall(r'moduleType:"trace",name:"(\w+)"', script)) for script in (whole, short))
    named = {name for path in STAGE.rglob("*.js") for name in re.findall(r'type: "(\w+)"', path.read_text("utf-8"))}
    assert {"scatter", "heatmap"} <= named & known <= kept


def test_a_build_of_plotly_with_other_kinds_first_stays_whole():
    other = plotly_script.INSTALLED.read_text("utf-8").replace('name:"heatmap"', 'name:"image"')
    assert plotly_script.shortened(other) == other


def test_after_warming_up_no_first_visit_waits_for_a_trace(monkeypatch):
    list(routes._warm_up())
    monkeypatch.delattr(bundles, "trace")
    firsts = [(name, key) for name in scene_names() for key in bundles.first_keys(name)]
    assert firsts and all(bundles.packed(name, lang, key) for name, key in firsts for lang in LANGUAGES)
