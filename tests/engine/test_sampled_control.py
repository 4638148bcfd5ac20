"""`simulate(period=...)` beside exact discrete solutions, and beside SciPy on Pinocchio's dynamics."""

import numpy as np
import pinocchio as pin
import pytest
from scipy.integrate import solve_ivp
from scipy.linalg import expm

import dynamics as dyn
from dynamics.joints import Revolute
from tests.support import assert_close, random_tree, to_pinocchio


def slider(mass=2.0, **more):
    return dyn.mechanism([dyn.link("P", "x", mass=mass, **more)])


def pid(period, seen):
    def controller(t, q, qd):
        seen.append((t, q[0], qd[0]))
        return -3 * q - 0.5 * qd - 2 * period * sum(position for _, position, _ in seen)

    return controller


@pytest.mark.parametrize("mass", [2.0, 1e-5], ids=["plain", "stiff"])
@pytest.mark.parametrize("period", [0.001, 0.007, 0.02, 0.13, 5.0])
def test_a_controller_with_memory_follows_the_exact_discrete_loop(period, mass):
    seen, expected = [], []
    run = dyn.simulate(slider(mass, damping=4, stiffness=5), [1], [0], 0.3, torque=pid(period, seen), period=period)
    held = np.array([[0, 1, 0], [-5 / mass, -4 / mass, 1 / mass], [0, 0, 0]])  # of (q, qd, tau)
    controller, x, ticks = pid(period, expected), np.array([1.0, 0, 0]), []
    for t in period * np.arange(np.ceil(0.3 / period - 1e-9)):
        x[2] = controller(t, x[:1], x[1:2])[0]
        ticks.append(x.copy())
        x = expm(held * period) @ x
    assert_close(np.array(seen), np.array(expected), 1e-7)
    last = np.minimum((run.t / period + 1e-9).astype(int), len(ticks) - 1)
    rows = [expm(held * (t - k * period)) @ ticks[k] for t, k in zip(run.t, last, strict=True)]
    assert_close(np.c_[run.q, run.qd, run.tau], np.array(rows), 1e-7)


def test_an_arm_under_a_relay_moves_as_pinocchio_says():
    model = random_tree(np.random.default_rng(1), 3, (Revolute,), chain=True)
    twin, _ = to_pinocchio(model)
    data = twin.createData()

    def relay(t, q, qd):
        return -5 * np.sign(q + 0.1 * qd - 0.2)

    def rate(t, x, tau):
        return np.r_[x[3:], pin.aba(twin, data, x[:3], x[3:], tau)]

    x = np.zeros(6)
    for _ in range(100):
        x = solve_ivp(rate, (0, 0.005), x, args=(relay(0, x[:3], x[3:]),), rtol=1e-11, atol=1e-11).y[:, -1]
    run = dyn.simulate(model, np.zeros(3), np.zeros(3), 0.5, torque=relay, period=0.005)
    assert_close(np.r_[run.q[-1], run.qd[-1]], x, 1e-7)
    assert np.abs(run.balance.residual).max() < 1e-7


def test_a_quadrotor_climbs_as_its_held_commands_and_its_motors_say():
    drone = dyn.quadrotor(CdA=0)
    commands = []

    def thermostat(t, q, qd):
        commands.append(drone.hover[0] * (1.05 if q[2] + 0.3 * qd[2] > -0.1 else 0.95))
        return np.full(4, commands[-1])

    def rate(t, x, command):
        return [x[1], 9.81 - 4 * drone.kT * x[2] ** 2 / drone.mass, (command - x[2]) / drone.lag]

    run = dyn.simulate(drone, np.zeros(6), np.zeros(6), 1, torque=thermostat, period=0.01)
    x = [0, 0, drone.hover[0]]
    for command in commands:
        x = solve_ivp(rate, (0, 0.01), x, args=(command,), rtol=1e-11, atol=1e-11).y[:, -1]
    assert len(commands) == 100 and len(set(commands)) == 2
    assert_close([run.q[-1, 2], run.qd[-1, 2]], x[:2], 1e-7)


@pytest.mark.parametrize("period", [0, -1, np.nan, "1 ms", [0.1, 0.2], 1e-12])
def test_a_bad_period_is_named(period):
    with pytest.raises(dyn.InputError, match="period"):
        dyn.simulate(slider(), [0], [0], 1, torque=[1], period=period)


def test_a_loop_that_sampling_makes_unstable_is_said_to_diverge():
    with pytest.raises(dyn.InputError, match="diverges"):
        dyn.simulate(slider(), [0], [1], 10, torque=lambda t, q, qd: -100 * qd, period=0.1)


def test_the_refusal_of_a_memory_advises_a_period():
    with pytest.raises(dyn.InputError, match="period="):
        dyn.simulate(slider(), [1], [0], 1, torque=pid(0.01, []))
