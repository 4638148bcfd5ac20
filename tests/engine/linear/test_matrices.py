"""The traced linear algebra, against LAPACK's and python-control's."""

import control
import numpy as np
import pytest
from scipy.linalg import eigh
from scipy.optimize import linear_sum_assignment

import dynamics as dyn
from dynamics.control.regulator import controllable_rank, lqr
from dynamics.linear.matrices import eigenvalues
from dynamics.linear.vibration import LinearModel


@pytest.mark.parametrize("n", [2, 4, 8])
def test_eigenvalues(n):
    rng = np.random.default_rng(n)
    special = [np.zeros((n, n)), np.eye(n), np.roll(np.eye(n), 1, 0), np.eye(n, k=1)]
    special.append(np.kron([[0, 1], [-1, 0]], np.eye(n // 2)))
    for A in [*special, *rng.normal(size=(30, n, n)) * 10.0 ** rng.integers(-3, 4, (30, 1, 1))]:
        re, im = eigenvalues(A)
        distances = np.abs((re + 1j * im)[:, None] - np.linalg.eigvals(A))
        assert distances[linear_sum_assignment(distances)].max() <= 1e-10 * np.abs(A).max()


@pytest.mark.parametrize("seed", range(6))
def test_modes_solve_the_eigenproblem_even_where_frequencies_repeat(seed):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(4, 4))
    squares = [[-2, 0, 1, 1e4], [0, 0, 3, 3], [1, 2, 3, 4]][seed % 3]
    M, K = root @ root.T, root @ np.diag(squares) @ root.T
    linear = LinearModel(M, 0.1 * M, K, np.eye(4))
    modes = linear.modes
    np.testing.assert_allclose(modes.frequencies**2 - modes.growths**2, eigh(K, M)[0], atol=1e-6)
    np.testing.assert_allclose(K @ modes.re, M @ modes.re * squares, atol=1e-6 * max(squares))
    assert np.linalg.matrix_rank(modes.re, 1e-4) == 4 and linear.stable == (min(squares) >= 0)


@pytest.mark.parametrize("seed", range(8))
def test_lqr_and_controllability(seed):
    rng = np.random.default_rng(seed)
    A, B, weights = 3 * rng.normal(size=(6, 6)), rng.normal(size=(6, 2)), 10 ** rng.uniform(-2, 3, 6)
    np.testing.assert_allclose(lqr(A, B, weights, 0.3), control.lqr(A, B, np.diag(weights), 0.3 * np.eye(2))[0], 1e-6)
    A[4:, :4], B[4:] = 0, 0
    turn = np.linalg.qr(rng.normal(size=(6, 6)))[0]
    assert controllable_rank(turn @ A @ turn.T, turn @ B) == 4


def test_a_chain_has_an_equilibrium_for_each_way_to_fold_it():
    found = dyn.equilibria(dyn.mechanism([dyn.link("R", "y", (0, 0, -1), mass=1, com=(0, 0, -1))] * 4))
    assert len(found) == 16 and [each.stable for each in found] == [True] + [False] * 15
