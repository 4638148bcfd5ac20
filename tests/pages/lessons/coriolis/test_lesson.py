"""The Coriolis page."""

import numpy as np
import pytest
import sympy as sp
from pytest import approx

import dynamics as dyn
from dynamics.analysis.rotating import CARRIER_INERTIA, bead_on_rod, turntable
from dynamics.control.trajectories import point_to_point, sample
from pages.kit.drawing import Arrow, Dot, Line, Trail
from pages.kit.for_tabs.arm import derived, link_values
from pages.kit.measures import measures
from pages.kit.text import LANGUAGES, Text
from pages.lessons.coriolis.derivation import I, derivations, m
from pages.lessons.coriolis.experiments import as_a_bead, largest_term
from pages.lessons.coriolis.model import PARTS, arm_of
from pages.lessons.coriolis.scene import SCENE
from pages.lessons.coriolis.tabs import script
from tests.pages.arm_support import (
    Textbook,
    assert_curves,
    assert_energies,
    assert_in_sight,
    assert_links,
    assert_mass,
    assert_near,
    assert_to_scale,
    left_of,
    plots,
    run_script,
    shapes,
    sides,
    table_of,
    unit,
)
from tests.pages.hands_on import attempt, frames
from tests.pages.lessons.coriolis.live_picture import check_frame
from tests.pages.picture_support import step_run
from tests.pages.sums import check_sums
from tests.support import assert_close

CLAIMS = {
    "power_law": lambda f: (
        f["peak.torque.product"] == approx(f["m2"] * f["l1"] * f["l2"] * f["qd1"] * f["qd2"], rel=1e-3)
    ),
    "shoulder": lambda f: (
        step_run("coriolis", "shoulder").columns["q2 (deg)"][15] < f["q2"] - 1
        and f["least.state.q2"] == approx(-f["q2"], abs=0.1)
    ),
    "elbow": lambda f: f["peak.elbow_torque.total"] < 1e-9 and f["peak.torque.total"] > 1,
    "both": lambda f: f["peak.elbow_torque.product"] < 1e-9 and f["peak.torque.product"] > 1,
    "double": lambda f: f["peak.torque.total"] == approx(4 * f["before_peak.torque.total"], rel=1e-3),
    "cancel": lambda f: (
        f["peak.torque.total"] < 1e-9 < f["peak.torque.product"]
        and f["peak.elbow_torque.total"] == approx(f["peak.elbow_torque.first_squared"])
    ),
    "coordinates": lambda f: (
        f["peak.torque.product"] > 1 and f["net_force"] == approx(f["m2"] * f["l1"] * f["qd1"] ** 2)
    ),
    "turntable": lambda f: (
        f["final.position.x"] > 0.5
        and f["aim"] == 90
        and f["greatest.energy.fixed_kinetic"] - f["least.energy.fixed_kinetic"] < 1e-8
    ),
    "bead": lambda f: (
        f["final.torque.total"]
        == approx(
            2 * f["m"] * f["Omega"] * np.sqrt(2 * f["final.frame_energy.relative"] / f["m"]) * f["final.distance.r"]
        )
        != 0
    ),
}

SYSTEMS = [{}, {"elbow": "free"}, {"system": "turntable", "x0": 0.4, "aim": 70}, {"system": "bead", "Omega": -2}]


def values(**raw):
    return SCENE.settings(raw).values


def turn(angle, vector):
    return np.cos(angle)[:, None] * vector + np.sin(angle)[:, None] * left_of(vector)


