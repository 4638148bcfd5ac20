"""A lesson's first HTML: Streamlit's own, with a still picture to look at and a list of what the stage will need."""

import gzip
import re
from functools import cache
from html import escape
from pathlib import Path
from urllib.parse import quote

from anyio import to_thread
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import config

from pages.kit.controls import Choice
from pages.kit.folders import ASSETS
from pages.kit.scene import load_scene, scene_names
from pages.kit.setup import base_path
from pages.kit.text import LANGUAGES, Text
from pages.server.packing import revalidated
from pages.server.standalone import STAGE, filled, style_sheets
from pages.server.static import STREAMLIT, card_of

_IMPORT = re.compile(r'^(?:import|export) [^;]*?from "(\.[^"]+)"', re.MULTILINE)
_FONT_HINT = re.compile(r'<link\s[^>]*as="font"[^>]*>')  # still.js asks for the font later


@cache
def first_modules() -> list[str]:
    """All that a stage imports as it starts. A browser would find them one level of imports at a time."""
    found: list[Path] = [STAGE / name for name in ("frame.js", "mount.js", "stage.js")]
    for module in found:  # it grows on the way
        for name in _IMPORT.findall(module.read_text("utf-8")):
            if (imported := (module.parent / name).resolve()) not in found:
                found.append(imported)
    return [module.relative_to(STAGE).as_posix() for module in found]


def _opening_bundle(text: Text) -> str | None:
    """The address of the bundle that a bare link needs, unless the server computes the scene or it takes a table."""
    scene = load_scene(text.page)
    if scene.traced_for is None or not all(isinstance(choice, Choice) for choice in scene.variant_choices):
        return None
    opening = (preset["values"] for preset in text.get("presets", []) if "opens" in preset)
    values = scene.settings(next(opening, {})).values
    variant = ".".join(["variant", *(getattr(values, choice.name) for choice in scene.variant_choices)])
    return f"_lab/bundles/{text.page}/{text.lang}/{variant}"


def _hints(text: Text, bare: bool) -> str:
    links = [f'<link rel="modulepreload" href="_lab/stage/{name}">' for name in first_modules()]
    links += [f'<link rel="preload" as="style" href="_lab/stage/{name}">' for name in ["stage.css", *style_sheets()]]
    fetched = [f"_lab/courses/{text.lang}", _opening_bundle(text) if bare else None]
    links += [f'<link rel="preload" as="fetch" crossorigin href="{address}">' for address in fetched if address]
    return "".join(links)


def _still(text: Text) -> str:
    parts = {
        "lang": text.lang,
        "title": escape(text("page.title")),
        "loading": escape(text("stage.loading")),
        "picture": "data:image/svg+xml," + quote(card_of(text.page).read_text("utf-8"), safe=" /:=,;()"),
        "dark": config.get_option("theme.dark.backgroundColor") or "#0e1117",
    }
    style, script = ((ASSETS / f"first-screen/still.{kind}").read_text("utf-8") for kind in ("css", "js"))
    return f"<style>{style}</style>{filled('first-screen/still.html', parts)}<script>{{{script}}}</script>"


@cache
def _packed_page(text: Text, bare: bool) -> bytes:
    page = _FONT_HINT.sub("", (STREAMLIT / "index.html").read_text("utf-8"))
    page = page.replace("<title>Streamlit", f"<title>{escape(text('page.name'))} · {escape(text('site.name'))}")
    page = page.replace("</head>", f"{_hints(text, bare)}</head>").replace("<body>", f"<body>{_still(text)}")
    return gzip.compress(page.encode(), mtime=0)


def _language(request: Request) -> str:
    """The one that `site.current_language` will choose, once there is a session."""
    if (asked := request.query_params.get("lang", "")) in LANGUAGES:
        return asked
    return "zh" if request.headers.get("accept-language", "").lower().startswith("zh") else "en"


def serve_lessons(app: ASGIApp) -> ASGIApp:
    """Middleware: answers in Streamlit's place for each page with a stage."""
    staged = {f"{base_path()}/{name}": name for name in scene_names()}

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or scope["path"] not in staged:
            await app(scope, receive, send)
            return
        request = Request(scope)
        text, bare = Text(staged[scope["path"]], _language(request)), set(request.query_params) <= {"lang"}
        page = await to_thread.run_sync(_packed_page, text, bare)
        answer = revalidated(request, page, "text/html")
        answer.headers.add_vary_header("Accept-Language")
        await answer(scope, receive, send)

    return serve
