"""Drills and the sheets made from them: the working agrees with the engine, and slips are named."""

import math
import random
import re
from contextlib import suppress
from html.parser import HTMLParser

import pytest

from dynamics import InputError
from dynamics.analysis import exercises
from pages.interview import sheets
from pages.interview.catalogue import DRILLS
from pages.interview.drills import MAX_PROBLEMS, Problem, draw, worksheet
from pages.interview.quantity import read_number
from pages.kit.text import LANGUAGES, Text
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


@pytest.mark.parametrize(
    ("unit", "forms"),
    [
        ("N·m", "2.5Nm|2.5 N m |２．５Ｎ·ｍ|2.5 N-m|2.5 N•m|2.5 N.m|2.5 newton-metres|2.5牛·米|2.5 牛米|2.5 (N·m)"),
        ("rad/s", "2.5 rad/sec|2.5 rad / s|2.5 radians per second|2.5 s^-1|2.5 1/s|2.5弧度每秒|2.5 弧度/秒"),
        ("rad/s²", "2.5 rad/s^2|2.5rad/s2|2.5 rad/s/s|2.5 rad·s⁻²|2.5 rad s-2|2.5 rad/s**2|2.5 [rad/s²]"),
        ("rad/s²", "2.5 rad per second squared|2.5弧度每二次方秒|2.5 弧度/秒²|2.5弧度每秒的平方|2.5弧度每平方秒"),
        ("kg·m²", r"2.5 kgm2|2.5 kg m^2|2.5 kg-m²|2.5千克·米²|2.5千克平方米|2.5\,\mathrm{kg\cdot m^{2}}"),
        ("s", "2.5 sec|2.5 seconds.|2.5秒|约2.5秒左右。|T = 5/2 ≈ 2.5 s"),
        ("N", "2.5牛|2.5 牛顿|2.5 Newtons|2.5 kg m/s^2|5 cos 60° N|2.5 g/9.81 N"),
        ("kg", "2.5千克|2.5公斤|2.5 KG|24.525/g"),
        ("J", "2.5焦|2.5 joules|≈2.5|~2.5|about 2.5|约等于2.5|+2.5|0.25x10^1|25 X 10^-1|25×10⁻¹|2½|2 ½|2 1/2|约2½"),
        ("J", "5cos(60deg)|5 cos(60 degrees)|5cos60度|5 cos(60º)|2.5 cos(0 rad)|根号6.25|5除以2|5/2="),
    ],
)
def test_numbers_and_units_may_be_written_in_the_ordinary_ways(unit, forms):
    for form in forms.split("|"):
        assert read_number(form, unit) == pytest.approx(2.5), form


def test_a_minus_covers_the_whole_number():
    assert {read_number(form, "N") for form in ("-2½", "−2 1/2", "负2.5", "≈ -2.5 N")} == {-2.5}


def test_another_unit_is_refused_and_the_right_one_named():
    others = {"kg": ["1500 g", "1500克", "2 N"], "s": ["1500 ms", "2 min"], "N": ["1.5 kN", "2千牛", "N"]}
    others |= {"rad/s": ["90 deg/s", "90°/s", "90度每秒", "2 rad/s²", "2 rpm"], "N·m": ["2 N/m", "2 N mm"]}
    for unit, forms in others.items():
        for form in forms:
            with pytest.raises(InputError) as refusal:
                read_number(form, unit)
            assert refusal.value.code == "answer_unit" and unit in Text("interview", "zh").error(refusal.value), form


def test_any_answer_gives_a_finite_number_or_an_input_error():
    rng = random.Random(5)
    pieces = [*"012.-/^()[]x°½²=≈ gmsNJ秒每度ſK", "rad", "deg", "kg", "cos", "平方", "per", "\\text{"]
    read = 0
    for _ in range(3000):
        with suppress(InputError):
            assert math.isfinite(read_number("2" + "".join(rng.choices(pieces, k=rng.randrange(6))), "rad/s"))
            read += 1
    assert read > 300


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
    text = Text("interview", lang)
    paper = sheets.Paper(4242, len(DRILLS), (), "/interview?seed=4242")
    problems = worksheet(4242, len(DRILLS))
    pages = [sheets.worksheet(text, paper), sheets.answer_key(text, paper), sheets.summary(text)]
    blank, key, summary = map(Sheet, pages)
    for sheet in (blank, key, summary):
        assert "math" in sheet.tags and "script" not in sheet.tags and sheet.addresses == ["data:,"]
        assert not re.search(r"url\(|@import|\\[a-z]|\$|\*\*|\{\{", sheet.words)
    assert "4242" in blank.words and "4242" in key.words and blank.tags.count("li") == len(DRILLS)
    for answer in (f"{abs(problem.answer()):.4g}" for problem in problems):
        assert answer in key.words and (len(answer) < 5 or answer not in blank.words)


@pytest.mark.parametrize(("kind", "typed"), [("lqr", "m g L + sqrt((m g L)^2 + Q/R)"), ("delay", "phi / wc s")])
def test_an_answer_may_use_the_symbols_that_its_question_gives(kind, typed):
    assert draw(kind, 7).mark(typed) == "right"
