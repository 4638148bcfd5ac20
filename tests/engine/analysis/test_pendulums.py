"""Periods, tension, damping, modes, fixed steps and chaos, against the reference values and closed forms."""

from itertools import islice

import numpy as np
import pytest
from scipy.linalg import expm

import dynamics as dyn
from dynamics.analysis import chaos, oscillation
from dynamics.fixed_step import convergence, march
from dynamics.simulation import ConstantTorque, simulate
from dynamics.systems.double_pendulum import ABSOLUTE, two_links
from dynamics.systems.pendulum import single_link, tension
from dynamics.tracing import numeric
from tests.support import REFERENCE, assert_close

SINGLE, DOUBLE = REFERENCE["pendulum"], REFERENCE["double_pendulum"]
OMEGA = np.sqrt(9.81)


def small_swing_frequency(model):
    at_rest = oscillation.about_rest(model)
    return np.sqrt(at_rest["K"] / at_rest["M"]).item()


@pytest.mark.parametrize(("amplitude", "period", "ratio"), SINGLE["periods"]["rows"])
def test_exact_and_measured_periods(amplitude, period, ratio):
    omega = small_swing_frequency(dyn.pendulum())
    assert_close(2 * np.pi / omega, [SINGLE["periods"]["T_small_angle"], period / ratio])
    assert_close(oscillation.exact_period(omega, np.radians(amplitude)), period)
    assert_close(oscillation.measured_period(simulate(dyn.pendulum(), np.radians(amplitude), 0, 10, rate=200)), period)


@pytest.mark.parametrize("seed", range(12))
def test_any_start_swings_or_circles_with_the_exact_period(seed):
    rng = np.random.default_rng(seed)
    model = single_link(rng.uniform(0.1, 5), rng.uniform(0.5, 2), 0, rng.uniform(5, 20), rod=bool(seed % 2))
    omega, start = small_swing_frequency(model), (rng.uniform(-3, 3), rng.uniform(-8, 8))
    assert_close(
        oscillation.measured_period(dyn.simulate(model, *start, 10)), oscillation.exact_period(omega, *start), 1e-6
    )


@pytest.mark.parametrize(("c", "theta0", "duration"), [(0, 0, 10), (0, 1, 1.5), (2 * OMEGA, 1, 20), (12, 3, 20)])
def test_no_period_is_measured_without_a_full_swing(c, theta0, duration):
    assert np.isnan(oscillation.measured_period(dyn.simulate(dyn.pendulum(c=c), theta0, 0, duration)))


@pytest.mark.parametrize("ratio", [0.1, 1.0, 1.7])
def test_an_orbit_keeps_one_energy(ratio):
    assert_close(oscillation.energy_ratio(2.0, *oscillation.orbit(2.0, ratio)), ratio)


@pytest.mark.parametrize(("theta0", "theta", "pull"), SINGLE["rod_tension"]["rows"])
def test_tension(theta0, theta, pull):
    q = np.radians(theta)
    qd = OMEGA * np.sqrt(2 * (np.cos(q) - np.cos(np.radians(theta0))))
    assert_close(numeric(tension, dyn.pendulum())(q, qd, dyn.forward_dynamics(dyn.pendulum(), q, qd, 0)), pull)


def test_damped_peaks_and_linear_theory():
    case = SINGLE["damped"]
    c, theta0, theory = case["c"], case["theta0_deg"], case["linear_theory"]
    times, peaks, linear_peaks = np.transpose(case["positive_peaks"]["rows"])
    when, found = oscillation.turning_points(simulate(dyn.pendulum(c=c), np.radians(theta0), 0, 10.5, rate=200))
    assert_close(when[2::2], times)
    assert_close(np.degrees(found[2::2]), peaks)
    assert_close(oscillation.envelope(OMEGA, c, theta0, 0, times), theory["envelope_factor"] * linear_peaks)
    one_swing = oscillation.linear_swing(OMEGA, c, theta0, 0, 2 * np.pi / np.array(theory["omega_d"]))
    assert_close(np.log(theta0 / one_swing), theory["log_decrement"])


@pytest.mark.parametrize("c", [0, 0.5, 4, 4 + 1e-9, 12, 1000])
def test_linear_swing_holds_through_critical_damping(c):
    t = np.linspace(0, 20, 11)
    expected = [(expm(np.array([[0, 1], [-4, -c]]) * time) @ [0.3, -1])[0] for time in t]
    assert_close(oscillation.linear_swing(2.0, c, 0.3, -1, t), expected)


def test_a_rod_swings_and_decays_as_a_point_mass_on_two_thirds_of_its_length():
    rod, point = (dyn.simulate(model, 2, 1, 5) for model in (single_link(2, 1.5, 0.4, 9.81, True), dyn.pendulum(c=0.4)))
    assert_close(rod.q, point.q)


def test_two_unit_rods_have_the_textbook_inertia():
    model = two_links(1, 1, 1, 1, 9.81, "relative", rods=True)
    assert_close(dyn.mass_matrix(model, [0.3, 0]), [[8 / 3, 5 / 6], [5 / 6, 1 / 3]])


