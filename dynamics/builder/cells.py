"""What may stand where a number is due? A number, a name, or a simple expression in names, such as "m l^2 / 12"."""

import keyword
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dynamics.errors import InputError, finite, require
from dynamics.formulas.expression import Node, evaluate, parse, work_out
from dynamics.formulas.names import in_plain_letters
from dynamics.formulas.tokens import FUNCTIONS, MORE_FUNCTIONS, NUMBER, without_latex
from dynamics.tracing import Array, as_array

LONGEST = 120  # characters
NUMBER_OR_NAME = re.compile(rf"{NUMBER.pattern}|([A-Za-z][A-Za-z0-9_]*)")
_COORDINATE = re.compile(r"qd{0,2}\d*")
_VARIABLE = re.compile(r"t|qd?[1-9]\d*")
_CALLED = re.compile(rf"(?<![A-Za-z_])(?:{'|'.join(MORE_FUNCTIONS)})(?=\s*\()")
_OTHER_SPELLINGS = [
    (r"\ba(?=(?:sin|cos|tan)\()", "arc"),
    (r"\bAbs\(", "abs("),
    (r"\bln\(", "log("),
    (r"\bsgn\(", "sign("),
]
_FREQUENCY = r"(?:w|[oO]mega)(?:_?\d|_[a-z])?"
_LAW_SPELLINGS = [
    (r"\|([^|]*[\w)'\u0307])\s*\|", r" abs(\1)"),
    (r"\bq_(\d)", r"q\1"),
    (r"Derivative\(q(\d+)\(t\), t\)", r"qd\1"),
    (r"\b(?:dq|qd|qdot|q_dot|q\u0307|theta\u0307)_?(\d+)", r"qd\1"),
    (r"\bq(\d+)(?:_?dot\b|'|\u0307)", r"qd\1"),
    (r"\b(qd?\d+)\(t\)", r"\1"),
    (rf"\b(sin|cos)(?={_FREQUENCY} ?t\b)", r"\1 "),
    (rf"(?<![A-Za-z_])({_FREQUENCY})t\b", r"\1 t"),
    # e is Euler's number unless its power is a plain number, as an eccentricity's is.
    (r"(?<![A-Za-z_])e\s*\^\s*\{([^{}]*[A-Za-z][^{}]*)\}", r"exp(\1)"),
    (r"(?<![A-Za-z_])e\s*\^\s*(?=\([^)]*[A-Za-z])", "exp"),
    (r"(?<![A-Za-z_])e\s*\^\s*(t|-[\d.]*\s*(?:[A-Za-z]\w*\s+)?t)\b(?!\s*[/^])", r"exp(\1)"),
]
# A sine without brackets, then factors, then the time or a joint's position.
_BARE_SINE = re.compile(
    r"(?<![A-Za-z_])(?P<function>(?:sin|cos|tan)(?:\^(?:\d|\(\d\)))?)(?![A-Za-z_])\s*"
    r"(?P<factors>[\d.]*[\s*]*(?:(?!(?:sin|cos|tan|t|qd?\d+)\b)[A-Za-z]\w*[\s*]+)+)"
    r"(?P<variable>t|q\d+)\b(?P<more>\s*\^)?"
)
_TAKEN = {"gravity", "links", "rows", "modified", "np", "sp"}  # by arguments, and by the code that is written out


def spelled(typed: str) -> str:
    """With Greek letters by their names, so that a name is the same in a link, in Python and in MATLAB."""
    text = in_plain_letters(without_latex(typed))
    for pattern, replacement in _OTHER_SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text


def token_of(name: str) -> str:
    """A formula's reader passes over underscores."""
    return name.replace("_", "")


class Place(NamedTuple):
    """Where a cell stands in a table, and what was typed there. Gravity and the tip are in row 0."""

    row: int
    column: str
    text: str

    def refusal(self, cause: InputError) -> InputError:
        details = {"place": [self.row, self.column], "cell": self.text.strip()[:40], "cause": cause}
        if not self.row:
            return InputError(f"{self.column}, {self.text!r}: {cause}", "bad_setting", **details)
        return InputError(f"row {self.row}, {self.column}, {self.text!r}: {cause}", "bad_cell", row=self.row, **details)


@dataclass(frozen=True)
class Cell:
    text: str
    tree: Node
    names: tuple[str, ...]
    place: Place | None = field(default=None, compare=False)
    variables: tuple[str, ...] = ()  # those of t, q1, qd1 and so on that a law uses

    @property
    def rows(self) -> list[int]:
        """The joints whose variables it uses, from 1."""
        return [int(name.lstrip("qd")) for name in self.variables if name != "t"]

    def refusal(self, cause: InputError) -> InputError:
        return self.place.refusal(cause) if self.place else cause

    def value(self, values: Mapping[str, Any]) -> Any:
        """The values may be traced."""
        with np.errstate(all="ignore"):
            found = work_out(self.tree, {token_of(name): values[name] for name in self.names})
        message = f"{self.text} has no finite real value"
        require(np.isfinite(found), self.refusal(InputError(message, code="cell_not_finite", cell=self.text)))
        return found


def values_of(vector: Iterable[Cell], values: Mapping[str, Any]) -> Array:
    return as_array([part.value(values) for part in vector])


def names_of(text: str) -> tuple[str, ...]:
    """Every word of a `spelled` text that is not a function or pi."""
    words = [found[1] for found in NUMBER_OR_NAME.finditer(_CALLED.sub(" ", text)) if found[1]]
    return tuple(dict.fromkeys(word for word in words if word.lower() not in FUNCTIONS and word not in ("pi", "frac")))


