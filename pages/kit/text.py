"""All wording: each page's `text.toml`, and what they share in `assets/text/`.

A text is a table with `en` and `zh`; `{{name}}` or `{{name:.2f}}` is filled in.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any, cast

from dynamics import InputError
from dynamics.tracing import is_traced
from pages.kit.folders import ASSETS, page_folders

LANGUAGES = {"en": "EN", "zh": "中文"}
PLACEHOLDER = re.compile(r"\{\{([\w.]+)(?::([^{}]+))?\}\}")
_LONGEST_QUOTE = 200


def _in_language(node: Any, lang: str) -> Any:
    if isinstance(node, list):
        return [_in_language(item, lang) for item in node]
    if isinstance(node, dict):
        return node[lang] if lang in node else {key: _in_language(item, lang) for key, item in node.items()}
    return node


@cache
def text_paths() -> dict[str, Path]:
    """A page's `text.toml` goes by the page's name, and any other file by its own."""
    paths = {}
    for folder in (ASSETS / "text", *page_folders().values()):
        for path in folder.glob("*.toml"):
            name = folder.name if path.stem == "text" else path.stem
            paths[name] = path
    return paths


@cache
def text_file(name: str, lang: str) -> dict[str, Any]:
    with text_paths()[name].open("rb") as file:
        return _in_language(tomllib.load(file), lang)


@cache
def file_names() -> tuple[str, ...]:
    return tuple(sorted(text_paths()))


@cache
def page_names() -> tuple[str, ...]:
    """The pages in learning order: every text file with a `[page]` table."""
    order = {name: page["order"] for name in file_names() if (page := text_file(name, "en").get("page"))}
    return tuple(sorted(order, key=order.__getitem__))


@cache
def error_texts(lang: str) -> dict[str, str]:
    return {code: text for name in file_names() for code, text in text_file(name, lang).get("errors", {}).items()}


@dataclass(frozen=True, eq=False)
class Phrase:
    """A text with traced numbers in it, for the browser to fill in."""

    template: str
    blanks: dict[str, Any]


def fill(template: str, values: dict[str, Any]) -> str:
    blanks = {match[1]: values[match[1]] for match in PLACEHOLDER.finditer(template)}
    if is_traced(list(blanks.values())):
        return cast(str, Phrase(template, blanks))

    def show(match: re.Match[str]) -> str:
        value = values[match[1]]
        if not isinstance(value, Real):
            return quote if len(quote := str(value)) <= _LONGEST_QUOTE else quote[:_LONGEST_QUOTE] + "…"
        shown = format(value, match[2] or ("d" if isinstance(value, Integral) else ".4g"))
        if not shown.strip("-0.%"):
            return shown.lstrip("-")  # never "-0.00"
        return shown.replace("-", "−")  # a line could break after a hyphen

    return PLACEHOLDER.sub(show, template)


def literal(text: str) -> str:
    """Someone else's text, made safe for the Streamlit calls that read Markdown."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
    # A word joiner keeps addresses and :shortcodes: from being recognised once the escapes are read.
    return re.sub(r"(\\[:@]|(?<=www))", "\\1\u2060", escaped)


@dataclass(frozen=True)
class Text:
    """One page's wording in one language. What the page's file lacks comes from `common.toml`."""

    page: str
    lang: str

    def get(self, key: str, default: Any = None) -> Any:
        """The text, table or list at a dotted key."""
        for name in (self.page, "common"):
            node: Any = text_file(name, self.lang)
            for part in key.split("."):
                node = node.get(part) if isinstance(node, dict) else None
            if node is not None:
                return node
        return default

    def __call__(self, key: str, /, **values: Any) -> str:
        template = self.get(key)
        if not isinstance(template, str):
            raise KeyError(f"no text {key!r} for {self.page}, nor in common.toml")
        return fill(template, values)

    def error(self, error: InputError) -> str:
        """The cause in this language, as plain text. `[errors]` tables of all files are searched by the code."""
        template = error_texts(self.lang).get(error.code)
        details = {key: self.error(x) if isinstance(x, InputError) else x for key, x in error.details.items()}
        return fill(template, details) if template else str(error)
