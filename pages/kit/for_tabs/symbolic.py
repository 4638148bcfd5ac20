"""SymPy expressions as LaTeX for the Derivation tab, in symbols and with the current values."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike
from sympy.printing.latex import LatexPrinter

from dynamics.analysis.symbolic_lagrange import StateSymbol, Symbolic
from dynamics.formulas.latex import number as latex_number
from dynamics.tracing import Array
from pages.kit.context import Formula

CHRISTOFFEL = Formula(
    r"C_{ij} = \sum_k \tfrac12 \left(\frac{\partial M_{ij}}{\partial q_k} + \frac{\partial M_{ik}}{\partial q_j}"
    r" - \frac{\partial M_{jk}}{\partial q_i}\right) \dot q_k"
)


def _place(factor: Symbolic) -> tuple[int, str]:
    """Brackets, masses, g, other constants, then rates and functions: (m₁ + m₂) g L₁ sin θ₁.

    A function comes last even if it is constant, since whatever followed it would read as a part of its angle.
    """
    base = factor.as_base_exp()[0]
    if isinstance(base, sp.Function):
        return 7 + base.has(StateSymbol), str(base)
    if base.has(StateSymbol):
        return (5 if base.is_Symbol else 4 if base.is_Add else 6), str(base)
    return (0 if base.is_Add else 1 if str(base)[0] == "m" else 2 if str(base) == "g" else 3), str(base)


class _Printer(LatexPrinter):
    def _print_Float(self, number: Symbolic) -> str:
        return latex_number(float(number))

    def _print_Mul(self, product: Symbolic) -> str:
        number, rest = product.as_coeff_Mul()
        if sp.denom(rest) != 1:
            constant, varying = (
                rest.as_independent(*rest.atoms(StateSymbol)) if rest.has(StateSymbol) else (rest, sp.S.One)
            )
            if sp.denom(varying) != 1:
                constant, varying = rest, sp.S.One
            above, below = map(self._times, sp.fraction(abs(number)), sp.fraction(constant))
            after = "" if varying == 1 else self._factor(varying)
            return ("- " if number < 0 else "") + rf"\frac{{{above}}}{{{below}}} {after}".rstrip()
        return ("- " if number < 0 else "") + self._side_by_side(abs(number), rest)

    def _times(self, size: Symbolic, rest: Symbolic) -> str:
        """One half of a fraction, where a lone sum needs no brackets."""
        return self._print(size * rest) if 1 in (size, rest) else self._side_by_side(size, rest)

    def _side_by_side(self, size: Symbolic, rest: Symbolic) -> str:
        line = self._print(size).replace(r"\frac", r"\tfrac")
        line = "" if line == "1" else line
        for factor in map(self._factor, sorted(sp.Mul.make_args(rest), key=_place)):
            line += (r" \cdot " if line and factor[0].isdigit() else " ") + factor
        return line.lstrip()

    def _factor(self, factor: Symbolic) -> str:
        return rf"\left({self._print(factor)}\right)" if factor.is_Add else self._print(factor)

    def _print_sin(self, call: Symbolic, exp: str = "") -> str:
        name, angle = "\\" + type(call).__name__ + (f"^{{{exp}}}" if exp else ""), self._print(call.args[0])
        return f"{name} {angle}" if call.args[0].is_Symbol else f"{name}({angle})"

    _print_cos = _print_tan = _print_sin

    def _as_ordered_terms(self, expression: Symbolic, order: Any = None) -> list[Symbolic]:
        def place(term: Symbolic) -> tuple[Any, ...]:
            names = sorted(x.name for x in term.atoms(StateSymbol))
            dots = max((name.count(r"\dot") + 2 * name.count(r"\ddot") for name in names), default=0)
            return -dots, term.has(sp.Function), names, term.could_extract_minus_sign(), str(term)

        terms = sorted(expression.args, key=place)
        first = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
        return [first, *[term for term in terms if term is not first]]  # x² − L², not −L² + x²


def latex(expression: Symbolic, per_line: int = 0) -> str:
    """With `per_line`, a long sum is broken after that many terms, for use inside `aligned`."""
    printer = _Printer({"mat_str": "bmatrix", "mat_delim": ""})
    if not (per_line and isinstance(expression, sp.Add)):
        return printer.doprint(expression)
    terms = [printer.doprint(term) for term in printer._as_ordered_terms(expression)]
    signed = [term if not i or term.startswith("-") else f"+ {term}" for i, term in enumerate(terms)]
    return r" \\ &\quad ".join(" ".join(signed[i : i + per_line]) for i in range(0, len(signed), per_line))


def tidied(values: ArrayLike, floor: float = 1e-12) -> Array:
    """With rounding noise set to zero."""
    array = np.asarray(values, dtype=float)
    return np.where(np.abs(array) > max(1e-9 * np.abs(array).max(), floor), array, 0.0)


def numbers(values: ArrayLike, floor: float = 1e-12) -> str:
    """A number, a column or a matrix, in LaTeX."""
    array = tidied(values, floor)
    return latex(sp.Matrix(array).applyfunc(sp.Float) if array.ndim else sp.Float(float(array)))


def aligned(rows: Iterable[str]) -> str:
    """Equations one below the other, lined up at their `&`."""
    return r"\begin{aligned} " + r" \\ ".join(rows) + r" \end{aligned}"


def with_numbers(expression: Symbolic, values: Mapping[Symbolic, float]) -> Symbolic:
    """These symbols replaced by numbers, with like terms added up."""
    if isinstance(expression, sp.MatrixBase):
        return expression.applyfunc(lambda entry: with_numbers(entry, values))
    numbers = {symbol: sp.Float(value) if value else sp.S.Zero for symbol, value in values.items()}
    return sp.expand(sp.sympify(expression).xreplace(numbers))


def formula(
    left: str, expression: Symbolic, values: Mapping[Symbolic, float] | None = None, per_line: int = 0
) -> Formula:
    """`left` = the expression: in symbols, and with the `values` if they change it."""

    def line(right: Symbolic) -> str:
        shown = latex(right, per_line)
        return aligned([f"{left} &= {shown}"]) if "&\\quad" in shown else f"{left} = {shown}"

    changed = values and sp.sympify(expression).has(*values)
    return Formula(line(expression), line(with_numbers(expression, values)) if values and changed else "")
