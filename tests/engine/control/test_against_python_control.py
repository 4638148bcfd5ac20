"""Gains, margins and responses against python-control."""

import control
import numpy as np
import pytest

import dynamics as dyn
from dynamics.analysis.task_space import Pushed, pose_of
from dynamics.control.balancing import Upright
from dynamics.control.contact import Admittance, MomentumObserver, ShapedImpedance
from dynamics.control.laws import Belief
from dynamics.control.servo import JointServo, modes_of, overshoot, resting_at, settling_time
from dynamics.control.trajectories import PEAK_SPEEDS, Profiled, SteadyRates, point_to_point, sample
from dynamics.simulation import ConstantTorque, simulate
from dynamics.tracing import numeric
from tests.support import assert_close

seeds = pytest.mark.parametrize("seed", range(4))
ARM, TIP = dyn.two_link_arm(), np.array([0.4, 0, 0])


@seeds
def test_the_lqr(seed):
    a, b, c, Q1, Q2, R = np.random.default_rng(seed).uniform(0.1, 20, 6)
    K, _, poles = control.lqr([[0, 1], [a, -c]], [[0], [b]], np.diag([Q1, Q2]), R)
    plant = Upright(a, b, c)
    assert_close(plant.lqr(Q1, Q2, R), K[0])
    real, imaginary = plant.poles(*K[0])
    assert_close(np.sort_complex(real + 1j * imaginary), np.sort_complex(poles), 1e-5)


def delayed_by(delay):
    """Padé's approximation for one second, scaled afterwards, which keeps its matrices well conditioned."""
    unit = control.ss(control.tf(*control.pade(1, 6)))
    return control.ss(unit.A / delay, unit.B / delay, unit.C, unit.D)


def linear_servo(M, kp, kd, ki, lag):
    """From the goals to the angles, with the measured angles and velocities delayed."""
    none, one = np.zeros((2, 2)), np.eye(2)
    arm = control.ss(np.block([[none, one], [none, none]]), np.vstack([none, np.linalg.inv(M)]), np.eye(4), 0)
    pi = control.ss(none, one, np.diag(ki), np.diag(kp))
    late = control.append(*[lag] * 4)
    inner = control.feedback(arm, np.hstack([none, np.diag(kd)]) * late)
    return control.feedback(inner * pi, np.hstack([one, none]) * late)


@seeds
@pytest.mark.parametrize("joint", [0, 1])
def test_a_servos_margin_and_step_response(seed, joint):
    rng = np.random.default_rng(seed)
    q, delay, size = rng.uniform(-2, 2, 2), rng.uniform(0.001, 0.005), 1e-4
    kp, kd, ki = np.array([[150, 60], [15, 3], [200, 50]]) * rng.uniform(0.7, 1.3, (3, 2))
    servo = JointServo(
        tuple(q + size * np.eye(2)[joint]), tuple(kp), tuple(kd), tuple(ki), (1e3, 1e3), 0.0, delay, Belief(ARM)
    )
    M = dyn.mass_matrix(ARM, q)

    lag = delayed_by(delay)
    modes = modes_of(servo, M, 0.0)
    omega = modes.slow.omega
    s = 1j * omega[:, None]
    C = (kp + ki / s + kd * s) * lag(s[:, 0])[:, None]
    loci = np.linalg.eigvals(np.linalg.inv(M) * (C / s**2)[:, None, :])
    for loop, response in zip(modes, np.take_along_axis(loci, np.abs(loci).argsort(), 1).T, strict=True):
        assert_close(10 ** (loop.decibels / 20) * np.exp(1j * np.radians(loop.degrees)) / response, 1, 1e-4)
        _, margins, _, _, crossovers, _ = control.stability_margins(control.frd(response, omega, smooth=True), True)
        assert loop.phase_margin == pytest.approx(margins.min(), abs=0.1)
        assert loop.crossover == pytest.approx(crossovers[margins.argmin()], rel=2e-3)

    run = simulate(ARM, q, [0, 0], 2.0, servo, z0=list(resting_at(q)), rate=500)
    ours = (run.q[:, joint] - q[joint]) / size
    closed = linear_servo(M, kp, kd, ki, lag)[joint, joint]
    assert_close(ours, control.step_response(closed, run.t).outputs, 2e-3)
    info = control.step_info(closed, run.t)
    assert 100 * overshoot(ours) == pytest.approx(info["Overshoot"], abs=0.2)
    assert settling_time(run.t, ours) == pytest.approx(info["SettlingTime"], abs=0.01)


