"""The SCARA page."""

import numpy as np
import pytest
import sympy as sp

import dynamics as dyn
from dynamics.control.trajectories import sample
from dynamics.robots.scara_cycle import PICK, SWING, USUAL_POSE
from dynamics.robots.simplification import Switches, _turning_axes
from dynamics.systems.scara import scara
from pages.kit.context import Context
from pages.kit.scene import load_scene
from pages.kit.text import Text
from pages.lessons.scara import derivation as formulas
from pages.lessons.scara import experiments
from pages.lessons.scara.cycle import cycle_of
from pages.lessons.scara.tabs import derivation, script
from tests.support import assert_close

SCENE = load_scene("scara")
CLAIMS = {
    "diagonal": lambda f: f["torque_error"] < 1e-12 and f["operations"] == f["before_operations"],
    "minimal": lambda f: f["torque_error"] < 1e-12 and f["error"] < 0.03 < f["before_error"],
    "processor": lambda f: abs(f["error"] - f["before_error"]) < 1e-3,
    "product": lambda f: f["error"] > 0.3 and f["operations"] < f["before_operations"],
    "slow": lambda f: abs(f["velocity_share"] - f["before_velocity_share"]) < 0.5 and f["torque_error"] > 0.1,
    "payload": lambda f: f["error"] > 3 * f["before_error"],
    "offset": lambda f: (
        f["torque_error"] < 1e-12
        and f["operations"] > f["before_operations"]
        and f["peak_v33"] > f["before_peak_v33"] == 0
    ),
    "rigid": lambda f: f["ratio"] < 1 < f["before_ratio"] and f["ringing"] > 25 * f["before_ringing"],
}


def test_the_opening_cycle_is_quick_and_its_processor_slow():
    run = SCENE.play()
    speeds = next(panel for panel in run.panels[2] if panel.name == "speeds")
    assert run.t[-1] < 1.2 and run.facts["delay"] == pytest.approx(0.3, abs=0.02)
    assert max(np.abs(curve.y).max() for curve in speeds.curves) == pytest.approx(3.2, abs=0.01)


def test_an_unstable_servo_is_shown_going_unstable():
    run = SCENE.play(servo=45, processor=0.2)
    assert run.facts["ending"] == "unstable" and run.notes[0].startswith("Unstable") and 0.01 < run.t[-1] < 1


def test_a_weak_servo_with_a_poor_model_loses_the_path_without_being_called_unstable():
    assert "cannot make up" in SCENE.play(servo=3, independent=True, speed=6, payload=5, offset=100).notes[0]


def test_only_exact_simplifications_meet_the_budget_on_a_fast_processor():
    v = SCENE.settings({"processor": 20}).values
    found = {name: experiments.outcome(name, v) for name in ("minimal", "q1q2", "independent")}
    assert [(result.torque_error == 0, result.tip_error < 0.03) for result in found.values()] == [
        (True, True),
        (False, False),
        (False, False),
    ]


def test_diagonal_tensors_save_under_a_fifth_on_six_axes():
    full, diagonal = experiments.diagonal_counts(experiments.lopsided_six_axis())
    assert 0.8 * full < diagonal < full


def test_the_derived_equations_are_the_engines():
    robot, (q, qd) = scara(3, 0.07), np.random.default_rng(0).normal(size=(2, 4))
    values = formulas.numbers(robot) | dict(zip([*formulas.q, *formulas.qd], [*q, *qd], strict=True))
    found = {
        name: np.array(sp.Matrix([value]).xreplace(formulas.couplings()).xreplace(values), dtype=float).squeeze()
        for name, value in formulas.equations().items()
    }
    assert_close(found["M"], dyn.mass_matrix(robot, q))
    assert_close(found["T"], qd @ dyn.mass_matrix(robot, q) @ qd / 2)
    assert_close(found["G"], dyn.gravity_torque(robot, q))
    assert_close(found["speeds"], dyn.coriolis_matrix(robot, q, qd) @ qd)

    for i, body in enumerate(_turning_axes(robot).bodies, 1):
        own = (body.inertia.mass, *body.inertia.com[:2], body.inertia.tensor[2, 2])
        values |= dict(zip(sp.symbols(f"m_{i} x_{i} y_{i} I_{i}"), own, strict=True))
    for name, meaning in list(formulas.regrouping().items())[:-1]:
        assert_close(float(meaning.xreplace(values)), values[name])


def test_the_coupling_exceeds_the_elbows_own_inertia_over_the_cycle():
    M = dyn.mass_matrix(scara(), [PICK, USUAL_POSE, PICK + SWING])
    assert (M[:, 0, 1] > M[:, 1, 1]).all()


def test_every_derivation_step_has_formulas():
    text = Text("scara", "en")
    found = derivation(Context(text, SCENE.settings({}).values, 0.0))
    assert list(found) == [step["id"] for step in text.get("derivation")] and all(found.values())


def test_the_script_stands_alone_and_agrees_with_the_engine(capsys):
    v, names = SCENE.settings({"offset": 50, "speed": 6}).values, {}
    assert "dynamics" not in script(v).split("\n\n")[0]
    exec(script(v), names)
    q, qd, qdd = np.random.default_rng(1).normal(size=(3, 4))
    assert_close(names["inverse_dynamics"](q, qd, qdd), dyn.inverse_dynamics(scara(2, 0.05), q, qd, qdd))
    cycle = cycle_of(v, Switches(minimal=True))
    error = np.abs(sample(cycle.controller.path, cycle.t)[0] - cycle.q)[: len(cycle.t) // 2, :3]
    assert names["worst"] == pytest.approx(error.max(), rel=0.05)
    assert "largest joint error" in capsys.readouterr().out
