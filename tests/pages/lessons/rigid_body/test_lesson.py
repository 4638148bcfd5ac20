"""The rigid-body page: its claims, its formulas and its script, against the engine."""

import numpy as np
import pytest
import sympy as sp

from dynamics import InputError
from dynamics.inertia import Inertia
from dynamics.rigid_body import solids
from dynamics.rigid_body.attitude import describe, gimbal_axes, quaternion_of
from dynamics.rigid_body.spinning import flip_interval, spin
from dynamics.rotations import quaternion_rate
from dynamics.tracing import numeric
from pages.kit.for_tabs import attitude as symbolic
from pages.kit.for_tabs.symbolic import with_numbers
from pages.lessons.rigid_body import derivation
from pages.lessons.rigid_body.experiments import peak_rate_ratio
from pages.lessons.rigid_body.model import Solid, typed_values
from pages.lessons.rigid_body.scene import SCENE
from pages.lessons.rigid_body.script import script
from tests.support import REFERENCE, assert_close

REFUSALS = ("tensor_not_positive", "tensor_triangle")
FLIP = REFERENCE["torque_free_body"]["cases"][0]


def near(facts, names, expected, tolerance=1e-6):
    return np.allclose([facts[name] for name in names.split()], expected, rtol=0, atol=tolerance)


CLAIMS = {
    "products": lambda f: near(f, "Ixz", -0.4 * 0.15 * 0.05) and f["apart"] > 5,
    "turn": lambda f: near(f, "Ixy new_Ixy trace", [0, 0.005 * np.sqrt(3) / 4, 0.028]),
    "shift": lambda f: near(f, "new_Ixx new_Iyy new_Izz", [0.005, 0.01 + 0.027, 0.013 + 0.027]),
    "flip": lambda f: (
        near(f, "first_flip flip_interval", [FLIP["first_flip_time"], FLIP["flip_interval"]], 1e-4)
        and near(f, "momentum_drift ghost_wander", 0)
    ),
    "euler": lambda f: near(f, "first_dwy ghost_wander", [-3.85, 0], 0.005) and f["gap"] > 30,
    "rates": lambda f: (
        near(f, "roll_rate pitch_rate yaw_rate", [0.459808, 0.023205, 0.508845]) and f["naive_miss"] > 30
    ),
    "lock": lambda f: (
        f["peak_angle_rate"] > 25 * f["body_rate"] and near(f, "peak_quaternion_rate steepest", [0.25, 88], 0.02)
    ),
    "conventions": lambda f: near(f, "enu_roll enu_pitch enu_yaw", [5, 10, 60]),
}


def value(expression, *pairs):
    given = {symbol: x for symbols, row in pairs for symbol, x in symbolic.assign(symbols, row).items()}
    return np.array(with_numbers(sp.Matrix(expression), given), dtype=float).squeeze()


def test_a_turned_and_shifted_frame_sees_what_a_sum_over_particles_gives():
    raw = {"mode": "frame", "axis": "y", "turn": 40, "shift_x": 0.1, "shift_z": -0.2, "extra": 0.6, "extra_y": 0.1}
    corners = np.stack(np.meshgrid(*[[-1, 1]] * 3), -1).reshape(8, 3) * (0.15, 0.1, 0.05) / np.sqrt(3)
    points, masses = np.vstack([corners, (0.15, 0.1, 0.05)]), np.r_[np.full(8, 0.15), 0.6]
    c, s = np.cos(np.radians(40)), np.sin(np.radians(40))
    r = (points - masses @ points / 1.8 - (0.1, 0, -0.2)) @ np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]]).T
    second = r.T * masses @ r
    assert_close(SCENE.play(**raw).panels[0][0].values, np.trace(second) * np.eye(3) - second)


