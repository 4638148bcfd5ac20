"""A mechanism as the table of a page, which a link carries as one line of text.

    form ; gravity ; tip ; row ; row ; …

A row's cells are parted by |, and a vector's entries by commas. An empty cell is zero. An angle that is a plain number
is in degrees, and any other, such as pi/2 or a name, in radians.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from dynamics.builder.cells import Cell, cell, cells, check_products
from dynamics.builder.links import Description, Link, dh_link, link
from dynamics.errors import InputError
from dynamics.formulas.tokens import NUMBER, plain

MOST_JOINTS = 8
MOST_NAMES = 120
LONGEST = 3000  # characters
JOINTS = ("R", "P", "-R", "-P")  # a minus reverses the axis

_BODY = ("mass", "com", "inertia", "damping", "stiffness", "rest")
FORMS = {
    "planar": ("joint", "turn", "length", "mass", "centre", "inertia", "damping", "stiffness", "rest"),
    "spatial": ("joint", "axis", "at", "rpy", *_BODY, "parent"),
    "standard": ("joint", "theta", "d", "a", "alpha", *_BODY),
    "modified": ("joint", "alpha", "a", "theta", "d", *_BODY),
}
_COUNTS = {"at": (3,), "rpy": (3,), "com": (3,), "inertia": (1, 3, 9), "gravity": (3,), "tip": (3,)}
ANGLES = ("turn", "rpy", "theta", "alpha")


@dataclass(frozen=True)
class MechanismTable:
    source: str  # the line of text
    form: str
    description: Description
    tip: tuple[Cell, ...]  # in the last link's frame
    ends: tuple[tuple[Cell, ...], ...]  # each link's far end, in its frame
    uses: tuple[
        tuple[str, Cell], ...
    ]  # each cell with its column. A revolute joint's have other units, and other names.

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for _, part in self.uses for name in part.names))


def _read(column: str, text: str, row: int) -> tuple[Cell, ...]:
    counts = _COUNTS.get(column, (1,))
    try:
        entries = [entry.strip() for entry in plain(text).split(",")] if text.strip() else ["0"] * counts[0]
        if len(entries) > 1 and counts == (1,):
            raise InputError("decimals take a point, not a comma", code="formula_comma")
        if column in ANGLES:
            entries = [f"{entry}°" if NUMBER.fullmatch(entry.lstrip("+-")) else entry for entry in entries]
        return cells(column, entries, *counts)
    except InputError as cause:
        raise _in_cell(row, text, cause) from None


def _in_cell(row: int, text: str, cause: InputError) -> InputError:
    if not row:
        return InputError(f"{text!r}: {cause}", code="bad_setting", cell=text[:40], cause=cause)
    return InputError(f"row {row}, {text!r}: {cause}", code="bad_cell", row=row, cell=text[:40], cause=cause)


def _axis(text: str, row: int, sign: int) -> Any:
    try:
        given = (
            [part.value({}) for part in cells("axis", text.split(","), 3) if not part.names] if "," in text else text
        )
        joint: Any = link("R", given or "z").joint
    except InputError as cause:
        raise _in_cell(row, text, cause) from None
    return [sign * entry for entry in joint.axis]


def _parent(text: str, row: int) -> int | None:
    """Rows count from 1, and 0 is the ground."""
    if text.strip() and text.strip() not in map(str, range(row)):
        raise _in_cell(row, text, InputError("a parent is an earlier row, or 0", code="bad_parent_row"))
    return int(text) - 1 if text.strip() else None


def _link(form: str, row: int, typed: dict[str, str], read: dict[str, tuple[Cell, ...]], reach: Cell) -> Link:
    """`reach` is the length of the planar link before this one."""
    joint = typed["joint"].lstrip("-")
    sign = -1 if typed["joint"].startswith("-") else 1
    body: dict[str, Any] = {name: read[name][0] for name in ("mass", "damping", "stiffness", "rest")}
    body["inertia"] = read["inertia"]
    if form == "planar":
        axis = (0, 0, sign) if joint == "R" else (sign, 0, 0)
        return link(joint, axis, (reach, 0, 0), (0, 0, *read["turn"]), com=(*read["centre"], 0, 0), **body)
    if form == "spatial":
        axis = _axis(plain(typed["axis"]).strip(), row, sign)
        return link(joint, axis, read["at"], read["rpy"], com=read["com"], parent=_parent(typed["parent"], row), **body)
    placement = [read[name][0] for name in ("theta", "d", "a", "alpha")]
    return dh_link(form == "modified", joint, *placement, axis=(0, 0, sign), com=read["com"], **body)


def _typed_rows(form: str, rows: list[str]) -> Iterator[dict[str, str]]:
    for number, row in enumerate(rows, 1):
        texts = row.split("|")
        if len(texts) > len(FORMS[form]):
            raise InputError("this is not a mechanism's table", code="bad_table")
        typed = dict.fromkeys(FORMS[form], "") | dict(zip(FORMS[form], texts, strict=False))
        if typed["joint"] not in JOINTS:
            cause = InputError("a joint is R or P", code="bad_joint", joint=typed["joint"][:20])
            raise _in_cell(number, typed["joint"], cause)
        yield typed


@lru_cache(256)
def read_table(text: str) -> MechanismTable:
    if len(text) > LONGEST:
        raise InputError(f"a table may have {LONGEST} characters at most", code="mechanism_too_long", limit=LONGEST)
    form, *parts = text.split(";")
    if form not in FORMS or len(parts) < 3:
        raise InputError("this is not a mechanism's table", code="bad_table")
    gravity_text, tip_text, *rows = parts
    if len(rows) > MOST_JOINTS:
        raise InputError(f"a table may have {MOST_JOINTS} joints at most", code="too_many_joints", limit=MOST_JOINTS)

    zero = cell("length", 0)
    links, ends = [], [(zero, zero, zero)]
    uses: list[tuple[str, Cell]] = []
    for row, typed in enumerate(_typed_rows(form, rows), 1):
        kinds = {column: column for column in typed if column not in ("joint", "axis", "parent")}
        if typed["joint"].endswith("R"):
            kinds |= {"rest": "turn", "damping": "turning_damping", "stiffness": "turning_stiffness"}
        read = {column: _read(kind, typed[column], row) for column, kind in kinds.items()}
        uses += [(kind, part) for column, kind in kinds.items() for part in read[column]]
        links.append(_link(form, row, typed, read, ends[-1][0]))
        ends.append((read["length"][0] if form == "planar" else zero, zero, zero))
    gravity = _read("gravity", gravity_text, 0)
    tip = ends[-1] if form == "planar" else _read("tip", tip_text, 0)
    uses += [*(("tip", part) for part in tip), *(("gravity", part) for part in gravity)]
    table = MechanismTable(text, form, Description(tuple(links), gravity), tip, (*ends[1:-1], tip), tuple(uses))
    if len(table.names) > MOST_NAMES:
        raise InputError(f"a table may have {MOST_NAMES} names at most", code="too_many_names", limit=MOST_NAMES)
    check_products(table.names, table.names)
    return table
