"""Tracing changes the speed of a function, and nothing else."""

import casadi as ca
import numpy as np
import pytest

from dynamics.inertia import Inertia
from dynamics.tracing import numeric, replay
from tests.support import assert_close


def every_operation(k, x):
    a, b = x[0], x[1]
    unary = [
        ca.sqrt,
        ca.sin,
        ca.cos,
        ca.tan,
        ca.tanh,
        ca.exp,
        ca.log,
        ca.fabs,
        ca.floor,
        ca.sign,
        ca.atan,
        ca.acos,
        ca.asin,
    ]
    binary = [ca.fmin, ca.fmax, ca.hypot, ca.atan2, ca.power, ca.lt, ca.le, ca.eq, ca.ne]
    logic = [ca.logic_and(a > 0, b > 0), ca.logic_or(a > 0, b > 0), ca.if_else(a > 0, ca.sqrt(a), b)]
    arithmetic = [k * a - b / k + 3, -a, a * a, 2 * a, 1 / a, a**0.3]
    return ca.vertcat(*[f(a) for f in unary], *[f(a, b) for f in binary], *logic, *arithmetic)


def beyond_numpy(k, x):
    return k * ca.erf(x)


@pytest.mark.parametrize("function", [every_operation, beyond_numpy])
@pytest.mark.parametrize("rows", [replay.FEWEST_ROWS, 601, 5003])
def test_many_rows_give_what_a_few_rows_give(function, rows):
    x, evaluate = np.random.default_rng(0).normal(size=(rows, 2)), numeric(function, 1.5)
    assert_close(evaluate(x), np.vstack([evaluate(x[i : i + 100]) for i in range(0, rows, 100)]), 1e-13)


def test_the_operations_above_are_replayed_by_numpy():
    k, x = ca.SX.sym("k"), ca.SX.sym("x", 2)
    assert replay.Replay(ca.Function("f", [k, x], [every_operation(k, x)])).possible


def welded(first, second, x):
    """The sum of two traced inertias, and of one that is made from the symbols x."""
    total = first + second.moved(np.eye(3), x[1:]) + Inertia(x[0], tensor=(1, 2, 3))
    return {"mass": total.mass, "com": total.com, "tensor": total.tensor}


@pytest.mark.parametrize("scale", [1.0, 0.0], ids=["heavy", "massless"])
def test_inertias_add_up_in_symbols_as_they_do_in_numbers(scale):
    first = Inertia(2 * scale, (0.1, -0.2, 0.3), (0.4, 0.5, 0.6))
    second = Inertia(3 * scale, (-0.5, 0, 0.2), (0.1, 0.1, 0.2))
    x = np.array([0.7 * scale, 0.3, 0.1, -0.4])
    traced = numeric(welded, first, second)(x)
    for name, expected in welded(first, second, x).items():
        assert_close(traced[name], expected, 1e-14)
