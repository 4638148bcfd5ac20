"""The files that the stage and Streamlit load."""

import gzip
import json
from functools import cache
from importlib.resources import files
from pathlib import Path

from anyio import to_thread
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from pages.kit.courses import catalogue
from pages.kit.folders import ASSETS, page_folders
from pages.kit.setup import api_path, base_path
from pages.kit.text import LANGUAGES, page_names
from pages.server.packing import pack_tightly, packed_file, revalidated
from pages.server.standalone import PLOTLY

STAGE = (ASSETS / "stage").resolve()
STREAMLIT = Path(str(files("streamlit") / "static"))


def _scripts_and_styles(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for kind in ("js", "css") for path in folder.rglob(f"*.{kind}")}


@cache
def _stage_files() -> dict[str, Path]:
    return _scripts_and_styles(STAGE)


def pack_for_first_visits() -> None:
    pack_tightly([PLOTLY, *STREAMLIT.glob("static/*/index.*"), *_stage_files().values()])


def _plotly(request: Request) -> Response:
    return packed_file(request, PLOTLY, "max-age=86400")


async def _stage_file(request: Request) -> Response:
    """Always revalidated, so that an upgrade never mixes old and new modules. They are too small to need a thread."""
    path = _stage_files().get(request.path_params["name"])
    return packed_file(request, path, "no-cache") if path else Response(status_code=404)


def card_of(page: str) -> Path:
    """A page's still picture, or the site's icon if it has none."""
    card = page_folders()[page] / "card.svg"
    return card if card.exists() else ASSETS / "icon.svg"


def _card(request: Request) -> Response:
    if (page := request.path_params["name"]) not in page_folders():
        return Response(status_code=404)
    return FileResponse(card_of(page), media_type="image/svg+xml")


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
        Route(f"{api}/stage/{{name:path}}", _stage_file),
    ]


def pack_streamlit(app: ASGIApp) -> ASGIApp:
    """Middleware: Streamlit sends its own scripts uncompressed. Their names hold a hash, so they never change."""
    own = {f"{base_path()}/{name}": path for name, path in _scripts_and_styles(STREAMLIT).items()}
    # Around New Year it also fetches 100 kB of fireworks, for a widget that site.css hides.
    unseen = {f"{base_path()}/static/media/{path.name}" for path in STREAMLIT.glob("static/media/fireworks.*")}

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"] if scope.get("method") == "GET" else None
        answer = app
        if path in own:
            answer = await to_thread.run_sync(packed_file, Request(scope), own[path], "max-age=31536000, immutable")
        elif path in unseen:
            answer = Response(status_code=204)
        await answer(scope, receive, send)

    return serve
