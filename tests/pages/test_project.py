"""Rules of the whole project: every text exists in both languages, and every error has its wording."""

import ast
import tomllib

import pytest

from pages.kit.text import LANGUAGES, PLACEHOLDER, file_names, text_file, text_paths
from tests.support import ROOT


def nodes(folder, kind):
    for path in (ROOT / folder).rglob("*.py"):
        yield from ((path, node) for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, kind))


def texts(node):
    if isinstance(node, dict) and set(node) & set(LANGUAGES):
        yield node
    elif isinstance(node, dict | list):
        for item in node.values() if isinstance(node, dict) else node:
            yield from texts(item)


@pytest.mark.parametrize("name", file_names())
def test_every_text_is_in_both_languages_with_the_same_blanks(name):
    for text in texts(tomllib.loads(text_paths()[name].read_text("utf-8"))):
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
