"""The two-link arm page."""

import numpy as np
import pytest
import sympy as sp
from pytest import approx

import dynamics as dyn
from dynamics.analysis.task_space import tip_state
from dynamics.tracing import numeric
from pages.kit.context import Context
from pages.kit.drawing import Arrow
from pages.kit.for_tabs.arm import derived
from pages.kit.measures import measures
from pages.kit.text import Text
from pages.lessons.two_link_arm.controls import LAST_NE_STEP, LAWS, LIVE_LAWS, TIP_LAWS
from pages.lessons.two_link_arm.derivation import JACOBIAN, derivation, values_of
from pages.lessons.two_link_arm.experiments import comparison
from pages.lessons.two_link_arm.model import arm_of, tip_of, trial_of
from pages.lessons.two_link_arm.scene import SCENE
from pages.lessons.two_link_arm.system import Arm
from pages.lessons.two_link_arm.tabs import script
from tests.pages.arm_support import assert_near, plots, run_script, sides, table_of, terms_of
from tests.pages.hands_on import attempt, frames, play
from tests.pages.lessons.two_link_arm.picture import check_picture, textbook
from tests.pages.picture_support import step_run
from tests.pages.sums import check_sums
from tests.support import REFERENCE, assert_close

CLAIMS = {
    "terms": lambda f: (
        f["peak.torque.gravity"]
        > 20 * f["peak.torque.inertial"]
        > 20 * (f["peak.torque.coriolis"] + f["peak.torque.centrifugal"])
    ),
    "pd": lambda f: f["overshoot"] < 1 and f["before_overshoot"] > 40 and f["kp1"] == f["before_kp1"],
    "sag": lambda f: f["final_error"] == approx(f["before_final_error"] / 2, rel=0.05) and f["final_error"] > 10,
    "compensation": lambda f: f["peak_error"] < 1e-5 and f["before_final_error"] > 10 and f["before_kp"] == 8 * f["kp"],
    "integral": lambda f: f["final_error"] < 0.5 and f["before_final_error"] > 10 and f["peak_error"] > 10,
    "computed": lambda f: f["peak_error"] < 1e-5 and f["before_peak_error"] > 100 and f["kp"] == f["before_kp"],
    "delay": lambda f: (
        f["phase_margin"] < 0 < f["before_phase_margin"] and f["slow_crossover"] == approx(f["before_slow_crossover"])
    ),
    "gain_map": lambda f: f["overshoot"] > 20 and f["phase_margin"] > 0,
    "payload_margin": lambda f: (
        f["overshoot"] > 3 * f["before_overshoot"]
        and f["phase_margin"] == f["slow_margin"] < f["before_slow_margin"] - 15
    ),
    "windup": lambda f: f["overshoot"] < f["before_overshoot"] / 4 and f["phase_margin"] == f["before_phase_margin"],
    "profile": lambda f: (
        f["torque_jump"] < f["before_torque_jump"] / 4
        and step_run("two_link_arm", "profile").t[-1] == step_run("two_link_arm", "profile", True).t[-1]
    ),
    "reach": lambda f: f["peak_velocity"] > 8 * f["first_velocity"],
    "admittance": lambda f: f["final_error"] < f["spring_sag"] < f["before_final_error"] / 3 and f["force"] == 0,
    "observer": lambda f: abs(f["estimate"] - 15) < 0.1,
    "speed": lambda f: (
        f["peak.torque.inertial"] == approx(4 * f["before_peak.torque.inertial"], rel=0.01)
        and f["peak.torque.gravity"] == approx(f["before_peak.torque.gravity"], rel=0.01)
    ),
    "inertia": lambda f: (
        f["M11_range"] == approx(2 * f["M12_range"])
        and f["greatest.mass.M22"] - f["least.mass.M22"] < 1e-12 < f["M12_range"]
    ),
    "gravity": lambda f: f["least.torque.gravity"] < -5 and f["greatest.torque.gravity"] > 5,
    "recursion": lambda f: f["n1"] == approx(f["greatest.torque.gravity"]) and f["n1"] > 1 and f["method_gap"] < 1e-12,
    "singularity": lambda f: (
        f["peak.torque.total"] + f["peak.elbow_torque.total"] < 1e-9 and f["before_peak.elbow_torque.total"] > 10
    ),
    "gears": lambda f: f["coupling"] < f["before_coupling"] / 2,
    "drop_term": lambda f: f["before_peak_error"] < 1e-5 and f["peak_error"] > 10 > 10 * f["final_error"],
    "impedance": lambda f: f["middle_error"] == approx(100, abs=0.05) and f["final_error"] < 0.1,
}

LOADED = {"payload": 1.2, "force": 8, "force_angle": 40, "viscous": 0.3, "geared": True, "gear": 30}


def values(**raw):
    return SCENE.settings(raw).values


