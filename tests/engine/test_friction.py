"""Dry friction sticks and slips by Coulomb's law. Each result here is a textbook's closed form."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import dynamics as dyn
from dynamics.forces import resisting
from dynamics.systems.arm import with_friction
from dynamics.tracing import numeric

g = 9.81


def block(**more):
    return dyn.mechanism([dyn.link("P", "x", mass=2, friction=3, **more)])


@pytest.mark.parametrize("slope", [0.1, 0.29, 0.31, 0.8])
def test_a_block_on_a_slope_slides_only_above_the_friction_angle(slope):
    mu = np.tan(0.3)
    model = dyn.mechanism([dyn.link("P", "x", rpy=(0, slope, 0), mass=2, friction=mu * 2 * g * np.cos(slope))])
    run = dyn.simulate(model, [0], [0], 10)
    assert_allclose(run.q[:, 0], max(g * (np.sin(slope) - mu * np.cos(slope)), 0) * run.t**2 / 2, atol=1e-9)
    assert run.balance.error < 1e-6


@pytest.mark.parametrize("motors", [{}, {"torque": lambda t, q, qd: [1.5]}, {"torque": [1.5], "period": 0.01}])
def test_a_block_stops_in_its_stopping_distance_and_stays(motors):
    braking = (3 - 1.5 * bool(motors)) / 2
    run = dyn.simulate(block(), [0], [2], 10, **motors)
    t = np.minimum(run.t, 2 / braking)
    assert_allclose(run.q[:, 0], 2 * t - braking * t**2 / 2, atol=1e-7)
    assert abs(run.qd[-1, 0]) < 1e-9 and run.balance.error < 1e-6


@pytest.mark.parametrize("omega", [2 * np.pi, 100 * np.pi])
def test_a_spring_loses_the_same_amplitude_in_each_swing_and_ends_in_the_dead_band(omega):
    band = 3 / (2 * omega**2)
    swings = 1 if omega < 10 else 2  # to a row that is looked at
    run = dyn.simulate(block(stiffness=2 * omega**2), [20.5 * band], [0], 8 if omega < 10 else 0.32)
    count = np.minimum(swings * np.arange(17), 10)
    assert_allclose(run.q[:: 25 if omega < 10 else 1, 0] / band, (-1) ** count * (20.5 - 2 * count), atol=2e-3)


def test_a_shaken_block_slips_both_ways_with_den_hartogs_amplitude():
    """It turns back 600 times, and never sticks."""
    force, w, natural = 12, 20, 10
    r = w / natural
    amplitude = np.sqrt(1 / (1 - r**2) ** 2 - (3 / force * np.tan(np.pi / (2 * r)) / r) ** 2) * force / 200
    run = dyn.simulate(block(stiffness=200, torque=f"{force} sin({w} t)"), [0], [0], 100)
    assert_allclose(np.abs(run.q[-600:]).max(), amplitude, rtol=1e-3)
    assert run.balance.error < 1e-6


def test_a_block_rides_a_belt_until_its_spring_pulls_it_loose():
    links = [dyn.link("P", "x", position="0.1 t"), dyn.link("P", "x", mass=2, friction=3)]
    run = dyn.simulate(dyn.mechanism(links, forces=[dyn.spring(1, (0, 0, 0), -1, (0, 0, 0), 20)]), [0], [0], 3)
    swing = 0.1 / np.sqrt(10) * np.sin(np.sqrt(10) * (run.t - 1.5))
    assert_allclose(run.joints.sum(axis=1), np.where(run.t < 1.5, 0.1 * run.t, 0.15 + swing), atol=1e-7)
    assert run.balance.error < 1e-6


def test_one_joint_holds_while_the_other_slips():
    arm = with_friction(dyn.two_link_arm(g=0), 0, 1)
    run = dyn.simulate(arm, [0.3, 0.5], [0, 0], 0.5, torque=[0.2, 1.05])
    assert_allclose(run.q, np.c_[0.3 + 0 * run.t, 0.5 + 0.05 / 0.08 * run.t**2 / 2], atol=1e-8)


@pytest.mark.parametrize(("torque", "acceleration"), [(0.69, 0), (0.8, 0.1 / 5)])
def test_geared_joints_share_the_load(torque, acceleration):
    first = dyn.link("R", inertia=1, friction=0.3, torque=torque)
    gears = dyn.mechanism([first, dyn.link("R", inertia=1, friction=0.2, position="-2 q1", parent=-1)])
    run = dyn.simulate(gears, [0], [0], 5)
    assert_allclose(run.q[:, 0], acceleration * run.t**2 / 2, atol=1e-9)


def test_a_four_bar_with_friction_at_every_joint_comes_to_rest():
    rods = [(0.1, 0, None), (0.35, 0.1, None), (0.3, 0.4, -1)]
    links = [
        dyn.link("R", at=(x, 0, 0), mass=1, com=(r / 2, 0, 0), inertia=0.01, parent=up, friction=0.05)
        for r, x, up in rods
    ]
    model = dyn.mechanism(links, (0, -g, 0), loops=[dyn.pin(1, (0.35, 0, 0), 2, (0.3, 0, 0))])
    run = dyn.simulate(model, [0.5, 0.2, 2], [0, 0, 0], 7)
    assert np.ptp(run.q[:, 0]) > 1 and np.ptp(run.q[-50:], axis=0).max() < 1e-9 and run.balance.error < 1e-6


def test_inverse_and_forward_dynamics_undo_each_other_and_the_formula_has_the_sign():
    arm = with_friction(dyn.two_link_arm(), 0.1, 1)
    q, qd, qdd = np.random.default_rng(0).normal(size=(3, 200, 2))
    qd[::2, 0] = qd[::3, 1] = 0
    assert_allclose(dyn.forward_dynamics(arm, q, qd, dyn.inverse_dynamics(arm, q, qd, qdd)), qdd, atol=1e-8)
    assert str(dyn.equations_of_motion(block()).friction[0]) == "3*sign(qd1)"


@pytest.mark.parametrize("n", [2, 3, 6])
def test_each_joint_sticks_or_has_its_full_friction(n):
    rng = np.random.default_rng(n)
    for _ in range(100):
        root, levels = rng.normal(size=(n, n + 1)), rng.uniform(0.1, 2, n)
        W = root @ root.T
        free_slip = W @ rng.normal(size=n)
        f = numeric(resisting, W)(free_slip, levels)
        assert_allclose(np.clip(f - free_slip - W @ f, -levels, levels), f, atol=1e-7)
