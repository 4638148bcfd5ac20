"""The built-in robots, their Denavit-Hartenberg frames, and the moves and falls that any robot can make."""

import numpy as np
import pytest

import dynamics as dyn
from dynamics.kinematics import frames
from dynamics.robots.dh import dh_frames, to_modified
from dynamics.robots.motion import TERMS, let_go, loads, mass_block, out_and_back, scaled_terms, with_stops
from dynamics.systems.catalogue import DH_TABLES, built_in
from dynamics.systems.six_axis import six_axis_arm
from tests.support import assert_close

NOMINAL = np.radians([0, 45, 180, 0, 45, 0])
POSE = np.radians([-30, 20, -120, 0, 30, 0])


def test_the_puma_gives_the_torques_in_the_robotics_toolboxs_own_tests():
    puma = six_axis_arm()
    assert_close(dyn.gravity_torque(puma, NOMINAL), [0, 31.6399, 6.0351, 0, 0.0283, 0], 1e-4)
    assert_close(dyn.mass_matrix(puma, NOMINAL)[0], [3.6594, -0.4044, 0.1006, -0.0025, 0, 0], 1e-4)
    accelerating = dyn.inverse_dynamics(puma, NOMINAL, np.zeros(6), np.ones(6))
    assert_close(accelerating, [3.35311, 36.0025, 7.42596, 0.190043, 0.203441, 0.194133], 1e-5)


@pytest.mark.parametrize("name", DH_TABLES)
def test_both_conventions_and_the_model_put_the_arm_in_one_place(name):
    table = DH_TABLES[name]
    q = np.random.default_rng(0).normal(size=(5, len(table)))
    standard, modified = dh_frames(table, q), dh_frames(to_modified(table), q, modified=True)
    bodies = frames(built_in(name).model, q)
    assert_close(standard[:, -1], modified[:, -1])
    assert_close(
        standard[:, :-1, :3, 2], modified[:, 1:, :3, 2]
    )  # joint i + 1's axis is z_i in one, z_i+1 in the other
    assert_close(modified[..., :3, 3], bodies["origin"])
    assert_close(modified[..., :3, :3], bodies["R"])


def test_the_mass_matrix_is_the_sum_over_jacobians_with_the_rotors():
    model = built_in("puma").model
    at = frames(model, POSE)
    M = np.diag([body.rotor for body in model.bodies])
    for i, body in enumerate(model.bodies):
        Jw = (at["R"][:, :, 2] * (np.arange(6) <= i)[:, None]).T
        Jv, R = np.cross(Jw.T, at["com"][i] - at["origin"]).T, at["R"][i]
        M += body.inertia.mass * Jv.T @ Jv + Jw.T @ R @ body.inertia.tensor @ R.T @ Jw
    assert_close(mass_block(model, POSE), M)
    assert_close(mass_block(model, POSE, slice(2, 4)), M[2:4, 2:4])


def test_a_move_keeps_to_its_speed_and_limits_and_its_terms_scale_with_time():
    puma, pose = built_in("puma"), POSE + np.radians([180, 0, 0, 0, 0, 0])
    slow, fast = (out_and_back(puma, pose, 1.0, speed, 161) for speed in (1.0, 3.0))
    assert np.abs(fast.qd).max() == pytest.approx(3) and fast.q[:, 0].min() == pytest.approx(pose[0] - 1)
    terms = loads(puma.model, fast)
    assert_close(sum(terms[name] for name in TERMS), fast.tau)
    moving = np.abs(slow.qd) > 0.15  # clear of the smoothing of dry friction
    assert_close(scaled_terms(loads(puma.model, slow), np.array([3.0]))["total"][0][moving], fast.tau[moving])


def test_a_fall_ends_on_the_stop_with_its_energy_accounted_for():
    scara, pose = built_in("scara"), np.array([0, 1, 0, 0.2])
    fall = let_go(with_stops(scara, pose), pose, 2.5, 241)
    free = fall.t < 0.2
    assert_close(fall.q[free, 3], 0.2 - 9.81 * fall.t[free] ** 2 / 2)
    assert -0.03 < fall.q[:, 3].min() < fall.q[-1, 3] < 0 and abs(fall.qd[-1, 3]) < 1e-3
    assert fall.balance.error < 1e-6 and (np.diff(fall.balance.losses) > -1e-8).all()
