"""The pendulum page."""

from types import SimpleNamespace

import control
import numpy as np
import pytest
from pytest import approx
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import CubicSpline
from scipy.linalg import expm
from scipy.special import ellipk

import dynamics as dyn
from dynamics.analysis.oscillation import exact_period
from dynamics.kinematics import frames
from dynamics.systems.pendulum import tension
from dynamics.tracing import numeric
from pages.kit.context import Context
from pages.kit.drawing import Arrow, Dot, Line, Trail
from pages.kit.measures import measures
from pages.kit.text import Text
from pages.lessons.pendulum import derivation
from pages.lessons.pendulum import tabs as lesson
from pages.lessons.pendulum.scene import SCENE
from pages.lessons.pendulum.swing import Swing
from tests.pages.hands_on import attempt, play
from tests.pages.pendulum_support import above_rest, assert_experiments_run, evaluated, run_script
from tests.pages.picture_support import (
    assert_curves,
    assert_in_sight,
    assert_same,
    assert_same_angle,
    assert_to_scale,
    curves,
    hand_force,
    panel,
    shapes,
    terms,
)
from tests.support import REFERENCE, assert_close

CLAIMS = {
    "balance": lambda f: f["slowest_pole"] < 0 < f["unstable_pole"] and f["caught"] < 1,
    "matters": lambda f: f["small_period"] < f["period"] == approx(f["exact_period"]),
    "swing_up": lambda f: (
        f["peak.torque.total"] <= 4 < f["least_gain"] / 2 == approx(9.81) and f["swings"] > 1 and f["caught"] < 6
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

VARIED = {"m": 1.7, "L": 0.8, "g": 3.7, "c": 0.3, "tau": 0.4, "theta0": -75, "omega0": 1.5, "duration": 3}


def closed_forms(v, run):
    """The textbook's quantities along the run's angles and angular velocities."""
    q = np.radians(run.columns["theta (deg)"])
    qd = run.columns["omega (rad/s)"]
    lc, M = (v.L / 2, v.m * v.L**2 / 3) if v.body == "rod" else (v.L, v.m * v.L**2)
    G = v.m * v.g * lc * np.sin(q)
    friction = v.c * M * qd
    force = hand_force(run)
    by_hand = v.L * (force[:, 0] * np.cos(q) + force[:, 1] * np.sin(q))
    return SimpleNamespace(
        q=q,
        qd=qd,
        qdd=(v.tau + by_hand - friction - G) / M,
        by_hand=by_hand,
        M=M,
        G=G,
        friction=friction,
        lc=lc,
        omega=np.sqrt(v.m * v.g * lc / M),
        T=M * qd**2 / 2,
        V=v.m * v.g * lc * (1 - np.cos(q)),
        N=v.m * (v.g * np.cos(q) + lc * qd**2) + force[:, 0] * np.sin(q) - force[:, 1] * np.cos(q),
        along=np.c_[np.sin(q), -np.cos(q)],
    )


def check_drawing(v, run, true):
    tip = v.L * true.along
    assert_same(shapes(run, Dot, handle="bob")[0].at, tip)
    assert_same(shapes(run, Trail)[0].points, tip)
    assert_same(shapes(run, Line, name="")[-1].points, np.stack([0 * tip, tip], axis=1))
    assert_in_sight(run, tip)
    (weight,) = shapes(run, Arrow, name="weight")
    (pull,) = shapes(run, Arrow, name="tension")
    assert_same(weight.at, true.lc * true.along)
    assert_same(pull.at, 0 if v.body == "rod" else tip)
    assert_to_scale((weight, [0, -v.m * v.g]), (pull, -true.N[:, None] * true.along))


def check_comparison(v, run, true):
    """The second pendulum, and the second curve of the phase portrait."""
    other = panel(run, "phase").curves[1]
    if other.name == "separatrix":
        assert_same(np.abs(other.y), 2 * true.omega * np.cos(np.radians(other.x) / 2))
    if v.live:
        return
    name = "small_angle" if v.method == "adaptive" else "accurate"
    assert (("angle", name) in curves(run)) == v.ghost
    if not v.ghost:
        return
    angle = curves(run)["angle", name]
    (bob,) = shapes(run, Dot, name=name)
    assert_same(bob.at, v.L * np.c_[np.sin(np.radians(angle)), -np.cos(np.radians(angle))])
    if v.method == "adaptive":
        A = np.array([[0, 1, 0], [-(true.omega**2), -v.c, v.tau / true.M], [0, 0, 0]])
        linear = [expm(A * t)[0] @ [true.q[0], v.omega0, 1] for t in run.t[::20]]
        assert_same_angle(angle[::20], np.degrees(linear), 1e-4)
    else:
        adaptive = SCENE.play(**v | {"method": "adaptive"})
        theta, speed = adaptive.columns.values()
        assert_same_angle(angle, CubicSpline(adaptive.t, theta)(run.t[: len(angle)]), 0.5)
        assert_same_angle(other.x, theta)
        assert_same(other.y, speed)


def check_swing_up(v, run):
    true = closed_forms(v, run)
    y = curves(run)
    assert_same_angle(y["angle", "from_top"], np.degrees(true.q) - 180)
    assert_same(y["energy", "energy"], true.T + true.V)
    assert_same(y["torque", "gravity"], true.G)
    assert np.abs(y["torque", "motors" if v.live else "total"]).max() <= v.limit + 1e-9

    A, B = np.array([[0, 1], [true.omega**2, -v.c]]), np.array([[0], [1 / true.M]])
    K, _, poles = control.lqr(A, B, np.diag([v.Q_angle, v.Q_velocity]), v.R)
    for shown, matrix in zip(terms(run.equations[1]), (A, B, K), strict=True):
        assert_same(shown[0], matrix, 1e-6)
    for curve, expected in zip(panel(run, "poles").curves, (np.linalg.eigvals(A), poles), strict=True):
        assert_same(np.sort_complex(curve.x + 1j * curve.y), np.sort_complex(expected), 1e-4)


def check_picture(v, run):
    if v.control == "swing_up":
        check_swing_up(v, run)
        return
    true = closed_forms(v, run)
    y = curves(run)
    check_drawing(v, run, true)
    check_comparison(v, run, true)

    assert_same_angle(y["angle", "theta"], np.degrees(true.q))
    assert_same_angle(panel(run, "phase").curves[0].x, np.degrees(true.q))
    expected = {
        ("phase", "state"): true.qd,
        ("energy", "kinetic"): true.T,
        ("energy", "potential"): true.V,
        ("energy", "energy"): true.T + true.V,
        ("mass", "M11"): true.M,
        ("tension", "tension"): true.N,
        ("torque", "inertial"): true.M * true.qdd,
        ("torque", "gravity"): true.G,
        ("torque", "friction"): true.friction,
        ("torque", "total"): v.tau,
        ("torque", "motors"): v.tau,
        ("torque", "hand"): true.by_hand,
        ("energy", "changes"): 0,
    }
    if ("angle", "envelope") in y:
        amplitude = np.hypot(true.q[0], (v.omega0 + v.c * true.q[0] / 2) / np.sqrt(true.omega**2 - v.c**2 / 4))
        expected["angle", "envelope"] = np.degrees(amplitude) * np.exp(-v.c * run.t / 2)
    compared = [(plot, name) for plot in ("angle", "phase") for name in ("small_angle", "accurate", "separatrix")]
    assert_curves(
        run,
        expected,
        [*compared, ("angle", "theta"), ("energy", "work"), ("energy", "losses"), ("energy", "hand_work"), "drift"],
    )

    sides = [true.M, true.qdd, 0, true.G, true.friction, v.tau, *([true.by_hand] if v.live else [])]
    for shown, side in zip(terms(run.equations[0]), sides, strict=True):
        assert_same(np.ravel(shown), side)
    readouts = {readout.name: readout.value for readout in run.readouts}
    assert readouts["small_period"] == approx(2 * np.pi / true.omega)
    if not v.live:
        check_whole_clip(v, run, true, readouts)


def check_whole_clip(v, run, true, readouts):
    y = curves(run)
    assert_same_angle(np.degrees(true.q[0]), v.theta0)
    assert true.qd[0] == v.omega0
    table = panel(run, "table")
    rows = [np.abs(run.t - float(heading.split()[0])).argmin() for heading in table.columns]
    assert_same_angle(table.values[0], np.degrees(true.q[rows]))

    work = y.get(("energy", "work"), 0)
    losses = y.get(("energy", "losses"), 0)
    if v.method == "adaptive":
        assert_same(work, v.tau * (true.q - true.q[0]))
        assert_same(losses, cumulative_trapezoid(true.friction * true.qd, run.t, initial=0), 0.05)
        assert y["drift", "drift"].max() < 1e-6
    else:
        residual = np.abs(true.T + true.V - true.T[0] - true.V[0] - work + losses)
        assert_same(y["drift", "drift"] * SCENE.play(**v | {"method": "adaptive"}).balance.scale, residual)

    assert_same(readouts["tension"], true.N)
    if not (v.tau or v.omega0) and abs(v.theta0) != 180:
        assert readouts["exact_period"] == approx(4 * ellipk(np.sin(true.q[0] / 2) ** 2) / true.omega)


def check_script(v, run, namespace, printed):
    """Fixed steps must be the very same. SciPy's adaptive method must be close.

    On the separatrix the top magnifies any error without limit, so there only the climb is compared.
    """
    if v.control == "swing_up":
        assert_same(namespace["K"], terms(run.equations[1])[2][0], 1e-6)
        true = closed_forms(v, run)
        assert_same(
            [namespace["motor"](*x) for x in zip(true.q, true.qd, strict=True)], curves(run)["torque", "total"], 1e-6
        )
        return
    if v.method == "adaptive":
        states = namespace["motion"](run.t).T
    else:
        states = np.array(namespace["states"])[np.round(run.t / namespace["h"]).astype(int)]
    true = closed_forms(v, run)
    on_separatrix = true.T[0] + true.V[0] == approx(namespace["energy"](np.pi, 0), rel=1e-6)
    rows = run.t < (8 / true.omega if on_separatrix else np.inf)
    assert_same(states[rows], np.c_[true.q, true.qd][rows], 1e-4 if v.method == "adaptive" else 1e-7)
    t, theta, speed, energy = np.loadtxt(printed.splitlines()[1:])[-1]
    q, qd = states[-1] if v.method == "adaptive" else namespace["states"][round(t / namespace["h"])]
    assert_same([theta, speed, energy], [np.degrees(q), qd, namespace["energy"](q, qd)], 1e-4)
    assert_same(namespace["energy"](true.q, true.qd), true.T + true.V)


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


def thrown(energy):
    """Drawn back, swung forward along its arc, and let go once the energy plot shows so many joules."""
    return f"""
        const onArc = (angle) => ({{ held: "bob", pointer: [Math.sin(angle), -Math.cos(angle), 0] }});
        run(1.5, onArc(-1.5));
        for (let t = 0; t < 1 && read("energy", "energy") < {energy}; t += 1 / 60) run(0.01, onArc(-1.5 + 16 * t * t));
        run(3);"""


SOLUTIONS = {
    "seconds": """
        for (let changes = 0; changes < 4; changes++) {
            run(6);
            const L = live().session.settings.values.L * (2 / readout("period")) ** 2;
            await set({ L: Number(L.toFixed(2)) });
        }""",
    "top": thrown(2 * 9.81),
    "settle": "await set({ c: 2 * Math.sqrt(9.81) }); restart(); run(3);",
}


def test_a_throw_that_is_too_hard_is_refused_by_name():
    ended = attempt("pendulum", "top", thrown(3 * 9.81))
    assert [name for name, holds in ended["conditions"].items() if not holds] == ["slow"]


def test_damping_that_is_switched_on_at_the_turning_point_is_not_a_release():
    assert not attempt("pendulum", "settle", "run(2.15); await set({ c: 6.26 }); run(3);")["solved"]


def test_a_thrown_bob_keeps_its_velocity_and_the_measured_period_belongs_to_its_time():
    script = """
        run(1, { held: "bob", pointer: [0.5, -0.87, 0] });
        run(0.1, { held: "bob", pointer: [-0.5, -0.87, 0] });
        const letGo = read("energy", "energy");
        assert.ok(read("energy", "kinetic") > 0.1);
        run(6);
        assert.ok(Math.abs(read("energy", "energy") - letGo) < 1e-7);
        assert.ok(readout("period") > 2);
        assert.equal(readout("period", live().session.runAt(1.5)), undefined);
    """
    play("pendulum", {"theta0": 0}, script)


@pytest.mark.parametrize(
    ("values", "note"),
    [
        ({"control": "swing_up"}, "Push it over"),
        ({"control": "swing_up", "limit": 0.5, "c": 2}, "not been balanced"),
        ({"control": "swing_up", "theta0": 0}, "at rest at the bottom"),
        (preset("overdamped"), "Overdamped"),
        (preset("over_the_top"), "Over the top"),
        (preset("large"), "slack"),
    ],
)
def test_hands_on_has_the_clips_notes(values, note):
    assert note in play("pendulum", values, "run(12)")["notes"][0]


@pytest.mark.parametrize(
    "start", [{"theta0": 3}, {"theta0": -150, "omega0": 9}, {"theta0": 170, "c": 0.3, "body": "rod"}]
)
def test_it_comes_upright_from_anywhere(start):
    run = SCENE.play(control="swing_up", duration=15, **start)
    assert_same_angle(run.columns["theta (deg)"][-1], 180, 1e-3)


def test_the_printed_control_formulas_are_the_engines():
    found = derivation.control_results(False)
    assert found["power"] == -derivation.k * derivation.E * derivation.dot(derivation.theta) ** 2
    known = derivation.numbers(SCENE.settings({"m": 2, "L": 0.7, "c": 0.3}).values)
    for name, matrix in zip("AB", dyn.linearize(dyn.pendulum(2, 0.7, 0.3), [np.pi]), strict=True):
        assert_close(np.array(found[name].subs(known), float), matrix)


def test_dear_control_approaches_twice_the_gravity_stiffness_and_the_reflected_pole():
    facts = [measures(SCENE.play(control="swing_up", Q_angle=1, R=R)) for R in (10, 100, 1_000_000)]
    gaps = [f["slowest_pole"] + f["unstable_pole"] for f in facts]
    assert gaps[0] > gaps[1] > gaps[2] == approx(0, abs=1e-3)
    assert facts[2]["K_angle"] == approx(facts[2]["least_gain"]) == approx(2 * 9.81)
