"""Paths and controllers, on random three-dimensional chains."""

from dataclasses import replace

import numpy as np
import pytest

import dynamics as dyn
from dynamics.control.laws import PID, Belief, ComputedTorque, Feedforward, GravityCompensation, Impedance, Limited
from dynamics.control.trajectories import QUINTIC_PEAK_SPEED, Move, Moves, TipCircle, point_to_point, sample, waypoints
from dynamics.forces import PointForce
from dynamics.joints import Revolute
from dynamics.kinematics import point_position
from dynamics.simulation import simulate
from dynamics.tracing import numeric
from tests.support import assert_close, random_tree

ARM, TIP = dyn.two_link_arm(), np.array([0.4, 0, 0])
CHAIN = random_tree(np.random.default_rng(0), 3, (Revolute,), chain=True)
MOVE = point_to_point([0.1, -0.4, 0.3], [1.0, 0.5, -0.8], 0.8)
HOLD = point_to_point([0.3, 1.0], [0.3, 1.0], 1.0)


def test_waypoints_are_met_at_rest_and_the_speed_peaks_halfway():
    points, times = [[0, 1], [2, -1], [2, -1], [0, 0]], [0.5, 1.0, 1.2, 2.0]
    q, qd, qdd = sample(waypoints(points, times), [0, *times, 3])
    assert_close(q, [points[0], *points, points[-1]])
    assert_close(np.r_[qd, qdd], 0)
    assert_close(sample(waypoints(points, times), [0.75])[1], [[4 * QUINTIC_PEAK_SPEED, -4 * QUINTIC_PEAK_SPEED]])


@pytest.mark.parametrize("elbow", [1.0, -1.0])
def test_the_tip_stays_on_its_circle(elbow):
    t = np.linspace(0, 3, 50)
    q = sample(TipCircle(0.5, 0.4, 0.6, 3.0, 0.2, 2.5, elbow), t)[0]
    x, y, _ = numeric(point_position, ARM, 1, TIP)(q).T
    assert_close(x + 1j * y, np.exp(3j) * (0.6 + 0.2 * np.exp(2.5j * t)))
    assert (np.sign(q[:, 1]) == elbow).all() and np.abs(np.diff(q, axis=0)).max() < 0.3


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: TipCircle(0.5, 0.4, 0.8, 0.0, 0.2, 1.0), "circle_out_of_reach"),
        (lambda: waypoints([[0], [1]], [1, 1]), "not_positive"),
        (lambda: Moves((0, 0), (Move((1,), 0, 1),)), "bad_shape"),
    ],
)
def test_impossible_paths_are_refused(make, code):
    with pytest.raises(dyn.InputError) as caught:
        make()
    assert caught.value.code == code


@pytest.mark.parametrize("law", [ComputedTorque, Feedforward])
def test_an_exact_model_tracks_to_integration_accuracy(law):
    run = simulate(CHAIN, MOVE.start, [0] * 3, 1.0, law(PID(MOVE, 100.0, 20.0), Belief(CHAIN)), breaks=MOVE.breaks)
    assert_close(run.q, sample(MOVE, run.t)[0], 1e-9)


def test_computed_torque_makes_every_error_the_same_critically_damped_one():
    e0, drive = np.array([0.5, -1.0, 0.2]), ComputedTorque(PID(MOVE, 100.0, 20.0), Belief(CHAIN))
    run = simulate(CHAIN, MOVE.start - e0, [0] * 3, 1.0, drive, breaks=MOVE.breaks)
    assert_close(sample(MOVE, run.t)[0] - run.q, np.outer((1 + 10 * run.t) * np.exp(-10 * run.t), e0))


def test_pd_sags_by_g_over_kp_until_an_integral_or_a_model_holds_the_weight():
    def settled(drive, z0=()):
        return simulate(ARM, HOLD.start, [0, 0], 10.0, drive, z0=z0).q[-1]

    pd = PID(HOLD, (200.0, 50.0), (20.0, 4.0))
    sagged = settled(pd)
    assert_close((HOLD.start - sagged) * pd.kp, dyn.gravity_torque(ARM, sagged))
    assert_close(settled(GravityCompensation(pd, Belief(ARM, gravity=0.0))), sagged)
    assert_close(settled(GravityCompensation(pd, Belief(ARM))), HOLD.start)
    assert_close(settled(replace(pd, ki=(500.0, 120.0)), [0, 0]), HOLD.start)


def test_under_impedance_control_a_push_moves_the_tip_by_force_over_stiffness():
    force = np.array([-10.0, 5.0, 0.0])
    pushed = replace(ARM, elements=(PointForce(1, TIP, force),))
    run = simulate(pushed, HOLD.start, [0, 0], 6.0, Impedance(HOLD, Belief(ARM), 1, TIP, 400.0, 40.0))
    tip = numeric(point_position, ARM, 1, TIP)(run.q)
    assert_close(tip[-1] - tip[0], force / 400)


def test_limited_motors_give_no_more_than_their_limits():
    run = simulate(ARM, [0, 0], [0, 0], 1.0, Limited(PID(HOLD, 200.0, 10.0), (8.0, 2.0)))
    assert_close(np.abs(run.tau).max(axis=0), [8, 2])
