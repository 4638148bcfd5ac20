"""The pages that compute in the browser, as files for a disk or any static host. Every address in them is relative."""

import shutil
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from pages.kit.courses import catalogue
from pages.kit.folders import ASSETS, page_folders
from pages.kit.scene import scene_names
from pages.kit.text import LANGUAGES, Text, page_names
from pages.server import bundles, plotly_script, standalone, typeset

_SHARED = "lab"  # the folder of all that the pages have in common


def _write_bundles(folder: Path, text: Text) -> dict[str, str]:
    """Every variant of the defaults and of the presets, as a script that hands it over. Gives each one's file."""
    starts: list[dict[str, Any]] = [{}, *(preset["values"] for preset in text.get("presets", []))]
    names = {}
    for number, (key, packed) in enumerate(standalone.packed_bundles(text, starts).items()):
        names[key] = f"{text.page}-{text.lang}-{number}.js"
        (folder / names[key]).write_text(f'document.currentScript.dataset.bundle = "{packed}";')
    return names


def _paths(names: Sequence[str]) -> dict[str, str]:
    return {name: _file_of(name) for name in ("home", *names)}


def _lesson(folder: Path, text: Text, names: Sequence[str]) -> str:
    files = {"folder": f"../{_SHARED}/bundles", "bundles": _write_bundles(folder / _SHARED / "bundles", text)}
    data = standalone.as_script(standalone.saved_scene(text, _paths(names)) | files)
    start = f'import {{ play }} from "stage/offline-live.js"; play({data});'
    scripts = f'<script src="../{_SHARED}/plotly.js"></script><script type="module">{start}</script>'
    return f"<main>{escape(text('stage.loading'))}</main><article>{typeset.derivation(text)}</article>{scripts}"


def _card(about: Text) -> str:
    picture = f'<img src="../{_SHARED}/{about.page}.svg" alt="">'
    blurb = escape(about.get("page.static_blurb", about("page.blurb")))
    return f'<a href="{about.page}.html">{picture}<b>{escape(about("page.name"))}</b><span>{blurb}</span></a>'


def _home(text: Text, names: Sequence[str]) -> str:
    cards = "".join(_card(Text(name, text.lang)) for name in names)
    title, blurb = escape(text("page.title")), escape(text("page.blurb"))
    site = standalone.as_script(catalogue(text.lang, _paths(names)) | {"lang": text.lang})
    start = (
        f'import {{ showCourses }} from "stage/course/home.js"; showCourses(document.querySelector("main"), {site});'
    )
    return (
        f'<article class="front"><h1>{title}</h1><p>{blurb}</p><main></main>'
        f'<h2>{escape(text("home.explore"))}</h2><div class="cards">{cards}</div></article>'
        f'<script type="module">{start}</script>'
    )


def _file_of(page: str) -> str:
    return "index.html" if page == "home" else f"{page}.html"


def _framed(text: Text, names: Sequence[str], body: str) -> str:
    links = [
        f'<a href="{_file_of(name)}"{" aria-current=page" * (name == text.page)}>'
        f"{escape(Text(name, text.lang)('page.name'))}</a>"
        for name in ("home", *names)
    ]
    others = [(lang, label) for lang, label in LANGUAGES.items() if lang != text.lang]
    links += [f'<a hreflang="{lang}" href="../{lang}/{_file_of(text.page)}">{label}</a>' for lang, label in others]
    parts = {
        "lang": text.lang,
        "title": escape(f"{text('page.name')} · {text('site.name')}"),
        "copied": text("streamlit.copied"),
        "links": "".join(links),
        "body": body,
    }
    return standalone.filled("static/page.html", parts)


def write(folder: Path, names: Sequence[str] = ()) -> None:
    """Into a folder with only hidden files, such as `.git`, or over an earlier export. `names` selects pages."""
    if any(folder.glob("[!.]*")) and not (folder / _SHARED / "bundles").is_dir():
        raise FileExistsError(f"{folder} holds other files; give a new or empty folder")
    names = names or [name for name in page_names() if name in scene_names() and bundles.keys(name)]
    shared = folder / _SHARED
    (shared / "bundles").mkdir(parents=True, exist_ok=True)
    (shared / "stage.js").write_text(standalone.modules(), "utf-8")
    (shared / "stage.css").write_text(standalone.style(), "utf-8")
    (shared / "plotly.js").write_text(plotly_script.for_the_stage(), "utf-8")
    shutil.copyfile(ASSETS / "icon.svg", shared / "icon.svg")
    shutil.copyfile(ASSETS / "static/index.html", folder / "index.html")
    for name in names:
        shutil.copyfile(page_folders()[name] / "card.svg", shared / f"{name}.svg")
    for lang in LANGUAGES:
        (folder / lang).mkdir(exist_ok=True)
        for name in ("home", *names):
            text = Text(name, lang)
            body = _home(text, names) if name == "home" else _lesson(folder, text, names)
            (folder / lang / _file_of(name)).write_text(_framed(text, names, body), "utf-8")
            print(f"{lang}/{_file_of(name)}", flush=True)
