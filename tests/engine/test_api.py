"""The public API: reference values, shapes, and refusals."""

import inspect
import pkgutil
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import dynamics as dyn
from dynamics.equations import torque_terms
from dynamics.forces import Friction, PointForce
from dynamics.identification import examples
from dynamics.kinematics import point_jacobian
from dynamics.simulation import simulate
from dynamics.tracing import numeric
from dynamics.urdf.reader import read_urdf
from tests.engine.urdf.urdf_samples import chain, joint, link, robot
from tests.support import REFERENCE, ROOT, assert_close


def state_at(run, t):
    i = np.abs(run.t - t).argmin()
    assert run.t[i] == pytest.approx(t, abs=1e-12)
    return np.r_[run.q[i], run.qd[i]]


@pytest.mark.parametrize("block", ["trajectory", "damped"])
def test_pendulum_matches_the_reference(block):
    case = REFERENCE["pendulum"][block]
    run = dyn.simulate(dyn.pendulum(c=case["c"]), [np.radians(case["theta0_deg"])], [0], 10)
    for t, theta, omega in case.get("states", case)["rows"]:
        assert_close(state_at(run, t), [np.radians(theta), omega])


@pytest.mark.parametrize("block", ["regular", "chaotic", "unequal"])
@pytest.mark.parametrize("angles", ["absolute", "relative"])
def test_double_pendulum_matches_the_reference(block, angles):
    case = REFERENCE["double_pendulum"][block]
    A = np.eye(2) if angles == "absolute" else np.array([[1, 0], [-1, 1]])
    model = dyn.double_pendulum(**case["params"], angles=angles)
    run = dyn.simulate(model, A @ np.radians(case["theta0_deg"]), [0, 0], 5)
    assert_close(run.energy, case["energy"])
    for t, *state in case["rows"]:
        assert_close(state_at(run, t), np.r_[A @ state[:2], A @ state[2:]], case.get("suggested_abs_tolerance", 1e-8))


@pytest.mark.parametrize("state", REFERENCE["two_link_arm"]["states"])
def test_arm_matches_the_reference(state):
    block = REFERENCE["two_link_arm"]
    arm, tip = dyn.two_link_arm(**block["params"]), np.array([block["params"]["l2"], 0, 0])
    q, qd, qdd = np.radians(state["q_deg"]), state["qd"], state["qdd"]
    assert_close(dyn.mass_matrix(arm, q), state["M"])
    assert_close(dyn.coriolis_matrix(arm, q, qd), state["C"])
    assert_close(dyn.gravity_torque(arm, q), state["G"])
    assert_close(dyn.inverse_dynamics(arm, q, qd, qdd), state["tau"])
    assert_close(numeric(point_jacobian, arm, 1, tip)(q)[:2], state["J"])
    pushed = replace(arm, elements=(PointForce(1, tip, np.r_[block["tip_force"], 0.0]),))
    terms = numeric(torque_terms, pushed)(q, qd, qdd)
    assert_close(terms["coriolis"], state["coriolis"])
    assert_close(terms["centrifugal"], state["centrifugal"])
    assert_close(terms["total"], state["tau_with_tip_force"])


def test_a_rods_inertia_is_counted_once():
    assert_close(dyn.mass_matrix(dyn.two_link_arm(m1=1, m2=1, l1=1, l2=1), [0.3, 0]), [[8 / 3, 5 / 6], [5 / 6, 1 / 3]])


@pytest.mark.parametrize("model", [dyn.pendulum(), dyn.two_link_arm()])
@pytest.mark.parametrize("rows", [(), (0,), (1,), (5,)])
def test_one_state_or_rows_of_states(model, rows):
    n = model.nv
    q = np.ones((*rows, n))
    assert dyn.mass_matrix(model, q).shape == dyn.coriolis_matrix(model, q, q).shape == (*rows, n, n)
    assert dyn.forward_dynamics(model, q, q, np.zeros(n)).shape == dyn.gravity_torque(model, q).shape == (*rows, n)


