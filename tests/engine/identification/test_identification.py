"""Identification finds known parameters, with honest intervals, from simulated and from real torques."""

import io
from dataclasses import replace

import numpy as np
import pytest

import dynamics as dyn
from dynamics.forces import Spring
from dynamics.identification import examples, excitation
from dynamics.identification.equivalent_mechanisms import twin
from dynamics.identification.experiment import as_built, torques, trial, typical_torques
from dynamics.identification.feasibility import distance_from_real, negative_losses
from dynamics.identification.least_squares import Estimate
from dynamics.joints import Fixed, Prismatic, Revolute
from dynamics.rigid_body.validity import why_impossible
from dynamics.systems.scara import scara
from tests.support import assert_close, random_tree, real_file

ARM = dyn.two_link_arm()
BASE = dyn.base_parameters(ARM)


def limits(reach):
    reach = np.array(reach)
    return excitation.MoveLimits(0 * reach, reach, 2 * reach, 8 * reach)


LIMITS = limits([1.5, 2.0])
MOVE = excitation.random_move(LIMITS, 3)


def test_intervals_cover_95_percent_and_weights_help():
    t, noise, scatter = np.arange(60) / 12, np.array([1.0, 0.1]), {}
    for weighted in (False, True):
        found = [trial(ARM, BASE, ARM, MOVE, t, noise, seed, weighted).estimate for seed in range(400)]
        errors = np.array([estimate.values for estimate in found]) - BASE.values
        covered = np.abs(errors) < [estimate.margins for estimate in found]
        assert 0.935 < covered.mean() < 0.965 and covered.mean(axis=0).min() > 0.92
        assert np.mean([estimate.noise for estimate in found], axis=0) == pytest.approx(
            noise, rel=0.03 if weighted else 1
        )
        scatter[weighted] = errors.std(axis=0)
    assert (scatter[True] < 1.01 * scatter[False]).all() and (scatter[True][3:] < 0.6 * scatter[False][3:]).all()


def test_a_tilted_axis_is_a_turned_joint_frame():
    model, t, (c, s) = scara(), np.linspace(0, 5, 9), (np.cos(0.1), np.sin(0.1))
    bodies = list(model.bodies)
    bodies[1] = replace(bodies[1], rotation=bodies[1].rotation @ [[1, 0, 0], [0, c, -s], [0, s, c]])
    move = excitation.random_move(limits([1, 1, 1, 0.1]), 0)
    assert_close(
        torques(as_built(model, 0.1, np.zeros(4)), move, t), torques(replace(model, bodies=tuple(bodies)), move, t)
    )


def test_fourier_rates_are_the_derivatives():
    t = np.linspace(0, 5, 5001)
    q, qd, qdd = MOVE.sample(t)
    assert_close(np.gradient(q, t, axis=0)[1:-1], qd[1:-1], 1e-3)
    assert_close(np.gradient(qd, t, axis=0)[1:-1], qdd[1:-1], 1e-3)


def test_an_optimised_move_keeps_its_limits_and_beats_random_ones():
    noise, t, reports = typical_torques(ARM, LIMITS) / 10, np.arange(400) / 100, []
    best = excitation.optimise(ARM, BASE, LIMITS, noise, excitation.slow_sine(LIMITS), progress=reports.append)
    assert (np.abs(best.sample(np.linspace(0, 5, 7777))).max(axis=1) < 1.001 * LIMITS.bounds).all()
    assert len(reports) > 3 and reports == sorted(reports) and reports[-1] <= 1
    moves = [best, *(excitation.random_move(LIMITS, seed) for seed in range(20))]
    volumes = [np.linalg.det(trial(ARM, BASE, ARM, move, t, noise, 0).estimate.covariance) for move in moves]
    assert volumes[0] < min(volumes[1:])


@pytest.mark.parametrize("seed", range(4))
def test_twins_are_real_bodies_with_the_same_torques(seed):
    rng = np.random.default_rng(seed)
    model = random_tree(rng, 6, (Revolute, Revolute, Revolute, Prismatic, Fixed))
    other, states = twin(model, 0.95, 0.5), rng.normal(size=(3, 5, model.nv))
    assert_close(dyn.inverse_dynamics(other, *states), dyn.inverse_dynamics(model, *states))
    assert not any(why_impossible(body.inertia.mass, body.inertia.tensor) for body in other.bodies)
    assert other.bodies[0].inertia.mass != pytest.approx(model.bodies[0].inertia.mass)


def sure_of(values):
    return Estimate(np.array(values), 1e-6 * np.eye(len(values)), 100, np.ones(1), 1)


