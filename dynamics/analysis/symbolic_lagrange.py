"""Lagrange's recipe in SymPy, stage by stage as it is done by hand: positions, velocities, T and V, then M, C and G.

>>> m, L, g = parameters("m L g")
>>> (theta,) = q = coordinates("theta")
>>> found = derive(q, [Part(m, (L * sp.sin(theta), -L * sp.cos(theta)))], gravity=(0, -g))
>>> found.M[0], found.G[0]
(L**2*m, L*g*m*sin(theta))
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import sympy as sp
from sympy.simplify.fu import TR8

Symbolic: TypeAlias = Any  # a SymPy expression or matrix


class StateSymbol(sp.Symbol):
    """A coordinate, or one of its rates. Any other symbol is a constant."""


def parameters(names: str) -> tuple[Symbolic, ...]:
    """Constants, from LaTeX names with spaces between: "m_1 l_{c1} g"."""
    return tuple(sp.Symbol(name, positive=True) for name in names.split())


def coordinates(names: str) -> tuple[Symbolic, ...]:
    return tuple(StateSymbol(name, real=True) for name in names.split())


def dot(x: Symbolic) -> Symbolic:
    """The symbol for the rate of a coordinate, or of a rate."""
    if x.name.startswith(r"\dot"):
        return StateSymbol(r"\ddot" + x.name.removeprefix(r"\dot"), real=True)
    return StateSymbol(re.sub(r"^[^_]+", lambda letter: rf"\dot{{{letter[0]}}}", x.name), real=True)


def rate(expression: Symbolic) -> Symbolic:
    """d/dt, by the chain rule."""
    expression = sp.sympify(expression)
    return sum((expression.diff(x) * dot(x) for x in expression.atoms(StateSymbol)), 0 * expression)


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
        constant, varying = (
            term.as_independent(*term.atoms(StateSymbol), as_Add=False) if term.has(StateSymbol) else (term, 1)
        )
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