@pytest.mark.parametrize("duration", [1e-4, 0.333, 7])
def test_a_run_ends_exactly_on_time(duration):
    run = dyn.simulate(dyn.pendulum(), 0.5, 0, duration)
    assert run.t[-1] == duration
    assert run.q.shape == run.qd.shape == (len(run.t), 1)
    assert run.energy.shape == run.t.shape


def test_a_light_link_whipping_round_keeps_its_energy():
    run = dyn.simulate(dyn.double_pendulum(m1=0.1, m2=5), [2, 2.5], [0, 0], 20)
    assert run.balance.error < 1e-7


def test_stiff_friction_on_a_light_forearm_finishes_and_balances():
    arm = replace(dyn.two_link_arm(m2=0.05, l2=0.1), elements=(Friction(0, 2.0), Friction(1, 2.0)))
    run = simulate(arm, [0.5, 0.5], [0, 0], 10.0)
    assert run.balance.losses[-1] > 1
    assert run.balance.error < 1e-6


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: dyn.pendulum(L=0), "L must be positive"),
        (lambda: dyn.pendulum(m="abc"), "m must hold finite"),
        (lambda: dyn.pendulum(m=None), "m must hold finite"),
        (lambda: dyn.pendulum(c=-1), "c must not be negative"),
        (lambda: dyn.pendulum(L=[1, 2]), "L must be a single"),
        (lambda: dyn.double_pendulum(L2=float("nan")), "L2"),
        (lambda: dyn.double_pendulum(angles="polar"), "angles"),
        (lambda: dyn.two_link_arm(I2=-1), "I2"),
        (lambda: dyn.mass_matrix("arm", [0]), "model"),
        (lambda: dyn.mass_matrix(dyn.two_link_arm(), [0, 0, 0]), "q must have shape"),
        (lambda: dyn.mass_matrix(dyn.two_link_arm(), [[0, 0], [0]]), "q must hold"),
        (lambda: dyn.gravity_torque(dyn.pendulum(), [1j]), "q must hold"),
        (lambda: dyn.coriolis_matrix(dyn.pendulum(), np.ones((2, 1)), np.ones((3, 1))), "same number of rows"),
        (lambda: dyn.forward_dynamics(dyn.two_link_arm(lc2=0, I2=0), [0, 1], [0, 0], [0, 1]), "moves no mass"),
        (lambda: dyn.simulate(dyn.pendulum(), [0], [0], -1), "duration"),
        (lambda: dyn.simulate(dyn.pendulum(), [0], [0], 1e99), "duration"),
        (lambda: dyn.simulate(dyn.pendulum(), [[0], [1]], [0], 1), "one state"),
        (lambda: dyn.simulate(dyn.pendulum(), [0], [1e12], 1), "diverges"),
        (lambda: simulate(dyn.double_pendulum(), [0, 1], [1e4, 0], 20.0, work_limit=1e7), "work limit"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(dyn.InputError, match=cause):
        call()


FLOATING = read_urdf(
    robot(link("a"), link("b"), link("c"), joint("hinge", "a", "b"), joint("free", "b", "c", "floating"))
).model
OF_STATES = {dyn.mass_matrix: 0, dyn.gravity_torque: 0, dyn.inverse_dynamics: 2, dyn.forward_dynamics: 2}


@pytest.mark.parametrize("function", OF_STATES)
def test_a_floating_joint_needs_its_quaternion(function):
    q, rest = FLOATING.neutral(), [np.zeros(7)] * OF_STATES[function]
    assert_close(function(FLOATING, 3 * q, *rest), function(FLOATING, q, *rest))
    for zero in (0 * q, [q, 0 * q]):
        with pytest.raises(dyn.InputError, match=re.escape("quaternion in q[4:8] is zero")):
            function(FLOATING, zero, *rest)
    with pytest.raises(dyn.InputError, match="seven positions and six velocities"):
        function(FLOATING, np.zeros(7), *rest)


def test_a_floating_body_falls_and_has_no_christoffel_matrix():
    q, rest = FLOATING.neutral(), np.zeros(7)
    assert dyn.simulate(FLOATING, q, rest, 0.1).balance.error < 1e-8
    with pytest.raises(dyn.InputError, match="Christoffel"):
        dyn.coriolis_matrix(FLOATING, q, rest)


def test_a_joint_that_moves_no_mass_is_named():
    parts = link("a"), link("b"), link("c", None), joint("base", "a", "b", "floating"), joint("wrist", "b", "c")
    model = read_urdf(robot(*parts)).model
    q, rest = model.neutral(), np.zeros(7)
    for call in (lambda: dyn.forward_dynamics(model, [q, q], rest, rest), lambda: dyn.simulate(model, q, rest, 1)):
        with pytest.raises(dyn.InputError, match="joint 'wrist' moves no mass"):
            call()


def test_a_singular_mass_matrix_is_refused_even_where_rounding_hides_it():
    parts = link("a"), link("b", None), link("c"), joint("base", "a", "b", "floating")
    massless_base = read_urdf(robot(*parts, joint("hinge", "b", "c", axis="1 2 3"))).model
    straight_arm = dyn.two_link_arm(lc1=0, I1=0, I2=0)
    for model, q in ((massless_base, np.r_[massless_base.neutral()[:7], 0.7]), (straight_arm, [0.3, 0])):
        rest = np.zeros(model.nv)
        with pytest.raises(dyn.InputError, match="M is singular"):
            dyn.forward_dynamics(model, q, rest, rest + 1)
        with pytest.raises(dyn.InputError, match="M is singular"):
            dyn.simulate(model, q, rest, 1)


def test_a_huge_acceleration_that_is_true_is_returned():
    assert dyn.forward_dynamics(dyn.pendulum(m=1e-6, L=1e-3), 0, 0, 1) == pytest.approx([1e12])


def test_a_model_with_no_joints_has_empty_answers():
    model = read_urdf(robot(link("brick"))).model
    assert dyn.mass_matrix(model, []).shape == dyn.coriolis_matrix(model, [], []).shape == (0, 0)
    assert dyn.forward_dynamics(model, [], [], []).shape == dyn.gravity_torque(model, []).shape == (0,)
    assert dyn.simulate(model, [], [], 1).q.shape == (51, 0)
    assert len(dyn.base_parameters(model)) == 0
    with pytest.raises(dyn.InputError, match="at least one joint"):
        dyn.identify(model, examples.arm_csv())


READERS = {
    "urdf": dyn.load_urdf,
    "arm": lambda path: dyn.identify(examples.ARM, path),
    "swing": dyn.fit_pendulum,
    "flight": dyn.read_flight_log,
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    contents = {"urdf": chain(2), "arm": examples.arm_csv(), "swing": examples.swing_csv(), "empty": b""}
    contents |= {"picture": b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "header": b"t,x\n", "cut.ulg": b"ULog\x01\x125"}
    for name, data in contents.items():
        (folder / name).write_bytes(data)
    return folder


@pytest.mark.parametrize("kind", READERS)
def test_a_reader_refuses_every_other_file(kind, files):
    for path in {*files.iterdir(), files, files / "missing"} - {files / kind}:
        for spelling in (path, str(path)):
            with pytest.raises(dyn.InputError):
                READERS[kind](spelling)


@pytest.mark.parametrize("kind", READERS)
def test_an_empty_file_is_called_empty(kind, files):
    with pytest.raises(dyn.InputError, match="the file is empty"):
        READERS[kind](files / "empty")


def test_a_urdf_comes_from_a_path_a_string_or_bytes(files):
    for source in (files / "urdf", str(files / "urdf"), chain(2)):
        assert dyn.load_urdf(source).joint_names == ["j1", "j2"]


@pytest.mark.parametrize("reader", [dyn.identify, dyn.fit_pendulum, dyn.read_flight_log])
def test_every_reader_of_tables_takes_the_same_keywords(reader):
    keywords = {"time", "time_unit", "separator", "decimal", "encoding", "sheet"}
    assert keywords <= set(inspect.signature(reader).parameters)


def test_the_reading_order_names_modules_that_exist():
    modules = {module.name for module in pkgutil.iter_modules(dyn.__path__) if not module.name.startswith("_")}
    assert {"rnea"} < set(re.findall(r"`([a-z]\w+)/?`", dyn.__doc__)) <= modules


def test_importing_the_library_loads_no_user_interface():
    code = "import sys, dynamics; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"
