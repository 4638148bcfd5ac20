"""The stage's private routes. A route answers in a few milliseconds, where a Streamlit rerun would take a hundred."""

import asyncio
import gc
import gzip
import io
import json
import logging
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterator
from contextlib import asynccontextmanager
from threading import Event
from typing import Any

import segno
from anyio import to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from dynamics import InputError
from pages.kit import uploads
from pages.kit.scene import scene_names
from pages.kit.setup import api_path
from pages.kit.text import LANGUAGES, Text
from pages.server import answers, bundles, export, opener, static, vote
from pages.server.packing import revalidated, takes
from pages.server.queues import Abandoned, Busy, Lanes

MAX_REQUEST = 32_000  # bytes
MAX_LINK = 2000  # characters in a QR code
# Seconds. Tracing would slow the page that opens with the app. The benchmarks do not wait.
WARM_UP_AFTER = float(os.environ.get("DYNAMICS_LAB_WARM_UP_AFTER", 30))
_lanes = Lanes()


async def _read(request: Request) -> answers.Ask:
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > MAX_REQUEST:
                raise ValueError
        return answers.Ask.read(json.loads(body))
    except (ValueError, RecursionError, ClientDisconnect):
        raise InputError("the request is malformed or too large", code="bad_request") from None


async def _while_connected(request: Request, visitor: Hashable, work: Callable[[], Response]) -> Response:
    """Queue the work, and call it off if the browser hangs up."""
    abandoned = Event()

    async def listen() -> None:
        await request.receive()  # the body has been read, so the next message is the disconnection
        abandoned.set()

    listener = asyncio.create_task(listen())
    try:
        return await _lanes.run(visitor, work, abandoned)
    finally:
        listener.cancel()


def _endpoint(answer: Callable[[answers.Ask], bytes], media_type: str) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        text = Text("common", "en")
        try:
            ask = await _read(request)
            text = ask.text
            packing = {"Content-Encoding": "gzip"} if takes(request, "gzip") else {}
            queued = time.monotonic()

            def work() -> Response:
                # The stage rests for as long as it queued, which keeps the queue short and its pictures fresh.
                began = time.monotonic()
                headers = packing | {"X-Queued-Ms": f"{(began - queued) * 1000:.0f}"}
                # Packed here, and lightly unless it is small: Streamlit would do it in the one thread for everybody.
                body = gzip.compress(answer(ask), 6 if ask.draft else 1) if packing else answer(ask)
                headers["X-Worked-Ms"] = f"{(time.monotonic() - began) * 1000:.0f}"
                return Response(body, media_type=media_type, headers=headers)

            return await _while_connected(request, (ask.visitor, ask.scene), work)
        except InputError as error:
            # A refusal is an ordinary answer. An error status would be logged as a fault in the browser's console.
            refusal: dict[str, Any] = {"error": text.error(error)}
            if "place" in error.details:  # the cell of a table that is at fault
                refusal["place"] = error.details["place"]
            return JSONResponse(refusal, 400 if error.code == "bad_request" else 200)
        except (Busy, Abandoned):
            return Response(status_code=503, headers={"Retry-After": "1"})
        except Exception:
            logging.getLogger(__name__).exception("a run failed")
            return JSONResponse({"error": text("errors.internal")}, 500)

    return endpoint


async def _bundle(request: Request) -> Response:
    try:
        with _lanes.serving():
            packed = await to_thread.run_sync(bundles.packed, *request.path_params.values())
    except InputError:
        return Response(status_code=404)
    return revalidated(request, packed, "application/octet-stream")


def _qr_code(request: Request) -> Response:
    link = request.query_params.get("link", "")
    if not 0 < len(link.encode()) <= MAX_LINK:
        return Response(status_code=400)
    picture = io.BytesIO()
    segno.make_qr(link).save(picture, kind="svg", light="white", omitsize=True)
    return Response(picture.getvalue(), media_type="image/svg+xml")


def routes() -> list[BaseRoute]:
    posts = {
        "run": _endpoint(answers.run, "application/octet-stream"),
        "bundle": _endpoint(answers.bundle, "application/octet-stream"),
        "explanation": _endpoint(answers.explanation, "text/plain"),
        "symbols": _endpoint(answers.symbols, "text/plain"),
        "csv": _endpoint(export.table, "text/csv"),
        "offline": _endpoint(export.offline_page, "text/html"),
    }
    api = api_path()
    return [
        *(Route(f"{api}/{name}", endpoint, methods=["POST"]) for name, endpoint in posts.items()),
        Route(f"{api}/bundles/{{scene}}/{{lang}}/{{variant}}", _bundle),
        Route(f"{api}/qr", _qr_code),
        *vote.routes(),
        *static.routes(),
    ]


def _warm_up() -> Iterator[None]:
    """Trace each page's first scene before a class needs them.

    A trace holds the tracer's lock throughout, and a visitor's run needs that lock many times. So that the run does not
    wait for another trace each time, this yields after each one.
    """
    for lang in LANGUAGES:
        for name in scene_names():
            for key in bundles.first_keys(name):
                bundles.packed(name, lang, key)
                yield
    for name in scene_names():
        if not bundles.keys(name):
            answers.run(answers.Ask(name))
            yield
    gc.freeze()  # what is loaded by now stays, so collections need not walk it during a drag


async def _warm_up_later() -> None:
    await asyncio.sleep(WARM_UP_AFTER)
    await _lanes.when_idle(_warm_up())


async def _sweep_uploads() -> None:
    while True:
        await asyncio.sleep(60)
        uploads.sweep()


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    opener.open_when_ready()
    tasks = [asyncio.create_task(_warm_up_later()), asyncio.create_task(_sweep_uploads())]
    yield
    for task in tasks:
        task.cancel()
