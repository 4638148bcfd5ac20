"""Tracing changes the speed of a function, and nothing else."""

from itertools import product

import casadi as ca
import numpy as np
import pytest
from cachetools import LRUCache

from dynamics.inertia import Inertia
from dynamics.integrators import iterate
from dynamics.tracing import Player, call, graph, keeping, numeric, traced_once
from dynamics.tracing.native import machine_code
from dynamics.tracing.player import COMPILE_AFTER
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
        *(ca.ceil, ca.expm1, ca.log1p, ca.sinh, ca.cosh, ca.asinh, ca.acosh, ca.atanh, ca.logic_not),
    ]
    binary = [
        ca.fmin,
        ca.fmax,
        ca.hypot,
        ca.atan2,
        ca.power,
        ca.lt,
        ca.le,
        ca.eq,
        ca.ne,
        ca.fmod,
        ca.remainder,
        ca.copysign,
    ]
    logic = [ca.logic_and(a > 0, b > 0), ca.logic_or(a > 0, b > 0), ca.if_else(a > 0, ca.sqrt(a), b)]
    arithmetic = [k * a - b / k + 3, -a, a * a, 2 * a, 1 / a, a**0.3]
    return ca.vertcat(*[f(a) for f in unary], *[f(a, b) for f in binary], *logic, *arithmetic)


def never_compiled(k, x):
    return k * ca.erf(x)


@pytest.mark.parametrize("function", [every_operation, never_compiled])
def test_compiling_changes_no_bit_of_a_result(function):
    k, x = ca.SX.sym("k"), ca.SX.sym("x", 2)
    traced = graph([k, x], [function(k, x)])
    assert (machine_code(traced) is None) == (function is never_compiled)
    special = [0.0, 1.0, -1.0, 0.5, 1e300, np.inf, -np.inf, np.nan]
    rows = np.vstack([np.random.default_rng(0).normal(size=(COMPILE_AFTER, 2)), list(product(special, repeat=2))])
    (found,) = Player(traced).rows(len(rows), np.array([1.5]), rows)
    np.testing.assert_array_equal(found, np.concatenate([call(traced, np.array([1.5]), row)[0] for row in rows]))


def logistic(r, k, x):
    return r * x * (1 - x)


def test_steps_in_a_chain_are_the_same_before_and_after_compiling():
    expected = [0.3]
    for _ in range(2 * COMPILE_AFTER):
        expected.append(3.9 * expected[-1] * (1 - expected[-1]))  # chaotic, so one wrong bit would show
    np.testing.assert_array_equal(iterate(logistic, (3.9,), [0.3], 2 * COMPILE_AFTER)[:, 0], expected)


def test_graphs_are_kept_up_to_a_total_size(monkeypatch):
    monkeypatch.setattr(keeping, "_kept", LRUCache(10_000, keeping._kept.getsizeof))
    built = []

    @traced_once
    def sines(count):
        built.append(count)
        x = ca.SX.sym("x", count)
        return graph([x], [ca.sin(x)])

    for count in (1, 1000, 1001, 1, 1002, 1, 1000):
        sines(count)
    assert built == [1, 1000, 1001, 1002, 1000]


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
