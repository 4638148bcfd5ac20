"""What may stand where a number is due? A number, a name, or a simple expression in names, such as "m l^2 / 12"."""

import keyword
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from dynamics.errors import InputError, finite, require
from dynamics.formulas.expression import Node, evaluate, parse, work_out
from dynamics.formulas.names import in_plain_letters
from dynamics.formulas.tokens import FUNCTIONS, NUMBER, without_latex

LONGEST = 120  # characters
NUMBER_OR_NAME = re.compile(rf"{NUMBER.pattern}|([A-Za-z][A-Za-z0-9_]*)")
_COORDINATE = re.compile(r"qd{0,2}\d*")
_TAKEN = {"gravity", "links", "rows", "modified", "np", "sp"}  # by arguments, and by the code that is written out


def spelled(typed: str) -> str:
    """With Greek letters by their names, so that a name is the same in a link, in Python and in MATLAB."""
    return in_plain_letters(without_latex(typed))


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

    def refusal(self, cause: InputError) -> InputError:
        return self.place.refusal(cause) if self.place else cause

    def value(self, values: Mapping[str, Any]) -> Any:
        """The values may be traced."""
        with np.errstate(all="ignore"):
            found = work_out(self.tree, {token_of(name): values[name] for name in self.names})
        message = f"{self.text} has no finite real value"
        require(np.isfinite(found), self.refusal(InputError(message, code="cell_not_finite", cell=self.text)))
        return found


def names_of(text: str) -> tuple[str, ...]:
    """Every word of a `spelled` text that is not a function or pi."""
    words = [found[1] for found in NUMBER_OR_NAME.finditer(text) if found[1]]
    return tuple(dict.fromkeys(word for word in words if word.lower() not in FUNCTIONS and word not in ("pi", "frac")))


def formula(text: str) -> tuple[Node, tuple[str, ...]]:
    """The tree and the names of a `spelled` text."""
    if "=" in text:
        raise InputError("unexpected '='", code="formula_unexpected", found="=")
    if call := re.search(rf"\b(?!frac|{'|'.join(FUNCTIONS)})([a-z]{{3,}})\(", text):
        raise InputError(f"unknown function {call[1]!r}", code="unknown_function", name=call[1])
    names = names_of(text)
    return parse(text, map(token_of, names)), names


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


def cell(what: str, given: Any) -> Cell:
    if isinstance(given, Cell):
        return given
    if getattr(given, "free_symbols", None):  # a SymPy expression is read as it prints
        given = str(given)
    if not isinstance(given, str):
        number = repr(finite(what, given))
        return Cell(number, Node("number", text=number), ())
    try:
        check_length(given)
        tree, names = formula(spelled(given))
        for name in names:
            if re.fullmatch(r"q\d*", token_of(name)) and what in ("theta", "d"):
                message = f"a joint's variable is added to its {what} already: leave {name} out, and give the offset"
                raise InputError(message, code="name_taken", name=name)
            if _COORDINATE.fullmatch(token_of(name)) or keyword.iskeyword(name) or name in _TAKEN:
                raise InputError(f"{name} cannot be a parameter's name", code="name_taken", name=name)
        if not names:
            evaluate(tree, {})
    except InputError as error:
        raise InputError(f"{what} = {given[:LONGEST]!r}: {error}", error.code, **error.details) from None
    return Cell(given.strip(), tree, names)


def check_count(what: str, count: int, counts: Collection[int]) -> None:
    if count not in counts:
        message = f"{what} must have {' or '.join(map(str, counts))} entries, not {count}"
        raise InputError(message, code="cell_count", counts=" / ".join(map(str, counts)), count=count)


def cells(what: str, given: Any, *counts: int) -> tuple[Cell, ...]:
    """A vector's or a matrix's, row by row. There must be one of these counts of them."""
    entries = np.array(given, dtype=object).ravel()
    check_count(what, len(entries), counts)
    return tuple(cell(what, entry) for entry in entries)
