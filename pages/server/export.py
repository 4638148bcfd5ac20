"""Things to take away: a run as CSV, and a scene as one HTML file that works offline."""

import csv
import html
import io
import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pages.kit.courses import catalogue
from pages.kit.drawing import Plot, Run
from pages.kit.setup import stage_setup
from pages.server import answers, bundles, plotly_script, standalone, typeset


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


def run_csv(run: Run, pinned: Sequence[Run] = ()) -> bytes:
    """Time, the scene's own columns, then every curve against time as `plot.curve (unit)`, the same in any language.

    Each pinned run's columns follow, with its own time. They begin with `pinned.`, then `pinned2.` and so on.
    """
    columns = _columns(run)
    for number, other in enumerate(pinned, 1):
        prefix = "pinned." if number == 1 else f"pinned{number}."
        columns |= {prefix + heading: series for heading, series in _columns(other).items()}
    cells = [["" if np.isnan(x) else f"{x:.12g}" for x in np.asarray(series).tolist()] for series in columns.values()]
    out = io.StringIO()
    out.write(",".join(map(as_text, columns)) + "\r\n")
    csv.writer(out).writerows(zip_longest(*cells, fillvalue=""))
    return out.getvalue().encode("utf-8-sig")  # the mark makes Excel read the units as UTF-8


def table(ask: answers.Ask) -> bytes:
    return run_csv(answers.compute(ask), [answers.compute(pinned) for pinned in ask.for_pinned])


def _saved_run(ask: answers.Ask) -> dict[str, Any]:
    """One run and the pinned ones, of a scene that only the server can compute."""
    alone = {"presets": [], "steps": [], "chapters": [], "classroom": [], "catalogue": catalogue(ask.lang, {})}
    return {
        "setup": stage_setup(ask.text) | alone,
        "run": standalone.as_base64(answers.run(ask)),
        "pinned": [standalone.as_base64(answers.run(pinned)) for pinned in ask.for_pinned],
    }


def _saved_scene(ask: answers.Ask) -> dict[str, Any]:
    """A scene that runs in the browser, with the presets that need no other bundles than its own."""
    saved = standalone.saved_scene(ask.text)
    setup, own = saved["setup"], bundles.keys(ask.scene, ask.values)
    setup["presets"] = [each for each in setup["presets"] if bundles.keys(ask.scene, each["values"]) == own]
    return saved | {
        "bundles": standalone.packed_bundles(ask.text, (ask.values, *ask.pinned)),
        "values": ask.values,
        "pinned": ask.pinned,
    }


def offline_page(ask: answers.Ask) -> bytes:
    """The stage's own modules, Plotly and the scene, with nothing left to fetch."""
    live = bool(bundles.keys(ask.scene))
    saved = _saved_scene(ask) if live else _saved_run(ask)
    parts = {
        "lang": ask.lang,
        "title": html.escape(ask.text("page.title")),
        "style": standalone.style(),
        "copied": ask.text("streamlit.copied"),
        "equations": typeset.own_equations(ask.text, ask.values),
        "plotly": plotly_script.for_the_stage().replace("</script", r"<\/script"),
        "modules": standalone.modules(),
        "entry": "offline-live.js" if live else "offline-run.js",
        "saved": standalone.as_script(saved | {"view": ask.view}),
    }
    return standalone.filled("stage/offline.html", parts).encode()
