"""The equations that the stage prints in symbols, read back as a student would, give the engine's torques."""

import re
import unicodedata

import numpy as np
import pytest
from sympy import Symbol
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, standard_transformations

from pages.kit.scene import load_scene
from pages.kit.text import Text
from pages.lessons.mechanism.controls import table_of, turning
from pages.lessons.mechanism.in_symbols import rows

PRESETS = {preset["id"]: preset["values"]["table"] for preset in Text("mechanism", "en").get("presets")}


def value_of(line, numbers):
    line = line.replace("q̈", "qdd").replace("q̇", "qd").replace("−", "-").replace("_", "").replace("²", "^2")
    line = unicodedata.normalize("NFKC", line)
    line = re.sub(r"(sin|cos)(\^2)? (q\d)", r"\1(\3)\2", line).replace("^", "**")
    symbols = {name: Symbol(name) for name in numbers}
    formula = parse_expr(line, symbols, (*standard_transformations, implicit_multiplication))
    return float(formula.subs({symbols[name]: number for name, number in numbers.items()}))


@pytest.mark.parametrize("preset", ["two_r", "rp", "cart_pole", "pr", "acrobot", "furuta", "elastic", "spherical"])
def test_each_row_is_its_joints_torque(preset):
    scene, rng = load_scene("mechanism"), np.random.default_rng(0)
    table = table_of(scene.settings({"table": PRESETS[preset]}).values)
    names = [*table.names, *(f"{stem}{i}" for stem in ("q", "qd", "qdd") for i in (1, 2))]
    numbers = dict(zip(names, rng.uniform(0.3, 1.2, len(names)), strict=True))
    in_degrees = {f"q{i}": np.degrees(numbers[f"q{i}"]) for i, turns in enumerate(turning(table), 1) if turns}
    run = scene.play(table=PRESETS[preset], motion="state", **numbers | in_degrees)
    for row, torque in zip(rows(PRESETS[preset]), run.readouts, strict=True):
        left = " ".join(text for text, _ in row[:-1])
        assert value_of(left, numbers) == pytest.approx(torque.value[0])


def test_equations_too_long_to_take_in_are_left_out():
    assert rows(PRESETS["planar_3r"]) == []