def check_arm(v, run):
    arm = Textbook(v.m1, v.m2, v.l1, v.l2, v.l1 / 2, v.l2 / 2, v.m1 * v.l1**2 / 12, v.m2 * v.l2**2 / 12)
    q = np.radians(np.c_[run.columns["q1 (deg)"], run.columns["q2 (deg)"]])
    qd = np.c_[np.full_like(run.t, v.qd1), run.columns["qd2 (rad/s)"]]
    M, split = arm.M(q), arm.velocity_terms(q, qd)
    steady = np.radians([v.q1, v.q2]) + np.outer(run.t, [v.qd1, v.qd2])
    held = 2 if v.elbow == "driven" else 1
    assert_near(q[:, :held], steady[:, :held])
    assert_near([q[0], qd[0]], [steady[0], [v.qd1, v.qd2]])
    qdd2 = -split["first_squared"][:, 1] / M[:, 1, 1] if v.elbow == "free" else 0 * run.t
    inertial = M[:, :, 1] * qdd2[:, None]

    (view,), curves = run.views, plots(run)
    elbow, tip, _, centre = arm.points(q)
    assert_links(view, arm, q)
    assert_near(shapes(view, Dot, handle="tip")[0].at, tip)
    assert_in_sight(view, elbow, tip)
    arrows = shapes(view, Arrow)
    w1, w2 = qd[:, :1], qd[:, 1:]
    forces = {"first_squared": w1**2 * centre, "second_squared": w2**2 * (centre - elbow)}
    forces["product"] = 2 * w1 * w2 * (centre - elbow)
    assert_to_scale([arrow.vector for arrow in arrows], [forces[arrow.name] for arrow in arrows])
    assert_near(np.mean([arrow.at for arrow in arrows], axis=0), centre)
    assert_energies(curves["energy"], *arm.energies(q, qd))
    assert_mass(curves["mass"], M)
    torques = split | {"total": inertial + sum(split.values())} | ({"inertial": inertial} if v.elbow == "free" else {})
    for joint, name in enumerate(("torque", "elbow_torque")):
        assert_curves(curves[name], {term: torque[:, joint] for term, torque in torques.items()})


def carried_path(v, t):
    """The position and the velocity in the rotating frame, in closed form."""
    if v.system == "bead":
        return v.r0 * np.c_[np.cosh(v.Omega * t), 0 * t], v.r0 * v.Omega * np.c_[np.sinh(v.Omega * t), 0 * t]
    start = np.array([v.x0, v.y0])
    velocity = v.throw * unit(np.radians(v.aim)) + v.Omega * left_of(start)
    r = turn(-v.Omega * t, start + np.outer(t, velocity))
    return r, turn(-v.Omega * t, velocity) - v.Omega * left_of(r)


def check_carried(v, run):
    (fixed, riding), curves = run.views, plots(run)
    angle = v.Omega * run.t
    r, r_dot = carried_path(v, run.t)
    radius = np.linalg.norm(r, axis=1)
    edge = 1.2 if v.system == "bead" else 1.5
    assert radius.max() < edge + 1e-7 and (run.t[-1] == 10 or radius[-1] == approx(edge))
    for view, path in ((fixed, turn(angle, r)), (riding, r)):
        assert_near(shapes(view, Dot, colour="body")[0].at, path)
        assert_near(shapes(view, Trail)[0].points, path)
        assert_in_sight(view, *(dot.at for dot in shapes(view, Dot)))
    turning = [line.R for line in shapes(fixed, Line) if line.R is not None]
    assert turning and all(line.R is None for line in shapes(riding, Line))
    for R in turning:
        assert_near(R, np.stack([unit(angle), left_of(unit(angle))], axis=-1))

    forces = {"coriolis": -2 * v.m * v.Omega * left_of(r_dot), "centrifugal": v.m * v.Omega**2 * r}
    arrows = [arrow for arrow in shapes(riding, Arrow) if arrow.name]
    assert [arrow.name for arrow in arrows] == (list(forces) if v.arrows else [])
    if arrows:
        assert_to_scale([arrow.vector for arrow in arrows], forces.values())
        assert_near([arrow.at for arrow in arrows], [r, r])
    assert_curves(curves["forces"], {name: np.linalg.norm(force, axis=1) for name, force in forces.items()})
    T = v.m * np.sum((r_dot + v.Omega * left_of(r)) ** 2, axis=1) / 2
    relative = v.m * np.sum(r_dot**2, axis=1) / 2
    U = -v.m * (v.Omega * radius) ** 2 / 2
    energies = {"fixed_kinetic": T, "relative": relative, "centrifugal_energy": U, "jacobi": relative[0] + U[0]}
    assert_curves(curves["frame_energy" if v.system == "bead" else "energy"], energies)
    assert_curves(curves["mass"], {"turning_inertia": 0.02 + v.m * radius**2})
    assert_curves(curves["position"], {"x": r[:, 0], "y": r[:, 1]})
    assert_curves(curves["distance"], {"r": radius})
    torque = 2 * v.m * v.Omega * np.sum(r * r_dot, axis=1)
    if v.system == "bead":
        assert_curves(curves["torque"], {"coriolis": torque, "total": torque})
        assert_energies(curves["energy"], T + 0.01 * v.Omega**2, 0 * T)
        assert_to_scale([shapes(fixed, Arrow)[0].vector], [turn(angle, -forces["coriolis"])])
        assert_to_scale([shapes(riding, Arrow, colour="constraint")[0].vector], [-forces["coriolis"]])
    else:
        assert_curves(curves["torque"], {"inertial": -torque, "coriolis": torque, "total": 0 * torque})
        assert_to_scale([shapes(riding, Dot, handle="aim")[0].at - r[0]], [r_dot[0]])
        assert_in_sight(riding, *(arrow.at + arrow.vector for arrow in shapes(riding, Arrow)))


