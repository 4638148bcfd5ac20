"""How do sines and cosines get collected into cos(q₁ + q₂)? By writing each as powers of z = exp(i q).

Every entry of M is a polynomial in the parameters, the sliding coordinates, and the z and 1/z of the turning ones. Such
a polynomial has only one form, so like terms always meet, and z₁z₂ with its reciprocal reads back as cos(q₁ + q₂). This
is far faster than asking SymPy to simplify. There is no physics in this file.
"""

import cmath
import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial, reduce
from typing import Any, NamedTuple

import casadi as ca
import sympy as sp

from dynamics.errors import InputError

# A term's key is one integer, with a variable's power in each digit, so that multiplying adds keys.
_BASE = 65521  # a prime, since keys in a base of 2¹⁶ collide in a dict
_HIGHEST_DEGREE = 1000
_WRITING = 250  # products of terms that cost as much as writing one term in SymPy
_NOTHING = 1e-100  # a number below this only guards a division
_CANCELLED = 1e-12  # what is left of a sum, as a share of its parts, is rounding if it is less than this


def too_long() -> InputError:
    return InputError("the formulas are too long to write out: use the numbers instead", code="formulas_too_long")


class Variable(NamedTuple):
    symbol: Any  # in SymPy: a name, or any expression that is no polynomial
    turning: bool  # whether the variable is exp(i symbol)


