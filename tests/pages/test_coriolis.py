"""The Coriolis page."""

import numpy as np
import pytest
import sympy as sp
from pytest import approx

import dynamics as dyn
from dynamics.rotating import CARRIER_INERTIA, bead_on_rod, turntable
from pages.kit.drawing import Arrow, Dot, Trail
from pages.lessons import coriolis as lesson
from pages.lessons.two_link_arm.formulas import link_values
from pages.scenes.coriolis import PARTS, SCENE, arm_of, motion_of
from tests.pages.test_two_link_arm import printed, sides
from tests.support import assert_close

CLAIMS = {
    "shoulder": lambda f: f["elbow_early"] < f["q2"] - 1 and f["elbow_low"] == approx(-f["q2"], abs=0.1),
    "elbow": lambda f: f["total2"] < 1e-9 and f["total1"] > 1,
    "both": lambda f: f["product2"] < 1e-9 and f["product1"] > 1,
    "double": lambda f: f["total1"] == approx(4 * f["before_total1"], rel=1e-3),
    "cancel": lambda f: f["total1"] < 1e-9 < f["product1"] and f["total2"] == approx(f["first_squared2"]),
    "coordinates": lambda f: f["product1"] > 1 and f["net_force"] == approx(f["m2"] * f["l1"] * f["qd1"] ** 2),
    "turntable": lambda f: f["x_end"] > 0.5 and f["aim"] == 90 and f["kinetic_change"] < 1e-8,
    "bead": lambda f: f["torque_end"] == approx(2 * f["m"] * f["Omega"] * f["speed_end"] * f["r_end"]) != 0,
}

SYSTEMS = [{}, {"elbow": "free"}, {"system": "turntable", "x0": 0.4, "aim": 70}, {"system": "bead", "Omega": -2}]


def values(**raw):
    return SCENE.settings(raw).values


def shapes(view, kind):
    return [shape for shape in view.shapes if isinstance(shape, kind)]


@pytest.mark.parametrize("raw", SYSTEMS)
def test_the_equation_row_is_true(raw):
    for left, right in sides(SCENE.play(**raw).equations[0]):
        assert_close(left, right)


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
    winners = [list(PARTS)[i] for i in lesson.largest_term(values(m2=4, l1=0.3), speeds)]
    assert winners == ["first_squared", "product", "product", "second_squared"]


def test_the_beads_torque_is_the_arms_product_term():
    bead, arm = lesson.as_a_bead(values(qd1=-1.3, l2=0.7))
    assert np.abs(arm).max() > 1
    assert_close(bead, arm)


def test_the_derived_formulas_are_the_engines():
    numbers = {lesson.m: 0.7, lesson.I: CARRIER_INERTIA} | link_values(arm_of(values()), 0.4)
    for name, model in (("turntable", turntable(0.7)), ("bead", bead_on_rod(0.7)), ("absolute", arm_of(values()))):
        found, state = lesson.derivations()[name], np.random.default_rng(2).normal(size=(3, model.nv))
        now = dict(zip([*found.q, *found.qd, *found.qdd], state.ravel(), strict=True))
        derived = np.array(sp.Matrix(found.lagrange).xreplace(numbers | now), dtype=float).ravel()
        A = np.array([[1, 0], [-1, 1]]) if name == "absolute" else np.eye(model.nv)
        engine = A.T @ dyn.inverse_dynamics(model, *(state @ A.T))
        first = name == "turntable"  # the table's own inertia is left out of its derivation
        assert_close(derived[first:], engine[first:])


@pytest.mark.parametrize("raw", SYSTEMS)
def test_the_standalone_script_reproduces_the_stage(raw, capsys):
    motion = motion_of(values(**raw))[1]
    assert_close(printed(lesson.script(values(**raw)), capsys), np.c_[motion.t, motion.q, motion.tau][::15], 1e-5)