def check_picture(v, run):
    if v.live:
        check_frame(v, run)
    elif v.system == "arm":
        check_arm(v, run)
    else:
        check_carried(v, run)
    for left, right in sides(run.equations[0]):
        assert_near(left, right)


def check_script(v, run, namespace, printed):
    motion = SCENE.system(v).clip().motion
    rows = table_of(printed)
    assert_near(rows[:, 0], run.t[::15], 1e-6)
    assert_near(rows[:, 1:], np.c_[motion.q, motion.tau][::15], 1e-6)


@pytest.mark.parametrize("raw", SYSTEMS)
def test_the_picture_and_the_script_are_true_for_each_system(raw, capsys):
    v, run = values(**raw), SCENE.play(**raw)
    check_picture(v, run)
    check_script(v, run, *run_script(script(v), capsys))


@pytest.mark.parametrize("raw", [{"throw": 2, "aim": -90}, {"throw": 30, "aim": 45, "x0": 1, "y0": 1, "Omega": 3}])
def test_a_hard_throw_outward_ends_at_the_edge_and_in_sight(raw):
    run = SCENE.play(system="turntable", **raw)
    check_picture(values(system="turntable", **raw), run)
    assert measures(run)["final.distance.r"] == approx(1.5) and "Slow the playback" in run.notes[-1]


def test_a_puck_cannot_start_off_the_table():
    with pytest.raises(dyn.InputError) as refusal:
        SCENE.play(system="turntable", x0=1.2)
    assert refusal.value.code == "off_the_table"


def test_the_turntable_step_does_not_draw_which_way_the_puck_will_curve():
    step = next(step for step in Text("coriolis", "en").get("steps") if step["id"] == "turntable")
    run = SCENE.play(**step["values"])
    assert [arrow.colour for arrow in shapes(run.views[1], Arrow)] == ["second"]  # the throw itself
    assert "distance" in step["show"] and not [slot for slot in run.panels if slot[0].name == "position"]


@pytest.mark.parametrize("travel", [5, 100])
def test_the_quoted_shares_of_the_velocity_terms_are_the_engines(travel):
    arm = dyn.two_link_arm(lc1=0.22, lc2=0.18, I1=0.05, I2=0.025, g=0)  # the arm page's
    start, change = np.radians([0, 60]), np.radians(travel)
    T = 15 / 8 * change / 0.4
    q, qd, qdd = sample(point_to_point(start, start + change, T), np.linspace(0, T, 200))
    velocity, total = (np.abs(dyn.inverse_dynamics(arm, q, qd, a)[:, 0]).max() for a in (0 * qdd, qdd))
    for lang in LANGUAGES:
        answer = next(q["answer"] for q in Text("coriolis", lang).get("questions") if q["id"] == "neglect")
        assert f" {velocity / total:.0%}" in answer


def test_christoffels_formula_gives_the_derived_matrix():
    found = derived()
    M, q, qd = found.M, found.q, found.qd

    def entry(i, j):
        return sum((M[i, j].diff(q[k]) + M[i, k].diff(q[j]) - M[j, k].diff(q[i])) * qd[k] / 2 for k in (0, 1))

    assert sp.expand(sp.Matrix(2, 2, entry) - found.C).is_zero_matrix


def test_it_opens_on_energy_mass_and_torque_with_an_arrow_for_each_term():
    slow, fast = (SCENE.play(qd1=speed, qd2=speed) for speed in (0.5, 1))
    assert [slot[0].name for slot in slow.panels][:3] == ["energy", "mass", "torque"]
    assert [arrow.name for arrow in shapes(slow.views[0], Arrow)] == list(PARTS)
    for short, long in zip(shapes(slow.views[0], Arrow), shapes(fast.views[0], Arrow), strict=True):
        assert_close(4 * short.vector[0], long.vector[0])


def test_the_puck_goes_straight_in_the_fixed_frame_only():
    fixed, riding = (shapes(view, Trail)[0].points for view in SCENE.play(system="turntable").views)
    assert_close(np.diff(fixed, 2, axis=0), 0)
    assert np.abs(np.diff(riding[::30], 2, axis=0)).max() > 0.01


