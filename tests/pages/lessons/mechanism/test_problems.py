"""The gallery's problems give their closed forms on the page, and say what their notices say."""

import control
import numpy as np
import pytest

import dynamics as dyn
from dynamics.builder.answers import mark_entry
from dynamics.builder.urdf import shortcomings, write_urdf
from dynamics.systems.six_axis import six_axis_arm
from pages.kit.controls import Slider
from pages.kit.text import Text
from pages.lessons.mechanism import printed
from pages.lessons.mechanism.scene import SCENE
from pages.server.typeset import own_equations
from tests.pages.hands_on import play
from tests.pages.lessons.mechanism.test_lesson import GALLERY, opened, series
from tests.pages.picture_support import assert_same, curves, panel

g = 9.81


def played(name, **changes):
    return SCENE.play(**GALLERY[name] | changes)


def readouts(run):
    return {readout.name: readout.value for readout in run.readouts}


@pytest.mark.parametrize("Omega", [3, 5.8, 8])
def test_the_hoops_readouts_fork(Omega):
    run = played("hoop", Omega=Omega)
    angle = np.arccos(min(g / (0.3 * Omega**2), 1))
    frequency = Omega * np.sin(angle) if angle else np.sqrt(g / 0.3 - Omega**2)
    assert_same([readouts(run)["rest2"], readouts(run)["frequency1"]], [np.degrees(angle), frequency])
    assert_same(run.closed_forms[0].value, -np.degrees(angle))


def test_the_second_mode_plays_at_its_frequency():
    run = played("coupled", **{"mode-size": 0.001})
    assert_same([readouts(run)["frequency1"], readouts(run)["frequency2"]], np.sqrt([g, g + 6]))
    assert_same(series(run, "q"), 0.001 * np.outer(np.cos(np.sqrt(g + 6) * run.t), [1, -1]), 1e-8)


@pytest.mark.parametrize(
    "name, acceleration",
    [
        ("rolling", 2 / 3 * g * np.sin(0.35)),
        ("atwood", 0.2 * g / (2.2 + 0.02 / 0.04)),
        ("planetary", 0.6 / (11 * 0.45**2)),
        ("ladder", 3 * g * np.sin(np.radians(10)) / 8),
    ],
)
def test_the_first_acceleration(name, acceleration):
    assert_same(series(played(name), "qdd")[0], acceleration)


@pytest.mark.parametrize("shape, share", [("hoop", 1 / 2), ("sphere", 5 / 7), ("block", 6 / 7), ("rod", 12 / 13)])
def test_a_shape_fills_in_its_inertia(shape, share):
    run = played("rolling", table=GALLERY["rolling"]["table"].replace("disc", shape))
    assert_same(series(run, "qdd"), share * g * np.sin(0.35))


def test_the_wall_lets_go_of_the_ladder():
    run = played("ladder")
    leaves = series(run, "q")[curves(run)["forces", "position1"] < 0][0]
    assert abs(np.cos(leaves) - 2 / 3 * np.cos(np.radians(10))) < 0.03


def test_resonance_shaking_and_precession():
    assert_same(np.ptp(series(played("resonance"), "q")[-300:]) / 2, 0.10243, 1e-4)
    assert np.abs(series(played("kapitza"), "q")).max() < 1 < np.abs(series(played("kapitza", omega=90), "q")).max()
    assert_same(series(played("top"), "q")[-1, 0] / 5, 0.82, 0.005)


def test_plain_pd_sags_and_the_puma_is_the_robot_pages():
    assert abs(series(played("own_pd"), "q")[-1, 1]) < 0.01 < abs(series(played("own_pd", b=0), "q")[-1, 1])
    q = np.random.default_rng(0).normal(size=6)
    assert_same(dyn.mass_matrix(opened("puma")[2], q), dyn.mass_matrix(six_axis_arm(), q))


@pytest.mark.parametrize("name", ["slider_crank", "four_bar"])
def test_a_loop_stays_closed(name):
    assert readouts(played(name))["gap"].max() < 1e-9


def test_a_dead_point_is_named_and_ends_the_run():
    assert "singular configuration" in played("slider_crank", r=0.2, l=0.15).stopped[0]


def test_the_gains_are_python_controls_and_a_wrong_motor_is_named():
    run = played("balance_cart")
    A, B = dyn.linearize(opened("balance_cart")[2], [0, 0])
    K, _, poles = control.lqr(A, B[:, :1], np.diag([10, 10, 1, 1]), 1)
    assert_same(panel(run, "gains").values, [K[0], np.zeros(4)])
    assert_same(panel(run, "poles").values[:, 0], [4.8522, 0, 0, -4.8522], 1e-5)
    assert_same(np.sort(panel(run, "poles").values[:, 2]), np.sort(poles.real), 1e-6)
    assert "only 2 of the 4" in played("balance_cart", **{"motor-1": False, "motor-2": True}).notes[0]


@pytest.mark.parametrize("name, joint", [("balance_cart", "q2"), ("balance_acrobot", "q1"), ("balance_furuta", "q2")])
def test_it_survives_a_push_and_can_be_pushed_over(name, joint):
    script = f"""
        const lean = () => Math.abs(read("angles", "{joint}"));
        const worst = () => Math.max(...Array.from({{ length: 40 }}, () => (run(0.05), lean())));
        run(6);
        run(1 / 60, {{ pressed: "push" }});
        assert.ok(worst() > 0.5);
        run(6);
        assert.ok(lean() < 0.1);
        await set({{ "lqr-push": 15 }});
        run(1 / 60, {{ pressed: "push" }});
        assert.ok(worst() > 90);
    """
    assert not play("mechanism", GALLERY[name], script)["refusal"]


