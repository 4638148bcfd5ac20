"""How are a table's cells read? All together, since one cell may show what a word in another means."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from dynamics.builder import notation, units
from dynamics.builder.cells import (
    Cell,
    Place,
    cell,
    check_count,
    check_length,
    factors_of,
    formula,
    law,
    names_of,
    run_together,
    spelled,
    spelled_law,
    token_of,
)
from dynamics.builder.columns import COLUMNS
from dynamics.builder.units import Quantity
from dynamics.errors import InputError

_ONE_NAME = re.compile(r"-?\s*([A-Za-z]\w*)")
_JOINT_ANGLE = re.compile(r"(?:q|theta|th)([1-9])")
_LIKE_A_TRAVEL = re.compile(r"[xyz][1-9]?")
_LIKE_AN_ANGLE = re.compile(r"theta|th|phi")
_DIRECTION = re.compile(r"(?:sin|cos)[\s(]*(theta|th|phi)\b")
_LIKE_A_RATE = re.compile(r"(?:[xyz]|theta|phi)[1-9]?dot[1-9]?|d(?:x|theta)[1-9]?")


@dataclass
class Typed:
    """A cell on its way from text to formulas."""

    place: Place
    kind: str  # a key of `COLUMNS`
    own_entry: int | None = None  # the entry to which the row's joint adds its variable, if it is in this cell
    entries: list[str] = field(default_factory=list)
    variable: str = ""  # what the joint's variable is called here, if it is written out
    sign: int = 1  # the variable's
    in_radians: bool = False  # whether an angle's plain numbers were read as radians
    cells: tuple[Cell, ...] = ()

    @property
    def quantity(self) -> Quantity:
        return COLUMNS[self.kind].quantity


@contextmanager
def blaming(place: Place) -> Iterator[None]:
    try:
        yield
    except InputError as cause:
        raise place.refusal(cause) from None


def _split(typed: Typed) -> None:
    _, counts, is_law = COLUMNS[typed.kind]
    text = (spelled_law if is_law else spelled)(typed.place.text).strip()
    if "," in text and counts == (1,):
        raise InputError("decimals take a point, not a comma", code="formula_comma")
    notation.check_zeros(text)
    typed.entries = notation.entries_of(text, typed.quantity) if text else ["0"] * counts[0]
    check_count(typed.place.column, len(typed.entries), counts)
    for entry in [] if is_law else typed.entries:
        check_length(entry)
    notation.check_units_are_clear(typed.entries, typed.quantity)


def _take_out_variable(typed: Typed, uses: Counter[str]) -> None:
    """θ2 or q2 in the second joint's own column is its variable, and so is d2 if it slides."""
    if typed.own_entry is None or typed.own_entry >= len(typed.entries):
        return
    row, text = typed.place.row, typed.entries[typed.own_entry]
    turns = typed.quantity is units.ANGLE
    own = [f"q{row}", f"theta{row}", f"th{row}"] if turns else [f"q{row}", f"d{row}"]
    own += [name for name in (("q", "theta") if turns else ("q",)) if uses[name] == 1]
    for name in names_of(text):
        if token_of(name) in own and not typed.variable:
            typed.variable = name
            typed.entries[typed.own_entry], typed.sign = notation.without_variable(text, name)
        elif other := turns and _JOINT_ANGLE.fullmatch(token_of(name)):
            message = f"{name} is the variable of joint {other[1]}"
            raise InputError(message, code="variable_of_other_row", name=name, joint=int(other[1]), row=row)


def _check_no_variable(typed: Typed, variables: set[str]) -> None:
    for name in names_of(",".join(typed.entries)):
        token = token_of(name)
        if token in variables or re.fullmatch(r"q\d", token):
            raise InputError(f"{name} is a joint's variable", code="variable_misplaced", name=name)


def _read_angles(typed: Typed) -> None:
    for i, entry in enumerate(typed.entries):
        if not (typed.variable and i == typed.own_entry) and notation.is_in_radians(entry):
            typed.in_radians = True
        else:
            typed.entries[i] = notation.in_degrees(entry)


