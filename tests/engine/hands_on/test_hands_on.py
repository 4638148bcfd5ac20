"""The hand, a catch, the books and the ground, against closed forms."""

import numpy as np
import pytest
from scipy.special import ellipj, ellipk

import dynamics as dyn
from dynamics.analysis.oscillation import slow_share
from dynamics.flight.autopilot import OpenLoop
from dynamics.flight.ground import LEG, OverGround
from dynamics.flight.simulator import LAYOUT
from dynamics.hands_on.energy_balance import Account
from dynamics.hands_on.hand import Grip
from dynamics.hands_on.stepping import Handled, after_catch, carried_on, energies, hand_force, with_hands
from dynamics.systems.quadrotor import VEHICLES
from dynamics.tracing import numeric


def held_pendulum(m, L, angle, holding=1.0):
    grip = Grip(0, np.array([0, -L, 0]), (L * np.sin(angle), -L * np.cos(angle), 0.0), holding, 40.0)
    return Handled(with_hands(dyn.pendulum(m, L), grip), None)


def run(system, state, seconds, stretch=1 / 60):
    for _ in range(round(seconds / stretch)):
        state = carried_on(system, state, stretch)
    return state


@pytest.mark.parametrize("seed", range(4))
def test_a_held_bob_takes_the_weight_across_its_rod_and_the_hands_work_is_its_energy(seed):
    m, L, angle = np.random.default_rng(seed).uniform([0.1, 0.5, -2], [5, 2, 2])
    system = held_pendulum(m, L, angle)
    end = run(system, {"q": [0], "v": [0], "hand_work": 0}, 1.5)
    (theta,) = end["q"]
    assert theta == pytest.approx(angle, abs=0.02)
    force = numeric(hand_force, system.model)(end["q"], end["v"])["force"]
    np.testing.assert_allclose(force, m * 9.81 * np.sin(theta) * np.array([np.cos(theta), np.sin(theta), 0]), atol=1e-7)
    assert end["hand_work"] == pytest.approx(m * 9.81 * L * (1 - np.cos(theta)), rel=1e-8)


def test_stretch_after_stretch_follows_the_elliptic_solution():
    k = np.sin(1.0)
    end = run(held_pendulum(1.0, 1.0, 0.3, holding=0.0), {"q": [2.0], "v": [0]}, 5)
    sn, *_ = ellipj(ellipk(k**2) - np.sqrt(9.81) * 5, k**2)
    assert end["q"][0] == pytest.approx(2 * np.arcsin(k * sn), abs=1e-8)


def test_a_catch_keeps_the_angular_momentum_about_the_pivot():
    loaded = dyn.pendulum(m=3, L=2)  # 2 kg of its own, level, and 1 kg that falls at 4 m/s
    after = numeric(after_catch, loaded, 0, np.array([0.0, -2, 0]), 1.0, np.array([0.0, -4, 0]))([np.pi / 2], [0.5])
    assert 3 * 2**2 * after[0] == pytest.approx(2 * 2**2 * 0.5 - 1 * 4 * 2)


def test_the_account_takes_a_swapped_part_and_catches_a_leak():
    q, v = [1.0], [2.0]
    T, V = energies(dyn.pendulum(m=3), q, v)
    account = Account().opened(*energies(dyn.pendulum(m=1), q, v)).changed(T, V)
    assert account.changes == pytest.approx(2 * (2**2 / 2 - 9.81 * np.cos(1)))
    assert account.checked(T, V).worst_residual < 1e-15
    assert account.checked(T + 0.01, V).residual == pytest.approx(0.01)


@pytest.mark.parametrize(("ratio", "share"), [(np.sqrt(2), 1), (-np.sqrt(2), 0), (0, 0.5)])
def test_the_share_of_the_slow_mode(ratio, share):
    assert slow_share(dyn.double_pendulum(), 0.1 * np.array([1, ratio]), np.zeros(2)) == pytest.approx(share)


@pytest.mark.parametrize("name", VEHICLES)
def test_a_dropped_quadrotor_comes_to_rest_on_its_feet_with_its_energy_lost(name):
    vehicle = VEHICLES[name]
    leg = LEG * np.linalg.norm(vehicle.hubs[0])
    flight = OverGround(vehicle, OpenLoop((0.0,) * 4, (0.0,) * 4, vehicle.kT))
    end = run(flight, LAYOUT.split(LAYOUT.start(position=[0, 0, -1], quaternion=[1, 0, 0, 0])), 3, stretch=0.25)
    assert -end["position"][2] == pytest.approx(0.96 * leg, rel=0.02)
    assert end["losses"] == pytest.approx(vehicle.weight * (1 + end["position"][2]), rel=1e-4)
