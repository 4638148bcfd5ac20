"""The two-link arm page."""

from itertools import pairwise

import numpy as np
import pytest
import sympy as sp
from pytest import approx

import dynamics as dyn
from dynamics.task_space import tip_state
from dynamics.tracing import numeric
from pages.kit.context import Context
from pages.kit.drawing import Arrow, Term
from pages.kit.text import Text
from pages.lessons._arm import derived
from pages.lessons.two_link_arm import derivation, script
from pages.lessons.two_link_arm.experiments import comparison
from pages.lessons.two_link_arm.formulas import JACOBIAN, values_of
from pages.scenes.two_link_arm import SCENE
from pages.scenes.two_link_arm.controls import LAST_NE_STEP, LAWS
from pages.scenes.two_link_arm.drive import arm_of, tip_of, trial_of
from tests.support import REFERENCE, assert_close

CLAIMS = {
    "speed": lambda f: (
        f["inertial1"] == approx(4 * f["before_inertial1"], rel=0.01)
        and f["gravity1"] == approx(f["before_gravity1"], rel=0.01)
    ),
    "inertia": lambda f: f["M11_range"] == approx(2 * f["M12_range"]) and f["M22_range"] < 1e-12 < f["M12_range"],
    "gravity": lambda f: f["G1_low"] < -5 and f["G1_high"] > 5,
    "recursion": lambda f: f["n1"] == approx(f["G1_high"]) and f["n1"] > 1 and f["method_gap"] < 1e-12,
    "singularity": lambda f: f["total1"] + f["total2"] < 1e-9 and f["before_total2"] > 10,
    "gears": lambda f: f["coupling"] < f["before_coupling"] / 2,
    "drop_term": lambda f: f["before_peak_error"] < 1e-5 and f["peak_error"] > 10 > 10 * f["final_error"],
    "impedance": lambda f: f["middle_error"] == approx(100, abs=0.05) and f["final_error"] < 0.1,
}

LOADED = {"payload": 1.2, "force": 8, "force_angle": 40, "viscous": 0.3, "geared": True, "gear": 30}


def values(**raw):
    return SCENE.settings(raw).values


def curves(run, name):
    return {curve.name: curve.y for slot in run.panels for plot in slot if plot.name == name for curve in plot.curves}


def sides(equation):
    """For each statement in an equation row, the sums between its equals signs."""
    statements = [[0]]
    for before, part in pairwise(["+", *equation.parts]):
        if isinstance(part, Term):
            combine = np.multiply if isinstance(before, str) and before == "×" else np.add
            statements[-1][-1] = combine(statements[-1][-1], part.value)
        elif part == "=":
            statements[-1].append(0)
        elif part == "│":
            statements.append([0])
    return statements


def printed(source, capsys):
    """Run a standalone script, and read the table that it prints."""
    assert {line for line in source.splitlines() if "import" in line} <= {
        "import numpy as np",
        "from numpy import cos, sin",
    }
    exec(source, {})
    return np.loadtxt(capsys.readouterr().out.splitlines()[1:])


def test_the_default_arm_is_the_reference_arm_and_opens_on_energy_mass_and_torque():
    state = REFERENCE["two_link_arm"]["states"][0]
    assert_close(dyn.mass_matrix(arm_of(values()), np.radians(state["q_deg"])), state["M"])
    assert [slot[0].name for slot in SCENE.play().panels][:3] == ["energy", "mass", "torque"]


@pytest.mark.parametrize("raw", [{}, {"control": "pid"}, {"motion": "manual"}])
def test_the_plotted_terms_add_up_to_what_the_motors_give(raw):
    run, trial = SCENE.play(**LOADED, dry=0.4, **raw), trial_of(values(**LOADED, dry=0.4, **raw))
    push = 0 if not raw else np.einsum("nij,ni->nj", trial.pose.J, trial.force)
    for joint, name in enumerate(("torque", "elbow_torque")):
        terms = curves(run, name)
        assert_close(terms.pop("total"), (trial.motion.tau - push)[:, joint])
        assert_close(sum(terms.values()), (trial.motion.tau - push)[:, joint])
        assert np.abs(terms["external"]).max() > 1 and np.abs(terms["friction"]).max() > 0.1


@pytest.mark.parametrize("step", range(1, LAST_NE_STEP + 1))
def test_every_equals_sign_of_the_stepper_is_true(step):
    equation = SCENE.play(**LOADED, dry=0.4, ne_step=step).equations[0]
    statements = [sums for sums in sides(equation) if len(sums) > 1]
    assert equation.name == "newton_euler" and statements
    for first, *others in statements:
        assert np.abs(first).max() > 0.01
        assert_close(others, [first] * len(others), 1e-10)


