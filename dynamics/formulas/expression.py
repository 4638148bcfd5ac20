"""Typed formulas, parsed into a small tree and evaluated by walking it. Nothing typed is ever run as code.

sum      = product {("+" | "-") product}
product  = signed {["*" | "/"] signed}        left to right, so 1/2 m is half of m
signed   = ("+" | "-") signed | power
power    = atom ["°"] ["^" signed]
atom     = number | name | "(" sum ")" | function ["^" atom] argument | "frac" atom atom
argument = "(" sum ")" | [number] atom        sin 2q1 is sin(2 q1), and sin q1 l1 is sin(q1) l1
"""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from dynamics.errors import InputError
from dynamics.formulas.tokens import CLOSING, FUNCTIONS, MORE_FUNCTIONS, NUMBER, tokenise

MAX_DEPTH = 20  # brackets, signs, powers and functions inside one another


class Node(NamedTuple):
    kind: str  # "number", "name", or a key of `_OPERATIONS`
    parts: tuple["Node", ...] = ()
    text: str = ""


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "sum": lambda *terms: sum(terms),
    "product": lambda *factors: math.prod(factors),
    "minus": np.negative,
    "over": lambda x: np.divide(1.0, x),
    "power": np.power,
    "degrees": np.radians,
    **{name: getattr(np, name) for name in (*FUNCTIONS, *MORE_FUNCTIONS)},
}


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens, self.at, self.depth = tokens, 0, 0

    @property
    def ahead(self) -> str:
        return self.tokens[self.at] if self.at < len(self.tokens) else ""

    def take(self, *wanted: str) -> str:
        """The next token if it is one of these, and otherwise nothing."""
        token = self.ahead if self.ahead in wanted else ""
        self.at += bool(token)
        return token

    def refusal(self) -> InputError:
        if not self.ahead:
            return InputError("the formula ends too early", code="formula_unfinished")
        return InputError(f"unexpected {self.ahead!r}", code="formula_unexpected", found=self.ahead)

    def inner(self, rule: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise InputError(f"a formula nests at most {MAX_DEPTH} deep", code="formula_deep", limit=MAX_DEPTH)
        node = rule()
        self.depth -= 1
        return node

    def sum(self) -> Node:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else Node("minus", (self.product(),)))
        return Node("sum", tuple(terms)) if len(terms) > 1 else terms[0]

    def product(self) -> Node:
        factors = [self.signed()]
        while self.ahead not in ("", "+", "-", *CLOSING.values()):
            if NUMBER.fullmatch(self.ahead) and NUMBER.fullmatch(self.tokens[self.at - 1]):
                raise self.refusal()  # "1 000" and "1.2.3" are typing errors, not products
            factors.append(Node("over", (self.signed(),)) if self.take("*", "/") == "/" else self.signed())
        return Node("product", tuple(factors)) if len(factors) > 1 else factors[0]

    def signed(self) -> Node:
        if sign := self.take("+", "-"):
            node = self.inner(self.signed)
            return Node("minus", (node,)) if sign == "-" else node
        node = self.angle()
        return Node("power", (node, self.inner(self.signed))) if self.take("^") else node

    def angle(self) -> Node:
        node = self.atom()
        return Node("degrees", (node,)) if self.take("°") else node

    def atom(self) -> Node:
        if opening := self.take(*CLOSING):
            node = self.inner(self.sum)
            if not self.take(CLOSING[opening]):
                raise InputError(f"{opening} is not closed", code="formula_bracket", bracket=opening)
            return node
        if function := self.take(*FUNCTIONS):
            exponent = self.inner(self.atom) if self.take("^") else None
            if exponent and exponent.kind != "number":  # sin⁻¹ would mean the arcsine
                raise InputError("unexpected '^'", code="formula_unexpected", found=f"{function}^")
            node = Node(function, (self.inner(self.argument),))
            return Node("power", (node, exponent)) if exponent else node
        if self.ahead in MORE_FUNCTIONS and self.tokens[self.at + 1 : self.at + 2] == ["("]:
            return Node(self.take(self.ahead), (self.inner(self.atom),))
        if self.take("frac"):
            return Node("product", (self.inner(self.atom), Node("over", (self.inner(self.atom),))))
        if NUMBER.fullmatch(self.ahead):
            return Node("number", text=self.take(self.ahead))
        if self.ahead[:1].isalpha():
            return Node("name", text=self.take(self.ahead))
        raise self.refusal()

    def argument(self) -> Node:
        if self.ahead in CLOSING:
            return self.atom()
        node = self.angle()
        if node.kind == "number" and self.ahead[:1].isalpha() and self.ahead not in FUNCTIONS:
            return Node("product", (node, self.atom()))
        return node


def parse(typed: str, names: Iterable[str] = (), more: tuple[str, ...] = ()) -> Node:
    """The tree of a formula in these names, and any of `MORE_FUNCTIONS`. What cannot be read raises `InputError`."""
    parser = _Parser(tokenise(typed, names, more))
    if not parser.tokens:
        raise InputError("nothing was typed", code="formula_empty")
    tree = parser.sum()
    if parser.ahead:
        raise parser.refusal()
    return tree


def names_in(tree: Node) -> list[str]:
    if tree.kind == "name":
        return [tree.text]
    return [name for part in tree.parts for name in names_in(part)]


def written(node: Node, names: Mapping[str, str]) -> str:
    """The tree as text again, with each name spelled as `names` has it."""

    def part(child: Node, *bare: str) -> str:
        text = written(child, names)
        return text if child.kind in ("number", "name", "over", *FUNCTIONS, *MORE_FUNCTIONS, *bare) else f"({text})"

    match node.kind:
        case "number" | "name":
            return names.get(node.text, node.text)
        case "sum":
            return " + ".join(part(term, "minus", "product", "power", "degrees") for term in node.parts)
        case "product":
            return "*".join(part(factor, "power", "degrees") for factor in node.parts).replace("*/", "/")
        case "minus":
            return "-" + part(node.parts[0], "product", "power", "degrees")
        case "over":
            return "/" + part(node.parts[0], "power")
        case "power":
            return "^".join(map(part, node.parts))
        case "degrees":
            return part(node.parts[0]) + "°"
    return f"{node.kind}({written(node.parts[0], names)})"


def _walk(node: Node, values: Mapping[str, Any]) -> Any:
    if node.kind in ("number", "name"):
        value = np.asarray(float(node.text) if node.kind == "number" else values[node.text], dtype=float)
    else:
        value = _OPERATIONS[node.kind](*(_walk(part, values) for part in node.parts))
    if not np.isfinite(value).all():
        raise InputError("the formula has no finite real value", code="formula_not_finite")
    return value


def evaluate(tree: Node, values: Mapping[str, Any]) -> Any:
    """Its value, for numbers or arrays of them. Floats throughout, so 9^9^9 overflows at once.

    >>> float(evaluate(parse("1/2 m（3+1)^2", ["m"]), {"m": 3}))
    24.0
    """
    with np.errstate(all="ignore"):
        return _walk(tree, {"pi": np.pi, **values})


def work_out(node: Node, values: Mapping[str, Any], operations: Mapping[str, Callable[..., Any]] = _OPERATIONS) -> Any:
    """The same for values that cannot be checked on the way, such as traced numbers."""
    if node.kind == "number":
        return np.float64(node.text)
    if node.kind == "name":
        return np.pi if node.text == "pi" else values[node.text]
    return operations[node.kind](*(work_out(part, values, operations) for part in node.parts))
