"""The constraint solver, against reference values, closed forms, and the same mechanisms in joint coordinates."""

from dataclasses import replace

import numpy as np
import pinocchio as pin
import pytest

import dynamics as dyn
from dynamics.constraints.assembly import assemble, mobility, newton, twist
from dynamics.constraints.mechanism import ConstrainedMechanism, ParallelAxes, Pin, forms
from dynamics.constraints.motion import CORRECTIONS, simulate_coarse, simulate_constrained
from dynamics.constraints.multipliers import accelerate
from dynamics.inertia import Inertia
from dynamics.integrators import sample_times
from dynamics.joints import Free, Revolute, Spherical
from dynamics.kinematics import frames
from dynamics.model import WORLD, Body, Model
from dynamics.simulation import simulate
from dynamics.systems import linkages
from dynamics.systems.cartesian import cartesian_pendulum, joint_tensions
from dynamics.systems.delta import ARM_AXES, BASE, PLATFORM, delta
from dynamics.systems.skate import skate, wheel
from dynamics.tracing import matrix, numeric
from tests.support import REFERENCE, assert_close, random_tree, to_pinocchio

FOUR_BAR = REFERENCE["four_bar"]
LENGTHS = (*FOUR_BAR["params"]["lengths"], FOUR_BAR["params"]["ground"])
START = np.radians(60)


def started(mechanism, lengths=LENGTHS, speed=5.0, crossed=False):
    return assemble(
        mechanism, linkages.four_bar_guess(lengths, START, crossed) + np.array([0, 0.2, -0.1]), [speed, 0, 0], hold=[0]
    )


def solved(mechanism, t, q, v):
    a, lam = accelerate(mechanism, t, q, v)
    c = forms(mechanism, t, q, v)
    return {"a": a, "lam": lam, "phi_q": matrix(c.phi_q), "gamma": c.gamma}


def test_the_four_bar_assembles_on_both_branches():
    mechanism = linkages.four_bar(*LENGTHS)
    assert_close([body.inertia.mass for body in mechanism.model.bodies], FOUR_BAR["params"]["masses"])
    q, v = started(mechanism)
    assert_close(np.degrees(q), FOUR_BAR["angles_deg"])
    assert_close(v, FOUR_BAR["omega"])
    found = frames(mechanism.model, q)
    assert_close(found["origin"][1, :2], FOUR_BAR["B"])
    assert_close((2 * found["com"][2] - found["origin"][2])[:2], FOUR_BAR["C"])
    assert_close(np.degrees(started(mechanism, crossed=True)[0]), FOUR_BAR["crossed_branch_angles_deg"])


@pytest.mark.parametrize("spatial", [False, True])
@pytest.mark.parametrize("case", ["given_torque", "constant_crank_speed"])
def test_the_four_bar_has_the_reference_accelerations_and_forces(case, spatial):
    expected, bare = FOUR_BAR[case], linkages.four_bar(*LENGTHS, spatial=spatial)
    mechanism = linkages.with_torque(bare, 0.5) if case == "given_torque" else linkages.at_speed(bare, START, 5)
    run = simulate_constrained(mechanism, *started(mechanism), sample_times(0.1, 100))
    assert_close(run.qdd[0], expected["alpha"])
    assert_close(run.tau[0], [expected["torque"], 0, 0])
    forces = numeric(linkages.pin_forces, mechanism.model)(run.q[0], run.qd[0], run.qdd[0], run.lam[0, :2])
    for name, force in forces.items():
        assert_close(force, expected[f"F_{name}"])


@pytest.mark.parametrize("driven", [True, False])
def test_projection_holds_the_loop_for_twenty_seconds(driven):
    bare, times = linkages.four_bar(*LENGTHS), sample_times(20, 50)
    mechanism = linkages.at_speed(bare, START, 5) if driven else bare
    run = simulate_constrained(mechanism, *started(mechanism), times)
    assert run.t[-1] == 20 and np.abs(run.phi).max() < 1e-9 and run.balance.error < 1e-7
    coarse = [simulate_coarse(mechanism, *started(mechanism), times, 0.005, name) for name in CORRECTIONS]
    none, baumgarte, projection = (np.abs(motion.phi).max() for motion in coarse)
    assert projection < 1e-9 < baumgarte < none / 3 and coarse[2].t[-1] == 20


