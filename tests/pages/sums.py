"""Whatever a page shows term by term adds up to the total beside it."""

from itertools import pairwise

import numpy as np

from pages.kit.drawing import Plot, Table, Term
from tests.pages.picture_support import assert_same

SUMS = ("total", "motors")
SIGNS = ("=", "+", "−", "·", "×")
OTHER_SIDE = ("hand",)  # drawn as a torque that acts with the motors'


def _product(factor, value):
    if factor.ndim == 3:
        product = factor @ value.reshape(len(value), factor.shape[-1], -1)
        return product[..., 0] if product.shape[-1] == 1 else product
    return factor * value


def sides(parts):
    """The terms on each side of an equation in which terms and signs alternate."""
    signs, terms = ["=", *parts[1::2]], parts[::2]
    if not all(isinstance(term, Term) for term in terms) or not all(sign in SIGNS for sign in signs):
        return []
    found = []
    for before, term in zip(signs, terms, strict=True):
        value = np.asarray(term.value, dtype=float)
        if before == "=":
            found.append([value])
        elif before in "·×":
            found[-1][-1] = _product(found[-1][-1], value)
        else:
            found[-1].append(value if before == "+" else -value)
    return found


def statements(equation):
    found = [[]]
    for part in equation.parts:
        if isinstance(part, str) and part == "│":
            found.append([])
        else:
            found[-1].append(part)
    return found


def assert_adds_up(terms, total, what):
    size = max(np.abs(term).max() for term in terms)
    assert_same((sum(terms) - total) / (1 + size), 0, 1e-6, what)


def check_sums(run):
    for panel in (panel for slot in run.panels for panel in slot):
        if isinstance(panel, Plot):
            curves = {curve.name: np.asarray(curve.y) for curve in panel.curves}
            terms = [-y if name in OTHER_SIDE else y for name, y in curves.items() if name not in (*SUMS, "limit")]
            for name in curves.keys() & SUMS:
                assert_adds_up(terms or [curves[name]], curves[name], panel.name)
        if isinstance(panel, Table) and panel.name == "terms":  # its last column is the sum
            *terms, total = np.moveaxis(np.asarray(panel.values), -1, 0)
            assert_adds_up(terms, total, panel.name)
    for equation in run.equations:
        for statement in statements(equation):
            for left, right in pairwise(sides(statement)):
                assert_adds_up(left, sum(right), equation.name)
