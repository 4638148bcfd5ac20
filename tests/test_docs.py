"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

import pytest

from pages.kit.text import LANGUAGES, Text, page_names
from tests.support import ROOT

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / name).read_text("utf-8"), re.DOTALL)


def python(code, cwd, path):
    subprocess.run([sys.executable, "-c", code], cwd=cwd, env=os.environ | {"PYTHONPATH": str(path)}, check=True)


def test_the_api_examples_run(tmp_path):
    python("\n".join(blocks("api.md", "python")), tmp_path, ROOT)
    assert (tmp_path / "swing.csv").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_tests_exist(page):
    prose = page.read_text("utf-8")
    for link in map(urlsplit, re.findall(r"\]\((\S+?)\)", prose)):
        if link.hostname == "localhost":
            name = link.path.strip("/")
            assert name in page_names()
            for key, value in parse_qsl(link.query):
                known = LANGUAGES if key == "lang" else [entry["id"] for entry in Text(name, "en").get(f"{key}s")]
                assert value in known
        elif not link.scheme and link.path:
            assert (page.parent / link.path).exists()
    tests = "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("*.py"))
    for name in re.findall(r"`(test_\w+)`", prose):
        assert f"def {name}(" in tests