def check_script(v, run, namespace, printed):
    state = terms_of(run.equations[-1])
    if v.motion == "state":
        tau = printed.split("tau =")[1].strip("[] \n").split(",")
        assert_near(np.array(tau, dtype=float), state["τ"][0], 1e-6)
        assert_near(namespace["M"](namespace["q"], namespace["carried"]), state["M(q)"][0])
        return
    rows = table_of(printed)
    expected = np.c_[run.t, state["q (°)"], state["τ"]][::15]
    assert ("passed 30 rad/s" in printed) == (len(run.t) < 301)
    assert len(rows) == len(expected) or len(rows) == len(expected) - 1 < 20  # the scene stops a sample late
    if v.profile == "trapezoid" and len(rows) > 10:
        rows[10, 3:] = expected[10, 3:]  # the torque jumps at this very moment
    for column, true in zip(rows.T, expected[: len(rows)].T, strict=True):
        assert_near(column, true, 1e-3)


def test_the_default_arm_is_the_reference_arm_and_opens_on_energy_mass_and_torque():
    state = REFERENCE["two_link_arm"]["states"][0]
    assert_close(dyn.mass_matrix(arm_of(values()), np.radians(state["q_deg"])), state["M"])
    assert [slot[0].name for slot in SCENE.play().panels][:3] == ["energy", "mass", "torque"]


@pytest.mark.parametrize("raw", [{}, {"control": "pid"}, {"motion": "manual"}])
def test_the_plotted_terms_add_up_to_what_the_motors_give(raw):
    run, trial = SCENE.play(**LOADED, dry=0.4, **raw), trial_of(values(**LOADED, dry=0.4, **raw))
    push = 0 if not raw else np.einsum("nij,ni->nj", trial.pose.J, trial.force)
    for joint, name in enumerate(("torque", "elbow_torque")):
        terms = plots(run)[name]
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
    assert measures(run)["peak_error"] < 1e-5 and not run.notes


def test_every_missing_term_and_the_unknown_load_cost_accuracy():
    _, *rows = comparison(values(viscous=0.5), Text("two_link_arm", "en"))
    table = dict(zip(LAWS, rows, strict=True))
    for law in ("feedforward", "computed", "impedance"):
        assert float(table[law][1]) == 0 and min(map(float, table[law][2:])) > 1
    assert float(table["pd_gravity"][4]) > float(table["pd_gravity"][1]) > 1


def test_an_unstable_loop_is_shown_growing_with_a_note():
    run = SCENE.play(motion="hold", control="pid", plane="horizontal", kp=100, kd=8, ki=1300, force=1)
    error = plots(run)["error"]["tip_error"]
    assert error[-100:].max() > 10 * error[:100].max() and run.notes[0].startswith("Unstable")
    assert not SCENE.play(motion="hold", control="pid").notes


def test_weak_motors_and_runaways_are_named():
    weak, spun = SCENE.play(control="computed", limit1=12), SCENE.play(motion="manual", tau2=8)
    assert measures(weak)["peak.torque.total"] == approx(12) and "limit" in weak.notes[0]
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
        {"control": "pd", "g": 1.62, "q1": 170, "q1_goal": -170, "q2": -100, "q2_goal": 100},
        {"motion": "state", "I1": 0, "I2": 0},
        {"control": "pid", "limit1": 25},
        {"control": "pd_gravity"},
        {"control": "feedforward", "use_velocity": False},
        {"control": "impedance", "use_gravity": False},
    ],
    ids=lambda raw: raw.get("control", raw.get("motion", "ideal")),
)
def test_the_picture_and_the_script_are_true_under_each_controller(raw, capsys):
    v = values(**LOADED | {"speed": 6, "q1_goal": 10, "q2_goal": 60, "extra_payload": 0.4} | raw)
    run = SCENE.play(**v)
    check_picture(v, run)
    check_script(v, run, *run_script(script(v), capsys))


@pytest.mark.parametrize("step", range(1, LAST_NE_STEP + 1))
def test_each_step_of_the_recursion_draws_the_true_vectors(step):
    v = values(**LOADED, ne_step=step)
    check_picture(v, SCENE.play(**v))


def test_a_typed_state_of_point_masses_gives_the_hand_calculation():
    """m = 2 and 1 kg at the ends of 1 m links, q = (30°, 60°), q̇ = (1, 2), q̈ = (3, −1), g = 10."""
    preset = next(preset for preset in Text("two_link_arm", "en").get("presets") if preset["id"] == "by_hand")
    run = SCENE.play(**preset["values"], g=10)
    shown = terms_of(run.equations[0])
    h = np.sqrt(3) / 2
    expected = {"q (°)": [30, 60], "q̇ (rad/s)": [1, 2], "q̈": [3, -1], "M(q)": [[5, 1.5], [1.5, 1]]}
    expected |= {"C(q,q̇) q̇": [-8 * h, h], "G(q)": [30 * h, 0], "τ": [13.5 + 22 * h, 3.5 + h]}
    for symbol, value in expected.items():
        assert_close(shown[symbol], [value] * len(run.t))
    assert [readout.digits for readout in run.readouts] == [6, 6]


