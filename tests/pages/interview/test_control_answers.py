"""The formulas in the answers on control and in the follow-ups, against SymPy, python-control or the engine.

Each test first finds its formula in both languages, so that the text cannot change without it.
"""

import control
import numpy as np
import pytest
import sympy as sp
from scipy.interpolate import CubicSpline

import dynamics as dyn
from dynamics.analysis import control_exercises, exercises
from dynamics.analysis.task_space import tip_state
from dynamics.tracing import numeric
from pages.interview import bank
from pages.interview.drills import draw
from pages.kit.text import LANGUAGES, Text
from tests.support import assert_close

x, k, T, s = sp.symbols("x k T s", positive=True)
ARM = dyn.two_link_arm()
Q, QD, QDD = np.random.default_rng(0).normal(size=(3, 2))


def says(name, *formulas):
    for lang in LANGUAGES:
        question = bank.questions(lang)[f"question/{name}"]
        for formula in formulas:
            assert f"${formula}$" in question.answer + question.follow_up_answer, (lang, formula)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_follow_up_has_an_answer(lang):
    assert all(len(question.follow_up_answer) > 20 for question in bank.questions(lang).values())


def test_pendulums():
    says("pendulum/recipe", r"mg\cos\theta + mL\dot\theta^2")
    assert_close(exercises.rod_tension(2, 0.7, 0.4, 3), 2 * 9.81 * np.cos(0.4) + 2 * 0.7 * 9)
    says("pendulum/period", "2L/3")
    assert_close(exercises.rod_period(1, 0.9), 2 * np.pi * np.sqrt(0.6 / 9.81))
    says("pendulum/linearise", r"\pm\sqrt{g/L}")
    assert_close(np.abs(np.linalg.eigvals(dyn.linearize(dyn.pendulum(L=2), [np.pi])[0])), np.sqrt(9.81 / 2))
    says("pendulum/lyapunov", r"\dot V = -cmL^2\dot\theta^2")
    run = dyn.simulate(dyn.pendulum(2, 0.7, 0.3), [1], [0], 2)
    assert_close(np.gradient(run.energy, run.t)[1:-1], -0.3 * 2 * 0.49 * run.qd[1:-1, 0] ** 2, 0.02)


def test_the_lqrs_margins():
    says("pendulum/lqr", "K = R^{-1}B^TP")
    A, B = dyn.linearize(dyn.pendulum(), [np.pi])
    for R in (0.01, 1, 100):
        K = control.lqr(A, B, np.eye(2), R)[0]
        assert control.margin(control.ss(A, B, K, 0))[1] >= 60
        assert np.linalg.eigvals(A - 0.501 * B @ K).real.max() < 0


def test_second_order_loops():
    says("two_link_arm/pd_gains", r"K_d = 2\zeta M\omega_n", r"e^{-\pi\zeta/\sqrt{1-\zeta^2}}")
    assert_close(control_exercises.derivative_gain(3, 3 * 49, 0.4), 2 * 0.4 * 3 * 7)
    peak = control.step_response(control.tf(49, [1, 5.6, 49]), np.linspace(0, 1, 2000)).outputs.max()
    assert_close(peak - 1, np.exp(-np.pi * 0.4 / np.sqrt(1 - 0.16)), 1e-5)
    says("quadrotor/underactuated", r"1/(2\sqrt{kT})")
    loop = control.feedback(control.tf(20, [0.03, 1, 0]))
    assert_close(control.damp(loop, doprint=False)[1], 1 / (2 * np.sqrt(20 * 0.03)))


def test_optima():
    says("two_link_arm/gear_ratio", r"N = \sqrt{J_l/J_m}")
    assert sp.solve(sp.diff(x / (k + x**2 * T), x), x) == [sp.sqrt(k) / sp.sqrt(T)]
    says("two_link_arm/inverse_kinematics", r"1/(2\lambda)", r"\det J = l_1l_2\sin q_2")
    assert sp.maximum(x / (x**2 + 9), x, sp.Interval(0, sp.oo)) == sp.Rational(1, 6)
    assert_close(np.linalg.det(dyn.jacobian(ARM, Q, point=(0.4, 0, 0))[:2]), 0.5 * 0.4 * np.sin(Q[1]))
    says("two_link_arm/profiles", "D/v + v/a")
    assert_close(control_exercises.trapezoid_time(3, 2, 5), 1.9)


