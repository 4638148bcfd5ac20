"""The pendulum's derivation, experiments and script."""

import numpy as np
import pytest

import dynamics as dyn
from dynamics.analysis.oscillation import exact_period
from dynamics.kinematics import frames
from dynamics.systems.pendulum import tension
from dynamics.tracing import numeric
from pages.kit.context import Context
from pages.kit.text import Text
from pages.lessons.pendulum import derivation
from pages.lessons.pendulum import tabs as lesson
from pages.lessons.pendulum.scene import SCENE
from pages.lessons.pendulum.swing import Swing
from tests.pages.lessons.pendulum.picture import VARIED
from tests.pages.pendulum_support import above_rest, assert_experiments_run, evaluated, run_script
from tests.support import assert_close


@pytest.mark.parametrize("body", ["point", "rod"])
def test_the_derivation_agrees_with_the_engine(body):
    v = SCENE.settings(VARIED | {"body": body}).values
    swing = Swing.of(v)
    found = derivation.results(body == "rod")
    q, qd = 0.9, -1.3
    qdd = dyn.forward_dynamics(swing.model, q, qd, v.tau)
    known = derivation.numbers(v) | {found["q"][0]: q, found["qd"][0]: qd, found["qdd"][0]: qdd[0]}
    known |= {derivation.theta0: q, derivation.omega_n: swing.omega}
    known |= dict(zip((derivation.x, derivation.y), frames(swing.model, [q])["com"][0], strict=False))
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
    assert derivation.derivation(context)["period"][-1].numbers.endswith(r"\infty\ \mathrm{s}")


@pytest.mark.parametrize("method", ["adaptive", "rk4", "semi_implicit", "euler"])
def test_the_script_uses_the_chosen_method(method):
    values = VARIED | {"method": method, "body": "rod"}
    script = run_script(lesson.script(SCENE.settings(values).values))
    theta, speed = SCENE.play(**values).columns.values()
    assert_close([script["q"], script["qd"]], [np.radians(theta[-1]), speed[-1]])


@pytest.mark.parametrize("values", [{"theta0": 0, "L": 0.1, "g": 25}, {"theta0": 180, "omega0": 10, "L": 3, "g": 0.5}])
def test_every_experiment_copes_with_an_extreme_pendulum(values):
    assert_experiments_run("pendulum", values)


def test_the_printed_control_formulas_are_the_engines():
    found = derivation.control_results(False)
    assert found["power"] == -derivation.k * derivation.E * derivation.dot(derivation.theta) ** 2
    known = derivation.numbers(SCENE.settings({"m": 2, "L": 0.7, "c": 0.3}).values)
    for name, matrix in zip("AB", dyn.linearize(dyn.pendulum(2, 0.7, 0.3), [np.pi]), strict=True):
        assert_close(np.array(found[name].subs(known), float), matrix)


def test_the_pinned_runs_of_the_experiments_are_what_their_texts_say():
    def runs(name):
        found = next(each for each in Text("pendulum", "en").get("experiments") if each["id"] == name)
        return [SCENE.settings(found["values"] | changes).values for changes in [{}, *found["compare"]]]

    assert_close([p.c / (2 * np.sqrt(p.g / p.L)) for p in runs("damping")[1:]], [0.3, 1, 3], 0.002)
    under, *_, over, _ = runs("separatrix")
    assert_close([p.omega0 / (2 * np.sqrt(p.g / p.L)) for p in (under, over)], [0.99, 1.01], 0.001)
    assert [np.abs(SCENE.play(**p).columns["theta (deg)"]).max() > 180 for p in (under, over)] == [False, True]
