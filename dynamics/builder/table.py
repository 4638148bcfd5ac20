"""A mechanism as the table of a page, which a link carries as one line of text.

    form ; gravity ; tip ; row ; row ; …

A row's cells are parted by |, and a vector's entries by commas. An empty cell is zero. `columns` has each form's cells,
and `reading` says what may be written in them.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from dynamics.builder import notation, units
from dynamics.builder.cells import Cell, Place, cell, cells, spelled
from dynamics.builder.columns import COLUMNS, FORMS, JOINTS, SETTINGS, WHEN_TURNING
from dynamics.builder.links import Description, Link, dh_link, link
from dynamics.builder.reading import Typed, blaming, read_cells
from dynamics.errors import InputError

MOST_JOINTS = 8
MOST_NAMES = 120
LONGEST = 3000  # characters


@dataclass(frozen=True)
class MechanismTable:
    source: str  # the line of text
    form: str
    description: Description
    tip: tuple[Cell, ...]  # in the last link's frame
    ends: tuple[tuple[Cell, ...], ...]  # each link's far end, in its frame
    uses: tuple[tuple[str, Cell], ...]  # each cell with its key of `COLUMNS`
    variables: tuple[tuple[str, int], ...]  # the joints' variables that are written out, such as d3, with their index

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for _, part in self.uses for name in part.names))


def _places(form: str, number: int, row: str) -> dict[str, Place]:
    texts = row.split("|")
    if len(texts) > len(FORMS[form]):
        raise InputError("this is not a mechanism's table", code="bad_table")
    texts += [""] * (len(FORMS[form]) - len(texts))
    places = {column: Place(number, column, text) for column, text in zip(FORMS[form], texts, strict=True)}
    if texts[0] not in JOINTS:
        raise places["joint"].refusal(InputError("a joint is R or P", code="bad_joint", joint=texts[0][:20]))
    return places


def _axis(place: Place) -> Any:
    with blaming(place):
        given: Any = spelled(place.text).strip() or "z"
        if "," in given:
            entries = cells("axis", notation.entries_of(given, units.ANGLE), 3)
            if any(part.names for part in entries):
                raise InputError("an axis has no names in it", code="bad_axis_name")
            given = [part.value({}) for part in entries]
        return np.array(vars(link("R", given).joint)["axis"])


def _parent(place: Place) -> int | None:
    """Rows count from 1, and 0 is the ground."""
    text = place.text.strip()
    if text and text not in map(str, range(place.row)):
        raise place.refusal(InputError("a parent is an earlier row, or 0", code="bad_parent_row"))
    return int(text) - 1 if text else None


def _own_entry(form: str, places: dict[str, Place]) -> dict[str, int]:
    """The column and the entry in it to which the joint's variable simply adds, if there is one."""
    turns = places["joint"].text.endswith("R")
    if form == "planar":
        return {"turn": 0} if turns else {}
    if form != "spatial":
        return {"theta" if turns else "d": 0}
    axis = _axis(places["axis"])
    along = int(axis.argmax())
    turned = [not re.fullmatch(r"[\s()\[\]0.°]*", entry) for entry in places["rpy"].text.split(",")]
    if axis[along] < 1 or any(turned[:along] if turns else turned):  # another turn stands between the two
        return {}
    return {"rpy" if turns else "at": along}


def _typed_row(form: str, places: dict[str, Place]) -> dict[str, Typed]:
    kinds = WHEN_TURNING if places["joint"].text.endswith("R") else {}
    own = _own_entry(form, places)
    return {
        column: Typed(place, kinds.get(column, column), own.get(column))
        for column, place in places.items()
        if column in COLUMNS
    }


def _link(form: str, places: dict[str, Place], row: dict[str, Typed], reach: Cell) -> Link:
    """`reach` is the length of the planar link before this one."""
    joint = places["joint"].text.lstrip("-")
    sign = -1 if places["joint"].text.startswith("-") or any(typed.sign < 0 for typed in row.values()) else 1
    read = {column: typed.cells for column, typed in row.items()}
    body: dict[str, Any] = {name: read[name][0] for name in ("mass", "damping", "stiffness", "rest")}
    body["inertia"] = read["inertia"]
    if form == "planar":
        axis = (0, 0, sign) if joint == "R" else (sign, 0, 0)
        return link(joint, axis, (reach, 0, 0), (0, 0, *read["turn"]), com=(*read["centre"], 0, 0), **body)
    if form == "spatial":
        axis = sign * _axis(places["axis"])
        return link(joint, axis, read["at"], read["rpy"], com=read["com"], parent=_parent(places["parent"]), **body)
    placement = [read[name][0] for name in ("theta", "d", "a", "alpha")]
    return dh_link(form == "modified", joint, *placement, axis=(0, 0, sign), com=read["com"], **body)


@lru_cache(256)
def read_table(text: str) -> MechanismTable:
    if len(text) > LONGEST:
        raise InputError(f"a table may have {LONGEST} characters at most", code="mechanism_too_long", limit=LONGEST)
    form, *parts = text.split(";")
    if form not in FORMS or len(parts) <= len(SETTINGS):
        raise InputError("this is not a mechanism's table", code="bad_table")
    gravity_text, tip_text, *row_texts = parts
    if len(row_texts) > MOST_JOINTS:
        raise InputError(f"a table may have {MOST_JOINTS} joints at most", code="too_many_joints", limit=MOST_JOINTS)

    places = [_places(form, number, row) for number, row in enumerate(row_texts, 1)]
    rows = [_typed_row(form, row) for row in places]
    tip = Typed(Place(0, "tip", "" if form == "planar" else tip_text), "tip")
    gravity = Typed(Place(0, "gravity", gravity_text), "gravity")
    every = [*(typed for row in rows for typed in row.values()), tip, gravity]
    # Where a revolute joint's angle is written in its roll, pitch and yaw, it is never a parameter.
    angles = {
        f"theta{number}"
        for number, row in enumerate(places, 1)
        if "rpy" in row and row["joint"].text.endswith("R")
        if f"theta{number}" in spelled(row["rpy"].text).replace("_", "")
    }
    read_cells(every, angles)

    zero = cell("length", 0)
    links, ends = [], [(zero, zero, zero)]
    for row_places, row in zip(places, rows, strict=True):
        links.append(_link(form, row_places, row, ends[-1][0]))
        ends.append((row["length"].cells[0] if form == "planar" else zero, zero, zero))
    last = ends[-1] if form == "planar" else tip.cells
    uses = tuple((typed.kind, part) for typed in every for part in typed.cells)
    variables = tuple((typed.variable, typed.place.row - 1) for typed in every if typed.variable)
    description = Description(tuple(links), gravity.cells)
    table = MechanismTable(text, form, description, last, (*ends[1:-1], last), uses, variables)
    if len(table.names) > MOST_NAMES:
        raise InputError(f"a table may have {MOST_NAMES} names at most", code="too_many_names", limit=MOST_NAMES)
    return table
