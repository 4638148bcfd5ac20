"""The joints and constraints page: its claims, its explanations of trouble, its formulas and its scripts."""

import numpy as np
import pytest
import sympy as sp
from scipy.interpolate import CubicSpline

import dynamics as dyn
from dynamics.analysis.symbolic_lagrange import dot
from dynamics.constraints.mechanism import forms
from dynamics.constraints.motion import simulate_constrained
from dynamics.constraints.multipliers import accelerate
from dynamics.equations import velocity_torque
from dynamics.integrators import sample_times
from dynamics.systems import linkages
from dynamics.systems.carriage import STOP_STIFFNESS, carriage, carriage_forces
from dynamics.systems.cartesian import cartesian_pendulum
from dynamics.systems.skate import skate
from dynamics.tracing import matrix, numeric
from pages.kit.context import Context
from pages.kit.drawing import Bar, Dot
from pages.kit.measures import measures
from pages.kit.text import Text
from pages.lessons.constraints import derivation as formulas
from pages.lessons.constraints.derivation import derivation
from pages.lessons.constraints.experiments import classified
from pages.lessons.constraints.linkages import four_bar_start
from pages.lessons.constraints.pendulums import cartesian_start
from pages.lessons.constraints.scene import SCENE
from pages.lessons.constraints.tabs import script
from tests.pages.drawn import assert_along, curves, named
from tests.support import REFERENCE, assert_close

REFUSALS = ("delta_out_of_reach", "dead_start")
CLAIMS = {
    "cone": lambda f: f["slips"] and abs(f["end"] - f["before_end"]) < 0.01 and abs(f["acceleration"] - 2.943) < 0.1,
    "universal": lambda f: (f["freedoms"], f["constraints"]) == (2, 4),
    "tension": lambda f: abs(f["greatest.tension.rod1"] / f["weight"] - 3) < 1e-3 and f["apart"] < 1e-8,
    "scaling": lambda f: (
        abs(f["before_least.multiplier.lambda1"] / f["least.multiplier.lambda1"] - 4) < 1e-6
        and abs(f["greatest.tension.rod1"] - f["before_greatest.tension.rod1"]) < 1e-6
    ),
    "drift": lambda f: (
        f["h"] == 4
        and f["greatest.drift.none"] > 0.1 > 10 * f["greatest.drift.baumgarte"] > 1e9 * f["greatest.drift.projection"]
    ),
    "count": lambda f: (f["counted"], f["freedoms"]) == (-2, 1) and f["turned"] > 360,
    "dead_point": lambda f: f["dead_point"] and f["last_torque"] > 100 * f["first_torque"] > 0,
    "skate": lambda f: f["final.place.across"] > 5 * f["descent"] and f["twist"] > 0,
    "wheel": lambda f: (
        abs(f["final.rolled.x"] - f["final.rolled.arc"]) < 1e-9 < f["final.rolled.x"] and f["twist"] == 0
    ),
}


def preset(name):
    return next(entry["values"] for entry in Text("constraints", "en").get("presets") if entry["id"] == name)


def test_the_page_opens_on_the_reference_four_bar():
    run, expected = SCENE.play(), REFERENCE["four_bar"]["constant_crank_speed"]
    assert_close(measures(run)["first_torque"], expected["torque"])
    for pin in "ABCD":
        assert_close([run.columns[f"F_{pin}{axis} (N)"][0] for axis in "xy"], expected[f"F_{pin}"])


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (preset("cannot_close"), "one link is 0.7 m"),
        (preset("dead_point"), "Dead point near 114°"),
        (preset("dead_centre"), "Dead centre"),
        (preset("overconstrained"), "4 equations of rank 3"),
        (preset("dead_point") | {"angle": 170}, "so it starts at"),
        ({"crank": 0.2, "coupler": 0.4, "rocker": 0.2, "drive": "torque", "torque": 1, "g": 0}, "all four links"),
        ({"mechanism": "slider_crank", "crank": 0.3, "coupler": 0.2, "angle": 0}, "Dead point near 4"),
        ({"mechanism": "double_pendulum", "correction": "none", "h": 10, "theta0": 150}, "comes apart"),
    ],
)
def test_trouble_is_explained(values, words):
    assert words in " ".join(SCENE.play(**values).notes)


def test_lengths_that_cannot_close_show_the_gap_that_is_left():
    assert measures(SCENE.play(**preset("cannot_close")))["least_gap"] == pytest.approx(0.15)