@pytest.mark.parametrize("rods", [False, True])
def test_damped_links_move_alike_in_both_coordinates(rods):
    q0, qd0, A = np.array([1.0, -0.5]), np.array([0.5, 2.0]), ABSOLUTE.A
    absolute = dyn.simulate(two_links(2, 0.5, 1.2, 0.7, 9.81, "absolute", 0.2, rods), q0, qd0, 3)
    relative = dyn.simulate(two_links(2, 0.5, 1.2, 0.7, 9.81, "relative", 0.2, rods), A @ q0, A @ qd0, 3)
    assert_close(absolute.q @ A.T, relative.q)
    assert_close(np.trapezoid(0.2 * (relative.qd**2).sum(axis=1), relative.t), absolute.balance.losses[-1], 1e-4)


@pytest.mark.parametrize("case", DOUBLE["normal_modes"]["cases"])
def test_normal_modes(case):
    modes = oscillation.normal_modes(dyn.double_pendulum(**case["params"]))
    assert_close(modes.omega, case["omega"])
    assert_close(modes.shapes[:, 1], case["th2_over_th1"])
    assert_close(
        oscillation.normal_modes(dyn.double_pendulum(**case["params"], angles="relative")).omega, case["omega"]
    )


def test_rk4_at_a_millisecond_gives_the_classic_table():
    run = march(dyn.pendulum(), np.radians(30), 0, 5, method="rk4", h=0.001, every=500)
    assert_close(np.c_[run.t, np.degrees(run.q), run.qd], SINGLE["trajectory"]["rows"])
    assert_close(run.energy + 9.81, SINGLE["trajectory"]["energy_above_bottom"])


@pytest.mark.parametrize(("method", "order"), [("euler", 1), ("semi_implicit", 1), ("rk4", 4)])
def test_each_method_has_its_order(method, order):
    assert convergence(dyn.pendulum(), 1.0, 0.0, 2.5, method)[2] == pytest.approx(order, abs=0.05)


def test_halving_rk4s_step_cuts_the_states_error_16_times_and_the_energys_31():
    _, theta, speed = SINGLE["trajectory"]["rows"][-1]
    runs = [march(dyn.pendulum(), np.radians(30), 0, 5, method="rk4", h=h) for h in (0.025, 0.0125)]
    long, short = (np.hypot(run.q[-1, 0] - np.radians(theta), run.qd[-1, 0] - speed) for run in runs)
    assert round(long / short) == 16
    assert round(runs[0].balance.error / runs[1].balance.error) == 31


def test_euler_gains_a_fixed_share_each_step_and_semi_implicit_euler_does_not_drift():
    euler, semi = (march(dyn.pendulum(), 1e-3, 0, 10, method=name, h=0.01) for name in ("euler", "semi_implicit"))
    gain = (euler.energy + 9.81) / (euler.energy[0] + 9.81)
    assert_close(gain, (1 + 9.81 * 0.01**2) ** np.arange(1001), 1e-5)
    assert semi.balance.error < OMEGA * 0.01 * 0.51


def test_fixed_steps_follow_a_drive_and_keep_its_books():
    arguments = dyn.pendulum(c=1), 0.2, 0, 2.0, ConstantTorque((3.0,))
    run = march(*arguments, method="rk4", h=0.002, every=300)
    assert_close(run.q[-1], simulate(*arguments).q[-1])
    assert run.balance.error < 1e-9


def test_a_run_that_blows_up_ends_there():
    run = march(dyn.pendulum(c=12), 1.0, 0, 1000, method="euler", h=0.5)
    assert 1 < run.t[-1] < 20 and np.isfinite(run.energy).all()


def exponents(start, count):
    return np.array(list(islice(chaos.lyapunov_windows(dyn.double_pendulum(), np.radians(start), [0, 0]), count)))


def test_the_lyapunov_exponent_and_its_spread():
    case, windows = DOUBLE["largest_lyapunov"], exponents(DOUBLE["chaotic"]["theta0_deg"], 100)
    found, runs = chaos.estimate(windows, 20), case["tangent_equations_in_angles_and_rates"]
    _, _, spread, low, high = case["finite_window_spread"]["rows"][0]
    assert found.chaotic and found.mean == pytest.approx(runs["mean"], abs=4 * runs["sd_between_runs"])
    assert windows.std() == pytest.approx(spread, abs=0.07)
    assert (found.low, found.high) == pytest.approx((low, high), abs=0.25)
    assert 0.01 < found.margin < 0.1


def test_a_gentle_swing_is_not_chaotic():
    found = chaos.estimate(exponents(DOUBLE["regular"]["theta0_deg"], 30), 20)
    assert not found.chaotic and abs(found.mean) < 0.01


@pytest.mark.parametrize("offset", [1e-2, 1e-3, 1e-5, 1e-8])
def test_a_twins_gap_is_not_the_integrators_error(offset):
    model, start = dyn.double_pendulum(), np.radians([120, -10])
    one, other = (
        simulate(model, q0, [0, 0], 4.0, rate=rate) for q0, rate in ((start, 40), (start + np.array([offset, 0]), 400))
    )
    expected = np.linalg.norm(np.c_[one.q - other.q[::10], 0.3 * (one.qd - other.qd[::10])], axis=1)
    np.testing.assert_allclose(chaos.twin(model, one, offset, 0.3)[1], expected, rtol=0.01)
