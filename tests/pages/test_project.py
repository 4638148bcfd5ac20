"""Rules of the whole project: which way imports run, and that every text exists in both languages."""

import ast
import re
import tomllib

import pytest

from pages.kit.text import ASSETS, LANGUAGES, PLACEHOLDER, file_names, text_file
from tests.support import ROOT

SCENE_KIT = "controls|drawing|panels|palette|scene|text"
FORBIDDEN = {
    "dynamics": r"(app|pages|plotly|streamlit)\b",
    "pages/scenes": rf"(app|streamlit|plotly|casadi|pages\.lessons)\b|pages\.kit\.(?!({SCENE_KIT})\b)",
    "pages/kit": r"(app|casadi|pages\.scenes|pages\.lessons)\b",
    "pages": r"(app|pinocchio|mujoco)\b",
}


def nodes(folder, kind):
    for path in (ROOT / folder).rglob("*.py"):
        yield from ((path, node) for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, kind))


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_run_one_way(folder):
    for path, node in nodes(folder, (ast.Import, ast.ImportFrom)):
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for name in node.names:
            assert path.name == "_launcher.py" or not re.match(FORBIDDEN[folder], prefix + name.name), path


def texts(node):
    if isinstance(node, dict) and set(node) & set(LANGUAGES):
        yield node
    elif isinstance(node, dict | list):
        for item in node.values() if isinstance(node, dict) else node:
            yield from texts(item)


@pytest.mark.parametrize("name", file_names())
def test_every_text_is_in_both_languages_with_the_same_blanks(name):
    for text in texts(tomllib.loads((ASSETS / "text" / f"{name}.toml").read_text("utf-8"))):
        assert set(text) == set(LANGUAGES) and all(text.values()), text
        assert len({frozenset(blank for blank, _ in PLACEHOLDER.findall(one)) for one in text.values()}) == 1, text


def test_every_error_has_wording_that_its_details_can_fill():
    tables = [text_file(name, "en").get("errors", {}) for name in file_names()]
    wording = {code: text for table in tables for code, text in table.items()}
    assert len(wording) == sum(map(len, tables)), "two files word the same code"
    for path, call in [*nodes("dynamics", ast.Call), *nodes("pages", ast.Call)]:
        if getattr(call.func, "id", "") == "InputError":
            details = {keyword.arg: keyword.value for keyword in call.keywords}
            code = details.get("code", call.args[1] if len(call.args) > 1 else None)
            assert code is not None, f"{path}:{call.lineno} has no code"
            if isinstance(code, ast.Constant):
                blanks = {blank for blank, _ in PLACEHOLDER.findall(wording[code.value])}
                assert None in details or blanks <= set(details), f"{path}:{call.lineno}"