def test_assembly_finds_the_branch_that_two_circles_give():
    rng, closed = np.random.default_rng(0), 0
    for _ in range(120):
        a, b, c, d = rng.uniform(0.05, 0.6, 4)
        crossed = bool(rng.integers(2))
        if 2 * max(a, b, c, d) > a + b + c + d:
            with pytest.raises(dyn.InputError, match="cannot close"):
                linkages.four_bar_guess((a, b, c, d), 0.0, crossed)
            continue
        guess = linkages.four_bar_guess((a, b, c, d), rng.uniform(-3, 3), crossed)
        q, _ = assemble(linkages.four_bar(a, b, c, d), guess + np.array([0, 0.02, -0.02]), hold=[0])
        BD = d - a * np.exp(1j * q[0])
        corner = np.arccos((b * b + abs(BD) ** 2 - c * c) / (2 * b * abs(BD)))
        assert_close(np.exp(1j * q[1]), np.exp(1j * (np.angle(BD) + (-corner if crossed else corner))))
        circuit = np.exp(1j * linkages.four_bar_circuit((a, b, c, d), q[0], crossed))
        assert_close(circuit @ [a, b, -c], d, 1e-7)
        assert_close(circuit[0], circuit[-1], 1e-3)
        closed += 1
    assert closed > 90


def test_newton_converges_quadratically_or_says_what_gap_remains():
    _, gaps = newton(linkages.four_bar(*LENGTHS), [START, 0.5, 1.9], hold=[0])
    assert (gaps[1:-1] < 10 * gaps[:-2] ** 2).all()
    with pytest.raises(dyn.InputError, match="a gap of"):
        assemble(linkages.four_bar(0.1, 0.1, 0.1, 0.6), [0.1, 0.2, 3.0])
    locked, q = linkages.swing(middle="slanted")
    with pytest.raises(dyn.InputError, match="starting speed"):
        assemble(locked, q, [1, 0, 0, 0], hold=[0])


@pytest.mark.parametrize("lengths", [(0.25, 0.3, 0.25, 0.4), (0.2, 0.4, 0.2, 0.4)], ids=["rocker", "parallelogram"])
@pytest.mark.parametrize("speed", [1.0, 12.0])
def test_a_driven_crank_ends_where_the_coupler_and_rocker_line_up(lengths, speed):
    a, b, c, d = lengths
    mechanism = linkages.at_speed(linkages.four_bar(*lengths), START, speed)
    run = simulate_constrained(mechanism, *started(mechanism, lengths, speed), sample_times(4, 50))
    dead = np.arccos(max((a * a + d * d - (b + c) ** 2) / (2 * a * d), -1))
    assert run.dead_point and not linkages.turns_fully(lengths)
    assert dead - 0.06 < run.q[-1, 0] < dead and run.balance.error < 1e-6
    assert_close(run.q[:, 0], START + speed * run.t)


def test_a_torque_takes_the_crank_to_its_limit_and_back():
    lengths = (0.25, 0.3, 0.25, 0.4)
    mechanism = linkages.with_torque(linkages.four_bar(*lengths, g=0), 0.2)
    run = simulate_constrained(mechanism, *started(mechanism, lengths), sample_times(2, 200))
    assert not run.dead_point and run.qd[:, 0].min() < 0
    assert run.q[:, 0].max() == pytest.approx(np.arccos((0.25**2 + 0.4**2 - 0.55**2) / 0.2), abs=1e-3)


@pytest.mark.parametrize("angle", [0.0, 1e-3])
def test_a_start_at_a_dead_point_is_refused(angle):
    with pytest.raises(dyn.InputError, match="dead point"):
        simulate_constrained(linkages.four_bar(0.2, 0.4, 0.2, 0.4), [angle, 0, angle], [0, 0, 0], sample_times(1, 50))


