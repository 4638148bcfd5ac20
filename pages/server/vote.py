"""The routes of the class vote. Only the event loop touches the polls, so no two requests can lose a vote."""

import json
import os
import secrets
import sqlite3
from functools import partial
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Route
from streamlit import config

from pages.kit.folders import ASSETS
from pages.kit.setup import api_path, classroom_addresses
from pages.kit.text import LANGUAGES, Text
from pages.server.export import as_text
from pages.server.polls import MOVES, Polls

MAX_REQUEST = 8000  # bytes
_COOKIE = "dynamics-lab-voter"
_FRESH = {"Cache-Control": "no-store"}
_PROXY_HEADERS = {"forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"}


def _require_presenter(request: Request) -> None:
    """The browser on the computer that serves the class, and in it only our own pages.

    A proxy on this computer connects from here too, but asks for another port, speaks HTTP/1.0 or adds a header.
    """
    here, url = ("127.0.0.1", "::1", "localhost"), request.url
    local = request.client is not None and request.client.host in here and url.hostname in here
    own_port = (url.port or 80) == request.scope["server"][1]
    direct = own_port and request.scope["http_version"] != "1.0" and _PROXY_HEADERS.isdisjoint(request.headers)
    origin = f"{url.scheme}://{url.netloc}"
    if not (local and direct and request.headers.get("origin", origin) == origin):
        raise HTTPException(403)


async def _body(request: Request) -> dict[str, Any]:
    try:
        if int(request.headers["content-length"]) <= MAX_REQUEST:
            return dict(json.loads(await request.body()))
    except (KeyError, TypeError, ValueError, RecursionError, ClientDisconnect):
        pass
    raise HTTPException(400)


def _device(request: Request) -> str:
    return request.cookies.get(_COOKIE, "")[:32]


async def _page(request: Request) -> Response:
    words = json.dumps({lang: Text("common", lang).get("voter") for lang in LANGUAGES}, ensure_ascii=False)
    return HTMLResponse((ASSETS / "vote/page.html").read_text("utf-8").replace("{{words}}", words), headers=_FRESH)


async def _script(request: Request) -> Response:
    return Response((ASSETS / "vote/voter.js").read_bytes(), media_type="text/javascript")


async def _state(polls: Polls, request: Request) -> Response:
    """Every answer to a phone renews its cookie, or gives it one."""
    device = _device(request)
    response = JSONResponse(polls.seen_by(device), headers=_FRESH)
    response.set_cookie(_COOKIE, device or secrets.token_hex(16), max_age=86_400, httponly=True)
    return response


async def _cast(polls: Polls, request: Request) -> Response:
    """A vote with no cookie is not counted, or a browser that refuses cookies would count at every tap."""
    body = await _body(request)
    if device := _device(request):
        try:
            polls.cast(body.get("name"), device, body.get("choice"))
        except ValueError:
            raise HTTPException(400) from None
    response = await _state(polls, request)
    response.status_code = 200 if device else 409
    return response


def _well_formed(text: object) -> str:
    """Half of a character, as a cut text can end in, could be neither stored nor sent."""
    if not isinstance(text, str):
        raise HTTPException(400)
    return text.encode(errors="replace").decode()


async def _control(polls: Polls, request: Request) -> Response:
    _require_presenter(request)
    body = await _body(request)
    action, key = _well_formed(body.get("action")), _well_formed(body.get("key", ""))
    if action == "open":
        if not isinstance(choices := body.get("choices"), list):
            raise HTTPException(400)
        polls.open(key, _well_formed(body.get("question")), [_well_formed(choice) for choice in choices])
    elif action in MOVES:
        polls.move(action, key)
    return JSONResponse((polls.seen_by("") or {}) | {"kept": len(polls)}, headers=_FRESH)


async def _tallies(polls: Polls, request: Request) -> Response:
    _require_presenter(request)
    lines = ["poll,question,choice,votes\r\n"]
    for number, question, choice, votes in polls.tallies():
        lines.append(f"{number},{as_text(question)},{as_text(choice)},{votes}\r\n")
    return Response("".join(lines).encode("utf-8-sig"), media_type="text/csv", headers=_FRESH)


def _kept_polls() -> Polls:
    """A file for each port, since two copies of the app may serve two classes."""
    folder = Path(os.environ.get("DYNAMICS_LAB_VOTES") or user_data_path("dynamics-lab", appauthor=False))
    file = folder / f"votes-{config.get_option('server.port')}.sqlite"
    try:
        return Polls(file)
    except (OSError, sqlite3.Error) as error:
        raise SystemExit(
            f"Votes cannot be kept in {file}: {error}. Set DYNAMICS_LAB_VOTES to another folder."
        ) from None


def routes() -> list[BaseRoute]:
    """None, unless the app was started for a classroom."""
    if not classroom_addresses():
        return []
    base, polls = f"{api_path()}/vote", _kept_polls()
    return [
        Route(base, _page),
        Route(f"{base}/voter.js", _script),
        Route(f"{base}/state", partial(_state, polls)),
        Route(f"{base}/cast", partial(_cast, polls), methods=["POST"]),
        Route(f"{base}/control", partial(_control, polls), methods=["POST"]),
        Route(f"{base}/tallies", partial(_tallies, polls)),
    ]
