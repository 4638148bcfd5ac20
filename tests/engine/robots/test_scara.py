"""The SCARA, its simplified models, its sampled controller and its elastic joints."""

import numpy as np
import pinocchio as pin
import pytest
from scipy.integrate import solve_ivp
from scipy.linalg import eigh

import dynamics as dyn
from dynamics.control.trajectories import sample
from dynamics.robots.flexibility import acceleration_spectrum, bandwidth, first_frequency, ringing
from dynamics.robots.scara_cycle import PERIOD, USUAL_POSE, elastic_swing, run_cycle
from dynamics.robots.simplification import Switches, minimal, single_terms
from dynamics.systems.scara import scara
from dynamics.tracing import numeric
from tests.support import assert_close, to_pinocchio

STATES = np.random.default_rng(0).normal(size=(3, 50, 4)) * np.array([1, 3, 10])[:, None, None]
ROBOTS = pytest.mark.parametrize("robot", [scara(), scara(3, 0.06)], ids=["on axis", "off axis"])


def torques(switches, robot):
    law = switches.law(robot, USUAL_POSE)
    return numeric(type(law).torque, law)(*STATES)


@ROBOTS
def test_the_scara_agrees_with_pinocchio(robot):
    twin, _ = to_pinocchio(robot)
    expected = [pin.rnea(twin, twin.createData(), *state) for state in zip(*STATES, strict=True)]
    assert_close(dyn.inverse_dynamics(robot, *STATES), expected, 1e-9)
    assert_close(dyn.mass_matrix(robot, STATES[0, 0]), pin.crba(twin, twin.createData(), STATES[0, 0]), 1e-9)


@ROBOTS
@pytest.mark.parametrize("switch", ["diagonal", "lift", "minimal"])
def test_the_exact_simplifications_change_nothing(robot, switch):
    assert robot.bodies[1].inertia.tensor.all()
    assert np.abs(torques(Switches(**{switch: True}), robot) - dyn.inverse_dynamics(robot, *STATES)).max() < 1e-12


@pytest.mark.parametrize(
    ("terms", "kept"),
    [("products", "v12 v13 v23"), ("squares", "v11 v22 v33"), ("q1q2", "v12"), ("none", "")],
)
def test_choosing_speed_terms_keeps_just_those(terms, kept):
    robot = scara(3, 0.06)
    parts = numeric(single_terms, robot)(*STATES)
    expected = dyn.gravity_torque(robot, STATES[0]) + sum(parts[name] for name in ["a1", "a2", "a3", *kept.split()])
    expected[:, 3] += 3.8 * STATES[2, :, 3]
    assert_close(torques(Switches(terms=terms), robot), expected, 1e-11)


def test_independent_axes_see_the_diagonal_of_one_pose():
    expected = dyn.mass_matrix(scara(), USUAL_POSE).diagonal() * STATES[2] + [0, 0, 0, 2.8 * 9.81]
    assert_close(torques(Switches(independent=True), scara()), expected)


@pytest.mark.parametrize(("offset", "in_use"), [(0.0, 6), (0.06, 7)])
def test_the_minimal_set_is_the_regressors_eight(offset, in_use):
    law, base = minimal(scara(2, offset)), dyn.base_parameters(scara(2, offset))
    ours = np.r_[law.ZZ, law.MX, law.MY, law.M4]
    assert len(base) == 8 and np.count_nonzero(ours) == in_use


def test_the_sampled_loop_matches_pinocchio_under_the_same_delayed_torques():
    robot, (twin, _) = scara(), to_pinocchio(scara())
    cycle, data = run_cycle(robot, scara(2.2), Switches(), 3.2, 0.4e6, 10), twin.createData()
    controller, x = cycle.controller, np.r_[cycle.q[0], np.zeros(4)]
    now, ahead = sample(controller.path, cycle.t), sample(controller.path, cycle.t + PERIOD / 2)
    model_torque, tau = dyn.inverse_dynamics(scara(2.2), *ahead), cycle.tau[0]

    def rate(t, x, tau):
        return np.r_[x[4:], pin.aba(twin, data, x[:4], x[4:], tau)]

    for k in range(150):
        new = model_torque[k] + controller.kp * (now[0][k] - x[:4]) + controller.kd * (now[1][k] - x[4:])
        for applied, span in ((tau, controller.delay), (new, PERIOD - controller.delay)):
            x = solve_ivp(rate, (0, span), x, args=(applied,), first_step=span).y[:, -1]
        tau = new
    assert_close(cycle.q[150], x[:4], 1e-10)


def test_the_error_of_an_exact_model_grows_with_its_delay():
    errors = [run_cycle(scara(), scara(), Switches(), 3.2, speed, 10).tip_error.max() for speed in (0.2e6, 0.4e6, 1e9)]
    assert errors[0] / errors[1] == pytest.approx(2, rel=0.05) and errors[2] < 1e-6
    with pytest.raises(dyn.InputError, match="period"):
        run_cycle(scara(), scara(), Switches(), 3.2, 0.1e6, 10)


def test_the_predicted_limit_of_stability_is_where_the_loop_starts_to_shake():
    calm, shaking = (run_cycle(scara(), scara(), Switches(), 3.2, 0.2e6, servo) for servo in (33, 45))
    assert calm.ending == "complete" and calm.tip_error.max() < 2e-5
    assert shaking.ending == "unstable" and shaking.tip_error.max() > 1e-4


def test_a_threshold_drops_the_speed_terms_only_below_it_and_steps_the_torque():
    cycle = run_cycle(scara(), scara(), Switches(threshold=0.5), 3.2, 0.4e6, 10)
    speed, wrong = np.abs(sample(cycle.controller.path, cycle.t)[1][:, :3]).max(axis=1), cycle.torque_error[:, 0]
    assert np.abs(wrong[speed >= 0.5]).max() < 1e-12
    assert np.abs(np.diff(wrong)).max() == pytest.approx(np.abs(wrong).max(), rel=0.2)


def test_ringing_and_the_spectrum_are_the_quintics_fourier_transform():
    t, f = np.linspace(0, 0.5, 2001), np.array([0.7, 2.0, bandwidth(0.5), 6.3])
    acceleration = np.polynomial.Polynomial([0, 0, 0, 10, -15, 6]).deriv(2)(t / 0.5) / 0.25
    transform = np.abs(np.trapezoid(acceleration * np.exp(-2j * np.pi * f[:, None] * t), t))
    assert_close(acceleration_spectrum(f, 0.5), transform, 1e-5)
    assert_close(ringing(f, 0.5), transform / (2 * np.pi * f), 1e-5)
    assert transform[2] < 1e-5


def test_the_arm_rings_at_its_first_natural_frequency():
    swing = elastic_swing(scara(), 3.2, 8000, 0)
    M = dyn.mass_matrix(swing.arm, swing.motors[-1])
    assert_close(first_frequency(swing.arm, swing.motors[-1], 8000), eigh(8000 * np.eye(2), M)[0][0] ** 0.5 / 2 / np.pi)
    after = swing.motion.t > swing.duration
    crossings = swing.motion.t[after][1:][np.diff((swing.motion.q - swing.motors)[after, 0] > 0)]
    assert 1 / (2 * np.diff(crossings).mean()) == pytest.approx(swing.frequency, rel=0.02)


def test_backlash_leaves_an_error_that_stiffness_does_not_remove():
    gap = np.radians(0.1)
    tight, loose = (elastic_swing(scara(), 1.0, 1e5, backlash) for backlash in (0, gap))
    assert tight.ringing < 1e-6 and 0.1 * gap < loose.ringing < gap