@pytest.mark.parametrize("step", [3, 4])
def test_the_arrows_on_a_free_body_add_up_to_nothing(step):
    arrows = [shape.vector for shape in SCENE.play(**LOADED, ne_step=step).views[0].shapes if isinstance(shape, Arrow)]
    assert len(arrows) == 3
    assert_close(sum(arrows), 0)


@pytest.mark.parametrize("motion", ["move", "circle"])
def test_computed_torque_with_the_exact_model_tracks_to_integration_accuracy(motion):
    run = SCENE.play(control="computed", motion=motion, **LOADED | {"force": 0, "dry": 0.4})
    assert run.facts["peak_error"] < 1e-5 and not run.notes


def test_every_missing_term_and_the_unknown_load_cost_accuracy():
    _, *rows = comparison(values(viscous=0.5), Text("two_link_arm", "en"))
    table = dict(zip(LAWS, rows, strict=True))
    for law in ("feedforward", "computed", "impedance"):
        assert float(table[law][1]) == 0 and min(map(float, table[law][2:])) > 1
    assert float(table["pd_gravity"][4]) > float(table["pd_gravity"][1]) > 1


def test_an_unstable_loop_is_shown_growing_with_a_note():
    run = SCENE.play(motion="hold", control="pid", plane="horizontal", kp=100, kd=8, ki=1300, force=1)
    error = curves(run, "error")["tip_error"]
    assert error[-100:].max() > 10 * error[:100].max() and run.notes[0].startswith("Unstable")
    assert not SCENE.play(motion="hold", control="pid").notes


def test_weak_motors_and_runaways_are_named():
    weak, spun = SCENE.play(control="computed", limit1=12), SCENE.play(motion="manual", tau2=8)
    assert weak.facts["total1"] == approx(12) and "limit" in weak.notes[0]
    assert spun.t[-1] < 1 and "30 rad/s" in spun.notes[0]


@pytest.mark.parametrize(("raw", "handle", "sample"), [({}, "tip", 0), ({"q2_goal": -20}, "goal", 150)])
def test_a_dragged_handle_lands_under_the_pointer(raw, handle, sample):
    moved = values(**raw) | SCENE.pose(values(**raw), handle, (-0.3, 0.5))
    trial = trial_of(values(**moved))
    assert_close(trial.pose.tip[sample], [-0.3, 0.5])
    assert (trial.motion.q[sample, 1] < 0) == bool(raw)


def test_the_derived_formulas_are_the_engines():
    v, (q, qd, qdd) = values(**LOADED | {"viscous": 0}), np.random.default_rng(1).normal(size=(3, 2))
    found, arm = derived(geared=True), arm_of(v)
    numbers = values_of(v) | dict(zip([*found.q, *found.qd, *found.qdd], [*q, *qd, *qdd], strict=True))

    def evaluated(expression):
        return np.array(sp.Matrix(expression).xreplace(numbers), dtype=float).squeeze()

    assert_close(evaluated(found.M), dyn.mass_matrix(arm, q))
    assert_close(evaluated(found.C), dyn.coriolis_matrix(arm, q, qd))
    assert_close(evaluated(found.G), dyn.gravity_torque(arm, q))
    assert_close(evaluated(found.lagrange), dyn.inverse_dynamics(arm, q, qd, qdd))
    assert_close(evaluated(JACOBIAN), numeric(tip_state, arm, tip_of(v))(q)["J"])
    text = Text("two_link_arm", "en")
    assert list(derivation(Context(text, v, 1e9))) == [step["id"] for step in text.get("derivation")]


@pytest.mark.parametrize(
    "raw",
    [
        {"dry": 0.2},
        {"motion": "circle", "lap_speed": 10, "control": "computed", "use_inertia": False},
        {"motion": "manual", "plane": "horizontal", "tau1": 1, "tau2": 0.2},
        {"control": "off"},
        {"control": "pid", "limit1": 25},
        {"control": "pd_gravity"},
        {"control": "feedforward", "use_velocity": False},
        {"control": "impedance", "use_gravity": False},
    ],
    ids=lambda raw: raw.get("control", raw.get("motion", "ideal")),
)
def test_the_standalone_script_reproduces_the_stage(raw, capsys):
    v = values(**LOADED | {"speed": 6, "q1_goal": 10, "q2_goal": 60, "extra_payload": 0.4} | raw)
    rows, trial = printed(script(v), capsys), trial_of(v)
    assert_close(rows[:, :3], np.c_[trial.motion.t, np.degrees(trial.motion.q)][::15], 1e-3)
    assert_close(rows[:, 3:], trial.terms["total"][::15], 1e-2)


def test_a_move_goes_the_short_way_round():
    run = SCENE.play(q1=179, q1_goal=-179)
    angle = next(panel for slot in run.panels for panel in slot if panel.name.startswith("angle")).curves[0].y
    assert np.ptp(np.unwrap(angle, period=360)) == pytest.approx(2)