def test_momentum_and_the_lyapunov_function():
    M, C, G = dyn.mass_matrix(ARM, Q), dyn.coriolis_matrix(ARM, Q, QD), dyn.gravity_torque(ARM, Q)
    M_rate = (dyn.mass_matrix(ARM, Q + 1e-6 * QD) - dyn.mass_matrix(ARM, Q - 1e-6 * QD)) / 2e-6
    says("two_link_arm/observer", r"\dot p = \tau + C^T\dot q - G + \tau_\text{ext}")
    assert_close(M_rate @ QD + M @ QDD, dyn.inverse_dynamics(ARM, Q, QD, QDD) + C.T @ QD - G, 1e-7)
    says("two_link_arm/skew_symmetry", r"\dot V = -\dot q^TK_d\dot q \le 0")
    e = 1 - Q
    qdd = dyn.forward_dynamics(ARM, Q, QD, 30 * e - 4 * QD + G)
    assert_close(QD @ M @ qdd + QD @ M_rate @ QD / 2 - 30 * e @ QD, -4 * QD @ QD, 1e-7)


def test_null_space_projectors():
    says("robot/null_space", r"I - J^T\bar J^T", r"\bar J = M^{-1}J^T(JM^{-1}J^T)^{-1}")
    arm = dyn.from_dh([{"a": 0.4, "mass": 1, "inertia": 0.1}] * 3, gravity=(0, 0, 0))
    q = [0.3, 0.8, -1.1]
    J, inverse = dyn.jacobian(arm, q)[:2], np.linalg.inv(dyn.mass_matrix(arm, q))
    consistent = inverse @ J.T @ np.linalg.inv(J @ inverse @ J.T)
    tau = (np.eye(3) - J.T @ consistent.T) @ [1, 2, -3]
    assert_close(J @ dyn.forward_dynamics(arm, q, np.zeros(3), tau), 0)
    kinematic = (np.eye(3) - np.linalg.pinv(J) @ J) @ [1, 2, -3]
    assert_close(np.linalg.pinv(J.T) @ kinematic, 0)  # no force at the tool, and yet from rest it accelerates
    assert np.linalg.norm(J @ dyn.forward_dynamics(arm, q, np.zeros(3), kinematic)) > 0.01


def test_the_derivative_of_the_error_overshoots_more():
    says("two_link_arm/pd_gains", r"\zeta = 0.7")
    for numerator, stated in [([1], "4.6%"), ([1.4, 1], "21%")]:
        peak = control.step_response(control.tf(numerator, [1, 1.4, 1]), np.linspace(0, 10, 2000)).outputs.max()
        assert f"{100 * (peak - 1):.2g}%" == stated
        assert all(stated in bank.questions(lang)["question/two_link_arm/pd_gains"].answer for lang in LANGUAGES)


def test_sampling_delays_by_half_a_sampling_period():
    held = control.c2d(control.tf(1, [1, 0]), 0.01)
    assert_close(np.angle(held(np.exp(20j * 0.01))), -np.pi / 2 - 20 * 0.01 / 2)


def test_the_kalman_update_gives_the_posterior_covariance():
    says("flight_log/kalman", r"P \leftarrow (I - KC)P")
    P, C, R = np.array([[2, 0.5], [0.5, 1]]), np.array([[1, 0.3]]), 0.4
    K = P @ C.T / (C @ P @ C.T + R)
    assert_close((np.eye(2) - K @ C) @ P, np.linalg.inv(np.linalg.inv(P) + C.T @ C / R))


def test_the_observer_needs_christoffels_matrix():
    says("two_link_arm/observer", r"\dot M = C + C^T")
    rate = (dyn.mass_matrix(ARM, Q + 1e-5 * QD) - dyn.mass_matrix(ARM, Q - 1e-5 * QD)) / 2e-5
    C = dyn.coriolis_matrix(ARM, Q, QD)
    assert np.allclose(rate, C + C.T, atol=1e-7)
    other = C + np.outer([1, 0], [QD[1], -QD[0]])
    assert np.allclose(other @ QD, C @ QD) and not np.allclose(other.T @ QD, C.T @ QD)