def test_point_masses_swing_freely_and_a_massless_motion_is_refused():
    points = {"I1": 0, "I2": 0, "com1": 100, "com2": 100, "l1": 1, "l2": 1, "motion": "hold", "control": "off"}
    check_picture(values(**points), SCENE.play(**points))
    for centre in ("com1", "com2"):
        with pytest.raises(dyn.InputError) as refusal:
            SCENE.play(**points | {centre: 0, "ellipse": True})
        assert refusal.value.code == "massless_motion"


@pytest.mark.parametrize("speed", [6, 7, 8])
def test_the_peak_speed_is_the_one_asked_for(speed):
    run = SCENE.play(speed=speed, q1=-15, q2=30, q1_goal=30, q2_goal=65)
    assert np.abs(run.columns["qd1 (rad/s)"]).max() == approx(speed, rel=0.002) and not run.notes


def test_a_move_too_short_for_its_speed_says_what_it_reaches():
    run = SCENE.play(speed=8, q1=0, q1_goal=10, q2=60, q2_goal=60)
    assert np.abs(run.columns["qd1 (rad/s)"]).max() == approx(3.27, rel=0.005) and "3.27 rad/s" in run.notes[0]


def test_the_shoulder_goes_the_short_way_round_and_the_elbow_through_straight():
    run = SCENE.play(q1=179, q1_goal=-179, q2=-100, q2_goal=100)
    angles = plots(run)["angles"]
    assert (angles["q1"].min(), angles["q1"].max()) == approx((179, 181)) and "181°" in run.notes[0]
    assert (angles["q2"].min(), angles["q2"].max()) == approx((-100, 100))


def test_the_stepper_says_when_the_base_is_at_rest_and_when_link_2_includes_a_payload():
    assert "upward" in SCENE.play(ne_step=1).notes[0]
    for weightless in ({"plane": "horizontal"}, {"g": 0}):
        run = SCENE.play(ne_step=1, **weightless)
        assert "a₁ = 0" in run.notes[0] and not terms_of(run.equations[0])["a₁"].any()
    assert len(SCENE.play(ne_step=3).notes) == 1
    assert "1.5 kg" in SCENE.play(ne_step=3, payload=1, control="pd", extra_payload=0.5).notes[1]


def test_plain_pd_sags_until_its_springs_hold_the_weight():
    state = terms_of(SCENE.play(motion="hold", control="pd", q2=90).equations[0])
    sag = np.radians([-60, 90] - state["q (°)"][-1])
    assert_close(400 * state["M(q)"][0].diagonal() * sag, state["G(q)"][-1], 1e-6)


def test_the_comparison_carries_the_unknown_load_that_is_set():
    heading, *rows = comparison(values(control="pd", extra_payload=1), Text("two_link_arm", "en"))
    assert heading[-1] == "1.5 kg unknown"
    for law, row in zip(LAWS, rows, strict=True):
        assert row[1] == f"{measures(SCENE.play(control=law, extra_payload=1))['peak_error']:.1f}"


def test_the_full_impedance_law_gives_the_chosen_impedance_and_needs_no_force_at_the_arms_own_inertia():
    arm, tip = arm_of(values()), tip_of(values())
    q, qd, xdd_d, spring, F = np.random.default_rng(3).normal(size=(5, 2))  # spring is K x̃ + D dx̃/dt
    J, ahead, behind = (numeric(tip_state, arm, tip)(q + step * qd)["J"] for step in (0, 1e-6, -1e-6))
    drift = (ahead - behind) / 2e-6 @ qd
    M, bias = dyn.mass_matrix(arm, q), dyn.inverse_dynamics(arm, q, qd, [0, 0])

    def law(M_d):
        return M @ np.linalg.solve(J, xdd_d - drift + np.linalg.solve(M_d, spring + F)) + bias - J.T @ F

    M_d = np.diag([2.0, 5.0])
    xdd = J @ dyn.forward_dynamics(arm, q, qd, law(M_d) + J.T @ F) + drift
    assert_close(M_d @ (xdd_d - xdd) + spring, -F)
    own = np.linalg.inv(J @ np.linalg.solve(M, J.T))
    assert_close(law(own), J.T @ spring + M @ np.linalg.solve(J, xdd_d - drift) + bias)


