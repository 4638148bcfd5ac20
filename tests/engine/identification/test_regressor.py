"""τ = Y π on any tree, and the base parameters lose nothing."""

import re
from dataclasses import replace

import numpy as np
import pinocchio as pin
import pytest

import dynamics as dyn
from dynamics.forces import Damper, Friction
from dynamics.identification.identifiability import base_parameters
from dynamics.identification.regressor import moving, regressor_rows, standard_parameters
from dynamics.joints import Cylindrical, Fixed, Free, Revolute, Spherical, Universal
from dynamics.model import Coupling
from dynamics.urdf.reader import read_urdf
from tests.support import assert_close, random_tree, real_file, to_pinocchio

PINOCCHIO_ORDER = [4, 5, 7, 6, 8, 9, 1, 2, 3, 0]  # theirs is m, m c, then XX XY YY XZ YZ ZZ


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def with_losses(model, rng):
    bodies = tuple(replace(body, rotor=rng.uniform(0, 1)) for body in model.bodies)
    elements = [kind(i, rng.uniform(0, 1)) for i in moving(model) for kind in (Damper, Friction)]
    return replace(model, bodies=bodies, elements=tuple(elements))


def test_regressor_agrees_with_pinocchio(rng):
    model = random_tree(rng)
    twin, order = to_pinocchio(model)
    q, v, a = rng.normal(size=(3, model.nv))
    back = np.argsort(order)
    theirs = pin.computeJointTorqueRegressor(twin, twin.createData(), q[back], v[back], a[back])
    theirs = theirs.reshape(model.nv, -1, 10)[order][:, order][:, :, PINOCCHIO_ORDER]
    assert_close(regressor_rows(model, q, v, a), theirs.reshape(model.nv, -1), 1e-9)


@pytest.mark.parametrize("case", ["plain", "coupled", "every joint"])
def test_regressor_and_base_parameters_give_inverse_dynamics(rng, case):
    kinds = (Free, Spherical, Universal, Cylindrical, Revolute, Fixed)
    model = with_losses(random_tree(rng, 4, kinds) if case == "every joint" else random_tree(rng, 6), rng)
    if case == "coupled":
        A = rng.normal(size=(model.nv, model.nv - 1))
        model = replace(model, coupling=Coupling(A, rng.normal(size=model.nv), tuple("abcdef"[: model.nv - 1])))
    q, (v, a) = rng.normal(size=(5, model.nq)), rng.normal(size=(2, 5, model.nv))
    Y, tau = regressor_rows(model, q, v, a, True, True), dyn.inverse_dynamics(model, q, v, a)
    assert_close(Y @ standard_parameters(model, True, True), tau, 1e-9)
    base = base_parameters(model, friction=True, rotor=True, tolerance=1e-8)
    assert_close(Y[..., base.columns] @ base.values, tau, 1e-6)


def test_planar_arm_has_six_with_gravity_and_four_without():
    upright, level = base_parameters(dyn.two_link_arm()), base_parameters(dyn.two_link_arm(g=0))
    assert upright.leading == ["ZZ1", "MX1", "MY1", "ZZ2", "MX2", "MY2"]
    assert list(level) == ["ZZ1 + 0.25 M2", "ZZ2", "MX2", "MY2"]
    assert [upright.roles.count(role) for role in ("kept", "dependent", "zero")] == [6, 1, 13]
    assert (upright.singular_values > 1e-10).sum() == 6
    assert_close(upright.values[:2], [2 * 0.5**2 / 3 + 1.5 * 0.5**2, 2 * 0.25 + 1.5 * 0.5])


@pytest.mark.parametrize("size", [1e-3, 1, 1e2])
def test_the_count_does_not_depend_on_size(size):
    assert len(base_parameters(dyn.two_link_arm(l1=size, l2=size))) == 6


RANKS = {
    "ur5": 36,
    "kinova_jaco2": 36,
    "solo12": 68,
    "double_pendulum_solidworks": 6,
    "cartpole": 4,
    "scara_icube": 7,
    "crazyflie_cf2x": 0,
}


@pytest.mark.parametrize("name", RANKS)
def test_ranks_of_real_robots(name):
    assert len(base_parameters(read_urdf(real_file(f"urdf/{name}.urdf").read_bytes()).model)) == RANKS[name]


def test_the_panda_with_its_fingers_locked():
    locked = real_file("urdf/panda.urdf").read_text().replace('"prismatic"', '"fixed"')
    assert len(base_parameters(read_urdf(re.sub("<mimic[^>]*>", "", locked).encode()).model)) == 43


@pytest.mark.parametrize("digits", [2, 4])
def test_rounded_right_angles_add_no_parameters(digits):
    exact = real_file("urdf/kinova_jaco2.urdf").read_text()
    rounded = re.sub(r"(1\.57|3\.14)\d+", lambda angle: f"{float(angle[0]):.{digits}f}", exact)
    model = read_urdf(rounded.encode()).model
    assert len(base_parameters(model)) == 36 < len(base_parameters(model, tolerance=1e-12))
