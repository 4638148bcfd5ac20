"""The robot page."""

import numpy as np
import pytest
import sympy as sp

import dynamics as dyn
from dynamics.kinematics import frames
from dynamics.robots.dh import Row, dh_frames
from dynamics.systems.cart_pole import cart_pole
from dynamics.urdf.reader import read_urdf
from pages.kit.context import Context
from pages.kit.controls import Slider
from pages.kit.scene import load_scene
from pages.kit.text import Text
from pages.lessons.robot import derivation as formulas
from pages.lessons.robot import experiments
from pages.lessons.robot.derivation import derivation
from pages.lessons.robot.scene import posed
from pages.lessons.robot.tabs import script
from pages.server import wire
from pages.server.export import run_csv
from tests.engine.urdf.urdf_samples import chain, joint, link, robot
from tests.pages.drawn import curves, named
from tests.support import assert_close, real_file

SCENE, TEXT = load_scene("robot"), Text("robot", "en")
TERMS = ("inertial", "velocity", "gravity", "damping", "friction")


def largest(facts, number):
    return max(TERMS, key=lambda term: facts[f"{term}{number}"])


def ratio(facts, name):
    return facts[name] / facts[f"before_{name}"]


CLAIMS = {
    "null_space": lambda f: f["nullity"] == 1 and f["tool_travel"] < 1e-4 and f["elbow_travel"] > 100,
    "slow": lambda f: largest(f, 2) == "gravity" and f["velocity_share2"] < 1,
    "base": lambda f: largest(f, 1) == "friction" and f["gravity1"] < 1e-9 and f["friction_share1"] > 80,
    "double": lambda f: np.allclose([ratio(f, f"{term}1") for term in ("inertial", "velocity", "damping")], [4, 4, 2]),
    "rotors": lambda f: 0.005 < ratio(f, "M4") < 0.02,
    "scara": lambda f: f["travel4"] > 0.09 and max(f["travel1"], f["travel2"], f["travel3"]) < 1e-9,
    "cart": lambda f: f["start1"] < 0 < f["start2"],
    "frames": lambda f: f["upper_arm_row"] == 3,
}


def play(data, **raw):
    """As the server would, for an uploaded file."""
    upload = read_urdf(data)
    values, controls, problems = SCENE.settings(raw, upload)
    assert not problems and all(control.describe(TEXT) for control in controls)
    assert all(control.parse(control.initial()) == control.initial() for control in controls)
    run = SCENE.run(values, TEXT)
    assert wire.encode(run, TEXT) and run.balance.error < 1e-6
    return run, [control for control in controls if isinstance(control, Slider) and control.name[0] == "q"]


def panel(run, name):
    return next(panel for slot in run.panels for panel in slot if panel.name == name)


@pytest.mark.parametrize(
    ("name", "joints"),
    [("panda", 8), ("baxter", 17), ("dfki_acrobot", 2), ("double_pendulum_solidworks", 2), ("crazyflie_cf2x", 0)],
)
def test_real_files_get_a_slider_for_each_joint_and_terms_that_add_up(name, joints):
    run, sliders = play(real_file(f"urdf/{name}.urdf").read_bytes(), payload=1)
    assert len(sliders) == joints
    for plot in run.panels[1]:
        curves = {curve.name: curve.y for curve in plot.curves}
        assert_close(sum(curves.get(term, 0) for term in TERMS), curves["total"])


def test_a_file_is_the_first_choice_and_the_built_in_robots_stay():
    upload = read_urdf(chain(2))
    assert SCENE.settings({}, upload).values.robot == "upload"
    assert SCENE.play("en", upload, robot="scara", motion="hold").facts["mass"] == pytest.approx(12.2)
    assert [problem.code for problem in SCENE.settings({"robot": "upload"}).problems] == ["robot_not_here"]


def test_a_massless_robot_shows_its_kinematics_and_does_not_fall():
    data = robot(link("a", None), link("b", None), link("c", None), joint("j", "a", "b"), joint("k", "b", "c", "fixed"))
    run, _ = play(data)
    assert "kinematics only" in run.notes[0] and run.facts["travel1"] == pytest.approx(np.pi / 4)
    assert play(data, motion="fall")[0].facts["travel1"] == 0


def test_a_joint_that_moves_no_mass_is_held_and_says_why():
    data = robot(link("a"), link("b"), link("c", None), joint("j", "a", "b"), joint("k", "b", "c"))
    assert "no mass" in play(data, motion="fall")[0].notes[0]


def test_a_floating_robot_is_held_by_its_weight_and_falls_freely():
    data = robot(link("a", 2), link("b", 1), joint("base", "world", "a", "floating"), joint("j", "a", "b"))
    held, sliders = play(data, motion="hold")
    assert len(sliders) == 1 and held.facts["torque6"] == pytest.approx(3 * 9.81)
    fall, _ = play(data, motion="fall")
    assert_close(fall.columns["qd.base vz (m/s)"], -9.81 * fall.t)


def test_a_long_chain_is_plotted_twenty_joints_at_a_time():
    run, sliders = play(chain(24), first=5, motion="hold")
    heat = panel(run, "mass")
    assert len(sliders) == 24 and heat.rows == [f"j{i} · {i}" for i in range(5, 25)]


