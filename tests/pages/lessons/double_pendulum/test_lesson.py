"""The double pendulum page."""

from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from scipy.linalg import eigvals

import dynamics as dyn
from dynamics.analysis.oscillation import normal_modes
from dynamics.kinematics import frames
from pages.kit.drawing import Arrow, Bar, Dot, Line, Trail
from pages.kit.text import Text
from pages.lessons.double_pendulum import derivation
from pages.lessons.double_pendulum import tabs as lesson
from pages.lessons.double_pendulum.model import model_of
from pages.lessons.double_pendulum.scene import SCENE
from tests.pages.hands_on import attempt
from tests.pages.pendulum_support import above_rest, assert_experiments_run, evaluated, run_script
from tests.pages.picture_support import (
    assert_curves,
    assert_in_sight,
    assert_same,
    assert_same_angle,
    assert_to_scale,
    curves,
    hand_force,
    shapes,
    step_run,
    terms,
)
from tests.support import REFERENCE, assert_close


def upper_late():
    """The upper link's amplitude after the first third of the beats."""
    upper = step_run("double_pendulum", "beats").columns["theta1 (deg)"]
    return np.abs(upper[len(upper) // 3 :]).max()


CLAIMS = {
    "flip_map": lambda f: f["flip_time"] < 3,
    "freedoms": lambda f: f["freedoms"] == 2,
    "coupling": lambda f: f["upper_kick"] < 0 and f["lower_kick"] == approx(-f["first.mass.M12"] * f["upper_kick"]),
    "modes": lambda f: (f["period"], f["before_period"]) == approx((f["fast_period"], f["slow_period"]), rel=0.03),
    "beats": lambda f: f["upper_at_half_beat"] < 0.4 * f["theta1"] and upper_late() > 0.95 * f["theta1"],
    "twin": lambda f: (
        f["parting_time"] < 10 and f["greatest.separation.gap"] > 100 and f["before_greatest.separation.gap"] < 1
    ),
    "horizon": lambda f: 3 < f["parting_time"] - f["before_parting_time"] < 15,
    "coordinates": lambda f: (
        all(f[f"final.state.theta{i}"] == approx(f[f"before_final.state.theta{i}"]) for i in (1, 2))
        and f["peak.torque.coriolis"] > 1
        and max(f["peak.torque2.coriolis"], f["before_peak.torque.coriolis"], f["before_peak.torque2.coriolis"]) < 1e-9
    ),
}

VARIED = {"m1": 2, "m2": 0.5, "L1": 1.2, "L2": 0.7, "b": 0.1, "theta1": 40, "omega1": 1, "omega2": -2, "duration": 2}
every_form = pytest.mark.parametrize(("angles", "body"), list(product(("absolute", "relative"), ("point", "rod"))))


def torque_of_hand(v, run, theta):
    """JᵀF in absolute angles, from where the hand's arrow is drawn, its direction and the readout of its size."""
    force = hand_force(run)
    if not force.any():
        return 0 * theta
    (arrow,) = shapes(run, Arrow, name="hand")
    _, knee, tip = joints(v, theta)[0]
    at_tip = np.allclose(arrow.at, tip)
    assert at_tip or np.allclose(arrow.at, knee)
    across = np.c_[np.cos(theta[0]), np.sin(theta[0])]
    return (across @ force[0] * [v.L1, v.L2 * at_tip])[None]


def closed_forms(v, run):
    """Lagrange's equations in absolute angles θ along the run, then carried over to the chosen q, with θ = S q."""
    theta = np.radians([run.columns["theta1 (deg)"], run.columns["theta2 (deg)"]]).T
    omega = np.transpose([run.columns["omega1 (rad/s)"], run.columns["omega2 (rad/s)"]])
    share, spread = (1 / 2, 1 / 3) if v.body == "rod" else (1, 1)
    J1 = (spread * v.m1 + v.m2) * v.L1**2
    J2 = spread * v.m2 * v.L2**2
    J12 = share * v.m2 * v.L1 * v.L2
    W = v.g * np.array([(share * v.m1 + v.m2) * v.L1, share * v.m2 * v.L2])
    bend = theta[:, 1] - theta[:, 0]
    M = np.array([[[J1, J12 * cosine], [J12 * cosine, J2]] for cosine in np.cos(bend)])
    h = J12 * np.sin(bend)
    velocity = np.c_[-h * omega[:, 1] ** 2, h * omega[:, 0] ** 2]
    gravity = W * np.sin(theta)
    friction = v.b * omega @ [[2, -1], [-1, 1]]
    by_hand = torque_of_hand(v, run, theta)
    alpha = np.linalg.solve(M, (by_hand - velocity - gravity - friction)[..., None])[..., 0]

    S = np.array([[1, 0], [1, 1]]) if v.angles == "relative" else np.eye(2)
    q, qd, qdd = (x @ np.linalg.inv(S).T for x in (theta, omega, alpha))
    coriolis = np.outer(-2 * h * qd[:, 0] * qd[:, 1], [1, 0]) if v.angles == "relative" else 0 * q
    torques = {
        "inertial": np.einsum("nij,nj->ni", M, alpha) @ S,
        "coriolis": coriolis,
        "centrifugal": velocity @ S - coriolis,
        "gravity": gravity @ S,
        "friction": friction @ S,
    }
    return SimpleNamespace(
        theta=theta,
        omega=omega,
        q=q,
        qd=qd,
        qdd=qdd,
        M=S.T @ M @ S,
        torques=torques,
        by_hand=by_hand @ S,
        T=np.einsum("ni,nij,nj->n", omega, M, omega) / 2,
        V=(1 - np.cos(theta)) @ W,
        periods=2 * np.pi / np.sqrt(np.sort(eigvals(np.diag(W), [[J1, J12], [J12, J2]]).real)),
        share=share,
    )


def joints(v, theta):
    """The pivot, the knee and the tip: (N, 3, 2)."""
    links = np.stack([np.sin(theta), -np.cos(theta)], axis=-1) * [[v.L1], [v.L2]]
    return np.concatenate([0 * links[:, :1], links.cumsum(axis=1)], axis=1)


def check_drawing(v, run, true):
    points = joints(v, true.theta)
    upper, lower = shapes(run, Bar)
    assert_same(upper.points, points[:, :2])
    assert_same(lower.points, points[:, 1:])
    assert_same(shapes(run, Dot, handle="upper")[0].at, points[:, 1])
    assert_same(shapes(run, Dot, handle="lower")[0].at, points[:, 2])
    assert_same(shapes(run, Trail, name="")[0].points, points[:, 2])
    assert_in_sight(run, points)
    weights = shapes(run, Arrow, name="weight")
    assert len(weights) == (2 if v.forces else 0)
    if v.forces:
        assert_to_scale((weights[0], [0, -v.m1]), (weights[1], [0, -v.m2]))
        centres = points[:, :2] + true.share * np.diff(points, axis=1)
        assert_same(np.stack([weight.at for weight in weights], axis=1), centres)


def check_twin(v, run, true):
    """For its first half second, before chaos magnifies the integrator's errors, it is another plain release."""
    offset = 10.0**v.offset_power
    other = closed_forms(v, SCENE.play(**v | {"theta1": v.theta1 + offset, "twin": False}))
    early = run.t <= 0.5
    (links,) = shapes(run, Line, name="twin")
    assert_same(links.points[early], joints(v, other.theta)[early], 1e-4)
    assert_same(shapes(run, Dot, name="twin")[0].at, links.points[:, 2])
    apart = np.c_[other.theta - true.theta, (other.omega - true.omega) * np.sqrt(v.L1 / v.g)]
    gap = curves(run)["separation", "gap"]
    assert gap[0] == approx(offset, rel=1e-6)
    assert gap[early] == approx(np.degrees(np.linalg.norm(apart, axis=1))[early], rel=0.05, abs=0.05 * offset)


def check_picture(v, run):
    true = closed_forms(v, run)
    y = curves(run)
    if not v.live:
        assert_same([*np.degrees(true.theta[0]), *true.omega[0]], [v.theta1, v.theta2, v.omega1, v.omega2])
    check_drawing(v, run, true)
    if v.twin and not v.live:
        check_twin(v, run, true)

    readouts = {readout.name: readout.value for readout in run.readouts}
    for i, name in enumerate(("q1", "q2")):
        assert_same_angle([y["angle", name], readouts[name]], np.degrees(true.q[:, i]))
    if not v.twin and not v.live:
        assert_same([readouts["slow_period"], readouts["fast_period"]], true.periods)

    energy = true.T + true.V
    expected = {("energy", "kinetic"): true.T, ("energy", "potential"): true.V, ("energy", "energy"): energy}
    expected |= {("mass", f"M{i + 1}{j + 1}"): true.M[:, i, j] for i, j in [(0, 0), (0, 1), (1, 1)]}
    for i, plot in enumerate(("torque", "torque2")):
        expected |= {(plot, name): torque[:, i] for name, torque in true.torques.items()}
        expected |= {(plot, "total"): 0, (plot, "motors"): 0, (plot, "hand"): true.by_hand[:, i]}
    expected |= {("energy", "work"): 0, ("energy", "changes"): 0}
    assert_curves(run, expected, ["angle", "separation", ("energy", "losses"), ("energy", "hand_work")])
    first = run.balance.first_energy if v.live else energy[0]
    assert_same(energy + y.get(("energy", "losses"), 0) - y.get(("energy", "hand_work"), 0), first, 1e-6)

    sides = [true.M, true.qdd, true.torques["coriolis"] + true.torques["centrifugal"], true.torques["gravity"]]
    sides += [true.torques["friction"], 0, *([true.by_hand] if v.live else [])]
    for shown, side in zip(terms(run.equations[0]), sides, strict=True):
        assert_same(shown, side)


def check_script(v, run, namespace, printed):
    """The same equations all along the run, and the same motion until chaos has had time to part them."""
    true = closed_forms(v, run)
    states = np.c_[true.q, true.qd]
    assert_same([namespace["f"](0, x) for x in states[::10]], np.c_[true.qd, true.qdd][::10])
    early = run.t <= 1
    assert_same(namespace["motion"](run.t[early]).T, states[early], 1e-5)
    rows = np.loadtxt(printed.split("\n\n")[0].splitlines()[1:])
    assert_same(rows[0], [0, *np.degrees(true.q[0]), true.T[0] + true.V[0]], 1e-4)
    assert rows[-1, 0] == approx(run.t[-1], abs=0.01)
    assert ("copy" in namespace) == v.twin
    if v.twin:
        nudge = np.degrees(namespace["copy"](0) - states[0]) / 10.0**v.offset_power
        rounding = 1e-10 / 10.0**v.offset_power  # LSODA's interpolation does not pass exactly through its start
        assert_same(nudge, [1, -1 if v.angles == "relative" else 0, 0, 0], 1e-6 + rounding)


def test_the_opening_scene_is_the_reference_run():
    run = SCENE.play()
    for t, *state in REFERENCE["double_pendulum"]["chaotic"]["rows"]:
        row = np.array(list(run.columns.values()))[:, np.abs(run.t - t).argmin()]
        assert_close(np.r_[np.radians(row[:2]), row[2:]], state, 1e-6)


@every_form
def test_the_terms_on_the_stage_add_up_to_no_torque(angles, body):
    assert_close(SCENE.play(**VARIED, angles=angles, body=body).equations[0].parts[-1].value, 0)


@pytest.mark.parametrize(("name", "mode"), [("slow_mode", 0), ("fast_mode", 1)])
def test_a_mode_preset_keeps_its_shape(name, mode):
    values = next(entry["values"] for entry in Text("double_pendulum", "en").get("presets") if entry["id"] == name)
    theta1, theta2, *_ = SCENE.play(**values).columns.values()
    ratio = REFERENCE["double_pendulum"]["normal_modes"]["cases"][0]["th2_over_th1"][mode]
    assert np.abs(theta2 - ratio * theta1).max() < 0.06 * abs(values["theta2"])


@pytest.mark.parametrize("point", [(0.9, 0.4), (-0.2, -1.7), (0.0, 0.6), (5.0, 0.0), (0.0, 0.0)])
def test_the_lower_bob_follows_the_pointer_as_far_as_it_can(point):
    v = SCENE.settings(VARIED).values
    posed = SCENE.pose(v, "lower", point)
    tip = frames(model_of(v), np.radians([posed["theta1"], posed["theta2"]]))["com"][1, :2]
    distance = np.hypot(*point)
    assert_close(np.linalg.norm(tip - point), max(distance - 1.9, 0.5 - distance, 0))


@every_form
def test_the_derivation_agrees_with_the_engine(angles, body):
    v = SCENE.settings(VARIED | {"angles": angles, "body": body}).values
    model, found = model_of(v, angles), derivation.results(angles == "relative", body == "rod")
    q, qd = np.random.default_rng(0).normal(size=(2, 2)) * 2
    state = np.r_[q, qd, dyn.forward_dynamics(model, q, qd, [0, 0])]
    known = derivation.numbers(v) | dict(zip([*found["q"], *found["qd"], *found["qdd"]], state, strict=True))
    books, modes = above_rest(model, dyn.simulate(model, q, qd, 0.1).balance), normal_modes(model)
    expected = {
        "T": books.kinetic[0],
        "V": books.potential[0],
        "M": dyn.mass_matrix(model, q),
        "C": dyn.coriolis_matrix(model, q, qd),
        "G": dyn.gravity_torque(model, q),
        "lagrange": evaluated(found["Q"], known),
        "M0": modes.M,
        "K": modes.K,
    }
    for name, value in expected.items():
        assert_close(evaluated(found[name], known), value)
    assert_close([evaluated(r, known) for r in found["positions"]], frames(model, q)["com"][:, :2])


@every_form
def test_the_script_stands_alone_and_has_the_engines_terms(angles, body):
    v = SCENE.settings(VARIED | {"angles": angles, "body": body, "twin": False}).values
    script = run_script(lesson.script(v))
    model = model_of(v, angles)
    q, qd = np.array([[0.7, -1.9], [1.3, 0.4]])
    assert_close(script["M"](q), dyn.mass_matrix(model, q))
    assert_close(script["C"](q, qd), dyn.coriolis_matrix(model, q, qd))
    assert_close(script["G"](q), dyn.gravity_torque(model, q))


@every_form
def test_christoffels_formula_gives_the_c_that_is_shown(angles, body):
    found = derivation.results(angles == "relative", body == "rod")
    M, q, qd = found["M"], found["q"], found["qd"]
    known = derivation.numbers(SCENE.settings(VARIED).values) | dict(zip([*q, *qd], [0.7, -1.9, 1.3, 0.4], strict=True))
    for i, j in product(range(2), repeat=2):
        C = sum((M[i, j].diff(q[k]) + M[i, k].diff(q[j]) - M[j, k].diff(q[i])) * qd[k] for k in range(2)) / 2
        assert_close(evaluated(C, known), evaluated(found["C"][i, j], known))


@every_form
def test_the_picture_is_true_in_every_form_and_beyond_the_sliders(angles, body):
    values = VARIED | {"angles": angles, "body": body, "forces": True, "L1": 4, "m2": 20, "theta2": 200}
    check_picture(SCENE.settings(values).values, SCENE.play(**values))


def test_every_experiment_copes_with_a_pendulum_at_rest():
    app = assert_experiments_run("double_pendulum", {"theta1": 0, "theta2": 0, "m2": 0.1, "L1": 2, "g": 0.5})
    next(button for button in app.button if "2000" in button.label).click().run()
    assert any("no sign of chaos" in markdown.value for markdown in app.markdown)


def lifted(degrees):
    """The upper bob is raised along its arc in a second, held for another, and let go."""
    angle = f"{np.radians(degrees)} * Math.min(t, 1)"
    return f'run(2, (t) => ({{ held: "upper", pointer: [Math.sin({angle}), -Math.cos({angle}), 0] }})); run(10);'


SOLUTIONS = {
    "slow": "await set({ theta2: 14 }); run(5);",
    "fast": "await set({ theta2: -14 }); run(5);",
    "flip": lifted(80),
}


@pytest.mark.parametrize("degrees", [70, 75, 85])
def test_the_whip_cracks_from_anywhere_almost_level(degrees):
    assert attempt("double_pendulum", "flip", lifted(degrees))["solved"]


def test_a_mode_that_is_too_small_is_refused_by_name():
    ended = attempt("double_pendulum", "slow", "await set({ theta1: 2, theta2: 2.8 }); run(5);")
    assert ended["conditions"] == {"free": True, "small": False, "share": True}