@pytest.mark.parametrize("seed", range(4))
def test_real_robots_pass_for_real(seed):
    base = dyn.base_parameters(random_tree(np.random.default_rng(seed), 6), rotor=seed % 2)
    assert distance_from_real(base, sure_of(base.values)) == 0
    assert distance_from_real(base, sure_of(-base.values)) > 100


def test_impossible_parameters_are_caught():
    # A planar arm is possible just when ZZ1* > l1² (MX2² + MY2²) / ZZ2, which is 0.25 here, and ZZ2 > 0.
    assert distance_from_real(BASE, sure_of([0.27, 1, 0, 0.09, 0.3, 0])) == 0
    assert distance_from_real(BASE, sure_of([0.23, 1, 0, 0.09, 0.3, 0])) > 3
    assert distance_from_real(BASE, sure_of([0.27, 1, 0, -0.01, 0, 0])) == pytest.approx(10, rel=0.01)
    base = dyn.base_parameters(ARM, friction=True)
    assert negative_losses(base, sure_of([*BASE.values, 0.1, 0, -0.1, 0.1])) == ["FC1"]


def log(header, *columns):
    text = io.StringIO()
    np.savetxt(text, np.column_stack(columns), "%.9g", ",", header=header, comments="")
    return text.getvalue().encode()


T = np.cumsum(np.random.default_rng(0).uniform(0.006, 0.014, 1000))
(Q, QD, QDD), TAU = MOVE.sample(T), torques(examples.ARM, MOVE, T)
TRUTH = dyn.base_parameters(examples.ARM, friction=True).values
KEPT, EVEN = (T < 3.1) | (T > 4.4), np.arange(250) / 25
LOGS = {
    "with speeds": (log("t,q1,q2,qd1,qd2,tau1,tau2", T, Q, QD, TAU), {}),
    "no header": (log("", T, Q, TAU), {}),
    "shuffled": (log("torque_2,joint2_pos,time,torque_1,joint1_pos", TAU[:, 1], Q[:, 1], T, TAU[:, 0], Q[:, 0]), {}),
    "the elbow first": (
        log("t,elbow angle,shoulder angle,elbow torque,shoulder torque", T, Q[:, ::-1], TAU[:, ::-1]),
        {},
    ),
    "the same with units": (log("t,肘 (rad),肩 (rad),肘 (N·m),肩 (N·m)", T, Q[:, ::-1], TAU[:, ::-1]), {}),
    "Chinese, degrees that wrap": (
        log(
            "时间(ms),关节1角度(°),关节2角度(°),关节1力矩(N·m),关节2力矩(N·m)",
            1e3 * T,
            np.degrees(Q - [0, np.pi]) % 360,
            TAU,
        ),
        {"offsets": [0, np.pi]},
    ),
    "degrees that nothing states": (log("", T, np.degrees(Q), TAU), {}),
    "counts and amperes": (log("", T, 650 * Q, TAU / 0.3), {"angle_unit": 1 / 650, "torque_unit": 0.3}),
    "degrees by keyword": (log("t,q1,q2,v1,v2,u1,u2", T, np.degrees(np.c_[Q, QD]), TAU), {"angle_unit": "deg"}),
    "another zero and direction": (
        log("t,a,b,c,d", T, (Q - [0.5, -1]) * [1, -1], TAU * [1, -1]),
        {"offsets": [0.5, -1], "directions": [1, -1], "angles": ["a", "b"], "torques": [3, 4]},
    ),
    "25 Hz": (log("", EVEN, MOVE.sample(EVEN)[0], torques(examples.ARM, MOVE, EVEN)), {}),
    "a gap": (log("t,q1,q2,tau1,tau2", T[KEPT], Q[KEPT], TAU[KEPT]), {}),
}


@pytest.mark.parametrize("name", LOGS)
def test_logs_as_people_write_them(name):
    data, keywords = LOGS[name]
    found, states = dyn.identify(ARM, data, **keywords), excitation.random_move(LIMITS, 9).sample(T[::50])
    assert found.estimates == pytest.approx(TRUTH, abs=0.012) and found.possible
    assert found.predict(*states) == pytest.approx(dyn.inverse_dynamics(examples.ARM, *states), abs=0.06)


def test_the_template_holds_the_truth_within_its_intervals():
    found = dyn.identify(ARM, examples.arm_csv())
    assert (np.abs(found.estimates - TRUTH) < 1.5 * found.margins).all() and found.margins[:6].max() < 0.03