def test_the_stiffness_law_pulls_the_tip_toward_its_target():
    for lang in LANGUAGES:
        meanings = " ".join(term.meaning[lang] for term in bank.look_up(""))
        assert all(part in meanings for part in ("G(q) + Jᵀ(K e + D ė)", "e = xd − x", "K e = −F"))
        assert any(
            "$e = x_d - x$" in idea and "Ke = -F$" in idea for idea in Text("interview", lang).get("summary.ideas")
        )
    J, e, rest = dyn.jacobian(ARM, Q)[:2], np.array([0.02, -0.01]), np.zeros(2)
    tau = dyn.inverse_dynamics(ARM, Q, rest, rest) + J.T @ (300 * e)
    assert e @ J @ dyn.forward_dynamics(ARM, Q, rest, tau) > 0
    assert_close(dyn.forward_dynamics(ARM, Q, rest, tau + J.T @ (-300 * e)), 0)  # at rest where K e = −F


def test_a_complementary_filters_error_is_a_few_degrees_at_most():
    assert all(0.05 < np.degrees(draw("complementary", seed).answer()) < 3.5 for seed in range(100))


def test_filters_and_friction():
    says("rigid_body/complementary", r"\tau s/(\tau s + 1)", r"b\tau")
    assert sp.limit(s * (T * s / (T * s + 1)) * k / s**2, s, 0) == k * T
    says("flight_log/kalman", "K = P/(P + R)")
    assert_close(control_exercises.kalman_estimate(0, 3, 0, 1, 5), 3 / 8)
    says("constraints/friction_cone", r"\mu g")
    assert_close(control_exercises.greatest_acceleration(0.4, 0), 0.4 * 9.81)
    says("coriolis/factor_two", r"2m\Omega^2r\dot r")
    assert_close(exercises.bead_drive_torque(0.3, 0.5, 2, 4) * 4, 2 * 0.3 * 16 * 0.5 * 2)


def test_a_cubic_spline_through_via_points():
    says("two_link_arm/splines", "v_{i-1} + 4v_i + v_{i+1} = 3(q_{i+1} - q_{i-1})/T", "k^2")
    q, h = np.array([0, 1, 1, 0.2, 0.5]), 0.4
    t = h * np.arange(len(q))
    spline, slowed = (CubicSpline(factor * t, q, bc_type="clamped") for factor in (1, 3))
    v = spline(t, 1)
    assert_close(v[:-2] + 4 * v[1:-1] + v[2:], 3 * (q[2:] - q[:-2]) / h)
    assert spline(1.5 * h) > q.max() and abs(spline(0, 2)) > 1
    for order in range(3):
        assert_close(slowed(3 * (t + 0.1), order), spline(t + 0.1, order) / 3**order)


def test_hybrid_control_moves_along_the_surface_and_presses_across_it():
    says("two_link_arm/hybrid", r"\tau = J^T(\Lambda Sa + (I - S)F_d) + G", r"\Lambda = (JM^{-1}J^T)^{-1}")
    J = numeric(tip_state, ARM, np.array([0.4, 0, 0]))(Q)["J"]
    S, a, F_d = np.diag([1.0, 0.0]), np.array([0.7, 5.0]), np.array([3.0, -20.0])
    inertia = np.linalg.inv(J @ np.linalg.solve(dyn.mass_matrix(ARM, Q), J.T))
    tau = J.T @ (inertia @ S @ a + (np.eye(2) - S) @ F_d) + dyn.gravity_torque(ARM, Q)
    from_the_table = [0, 20]
    assert_close(J @ dyn.forward_dynamics(ARM, Q, [0, 0], tau + J.T @ from_the_table), [0.7, 0])

    says("two_link_arm/hybrid", r"F = Kk_e\delta/(K + k_e)", "10^6", "0.1", "50")
    K, k_e, delta = sp.symbols("K k_e delta", positive=True)
    (dent,) = sp.solve(K * (delta - x) - k_e * x, x)
    assert sp.simplify(k_e * dent - K * k_e * delta / (K + k_e)) == 0
    assert_close(float((k_e * dent).subs({K: 1e6, k_e: 1e6, delta: 1e-4})), 50)


def test_a_notch_filters_depth_and_lag():
    says("scara/notch", r"H(s) = (s^2 + 2\zeta_1\omega_n s + \omega_n^2)/(s^2 + 2\zeta_2\omega_n s + \omega_n^2)")
    says("scara/notch", r"\zeta_1/\zeta_2", r"\zeta_1 = 0.05", r"\zeta_2 = 0.5", "20", r"\omega_n/5", r"11^\circ")
    omega = 150
    notch = control.tf([1, 2 * 0.05 * omega, omega**2], [1, 2 * 0.5 * omega, omega**2])
    assert_close(control.mag2db(abs(notch(1j * omega))), -20)
    assert round(np.angle(notch(1j * omega / 5), deg=True)) == -11