@pytest.mark.parametrize("squared", [False, True])
def test_a_cartesian_double_pendulum_moves_and_pulls_as_in_joint_coordinates(squared):
    model, lengths = dyn.double_pendulum(2, 0.5, 0.8, 1.3), np.array([0.8, 1.3])
    joint = simulate(model, [1.5, 2.2], [0, 0], 3.0)
    bobs = frames(model, joint.q)["com"][:, :, :2].reshape(-1, 4)
    run = simulate_constrained(cartesian_pendulum([2, 0.5], lengths, squared=squared), bobs[0], np.zeros(4), joint.t)
    assert_close(run.q, bobs, 1e-7)
    tension = -run.lam * (2 * lengths if squared else 1)
    assert_close(tension, numeric(joint_tensions, model)(joint.q, joint.qd, joint.qdd), 1e-6)


def test_the_multiplier_is_the_textbook_tension():
    run = simulate_constrained(cartesian_pendulum([2], [1.5]), [1.5, 0], [0, 0], sample_times(2, 50))
    assert_close(-run.lam[:, 0], 3 * 2 * 9.81 * -run.q[:, 1] / 1.5)


def test_a_random_tree_pinned_to_the_world_agrees_with_pinocchio():
    rng = np.random.default_rng(1)
    for _ in range(3):
        model = random_tree(rng, 5, kinds=(Revolute,), chain=True)
        (q, v, tau), point = rng.normal(size=(3, 5)), rng.normal(size=3)
        ours = numeric(solved, ConstrainedMechanism(model, (Pin(4, point, WORLD, np.zeros(3), 3),), tuple(tau)))(
            0.0, q, v
        )
        twin, _ = to_pinocchio(model)
        tip = twin.addFrame(pin.Frame("tip", 5, pin.SE3(np.eye(3), point), pin.FrameType.OP_FRAME))
        data = twin.createData()
        J = pin.computeFrameJacobian(twin, data, q, tip, pin.LOCAL_WORLD_ALIGNED)[:3]
        assert_close(ours["phi_q"], J, 1e-9)
        assert_close(pin.rnea(twin, data, q, v, ours["a"]), tau + J.T @ ours["lam"], 1e-9)
        pin.forwardKinematics(twin, data, q, v, ours["a"])
        assert_close(pin.getFrameClassicalAcceleration(twin, data, tip, pin.LOCAL_WORLD_ALIGNED).linear, 0, 1e-9)


@pytest.mark.parametrize("joint", [Spherical(), Revolute()], ids=["spherical", "revolute"])
def test_a_free_body_with_a_joints_equations_moves_as_on_that_joint(joint):
    body = Body("top", WORLD, joint, Inertia(2, (0.1, 0.05, 0.3), (0.02, 0.03, 0.04)))
    tree, spin = Model((body,), (3, -4, -8)), np.array([0.5, -1.0, 6.0])[-joint.nv :]
    expected = simulate(tree, tree.neutral(), spin, 1.0)
    loose = replace(tree, bodies=(replace(body, joint=Free()),))
    held = (Pin(0, np.zeros(3), WORLD, np.zeros(3), 3), ParallelAxes(0, WORLD))[: 1 + (joint.nv == 1)]
    mechanism = ConstrainedMechanism(loose, held)
    q, v = assemble(mechanism, [0.1, 0, 0.2, 1, 0, 0, 0], np.r_[np.zeros(3 - joint.nv), spin, 1, 1, 1])
    assert mobility(mechanism, q).freedoms == joint.nv
    run = simulate_constrained(mechanism, q, v, expected.t)
    assert_close(frames(loose, run.q)["R"], frames(tree, expected.q)["R"], 1e-7)


def test_counting_and_rank_differ_where_constraints_repeat():
    def found(mechanism, q):
        return (m := mobility(mechanism, q)).counted, m.freedoms, m.redundant

    q = np.radians(FOUR_BAR["angles_deg"])
    assert found(linkages.at_speed(linkages.four_bar(), START, 5), q) == (1, 1, 0)
    assert found(linkages.four_bar(spatial=True), q) == (6 * 3 - 5 * 4, 1, 3)
    assert found(*linkages.swing(middle="absent")) == (1, 1, 0)
    assert found(*linkages.swing(middle="parallel")) == (3 * 4 - 2 * 6, 1, 1)
    assert found(*linkages.swing(middle="slanted")) == (0, 0, 0)
    assert found(*delta()) == (3, 3, 0)


