"""The recursion for C gives Christoffel's matrix, at a cost that suits the largest URDF."""

from dataclasses import replace

import numpy as np
import pinocchio as pin
import pytest

import dynamics as dyn
from dynamics import lagrange
from dynamics.coriolis import coriolis
from dynamics.joints import Cylindrical, Prismatic, Revolute, Universal
from dynamics.model import Coupling
from dynamics.tracing import count_operations, numeric
from tests.support import assert_close, random_tree, to_pinocchio


@pytest.mark.parametrize(("size", "chain"), [(7, False), (12, False), (60, True)])
def test_every_entry_agrees_with_pinocchio(size, chain):
    rng = np.random.default_rng(size)
    model = random_tree(rng, size, chain=chain)
    twin, order = to_pinocchio(model)
    back = np.argsort(order)
    q, qd = rng.normal(size=(2, model.nv))
    expected = pin.computeCoriolisMatrix(twin, twin.createData(), q[back], qd[back])
    assert_close(dyn.coriolis_matrix(model, q, qd), expected[np.ix_(order, order)], 1e-9)


def test_coupled_and_two_axis_joints_agree_with_christoffels_formula():
    rng = np.random.default_rng(0)
    model = random_tree(rng, 4, (Universal, Cylindrical, Revolute, Prismatic))
    coupling = Coupling(rng.normal(size=(model.nv, 3)), rng.normal(size=model.nv), ("a", "b", "c"))
    model = replace(model, coupling=coupling)
    q, qd = rng.normal(size=(2, 3))
    assert_close(dyn.coriolis_matrix(model, q, qd), numeric(lagrange.coriolis_matrix, model)(q, qd), 1e-10)


def test_an_entry_costs_a_few_operations():
    model = random_tree(np.random.default_rng(0), 40, (Revolute,), chain=True)
    assert count_operations(coriolis, (model,), (40, 40)) < 1500 * 40 + 20 * 40**2
