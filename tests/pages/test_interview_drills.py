"""Drills and the sheets made from them: the working agrees with the engine, and slips are named."""

import math
import re
from html.parser import HTMLParser

import pytest

from dynamics import InputError, exercises
from pages.kit.text import LANGUAGES, Text
from pages.practice import sheets
from pages.practice.catalogue import DRILLS
from pages.practice.drills import MAX_PROBLEMS, Problem, draw, read_number, worksheet
from tests.support import REFERENCE

ARM = {"m1": 2, "m2": 1.5, "l1": 0.5, "lc1": 0.22, "lc2": 0.18, "q1": 30, "q2": 45}


@pytest.mark.parametrize("kind", DRILLS)
def test_the_working_is_the_engines_answer_and_each_slip_is_told_apart(kind):
    problems = worksheet(7, MAX_PROBLEMS, [kind])
    assert len({tuple(problem.givens.values()) for problem in problems}) == MAX_PROBLEMS
    for problem in problems:
        assert problem.by_hand() == pytest.approx(problem.answer(), rel=1e-9)
    for problem in problems[:6]:
        for code, number in {"right": problem.answer(), **problem.slips()}.items():
            assert problem.mark(f"{number:.3g} {problem.drill.unit}") == code
            assert Text("interview", "zh")(f"slips.{code}")


def test_slips_as_a_student_would_make_them():
    problem, g = Problem("gravity", ARM), 9.81
    assert problem.mark(str(REFERENCE["two_link_arm"]["states"][0]["G"][0])) == "right"
    assert problem.mark("9.81 (1.19 cos 30° + 0.27 cos 75°)") == "right"
    assert problem.mark("9.81 (1.19 cos 30° + 0.27 cos 45°)") == "absolute"
    assert problem.mark(str(g * (1.19 * math.cos(30) + 0.27 * math.cos(75)))) == "degrees"
    marks = [problem.mark(typed) for typed in ("−10.8", "5.4", "21.6", "11", "100")]
    assert marks == ["sign", "half", "double", "close", "wrong"]
    bottom = Problem("bottom", {"L": 1, "theta0": 90})
    marks = [bottom.mark(typed) for typed in ("4.43", "sqrt(9.81)", "253.8")]
    assert marks == ["right", "missing_two", "in_degrees"]


def test_known_values_pin_the_signs():
    assert exercises.turned_product(1, 2, math.radians(30)) == pytest.approx(-0.433013, abs=1e-6)
    assert exercises.yaw_rate(math.radians(30), math.radians(45), 0.2, 0.3) == pytest.approx(0.508845, abs=1e-6)
    state = REFERENCE["two_link_arm"]["states"][0]
    holding = exercises.shoulder_against_force(0.5, 0.4, math.radians(30), math.radians(45), 10, -5)
    assert holding == pytest.approx(state["tau_with_tip_force"][0] - state["tau"][0])
    _, r, rd, _, torque = REFERENCE["rotating_frame"]["bead_on_driven_rod"]["rows"][0]
    assert exercises.bead_drive_torque(0.1, r, rd, 2) == pytest.approx(torque)


def test_only_the_unit_asked_for_may_follow_a_number():
    for unit, forms in {"N·m": ["1.5Nm", "1.5 N m ", "１．５Ｎ·ｍ"], "rad/s²": ["1.5 rad/s^2", "1.5rad/s2"]}.items():
        assert {read_number(form, unit) for form in forms} == {1.5}
    for typed, unit in [("1500 g", "kg"), ("1500 ms", "s"), ("1.5 kN", "N"), ("90 deg/s", "rad/s")]:
        with pytest.raises(InputError):
            read_number(typed, unit)


def test_a_seed_fixes_the_worksheet():
    assert worksheet(42, 10) == worksheet(42, 10) != worksheet(43, 10)
    assert len({problem.kind for problem in worksheet(42, 10)}) == 10
    assert draw("rod", 1).givens == {"m": 1, "L": 1.6}  # a teacher's printed key must still fit next term


class Sheet(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.words = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.words += data


@pytest.mark.parametrize("lang", LANGUAGES)
def test_sheets_stand_alone_and_only_the_key_has_the_answers(lang):
    text, problems = Text("interview", lang), worksheet(4242, len(DRILLS))
    pages = [sheets.worksheet(text, 4242, problems), sheets.answer_key(text, 4242, problems), sheets.summary(text)]
    blank, key, summary = map(Sheet, pages)
    for sheet in (blank, key, summary):
        assert "math" in sheet.tags and "script" not in sheet.tags and sheet.addresses == ["data:,"]
        assert not re.search(r"url\(|@import|\\[a-z]|\$|\*\*|\{\{", sheet.words)
    assert "4242" in blank.words and "4242" in key.words and blank.tags.count("li") == len(DRILLS)
    for answer in (f"{abs(problem.answer()):.4g}" for problem in problems):
        assert answer in key.words and (len(answer) < 5 or answer not in blank.words)
