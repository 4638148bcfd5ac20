"""The planar arm's regressor, derived by SymPy from the energies."""

from functools import cache
from typing import NamedTuple

import sympy as sp

from dynamics.analysis.symbolic_lagrange import Symbolic, coordinates, dot, parameters, rate, tidy
from dynamics.model import GRAVITY
from dynamics.tracing import Array
from pages.kit.context import Context, Formula
from pages.kit.for_tabs.symbolic import aligned, formula, latex, numbers
from pages.lessons.identification.model import study
from pages.lessons.identification.subjects import ARM, built_in

NAMES = [f"{kind}{n}" for n in (1, 2) for kind in ("ZZ", "MX", "MY", "M")]
Q = coordinates("q_1 q_2")
L1, G = parameters("l_1 g")


def _tex(name: str) -> str:
    return rf"\mathrm{{{name[:-1]}}}_{name[-1]}"


class Derived(NamedTuple):
    T: list[Symbolic]  # for each entry of π, its factor in the kinetic energy
    V: list[Symbolic]
    Y: Symbolic


@cache
def derived() -> Derived:
    T, V = [], []
    for origin, angle in ((sp.zeros(2, 1), Q[0]), (L1 * sp.Matrix([sp.cos(Q[0]), sp.sin(Q[0])]), Q[0] + Q[1])):
        x, y = sp.Matrix([sp.cos(angle), sp.sin(angle)]), sp.Matrix([-sp.sin(angle), sp.cos(angle)])
        v = rate(origin)
        T += [rate(angle) ** 2 / 2, tidy(v.dot(rate(x))), tidy(v.dot(rate(y))), tidy(v.dot(v) / 2)]
        V += [sp.S.Zero, G * x[1], G * y[1], G * origin[1]]
    columns = [[tidy(rate(t.diff(dot(q))) - (t - v).diff(q)) for q in Q] for t, v in zip(T, V, strict=True)]
    return Derived(T, V, sp.Matrix(columns).T)


def _sum(left: str, factors: list[Symbolic]) -> Formula:
    pairs = [(name, factor) for name, factor in zip(NAMES, factors, strict=True) if factor != 0]
    terms = [rf"{_tex(name)} \left[{latex(factor)}\right]" for name, factor in pairs]
    lines = [" + ".join(terms[i : i + 2]) for i in range(0, len(terms), 2)]
    return Formula(aligned([f"{left} &= " + r" \\ &\quad + ".join(lines)]))


def _column(entries: list[str]) -> str:
    return r"\begin{bmatrix}" + r" \\ ".join(entries) + r"\end{bmatrix}"


def _row(values: Array) -> str:
    return numbers([values]) + r"^{\mathsf T}"


def derivation(context: Context) -> dict[str, list[Formula]]:
    v = context.values
    (T, V, Y), level = derived(), v.plane == "horizontal"
    values, base = {L1: ARM["l1"], G: 0 if level else GRAVITY}, built_in("two_link", level).base()
    columns = [formula(rf"Y_{{{_tex(name)}}}", Y[:, k], values) for k, name in enumerate(NAMES)]

    # The last column as a mix of the first two, and so what each of their parameters absorbs.
    a, b = sp.symbols("a b")
    states = sorted(Y.free_symbols - {L1, G}, key=str)
    rest = sp.expand(Y[0, 7] - a * Y[0, 0] - b * Y[0, 1])
    mix = sp.solve([rest.diff(x) for x in states], [a, b], dict=True)[0]
    folded = {name: rf" + {latex(mix[share])}\,{_tex('M2')}" for name, share in (("ZZ1", a), ("MX1", b))}
    dependence = rf"Y_{{{_tex('M2')}}} = {latex(mix[a])}\,Y_{{{_tex('ZZ1')}}} + {latex(mix[b])}\,Y_{{{_tex('MX1')}}}"
    beta = _column([_tex(name) + folded.get(name, "") for name in base.leading])

    short = [Formula(r", \qquad ".join(column.symbols for column in part)) for part in (columns[:3], columns[3:5])]
    plain = {"robot": "two_link", "fit_friction": False, "rotors": False}
    ordinary, weighted = (study(v, method=method, **plain).trial.estimate for method in ("ordinary", "weighted"))
    information = r"\left(W^{\mathsf T} \Sigma^{-1} W\right)^{-1}"
    return {
        "linear": [_sum("T", T), _sum("V", V)],
        "regressor": [Formula(r"\tau = Y(q, \dot q, \ddot q)\,\pi"), *short, *columns[5:]],
        "base": [
            columns[3],
            Formula(dependence),
            Formula(rf"\tau = Y_b\,\beta, \qquad \beta = {beta}", rf"\beta = {_row(base.values)}"),
        ],
        "least_squares": [
            Formula(
                r"\hat\beta = \arg\min_\beta \lVert \tau - W\beta \rVert^2"
                r" = \left(W^{\mathsf T} W\right)^{-1} W^{\mathsf T} \tau",
                rf"\hat\beta = {_row(ordinary.values)}",
            )
        ],
        "likelihood": [
            Formula(
                rf"\hat\beta = {information} W^{{\mathsf T}} \Sigma^{{-1}} \tau",
                rf"\hat\beta = {_row(weighted.values)}",
            ),
            Formula(
                rf"\operatorname{{cov}} \hat\beta = {information}",
                rf"\sqrt{{\operatorname{{diag}} \operatorname{{cov}} \hat\beta}} = {_row(weighted.uncertainties)}",
            ),
        ],
    }
