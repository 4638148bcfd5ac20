"""How the Code tabs' scripts are filled in. `test_every_picture` compares what they compute with the scenes."""

import ast
import runpy
import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest

from pages.kit.controls import Choice
from pages.kit.scene import load_scene, scene_names
from pages.kit.scripts import filled
from pages.kit.text import Text
from tests.support import ROOT

FILES = sorted(ROOT.glob("pages/lessons/*/scripts/*.py"))
SOURCE = '''"""A weight."""

from math import cos, sin

# The values on the page.
side = "left"
m, unused = 1.0, 2.0  # kg


def left():
    return sin(m)


def right():
    return cos(m)


match side:
    case "left" | "port":
        # To the left.
        print(left())
    case _:
        print(right())
'''
FOR_THE_LEFT = '''"""A weight."""

from math import sin

# The values on the page.
m = 0.3  # kg


def left():
    return sin(m)


# To the left.
print(left())
'''


@pytest.fixture
def fill(tmp_path):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts/weight.py").write_text(SOURCE, "utf-8")
    return lambda **values: filled(str(tmp_path / "tabs.py"), "weight", values)


def test_a_script_keeps_only_its_case_and_takes_the_values(fill):
    assert fill(side="port", m=np.float64(0.1) + 0.2) == FOR_THE_LEFT
    assert "left" not in fill(side="starboard", m=1.0)
    with pytest.raises(KeyError, match="m"):
        fill(side="left")


@pytest.mark.parametrize(
    "value", ['a"\nimport os  # \\', "θ\u2028₁", {"a": [True, None, "b'"]}, [[1e-7, -2.5] * 9] * 3]
)
def test_a_value_is_written_as_the_data_that_it_is(fill, value):
    assignment = ast.parse(fill(side="left", m=value)).body[2]
    assert ast.literal_eval(assignment.value) == value


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_a_script_runs_as_it_stands(path, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [path.name])
    runpy.run_path(str(path))
    printed = capsys.readouterr().out
    assert printed and "nan" not in printed


@pytest.mark.parametrize("name", scene_names())
def test_under_every_choice_a_script_is_whole_and_the_core_pages_stand_alone(name, tmp_path):
    scene, text = load_scene(name), Text(name, "en")
    settings = [preset["values"] for preset in text.get("presets", [])]
    for control in scene.settings({}).controls:
        if isinstance(control, Choice):
            showing = {key: allowed[0] for key, allowed in control.when.items()}
            settings += [showing | {control.name: option} for option in control.options]
    for number, raw in enumerate(settings):
        script = import_module(f"pages.lessons.{name}.tabs").script(scene.settings(raw).values)
        (tmp_path / f"script{number}.py").write_text(script, "utf-8")
        assert not any(isinstance(node, ast.Match) for node in ast.walk(ast.parse(script)))
        if text.get("page.core", False):
            imports = [line.split()[1] for line in script.splitlines() if line.startswith(("import ", "from "))]
            assert {module.split(".")[0] for module in imports} <= {"numpy", "scipy"}
    subprocess.run(
        [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select=F", tmp_path], check=True
    )