class Algebra:
    """The variables that have been met, and how many more products of terms may be formed."""

    def __init__(self, budget: float) -> None:
        self.variables: list[Variable] = []
        self.budget = budget

    def _cost(self, work: int) -> float:
        """The longer the keys, the more a term costs."""
        return work * max(1, len(self.variables) / 30)

    def spend(self, work: int) -> None:
        self.budget -= self._cost(work)
        if self.budget < 0:
            raise too_long()

    def afford_writing(self, polynomials: list["Polynomial"]) -> None:
        """Writing is the slow part, so what could not be finished is refused before it is begun."""
        if self._cost(_WRITING * sum(len(each.terms) for each in polynomials)) > self.budget:
            raise too_long()

    def key(self, symbol: Any, turning: bool = False) -> int:
        variable = Variable(symbol, turning)
        if variable not in self.variables:
            self.variables.append(variable)
        return _BASE ** self.variables.index(variable)

    def powers(self, key: int) -> Iterator[tuple[Variable, int]]:
        for variable in self.variables:
            if not key:
                return
            key, digit = divmod(key + _BASE // 2, _BASE)
            if power := digit - _BASE // 2:
                yield variable, power

    def number(self, value: complex) -> "Polynomial":
        return Polynomial(self, {0: value} if abs(value) > _NOTHING else {}, 0)

    def symbol(self, symbol: Any) -> "Polynomial":
        return Polynomial(self, {self.key(symbol): 1.0}, 1)

    def read(self, expression: Any) -> "Polynomial":
        """The reverse of `Polynomial.in_sympy`."""
        if expression.is_number:
            return self.number(float(expression))
        if expression.is_Add or expression.is_Mul:
            return reduce(operator.add if expression.is_Add else operator.mul, map(self.read, expression.args))
        if expression.func in (sp.sin, sp.cos):
            return self.read(expression.args[0]).wave(-0.5j if expression.func is sp.sin else 0.5 + 0j)
        if expression.is_Pow and expression.exp.is_Integer:
            return self.read(expression.base).power(self.read(expression.exp))
        if expression.is_Pow and (2 * expression.exp).is_Integer:
            return self.read(expression.base).opaque(sp.sqrt).power(self.read(2 * expression.exp))
        return self.symbol(expression)

    def play(self, graph: ca.Function, inputs: list["Polynomial"]) -> list[list["Polynomial"]]:
        """The entries of each of the graph's outputs, column by column, for polynomials as its one input."""
        work: dict[int, Polynomial] = {}
        outputs = [[self.number(0)] * graph.nnz_out(i) for i in range(graph.n_out())]
        for k in range(graph.n_instructions()):
            kind, sources, targets = graph.instruction_id(k), graph.instruction_input(k), graph.instruction_output(k)
            if kind == ca.OP_OUTPUT:
                outputs[targets[0]][targets[1]] = work[sources[0]]
            elif kind == ca.OP_INPUT:
                work[targets[0]] = inputs[sources[1]]
            elif kind == ca.OP_CONST:
                work[targets[0]] = self.number(graph.instruction_constant(k))
            else:
                work[targets[0]] = _OPERATIONS[kind](*[work[i] for i in sources])
        return outputs


def _add_into(terms: dict[int, complex], more: dict[int, complex]) -> None:
    for key, coefficient in more.items():
        total = terms.pop(key, 0) + coefficient
        if abs(total) > _CANCELLED * abs(coefficient):
            terms[key] = total
        elif not cmath.isfinite(total):
            raise too_long()


class Polynomial:
    def __init__(self, algebra: Algebra, terms: dict[int, complex], degree: int) -> None:
        if degree > _HIGHEST_DEGREE:
            raise too_long()
        self.algebra = algebra
        self.terms = terms
        self.degree = degree  # no power is higher

    def __add__(self, other: "Polynomial") -> "Polynomial":
        self.algebra.spend(len(other.terms) + len(self.terms) // 8)
        terms = dict(self.terms)
        _add_into(terms, other.terms)
        return Polynomial(self.algebra, terms, max(self.degree, other.degree))

    def scaled(self, factor: complex, shift: int = 0) -> "Polynomial":
        terms = {key + shift: factor * coefficient for key, coefficient in self.terms.items()}
        return Polynomial(self.algebra, terms, self.degree)

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + other.scaled(-1)

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        short, long = sorted((self, other), key=lambda factor: len(factor.terms))
        self.algebra.spend(len(short.terms) * len(long.terms))
        terms: dict[int, complex] = {}
        for key, coefficient in short.terms.items():
            _add_into(terms, long.scaled(coefficient, key).terms)
        return Polynomial(self.algebra, terms, short.degree + long.degree if terms else 0)

    def reciprocal(self) -> "Polynomial":
        if len(self.terms) != 1:
            return self.opaque(lambda x: 1 / x)
        return Polynomial(self.algebra, {-key: 1 / coefficient for key, coefficient in self.terms.items()}, self.degree)

    def power(self, exponent: "Polynomial") -> "Polynomial":
        n = exponent.in_sympy()
        if not (n.is_Integer and abs(n) <= 8):
            # SymPy may multiply the power out exactly, and each step of it adds up to ten digits to a coefficient.
            steps = sum(abs(coefficient) for coefficient in exponent.terms.values())
            return self.opaque(lambda x: sp.Pow(x, n, evaluate=False), growth=10 * steps)
        product = self.algebra.number(1)
        for _ in range(abs(n)):
            product *= self
        return product if n >= 0 else product.reciprocal()

    def opaque(self, function: Callable[[Any], Any], growth: float = 1) -> "Polynomial":
        """A function of it that is no polynomial becomes a variable of its own, which keeps count of the degree."""
        degree = max(self.degree, 1) * max(growth, 1)
        if not degree <= _HIGHEST_DEGREE:
            raise too_long()
        key = self.algebra.key(function(self.in_sympy()))
        return Polynomial(self.algebra, {key: 1.0}, math.ceil(degree))

    def wave(self, weight: complex) -> "Polynomial":
        """weight · exp(i self), plus its conjugate: the cosine for a weight of 1/2, and the sine for −i/2."""
        if any(variable.turning for own in self.terms for variable, _ in self.algebra.powers(own)):
            return self.opaque(sp.cos if weight.real else sp.sin)
        key = 0
        for own, coefficient in self.terms.items():
            angle = Polynomial(self.algebra, {own: 1}, self.degree).in_sympy()
            multiple = coefficient.real
            if not own:
                turn = cmath.exp(1j * multiple)
                weight *= complex(round(turn.real, 15), round(turn.imag, 15))
            elif multiple == round(multiple) and abs(multiple) < 10:
                key += round(multiple) * self.algebra.key(angle, turning=True)
            else:
                key += self.algebra.key(_exact(multiple) * angle, turning=True)
        return Polynomial(self.algebra, {key: weight}, 10) + Polynomial(self.algebra, {-key: weight.conjugate()}, 10)

    def derivative(self, coordinate: Any) -> "Polynomial":
        """By the chain rule, through each variable that holds the coordinate."""
        self.algebra.spend(4 * len(self.terms))
        slopes: dict[Variable, dict[int, complex]] = {v: {} for v in self.algebra.variables if v.symbol.has(coordinate)}
        for key, coefficient in self.terms.items():
            for variable, power in self.algebra.powers(key):
                if variable in slopes and variable.turning:
                    slopes[variable][key] = 1j * power * coefficient
                elif variable in slopes:
                    slopes[variable][key - self.algebra.key(variable.symbol)] = power * coefficient
        total = self.algebra.number(0)
        for variable, terms in slopes.items():
            if terms:
                inner = self.algebra.read(_slope(variable.symbol, coordinate))
                total += Polynomial(self.algebra, terms, self.degree) * inner
        return total

    def in_sympy(self, varying: frozenset[Any] = frozenset(), squares: bool = True) -> Any:
        """As a textbook has it: one coefficient for each kind of term in the `varying` symbols.

        With `squares` it is shorter, but one function may be written in two ways.
        """
        self.algebra.spend(_WRITING * len(self.terms))
        waves: dict[tuple[Any, Any], dict[Any, float]] = defaultdict(lambda: defaultdict(float))
        for key, coefficient in self.terms.items():
            powers = list(self.algebra.powers(key))
            multiples = [(variable.symbol, power) for variable, power in powers if variable.turning]
            product = sp.Mul(*[variable.symbol**power for variable, power in powers if not variable.turning])
            if not multiples:
                waves[sp.cos, sp.S.Zero][product] += coefficient.real
            elif multiples[0][1] > 0:  # its conjugate is among the terms too
                angle = sp.Add(*[power * symbol for symbol, power in multiples])
                for function, part in ((sp.cos, coefficient.real), (sp.sin, -coefficient.imag)):
                    if abs(part) > _CANCELLED * abs(coefficient):
                        waves[function, angle][product] += 2 * part
        kinds = _with_squares(waves) if squares else {wave(angle): sums for (wave, angle), sums in waves.items()}
        return sp.Add(*[_collected(sums, wave, varying) for wave, sums in kinds.items()])


def _slope(expression: Any, coordinate: Any) -> Any:
    """SymPy would take every name for a complex number."""
    real = {symbol: sp.Dummy(real=True) for symbol in expression.free_symbols}
    return expression.xreplace(real).diff(real[coordinate]).xreplace({new: old for old, new in real.items()})


def _with_squares(waves: dict[tuple[Any, Any], dict[Any, float]]) -> dict[Any, dict[Any, float]]:
    """cos 2u is written as 1 − 2 sin²u or as 2 cos²u − 1, wherever that cancels a constant term."""
    constant = waves.pop((sp.cos, sp.S.Zero), {})
    found: dict[Any, dict[Any, float]] = defaultdict(dict)
    for (function, angle), sums in waves.items():
        doubled = function is sp.cos and all(term.as_coeff_Mul()[0] % 2 == 0 for term in sp.Add.make_args(angle))
        for product, coefficient in sums.items():
            if doubled and product in constant:
                sign = 1 if constant[product] * coefficient > 0 else -1
                left = constant.pop(product) - sign * coefficient
                if abs(left) > _CANCELLED * abs(coefficient):
                    constant[product] = left
                square = (sp.cos if sign > 0 else sp.sin)(angle / 2) ** 2
                found[square][product] = 2 * sign * coefficient
            else:
                found[function(angle)][product] = coefficient
    return {sp.S.One: constant, **found}


def _collected(sums: dict[Any, float], wave: Any, varying: frozenset[Any]) -> Any:
    groups: dict[Any, list[tuple[float, Any]]] = defaultdict(list)
    for product, coefficient in sums.items():
        moving = sp.Mul(*[factor for factor in sp.Mul.make_args(product) if factor.as_base_exp()[0] in varying])
        groups[moving * wave].append((coefficient, product / moving))
    total = []
    for kind, terms in groups.items():
        shared = set.intersection(*[set(sp.Mul.make_args(product)) for _, product in terms]) if kind != 1 else set()
        common = sp.Mul(*shared) * (-1 if kind != 1 and all(coefficient < 0 for coefficient, _ in terms) else 1)
        bracket = sp.Add(*[_exact(coefficient) * product / common for coefficient, product in terms])
        total.append(sp.Mul(common, bracket, kind))
    return sp.Add(*total)


def _exact(x: float) -> Any:
    """A simple fraction if it is one, and otherwise twelve digits."""
    fraction = Fraction(x).limit_denominator(48)
    if abs(x) < 1e9 and abs(fraction - x) <= _CANCELLED * abs(x) and fraction.denominator % 5:
        return sp.Rational(fraction.numerator, fraction.denominator)
    return sp.Float(f"{x:.12g}", 15)


_OPERATIONS: dict[int, Callable[..., Polynomial]] = {
    ca.OP_ADD: operator.add,
    ca.OP_SUB: operator.sub,
    ca.OP_MUL: operator.mul,
    ca.OP_DIV: lambda a, b: a * b.reciprocal(),
    ca.OP_INV: Polynomial.reciprocal,
    ca.OP_NEG: lambda a: a.scaled(-1),
    ca.OP_TWICE: lambda a: a.scaled(2),
    ca.OP_SQ: lambda a: a * a,
    ca.OP_POW: Polynomial.power,
    ca.OP_CONSTPOW: Polynomial.power,
    ca.OP_COS: lambda a: a.wave(0.5 + 0j),
    ca.OP_SIN: lambda a: a.wave(-0.5j),
    ca.OP_TAN: lambda a: a.opaque(sp.tan),
    ca.OP_TANH: lambda a: a.opaque(sp.tanh),
    ca.OP_SQRT: lambda a: a.opaque(sp.sqrt),
    ca.OP_FABS: lambda a: a.opaque(sp.Abs),
    **{
        getattr(ca, f"OP_{name.upper()}"): partial(Polynomial.opaque, function=getattr(sp, name))
        for name in ("asin", "acos", "atan", "sinh", "cosh", "exp", "log", "sign")
    },
}