def test_the_overconstrained_swing_is_a_pendulum_whose_rods_share_the_load():
    mechanism, q = linkages.swing(0.6, 1.0)
    rod, bar = 1.2, 1.6
    expected = simulate(dyn.pendulum(L=0.6 * (rod + bar) / (1.5 * rod + bar)), [1.0], [0], 3.0)
    run = simulate_constrained(mechanism, q, np.zeros(4), expected.t)
    assert_close(run.q[:, 0], expected.q[:, 0])
    phi_q = numeric(solved, mechanism)(0.0, run.q, run.qd)["phi_q"]
    assert_close(np.einsum("nij,ni->nj", phi_q, run.lam), run.terms["constraint"])
    assert (np.abs(run.lam).max(axis=0) > 0.1).all() and np.abs(run.phi).max() < 1e-9


def test_the_slider_crank_follows_its_closed_form_and_virtual_work():
    r, l, speed = 0.1, 0.3, 4.0
    mechanism = linkages.at_speed(linkages.slider_crank(r, l, piston=2, load=30, density=1e-3, g=0), 0.3, speed)
    run = simulate_constrained(
        mechanism, *assemble(mechanism, linkages.slider_crank_guess(r, l, 0.3)), sample_times(2, 50)
    )
    theta = 0.3 + speed * run.t
    assert_close(run.q[:, 2], r * np.cos(theta) + np.sqrt(l * l - (r * np.sin(theta)) ** 2))
    assert_close(run.tau[:, 0] * speed, (30 + 2 * run.qdd[:, 2]) * run.qd[:, 2], 1e-4)  # the rods are light
    guide = numeric(linkages.pin_forces, mechanism.model)(run.q, run.qd, run.qdd, run.lam[:, :2])["D"]
    assert_close(guide[:, 0], 0)


def test_the_delta_follows_its_circle_with_the_torques_of_virtual_work():
    mechanism, guess = delta(speed=6.0, payload=1.0)
    run = simulate_constrained(mechanism, *assemble(mechanism, guess), sample_times(1, 30))
    assert_close(run.q[:, 3:], np.c_[0.15 * np.cos(6 * run.t), 0.15 * np.sin(6 * run.t), -0.48 + 0 * run.t])
    for q, a, tau in zip(run.q, run.qdd, run.tau, strict=True):
        out, down = ARM_AXES[:, :, 0], np.array([0, 0, -1.0])
        cos, sin = np.cos(q[:3, None]), np.sin(q[:3, None])
        rods = q[3:] + (PLATFORM - BASE) * out - 0.25 * (cos * out + sin * down)
        J = np.linalg.solve(rods, np.diag((rods * 0.25 * (cos * down - sin * out)).sum(axis=1)))
        arms = (0.4 / 3 + 0.1) * 0.25**2 * a[:3] - (0.2 + 0.1) * 9.81 * 0.25 * cos[:, 0]
        assert_close(tau[:3], arms + J.T @ (1.8 * (a[3:] - 9.81 * down)))
    with pytest.raises(dyn.InputError, match="cannot reach"):
        delta(depth=0.8)


def test_a_spinning_skate_draws_a_cycloid_across_the_slope():
    pull, w = 9.81 * np.sin(0.3), 1.5
    run = simulate_constrained(skate(0.3), [0, 0, -np.pi / 2], [0, 0, w], sample_times(6, 30))
    size = pull / (2 * w * w)
    assert_close(run.q[:, 0], size * (w * run.t - np.sin(2 * w * run.t) / 2))
    assert_close(run.q[:, 1], -size * np.sin(w * run.t) ** 2)


def test_a_disc_rolls_with_two_thirds_of_the_acceleration():
    run = simulate_constrained(wheel(0.2, 0.3), [0, 0], [0, 0], sample_times(2, 30))
    assert_close(run.qdd[:, 0], 2 / 3 * 9.81 * np.sin(0.2))
    assert_close(run.q[:, 0] + 0.3 * run.q[:, 1], 0)


def test_only_the_skate_fails_frobenius_test():
    assert twist(skate(0.3), [1, 2, 0.7]) == pytest.approx(1)
    assert twist(wheel(0.3), [1, 2]) < 1e-12
    assert twist(cartesian_pendulum([1, 1], [1, 1]), [0.6, -0.8, 1.6, -0.8]) < 1e-12
