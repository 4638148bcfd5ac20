"""The identification page: its lessons are true, and its formulas and script agree with the engine."""

import csv
import io

import numpy as np
import pytest
import sympy as sp

from dynamics import InputError, inverse_dynamics
from dynamics.analysis.symbolic_lagrange import dot
from dynamics.identification.identifiability import base_rows
from dynamics.identification.regressor import parameter_names, regressor_rows
from dynamics.kinematics import frames
from pages.kit.context import Context
from pages.kit.measures import measures
from pages.kit.text import Text
from pages.lessons.identification import derivation
from pages.lessons.identification.model import study
from pages.lessons.identification.scene import SCENE
from pages.lessons.identification.subjects import ARM, built_in, chosen, from_urdf
from pages.lessons.identification.tabs import script
from pages.server import wire
from pages.server.export import run_csv
from tests.pages.drawn import curves
from tests.support import assert_close, real_file

REFUSALS = ("no_excitation", "too_few_samples")
CLAIMS = {
    "twins": lambda f: f["gap"] < 1e-12 and f["mass_b"] > f["mass_a"] and f["last_b"] > 1.5 * f["last_a"],
    "count": lambda f: (f["standard"], f["planar"], f["count"]) == (20, 8, 6),
    "horizontal": lambda f: f["count"] == 4,
    "timid": lambda f: f["test_miss"] > 10 * f["fit_miss"] and f["fit_miss"] < 3 and f["distance"] > 0,
    "samples": lambda f: 0.43 < f["width"] / f["before_width"] < 0.57,
    "weights": lambda f: f["last_margin"] < 0.5 * f["before_last_margin"] and f["margin"] > 0.8 * f["before_margin"],
    "optimised": lambda f: f["before_width"] > 2.5 * f["width"] and f["before_condition"] > 5 * f["condition"],
    "bias": lambda f: (
        abs(f["test_miss"] / f["before_test_miss"] - 1) < 0.1 and f["worst"] > 1.5 * f["before_worst"] > 3
    ),
}


def values(**raw):
    return SCENE.settings(raw).values


def test_the_derived_regressor_is_the_engines():
    model, states = built_in("two_link").model, np.random.default_rng(0).normal(size=(3, 2))
    symbols = [
        *derivation.Q,
        *map(dot, derivation.Q),
        *(dot(dot(q)) for q in derivation.Q),
        derivation.L1,
        derivation.G,
    ]
    derived = sp.lambdify(symbols, derivation.derived().Y)(*states.ravel(), ARM["l1"], 9.81)
    columns = [parameter_names(model).index(name) for name in derivation.NAMES]
    assert_close(derived, regressor_rows(model, *states)[:, columns])
    assert (
        r"\mathrm{ZZ}_1 + l_{1}^{2}\,\mathrm{M}_2"
        in derivation.derivation(Context(Text("identification", "en"), values(), 0.0))["base"][2].symbols
    )


@pytest.mark.parametrize("raw", [{}, {"plane": "horizontal", "move": "optimised", "noise": 3, "rate": 120, "seed": 7}])
def test_the_script_stands_alone_and_agrees_with_the_stage(raw, capsys):
    source, scope, found = script(values(**raw)), {}, study(values(**raw))
    exec(source, scope)
    assert "dynamics" not in source and "ZZ2" in capsys.readouterr().out
    assert_close(scope["Y"], base_rows(found.subject.model, found.base, *found.move.sample(found.t)), 1e-3)
    estimate = found.trial.estimate  # which had to find the noise levels that the script is given
    assert (np.abs(scope["estimate"] - estimate.values) < 0.1 * estimate.margins).all()
    np.testing.assert_allclose(scope["margin"], estimate.margins, rtol=0.15)


def test_fitting_friction_removes_its_bias():
    left_out, fitted = (
        measures(SCENE.play(friction=20, noise=3, rate=200, duration=10, fit_friction=x)) for x in (0, 1)
    )
    assert left_out["worst"] > 3 and left_out["test_miss"] > 15
    assert fitted["worst"] < 2 and fitted["test_miss"] < 1


def test_impossible_estimates_are_flagged():
    assert SCENE.play(move="sine", excitation=30).notes == [Text("identification", "en")("notes.impossible")]
    assert SCENE.play().notes == [Text("identification", "en")("notes.key")]


@pytest.mark.parametrize(("robot", "count"), [("scara", 8), ("six_axis", 36)])
def test_other_robots_have_twins_too(robot, count):
    facts = measures(SCENE.play(view="twins", robot=robot))
    assert facts["count"] == count and facts["gap"] < 1e-11 and facts["mass_a"] != facts["mass_b"]


@pytest.mark.parametrize("name", ["panda", "cartpole"])
def test_an_uploaded_robot_takes_the_stage(name):
    subject = from_urdf(real_file(f"urdf/{name}.urdf").read_bytes())
    fit, twins = (SCENE.play("en", subject, view=view) for view in ("fit", "twins"))
    assert all(wire.encode(run, Text("identification", "en")) for run in (fit, twins))
    assert (
        measures(fit)["count"] == len(subject.base())
        and measures(fit)["test_miss"] < 10
        and measures(twins)["gap"] < 1e-9
    )


def test_a_robot_without_joints_is_refused():
    with pytest.raises(InputError, match="at least one joint"):
        from_urdf(real_file("urdf/crazyflie_cf2x.urdf").read_bytes())


def check_picture(v, run):
    subject = chosen(v)
    move = study(v).move if v.view == "fit" else subject.move(v.move).scaled(0.8)
    q, qd, qdd = move.sample(run.t)
    sticks = [shape for shape in run.views[0].shapes if hasattr(shape, "points")][-1].points
    assert_close(sticks[:, 1:-1], frames(subject.model, q)["origin"][..., : sticks.shape[-1]])
    if v.robot == "two_link":
        angles = np.cumsum(q, axis=1)
        assert_close(sticks[:, -1], np.c_[np.cos(angles) @ [0.5, 0.4], np.sin(angles) @ [0.5, 0.4]])
    for j, mark in enumerate(["", "2"]):
        if v.view == "twins":
            tau = inverse_dynamics(subject.model, q, qd, qdd)[:, [j]]
            assert_close(curves(run, f"torque{mark}", "robot_a robot_b") - tau, 0)
        else:
            found = study(v)
            tau = inverse_dynamics(found.robot, *subject.move("test").sample(run.t))
            assert_close(curves(run, f"test{mark}", "true")[:, 0], tau[:, j])
            fitted = base_rows(subject.model, found.base, q, qd, qdd) @ found.trial.estimate.values
            assert_close(curves(run, f"torque{mark}", "fitted")[:, 0], fitted[:, j])


def check_script(v, run, namespace, printed):
    if v.view == "twins":
        assert namespace["gap"] < 1e-9
        assert_close(namespace["masses"][1] - namespace["masses"][0], measures(run)["mass_b"] - measures(run)["mass_a"])
    else:
        estimate = study(v).trial.estimate
        assert (np.abs(namespace["estimate"] - estimate.values) < 0.2 * estimate.margins).all()
        assert namespace["margin"][0] == pytest.approx(measures(run)["margin"], rel=0.2)


def test_the_csv_has_every_measured_torque():
    raw = {"rate": 200}
    rows = list(csv.DictReader(io.StringIO(run_csv(SCENE.play(**raw)).decode("utf-8-sig"))))
    measured = [[float(row[f"measured.tau{joint} (N·m)"]) for joint in (1, 2)] for row in rows]
    assert_close(measured, study(SCENE.settings(raw).values).trial.measured)
