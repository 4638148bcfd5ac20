"""The files that the stage loads, served so that the first picture comes soon."""

import gzip
from functools import cache
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.kit.folders import ASSETS, page_folders
from pages.kit.scene import scene_names
from pages.kit.setup import api_path, base_path
from pages.server.export import PLOTLY

# With this first line Chromium compiles the whole script in the background, while Streamlit starts.
_COMPILE_AT_ONCE = b"//# allFunctionsCalledOnLoad\n"


def packing(request: Request) -> dict[str, str]:
    return {"Content-Encoding": "gzip"} if "gzip" in request.headers.get("accept-encoding", "") else {}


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


def routes() -> list[BaseRoute]:
    api = api_path()
    return [
        Route(f"{api}/plotly.js", _plotly),
        Route(f"{api}/pictures/{{name}}.svg", _card),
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
