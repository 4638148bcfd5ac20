"""The joints and constraints page: its claims, its explanations of trouble, its formulas and its scripts."""

import numpy as np
import pytest
import sympy as sp

import dynamics as dyn
from dynamics.constraints.mechanism import forms
from dynamics.constraints.motion import simulate_constrained
from dynamics.constraints.multipliers import accelerate
from dynamics.equations import velocity_torque
from dynamics.integrators import sample_times
from dynamics.systems import linkages
from dynamics.systems.carriage import STOP_STIFFNESS, carriage, carriage_forces
from dynamics.systems.cartesian import cartesian_pendulum
from dynamics.systems.skate import skate
from dynamics.tracing import matrix, numeric
from pages.kit.context import Context
from pages.kit.for_tabs.symbolic import dot
from pages.kit.text import Text
from pages.lessons.constraints import derivation as formulas
from pages.lessons.constraints.experiments import classified
from pages.lessons.constraints.linkages import four_bar_start
from pages.lessons.constraints.pendulums import cartesian_start
from pages.lessons.constraints.scene import SCENE
from pages.lessons.constraints.tabs import derivation, script
from tests.support import REFERENCE, assert_close

REFUSALS = ("delta_out_of_reach", "dead_start")
CLAIMS = {
    "universal": lambda f: (f["freedoms"], f["constraints"]) == (2, 4),
    "tension": lambda f: abs(f["tension"] / f["weight"] - 3) < 1e-3 and f["apart"] < 1e-8,
    "scaling": lambda f: abs(f["before_lam"] / f["lam"] - 4) < 1e-6 and abs(f["tension"] - f["before_tension"]) < 1e-6,
    "drift": lambda f: f["h"] == 4 and f["drift_none"] > 0.1 > 10 * f["drift_baumgarte"] > 1e9 * f["drift_projection"],
    "count": lambda f: (f["counted"], f["freedoms"]) == (-2, 1) and f["turned"] > 360,
    "dead_point": lambda f: f["dead_point"] and f["last_torque"] > 100 * f["first_torque"] > 0,
    "skate": lambda f: f["across"] > 5 * f["descent"] and f["twist"] > 0,
    "wheel": lambda f: abs(f["rolled"] - f["arc"]) < 1e-9 < f["rolled"] and f["twist"] == 0,
}


def preset(name):
    return next(entry["values"] for entry in Text("constraints", "en").get("presets") if entry["id"] == name)


def test_the_page_opens_on_the_reference_four_bar():
    run, expected = SCENE.play(), REFERENCE["four_bar"]["constant_crank_speed"]
    assert_close(run.facts["first_torque"], expected["torque"])
    for pin in "ABCD":
        assert_close([run.columns[f"F_{pin}{axis} (N)"][0] for axis in "xy"], expected[f"F_{pin}"])


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (preset("cannot_close"), "one link is 0.7 m"),
        (preset("dead_point"), "Dead point near 114°"),
        (preset("dead_centre"), "Dead centre"),
        (preset("overconstrained"), "4 equations of rank 3"),
        (preset("dead_point") | {"angle": 170}, "so it starts at"),
        ({"crank": 0.2, "coupler": 0.4, "rocker": 0.2, "drive": "torque", "torque": 1, "g": 0}, "all four links"),
        ({"mechanism": "slider_crank", "crank": 0.3, "coupler": 0.2, "angle": 0}, "Dead point near 4"),
        ({"mechanism": "double_pendulum", "correction": "none", "h": 10, "theta0": 150}, "comes apart"),
    ],
)
def test_trouble_is_explained(values, words):
    assert words in " ".join(SCENE.play(**values).notes)


def test_lengths_that_cannot_close_show_the_gap_that_is_left():
    assert SCENE.play(**preset("cannot_close")).facts["least_gap"] == pytest.approx(0.15)


def test_the_straight_line_preset_draws_one():
    curve = next(s for s in SCENE.play(**preset("straight_line")).views[0].shapes if s.name == "coupler_curve").points
    flat = curve[curve[:, 1] < curve[:, 1].min() + 1e-3]
    assert np.ptp(flat[:, 0]) > 0.35


def test_a_dragged_bob_is_where_it_was_dropped():
    values = SCENE.settings({"mechanism": "double_pendulum", "theta0": 30}).values
    target = (0.5 + 0.6, -np.sqrt(0.75) + 0.8)
    values |= SCENE.pose(values, "bob2", target)
    assert_close(cartesian_start(values)[1][2:], target)


