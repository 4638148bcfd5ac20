"""Rotating frames against closed forms, and the arm's velocity terms against their arrows."""

import numpy as np
import pytest

import dynamics as dyn
from dynamics.analysis.rotating import HeldSpeed, bead_on_rod, rider_view, turntable, velocity_terms
from dynamics.kinematics import frames
from dynamics.simulation import simulate
from dynamics.tracing import numeric
from tests.support import REFERENCE, assert_close

PUCK, BEAD = (REFERENCE["rotating_frame"][name] for name in ("free_particle", "bead_on_driven_rod"))
ARM = dyn.two_link_arm(**REFERENCE["two_link_arm"]["params"] | {"g": 0})


def held(model, q0, qd0, block):
    rows = np.array(block["rows"])
    run = simulate(model, q0, qd0, rows[-1, 0], HeldSpeed(model))
    return run, numeric(rider_view, model)(run.q, run.qd), np.searchsorted(run.t, rows[:, 0] - 1e-9), rows[:, 1:]


def test_the_puck_follows_the_reference_in_the_rotating_frame():
    run, seen, at, expected = held(turntable(2.0), [0, *PUCK["r0"]], [PUCK["Omega"], *PUCK["v0_relative"]], PUCK)
    assert_close(np.c_[run.q[at, 1:], run.qd[at, 1:]], expected)
    assert_close(seen["coriolis"][0] / 2, PUCK["coriolis_acceleration_t0"])
    assert_close(seen["centrifugal"][0] / 2, PUCK["centrifugal_acceleration_t0"])
    assert_close((seen["relative"] + seen["centrifugal_energy"]) / 2, PUCK["jacobi_integral_per_mass"])
    assert_close(2 * run.qdd[:, 1:], seen["coriolis"] + seen["centrifugal"])
    assert_close(seen["kinetic"], 0.5**2 + 2.3**2)
    assert_close(run.tau, 0)


def test_the_bead_follows_the_reference_and_its_side_force_is_the_motors_torque():
    run, seen, at, expected = held(bead_on_rod(BEAD["m"]), [0, BEAD["r0"]], [BEAD["Omega"], BEAD["rdot0"]], BEAD)
    assert_close(np.c_[run.q[at, 1], run.qd[at, 1], -seen["coriolis"][at, 1], run.tau[at, 0]], expected)
    assert run.balance.error < 1e-9


@pytest.mark.parametrize("state", REFERENCE["two_link_arm"]["states"])
def test_each_velocity_term_is_the_torque_that_resists_its_arrow(state):
    q = np.radians(state["q_deg"])
    found, where = numeric(velocity_terms, ARM)(q, state["qd"]), frames(ARM, q)
    assert_close(found["product"], state["coriolis"])
    assert_close([found["second_squared"], found["first_squared"]], np.diag(state["centrifugal"]))
    for name in ("first_squared", "second_squared", "product"):
        moments = np.cross(where["com"][1] - where["origin"], [*found[f"{name}_force"], 0])[:, 2]
        assert_close(found[name], -moments)


def test_a_free_elbow_on_a_turning_shoulder_is_a_pendulum_in_the_centrifugal_field():
    run = simulate(ARM, [0, 2.0], [3.0, 0], 2.0, HeldSpeed(ARM))
    swing = simulate(dyn.pendulum(L=0.0736 / (1.5 * 0.18), g=0.5 * 3.0**2), [2.0], [0], 2.0)
    assert_close(run.q, np.c_[3 * run.t, swing.q])
