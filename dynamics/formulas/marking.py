"""Is a typed formula right, and if not, is it one of the usual slips? It is judged by its values at random points."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from dynamics.errors import InputError
from dynamics.formulas.expression import Node, evaluate, names_in, parse
from dynamics.formulas.latex import latex, symbol

TOLERANCE = 1e-6  # relative to the quantity's largest value
_TERM_SLIPS = {"term_sign": -1.0, "term_missing": 0.0, "term_half": 0.5, "term_double": 2.0}


class Verdict(NamedTuple):
    code: str  # "right", "wrong", or the slip
    read_as: str  # LaTeX
    term: str = ""  # LaTeX of the term that slipped


def shorthand(joints: int) -> dict[str, str]:
    """What c1, s2, q12, c123 and so on stand for: they are of sums of neighbouring angles."""
    meanings: dict[str, str] = {}
    for first in range(1, joints + 1):
        for last in range(first, joints + 1):
            digits = "".join(map(str, range(first, last + 1)))
            angle = " + ".join(f"q{digit}" for digit in digits)
            meanings |= {f"c{digits}": f"cos({angle})", f"s{digits}": f"sin({angle})"}
            if last > first:
                meanings[f"q{digits}"] = angle
    return meanings


def read_answer(typed: str, names: Iterable[str], asked: Collection[str]) -> Node:
    """An answer may use other results, but none of the names of what is `asked`."""
    tree = parse(typed, names)
    for used in names_in(tree):
        if used in asked:
            raise InputError(f"{used} is what is asked for", code="formula_circular", name=used)
    return tree


def mark(
    answer: Node,
    true: Any,
    values: Mapping[str, Any],
    terms: Iterable[Node] = (),
    slips: Iterable[tuple[str, Any]] = (),
    compared: Callable[[Any], Any] = np.asarray,
    symbol: Callable[[str], str] = symbol,
) -> Verdict:
    """`terms` are the right answer's, and `slips` the values of known wrong answers. `compared` is what must agree."""
    read_as = latex(answer, symbol=symbol)
    given = compared(np.clip(evaluate(answer, values), -1e100, 1e100))
    true = compared(true)
    allowed = TOLERANCE * np.abs(true).max() + 1e-12

    def equals(expected: Any) -> bool:
        return bool(np.abs(given - expected).max() <= allowed)

    wholes = [("right", true), ("sign", -true), ("half", true / 2), ("double", true * 2)]
    for code, expected in [*wholes, *((code, compared(wrong)) for code, wrong in slips)]:
        if equals(expected):
            return Verdict(code, read_as)
    for term in terms:
        for code, factor in _TERM_SLIPS.items():
            if equals(true + (factor - 1) * compared(evaluate(term, values))):
                return Verdict(code, read_as, latex(term, symbol=symbol))
    return Verdict("wrong", read_as)
