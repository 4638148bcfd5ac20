"""The SCARA page."""

import numpy as np
import pytest
import sympy as sp

import dynamics as dyn
from dynamics.control.trajectories import point_to_point, sample
from dynamics.robots.scara_cycle import PICK, SWING, USUAL_POSE, pick_and_place, swing_time
from dynamics.robots.simplification import _turning_axes
from dynamics.systems.scara import DROP, HEIGHT, L1, L2, scara
from pages.kit.context import Context
from pages.kit.measures import measures
from pages.kit.scene import load_scene
from pages.kit.text import Text
from pages.lessons.scara import derivation as formulas
from pages.lessons.scara import experiments
from pages.lessons.scara.derivation import derivation
from tests.pages.drawn import assert_along, curves, named
from tests.support import assert_close

SCENE = load_scene("scara")
CLAIMS = {
    "identify": lambda f: f["gain"] > 0.3 and max(f["drawn_error"], f["identified_error"]) <= f["tolerance"],
    "diagonal": lambda f: f["torque_error"] < 1e-12 and f["operations"] == f["before_operations"],
    "minimal": lambda f: f["torque_error"] < 1e-12 and f["peak_error"] < 0.03 < f["before_peak_error"],
    "processor": lambda f: abs(f["peak_error"] - f["before_peak_error"]) < 1e-3,
    "product": lambda f: f["peak_error"] > 0.3 and f["operations"] < f["before_operations"],
    "slow": lambda f: abs(f["velocity_share"] - f["before_velocity_share"]) < 0.5 and f["torque_error"] > 0.1,
    "payload": lambda f: f["peak_error"] > 3 * f["before_peak_error"],
    "offset": lambda f: (
        f["torque_error"] < 1e-12
        and f["operations"] > f["before_operations"]
        and f["peak.wrist.centrifugal"] > 1e9 * f["before_peak.wrist.centrifugal"]
    ),
    "rigid": lambda f: f["ratio"] < 1 < f["before_ratio"] and f["ringing"] > 25 * f["before_ringing"],
}


def test_the_opening_cycle_is_quick_and_its_processor_slow():
    run = SCENE.play()
    speeds = next(panel for panel in run.panels[2] if panel.name == "speeds")
    assert run.t[-1] < 1.2 and measures(run)["delay"] == pytest.approx(0.3, abs=0.02)
    assert max(np.abs(curve.y).max() for curve in speeds.curves) == pytest.approx(3.2, abs=0.01)


def test_an_unstable_servo_is_shown_going_unstable():
    run = SCENE.play(servo=45, processor=0.2)
    assert measures(run)["ending"] == "unstable" and run.notes[0].startswith("Unstable") and 0.01 < run.t[-1] < 1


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


def test_an_arm_that_shakes_itself_apart_still_balances():
    assert SCENE.play(terms="none", speed=0.4, processor=0.2, servo=80).balance.error < 1e-6


def test_every_choice_of_terms_is_counted_on_one_basis_and_says_so():
    regrouped = measures(SCENE.play(minimal=True))["operations"]
    for terms in ("products", "squares", "q1q2", "none"):
        run = SCENE.play(terms=terms)
        assert measures(run)["operations"] == measures(SCENE.play(terms=terms, minimal=True))["operations"]
        assert f"takes {regrouped} operations instead of 124" in run.notes[1]


def test_the_preset_that_drops_c_when_slow_shows_its_harm():
    values = next(preset for preset in Text("scara", "en").get("presets") if preset["id"] == "threshold")["values"]
    run = SCENE.play(**values)
    assert measures(run)["peak_error"] > 5 * measures(SCENE.play(**values | {"drop_slow": False}))["peak_error"]
    assert "slowest period" in run.notes[1]


def gripper(q):
    x = L1 * np.cos(q[:, 0]) + L2 * np.cos(q[:, 0] + q[:, 1])
    y = L1 * np.sin(q[:, 0]) + L2 * np.sin(q[:, 0] + q[:, 1])
    return np.c_[x, y, HEIGHT - DROP + (q[:, 3] if q.shape[1] == 4 else 0 * x)]