def test_the_straight_line_preset_draws_one():
    curve = next(s for s in SCENE.play(**preset("straight_line")).views[0].shapes if s.name == "coupler_curve").points
    flat = curve[curve[:, 1] < curve[:, 1].min() + 1e-3]
    assert np.ptp(flat[:, 0]) > 0.35


def test_a_dragged_bob_is_where_it_was_dropped():
    values = SCENE.settings({"mechanism": "double_pendulum", "theta0": 30}).values
    target = (0.5 + 0.6, -np.sqrt(0.75) + 0.8)
    values |= SCENE.pose(values, "bob2", target)
    assert_close(cartesian_start(values)[1][2:], target)


def test_each_kind_of_mechanism_is_named():
    kinds = {name: found[2] for name, found in classified().items()}
    assert kinds["delta"] == kinds["four_bar"] == ["actuated"]
    assert "overconstrained" in kinds["spatial"] and "overconstrained" in kinds["parallel"]
    assert (kinds["slanted"], kinds["double_pendulum"]) == (["structure"], ["underactuated"])
    assert (kinds["two_motors"], kinds["three_links"]) == (["overactuated"], ["redundant", "actuated"])


def engine(mechanism, q, v):
    c = forms(mechanism, 0, q, v)
    found = {"phi": c.phi, "phi_q": matrix(c.phi_q), "gamma": c.gamma, "lam": accelerate(mechanism, 0, q, v)[1]}
    return found | {"velocity": velocity_torque(mechanism.model, q, v)}


def assert_agrees(found, mechanism, symbols, q, v, numbers):
    numbers = numbers | dict(zip(symbols, q, strict=True)) | dict(zip(map(dot, symbols), v, strict=True))
    expected = numeric(engine, mechanism)(q, v)
    expected |= {"M": dyn.mass_matrix(mechanism.model, q), "G": dyn.gravity_torque(mechanism.model, q)}
    for name in expected.keys() & found.keys():
        assert_close(np.array(found[name].subs(numbers), float).ravel(), expected[name].ravel())
    return expected, numbers


def test_the_derivation_agrees_with_the_engine():
    f, rng = formulas, np.random.default_rng(0)
    q, v = 1.3 * np.array([np.sin(0.7), -np.cos(0.7)]), 2.6 * np.array([np.cos(0.7), np.sin(0.7)])
    rod = cartesian_pendulum([2], [1.3], squared=True)
    expected, numbers = assert_agrees(f.pendulum(), rod, (f.x, f.y), q, v, {f.m: 2, f.L: 1.3, f.g: 9.81})
    tension = f.pendulum()["tension"].subs(numbers | {f.theta: 0.7, dot(f.theta): 2})
    assert_close(float(tension), -2.6 * expected["lam"])

    sizes = {f.l1: 0.1, f.l2: 0.35, f.l3: 0.3, f.l0: 0.4, f.rho: 2, f.g: 9.81}
    expected, numbers = assert_agrees(f.four_bar(), linkages.four_bar(), f.ANGLES, *rng.normal(size=(2, 3)), sizes)
    assert_close(float(f.four_bar()["D"].subs(numbers)), np.linalg.det(np.vstack([expected["phi_q"], [1, 0, 0]])))

    assert_agrees({"phi_q": f.skate()["A"]}, skate(0.1), (f.x, f.y, f.theta), *rng.normal(size=(2, 3)), {})
    push = f.contact()["F"].subs({f.k: STOP_STIFFNESS, f.c: 0.5, f.delta: 0.02, dot(f.delta): 0.7})
    assert_close(float(push), numeric(carriage_forces, carriage(1.0, 0.0, 0.0, 0.0, 0.1, 0.5))(0.12, 0.7)["contact"])
    t, held = sp.Symbol("t"), f.drift()[1]
    assert sp.simplify(held.diff(t, 2) + 2 * f.alpha * held.diff(t) + f.alpha**2 * held) == 0


def test_every_step_of_the_derivation_has_formulas():
    text = Text("constraints", "en")
    found = derivation(Context(text, SCENE.settings({"spatial": True}).values, 0.0))
    assert list(found) == [step["id"] for step in text.get("derivation")]
    assert found["count"][0].numbers.endswith("= -2")