def formula(text: str) -> tuple[Node, tuple[str, ...]]:
    """The tree and the names of a `spelled` text."""
    if "=" in text:
        raise InputError("unexpected '='", code="formula_unexpected", found="=")
    if call := re.search(rf"\b(?!frac|{'|'.join(FUNCTIONS)})([a-z]{{3,}})\(", _CALLED.sub(" ", text)):
        raise InputError(f"unknown function {call[1]!r}", code="unknown_function", name=call[1])
    names = names_of(text)
    return parse(text, map(token_of, names), MORE_FUNCTIONS), names


def factors_of(name: str, names: Collection[str]) -> tuple[str, str] | None:
    """Where m and L are names, mL was surely meant as their product. lc1 and m_L are single names, though."""
    by_token = {token_of(other): other for other in names}
    for cut in range(1, len(name)):
        first, second = token_of(name[:cut]), token_of(name[cut:])
        is_subscript = "_" in name[cut - 1 : cut + 1] or name.lower().startswith("lc")
        if first in by_token and second in by_token and not is_subscript:
            return by_token[first], by_token[second]
    return None


def run_together(name: str, first: str, second: str) -> InputError:
    message = f"{name} would be a new name: for the product, write {first} {second} or {first}*{second}"
    return InputError(message, code="names_run_together", name=name, first=first, second=second)


def check_length(text: str) -> None:
    if len(text) > LONGEST:
        raise InputError(f"it may have {LONGEST} characters at most", code="formula_long", limit=LONGEST)


def _check_name(name: str) -> None:
    if _COORDINATE.fullmatch(token_of(name)) or keyword.iskeyword(name) or name in _TAKEN:
        raise InputError(f"{name} cannot be a parameter's name", code="name_taken", name=name)


def _constant(what: str, typed: str) -> Cell:
    check_length(typed)
    tree, names = formula(spelled(typed))
    for name in names:
        if re.fullmatch(r"q\d*", token_of(name)) and what in ("theta", "d"):
            message = f"a joint's variable is added to its {what} already: leave {name} out, and give the offset"
            raise InputError(message, code="name_taken", name=name)
        _check_name(name)
    return Cell(typed.strip(), tree, names)


def cell(what: str, given: Any, read: Callable[[str, str], Cell] = _constant) -> Cell:
    if isinstance(given, Cell):
        return given
    if getattr(given, "free_symbols", None):  # a SymPy expression is read as it prints
        given = str(given)
    if not isinstance(given, str):
        number = repr(finite(what, given))
        return Cell(number, Node("number", text=number), ())
    try:
        found = read(what, given)
        if not (found.names or found.variables):
            evaluate(found.tree, {})
    except InputError as error:
        raise InputError(f"{what} = {given[:LONGEST]!r}: {error}", error.code, **error.details) from None
    return found


def _with_brackets(found: re.Match[str]) -> str:
    """Books mean sin(ω t) by sin ωt, but cos(α) t by v cos α t. Only a frequency or π settles which it is."""
    function, factors, variable = found["function"], found["factors"].strip(" *"), found["variable"]
    is_phase = any(re.fullmatch(rf"{_FREQUENCY}|pi", name) for name in NUMBER_OR_NAME.findall(factors))
    inside, outside = f"{function}({factors} {variable})", f"{function}({factors}) {variable}"
    if found["more"] or not is_phase:
        message = f"brackets are needed: write {inside} or {outside}"
        raise InputError(message, code="argument_unclear", inside=inside, outside=outside)
    return inside


def spelled_law(typed: str) -> str:
    """As `spelled`, with the usual ways to write a joint's velocity as qd1, and with sin ωt and e^(-t) as in books."""
    if re.search(r"\ba(?:sin|cos)\([^()]*(?<![A-Za-z_])(?:w|ω|omega)?t\b", typed):
        function = re.findall(r"\ba(sin|cos)\(", typed)[0]
        message = f"a{function} could be a product or the inverse function: write a {function} or arc{function}"
        raise InputError(message, code="product_or_inverse", function=function)
    text = spelled(typed)
    for pattern, replacement in _LAW_SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return _BARE_SINE.sub(_with_brackets, re.sub(r"\s+", " ", text)).strip()


def _varying(what: str, typed: str) -> Cell:
    """A law may also use the time t, and the joints' q1, qd1 and so on."""
    text = spelled_law(typed)
    tree, words = formula(text)
    variables = tuple(word for word in words if _VARIABLE.fullmatch(word))
    names = tuple(word for word in words if word not in variables)
    for name in names:
        if _COORDINATE.fullmatch(token_of(name)):
            message = f"{name} cannot be used: write q1 and qd1 for the first joint's position and velocity"
            raise InputError(message, code="not_a_variable", name=name)
        _check_name(name)
        if joined := re.fullmatch(r"(.*[^_])(qd?\d+)", name) or re.fullmatch(r"(.\d?)(sin|cos)", name):
            raise run_together(name, joined[1], joined[2])
    if what == "position" and any(name.startswith("qd") for name in variables):
        raise InputError("a position cannot depend on a velocity", code="position_has_velocity")
    return Cell(text, tree, names, variables=variables)


law = partial(cell, read=_varying)


def check_count(what: str, count: int, counts: Collection[int]) -> None:
    if count not in counts:
        message = f"{what} must have {' or '.join(map(str, counts))} entries, not {count}"
        raise InputError(message, code="cell_count", counts=" / ".join(map(str, counts)), count=count)


def cells(what: str, given: Any, *counts: int) -> tuple[Cell, ...]:
    """A vector's or a matrix's, row by row. There must be one of these counts of them."""
    entries = np.array(given, dtype=object).ravel()
    check_count(what, len(entries), counts)
    return tuple(cell(what, entry) for entry in entries)
