"""What does a cell mean, as books print it? Each function rewrites an entry in the plain form that `cells` reads."""

import re
from collections.abc import Collection, Mapping

import numpy as np

from dynamics.builder import units
from dynamics.builder.cells import NUMBER_OR_NAME, factors_of, formula, run_together, token_of
from dynamics.builder.units import Quantity
from dynamics.errors import InputError
from dynamics.formulas.expression import Node, names_in, work_out, written
from dynamics.formulas.tokens import NUMBER

_IN_BRACKETS = re.compile(r"(?:diag)?\s*[(\[](?P<inside>.*,.*)[)\]]")
_MARKED_AS_VARIABLE = re.compile(r"(?<=[\w ])(?:\^?\*|\(t\))(?=\s*(?:$|[-+)]))")  # θ1* and θ1(t)
_SCALES = np.array([2.0, 3.0, 5.0])  # other units of mass, length and time


def _balanced(text: str) -> bool:
    depths = np.cumsum([(sign in "([") - (sign in ")]") for sign in text])
    return bool(depths.min() >= 0 and depths[-1] == 0)


def entries_of(text: str, quantity: Quantity) -> list[str]:
    """Of a vector or a matrix, with or without brackets. A unit after the brackets is that of every entry.

    >>> entries_of("(1, 0, 2) mm", units.LENGTH)
    ['1 mm', '0 mm', '2 mm']
    """
    unit = ""
    for end in (found.end() for found in re.finditer(r"[)\]]", text)):
        whole = _IN_BRACKETS.fullmatch(text[:end].strip())
        rest = re.sub(r"^\s*(?:\^?T|')", "", text[end:]).strip()
        if whole and _balanced(whole["inside"]) and (not rest or units.squeezed(rest) in quantity.units):
            text, unit = re.sub(r"\[([^\[\]]*,[^\[\]]*)\]", r"\1", whole["inside"]), rest
            break
    entries = [entry.strip() for entry in text.split(",")]
    if "" in entries:
        raise InputError("an entry beside a comma is empty", code="entry_empty")
    return [f"{entry} {unit}".strip() for entry in entries]


def check_units_are_clear(entries: list[str], quantity: Quantity) -> None:
    """In "100, 0, 425 mm", is the first in millimetres too?"""
    last = re.fullmatch(rf"[-+]?\s*{NUMBER.pattern}\s*(\D.*)", entries[-1])
    bare = [entry for entry in entries[:-1] if NUMBER.fullmatch(entry.lstrip("+- ")) and float(entry.lstrip("+- "))]
    if last and bare and quantity.units.get(units.squeezed(last[1]), 1) != 1:
        raise InputError("give each entry its unit", code="unit_unclear", unit=last[1])


def check_zeros(text: str) -> None:
    if re.search(r"(?<!\w)(?:[\d.]+[Oo]|[Oo]\.)[\d.Oo]*(?:deg|rad|mm|cm|kg)?(?![\w])", text):
        raise InputError("the letter O stands for a zero", code="letter_for_zero")


def _is_number(node: Node) -> bool:
    """Whether it is made of plain numbers alone, with no name, pi or degree sign."""
    return node.kind not in ("name", "degrees") and all(map(_is_number, node.parts))


def _check_not_radians(number: str) -> None:
    """1.57 and 3.1416 are right angles from a table in radians, more likely than they are so few degrees."""
    decimals = len(number.partition(".")[2].rstrip("0"))
    right_angles = np.pi / 2 * np.arange(1, 5)
    if decimals >= 2 and abs(right_angles - float(number)).min() < max(10.0**-decimals, 1e-4):
        raise InputError(f"write {number} rad or {number}°", code="angle_unclear", number=number)


def _with_degrees(node: Node) -> Node:
    if node.kind in ("minus", "sum"):
        return node._replace(parts=tuple(map(_with_degrees, node.parts)))
    if node.kind == "number":
        _check_not_radians(node.text)
    if _is_number(node):
        return Node("degrees", (node,))
    others = [part for part in node.parts if not _is_number(part)]
    if node.kind == "product" and len(others) == 1:  # (a + 90) / 2
        return node._replace(parts=tuple(part if _is_number(part) else _with_degrees(part) for part in node.parts))
    return node