def test_the_margin_is_positive_just_where_the_poles_are_stable():
    rng = np.random.default_rng(0)
    verdicts = []
    for _ in range(150):
        M = dyn.mass_matrix(dyn.two_link_arm(m2=rng.uniform(0.5, 8)), rng.uniform(-3, 3, 2))
        kp, kd, ki = np.array([[600, 320], [60, 20], [1500, 800]]) * 10 ** rng.uniform(-2, 0, (3, 2))
        delay = 0.06 * 10 ** rng.uniform(-1.8, 0)
        servo = JointServo((0.0, 0.0), tuple(kp), tuple(kd), tuple(ki), (1e3, 1e3), 0.0, delay, Belief(ARM))
        poles = linear_servo(M, kp, kd, ki, delayed_by(delay)).poles()
        verdicts.append(poles.real.max() < 0)
        assert (modes_of(servo, M, 0.0).phase_margin > 0) == verdicts[-1]
    assert 30 < sum(verdicts) < 120


@pytest.mark.parametrize(("law", "states"), [(ShapedImpedance, 0), (Admittance, 4)])
def test_the_tip_is_the_chosen_mass_damper_and_spring(law, states):
    q, force = (0.3, 1.5), (6.0, -8.0)
    push = Pushed(ConstantTorque((0.0, 0.0)), ARM, TIP, force, -1.0, 9.0)
    controller = law(SteadyRates(q, (0.0, 0.0)), Belief(ARM), TIP, 5.0, 12.0, 200.0, push)
    run = simulate(ARM, q, [0, 0], 2.0, Pushed(controller, ARM, TIP, force, -1.0, 9.0), z0=[0.0] * states)
    tip = pose_of(ARM, TIP, run.q).tip
    assert_close(tip - tip[0], np.outer(control.step_response(control.tf(1, [5, 12, 200]), run.t).outputs, force), 1e-7)


def test_the_observers_residual_is_the_outside_torque_through_a_lag():
    observer = MomentumObserver(ConstantTorque((1.0, -0.3)), ARM, TIP, 15.0)
    q, qd, force = [0.2, 0.9], [1.0, -2.0], (3.0, 4.0)
    momentum = dyn.mass_matrix(ARM, q) @ qd
    run = simulate(ARM, q, qd, 1.0, Pushed(observer, ARM, TIP, force, -1.0, 9.0), z0=list(momentum), rate=2000)
    residual = numeric(MomentumObserver.residual, observer)(run.q, run.qd, run.z)
    outside = np.array(force) @ pose_of(ARM, TIP, run.q).J
    for i in (0, 1):
        assert_close(
            residual[:, i], control.forced_response(control.tf(15, [1, 15]), run.t, outside[:, i]).outputs, 1e-4
        )


@pytest.mark.parametrize("name", PEAK_SPEEDS)
def test_a_profile_goes_from_rest_to_rest_at_its_peak_speed(name):
    move = point_to_point([1], [4], 2.0)
    path = Profiled(move.start, move.moves, tuple(float(name == each) for each in PEAK_SPEEDS))
    q, qd, qdd = sample(path, np.linspace(-1e-9, 2 - 1e-9, 2001))
    assert_close([q[0], q[-1], qd[0], qd[-1]], [[1], [4], [0], [0]])
    assert_close(qd.max(), PEAK_SPEEDS[name] * 3 / 2)
    assert (np.abs(np.diff(qdd, axis=0)).max() > 1) == (name == "trapezoid")


def test_the_quadrotor_at_hover_is_controllable_chains_of_integrators():
    A, B = dyn.linearize(dyn.quadrotor(), np.zeros(6))
    assert np.linalg.matrix_rank(control.ctrb(A, B)) == 12
    assert_close(np.linalg.matrix_power(A, 4), 0)
    assert set(np.abs(A).round(9).ravel()) == {0, 1, 9.81}