def check_picture(v, run):
    q = np.column_stack([column for name, column in run.columns.items() if name.startswith("q")])
    upper_arm, forearm = [shape.points for shape in run.views[0].shapes if getattr(shape, "sides", 0) == 4][:2]
    assert_close(upper_arm[:, 1], np.c_[L1 * np.cos(q[:, 0]), L1 * np.sin(q[:, 0]), 0 * run.t + HEIGHT])
    assert_close(forearm[:, 1, :2], gripper(q)[:, :2])
    if v.study == "identify":
        planned = sample(pick_and_place(measures(run)[f"{v.model}_speed"]), run.t)[0]
        error = 1000 * np.linalg.norm(gripper(q) - gripper(planned), axis=1).max()
        assert error == pytest.approx(measures(run)[f"{v.model}_error"], rel=0.05)
        return
    if v.study == "model":
        planned, qd, qdd = sample(pick_and_place(v.speed), run.t)
        needed = dyn.inverse_dynamics(scara(v.payload, v.offset / 1000), planned, qd, qdd)
        for i, axis in enumerate(("shoulder", "elbow", "wrist")):
            assert_close(curves(run, axis, "inertial coriolis centrifugal").sum(axis=1), needed[:, i])
        assert_close(curves(run, "lift", "inertial gravity").sum(axis=1), needed[:, 3])
        assert_close(
            curves(run, "share", "inertial velocity").sum(axis=1) * np.abs(needed[:, 1]).max(), 100 * needed[:, 1]
        )
        assert_close(curves(run, "speeds", "shoulder elbow wrist"), qd[:, :3])
    else:
        planned = sample(point_to_point(PICK[:2], (PICK + SWING)[:2], swing_time(v.speed)), run.t)[0]
        assert_close(curves(run, "twist", "shoulder elbow"), 60 * np.degrees(q - planned))
    miss = gripper(q) - gripper(planned)
    (arrow,) = named(run.views[0], "error")
    assert_close(arrow.at, gripper(q))
    assert_along(arrow.vector, miss)
    assert_close(curves(run, "tracking", "error")[:, 0], 1000 * np.linalg.norm(miss, axis=1))


def check_script(v, run, namespace, printed):
    state = namespace["state"]
    assert_close(namespace["inverse_dynamics"](*state), dyn.inverse_dynamics(scara(v.payload, v.offset / 1000), *state))
    if v.study == "identify":
        assert namespace["speeds"] == pytest.approx(
            {name: measures(run)[f"{name}_speed"] for name in namespace["laws"]}
        )
    elif v.study == "rigid":
        assert namespace["swing"].frequency == pytest.approx(measures(run)["natural"])
        assert 1000 * namespace["swing"].ringing == pytest.approx(measures(run)["ringing"], rel=1e-4)
    else:
        assert namespace["cycle"].ending == measures(run)["ending"]
        assert 1000 * namespace["cycle"].tip_error.max() == pytest.approx(measures(run)["peak_error"], rel=1e-4)


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ({}, "as fast as the tolerance"),
        ({"noise": 0}, "within the tolerance at 12 rad/s"),
        ({"servo": 60}, "the servo is unstable"),
        ({"servo": 3, "noise": 200, "tolerance": 0.01}, "even at 0.2 rad/s"),
    ],
)
def test_the_identify_study_names_what_limits_the_speed(raw, cause):
    run = SCENE.play(study="identify", **raw)
    assert cause in " ".join(run.notes)
    errors = [measures(run)[f"{name}_error"] for name in ("drawn", "identified")]
    assert ("as fast as" in run.notes[0]) == all(0.097 < error <= 0.1 for error in errors)


def test_the_error_arrow_says_how_much_it_is_magnified():
    (arrow,) = (shape for shape in SCENE.play(study="rigid").views[0].shapes if shape.name == "error")
    assert "×" in arrow.label
