"""The algorithms agree with Pinocchio and with each other, on random branching trees."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import casadi as ca
import numpy as np
import pinocchio as pin
import pytest

import dynamics as dyn
from dynamics import energy, kinematics, lagrange
from dynamics.equations import torque_terms
from dynamics.forces import Damper, Friction, PointForce, Spring
from dynamics.joints import Cylindrical, Fixed, Free, Prismatic, Revolute, Spherical, Universal
from dynamics.model import Coupling
from dynamics.simulation import ConstantTorque, simulate
from dynamics.tracing import flatten, numeric, symbolic
from tests.support import assert_close, random_tree, to_pinocchio


@pytest.fixture(params=range(6))
def rng(request):
    return np.random.default_rng(request.param)


def test_dynamics_agree_with_pinocchio(rng):
    model = random_tree(rng)
    twin, order = to_pinocchio(model)
    data, back = twin.createData(), np.argsort(order)
    for q, v, a in rng.normal(size=(4, 3, model.nv)) * 2:
        theirs = q[back], v[back], a[back]
        assert_close(dyn.mass_matrix(model, q), pin.crba(twin, data, theirs[0])[np.ix_(order, order)], 1e-9)
        G = pin.computeGeneralizedGravity(twin, data, theirs[0])[order]
        assert_close(dyn.gravity_torque(model, q), G, 1e-9)
        bias = pin.nonLinearEffects(twin, data, *theirs[:2])[order]
        assert_close(dyn.coriolis_matrix(model, q, v) @ v, bias - G, 1e-9)
        assert_close(dyn.inverse_dynamics(model, q, v, a), pin.rnea(twin, data, *theirs)[order], 1e-9)
        assert_close(dyn.forward_dynamics(model, q, v, a), pin.aba(twin, data, *theirs)[order], 1e-9)


def test_quaternion_joints_agree_with_pinocchio(rng):
    model = random_tree(rng, 3, (Free, Spherical, Revolute), chain=True)
    twin, order = to_pinocchio(model)
    back, ours, theirs = np.argsort(order), [], []
    for body in model.bodies:
        q = rng.normal(size=body.joint.nq)
        q[-4:] /= np.linalg.norm(q[-4:]) if len(q) > 1 else 1
        ours.extend(q)
        theirs.extend([*q[:-4], *np.roll(q[-4:], -1)])
    v, tau = rng.normal(size=(2, model.nv))
    expected = pin.aba(twin, twin.createData(), np.array(theirs), v[back], tau[back])[order]
    assert_close(dyn.forward_dynamics(model, ours, v, tau), expected, 1e-9)
    assert_close(dyn.inverse_dynamics(model, ours, v, expected), tau, 1e-9)


def evaluated(function, model, *states):
    """For each row. `numeric` would spend seconds on tidying these large graphs, which are used only once."""
    structure, numbers = flatten((model,))
    (symbolic_model,), p = symbolic(structure, numbers.size)
    symbols = [ca.SX.sym("x", model.nv) for _ in states]
    graph = ca.Function("f", [p, *symbols], [function(symbolic_model, *symbols)])
    return np.array([graph(numbers, *row).full() for row in zip(*states, strict=True)])


def test_newton_euler_equals_lagrange(rng):
    model = random_tree(rng, 5, (Revolute, Prismatic, Fixed, Cylindrical, Universal))
    model = replace(model, bodies=tuple(replace(body, rotor=rng.uniform()) for body in model.bodies))
    q, v, a = rng.normal(size=(3, 5, model.nv))
    tau = dyn.inverse_dynamics(model, q, v, a)
    assert_close(evaluated(lagrange.lagrange, model, q, v, a)[..., 0], tau, 1e-10)
    assert_close(evaluated(lagrange.mass_matrix, model, q), dyn.mass_matrix(model, q), 1e-10)
    assert_close(evaluated(lagrange.coriolis_matrix, model, q, v), dyn.coriolis_matrix(model, q, v), 1e-10)
    assert_close(dyn.forward_dynamics(model, q, v, tau), a, 1e-9)


def test_m_dot_minus_2c_is_skew_symmetric(rng):
    model = random_tree(rng)
    (q, v), h = rng.normal(size=(2, model.nv)), 1e-5
    M_dot = (dyn.mass_matrix(model, q + h * v) - dyn.mass_matrix(model, q - h * v)) / (2 * h)
    N = M_dot - 2 * dyn.coriolis_matrix(model, q, v)
    assert_close(N, -N.T, 1e-7)


def test_mass_matrix_is_positive_definite_and_gives_the_kinetic_energy(rng):
    model = random_tree(rng)
    q, v = rng.normal(size=(2, model.nv))
    M = dyn.mass_matrix(model, q)
    assert np.linalg.eigvalsh(M).min() > 0
    assert_close(numeric(energy.kinetic_energy, model)(q, v), v @ M @ v / 2, 1e-12)


def test_jacobian_is_the_derivative_of_position(rng):
    model, point, h = random_tree(rng), rng.normal(size=3), 1e-6
    q, position = rng.normal(size=model.nv), numeric(kinematics.point_position, model, 6, point)
    steps = h * np.eye(model.nv)
    expected = (position(q + steps) - position(q - steps)).T / (2 * h)
    assert_close(numeric(kinematics.point_jacobian, model, 6, point)(q), expected)


def test_coupled_coordinates_transform_mass_and_torque(rng):
    tree = random_tree(rng, 4, (Revolute, Prismatic))
    A, b = rng.normal(size=(4, 3)), rng.normal(size=4)
    model = replace(tree, coupling=Coupling(A, b, ("a", "b", "c")))
    z, v, a = rng.normal(size=(3, 3))
    tau = A.T @ dyn.inverse_dynamics(tree, A @ z + b, A @ v, A @ a)
    assert_close(dyn.mass_matrix(model, z), A.T @ dyn.mass_matrix(tree, A @ z + b) @ A, 1e-10)
    assert_close(dyn.inverse_dynamics(model, z, v, a), tau, 1e-10)
    assert_close(dyn.forward_dynamics(model, z, v, tau), a, 1e-9)


def with_elements(model, rng):
    push = PointForce(len(model.bodies) - 1, rng.normal(size=3), rng.normal(size=3))
    return replace(model, elements=(Damper(0, 0.4), Friction(0, 0.3), Spring(0, 5.0, 0.2), push))


def test_terms_add_up_to_inverse_dynamics(rng):
    model = with_elements(random_tree(rng, 4), rng)
    q, v, a = rng.normal(size=(3, model.nv))
    assert_close(numeric(torque_terms, model)(q, v, a)["total"], dyn.inverse_dynamics(model, q, v, a), 1e-11)


def test_energy_balances_with_every_joint_and_element(rng):
    model = with_elements(random_tree(rng, 3, (Revolute, Cylindrical, Universal, Spherical, Free)), rng)
    run = simulate(model, model.neutral(), rng.normal(size=model.nv), 1.0, ConstantTorque((0.2,) * model.nv))
    assert run.balance.losses[-1] > 0
    assert run.balance.error < 1e-7


def test_threads_get_their_own_results():
    masses = np.linspace(1, 5, 64)
    with ThreadPoolExecutor(8) as pool:
        runs = list(pool.map(lambda m: dyn.simulate(dyn.pendulum(m=m), [1], [0], 2), masses))
    assert_close([run.energy[-1] for run in runs], -masses * 9.81 * np.cos(1))
