"""A page's formulas as plain HTML, for the static site and the offline copy."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from html import escape
from importlib import import_module
from typing import Any

from dynamics import InputError
from pages.kit.context import Context
from pages.kit.markup import inline, mathml
from pages.kit.scene import load_scene
from pages.kit.tabs import lesson_part
from pages.kit.text import Text

_LONGEST = 20_000  # characters of LaTeX for one preset


def _section(title: str, words: str, formulas: Sequence[str], is_open: bool = False) -> str:
    paragraphs = "".join(f"<p>{inline(part)}</p>" for part in words.split("\n\n") if part)
    typeset = [(escape(latex), mathml(latex, block=True)) for latex in formulas]
    lines = "".join(f'<p data-latex="{latex}">{markup}</p>' for latex, markup in typeset)
    return f"<details{' open' * is_open}><summary>{escape(title)}</summary>{paragraphs}{lines}</details>"


def derivation(text: Text) -> str:
    """A page's derivation in symbols, or else the equations of each of its presets."""
    scene = load_scene(text.page)
    if steps := text.get("derivation"):
        found = lesson_part(text.page, "derivation")(Context(text, scene.settings({}).values, 0.0))
        sections = [_section(s["title"], s["text"], [line.symbols for line in found[s["id"]]]) for s in steps]
    else:
        sections = []
        for preset in text.get("presets"):
            with suppress(InputError):  # a six-axis arm's formulas may take too long, or be too long to read
                formulas = lesson_part(text.page, "formulas")(scene.settings(preset["values"]).values)
                if sum(map(len, formulas)) <= _LONGEST:
                    sections.append(_section(preset["label"], "", formulas))
    return f"<h2>{escape(text('tabs.derivation'))}</h2><p>{escape(text('site.copy_hint'))}</p>{''.join(sections)}"


def own_equations(text: Text, raw: Mapping[str, Any]) -> str:
    """For a page whose equations depend on what the visitor has typed. Nothing, if they take too long."""
    lesson = import_module(f"pages.lessons.{text.page}.tabs")
    if not hasattr(lesson, "formulas"):
        return ""
    try:
        formulas = lesson.formulas(load_scene(text.page).settings(raw).values)
    except InputError:
        return ""
    return _section(text("tabs.equations"), text("site.copy_hint"), formulas, is_open=True)