def test_effort_limits_come_from_the_file():
    data = robot(
        link("a"), link("b", 2), joint("j", "a", "b", "prismatic", axis="0 0 1", more='<limit effort="9.81"/>')
    )
    run, _ = play(data, motion="hold")
    assert_close(panel(run, "load").curves[0].y, 200)
    assert "200% of its limit" in run.notes[0]


def test_names_from_a_file_never_start_a_csv_cell():
    run, _ = play(robot(link("a"), link("b"), joint("=1+1", "a", "b")), motion="hold")
    assert ",q.=1+1 (rad)," in run_csv(run).decode()


def test_the_outline_indents_branches_only():
    joints = joint("j1", "a", "b"), joint("j2", "b", "c"), joint("j3", "b", "d", more='<mimic joint="j2"/>')
    lines = experiments.outline(read_urdf(robot(*map(link, "abcd"), *joints)), TEXT).splitlines()
    assert [line[:4].strip() for line in lines] == ["a", "b", "├─ c", "└─ d"]
    assert lines[2].endswith("j2 (revolute, q2)") and lines[3].endswith("j3 (revolute, mimic)")


@pytest.mark.parametrize("modified", [False, True])
def test_the_printed_dh_transforms_are_the_engines(modified):
    row = Row(0.3, 0.5, 0.7, 1.1)
    printed = formulas.dh_transform(modified).xreplace(dict(zip(formulas.DH, row[:4], strict=True)))
    assert_close(np.array(printed, dtype=float), dh_frames([row], np.zeros(1), modified)[0])


def test_the_derived_cart_pole_is_the_engines():
    found, (q, qd), model = formulas.cart_pole_equations(), [[0.2, 0.9], [-0.4, 1.3]], cart_pole(2, 0.5, 1.2)
    M, C, G = sp.lambdify([formulas.CART_POLE, found.q, found.qd], [found.M, found.C, found.G])(
        [2, 0.5, 1.2, 9.81], q, qd
    )
    assert_close(M, dyn.mass_matrix(model, q))
    assert_close(C, dyn.coriolis_matrix(model, q, qd))
    assert_close(G[:, 0], dyn.gravity_torque(model, q))


def test_every_derivation_step_has_formulas():
    found = derivation(Context(TEXT, SCENE.settings({}).values, 0.0))
    assert list(found) == [step["id"] for step in TEXT.get("derivation")] and all(found.values())


def test_the_script_carries_the_payload_on_an_uploaded_robot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = real_file("urdf/ur5.urdf").read_bytes()
    (tmp_path / "robot.urdf").write_bytes(data)
    values, namespace = SCENE.settings({"payload": 3}, read_urdf(data)).values, {}
    exec(script(values), namespace)
    check_script(values, play(data, payload=3)[0], namespace, "")


def columns(run, prefix):
    return np.column_stack([column for name, column in run.columns.items() if name.startswith(f"{prefix}.")])


def check_script(v, run, namespace, printed):
    if v.motion == "move":
        assert_close(namespace["terms"]["total"], columns(run, "tau"), 1e-6)
    elif v.motion == "self":
        assert_close(namespace["swivel"].q, columns(run, "q"))
        assert run.facts["tool_travel"] < 0.01
    elif v.motion == "hold":
        assert_close(dyn.gravity_torque(namespace["model"], namespace["q"]), columns(run, "tau")[0], 1e-6)
    elif v.duration < 3:  # a longer fall is chaotic
        assert_close(namespace["fall"].q[-1], columns(run, "q")[-1], 1e-2)


def check_picture(v, run):
    robot, start = posed(v)
    q, qd, qdd = (columns(run, name) for name in ("q", "qd", "qdd"))
    assert_close(q[0], start)
    assert_close(panel(run, "mass").values, dyn.mass_matrix(robot.model, q))
    gravity = dyn.gravity_torque(robot.model, q)
    inertial = dyn.inverse_dynamics(robot.model, q, 0 * qd, qdd) - gravity
    for i in range(q.shape[1]):
        assert_close(curves(run, f"torque{i + 1}", "gravity inertial"), np.c_[gravity[:, i], inertial[:, i]], 1e-6)
    found = frames(robot.model, q)
    tool = found["origin"][:, robot.tool.body] + found["R"][:, robot.tool.body] @ robot.tool.grip
    assert_close(run.views[0].shapes[1].points, tool)
    skeleton = next(shape for shape in run.views[0].shapes if shape.colour == "structure" and hasattr(shape, "run"))
    for origin in found["origin"].swapaxes(0, 1):
        assert np.linalg.norm(skeleton.points - origin[:, None], axis=2).min(axis=1).max() < 1e-9
    for dots in named(run.views[0], "centres")[1:]:
        assert np.linalg.norm(dots.points[:, :, None] - found["com"][:, None], axis=3).min(axis=2).max() < 1e-9


def test_the_built_in_tree_has_uncoupled_arms_and_counts_its_battery():
    run = SCENE.play(robot="two_arms")
    M = next(panel.values for slot in run.panels for panel in slot if panel.name == "mass")
    assert not M[:, 1:3, 3:5].any() and M[:, 0, 1:].any()
    assert run.facts["mass"] == pytest.approx(8 + 3 + 2 * (2 + 1))