def _read_law(typed: Typed, entry: str, first: dict[str, str], joints: Mapping[str, int]) -> Cell:
    """`first` has the table's spelling of each name so far, and `joints` the row of each name of a joint's variable."""
    own = {name: f"q{joints[token_of(name)]}" for name in names_of(entry) if token_of(name) in joints}
    entry = notation.renamed(entry, own)
    names = law(typed.place.column, entry).names
    for name in names:
        if token_of(name) not in first:
            timed = re.fullmatch(r"([a-z]\d?|alpha|beta|lam)(t)", name)  # is vt a name, or v times the time?
            if factors := factors_of(name, first.values()) or (timed and timed.groups()):
                raise run_together(name, *factors)
            first[token_of(name)] = name
    if typed.kind == "turning_position":
        notation.check_law_in_radians(entry)
    return law(typed.place.column, notation.renamed(entry, {name: first[token_of(name)] for name in names}))


def _check_no_coordinate(typed: Typed, written: Cell, parameters: Collection[str], turns: bool) -> None:
    """In -k x, the x would become a slider. It is surely a constant only beside a q, or if a body's cell has it too."""
    stems = {name.rstrip("0123456789") for name in written.variables}
    # In a position, or times the time, v is a steady speed.
    may_be_speed = typed.place.column == "position" or re.search(r"\bv[\s*]+t\b", written.text)
    for name in written.names:
        token = token_of(name)
        as_position = _LIKE_A_TRAVEL.fullmatch(token) or (turns and _LIKE_AN_ANGLE.fullmatch(token))
        as_velocity = _LIKE_A_RATE.fullmatch(token) or (token == "v" and not may_be_speed)
        if token not in parameters and ((as_position and "q" not in stems) or (as_velocity and "qd" not in stems)):
            advice = f"write q1 and qd1 for the first joint's position and velocity, or {name}_0 for a constant"
            raise InputError(f"{name} would be a constant: {advice}", code="like_a_coordinate", name=name)


def read_cells(every_cell: list[Typed], variables: set[str], turning: list[int]) -> None:
    """Fill in each one's `cells`. `variables` are names that must not become parameters. `turning` lists rows."""
    for typed in every_cell:
        with blaming(typed.place):
            _split(typed)
    table = [typed for typed in every_cell if not COLUMNS[typed.kind].is_law]

    alone: dict[str, list[Quantity]] = defaultdict(list)
    for typed in table:
        for found in filter(None, map(_ONE_NAME.fullmatch, typed.entries)):
            alone[found[1]].append(typed.quantity)
    uses = Counter(name for typed in table for entry in typed.entries for name in names_of(entry))
    for typed in table:
        with blaming(typed.place):
            typed.entries = [units.in_si(entry, typed.quantity, alone) for entry in typed.entries]
            _take_out_variable(typed, uses)
            if typed.quantity is units.ANGLE:
                _read_angles(typed)
            elif any(formula(entry.lstrip("+- "))[0].kind == "degrees" for entry in typed.entries):
                raise units.wrong_unit("°")

    # m_1 and m1 are one name, spelled as it is first.
    every = [name for typed in table for entry in typed.entries for name in names_of(entry)]
    first = {token_of(name): name for name in reversed(every)}
    spellings = {name: first[token_of(name)] for name in every}
    variables = variables | {token_of(typed.variable) for typed in table if typed.variable}
    known: dict[str, Quantity] = {}
    for typed in table:
        with blaming(typed.place):
            _check_no_variable(typed, variables)
            typed.entries = [notation.renamed(entry, spellings) for entry in typed.entries]
            for entry in typed.entries:
                known = notation.quantity_shown(entry, typed.quantity) | known

    for typed in table:
        with blaming(typed.place):
            entries = [notation.with_products(entry, typed.quantity, first.values(), known) for entry in typed.entries]
            typed.cells = tuple(replace(cell(typed.place.column, entry), place=typed.place) for entry in entries)

    joints = {name: row for row in turning for name in (f"theta{row}", f"th{row}") if name not in first}
    joints |= {token_of(typed.variable): typed.place.row for typed in table if typed.variable}
    # In F cos θ, a force has the direction θ.
    forces = " ".join(entry for typed in every_cell if typed.kind in ("force", "torque") for entry in typed.entries)
    parameters = {*first, *_DIRECTION.findall(forces)}
    for typed in every_cell:
        if COLUMNS[typed.kind].is_law:
            with blaming(typed.place):
                entries = [units.in_si(entry, typed.quantity, alone) for entry in typed.entries]
                laws = [_read_law(typed, entry, first, joints) for entry in entries]
                for each in laws:
                    _check_no_coordinate(typed, each, parameters, bool(turning))
                typed.cells = tuple(replace(each, place=typed.place) for each in laws)
