"""A table's equations of motion as lines of plain text, for the stage. The page calls `rows` through `in_worker`."""

import re
from typing import Any

import sympy as sp

from dynamics.builder.equations import equations_of
from dynamics.formulas.names import label

_POWERS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_LONGEST = 420  # characters in all. Longer equations are left to the Equations tab.
Row = list[tuple[str, str]]  # pieces of text, each with its colour


def _name(symbol: Any) -> str:
    if rate := re.fullmatch(r"q(d+)(\d)", symbol.name):
        return ("q̇", "q̈")[len(rate[1]) - 1] + label(f"q{rate[2]}")[1:]
    return label(symbol.name)


def _place(factor: Any) -> tuple[int, str]:
    """As a textbook orders a product: masses, other constants, brackets, positions, sines and cosines, and rates."""
    base = factor.as_base_exp()[0]
    if not base.is_Symbol:
        return 4 if base.is_Function else 2, str(base)
    kinds = ((r"qd+\d", 5), (r"q\d|t", 3), (r"m.*", 0), (r".*", 1))
    return next(place for pattern, place in kinds if re.fullmatch(pattern, base.name)), base.name


def _factor(factor: Any) -> str:
    base, power = factor.as_base_exp()
    raised = "" if power == 1 else str(power).translate(_POWERS) if power.is_Integer else f"^({_sum(power)})"
    if base.is_Symbol:
        return _name(base) + raised
    if not base.is_Function:
        return f"({_sum(base)}){raised}" if base.args else f"{base}{raised}".replace("pi", "π")
    (argument,) = base.args
    return f"{base.func}{raised}" + (f" {_name(argument)}" if argument.is_Symbol else f"({_sum(argument)})")


def _term(term: Any) -> str:
    """With its sign in front."""
    number, rest = term.as_coeff_Mul()
    size = str(abs(number)) if number.is_Rational and number.q <= 100 else f"{float(abs(number)):.4g}"
    factors = [_factor(factor) for factor in sorted(sp.Mul.make_args(rest), key=_place) if factor != 1]
    if size != "1" or not factors:
        factors.insert(0, f"({size})" if "/" in size and factors else size)
    return ("− " if number < 0 else "+ ") + " ".join(factors)


def _sum(expression: Any) -> str:
    return " ".join(map(_term, expression.as_ordered_terms())).removeprefix("+ ")


def _by_rates(expression: Any, rates: list[Any]) -> list[Any]:
    """One term for each product of rates."""
    groups = sp.collect(sp.expand(expression), rates, evaluate=False, exact=None) if expression != 0 else {}
    terms: list[Any] = []
    for product in sorted(groups, key=str):
        coefficient = sp.factor_terms(groups[product])
        terms += sp.Add.make_args(coefficient) if product == 1 else [sp.Mul(coefficient, product)]
    return terms


def rows(source: str) -> list[Row]:
    """A row for each joint, or none if they are too long to take in."""
    found = equations_of(source)
    if sum(sp.count_ops(entry) for entry in found.M) > _LONGEST:
        return []
    parts = {"inertial": found.M * found.qdd, "velocity": found.C * found.qd, "gravity": found.G}
    parts |= {"spring": found.spring, "friction": found.friction}
    lines = []
    for i, coordinate in enumerate(found.q):
        row = [(_term(term), name) for name in parts for term in _by_rates(parts[name][i], [*found.qd, *found.qdd])]
        first, colour = row[0] if row else ("0", "ink")
        right = [("= " + label(f"tau{coordinate.name[1:]}"), "applied")]
        right += [(_term(term), "compared") for term in found.applied[i].as_ordered_terms() if term != 0]
        for k, slope in enumerate(found.Phi_q.col(i), 1):
            right += [(_term(slope).removesuffix(" 1") + " " + label(f"lam{k}"), "constraint")] if slope != 0 else []
        lines.append([(first.removeprefix("+ "), colour), *row[1:], *right])
    return lines if sum(len(text) for line in lines for text, _ in line) <= _LONGEST else []
