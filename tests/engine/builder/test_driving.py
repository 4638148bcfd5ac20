"""Your own controller, linear models and animations."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import expm

import dynamics as dyn
from dynamics.forces import Damper, Friction
from tests.support import assert_close, real_file

SLIDER = dyn.mechanism([dyn.link("P", "x", mass=2)])


def test_a_controller_in_plain_python_gives_the_closed_form():
    run = dyn.simulate(SLIDER, [1], [0], 3, torque=lambda t, q, qd: -8 * q if t >= 0 else None)
    assert_close(run.q[:, 0], np.cos(2 * run.t), 1e-7)
    assert_close(run.tau, -8 * run.q)
    assert_close(dyn.simulate(SLIDER, [0], [0], 2, torque=[3]).q[-1], [3])
    assert not dyn.simulate(SLIDER, [0], [1], 1).tau.any()


def test_a_short_pulse_is_not_stepped_over():
    run = dyn.simulate(SLIDER, [0], [0], 5, torque=lambda t, q, qd: [1000.0 * (3.007 <= t < 3.009)])
    assert_close(run.qd[-1], [1], 1e-6)


def test_a_stiff_loop_gives_the_closed_form_in_few_calls():
    times = []

    def pd(t, q, qd):
        times.append(t)
        return -100 * q - 20 * qd

    run = dyn.simulate(dyn.mechanism([dyn.link("P", "x", mass=1e-5)]), [1], [0], 1, torque=pd)
    slow, fast = sorted(np.roots([1e-5, 20, 100]), key=abs)
    assert_close(run.q[:, 0], (fast * np.exp(slow * run.t) - slow * np.exp(fast * run.t)) / (fast - slow), 1e-7)
    assert len(times) < 3000


@pytest.mark.parametrize("name", ["kinova_jaco2", "solo12"])
def test_a_plain_pd_law_holds_a_robot_with_light_links(name):
    robot = dyn.load_urdf(real_file(f"urdf/{name}.urdf"))
    rest = np.zeros(robot.nv)
    run = dyn.simulate(robot, rest, rest, 2, torque=lambda t, q, qd: 100 * (0.3 - q) - 20 * qd)
    assert_close(run.tau[-1], dyn.gravity_torque(robot, run.q[-1]), 1e-3)
    assert run.balance.error < 1e-6


def test_a_controller_may_simulate_and_may_return_the_same_array_each_time():
    out = np.zeros(1)

    def looking_ahead(t, q, qd):
        out[:] = -8 * dyn.simulate(SLIDER, q, [0], 1e-6, torque=[0]).q[-1]
        return out

    run = dyn.simulate(SLIDER, [1], [0], 0.03, torque=looking_ahead)
    assert_close(run.tau[:, 0], -8 * np.cos(2 * run.t))


def test_a_controller_that_keeps_its_own_integral_is_refused():
    memory = {"t": 0.0, "integral": 0.0}

    def pi(t, q, qd):
        memory["integral"] += q[0] * max(t - memory["t"], 0)
        memory["t"] = t
        return -8 * q - memory["integral"]

    with pytest.raises(dyn.InputError, match="keep no memory"):
        dyn.simulate(SLIDER, [1], [0], 0.5, torque=pi)


def test_much_work_is_no_divergence():
    assert_close(dyn.simulate(SLIDER, [0], [0], 1, torque=[1e5]).q[-1], [25_000])


@pytest.mark.parametrize("speed", [0, 0.004, 2])
def test_dry_friction_is_no_damping_in_the_linear_model(speed):
    damped = replace(dyn.two_link_arm(), elements=(Damper(0, 0.3),))
    rubbing = replace(damped, elements=(Friction(0, 2.0), *damped.elements, Friction(1, 1.0)))
    q, qd, tau = [0.4, -0.9], [speed, speed], np.array([3.0, -1.0])
    with pytest.warns(UserWarning, match="leave out the model's dry friction"):
        A, B = dyn.linearize(rubbing, q, qd, tau)
    left = tau - np.array([2, 1]) * np.tanh(speed / 0.01)
    assert_close(np.c_[A, B], np.c_[dyn.linearize(damped, q, qd, left)])


def test_the_linear_model_predicts_a_small_departure_from_rest():
    arm, q = dyn.two_link_arm(), np.array([0.4, -0.9])
    A, B = dyn.linearize(arm, q)
    assert_close(B[2:], np.linalg.inv(dyn.mass_matrix(arm, q)))
    nudge = 1e-5 * np.array([1, -2, 3, 1])
    run = dyn.simulate(arm, q + nudge[:2], nudge[2:], 0.3, torque=dyn.gravity_torque(arm, q))
    np.testing.assert_allclose(np.r_[run.q[-1] - q, run.qd[-1]], expm(0.3 * A) @ nudge, rtol=2e-3)


def test_a_quadrotor_hovers_and_has_the_textbooks_linear_model():
    drone = dyn.quadrotor("crazyflie", mass=0.035)
    assert_close(dyn.simulate(drone, np.zeros(6), np.zeros(6), 1).q[-1], np.zeros(6))
    A, B = dyn.linearize(drone, np.zeros(6))
    assert_close([A[6, 4], A[7, 3]], [-9.81, 9.81])
    assert_close(B[8], -2 * drone.kT * drone.hover / 0.035)
    assert np.linalg.matrix_rank(B) == 4
    rolling = dyn.simulate(drone, np.zeros(6), np.zeros(6), 0.2, torque=drone.rotor_speeds(0.35, (1e-4, 0, 0)))
    assert rolling.q[-1, 3] > 0 and rolling.qd[-1, 1] > 0  # it rolls to the right, and drifts east


def test_an_animation_follows_the_run():
    model = dyn.pendulum(L=2)
    run = dyn.simulate(model, [1], [0], 1)
    bob = dyn.animate(model, run).frames[-1].data[1]
    assert_close([bob.x[0], bob.y[0]], [2 * np.sin(run.q[-1, 0]), -2 * np.cos(run.q[-1, 0])])


def test_a_long_run_plays_smoothly_and_says_which_part_it_shows():
    model = dyn.pendulum()
    figure = dyn.animate(model, dyn.simulate(model, [1], [0], 200), start=100)
    assert_close([float(frame.name) for frame in figure.frames], np.linspace(100, 130, 751))
    assert figure.layout.updatemenus[0].buttons[0].args[1]["frame"]["duration"] == pytest.approx(40)
    assert "From 100 s to 130 s of 200 s" in figure.layout.title.text


def test_a_long_slow_run_is_sped_up():
    figure = dyn.animate(SLIDER, dyn.simulate(SLIDER, [0], [0.01], 300))
    assert figure.frames[-1].name == "300"
    assert figure.layout.updatemenus[0].buttons[0].args[1]["frame"]["duration"] == pytest.approx(40)
    assert figure.layout.title.text == "10 times as fast as life."


def test_a_urdf_takes_a_gravity_vector(tmp_path):
    path = tmp_path / "slider.urdf"
    path.write_text(
        """<robot name="r"><link name="base"/><link name="cart"><inertial><mass value="2"/>
        <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link>
        <joint name="rail" type="prismatic"><parent link="base"/><child link="cart"/></joint></robot>"""
    )
    model = dyn.load_urdf(path, gravity=(-3, 0, 0))
    assert_close(dyn.gravity_torque(model, [0]), [6])
    assert_close(dyn.forward_kinematics(model, [0.7], "cart")[0, 3], 0.7)
    assert "cart: prismatic" in repr(model)


TWO_RAILS = dyn.mechanism([dyn.link("P", "x"), dyn.link("P", "x", mass=1)])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: dyn.forward_dynamics(TWO_RAILS, [0, 0], [0, 0], [1, 1]), "singular"),
        (lambda: dyn.simulate(TWO_RAILS, [0, 0], [0, 0], 1), "singular"),
        (lambda: dyn.linearize(TWO_RAILS, [0, 0]), "singular"),
        (lambda: dyn.simulate(SLIDER, [1], [0], 1, torque=lambda t, q, qd: [1, 2]), "1 numbers, not 2"),
        (lambda: dyn.simulate(SLIDER, [1], [0], 1, torque=lambda t, q, qd: np.nan), "torque at t = 0"),
        (lambda: dyn.simulate(SLIDER, [1], [0], 9, torque=lambda t, q, qd: 500 * q), "diverges"),
        (lambda: dyn.simulate(SLIDER, [0], [0.1], 9, torque=lambda t, q, qd: -np.sign(qd)), "jumping.*tanh"),
        (lambda: dyn.simulate(SLIDER, [1e-3], [0], 1, torque=lambda t, q, qd: -1e12 * q), "too fast.*gains"),
        (lambda: dyn.simulate(SLIDER, [1], [0], 1, torque=lambda t, q, qd: np.random.default_rng().random()), "random"),
        (lambda: dyn.linearize(dyn.quadrotor(), [0, 0, 0, 0, np.pi / 2, 0]), "pitch"),
        (lambda: dyn.quadrotor().rotor_speeds([1, 2]), "thrust must be a single"),
        (lambda: dyn.animate(SLIDER, dyn.simulate(SLIDER, [0], [0], 1), start=2), "start must"),
        (lambda: dyn.mechanism([dyn.link("R", mass="m")]), "give a value for m"),
        (lambda: dyn.mechanism([dyn.link("R", mass=1)], m=1), "no link uses m"),
        (lambda: dyn.mechanism([dyn.link("R", mass=-1)]), "negative"),
        (lambda: dyn.mechanism([dyn.link("R", parent=0)]), "earlier link"),
        (lambda: dyn.jacobian(SLIDER, [0], link="hand"), "not 'hand'"),
        (lambda: dyn.from_dh([(0, 0, 1, 0)]), "dict"),
        (lambda: dyn.quadrotor(inertia=(1, 1, 3)), "sum of the others"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(dyn.InputError, match=words):
        call()