@pytest.mark.parametrize("model", [scara(offset=0.05), replace(dyn.double_pendulum(), elements=(Spring(1, 3.0),))])
def test_slides_coupled_coordinates_and_springs(model):
    move, t, n = excitation.random_move(limits([1.5, 2, 2, 0.1][: model.nv]), 1), np.arange(5000) / 500, model.nv
    header = ",".join(["t", *(f"{kind}{j}" for kind in ("q", "tau") for j in range(n))])
    found = dyn.identify(model, log(header, t, move.sample(t)[0], torques(model, move, t)), friction=False)
    assert found.estimates == pytest.approx(dyn.base_parameters(model).values, abs=0.01)


@pytest.mark.parametrize(
    ("columns", "keywords", "code"),
    [
        ((T, Q * [1, 0.001], TAU), {}, "log_still"),
        ((T, Q, 0 * TAU), {}, "log_no_torque"),
        ((T, np.c_[T, T / 2], TAU), {}, "no_excitation"),
        ((T[:150], Q[:150], TAU[:150]), {}, "log_short"),
        ((T, Q / 1.15, TAU), {}, "question"),
        ((T, Q, np.degrees(QD), TAU), {}, "log_speeds"),
        ((T, Q, np.random.default_rng(0).normal(size=TAU.shape)), {}, "log_poor"),
        ((T, Q, TAU[:, 0]), {}, "log_columns"),
        ((T, Q, TAU), {"angles": [1, 1]}, "log_twice"),
        ((T, Q, TAU), {"offsets": [0]}, "bad_shape"),
        ((T, Q, TAU), {"directions": [1, 0]}, "log_direction"),
        ((T, Q, TAU), {"cutoff": 0}, "not_positive"),
    ],
)
def test_what_cannot_be_identified_is_explained(columns, keywords, code):
    with pytest.raises(dyn.InputError) as caught:
        dyn.identify(ARM, log("", *columns), **keywords)
    assert caught.value.code == code


def answers_to(data, **keywords):
    with pytest.raises(dyn.InputError) as caught:
        dyn.identify(ARM, data, **keywords)
    return [answer.keywords for answer in caught.value.details["answers"]]


@pytest.mark.parametrize("a_turn", [1024, 4000, 2**17])
def test_encoder_counts_are_asked_about_with_the_true_answer_on_offer(a_turn):
    counts = log("", T, np.round(Q * a_turn / (2 * np.pi)), TAU)
    answers = answers_to(counts)
    assert (true := {"angle_unit": f"1/{a_turn} rev"}) in answers and len(answers) <= 3
    assert dyn.identify(ARM, counts, **true).estimates[:6] == pytest.approx(TRUTH[:6], abs=0.03)


def test_whole_numbers_that_may_be_counts_are_asked_about():
    assert answers_to(log("", T, np.round(Q * 8192 * 5.6 / (2 * np.pi)), TAU))
    for unit, a_turn in (("deg", 360), ("1/400 rev", 400)):
        assert {"angle_unit": unit} in answers_to(log("", T, np.round(Q * a_turn / (2 * np.pi)), TAU))


@pytest.mark.parametrize(
    ("names", "logged", "unit"),
    [
        (["tau1", "tau2"], 1000 * TAU, "mN*m"),
        (["tau1", "tau2"], (TAU / 0.0980665).round(), "kgf*cm"),
        (["current1", "current2"], TAU, "N*m"),
    ],
)
def test_a_torque_that_may_not_be_in_si_is_asked_about(names, logged, unit):
    data = log(",".join(["t,q1,q2", *names]), T, Q, logged)
    assert {"torque_unit": unit} in answers_to(data, torques=names)
    assert dyn.identify(ARM, data, torques=names, torque_unit=unit).estimates == pytest.approx(TRUTH, abs=0.02)


@pytest.mark.parametrize("speeds", [None, []])
def test_a_real_arm(speeds):
    path, model = real_file("measured/two_link_torques.csv"), dyn.two_link_arm(l1=0.3, l2=0.2)
    found = dyn.identify(model, path, offsets=[-np.pi / 2, 0], speeds=speeds)
    _, MX1, _, _, MX2, _ = found.estimates[:6]
    assert found.rms <= 0.15 and found.possible and 0.45 < found.held_out.mean() < 0.55
    assert [0.3 * MX2, MX1, MX2] == pytest.approx([0.033, 0.349, 0.111], rel=0.15)
    with pytest.warns(UserWarning, match="offsets="):
        dyn.identify(model, path, speeds=speeds)
