"""What may be typed, and how a typed derivation is marked."""

import math
import random
import re
from contextlib import suppress

import numpy as np
import pytest
from latex2mathml.converter import convert

from dynamics import InputError, two_link_arm
from dynamics.analysis.exercises import arm_working
from dynamics.formulas.expression import MAX_DEPTH, evaluate, parse
from dynamics.formulas.latex import latex
from dynamics.formulas.tokens import MAX_LENGTH
from pages.interview import derivation
from pages.interview.derivation import ROUTES, check
from pages.kit.text import LANGUAGES, Text
from tests.support import REFERENCE, assert_close

VALUES = {"m1": 1.3, "l1": 0.7, "lc2": 0.2, "c2": 0.9, "g": 9.81, "q1": 0.4, "q2": 1.1, "qd1": 2.0, "qdd1": 5.0}


def value(typed):
    return float(evaluate(parse(typed, VALUES), VALUES))


@pytest.mark.parametrize(
    ("expected", "forms"),
    [
        (0.5 * 1.3 * 0.49, ["1/2 m1 l1^2", "0.5*m1*l1**2", "½m₁ℓ₁²", "m1L1^2/2", r"\frac{1}{2} m_1 l_{1}^{2}"]),
        (
            1.3 * 0.9,
            ["m1（l1＋lc2）", "m1[l1+lc2]", "【l1+l_c2】×m1", "ｍ１·(l1 − −r2)", r"m_1\left(l_1+l_{c2}\right)"],
        ),
        (0.7 * 0.2 * 0.9, ["l1lc2c2", "T = l1 lc2 c2", "l1⋅lc2∗c2"]),
        (4, ["qd1^2", "q1'^2", "q̇1²", "θ̇₁ dq1", "q1dot q1_d", r"\dot{q}_1^2", r"\dot\theta_1^2", "theta1’ q1′"]),
        (5, ["qdd1", "q1''", "q̈₁", "ddq1", r"\ddot q_1", "q1″", "q1ddot", "0.5e1", "５。０"]),
        (math.sin(0.4) * math.cos(1.1), ["sin q1 cos q2", "sinq1cosq2", "Sin(q1)COS(q2)", r"\sin q_1 \cos q_2"]),
        (math.sin(0.4) ** 2, ["sin^2 q1", "sin²(q1)", "sin(q1)^2", "(1 - cos 2q1)/2"]),
        (0.5, ["sin 30°", "cos(π/3)", "2^-1", "2⁻¹", "√(1/4)", "1/4*2", "1÷2", r"\tfrac12"]),
        (-4, ["-2^2", "-qd1 qd1", "2*-2", "508 - 2^3^2"]),
    ],
)
def test_people_may_type_in_many_ways(expected, forms):
    assert [value(form) for form in forms] == pytest.approx([expected] * len(forms))


@pytest.mark.parametrize(
    ("code", "forms"),
    [
        ("empty", ["", "  ", "T ="]),
        ("name", ["m3", "m12", "mass", "__import__('os')", "exp(1)", "nan", "inf", "质量", "m1 m1²x"]),
        ("comma", ["1,5", "1，5"]),
        ("unexpected", ["1 000", "1.2.3", "m1)", "m1 * / 2", "m1.real", "2!", "sin^-1(q1)", "\x00", "\ud800", "()"]),
        ("bracket", ["(m1", "(m1]", "sin(q1"]),
        ("unfinished", ["m1 +", "sin", "2^"]),
        ("not_finite", ["1/0", "9^9^9^9", "sqrt(-1)", "(-8)^0.5", "1e999", "1/1e999"]),
        ("deep", ["(" * 400 + "1" + ")" * 400, "-" * 900 + "1", "1^" * 400 + "1", "sin" * 300 + "1", "frac" * 200]),
        ("long", ["1" * (MAX_LENGTH + 1), "1+" * 1_000_000]),
    ],
)
def test_refusals_name_their_cause_in_both_languages(code, forms):
    for form in forms:
        with pytest.raises(InputError) as refusal:
            value(form)
        assert refusal.value.code == f"formula_{code}", form[:30]
        assert len({Text("interview", lang).error(refusal.value).encode() for lang in LANGUAGES}) == 2


