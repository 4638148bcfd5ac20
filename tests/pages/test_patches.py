"""The two patches still reach what they are meant to, in the installed Streamlit and Starlette."""

import socket

from starlette.requests import Request
from streamlit.web.server.server_util import is_url_from_allowed_origins

from pages.server import patches
from tests.support import run_async


def test_a_foreign_origin_is_refused_without_opening_a_socket(monkeypatch):
    opened = []
    patches.make_no_outside_request()
    monkeypatch.setattr(socket, "socket", lambda *kind: opened.append(kind))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *host, **options: opened.append(host))
    assert not is_url_from_allowed_origins("http://other.example")
    assert not opened


def test_a_large_upload_is_not_written_to_disk():
    patches.keep_uploads_in_memory()
    body = (
        b'--x\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n' + bytes(5_000_000) + b"\r\n--x--\r\n"
    )

    async def receive():
        return {"type": "http.request", "body": body}

    async def in_memory():
        scope = {"type": "http", "headers": [(b"content-type", b"multipart/form-data; boundary=x")]}
        async with Request(scope, receive).form() as form:
            return form["f"].size == 5_000_000 and form["f"]._in_memory

    assert run_async(in_memory())
