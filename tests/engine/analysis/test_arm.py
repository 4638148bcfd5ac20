"""The two-link arm in depth: free bodies, the tip, stability, and what each method costs."""

import numpy as np
import pinocchio as pin
import pytest

import dynamics as dyn
from dynamics.analysis.free_bodies import link_balance, terms_by_energy, terms_by_recursion
from dynamics.analysis.method_costs import METHODS, chain, costs
from dynamics.analysis.passivity import first_column_form, skew_check
from dynamics.analysis.task_space import apparent_masses, inertia_ellipse, reaching, tip_state
from dynamics.control.laws import PID, Belief, ComputedTorque
from dynamics.control.stability import growth_rate, simulate_until_runaway
from dynamics.control.trajectories import SteadyRates
from dynamics.simulation import ConstantTorque
from dynamics.systems.arm import with_gearboxes, with_payload
from dynamics.tracing import numeric
from tests.support import REFERENCE, assert_close, to_pinocchio

BLOCK = REFERENCE["two_link_arm"]
ARM, TIP = dyn.two_link_arm(**BLOCK["params"]), np.array([BLOCK["params"]["l2"], 0, 0])
STATES = np.random.default_rng(4).normal(size=(3, 6, 2)) * 2


@pytest.mark.parametrize("state", BLOCK["states"])
def test_both_routes_give_the_reference_terms(state):
    q, qd, qdd, F = np.radians(state["q_deg"]), state["qd"], state["qdd"], BLOCK["tip_force"]
    by_energy = numeric(terms_by_energy, ARM, TIP)(q, qd, qdd, F)
    for found in (by_energy, numeric(terms_by_recursion, ARM)(q, qd)):
        assert_close(found["M"], state["M"])
        assert_close(found["G"], state["G"])
        assert_close(found["Cv"], np.add(state["coriolis"], state["centrifugal"]))
    moments = [numeric(link_balance, ARM, TIP, i, True)(q, qd, qdd, F)["moment"] for i in (0, 1)]
    assert_close([moments, by_energy["torque"]], [state["tau_with_tip_force"]] * 2)
    assert_close(numeric(tip_state, ARM, TIP)(q)["J"], state["J"])


def test_accelerations_and_joint_forces_agree_with_pinocchio():
    arm = with_payload(ARM, 1.3, TIP[0])
    twin = to_pinocchio(arm)[0]
    data = twin.createData()
    for q, qd, qdd in zip(*STATES, strict=True):
        pin.rnea(twin, data, q, qd, qdd)
        pin.forwardKinematics(twin, data, q, qd, qdd)
        for i in (0, 1):
            link, R = numeric(link_balance, arm, TIP, i, True)(q, qd, qdd, [0, 0]), data.oMi[i + 1].rotation
            centre = pin.SE3(np.eye(3), arm.bodies[i].inertia.com)
            a = pin.classicAcceleration(data.v[i + 1], data.a[i + 1], centre)
            assert_close(link["centre"], (R @ a - arm.gravity)[:2])
            assert_close(link["force"], (R @ data.f[i + 1].linear)[:2])


def test_a_payload_and_gearboxes_add_what_their_energies_say():
    q = STATES[0]
    M, J = dyn.mass_matrix(ARM, q), numeric(tip_state, ARM, TIP)(q)["J"]
    assert_close(dyn.mass_matrix(with_payload(ARM, 2.0, TIP[0]), q), M + 2 * J.swapaxes(1, 2) @ J)
    assert_close(dyn.mass_matrix(with_gearboxes(ARM, 100, 5e-5), q), M + 0.5 * np.eye(2))


def test_every_point_of_the_ellipse_has_the_same_kinetic_energy():
    M, J = dyn.mass_matrix(ARM, STATES[0]), numeric(tip_state, ARM, TIP)(STATES[0])["J"]
    qd = np.linalg.solve(J, inertia_ellipse(M, J) @ [[1, 0, 0.6], [0, 1, -0.8]])
    assert_close(np.einsum("nik,nij,njk->nk", qd, M, qd), 1)


def test_two_valid_choices_of_c_of_which_only_christoffels_is_skew():
    q, qd, _ = STATES
    found = numeric(skew_check, ARM)(q, qd)
    assert_close(found["gap"], 0)
    assert_close(found["christoffel"], -found["christoffel"].swapaxes(1, 2))
    assert np.abs(found["other_c"] + found["other_c"].swapaxes(1, 2)).max() > 0.1
    assert_close(np.einsum("ni,nij,nj->n", qd, found["other_c"], qd), 0)
    assert_close(numeric(first_column_form, ARM)([0, np.pi / 2], [2, 3]), 0.135 * np.array([[-6, -3], [2, 0]]))


@pytest.mark.parametrize("ki", [500.0, 3000.0])
def test_growth_under_computed_torque_is_the_root_of_the_error_equation(ki):
    drive = ComputedTorque(PID(SteadyRates((0.3, 1.0), (0.0, 0.0)), 100.0, 20.0, ki), Belief(ARM))
    assert_close(growth_rate(ARM, drive, [0.3, 1.0], [0, 0]), np.roots([1, 20, 100, ki]).real.max())


def test_a_runaway_ends_at_the_first_sample_past_the_top_speed():
    link, t = dyn.pendulum(g=0), np.linspace(0, 1000, 1001)
    run = simulate_until_runaway(link, ConstantTorque((4.0,)), [0, 0], t, top_speed=10.0)
    assert_close(run.qd[:, 0], [0, 4, 8, 12])
    assert run.balance.error < 1e-9


def test_newton_euler_costs_the_same_for_each_further_link_and_the_matrices_ever_more():
    counts = {name: np.diff([costs(n)[name] for n in range(3, 7)]) for name in METHODS}
    assert len(set(counts["rnea"])) == 1
    assert (np.diff(counts["lagrange_matrices"]) > 0).all()
    state = np.random.default_rng(0).normal(size=(3, 4))
    torques = [numeric(METHODS[name][0], chain(4))(*state) for name in ("lagrange_matrices", "lagrange_direct")]
    assert_close(torques, [dyn.inverse_dynamics(chain(4), *state)] * 2)


def test_a_mass_at_the_tip_feels_like_itself_until_the_arm_is_straight():
    arm = dyn.two_link_arm(m1=1, m2=3, l1=0.5, l2=0.4, lc1=0, I1=0, lc2=0.4, I2=0)
    q = np.array([[0.3, 1.1], [0.3, 0]])
    pose = numeric(tip_state, arm, np.array([0.4, 0, 0]))(q)
    assert_close(apparent_masses(dyn.mass_matrix(arm, q[0]), pose["J"][0]), [3, 3])
    assert apparent_masses(np.eye(2), pose["J"][1])[1] == np.inf
    (torques,), (rates,) = reaching(pose["at"][:1], pose["J"][:1], force=10, speed=0.1)
    assert_close([torques[0], torques @ rates], [0, 10 * 0.1])  # no lever about the shoulder; the same power
