"""What may stand where a number is due? A number, a name, or a simple expression in names, such as "m l^2 / 12"."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dynamics.errors import InputError, finite, require
from dynamics.formulas.expression import Node, evaluate, parse, work_out
from dynamics.formulas.tokens import FUNCTIONS, NUMBER, plain

LONGEST = 120  # characters
_NUMBER_OR_NAME = re.compile(rf"{NUMBER.pattern}|([A-Za-z][A-Za-z0-9_]*)")
_COORDINATE = re.compile(r"qd{0,2}\d*")
_TAKEN = {
    "gravity",
    "links",
    "rows",
    "modified",
    "np",
    "sp",
    "frac",
}  # by arguments, and by the code that is written out


def spelled(typed: str) -> str:
    """With Greek letters by their names, so that a name is the same in a link, in Python and in MATLAB."""

    def name_of(letter: re.Match[str]) -> str:
        name = unicodedata.name(letter[0]).split()[-1].lower().replace("lamda", "lam")
        return name.title() if letter[0].isupper() else name

    return re.sub("[α-ωΑ-ΡΣ-Ω]", name_of, plain(typed))


def token_of(name: str) -> str:
    """A formula's reader passes over underscores."""
    return name.replace("_", "")


@dataclass(frozen=True)
class Cell:
    text: str
    tree: Node
    names: tuple[str, ...]

    def value(self, values: Mapping[str, Any]) -> Any:
        """The values may be traced."""
        with np.errstate(all="ignore"):
            found = work_out(self.tree, {token_of(name): values[name] for name in self.names})
        message = f"{self.text} has no finite real value"
        require(np.isfinite(found), InputError(message, code="cell_not_finite", cell=self.text))
        return found


def cell(what: str, given: Any) -> Cell:
    if isinstance(given, Cell):
        return given
    if getattr(given, "free_symbols", None):  # a SymPy expression is read as it prints
        given = str(given)
    if not isinstance(given, str):
        number = repr(finite(what, given))
        return Cell(number, Node("number", text=number), ())
    if len(given) > LONGEST:
        raise InputError(f"{what} may have {LONGEST} characters at most", code="formula_long", limit=LONGEST)
    text = spelled(given)
    if "=" in text:
        raise InputError(f"unexpected '=' in {what}", code="formula_unexpected", found="=")
    words = [found[1] for found in _NUMBER_OR_NAME.finditer(text) if found[1]]
    names = tuple(dict.fromkeys(word for word in words if word.lower() not in FUNCTIONS and word != "pi"))
    for name in names:
        if re.fullmatch(r"q\d*", token_of(name)) and what in ("theta", "d"):
            message = f"a joint's own variable is added to its {what} already: give the offset without {name}"
            raise InputError(message, code="name_taken", name=name)
        if _COORDINATE.fullmatch(token_of(name)) or keyword.iskeyword(name) or name in _TAKEN:
            raise InputError(f"{name} cannot be a parameter's name", code="name_taken", name=name)
    if call := re.search(rf"\b(?!{'|'.join(FUNCTIONS)})([a-z]{{3,}})\(", text):
        raise InputError(f"unknown function {call[1]!r} in {what}", code="unknown_function", name=call[1])
    try:
        tree = parse(text, map(token_of, names))
        if not names:
            evaluate(tree, {})
    except InputError as error:
        raise InputError(f"{what} = {given!r}: {error}", error.code, **error.details) from None
    return Cell(given.strip(), tree, names)


def angle(what: str, given: Any) -> Cell:
    """A plain number is in radians. More than a full turn places nothing, so it is refused as a slip for degrees."""
    found = cell(what, given)
    if not isinstance(given, Cell) and NUMBER.fullmatch(found.text.lstrip("+-")) and abs(found.value({})) > 2 * np.pi:
        degrees = f"{found.value({}):g}°"
        message = f'{what} = {found.text} is more than a full turn, in radians. For degrees, write "{degrees}"'
        raise InputError(message, code="angle_in_degrees", degrees=degrees)
    return found


def check_products(names: Sequence[str], suspects: Sequence[str]) -> None:
    """Where m and L are names, mL was surely meant as their product. lc1 is not l times c1, though."""
    for name in suspects:
        for cut in range(1, len(name)):
            first, second = name[:cut], name[cut:]
            if first in names and second in names and not name.lower().startswith("lc"):
                message = f"{name} would be a new name: for the product, write {first} {second} or {first}*{second}"
                raise InputError(message, code="names_run_together", name=name, first=first, second=second)


def cells(what: str, given: Any, *counts: int, read: Callable[[str, Any], Cell] = cell) -> tuple[Cell, ...]:
    """A vector's or a matrix's, row by row. There must be one of these counts of them."""
    entries = np.array(given, dtype=object).ravel()
    if len(entries) not in counts:
        allowed = " or ".join(map(str, counts))
        message = f"{what} must have {allowed} entries, not {len(entries)}"
        raise InputError(message, code="cell_count", counts=" / ".join(map(str, counts)), count=len(entries))
    return tuple(read(what, entry) for entry in entries)
