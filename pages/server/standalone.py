"""What the offline copy and the static site share: the stage and a scene, in a form that needs no server.

A page opened from a disk may neither fetch a file nor import one, so everything here can be a plain script.
"""

import base64
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from dynamics import InputError
from dynamics.work import checkpoint
from pages.kit.courses import catalogue
from pages.kit.folders import ASSETS
from pages.kit.setup import stage_setup
from pages.kit.text import Text
from pages.server import answers, bundles

STAGE = (ASSETS / "stage").resolve()


def as_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def as_script(value: Any) -> str:
    """JSON that can stand inside a script element."""
    return json.dumps(value).replace("<", r"\u003c")


def filled(template: str, parts: Mapping[str, str]) -> str:
    """A file under `assets`, with each `{{name}}` replaced by its part."""
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], (ASSETS / template).read_text("utf-8"))


def style_sheets() -> list[str]:
    return re.findall(r'@import "(.+)";', (STAGE / "stage.css").read_text("utf-8"))


def style() -> str:
    return "".join(
        (STAGE / name).read_text("utf-8") for name in [*style_sheets(), "../shared.css", "../static/page.css"]
    )


def _module_name(path: Path) -> str:
    return f"stage/{path.resolve().relative_to(STAGE).as_posix()}"


def _with_named_imports(path: Path) -> str:
    """A module inside a data URL has no folder, so it imports the others by their names in the import map."""
    source = path.read_text("utf-8")
    return re.sub(r'from "(\..+?)"', lambda found: f'from "{_module_name(path.parent / found[1])}"', source)


def modules() -> str:
    """A plain script, after which a page can import each of the stage's modules as `stage/<its path>`."""
    sources = {_module_name(path): _with_named_imports(path) for path in sorted(STAGE.rglob("*.js"))}
    declare = (ASSETS / "static/import-map.js").read_text("utf-8")
    return f"{declare}declareModules({as_script(sources)});"


def packed_bundles(text: Text, starts: Iterable[dict[str, Any]]) -> dict[str, str]:
    """Every variant that can be reached from these values, in base64."""
    variants = {key: raw for raw in starts for key in bundles.keys(text.page, raw)}
    packed = {}
    for key, raw in variants.items():
        with suppress(InputError):  # a mechanism that can be moved may still be one that cannot be let go
            packed[key] = as_base64(bundles.packed(text.page, text.lang, key, raw))
        checkpoint()
    return packed


def saved_scene(text: Text, paths: Mapping[str, str] = {}) -> dict[str, Any]:
    """What `offline-live.js` plays, but for the bundles. `paths` names the site's pages, if it has others."""
    setup: dict[str, Any] = stage_setup(text) | {"classroom": [], "place": "", "places": []}
    setup["catalogue"] = catalogue(text.lang, paths)
    explanations = {step["id"]: answers.explain(text.page, text.lang, step["id"]) for step in setup["steps"]}
    return {"setup": setup, "explanations": explanations, "values": {}, "pinned": [], "view": {}}