PULLED = 'run(8, { held: "tip", pointer: [0.55, 0.1, 0] });'
SOLUTIONS = {
    "float": 'await set({ control: "float" }); run(3, { held: "tip", pointer: [0.3, 0.6, 0] }); run(3);',
    "load": 'await set({ control: "pid" }); run(6); await set({ kp: 1000, kd: 80 }); run(10);',
    "spring": "await set({ stiffness: 1 / 0.01 });" + PULLED,
}


@pytest.mark.parametrize("law", TIP_LAWS)
def test_every_law_with_a_stiffness_can_be_the_spring(law):
    assert attempt("two_link_arm", "spring", f'await set({{ control: "{law}", stiffness: 100 }});' + PULLED)["solved"]


@pytest.mark.parametrize(
    ("law", "hidden"), [("float", {"use_gravity": False}), ("servo", {"limit1": 10}), ("impedance", {"kp": 10})]
)
def test_a_hidden_setting_changes_nothing_in_hands_on(law, hidden):
    plain, other = (play("two_link_arm", {"control": law} | raw, "run(1)") for raw in ({}, hidden))
    assert plain["state"] == other["state"]


def test_the_servos_own_limit_is_the_only_one():
    script = "run(0.1); assert.ok(Math.max(...live().session.run.readouts[0].value.data) > 110);"
    play("two_link_arm", {"control": "servo", "servo_limit": 200, "kp1": 300}, script)


@pytest.mark.parametrize(
    ("raw", "note"),
    [
        ({"control": "pd"}, "It sags"),
        ({"control": "pd", "plane": "horizontal"}, "spring and a damper"),
        ({"control": "float"}, "it stays"),
        ({"control": "float", "extra_payload": 1}, "pulls the arm down"),
        ({"control": "pd_gravity", "use_gravity": False}, "pulls the arm down"),
        ({"control": "observer"}, "estimates the force"),
        ({"control": "observer", "extra_payload": 1}, "weight of the unknown load"),
        ({"control": "observer", "q2_goal": 0}, "singularity"),
        ({"control": "pid", "kp": 50, "kd": 5}, "Unstable"),
    ],
)
def test_the_note_in_hands_on_is_true(raw, note):
    assert note in play("two_link_arm", raw, f"run({0.1 if note == 'Unstable' else 2})")["notes"][0]


@pytest.mark.parametrize("law", LIVE_LAWS)
def test_the_picture_is_true_under_the_hand_for_every_law(law):
    p = SCENE.hands_on().settings({"control": law, "extra_payload": 0.5, "dry": 0.1}).values
    *_, run = frames("two_link_arm", p, [{"held": "tip", "pointer": [0.2, 0.3, 0]}] * 3)
    check_picture(p, run)
    check_sums(run)


def test_a_dropped_load_brings_its_downward_momentum():
    p = SCENE.hands_on().settings({}).values
    loaded = p.but(extra_payload=1.0)
    caught = Arm(loaded).jump(Arm(p).start())
    elbow, tip, _, _ = textbook(loaded).points(caught.q)
    assert_close(textbook(loaded).M(caught.q[None])[0] @ caught.qd, -2.0 * np.array([tip[0], (tip - elbow)[0]]))


@pytest.mark.parametrize("motion", SCENE.controls[0].options)
def test_the_torques_terms_add_up_with_friction_and_a_tip_force(motion):
    check_sums(SCENE.play(motion=motion, viscous=0.5, dry=1, force=10, geared=True))


def test_inertia_shaping_magnifies_the_sag_under_an_unknown_load():
    """At rest K Δx = F for a plain spring, but K Δx = M_d J M⁻¹ Jᵀ F once the tip's mass is shaped."""
    plain = measures(SCENE.play(motion="hold", control="impedance", extra_payload=1))
    assert plain["final_error"] == approx(plain["spring_sag"]) == approx(1000 * 9.81 / 300)

    v = SCENE.settings({"motion": "hold", "control": "shaped", "extra_payload": 0.5}).values
    trial = trial_of(v)
    J, M = trial.pose.J[-1], textbook(v.but(extra_payload=0)).M(trial.motion.q)[-1]
    sag = v.apparent_mass * J @ np.linalg.solve(M, J.T @ [0, -0.5 * 9.81]) / v.stiffness
    assert_close(trial.pose.tip[-1] - trial.desired.tip[-1], sag, 1e-4)


@pytest.mark.parametrize("law", ["off", "float", "pd", "impedance"])
def test_dry_friction_holds_the_arm_where_it_stops_in_hands_on(law):
    script = """
        run(0.5, { held: "tip", pointer: [0.2, 0.5, 0] });
        run(8);
        const stopped = read("energy", "potential");
        run(3);
        assert.ok(Math.abs(read("energy", "potential") - stopped) < 1e-9 && read("energy", "kinetic") < 1e-18);
    """
    ended = play("two_link_arm", {"control": law, "dry": 1, "use_friction": False}, script)
    assert not ended["refusal"] and ended["residual"] < 1e-6
