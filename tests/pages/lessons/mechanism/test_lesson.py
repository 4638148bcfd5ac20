"""The mechanism page: its picture, its script, its written equations and its marking."""

import re

import numpy as np
import pytest
import sympy as sp

import dynamics as dyn
from dynamics.builder.equations import equations_of
from pages.kit.drawing import Arrow, Dot, Trail
from pages.kit.text import Text
from pages.lessons.mechanism.bodies import skeleton_of
from pages.lessons.mechanism.controls import table_of, task_of
from pages.lessons.mechanism.model import handles_of, model_of
from pages.lessons.mechanism.plots import torque_name
from pages.lessons.mechanism.scene import SCENE
from tests.pages.hands_on import play
from tests.pages.picture_support import assert_same, curves, hand_force, shapes

REFUSALS = ("moves_no_mass", "singular_joint", "loop_cannot_close", "dead_start", "too_fast_for_live", "work_limit")
PRESETS = Text("mechanism", "en").get("presets")
GALLERY = {preset["id"]: preset["values"] for preset in PRESETS}
PROBLEMS = [preset["id"] for preset in PRESETS if "notice" in preset]


def series(run, stem):
    return np.transpose([x for name, x in run.columns.items() if re.fullmatch(rf"{stem}\d \(SI\)", name)])


def torque_of_hand(v, run, q):
    """JᵀF, with J from how the held handle moves when each joint is nudged."""
    force = hand_force(run)
    if not force.any():
        return 0 * q
    (arrow,) = shapes(run, Arrow, name="hand")
    model = model_of(v)

    def place(body, point, q):
        return skeleton_of(v, model, q, run.t).place(body, point)[0]

    torques = []
    for body, point in handles_of(v, model).values():
        if np.allclose(place(body, point, q), arrow.at):
            J = [(place(body, point, q + h) - place(body, point, q - h)) / 2e-6 for h in 1e-6 * np.eye(model.nv)]
            torques.append(np.array(J) @ force[0])
    drawn = [curves(run)[torque_name(i), "hand"][0] for i in range(model.nv)]
    nearest = min(torques, key=lambda torque: np.abs(torque - drawn).max())  # two handles may be in one place
    assert_same(drawn, nearest, 1e-6)
    return nearest


def assert_moves_so(model, run, tau):
    q, qd, qdd = (series(run, stem) for stem in ("q", "qd", "qdd"))
    if model.loops:
        assert_same(dyn.forward_dynamics(model, q, qd, tau, run.t), qdd, 1e-6)
    else:
        assert_same(dyn.inverse_dynamics(model, q, qd, qdd, run.t), tau, 1e-6)


def check_picture(v, run):
    model, table = model_of(v), table_of(v)
    q, tau = series(run, "q"), series(run, "tau")
    assert_moves_so(model, run, tau + torque_of_hand(v, run, q))
    d = 2 if table.form == "planar" else 3
    tip = dyn.forward_kinematics(model, q, point=[part.value(v) for part in table.tip], t=run.t)
    assert_same(shapes(run, Trail)[0].points, tip[:, :d, 3])
    massive = [(i, link) for i, link in enumerate(table.description.links) if link.mass.value(v) > 0]
    for dot, (i, link) in zip(shapes(run, Dot, name="centre"), massive, strict=True):
        assert_same(dot.at, dyn.forward_kinematics(model, q, i, [part.value(v) for part in link.com], run.t)[:, :d, 3])
    drawn = curves(run)
    if task_of(v) in ("release", "move") and model.nv <= 3:
        assert_same(drawn["mass", "M11"], dyn.mass_matrix(model, q, run.t)[:, 0, 0])
    if task_of(v) not in ("hold", "state"):
        G = drawn["torque", "gravity"] + drawn.get(("torque", "carried"), 0)
        assert_same(G, dyn.gravity_torque(model, q, run.t)[:, 0])


def check_script(v, run, namespace, printed):
    tau = series(run, "tau")
    assert_moves_so(namespace["model"], run, tau)
    if task_of(v) == "state":
        assert_same(namespace["tau"], tau[0])


def opened(name, **changes):
    v = SCENE.settings(GALLERY[name] | changes).values
    return v, table_of(v), model_of(v)


def test_reversing_an_axis_changes_the_signs_that_it_should():
    _, table, _ = opened("two_r")
    _, other, _ = opened("two_r", table=GALLERY["two_r"]["table"].replace(";R||l2", ";-R||l2"))
    before, after = equations_of(table.source), equations_of(other.source)
    assert after.M[0, 0] == before.M[0, 0] and sp.expand(after.M[0, 1] + before.M[0, 1]) == 0


def test_eight_joints_play_and_their_formulas_are_declined():
    rows = [f"R|t{i}|d{i}|a{i}|b{i}|m{i}|x{i}, y{i}, z{i}|I{i}" for i in range(1, 9)]
    v = SCENE.settings({"table": ";".join(["standard", "0, 0, -g", "", *rows]), "duration": 1}).values
    assert SCENE.run(v, Text("mechanism", "en")).balance.error < 1e-6
    with pytest.raises(dyn.InputError, match="too long"):
        equations_of(v.table)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("planar;;;R||1|1|1;R||1", "Joint 2"),
        ("planar;;;P;P|||1", "singular"),
        ("planar;;;R||1|1/(a-a)|1", "1/(a-a)"),
        ("planar;;;R||1|lang|1", "lang"),
        ("planar;;;P|||1|||||||q2;P|||1|||||||q1;P|||1", "circular: q1 → q2 → q1"),
        ("planar;;;R||1|1|1;R||1|1|1;pin|2|1, 0|0|3, 0", "cannot close"),
        ("planar;;;R||1|1|1;R||1|1|1;pin|2|1, 0|5", "from 1 to 2"),
        ("planar;;;R||1|1|1||||||t", "Leave one"),
        ("planar;;;P|||1||||||v0 - vt", "v*t"),
        ("planar;0, -g, 0;;P|||m||||||mg", "m*g"),
        ("planar;;;R|||1||||||||disc", "needs a size"),
        ("planar;;;R||1|1|1;R||1|1|1||||||q1 + 90", "90°"),
        ("planar;;;R||L|m|L/2|mL/12", "m*L"),
    ],
)
def test_what_cannot_move_is_named(table, words):
    with pytest.raises(dyn.InputError) as caught:
        v, _, problems = SCENE.settings({"table": table})
        for problem in problems:
            raise problem
        SCENE.run(v, Text("mechanism", "en"))
    assert words in Text("mechanism", "en").error(caught.value)


def test_the_motors_bring_a_joint_home_without_unwinding_its_turns():
    script = """
        run(5);
        await set({ motors: true });
        run(4);
        assert.ok(Math.abs(read("angles", "q1") - 30) < 0.01);
    """
    assert not play("mechanism", {"table": "planar;;;R||1|1|1", "qd1": 30}, script)["refusal"]


def test_a_springs_rest_angle_is_in_degrees_like_the_tables_other_angles():
    run = SCENE.play(table="planar;0, 0, 0;;R||1|1|1|||5|30", motion="hold", q1=90)
    assert_same(series(run, "tau"), 5 * np.pi / 3)
