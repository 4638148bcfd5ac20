"""The files that the stage loads, served so that the first picture comes soon."""

import gzip
import json
import zlib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from anyio import to_thread
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.kit.courses import catalogue
from pages.kit.folders import ASSETS, page_folders
from pages.kit.scene import scene_names
from pages.kit.setup import api_path, base_path
from pages.kit.text import LANGUAGES, page_names
from pages.server.standalone import PLOTLY

# With this first line Chromium compiles the whole script in the background, while Streamlit starts.
_COMPILE_AT_ONCE = b"//# allFunctionsCalledOnLoad\n"


def packing(request: Request) -> dict[str, str]:
    return {"Content-Encoding": "gzip"} if "gzip" in request.headers.get("accept-encoding", "") else {}


def revalidated(request: Request, packed: bytes, media_type: str) -> Response:
    """Gzipped contents, which a browser keeps for as long as they have not changed."""
    headers = {"ETag": f'"{zlib.crc32(packed):x}"', "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    body = packed if packing(request) else gzip.decompress(packed)
    return Response(body, media_type=media_type, headers=headers | packing(request))


@cache
def packed_plotly() -> bytes:
    return gzip.compress(_COMPILE_AT_ONCE + PLOTLY.read_bytes(), 6)


def _plotly(request: Request) -> Response:
    headers = {"Cache-Control": "max-age=86400", "Vary": "Accept-Encoding"}
    script = packed_plotly() if packing(request) else PLOTLY.read_bytes()
    return Response(script, media_type="text/javascript", headers=headers | packing(request))


class _Files(StaticFiles):
    """Always revalidated, so that an upgrade never mixes old and new modules."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        if str(args[0]).endswith(".js"):  # the Windows registry often calls these text/plain
            response.headers["Content-Type"] = "text/javascript"
        return response


def _card(request: Request) -> Response:
    """A page's picture on the home page, or the site's icon if it has none."""
    folder = page_folders().get(request.path_params["name"])
    if folder is None:
        return Response(status_code=404)
    card = folder / "card.svg"
    return FileResponse(card if card.exists() else ASSETS / "icon.svg", media_type="image/svg+xml")


@cache
def _packed_courses(lang: str) -> bytes:
    paths = {name: "./" if name == "home" else name for name in page_names()}
    return gzip.compress(json.dumps(catalogue(lang, paths), ensure_ascii=False).encode(), 6, mtime=0)


def _courses(request: Request) -> Response:
    lang = request.path_params["lang"]
    if lang not in LANGUAGES:
        return Response(status_code=404)
    return revalidated(request, _packed_courses(lang), "application/json")


def routes() -> list[BaseRoute]:
    api = api_path()
    return [
        Route(f"{api}/plotly.js", _plotly),
        Route(f"{api}/pictures/{{name}}.svg", _card),
        Route(f"{api}/courses/{{lang}}", _courses),
        Mount(f"{api}/stage", _Files(directory=ASSETS / "stage")),
    ]


def preload(app: ASGIApp) -> ASGIApp:
    """Middleware: a page with a stage names Plotly in a header, so the browser fetches it while Streamlit starts."""
    staged = {f"{base_path()}/{name}" for name in scene_names()}

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_hint(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Link", "<_lab/plotly.js>; rel=preload; as=script")
            await send(message)

        await app(scope, receive, with_hint if scope.get("path") in staged else send)

    return serve


@cache
def _packed_file(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


def pack_streamlit(app: ASGIApp) -> ASGIApp:
    """Middleware: Streamlit sends its own scripts uncompressed. Their names hold a hash, so they never change."""
    root = Path(str(files("streamlit") / "static"))
    scripts = {f"{base_path()}/{path.relative_to(root).as_posix()}": path for path in root.glob("static/js/*.js")}
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        script = scripts.get(scope["path"]) if scope.get("method") == "GET" else None
        if script is None or not packing(Request(scope)):
            await app(scope, receive, send)
            return
        packed = await to_thread.run_sync(_packed_file, script)
        await Response(packed, media_type="text/javascript", headers=headers)(scope, receive, send)

    return serve
