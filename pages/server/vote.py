"""The class vote. It lives in memory, and only the event loop touches it, so no two requests can lose a vote."""

import csv
import io
import json
import secrets
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Route

from pages.kit.folders import ASSETS
from pages.kit.setup import api_path, classroom_addresses
from pages.kit.text import LANGUAGES, Text
from pages.server.export import as_text

MAX_REQUEST = 8000  # bytes
MAX_VOTERS = 5000
MAX_POLLS = 200  # the oldest is then forgotten
_COOKIE = "dynamics-lab-voter"
_FRESH = {"Cache-Control": "no-store"}


@dataclass
class Poll:
    question: str
    choices: list[str]
    name: str = field(default_factory=lambda: secrets.token_hex(4))  # so that a late vote cannot land in the next poll
    open: bool = True
    revealed: bool = False
    votes: dict[str, int] = field(default_factory=dict)  # by device

    @property
    def tally(self) -> list[int]:
        chosen = list(self.votes.values())
        return [chosen.count(i) for i in range(len(self.choices))]

    def seen_by(self, device: str) -> dict[str, Any]:
        known = {key: value for key, value in vars(self).items() if key != "votes"}
        known |= {"count": len(self.votes), "mine": self.votes.get(device)}
        return known | ({"tally": self.tally} if self.revealed else {})


_polls: deque[Poll] = deque(maxlen=MAX_POLLS)


def _require_presenter(request: Request) -> None:
    """The browser on the computer that serves the class, and in it only our own pages."""
    here = ("127.0.0.1", "::1", "localhost")
    own = f"{request.url.scheme}://{request.url.netloc}"
    local = request.client is not None and request.client.host in here and request.url.hostname in here
    if not local or "x-forwarded-for" in request.headers or request.headers.get("origin", own) != own:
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
    response = HTMLResponse((ASSETS / "vote/page.html").read_text("utf-8").replace("{{words}}", words), headers=_FRESH)
    response.set_cookie(_COOKIE, _device(request) or secrets.token_hex(16), max_age=86_400, httponly=True)
    return response


async def _script(request: Request) -> Response:
    return Response((ASSETS / "vote/voter.js").read_bytes(), media_type="text/javascript")


async def _state(request: Request) -> Response:
    return JSONResponse(_polls[-1].seen_by(_device(request)) if _polls else None, headers=_FRESH)


async def _cast(request: Request) -> Response:
    body, device = await _body(request), _device(request)
    poll = _polls[-1] if _polls else None
    if poll and poll.open and poll.name == body.get("name"):
        choice = body.get("choice")
        if not device or type(choice) is not int or not 0 <= choice < len(poll.choices):
            raise HTTPException(400)
        if device in poll.votes or len(poll.votes) < MAX_VOTERS:
            poll.votes[device] = choice
    return await _state(request)


def _new_poll(body: dict[str, Any]) -> Poll:
    question, choices = body.get("question"), body.get("choices")
    if not isinstance(choices, list) or not all(isinstance(text, str) for text in (question, *choices)):
        raise HTTPException(400)
    return Poll(str(question), choices)


async def _control(request: Request) -> Response:
    _require_presenter(request)
    body = await _body(request)
    action = body.get("action")
    if action == "open":
        _polls.append(_new_poll(body))
    elif action in ("close", "reveal") and _polls:
        _polls[-1].open = False
        _polls[-1].revealed |= action == "reveal"
    return await _state(request)


async def _tallies(request: Request) -> Response:
    _require_presenter(request)
    out = io.StringIO()
    csv.writer(out).writerow(["poll", "question", "choice", "votes"])
    for number, poll in enumerate(_polls, 1):
        for choice, votes in zip(poll.choices, poll.tally, strict=True):
            out.write(f"{number},{as_text(poll.question)},{as_text(choice)},{votes}\r\n")
    return Response(out.getvalue().encode("utf-8-sig"), media_type="text/csv", headers=_FRESH)


def routes() -> list[BaseRoute]:
    """None, unless the app was started for a classroom."""
    if not classroom_addresses():
        return []
    base = f"{api_path()}/vote"
    return [
        Route(base, _page),
        Route(f"{base}/voter.js", _script),
        Route(f"{base}/state", _state),
        Route(f"{base}/cast", _cast, methods=["POST"]),
        Route(f"{base}/control", _control, methods=["POST"]),
        Route(f"{base}/tallies", _tallies),
    ]
