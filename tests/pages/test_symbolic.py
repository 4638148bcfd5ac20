"""How derivations are printed."""

import pytest
import sympy as sp

from dynamics.analysis.symbolic_lagrange import coordinates, dot, parameters, rate, tidy
from pages.kit.for_tabs.symbolic import formula, latex

m, L, g = parameters("m L g")
a, b = coordinates("q_1 q_2")


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        (L**2 * dot(a) ** 2 * m / 2, r"\tfrac{1}{2} m L^{2} \dot{q}_1^{2}"),
        (rate(rate(sp.sin(a))), r"\ddot{q}_1 \cos q_{1} - \dot{q}_1^{2} \sin q_{1}"),
        (a**2 - L**2, "q_{1}^{2} - L^{2}"),
        (-3 * g * sp.sin(a) / (2 * L), r"- \frac{3 g}{2 L} \sin q_{1}"),
        (m * a / (a**2 + b**2) / 2, r"\frac{m q_{1}}{2 \left(q_{1}^{2} + q_{2}^{2}\right)}"),
        (m * a * sp.sin(L) ** 2 * dot(b), r"m \dot{q}_2 q_{1} \sin^{2} L"),
        (g * (a + b) / L, r"\frac{g}{L} \left(q_{1} + q_{2}\right)"),
        (tidy(sp.cos(a) * sp.cos(b) + sp.sin(a) * sp.sin(b)), r"\cos(q_{1} - q_{2})"),
    ],
)
def test_expressions_read_as_in_a_textbook(expression, shown):
    assert latex(expression) == shown


def test_numbers_are_rounded_and_zero_terms_vanish():
    assert (
        formula("x", m * a - L * b + g, {m: 1.23456e-7, L: 1, g: 0}).numbers == r"x = 1.235\times 10^{-7} q_{1} - q_{2}"
    )
