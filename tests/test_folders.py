"""A page is its folder: adding or removing one needs no edit elsewhere. Each test works on a copy of the app."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from streamlit.testing.v1 import AppTest

from pages.kit.scene import scene_names
from pages.kit.text import page_names
from tests.support import ROOT

MANUAL = ROOT / "docs/adding-a-page.md"
RELEASED = ROOT / "tests/released_page.md"

PLAYS = """
from pages.kit.text import page_names
from pages.server import answers

assert "swing" in page_names()
assert b"Rope length" in answers.run(answers.Ask.read({"scene": "swing", "values": {"L": 3}}))
"""
TABS = """
from dynamics import simulation
from pages.kit.context import Formula

SOURCE = (simulation,)


def derivation(context):
    return {"period": [Formula(f"L = {context.values.L:g}")]}
"""
DERIVATION = """
[[derivation]]
id = "period"
title = { en = "Period", zh = "周期" }
text = { en = "It grows with L.", zh = "它随 L 增大。" }
"""
SHOWS_ITS_TAB = """
from streamlit.testing.v1 import AppTest

page = AppTest.from_file("pages/lessons/swing/page.py", default_timeout=60).run()
assert not page.exception, page.exception
assert "L = 2" in page.latex[0].value
"""
UPLOADS = """
import io

import streamlit as st

from dynamics.io.urdf import read_urdf
from pages.kit import intake
from pages.kit.site import page_text

file = io.BytesIO(st.session_state.contents)
vars(file).update(name="arm.urdf", file_id=str(len(file.getvalue())), size=len(file.getvalue()))
token = intake.receive(page_text("pendulum"), file, read_urdf)
st.text(intake.parsed(token).model.nv)
"""
OTHER_PAGES_RUN = """
from streamlit.testing.v1 import AppTest

from pages.kit.text import page_names

assert page_names() == ("home", "interview")
for name in page_names():
    page = AppTest.from_file(f"pages/{name}/page.py", default_timeout=60).run()
    assert not page.exception, page.exception
"""


@pytest.fixture
def app(tmp_path):
    for folder in ("pages", "assets", "dynamics"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def block(document, language):
    return re.search(rf"```{language}\n(.*?)```", document.read_text("utf-8"), re.DOTALL)[1]


def python(code, app):
    script = app / "check.py"
    script.write_text(code, "utf-8")
    subprocess.run([sys.executable, script], cwd=app, env=os.environ | {"PYTHONPATH": str(app)}, check=True)


def test_a_page_added_as_the_manual_says_appears_and_plays(app):
    folder = app / "pages/lessons/swing"
    folder.mkdir()
    (folder / "scene.py").write_text(block(MANUAL, "python"), "utf-8")
    (folder / "text.toml").write_text(block(MANUAL, "toml"), "utf-8")
    earlier = [name for name in page_names() if name in ("home", "pendulum")]
    python(PLAYS + f"assert page_names().index('swing') == {len(earlier)}", app)


def test_a_page_written_by_the_released_manual_runs_once_it_is_moved(app):
    files = {
        "pages/swing.py": 'from pages.kit.page import lesson_page\n\nlesson_page("swing")\n',
        "pages/scenes/swing.py": block(RELEASED, "python"),
        "pages/lessons/swing.py": TABS,
        "assets/text/swing.toml": block(RELEASED, "toml") + DERIVATION,
        "assets/sketches/swing.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
        "assets/pictures/swing.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    }
    for name, contents in files.items():
        (app / name).parent.mkdir(exist_ok=True)
        (app / name).write_text(contents, "utf-8")
    subprocess.run(["sh", "-ec", block(MANUAL, "sh")], cwd=app, check=True)
    python(PLAYS + SHOWS_ITS_TAB, app)


def test_an_upload_taken_by_the_released_manual_is_read_and_outlasts_a_bad_one():
    page = AppTest.from_string(UPLOADS, default_timeout=60)
    page.session_state.contents = (ROOT / "dynamics/systems/two_arms.urdf").read_bytes()
    freedoms = page.run().text[0].value
    assert int(freedoms) > 1 and not page.error
    page.session_state.contents = b"not a robot"
    assert page.run().text[0].value == freedoms
    assert "arm" in page.error[0].value


def test_the_app_and_the_engines_errors_need_no_lesson(app):
    for name in scene_names():
        shutil.rmtree(app / "pages/lessons" / name)
    (app / "tests").mkdir()
    for name in ("__init__.py", "support.py", "reference.json", "progress_v1.json", "pages/test_project.py"):
        shutil.copy(ROOT / "tests" / name, app / "tests")
    worded = "from tests import test_project\ntest_project.test_every_error_has_wording_that_its_details_can_fill()"
    python(OTHER_PAGES_RUN + worded, app)