def test_the_aim_lands_under_the_pointer():
    aimed = SCENE.pose(values(system="turntable"), "aim", (-0.8, 0.1))
    dots = shapes(SCENE.play(system="turntable", **aimed).views[1], Dot)
    assert_close(next(dot.at for dot in dots if dot.handle == "aim"), [-0.8, 0.1])


def test_the_product_dominates_while_the_speeds_are_within_a_factor_of_two():
    speeds = np.array([[1, 0.49], [1, -0.51], [1, 1.99], [-1, 2.01]])
    winners = [list(PARTS)[i] for i in largest_term(values(m2=4, l1=0.3), speeds)]
    assert winners == ["first_squared", "product", "product", "second_squared"]


def test_the_beads_torque_is_the_arms_product_term():
    bead, arm = as_a_bead(values(qd1=-1.3, l2=0.7))
    assert np.abs(arm).max() > 1
    assert_close(bead, arm)


def test_the_derived_formulas_are_the_engines():
    numbers = {m: 0.7, I: CARRIER_INERTIA} | link_values(arm_of(values()), 0.4)
    for name, model in (("turntable", turntable(0.7)), ("bead", bead_on_rod(0.7)), ("absolute", arm_of(values()))):
        found, state = derivations()[name], np.random.default_rng(2).normal(size=(3, model.nv))
        now = dict(zip([*found.q, *found.qd, *found.qdd], state.ravel(), strict=True))
        by_hand = np.array(sp.Matrix(found.lagrange).xreplace(numbers | now), dtype=float).ravel()
        A = np.array([[1, 0], [-1, 1]]) if name == "absolute" else np.eye(model.nv)
        engine = A.T @ dyn.inverse_dynamics(model, *(state @ A.T))
        first = name == "turntable"  # the table's own inertia is left out of its derivation
        assert_close(by_hand[first:], engine[first:])


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("system", ["arm", "turntable", "bead"])
def test_energy_mass_and_torque_can_be_shown_side_by_side(system, live):
    p = (SCENE.hands_on() if live else SCENE).settings({"system": system}).values
    run = next(frames("coriolis", p, [{}])) if live else SCENE.run(p, Text("coriolis", "en"))
    slot_of = {panel.name: i for i, slot in enumerate(run.panels) for panel in slot}
    assert len({slot_of[name] for name in ("energy", "mass", "torque")}) == 3


@pytest.mark.parametrize(
    ("system", "handle"), [("arm", "tip"), ("turntable", "puck_outside"), ("bead", "puck_outside")]
)
def test_the_hands_arrow_points_toward_the_pointer(system, handle):
    p = SCENE.hands_on().settings({"system": system, "qd1": 0, "qd2": 0, "Omega": 0, "throw": 0}).values
    (run,) = frames("coriolis", p, [{"held": handle, "pointer": [0.6, -0.4, 0]}])
    check_picture(p, run)
    check_sums(run)
    (arrow,) = shapes(run.views[0], Arrow, name="hand")
    assert arrow.vector[0] @ ([0.6, -0.4] - arrow.at[0]) > 0


def test_a_clip_has_no_damping_whatever_hands_on_was_set_to():
    assert values(b=0.3).b == 0 and SCENE.hands_on().settings({}).values.b == 0.02


def swung(period):
    angle = f"2 * Math.PI * t / {period}"
    return f'run(15, (t) => ({{ held: "elbow", pointer: [0.5 * Math.cos({angle}), 0.5 * Math.sin({angle}), 0] }}));'


def thrown(aim):
    return f'await set({{ aim: {aim} }}); run(0.01, {{ pressed: "throw" }}); run(5);'


SOLUTIONS = {"straighten": swung(2), "ring": thrown(145), "boomerang": thrown(150)}


@pytest.mark.parametrize(
    ("challenge", "script"),
    [("straighten", swung(1.5)), ("straighten", swung(3))]
    + [("ring", thrown(aim)) for aim in (142, 148)]
    + [("boomerang", thrown(aim)) for aim in (146, 154)],
)
def test_a_hint_need_only_be_followed_roughly(challenge, script):
    assert attempt("coriolis", challenge, script)["solved"]


def test_a_thrower_who_walks_to_the_puck_has_not_caught_it():
    script = "await set({ Omega: 0, throw: 0.5 }); restart(); run(2); await set({ y0: 0 }); run(0.1);"
    ended = attempt("coriolis", "boomerang", script)
    assert ended["conditions"] == {"thrown": False, "away": True, "back": True} and not ended["solved"]
