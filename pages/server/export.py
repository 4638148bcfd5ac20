"""Things to take away: a run as CSV, and a scene as one HTML file that works offline."""

import base64
import csv
import html
import io
import json
import re
from contextlib import suppress
from importlib.resources import files
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dynamics import InputError
from dynamics.work import checkpoint
from pages.kit.drawing import Plot, Run
from pages.kit.folders import ASSETS
from pages.kit.setup import stage_setup
from pages.server import answers, bundles, typeset

PLOTLY = Path(str(files("plotly") / "package_data/plotly.min.js"))
STAGE = ASSETS / "stage"


def as_text(name: str) -> str:
    """A spreadsheet would evaluate a cell that starts like a formula, and may start a cell at a semicolon or a tab."""
    guarded = re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])", r"\1'", name)
    if re.search(r'[,;"\t\r\n]', guarded):
        return '"' + guarded.replace('"', '""') + '"'
    return guarded


def _columns(run: Run) -> dict[str, ArrayLike]:
    columns = {"t (s)": run.t, **run.columns}
    for plot in (panel for slot in run.panels for panel in slot if isinstance(panel, Plot) and not panel.x_label):
        columns |= {f"{plot.name}.{c.name} ({plot.unit or '1'})": c.y for c in plot.curves if c.x is None}
    if run.balance:  # whole, even if the plot leaves out a zero curve
        for name, series in (vars(run.balance) | {"residual": run.balance.residual}).items():
            columns.setdefault(f"energy.{name} (J)", series)
    return columns | run.columns  # a scene may give a curve's column itself, with NaN where it has no value


def run_csv(run: Run, pinned: Run | None = None) -> bytes:
    """Time, the scene's own columns, then every curve against time as `plot.curve (unit)`, the same in any language.

    A pinned run's columns follow, with its own time, each beginning with `pinned.`.
    """
    columns = _columns(run)
    if pinned:
        columns |= {f"pinned.{heading}": series for heading, series in _columns(pinned).items()}
    cells = [["" if np.isnan(x) else f"{x:.12g}" for x in np.asarray(series).tolist()] for series in columns.values()]
    out = io.StringIO()
    out.write(",".join(map(as_text, columns)) + "\r\n")
    csv.writer(out).writerows(zip_longest(*cells, fillvalue=""))
    return out.getvalue().encode("utf-8-sig")  # the mark makes Excel read the units as UTF-8


def table(ask: answers.Ask) -> bytes:
    pinned = ask.for_pinned
    return run_csv(answers.compute(ask), answers.compute(pinned) if pinned else None)


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _saved_run(ask: answers.Ask) -> dict[str, Any]:
    """One run and the pinned one, of a scene that only the server can compute."""
    pinned = ask.for_pinned
    return {
        "setup": stage_setup(ask.text) | {"presets": [], "steps": [], "classroom": []},
        "run": _base64(answers.run(ask)),
        "pinned": _base64(answers.run(pinned)) if pinned else "",
    }


def _saved_scene(ask: answers.Ask) -> dict[str, Any]:
    """Every variant and every explanation of a scene that runs in the browser."""
    setup: dict[str, Any] = stage_setup(ask.text) | {"classroom": [], "next": None, "place": "", "places": []}
    setup["presets"] = [
        each
        for each in setup["presets"]
        if bundles.keys(ask.scene, each["values"]) == bundles.keys(ask.scene, ask.values)
    ]
    packed = {}
    for raw in (ask.values, *ask.pinned):
        for key in bundles.keys(ask.scene, raw):
            with suppress(InputError):  # a mechanism that can be moved may still be one that cannot be let go
                packed[key] = _base64(bundles.packed(ask.scene, ask.lang, key, raw))
            checkpoint()
    return {
        "setup": setup,
        "bundles": packed,
        "explanations": {step["id"]: answers.explain(ask.scene, ask.lang, step["id"]) for step in setup["steps"]},
        "values": ask.values,
        "pinned": ask.pinned[0] if ask.pinned else None,
    }


def _data_url(source: str) -> str:
    return "data:text/javascript;base64," + _base64(source.encode())


def _module_name(path: Path) -> str:
    return f"stage/{path.resolve().relative_to(STAGE.resolve()).as_posix()}"


def _with_named_imports(path: Path) -> str:
    """A module inside a data URL has no folder, so it imports the others by their names in the import map."""
    source = path.read_text("utf-8")
    return re.sub(r'from "(\..+?)"', lambda found: f'from "{_module_name(path.parent / found[1])}"', source)


def offline_page(ask: answers.Ask) -> bytes:
    """The stage's own modules, Plotly and the scene, with nothing left to fetch."""
    modules = {_module_name(path): _data_url(_with_named_imports(path)) for path in STAGE.rglob("*.js")}
    sheets = re.findall(r'@import "(.+)";', (STAGE / "stage.css").read_text("utf-8"))
    live = bool(bundles.keys(ask.scene))
    saved = _saved_scene(ask) if live else _saved_run(ask)
    parts = {
        "lang": ask.lang,
        "title": html.escape(ask.text("page.title")),
        "style": "".join(
            (STAGE / name).read_text("utf-8") for name in [*sheets, "../shared.css", "../static/page.css"]
        ),
        "copied": ask.text("streamlit.copied"),
        "equations": typeset.own_equations(ask.text, ask.values),
        "plotly": PLOTLY.read_text("utf-8").replace("</script", r"<\/script"),
        "modules": json.dumps({"imports": modules}),
        "entry": "offline-live.js" if live else "offline-run.js",
        "saved": json.dumps(saved | {"view": ask.view}).replace("<", r"\u003c"),
    }
    template = (STAGE / "offline.html").read_text("utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], template).encode()