def test_each_kind_of_mechanism_is_named():
    kinds = {name: found[2] for name, found in classified().items()}
    assert kinds["delta"] == kinds["four_bar"] == ["actuated"]
    assert "overconstrained" in kinds["spatial"] and "overconstrained" in kinds["parallel"]
    assert (kinds["slanted"], kinds["double_pendulum"]) == (["structure"], ["underactuated"])
    assert (kinds["two_motors"], kinds["three_links"]) == (["overactuated"], ["redundant", "actuated"])


def engine(mechanism, q, v):
    c = forms(mechanism, 0, q, v)
    found = {"phi": c.phi, "phi_q": matrix(c.phi_q), "gamma": c.gamma, "lam": accelerate(mechanism, 0, q, v)[1]}
    return found | {"velocity": velocity_torque(mechanism.model, q, v)}


def assert_agrees(found, mechanism, symbols, q, v, numbers):
    numbers = numbers | dict(zip(symbols, q, strict=True)) | dict(zip(map(dot, symbols), v, strict=True))
    expected = numeric(engine, mechanism)(q, v)
    expected |= {"M": dyn.mass_matrix(mechanism.model, q), "G": dyn.gravity_torque(mechanism.model, q)}
    for name in expected.keys() & found.keys():
        assert_close(np.array(found[name].subs(numbers), float).ravel(), expected[name].ravel())
    return expected, numbers


def test_the_derivation_agrees_with_the_engine():
    f, rng = formulas, np.random.default_rng(0)
    q, v = 1.3 * np.array([np.sin(0.7), -np.cos(0.7)]), 2.6 * np.array([np.cos(0.7), np.sin(0.7)])
    rod = cartesian_pendulum([2], [1.3], squared=True)
    expected, numbers = assert_agrees(f.pendulum(), rod, (f.x, f.y), q, v, {f.m: 2, f.L: 1.3, f.g: 9.81})
    tension = f.pendulum()["tension"].subs(numbers | {f.theta: 0.7, dot(f.theta): 2})
    assert_close(float(tension), -2.6 * expected["lam"])

    sizes = {f.l1: 0.1, f.l2: 0.35, f.l3: 0.3, f.l0: 0.4, f.rho: 2, f.g: 9.81}
    expected, numbers = assert_agrees(f.four_bar(), linkages.four_bar(), f.ANGLES, *rng.normal(size=(2, 3)), sizes)
    assert_close(float(f.four_bar()["D"].subs(numbers)), np.linalg.det(np.vstack([expected["phi_q"], [1, 0, 0]])))

    assert_agrees({"phi_q": f.skate()["A"]}, skate(0.1), (f.x, f.y, f.theta), *rng.normal(size=(2, 3)), {})
    push = f.contact()["F"].subs({f.k: STOP_STIFFNESS, f.c: 0.5, f.delta: 0.02, dot(f.delta): 0.7})
    assert_close(float(push), numeric(carriage_forces, carriage(1.0, 0.0, 0.0, 0.0, 0.1, 0.5))(0.12, 0.7)["contact"])
    t, held = sp.Symbol("t"), f.drift()[1]
    assert sp.simplify(held.diff(t, 2) + 2 * f.alpha * held.diff(t) + f.alpha**2 * held) == 0


def test_every_step_of_the_derivation_has_formulas():
    text = Text("constraints", "en")
    found = derivation(Context(text, SCENE.settings({"spatial": True}).values, 0.0))
    assert list(found) == [step["id"] for step in text.get("derivation")]
    assert found["count"][0].numbers.endswith("= -2")


@pytest.mark.parametrize(
    "raw", [preset("dead_point"), {"drive": "torque"}, {"mechanism": "double_pendulum", "m2": 2, "L2": 0.7}]
)
def test_the_script_runs_as_the_engine_does(raw):
    values, ran = SCENE.settings(raw).values, {}
    source = script(values)
    assert "dynamics" not in source
    exec(source, ran)
    start = cartesian_start(values) if "mechanism" in raw else four_bar_start(values)
    motion = simulate_constrained(*start, sample_times(ran["duration"], 10))
    assert_close(ran["x"], [motion.q[-1], motion.qd[-1]], 1e-5)
    assert_close(ran["lam"], motion.lam[-1], 1e-4)
