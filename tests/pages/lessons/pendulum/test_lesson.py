"""The pendulum page: its walkthrough's claims, and its clips."""

import numpy as np
import pytest
from pytest import approx

import dynamics as dyn
from pages.kit.measures import measures
from pages.kit.text import Text
from pages.lessons.pendulum.scene import SCENE
from tests.pages.lessons.pendulum.picture import VARIED, check_picture, check_script, preset
from tests.pages.lessons.pendulum.test_hands_on import SOLUTIONS
from tests.pages.picture_support import (
    assert_same_angle,
    panel,
)
from tests.support import REFERENCE, assert_close

__all__ = ["SOLUTIONS", "check_picture", "check_script"]

CLAIMS = {
    "balance": lambda f: f["slowest_pole"] < 0 < f["unstable_pole"] and f["caught"] < 1,
    "matters": lambda f: f["small_period"] < f["period"] == approx(f["exact_period"]),
    "swing_up": lambda f: (
        (f["peak.torque.total"], f["least_gain"] / 2) == approx((4, 9.81)) and f["swings"] > 1 and f["caught"] < 6
    ),
    "lqr": lambda f: f["K_angle"] == approx(f["least_gain"], rel=1e-3) and f["before_K_angle"] > 30,
    "mass": lambda f: (
        f["period"] == approx(f["before_period"]) and f["first.mass.M11"] == approx(3 * f["before_first.mass.M11"])
    ),
    "length": lambda f: f["period"] == approx(2 * f["before_period"]),
    "amplitude": lambda f: f["period"] == approx(f["exact_period"]) and f["excess"] == approx(0.18034, abs=1e-5),
    "tension": lambda f: f["greatest.tension.tension"] == approx(3 * f["weight"], rel=1e-3),
    "damping": lambda f: f["second_peak"] / f["theta0"] == approx(f["kept"], rel=0.01) and f["kept"] < 0.7,
    "table": lambda f: (
        28 < abs(f["final.state.theta"]) < 29 and f["last_peak"] == approx(30) and f["greatest.drift.drift"] < 1e-12
    ),
    "euler": lambda f: f["peak.state.theta"] > 1.3 * f["theta0"] and f["energy_gain"] > 1,
    "rk4": lambda f: 1e-7 < f["greatest.drift.drift"] < 1e-6 and f["before_greatest.drift.drift"] < 1e-12,
}


def test_the_classic_preset_shows_the_reference_table():
    table = next(panel for slot in SCENE.play(**preset("classic")).panels for panel in slot if panel.name == "table")
    assert_close(table.values[0], [row[1] for row in REFERENCE["pendulum"]["trajectory"]["rows"]])


@pytest.mark.parametrize(
    ("values", "note"),
    [
        (preset("critical"), "Critical"),
        (preset("overdamped"), "Overdamped"),
        (preset("separatrix"), "Just enough"),
        (preset("over_the_top"), "Over the top"),
        (preset("large"), "slack"),
        ({"theta0": 180}, "Just enough"),
        ({"theta0": 0}, "at rest in equilibrium"),
        ({"theta0": 0, "c": 12}, "at rest in equilibrium"),
        ({"theta0": 30, "tau": 9.81 / 2}, "at rest in equilibrium"),
        ({"duration": 1}, "does not complete"),
        ({"c": 12, "tau": 10, "duration": 2}, "does not complete"),
        ({"control": "swing_up", "theta0": 0}, "at rest at the bottom"),
        ({"tau": 10, "m": 0.1, "L": 0.1}, "too fast"),
    ],
)
def test_the_note_says_what_is_going_on(values, note):
    assert note in SCENE.play(**values).notes[0]


@pytest.mark.parametrize(
    ("values", "period"),
    [
        ({"L": 4, "theta0": 30}, 4.082),
        ({"L": 4, "theta0": 330}, 4.082),
        ({"L": 1e-3, "m": 1e-3, "theta0": 30}, 0.06454),
        ({"L": 67, "m": 28, "theta0": 5, "duration": 300}, 16.43),
    ],
)
def test_a_pendulum_beyond_the_sliders_is_drawn_and_timed_truly(values, period):
    run = SCENE.play(**values)
    assert [measures(run)["period"], measures(run)["exact_period"]] == approx([period, period], rel=2e-4)
    check_picture(SCENE.settings(values).values, run)


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ({"L": 1e-3, "duration": 100}, "too_many_swings"),
        ({"method": "rk4", "h": 0.1, "duration": 30}, "too_many_steps"),
    ],
)
def test_too_long_a_run_is_refused(values, code):
    with pytest.raises(dyn.InputError) as refusal:
        SCENE.play(**values)
    assert refusal.value.code == code


def test_the_euler_step_shows_a_spiral_outside_the_true_orbit():
    step = next(step for step in Text("pendulum", "en").get("steps") if step["id"] == "euler")
    assert "phase" in step["show"]
    euler, true = panel(SCENE.play(**step["values"]), "phase").curves
    assert np.abs(true.x).max() == approx(30)
    assert np.abs(euler.x).max() > 45


def test_a_torque_that_only_lifts_the_bob_does_not_cut_the_run_short():
    run = SCENE.play(theta0=0, L=0.3, tau=1.5, c=4)
    assert run.t[-1] == 10
    assert measures(run)["final.state.theta"] == approx(np.degrees(np.arcsin(1.5 / (9.81 * 0.3))))


def test_the_ghost_follows_a_small_swing_with_damping_and_a_torque():
    true, ghost = SCENE.play(**VARIED | {"theta0": 0.5, "omega0": 0.01, "tau": 0.02}).panels[0][0].curves
    assert_close(ghost.y, true.y, 1e-4)


def test_dragging_puts_the_bob_under_the_pointer():
    assert SCENE.pose(SCENE.settings({}).values, "bob", (-1.0, 1.0)) == {"theta0": approx(-135), "omega0": 0}


@pytest.mark.parametrize(
    "start", [{"theta0": 3}, {"theta0": -150, "omega0": 9}, {"theta0": 170, "c": 0.3, "body": "rod"}]
)
def test_it_comes_upright_from_anywhere(start):
    run = SCENE.play(control="swing_up", duration=15, **start)
    assert_same_angle(run.columns["theta (deg)"][-1], 180, 1e-3)


def test_dear_control_approaches_twice_the_gravity_stiffness_and_the_reflected_pole():
    facts = [measures(SCENE.play(control="swing_up", Q_angle=1, R=R)) for R in (10, 100, 1_000_000)]
    gaps = [f["slowest_pole"] + f["unstable_pole"] for f in facts]
    assert gaps[0] > gaps[1] > gaps[2] == approx(0, abs=1e-3)
    assert facts[2]["K_angle"] == approx(facts[2]["least_gain"]) == approx(2 * 9.81)
