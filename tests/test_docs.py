"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

import pytest

from pages.kit.text import Text, page_names
from tests.support import ROOT

PAGES = [*ROOT.glob("README*.md"), *(ROOT / "docs").glob("*.md")]


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / name).read_text("utf-8"), re.DOTALL)


def python(code, cwd, path):
    subprocess.run([sys.executable, "-c", code], cwd=cwd, env=os.environ | {"PYTHONPATH": str(path)}, check=True)


def test_the_api_examples_run(tmp_path):
    python("\n".join(blocks("api.md", "python")), tmp_path, ROOT)
    assert (tmp_path / "swing.csv").exists()


def test_a_page_added_as_the_manual_says_appears_and_plays(tmp_path):
    for folder in ("pages", "assets", "dynamics"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "pages/scenes/swing.py").write_text(blocks("adding-a-page.md", "python")[0], "utf-8")
    (tmp_path / "assets/text/swing.toml").write_text(blocks("adding-a-page.md", "toml")[0], "utf-8")
    check = """from pages.kit import answers, text
assert text.page_names()[1:3] == ("pendulum", "swing")
assert b"Rope length" in answers.run(answers.Ask.read({"scene": "swing", "values": {"L": 3}}))"""
    python(check, tmp_path, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_tests_exist(page):
    prose = page.read_text("utf-8")
    for link in map(urlsplit, re.findall(r"\]\((\S+?)\)", prose)):
        if link.hostname == "localhost":
            assert (name := link.path.strip("/")) in page_names()
            for key, value in parse_qsl(link.query):
                assert value in [entry["id"] for entry in Text(name, "en").get(f"{key}s")]
        elif not link.scheme and link.path:
            assert (page.parent / link.path).exists()
    tests = "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("*.py"))
    for name in re.findall(r"`(test_\w+)`", prose):
        assert f"def {name}(" in tests