@pytest.mark.parametrize("size", [1e-9, 1e-3, 1, 999.9])
def test_a_pasted_tensor_reaches_the_stage_unchanged(size):
    tensor = size * np.array([[2, -0.5, 0.25], [-0.5, 3, 0.125], [0.25, 0.125, 4]])
    values, _, problems = SCENE.settings(typed_values(tensor) | {"body": "typed"})
    assert not problems
    assert_close(Solid(values).tensor / size, tensor / size)


def test_what_cannot_be_shown_is_refused_with_its_reason():
    with pytest.raises(InputError, match="too large or too small"):
        typed_values(1e7 * np.eye(3))
    with pytest.raises(InputError, match="triangle"):
        SCENE.play(body="typed", Izz=40)


@pytest.mark.parametrize("raw", [{"pitch": 90}, {"pitch": -90, "r": 1}, {"roll": 0, "pitch": 90, "q": 1}])
def test_gimbal_lock_itself_is_named_and_finite(raw):
    run = SCENE.play(mode="attitude", **raw)
    assert "Gimbal lock" in run.notes[0] and np.isfinite(list(run.facts.values())).all()


def test_the_peak_rate_near_lock_is_that_of_a_run():
    facts = SCENE.play(mode="attitude", roll=5, pitch=0, q=0.5).facts
    assert facts["peak_angle_rate"] / facts["body_rate"] == pytest.approx(peak_rate_ratio(np.radians([5]))[0], rel=0.01)


def test_the_formulas_for_inertia_are_the_engines():
    f, point = derivation, np.array([0.3, -0.2, 0.5])
    assert_close(value(f.particle(), (f.POINT, point)), Inertia(1, point).tensor_about(np.zeros(3)))
    sizes = ((f.m, f.a, f.b, f.c, f.radius, f.length), (2, 0.3, 0.2, 0.1, 0.05, 0.4))
    box, cylinder = solids.box(2, (0.3, 0.2, 0.1)).tensor, solids.cylinder(2, 0.05, 0.4).tensor
    assert_close([value(diagonal, sizes) for diagonal in f.uniform_solids()], [box.diagonal(), cylinder.diagonal()])

    # A wobble changes sign every π / |λ|, and a nudge e times smaller delays each flip by 2 / λ.
    rates = np.sqrt(value(f.growth_squared(), ((*f.MOMENTS, f.SPIN), (*box.diagonal(), 5))) * (-1, 1, -1))
    delay = flip_interval(box, (1e-4 / np.e, 5, 0)) - flip_interval(box, (1e-4, 5, 0))
    intervals = [flip_interval(box, (5, 1e-4, 0)), delay, flip_interval(box, (0, 1e-4, 5))]
    assert_close(intervals, (np.pi, 2, np.pi) / rates, 1e-6)


def test_the_formulas_for_attitude_are_the_engines():
    angles, w = np.array([0.5, -0.8, 2.0]), np.array([0.1, 0.2, 0.3])
    quaternion = numeric(quaternion_of)(angles)
    found, (R, doubled) = numeric(describe)(quaternion, w), derivation.quaternion_forms()
    given = (symbolic.ANGLES, angles), (symbolic.RATES, w), (derivation.QUATERNION, quaternion)
    assert_close([value(symbolic.rotation(), *given), value(R, *given)], [found["R"]] * 2)
    assert_close(value(symbolic.gimbal_axes(), *given), numeric(gimbal_axes)(angles))
    assert_close(value(symbolic.rate_matrix(), *given), found["rate_matrix"])
    assert_close(value(doubled, *given) @ quaternion / 2, numeric(quaternion_rate)(quaternion, w))


def test_the_script_spins_as_the_engine_does(capsys):
    values = SCENE.settings({"extra": 0.5, "extra_y": 0.1}).values
    source = script(values)
    assert "dynamics" not in source
    exec(source, {})
    printed = np.loadtxt(capsys.readouterr().out.splitlines()[2:])
    run = spin(Solid(values).tensor, (0.1, 5, 0.1), 10.0, 1)
    assert_close(printed[:, 1:], np.c_[run.motion.qd, run.in_space(run.momentum), run.motion.energy][1:], 1e-4)
