"""The two patches still reach what they are meant to, in the installed Streamlit and Starlette."""

import socket
import tomllib

from starlette.requests import Request
from streamlit import config, net_util
from streamlit.web import bootstrap
from streamlit.web.server.server_util import is_url_from_allowed_origins

from pages.kit.folders import ASSETS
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


def test_streamlits_welcome_does_not_look_this_machine_up(monkeypatch):
    """It comes before `app.py` is loaded, so only the configuration can prevent it."""
    settings = tomllib.loads((ASSETS.parent / ".streamlit/config.toml").read_text())
    options = {f"{section}.{name}": value for section in settings for name, value in settings[section].items()}
    asked = []
    monkeypatch.setattr(config, "get_option", (options | {"server.address": "0.0.0.0", "server.headless": True}).get)
    monkeypatch.setattr(net_util, "get_external_ip", lambda: asked.append("external"))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: asked.append("internal"))
    bootstrap._print_url(False)
    assert not asked
