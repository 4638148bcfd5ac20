r"""Lagrange's recipe in SymPy, and its results as LaTeX for the Derivation tab.

>>> m, L, g = parameters("m L g")
>>> (theta,) = q = coordinates(r"\theta")
>>> found = derive(q, [Part(m, (L * sp.sin(theta), -L * sp.cos(theta)))], gravity=(0, -g))
>>> print(*formula("G", found.G[0], {m: 2, L: 1, g: 9.81}), sep="\n")
G = m g L \sin \theta
G = 19.62 \sin \theta
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import sympy as sp
from sympy.printing.latex import LatexPrinter
from sympy.simplify.fu import TR8

from pages.kit.context import Formula

Symbolic: TypeAlias = Any  # a SymPy expression or matrix
DIGITS = 4


class State(sp.Symbol):
    """A coordinate, or one of its rates. Any other symbol is a constant."""


def parameters(names: str) -> tuple[Symbolic, ...]:
    """Constants, from LaTeX names with spaces between: "m_1 l_{c1} g"."""
    return tuple(sp.Symbol(name, positive=True) for name in names.split())


def coordinates(names: str) -> tuple[Symbolic, ...]:
    return tuple(State(name, real=True) for name in names.split())


def dot(x: Symbolic) -> Symbolic:
    """The symbol for the rate of a coordinate, or of a rate."""
    if x.name.startswith(r"\dot"):
        return State(r"\ddot" + x.name.removeprefix(r"\dot"), real=True)
    return State(re.sub(r"^[^_]+", lambda letter: rf"\dot{{{letter[0]}}}", x.name), real=True)


def rate(expression: Symbolic) -> Symbolic:
    """d/dt, by the chain rule."""
    expression = sp.sympify(expression)
    return sum((expression.diff(x) * dot(x) for x in expression.atoms(State)), 0 * expression)


def tidy(expression: Symbolic) -> Symbolic:
    """As a textbook writes it: products of sines and cosines combined, and one coefficient for each kind of term."""
    if isinstance(expression, sp.MatrixBase):
        return expression.applyfunc(tidy)
    return _grouped(sp.expand(TR8(sp.expand(expression))))


def collected(expression: Symbolic) -> Symbolic:
    """Multiplied out, with one coefficient for each kind of term."""
    return _grouped(sp.expand(expression))


def _grouped(expression: Symbolic) -> Symbolic:
    groups: dict[Symbolic, Symbolic] = defaultdict(int)
    for term in sp.Add.make_args(expression):
        constant, varying = term.as_independent(*term.atoms(State), as_Add=False) if term.has(State) else (term, 1)
        groups[varying] += constant
    return sp.Add(*[sp.factor_terms(constant) * varying for varying, constant in groups.items()])


class Part(NamedTuple):
    """A body: its centre of mass (2 or 3 entries), and its inertia about that centre as it turns by `angle`."""

    mass: Symbolic
    position: Sequence[Symbolic]
    inertia: Symbolic = 0
    angle: Symbolic = 0


class Derivation(NamedTuple):
    """Every stage of the recipe. Vectors are columns, and `positions` and `velocities` hold one for each part."""

    q: Symbolic
    qd: Symbolic
    qdd: Symbolic
    positions: list[Symbolic]
    velocities: list[Symbolic]
    T: Symbolic
    V: Symbolic
    momentum: Symbolic  # ∂T/∂q̇
    lagrange: Symbolic  # d/dt ∂T/∂q̇ − ∂T/∂q + ∂V/∂q
    M: Symbolic
    C: Symbolic  # in Christoffel form
    G: Symbolic


def derive(q: Sequence[Symbolic], parts: Sequence[Part], gravity: Sequence[Symbolic]) -> Derivation:
    """From positions to M, C and G. Keep the parameters symbolic, and cache the result: two links take 0.15 s."""
    qd = sp.Matrix([dot(x) for x in q])
    positions = [sp.ImmutableMatrix(part.position) for part in parts]
    velocities = [rate(r) for r in positions]
    moving = zip(parts, velocities, strict=True)
    T = tidy(sum(part.mass * v.dot(v) + part.inertia * rate(part.angle) ** 2 for part, v in moving) / 2)
    V = tidy(-sum(part.mass * r.dot(gravity) for part, r in zip(parts, positions, strict=True)))

    momentum, G = tidy(sp.Matrix([T]).jacobian(qd).T), tidy(sp.Matrix([V]).jacobian(q).T)
    lagrange = tidy(rate(momentum) - sp.Matrix([T]).jacobian(q).T + G)
    M, B = tidy(momentum.jacobian(qd)), momentum.jacobian(q)
    C = tidy((rate(M) + B - B.T) / 2)
    return Derivation(sp.Matrix(q), qd, qd.applyfunc(dot), positions, velocities, T, V, momentum, lagrange, M, C, G)


def from_hanging(V: Symbolic) -> Symbolic:
    """A potential energy that is a sum of cosines, counted from where they are all 1: m g L (1 − cos θ)."""
    terms = [(term, *term.atoms(sp.cos)) for term in sp.Add.make_args(V)]
    return sp.Add(*[-term / cosine * (1 - cosine) for term, cosine in terms])


def _place(factor: Symbolic) -> tuple[int, str]:
    """Brackets, masses, g, other constants, then rates and functions: (m₁ + m₂) g L₁ sin θ₁.

    A function comes last even if it is constant, since whatever followed it would read as a part of its angle.
    """
    base = factor.as_base_exp()[0]
    if isinstance(base, sp.Function):
        return 7 + base.has(State), str(base)
    if base.has(State):
        return (5 if base.is_Symbol else 4 if base.is_Add else 6), str(base)
    return (0 if base.is_Add else 1 if str(base)[0] == "m" else 2 if str(base) == "g" else 3), str(base)


class _Printer(LatexPrinter):
    def _print_Float(self, number: Symbolic) -> str:
        return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", f"{float(number):.{DIGITS}g}")

    def _print_Mul(self, product: Symbolic) -> str:
        number, rest = product.as_coeff_Mul()
        if sp.denom(rest) != 1:
            constant, varying = rest.as_independent(*rest.atoms(State)) if rest.has(State) else (rest, sp.S.One)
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
            names = sorted(x.name for x in term.atoms(State))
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
