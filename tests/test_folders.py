"""A page is its folder: adding or removing one needs no edit elsewhere. Each test works on a copy of the app."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from pages.kit.scene import scene_names
from pages.kit.text import page_names
from tests.support import ROOT

MANUAL = ROOT / "docs/adding-a-page.md"

PLAYS = """
from pages.kit.text import page_names
from pages.server import answers

assert "swing" in page_names()
assert b"Rope length" in answers.run(answers.Ask.read({"scene": "swing", "values": {"L": 3}}))
"""
SPRING_WORKS = f"""
import sys

sys.path.append({str(ROOT)!r})
import numpy as np

from pages.kit.scene import load_scene
from pages.server import bundles
from tests.pages.hands_on import attempt, play

run = load_scene("spring").play("zh", m=2)
np.testing.assert_allclose(run.panels[0][0].curves[0].y, 0.5 * np.cos(np.sqrt(10) * run.t), atol=1e-7)
assert bundles.packed("spring", "zh", "variant")
assert not attempt("spring", "slow", "run(5)")["solved"]
assert attempt("spring", "slow", "await set({{ m: 2 }}); run(3);")["solved"]
held = 'run(1, {{ held: "mass", pointer: [-0.8, 0, 0] }}); assert.ok(Math.abs(read("position", "x") + 0.8) < 0.02);'
assert play("spring", dict(), held)["residual"] < 1e-6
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


def block(language, holding):
    """The manual's first example that has these words."""
    blocks = re.findall(rf"```{language}\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    return next(each for each in blocks if holding in each)


def python(code, app):
    script = app / "check.py"
    script.write_text(code, "utf-8")
    subprocess.run([sys.executable, script], cwd=app, env=os.environ | {"PYTHONPATH": str(app)}, check=True)


def test_a_page_added_as_the_manual_says_appears_and_plays(app):
    folder = app / "pages/lessons/swing"
    folder.mkdir()
    (folder / "scene.py").write_text(block("python", '"swing"'), "utf-8")
    (folder / "text.toml").write_text(block("toml", "Swing"), "utf-8")
    earlier = [name for name in page_names() if name in ("home", "pendulum")]
    python(PLAYS + f"assert page_names().index('swing') == {len(earlier)}", app)


def test_the_manuals_whole_lesson_is_short_and_has_hands_on_and_a_challenge(app):
    folder = app / "pages/lessons/spring"
    folder.mkdir()
    scene = block("python", '"spring"')
    assert len(scene.splitlines()) < 80
    (folder / "scene.py").write_text(scene, "utf-8")
    (folder / "text.toml").write_text(block("toml", "Spring"), "utf-8")
    python(SPRING_WORKS, app)


def test_the_app_and_the_engines_errors_need_no_lesson(app):
    for name in scene_names():
        shutil.rmtree(app / "pages/lessons" / name)
    (app / "tests").mkdir()
    for name in ("__init__.py", "support.py", "reference.json", "progress_v1.json", "pages/test_project.py"):
        shutil.copy(ROOT / "tests" / name, app / "tests")
    worded = "from tests import test_project\ntest_project.test_every_error_has_wording_that_its_details_can_fill()"
    python(OTHER_PAGES_RUN + worded, app)