@pytest.mark.parametrize(
    "name, lacks",
    [("hoop", ["positions"]), ("four_bar", ["loops"]), ("own_pd", ["forces"]), ("coupled", ["springs"])],
)
def test_the_exports_carry_a_problem_or_say_what_they_lack(name, lacks):
    _, table, model = opened(name)
    assert "<math" in own_equations(Text("mechanism", "en"), GALLERY[name])
    assert shortcomings(model) == lacks and write_urdf(model, np.zeros(3))
    assert all(printed.step(table.source, step, False) for step in printed.STEPS) and printed.results(table.source)


def test_a_reduced_equation_is_marked_and_a_regressor_is_printed():
    assert mark_entry(opened("hoop")[1], "G1", "m R sin(q2) (g - Omega^2 R cos(q2))").code == "right"
    _, table, model = opened("prp")
    assert len(printed.regression(table.source)) == 2 * len(dyn.base_parameters(model))


@pytest.mark.parametrize("angle, radians", [("a + 1.57", 2.07), ("3.14/2", 1.57), ("a + 90", 0.5 + np.pi / 2)])
def test_a_stored_angle_opens_as_it_did_if_that_was_right_and_says_so(angle, radians):
    run = SCENE.play(table=f"planar;0, -1, 0;;R|{angle}|1|1|1", motion="hold", q1=0)
    assert_same(series(run, "tau"), np.cos(radians))
    assert ("radians" in run.notes[0]) == ("90" not in angle)


def test_a_long_table_is_traced_in_another_process(monkeypatch):
    monkeypatch.setattr("pages.server.bundles.trace", None)
    table = "planar;0, -g, 0;;R||1|1|1" + 6 * ";force|1|1, 0|0, g/6"
    script = 'run(1); assert.ok(Math.abs(read("angles", "q1") - 30) < 1e-3);'
    assert not play("mechanism", {"table": table}, script)["refusal"]


@pytest.mark.parametrize("force, verdict", [("q1^3", "is unstable"), ("-q1^3", "is stable")])
def test_a_rest_without_stiffness_is_judged_by_the_forces_near_it(force, verdict):
    run = SCENE.play(table=f"planar;;;P|||m||||||{force}", motion="modes", q1=0)
    assert verdict in run.notes[0]


def test_a_level_four_bar_has_one_neutral_equilibrium():
    table = GALLERY["four_bar"]["table"].replace("0, -g, 0", "")
    run = played("four_bar", table=table, motion="modes")
    assert "1 of 1 is neutral" in run.notes[0] and len(run.notes) == 1


def test_the_start_gets_no_verdict_if_there_is_no_equilibrium():
    run = SCENE.play(table="planar;;;P|||m||||||F", motion="modes", F=1)
    assert "No equilibrium" in run.notes[0] and run.panels[0][0].rows == ["None; the start"]


def test_a_block_under_half_its_friction_stays_and_the_equation_shows_what_holds_it():
    values = {"table": "planar;;;P|||m||||||F||block|0.2||f", "F": 1, "f": 2, "q1": 0.5}
    run = SCENE.play(**values)
    assert_same(series(run, "q"), 0.5, 1e-12)
    assert_same(curves(run)["forces", "friction1"], -1)
    script = """
        run(1, { held: "tip", pointer: [1, 0, 0] });
        run(2);
        const stopped = read("travels", "q1");
        run(10);
        assert.ok(stopped > 0.9 && read("travels", "q1") === stopped);
        assert.ok(Math.abs(read("forces", "friction1") + 1) < 1e-6);
    """
    ended = play("mechanism", values, script)
    assert not ended["refusal"] and ended["residual"] < 1e-6


def test_a_force_that_sticks_to_its_jump_is_named_in_a_clip_and_in_hands_on():
    values = {"table": "planar;;;P|||m||||||-sign(q1 + qd1)"}
    with pytest.raises(dyn.InputError, match="keeps switching"):
        SCENE.play(**values)
    assert "keeps switching" in play("mechanism", values, "run(3)")["refusal"]


@pytest.mark.parametrize("rows", ["P|||m||||||F cos(theta);R||l|m|l", "R||l|m|l;force|1|l, 0|F cos θ, F sin θ"])
def test_a_forces_direction_may_be_called_theta(rows):
    sliders = {each.name: each for each in SCENE.settings({"table": f"planar;0, -g, 0;;{rows}"}).controls}
    assert (sliders["theta"].unit, sliders["F"].unit) == ("rad", "N")


@pytest.mark.parametrize("name", ["kapitza", "ladder", "top", "four_bar", "own_pd", "hoop"])
def test_an_edit_leaves_the_other_sliders_alone(name):
    table = GALLERY[name]["table"]
    edited = table.replace("-g", "-g/6", 1) + ";force|1|0, 0, 0|0, 1, 0"
    before, after = (
        {each.name: (each.low, each.high, each.step, each.default) for each in controls if isinstance(each, Slider)}
        for controls in (SCENE.settings({"table": source}).controls for source in (table, edited))
    )
    assert before == after
