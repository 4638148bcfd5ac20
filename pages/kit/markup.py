"""Markdown and LaTeX as plain HTML, for files that must show their formulas with no script or font of ours."""

import re
from html import escape

from latex2mathml.converter import convert
from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("commonmark", {"html": False})


def mathml(formula: str, block: bool = False) -> str:
    """With the spacing that TeX would give a function and a leading minus."""
    formula = formula.replace("{aligned}", "{align*}")  # the converter knows only this name
    spaced = re.sub(r"(\\(?:sin|cos)) ", r"\1\\,", formula)
    return convert(re.sub(r"(= |\()-", r"\1{-}", spaced), display="block" if block else "inline")


def inline(markdown: str) -> str:
    """Markdown with $…$ as HTML. The formulas step aside while the rest is read."""
    parts = re.split(r"\$([^$]+)\$", markdown)
    formulas = (f'<span data-latex="{escape(latex)}">{mathml(latex)}</span>' for latex in parts[1::2])
    return re.sub("\ue000", lambda _: next(formulas), _MARKDOWN.renderInline("\ue000".join(parts[::2])))
