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
from pages.server import plotly_script
from pages.server.packing import packed_file, revalidated
from pages.server.standalone import STAGE

STREAMLIT = Path(str(files("streamlit") / "static"))
_SMALL = 50_000  # bytes. Packing so little takes less than handing it to a thread.


def _scripts_and_styles(address: str, folder: Path) -> dict[str, Path]:
    found = [*folder.rglob("*.js"), *folder.rglob("*.css")]
    return {f"{address}/{path.relative_to(folder).as_posix()}": path for path in found}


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
    return [Route(f"{api_path()}/pictures/{{name}}.svg", _card), Route(f"{api_path()}/courses/{{lang}}", _courses)]


def serve_files(app: ASGIApp) -> ASGIApp:
    """Middleware: a first visit asks for over a hundred files, and Streamlit would send its own uncompressed."""
    unchanging = _scripts_and_styles(base_path(), STREAMLIT)  # their names hold a hash
    paths = unchanging | _scripts_and_styles(f"{api_path()}/stage", STAGE)
    paths[f"{api_path()}/plotly.js"] = plotly_script.INSTALLED
    large = {address for address, path in paths.items() if path.stat().st_size > _SMALL}
    # Around New Year it also fetches 100 kB of fireworks, for a widget that site.css hides.
    unseen = {f"{base_path()}/static/media/{path.name}" for path in STREAMLIT.glob("static/media/fireworks.*")}

    async def answer_for(request: Request, address: str) -> Response:
        path = paths[address]
        answer = (
            await to_thread.run_sync(packed_file, request, path) if address in large else packed_file(request, path)
        )
        if address in unchanging:
            answer.headers["Cache-Control"] = "max-age=31536000, immutable"
        return answer

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        address = scope["path"] if scope.get("method") == "GET" else ""
        answer = app
        if address in paths:
            answer = await answer_for(Request(scope), address)
        elif address in unseen:
            answer = Response(status_code=204)
        await answer(scope, receive, send)

    return serve
