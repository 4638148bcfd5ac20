"""What are the regressor and the base parameters, in a mechanism's own names?

    M q̈ + C q̇ + G = Y(q, q̇, q̈) a

Y is made of the columns that `base_parameters` keeps. Both sides are sums of the same functions of the state, such as
q̈₁ cos q₂, so comparing their coefficients gives linear equations for a.
"""

from collections import defaultdict
from typing import Any

import numpy as np
import sympy as sp

from dynamics.builder.polynomials import Polynomial, too_long
from dynamics.errors import InputError

_ROUNDING = 1e-9


def _equations(columns: list[list[Polynomial]], state: frozenset[Any]) -> list[dict[int, Any]]:
    """For each function of the state in each row, its coefficient in each column."""
    found: dict[tuple[int, Any], dict[int, Any]] = defaultdict(lambda: defaultdict(int))
    for k, column in enumerate(columns):
        for row, entry in enumerate(column):
            for term in sp.Add.make_args(sp.expand(entry.in_sympy(squares=False), power_base=False, power_exp=False)):
                coefficient, function = term.as_independent(*state, as_Add=False)
                found[row, function][k] += coefficient
    return sorted(found.values(), key=lambda equation: (len(equation), sum(map(sp.count_ops, equation.values()))))


def _tidied(expression: Any) -> Any:
    """Multiplied out, without what rounding has left over."""
    terms = sp.Add.make_args(sp.expand(expression))
    total = sp.Add(*[term for term in terms if abs(term.as_coeff_Mul()[0]) > _ROUNDING / 100])
    divides = any(power.exp.is_negative and not power.base.is_Symbol for power in total.atoms(sp.Pow))
    return sp.expand(sp.cancel(total)) if divides else total


def _check(factors: list[Any], equations: list[dict[int, Any]], values: dict[Any, float]) -> None:
    """The equations that were not used must hold too. A root of the state, say, could hide a relation between them."""
    for equation in equations:
        terms = [float(factors[k] * sp.sympify(entry).xreplace(values)) for k, entry in equation.items()]
        if abs(sum(terms)) > 1e-6 * sum(map(abs, terms)) + _ROUNDING:
            raise InputError("the base parameters of this mechanism cannot be written in symbols", code="no_regressor")


def parameters(
    Y: list[list[Polynomial]], torques: list[Polynomial], state: frozenset[Any], values: dict[Any, float]
) -> Any:
    """a, for the columns Y. Which equations are independent is tried with these `values` of the names."""
    count = len(Y)
    chosen: list[dict[int, Any]] = []
    numbers = np.zeros((0, count))
    equations = _equations([*Y, torques], state)
    for equation in equations:
        tried = [float(sp.sympify(equation.get(k, 0)).xreplace(values)) for k in range(count)]
        if len(chosen) < count and np.linalg.matrix_rank(np.vstack([numbers, tried]), _ROUNDING) > len(chosen):
            chosen.append(equation)
            numbers = np.vstack([numbers, tried])
    if len(chosen) < count:
        raise too_long()

    # Gauss and Jordan's elimination, with the simplest pivot each time.
    rows = [{k: sp.sympify(entry) for k, entry in equation.items()} for equation in chosen]
    solved: dict[int, dict[int, Any]] = {}
    while rows:
        pivots = [
            (len(row), sp.count_ops(entry), i, k)
            for i, row in enumerate(rows)
            for k, entry in row.items()
            if k < count and abs(entry.xreplace(values)) > _ROUNDING
        ]
        *_, i, k = min(pivots)
        row = rows.pop(i)
        solved[k] = {j: _tidied(entry / row[k]) for j, entry in row.items() if j != k}
        for other in [*rows, *solved.values()]:
            factor = other.pop(k, 0)
            if factor != 0:
                other.update({j: _tidied(other.get(j, 0) - factor * entry) for j, entry in solved[k].items()})
    a = sp.Matrix(count, 1, [solved[k].get(count, 0) for k in range(count)])
    _check([*a.xreplace(values), -1], equations, values)
    return a
