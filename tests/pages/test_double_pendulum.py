"""The double pendulum page."""

from itertools import product

import numpy as np
import pytest
from pytest import approx

import dynamics as dyn
from dynamics.kinematics import frames
from dynamics.oscillation import normal_modes
from dynamics.systems.double_pendulum import ABSOLUTE
from pages.kit.text import Text
from pages.lessons import double_pendulum as lesson
from pages.lessons.double_pendulum import formulas
from pages.scenes._hanging import above_rest
from pages.scenes.double_pendulum import SCENE, model_of, start_of
from tests.pages.pendulum_support import assert_experiments_run, evaluated, run_script
from tests.support import REFERENCE, assert_close

CLAIMS = {
    "freedoms": lambda f: f["freedoms"] == 2,
    "coupling": lambda f: f["upper_kick"] < 0 and f["lower_kick"] == approx(-f["coupling"] * f["upper_kick"]),
    "modes": lambda f: (f["period"], f["before_period"]) == approx((f["fast_period"], f["slow_period"]), rel=0.03),
    "beats": lambda f: f["upper_at_half_beat"] < 0.4 * f["theta1"] and f["upper_late"] > 0.95 * f["theta1"],
    "twin": lambda f: f["parted"] < 10 and f["widest_gap"] > 100 and f["before_widest_gap"] < 1,
    "horizon": lambda f: 3 < f["parted"] - f["before_parted"] < 15,
    "coordinates": lambda f: (
        f["final_angles"] == approx(f["before_final_angles"])
        and f["coriolis"] > 1
        and max(f["coriolis_lower"], f["before_coriolis"]) < 1e-9
    ),
}

VARIED = {"m1": 2, "m2": 0.5, "L1": 1.2, "L2": 0.7, "b": 0.1, "theta1": 40, "omega1": 1, "omega2": -2, "duration": 2}
every_form = pytest.mark.parametrize(("angles", "body"), list(product(("absolute", "relative"), ("point", "rod"))))


def test_the_opening_scene_is_the_reference_run():
    run = SCENE.play()
    for t, *state in REFERENCE["double_pendulum"]["chaotic"]["rows"]:
        row = np.array(list(run.columns.values()))[:, np.abs(run.t - t).argmin()]
        assert_close(np.r_[np.radians(row[:2]), row[2:]], state, 1e-6)


@every_form
def test_the_terms_on_the_stage_add_up_to_no_torque(angles, body):
    assert_close(SCENE.play(**VARIED, angles=angles, body=body).equations[0].parts[-1].value, 0)


@pytest.mark.parametrize(("name", "mode"), [("slow_mode", 0), ("fast_mode", 1)])
def test_a_mode_preset_keeps_its_shape(name, mode):
    values = next(entry["values"] for entry in Text("double_pendulum", "en").get("presets") if entry["id"] == name)
    theta1, theta2, *_ = SCENE.play(**values).columns.values()
    ratio = REFERENCE["double_pendulum"]["normal_modes"]["cases"][0]["th2_over_th1"][mode]
    assert np.abs(theta2 - ratio * theta1).max() < 0.06 * abs(values["theta2"])


@pytest.mark.parametrize("point", [(0.9, 0.4), (-0.2, -1.7), (0.0, 0.6), (5.0, 0.0), (0.0, 0.0)])
def test_the_lower_bob_follows_the_pointer_as_far_as_it_can(point):
    v = SCENE.settings(VARIED).values
    posed = SCENE.pose(v, "lower", point)
    tip = frames(model_of(v), np.radians([posed["theta1"], posed["theta2"]]))["com"][1, :2]
    distance = np.hypot(*point)
    assert_close(np.linalg.norm(tip - point), max(distance - 1.9, 0.5 - distance, 0))


@every_form
def test_the_derivation_agrees_with_the_engine(angles, body):
    v = SCENE.settings(VARIED | {"angles": angles, "body": body}).values
    model, found = model_of(v, angles), formulas.results(angles == "relative", body == "rod")
    q, qd = np.random.default_rng(0).normal(size=(2, 2)) * 2
    state = np.r_[q, qd, dyn.forward_dynamics(model, q, qd, [0, 0])]
    known = formulas.numbers(v) | dict(zip([*found["q"], *found["qd"], *found["qdd"]], state, strict=True))
    books, modes = above_rest(model, dyn.simulate(model, q, qd, 0.1).balance), normal_modes(model)
    expected = {
        "T": books.kinetic[0],
        "V": books.potential[0],
        "M": dyn.mass_matrix(model, q),
        "C": dyn.coriolis_matrix(model, q, qd),
        "G": dyn.gravity_torque(model, q),
        "lagrange": evaluated(found["Q"], known),
        "M0": modes.M,
        "K": modes.K,
    }
    for name, value in expected.items():
        assert_close(evaluated(found[name], known), value)
    assert_close([evaluated(r, known) for r in found["positions"]], frames(model, q)["com"][:, :2])


@every_form
def test_the_script_stands_alone_and_agrees_with_the_engine(angles, body):
    v = SCENE.settings(VARIED | {"angles": angles, "body": body}).values
    script, model = run_script(lesson.script(v)), model_of(v, angles)
    A = np.eye(2) if angles == "absolute" else ABSOLUTE.A
    run = dyn.simulate(model, *(A @ x for x in start_of(v)), v.duration)
    assert_close(script["states"][-1], np.r_[run.q[-1], run.qd[-1]], 1e-7)
    assert_close(script["C"](run.q[-1], run.qd[-1]), dyn.coriolis_matrix(model, run.q[-1], run.qd[-1]))
    assert_close(script["V"](run.q[-1]), above_rest(model, run.balance).potential[-1])


def test_the_script_shortens_its_step_for_stiff_damping():
    values = {"m1": 0.1, "m2": 0.1, "L1": 0.2, "L2": 0.2, "b": 1, "body": "rod", "duration": 2}
    script = run_script(lesson.script(SCENE.settings(values).values).replace(", 2.0  # s", ", 0.1  # s"))
    run = dyn.simulate(model_of(SCENE.settings(values).values), script["x0"][:2], [0, 0], 0.1)
    assert_close(script["states"][-1][:2], run.q[-1], 1e-6)


def test_every_experiment_copes_with_a_pendulum_at_rest():
    app = assert_experiments_run("double_pendulum", {"theta1": 0, "theta2": 0, "m2": 0.1, "L1": 2, "g": 0.5})
    next(button for button in app.button if "2000" in button.label).click().run()
    assert any("no sign of chaos" in markdown.value for markdown in app.markdown)
