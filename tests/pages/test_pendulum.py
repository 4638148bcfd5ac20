"""The pendulum page."""

import numpy as np
import pytest
from pytest import approx

import dynamics as dyn
from dynamics.kinematics import frames
from dynamics.oscillation import exact_period
from dynamics.systems.pendulum import tension
from dynamics.tracing import numeric
from pages.kit.context import Context
from pages.kit.text import Text
from pages.lessons import pendulum as lesson
from pages.lessons.pendulum import formulas
from pages.scenes._hanging import above_rest
from pages.scenes.pendulum import SCENE, Swing
from tests.pages.pendulum_support import assert_experiments_run, evaluated, run_script
from tests.support import REFERENCE, assert_close

CLAIMS = {
    "mass": lambda f: f["period"] == approx(f["before_period"]) and f["inertia"] == approx(3 * f["before_inertia"]),
    "length": lambda f: f["period"] == approx(2 * f["before_period"]),
    "amplitude": lambda f: f["period"] == approx(f["exact_period"]) and f["excess"] == approx(0.18034, abs=1e-5),
    "tension": lambda f: f["most_tension"] == approx(3 * f["weight"], rel=1e-3),
    "damping": lambda f: f["second_peak"] / f["theta0"] == approx(f["kept"], rel=0.01) and f["kept"] < 0.7,
    "table": lambda f: 28 < abs(f["final_angle"]) < 29 and f["last_peak"] == approx(30) and f["drift"] < 1e-12,
    "euler": lambda f: f["highest"] > 1.3 * f["theta0"] and f["energy_gain"] > 1,
    "rk4": lambda f: 1e-7 < f["drift"] < 1e-6 and f["before_drift"] < 1e-12,
}

VARIED = {"m": 1.7, "L": 0.8, "g": 3.7, "c": 0.3, "tau": 0.4, "theta0": -75, "omega0": 1.5, "duration": 3}


def preset(name):
    return next(entry["values"] for entry in Text("pendulum", "en").get("presets") if entry["id"] == name)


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
        ({"theta0": 0}, "no full swing"),
        ({"tau": 10, "m": 0.1, "L": 0.1}, "too fast"),
    ],
)
def test_the_note_says_what_is_going_on(values, note):
    assert note in SCENE.play(**values).notes[0]


def test_a_torque_that_only_lifts_the_bob_does_not_cut_the_run_short():
    run = SCENE.play(theta0=0, L=0.3, tau=1.5, c=4)
    assert run.t[-1] == 10
    assert run.facts["final_angle"] == approx(np.degrees(np.arcsin(1.5 / (9.81 * 0.3))))


def test_the_ghost_follows_a_small_swing_with_damping_and_a_torque():
    true, ghost = SCENE.play(**VARIED | {"theta0": 0.5, "omega0": 0.01, "tau": 0.02}).panels[0][0].curves
    assert_close(ghost.y, true.y, 1e-4)


def test_dragging_puts_the_bob_under_the_pointer():
    assert SCENE.pose(SCENE.settings({}).values, "bob", (-1.0, 1.0)) == {"theta0": approx(-135), "omega0": 0}


@pytest.mark.parametrize("body", ["point", "rod"])
def test_the_derivation_agrees_with_the_engine(body):
    v = SCENE.settings(VARIED | {"body": body}).values
    swing, found, (q, qd) = Swing.of(v), formulas.results(body == "rod"), (0.9, -1.3)
    qdd = dyn.forward_dynamics(swing.model, q, qd, v.tau)
    known = formulas.numbers(v) | {found["q"][0]: q, found["qd"][0]: qd, found["qdd"][0]: qdd[0]}
    known |= {formulas.theta0: q, formulas.omega_n: swing.omega}
    known |= dict(zip((formulas.x, formulas.y), frames(swing.model, [q])["com"][0], strict=False))
    books = above_rest(swing.model, dyn.simulate(swing.model, q, qd, 0.1).balance)
    expected = {
        "constraint": 0,
        "T": books.kinetic[0],
        "V": books.potential[0],
        "M": dyn.mass_matrix(swing.model, q),
        "C": 0,
        "G": dyn.gravity_torque(swing.model, q),
        "lagrange": evaluated(found["Q"], known),
        "acceleration": qdd,
        "linear": qdd + swing.omega**2 * (np.sin(q) - q),
        "tension": numeric(tension, swing.model)(q, qd, qdd),
        "omega_squared": swing.omega**2,
        "small_period": 2 * np.pi / swing.omega,
        "exact_period": exact_period(swing.omega, q),
    }
    for name, value in expected.items():
        assert_close(evaluated(found[name], known), np.squeeze(value))


def test_the_period_from_the_very_top_is_infinite():
    context = Context(Text("pendulum", "en"), SCENE.settings({"theta0": 180}).values, 0.0)
    assert lesson.derivation(context)["period"][-1].numbers.endswith(r"\infty")


@pytest.mark.parametrize("values", [preset("classic"), VARIED, VARIED | {"body": "rod"}])
def test_the_script_stands_alone_and_agrees_with_the_engine(values):
    script, run = run_script(lesson.script(SCENE.settings(values).values)), SCENE.play(**values)
    assert_close(script["states"][-1], [np.radians(run.facts["final_angle"]), run.columns["omega (rad/s)"][-1]])
    assert_close(script["energy"](*script["states"][-1]), run.panels[1][0].curves[2].y[-1])


@pytest.mark.parametrize("values", [{"theta0": 0, "L": 0.1, "g": 25}, {"theta0": 180, "omega0": 10, "L": 3, "g": 0.5}])
def test_every_experiment_copes_with_an_extreme_pendulum(values):
    assert_experiments_run("pendulum", values)