@pytest.mark.parametrize(
    "raw", [preset("dead_point"), {"drive": "torque"}, {"mechanism": "double_pendulum", "m2": 2, "L2": 0.7}]
)
def test_the_script_runs_as_the_engine_does(raw):
    values, ran = SCENE.settings(raw).values, {}
    source = script(values)
    assert "dynamics" not in source
    exec(source, ran)
    start = cartesian_start(values) if "mechanism" in raw else four_bar_start(values)
    motion = simulate_constrained(*start, sample_times(ran["duration"], 10))
    assert_close([ran["q"], ran["v"]], [motion.q[-1], motion.qd[-1]], 1e-5)
    assert_close(ran["lam"], motion.lam[-1], 1e-4)


def test_lengths_that_meet_grashofs_condition_with_equality_are_said_to():
    notes = SCENE.play(crank=0.1, coupler=0.6, rocker=0.4, ground=0.3).notes
    assert Text("constraints", "en")("notes.grashof_equal") in notes


def test_lengths_that_cannot_close_leave_the_other_mechanisms_scripts_alone():
    values = SCENE.settings(preset("cannot_close") | {"mechanism": "wheel"}).values
    assert "wheel(" in script(values)


def dots(view, field):
    return {getattr(dot, field): np.asarray(dot.at) for dot in view.shapes if isinstance(dot, Dot)}


def heading(degrees):
    return np.c_[np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]


def check_linkage(v, run):
    if "least_gap" in measures(run):
        lengths = v.crank, v.coupler, v.rocker, v.ground
        assert measures(run)["least_gap"] == pytest.approx(2 * max(lengths) - sum(lengths), abs=1e-9)
        return
    B = v.crank * heading(run.columns["crank angle (deg)"])
    C = B + v.coupler * heading(run.columns["coupler angle (deg)"])
    coupler = next(line for line in run.views[0].shapes if line.colour == "second" and isinstance(line, Bar))
    assert_close(coupler.points, np.stack([B, C], axis=1))
    gap = np.linalg.norm(C - (v.ground, 0), axis=1) - v.rocker if v.mechanism == "four_bar" else C[:, 1]
    assert_close(gap, 0, 1e-7)
    for pin, at, arrow in zip("ABCD", (0, B, C, (v.ground, 0)), named(run.views[0], "joint_force"), strict=False):
        force = np.column_stack([run.columns[f"F_{pin}{axis} (N)"] for axis in "xy"])
        assert_close(arrow.at - np.asarray(at), 0)
        assert_along(arrow.vector, force)
        assert_close(curves(run, "pin_forces", f"F_{pin}")[:, 0], np.linalg.norm(force, axis=1))


def check_pendulum(v, run):
    cartesian, joint = (dots(view, "handle") for view in run.views)
    assert_close(cartesian["bob1"], np.c_[run.columns["x1 (m)"], run.columns["y1 (m)"]])
    assert_close(joint["bob1"][0], v.L * heading(v.theta0 - 90)[0])
    assert_close(np.linalg.norm(joint["bob1"], axis=1), v.L)
    if v.correction == "accurate":  # for two seconds, before chaos parts them
        assert_close(cartesian["bob1"][:100], joint["bob1"][:100], 1e-5)
        by_multiplier, by_angles = curves(run, "tension", "rod1 joint1").T
        assert_close(by_multiplier[:100], by_angles[:100], 1e-4)
        assert_along(named(run.views[0], "rod_force")[0].vector, -by_multiplier[:, None] * cartesian["bob1"])


def check_swing(v, run):
    angle = curves(run, "swing_angle", "left")[:, 0]
    assert_close(angle[0], v.release)
    assert_close(dots(run.views[0], "handle")["bar"], v.L * heading(angle - 90), 1e-6)


def check_delta(v, run):
    centre = np.column_stack([run.columns[f"{axis} (m)"] for axis in "xyz"])
    assert_close(np.c_[np.hypot(*centre.T[:2]), centre[:, 2]] - (v.radius, -v.depth), 0, 1e-6)
    pairs = [line.points for line in run.views[0].shapes if np.shape(getattr(line, "points", 0))[1:] == (5, 3)]
    assert len(pairs) == 3
    for pair, arrow in zip(pairs, named(run.views[0], "rod_force"), strict=True):
        assert_close(np.linalg.norm(pair[:, 0] - pair[:, 1], axis=1), v.forearm, 1e-6)
        assert_close(np.cross(arrow.vector, pair[:, 0] - pair[:, 1]), 0, 1e-6)