def test_the_limits_themselves_are_allowed():
    assert value("(" * MAX_DEPTH + "1" + ")" * MAX_DEPTH) == 1
    for sign, expected in [("+", MAX_LENGTH // 2), ("/", 1), ("*", 1)]:
        typed = sign.join("1" * (MAX_LENGTH // 2))
        assert value(typed) == expected and latex(parse(typed))


def test_any_text_gives_a_finite_number_or_an_input_error():
    rng, results = random.Random(1), 0
    likely = [*VALUES, *"0129.+-*/^()", "sin", "cos", "sqrt", "frac", "pi", " ", "²", "°", "e9"]
    odd = [*"[]{}\\_'\"=,;$%&<>（）【】½⁻\u0307\n\x00٣ﷺ", "\\dot", "\\frac", "**", "1e308"]
    for _ in range(6000):
        pieces = [rng.choice(likely) for _ in range(rng.randint(0, 9))]
        for _ in range(rng.choice([0, 0, 1, 4])):
            pieces.insert(rng.randint(0, len(pieces)), rng.choice([*odd, chr(rng.randrange(0x11000))]))
        with suppress(InputError):
            tree = parse("".join(pieces), VALUES)
            shown = latex(tree)
            assert re.fullmatch(r"[\w\s\\{}()^+\-.,]+", shown, re.ASCII) and shown.count("{") == shown.count("}")
            assert math.isfinite(evaluate(tree, VALUES))
            results += 1
    assert results > 400


def random_formula(rng, depth):
    """Its text, and its value by Python's own arithmetic."""
    if not depth:
        name = rng.choice([*VALUES, "2", "0.5"])
        return name, VALUES.get(name) or float(name)
    (a, x), (b, y), (c, z) = (random_formula(rng, rng.randrange(depth)) for _ in range(3))
    return rng.choice(
        [
            (f"{a} + {b}", x + y),
            (f"({a}) - ({b})", x - y),
            (f"-（{a}）[{b}]", -x * y),
            (f"({a})/(1 + ({b})²)({c})", x / (1 + y * y) * z),
            (f"({a})*-({b})/2/3", x * -y / 6),
            (f"cos({a})({b})^2", math.cos(x) * y * y),
        ]
    )


def test_random_formulas_have_their_value_and_are_shown_as_they_were_read():
    rng = random.Random(2)
    for _ in range(400):
        typed, expected = random_formula(rng, 3)
        shown = latex(parse(typed, VALUES))
        assert [value(typed), value(shown)] == pytest.approx([expected, expected], abs=1e-9), (typed, shown)


def test_the_engines_working_matches_the_reference():
    block = REFERENCE["two_link_arm"]
    for state in block["states"]:
        found = arm_working(two_link_arm(**block["params"]), np.radians(state["q_deg"]), state["qd"], state["qdd"])
        assert_close([[found["M11"], found["M12"]], [found["M12"], found["M22"]]], state["M"])
        for stem, expected in {"h": np.dot(state["C"], state["qd"]), "G": state["G"], "tau": state["tau"]}.items():
            assert_close([found[f"{stem}1"], found[f"{stem}2"]], expected)


@pytest.mark.parametrize(("route", "step"), [(route, step) for route in ROUTES for step in ROUTES[route]])
def test_each_model_answer_is_the_engines_and_cannot_be_dodged(route, step):
    for name, answer in ROUTES[route][step].items():
        verdict = check(route, step, name, answer)
        assert verdict.code == "right" and convert(verdict.read_as)
        for wrong in ("0", "1e300", f"1.001({answer})", f"{answer} + 0.001 q2"):
            assert check(route, step, name, wrong).code != "right"
        with pytest.raises(InputError):
            derivation.read(route, step, name, name)
    for lang in LANGUAGES:
        assert set(Text("interview", lang).get(f"derive.{route}.{step}")) == {"title", "task", "hint"}


@pytest.mark.parametrize(
    ("step", "name", "typed", "code"),
    [
        ("mass", "M11", "I1+I2+m1lc1²+m2((l1+lc2 c2)^2+(lc2 s2)^2)", "right"),
        ("mass", "M12", "I2 + m2 lc2 (lc2 + l1 (c1 c12 + s1 s12))", "right"),
        ("potential", "V", "m1 g y2 - m1 g y2 + 9.81 m1 lc1 (1 + s1) + m2 g (y2 + l1 + l2)", "right"),
        ("potential", "V", "-m1 g lc1 s1 - m2 g y2", "sign"),
        ("kinetic", "T", "(m1 lc1^2 + I1) qd1^2 + m2 vsq + I2 (qd1 + qd2)^2", "double"),
        ("mass", "M11", "I1 + I2 + m1 lc1^2 + m2 (l1^2 + lc2^2 + l1 lc2 c2)", "term_half"),
        ("mass", "M12", "I2 + m2 lc2^2 + 2 m2 l1 lc2 c2", "term_double"),
        ("mass", "M22", "m2 lc2^2", "term_missing"),
        ("mass", "M22", "I2 + m2 l2^2", "tips"),
        ("mass", "M12", "m2 l1 lc2 cos(q1 - q2)", "absolute"),
        ("velocity", "h1", "-m2 l1 lc2 s2 (2 qd1 qd2 - qd2^2)", "term_sign"),
        ("gravity", "G2", "m2 g lc2 cos q2", "absolute"),
        ("gravity", "G2", "m2 g lc2 s12", "wrong"),
    ],
)
def test_equivalent_forms_pass_and_slips_are_named(step, name, typed, code):
    verdict = check("lagrange", step, name, typed)
    assert verdict.code == code and bool(verdict.term) == code.startswith("term_")
    assert Text("interview", "zh")(f"slips.{code}")


@pytest.mark.parametrize(
    ("route", "step", "name", "typed"),
    [
        ("newton_euler", "turning", "w2", "w1+qd2"),
        ("newton_euler", "turning", "alpha2", "α₁ + qdd2"),
        ("lagrange", "mass", "M12", "M22 + m2 l1 lc2 c2"),
        ("lagrange", "gravity", "G1", "G2 + (m1 lc1 + m2 l1) g c1"),
        ("lagrange", "torques", "tau2", "M21 qdd1 + M22 qdd2 + h2 + G2"),
        ("lagrange", "kinetic", "T", "½(m1 lc1² + I1) qd1² + ½ m2 v2^2 + ½ I2 (qd1 + qd2)²"),
    ],
)
def test_results_already_established_may_be_used(route, step, name, typed):
    assert check(route, step, name, typed).code == "right"


@pytest.mark.parametrize(("step", "name", "typed"), [("mass", "M12", "M21"), ("speed", "vsq", "v2^2")])
def test_a_result_cannot_be_given_by_its_other_name(step, name, typed):
    with pytest.raises(InputError) as refusal:
        check("lagrange", step, name, typed)
    assert refusal.value.code == "formula_circular"


def test_newton_euler_ends_at_lagranges_torque():
    by_lagrange = "(I2 + m2 lc2^2)(qdd1 + qdd2) + m2 l1 lc2 (c2 qdd1 + s2 qd1^2) + m2 g lc2 c12"
    assert check("newton_euler", "elbow_torque", "tau2", by_lagrange).code == "right"