def in_degrees(text: str) -> str:
    """A term that is a plain number is in degrees. Names and multiples of pi stay in radians.

    >>> in_degrees("- 90"), in_degrees("a + 45"), in_degrees("pi/2")
    ('-90°', 'a + 45°', 'pi/2')
    """
    tree, names = formula(text)
    changed = _with_degrees(tree)
    return text if changed == tree else written(changed, {token_of(name): name for name in names})


def _plain_terms(node: Node) -> list[float]:
    """The values of the terms that `_with_degrees` would change."""
    if node.kind not in ("minus", "sum") and _is_number(node):
        with np.errstate(all="ignore"):
            return [float(work_out(node, {}))]
    others = [part for part in node.parts if not _is_number(part)]
    if node.kind == "product" and len(others) == 1:
        return _plain_terms(others[0])
    return [term for part in node.parts for term in _plain_terms(part)] if node.kind in ("minus", "sum") else []


def is_in_radians(text: str) -> bool:
    """Whether it is a formula whose plain terms are all within a turn. Stored links mean those as radians.

    >>> [is_in_radians(text) for text in ("a + 1.57", "3.14/2", "a + 45", "- 5", "a")]
    [True, True, False, False, False]
    """
    terms = np.abs(_plain_terms(formula(text)[0]))
    is_lone = NUMBER.fullmatch(text.strip("+-() "))
    return not is_lone and bool(terms.any()) and bool(terms.max() <= 2 * np.pi + 1e-2)


def check_law_in_radians(text: str) -> None:
    for term in _plain_terms(formula(text)[0]):
        if term > 2 * np.pi + 1e-2:
            raise InputError(f"for degrees, write {term:g}°", code="angle_in_degrees", degrees=f"{term:g}°")


def _signed_terms(node: Node, sign: int = 1) -> list[tuple[int, Node]]:
    if node.kind == "minus":
        return _signed_terms(node.parts[0], -sign)
    if node.kind == "sum":
        return [term for part in node.parts for term in _signed_terms(part, sign)]
    return [(sign, node)]


def without_variable(text: str, variable: str) -> tuple[str, int]:
    """The offset beside a joint's variable, and the variable's sign.

    >>> without_variable("90 - theta_2", "theta_2")
    ('90', -1)
    """
    tree, names = formula(_MARKED_AS_VARIABLE.sub("", text))
    own = Node("name", text=token_of(variable))
    terms = _signed_terms(tree)
    signs = [sign for sign, term in terms if term == own]
    if not signs or names_in(tree).count(own.text) > 1:
        raise InputError(f"{variable} may only be added or subtracted", code="variable_scaled", name=variable)
    rest = tuple(term if sign > 0 else Node("minus", (term,)) for sign, term in terms if term != own)
    return written(Node("sum", rest), {token_of(name): name for name in names}) if rest else "0", signs[0]


def renamed(text: str, new: Mapping[str, str]) -> str:
    return NUMBER_OR_NAME.sub(lambda found: new.get(found[1], found[0]), text)


def _powers_fit(text: str, quantity: Quantity, known: Mapping[str, Quantity]) -> bool:
    """Whether a change of units changes the formula as it would change this quantity."""
    tree, names = formula(text)
    if not all(name in known for name in names):
        return False
    before = {token_of(name): 1 + 0.1 * i for i, name in enumerate(names, 1)}
    after = {token_of(name): before[token_of(name)] * np.prod(_SCALES ** known[name].powers) for name in names}
    with np.errstate(all="ignore"):
        return bool(np.isclose(work_out(tree, after), work_out(tree, before) * np.prod(_SCALES**quantity.powers)))


def with_products(text: str, quantity: Quantity, names: Collection[str], known: Mapping[str, Quantity]) -> str:
    """Where m and l are names, ml is their product if that gives the cell its units.

    `known` has the quantity of each name for which the table shows it.
    """
    pairs = {name: factors for name in formula(text)[1] if (factors := factors_of(name, names))}
    apart = renamed(text, {name: f"{first}*{second}" for name, (first, second) in pairs.items()})
    for name, (first, second) in pairs.items():
        is_divisor = re.search(rf"/\s*{name}\b", text)  # a/ml could be either
        if is_divisor or not _powers_fit(apart, quantity, known):
            raise run_together(name, first, second)
    return apart


def quantity_shown(text: str, quantity: Quantity) -> dict[str, Quantity]:
    """A name that fills a cell, or does so but for a factor, is of that cell's quantity."""
    names = formula(text)[1]
    if len(names) == 1 and _powers_fit(text, quantity, {names[0]: quantity}):
        return {names[0]: quantity}
    return {}