def check_skate(v, run):
    (track,), (arrow,) = (named(run.views[0], name) for name in ("track", "ice_force"))
    assert_close(track.points, curves(run, "place", "across uphill"))
    assert_along(arrow.vector, curves(run, "grip", "lambda") * heading(run.columns["theta (deg)"] + 90))


def check_wheel(v, run):
    rolled = curves(run, "rolled", "x arc")
    assert_close(rolled - v.g * np.sin(np.radians(v.slope)) / 3 * run.t[:, None] ** 2, 0, 1e-7)  # a uniform disc
    (arrow,) = named(run.views[0], "ground_force")
    assert_close(arrow.at, rolled[:, :1] * heading(-v.slope))
    assert_along(arrow.vector, -v.g * v.slope * heading(-v.slope))


def check_joints(v, run):
    freedoms = {"fixed": 0, "revolute": 1, "prismatic": 1, "cylindrical": 2, "universal": 2, "spherical": 3, "free": 6}
    assert measures(run)["freedoms"] == freedoms.get(v.joint, sum(freedoms.values()))
    for arrow in named(run.views[0], "joint_force"):
        assert_along(arrow.vector, curves(run, "reaction_force", "x y z"))


def check_elements(v, run):
    x = curves(run, "place", "x")[:, 0]
    assert_close(dots(run.views[0], "handle")["carriage"][:, 0], x)
    drive = v.force * np.sin(2 * np.pi * v.frequency * run.t)
    assert_close(curves(run, "element_forces", "drive spring"), np.c_[drive, -v.k * x])
    assert_along(named(run.views[0], "spring")[0].vector, np.c_[-v.k * x, 0 * x])
    assert not curves(run, "contact_force", "contact")[x < v.gap].any()


def check_foot(v, run):
    x, Fx, Fy = (run.columns[name] for name in ("x (m)", "Fx (N)", "Fy (N)"))
    assert_close(Fy, v.body_mass * 9.81)
    assert (np.abs(Fx[:-1]) <= v.mu * Fy[:-1]).all() and measures(run)["slips"] == (run.t[-1] < 5)
    t = run.t[:-1]
    assert_close(v.body_mass * CubicSpline(t, x[:-1])(t, 2)[2:-2], Fx[2:-3], 0.01 * np.abs(Fx).max())
    moment = (v.height * Fx - x * Fy)[2:-3]
    pitch = CubicSpline(t, np.radians(run.columns["pitch (deg)"][:-1]))
    assert_close(v.body_mass * 0.35**2 * pitch(t, 2)[2:-2], moment, 0.01 * np.abs(moment).max())


CHECKS = dict.fromkeys(("four_bar", "slider_crank"), check_linkage)
CHECKS |= dict.fromkeys(("pendulum", "double_pendulum"), check_pendulum)
CHECKS |= {"swing": check_swing, "delta": check_delta, "skate": check_skate, "wheel": check_wheel}
CHECKS |= {"foot": check_foot, "joints": check_joints, "elements": check_elements}


def check_picture(v, run):
    CHECKS[v.mechanism](v, run)


def check_script(v, run, namespace, printed):
    if "least_gap" in measures(run):
        assert namespace["gap"] == pytest.approx(measures(run)["least_gap"], abs=1e-9)
    elif v.mechanism == "four_bar":
        crank = run.columns["crank angle (deg)"]
        at_the_end = np.interp(namespace["duration"], run.t[: len(crank)], crank)
        assert np.degrees(namespace["q"][0]) == pytest.approx(at_the_end, abs=0.3)
    elif "pendulum" in v.mechanism:
        bob = dots(run.views[1], "handle")["bob1"]
        assert_close(namespace["q"][:2], CubicSpline(run.t, bob)(namespace["duration"]), 5e-3)
    elif v.mechanism == "delta":
        assert np.abs(namespace["motion"].tau).max() == pytest.approx(measures(run)["peak_torque"], rel=0.02)
    else:
        motion = namespace["motion"]
        kinetic = np.interp(run.t[: len(run.balance.kinetic)], motion.t, motion.balance.kinetic)
        assert_close(kinetic[:-2], run.balance.kinetic[:-2], 0.02 * (1e-6 + kinetic.max()))


@pytest.mark.parametrize("mechanism", CHECKS)
def test_each_mechanisms_picture_and_script(mechanism):
    values, namespace = SCENE.settings({"mechanism": mechanism, "g": 7}).values, {}
    run = SCENE.play(mechanism=mechanism, g=7)
    check_picture(values, run)
    exec(script(values), namespace)
    check_script(values, run, namespace, "")
