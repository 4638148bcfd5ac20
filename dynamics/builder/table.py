"""A mechanism as the table of a page, which a link carries as one line of text.

    form ; gravity ; tip ; row ; row ; …

A row's cells are parted by |, and a vector's entries by commas. An empty cell is zero. The bodies' rows come first, and
then any forces, springs and pins. `columns` has each kind's cells, and `reading` says what may be written in them.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from dynamics.builder import notation, units
from dynamics.builder.attachments import Attachment, Force, PinBetween, Point, pin, point_force, spring
from dynamics.builder.cells import Cell, Place, cell, cells, check_count, spelled
from dynamics.builder.columns import COLUMNS, EXTRAS, FORMS, JOINTS, SETTINGS, WHEN_TURNING
from dynamics.builder.links import Description, Link, dh_link, link
from dynamics.builder.reading import Typed, blaming, read_cells
from dynamics.builder.shapes import SHAPES, SIZED, BodyShape, derived, factor, moments
from dynamics.errors import InputError
from dynamics.model import WORLD

MOST_JOINTS = 8
MOST_EXTRAS = 8
MOST_PINS = 3
MOST_NAMES = 120
LONGEST = 3000  # characters
_ZERO = cell("length", 0)


@dataclass(frozen=True)
class MechanismTable:
    source: str  # the line of text
    form: str
    description: Description
    tip: tuple[Cell, ...]  # in the last link's frame
    ends: tuple[tuple[Cell, ...], ...]  # each link's far end, in its frame
    uses: tuple[tuple[str, Cell], ...]  # each cell with its key of `COLUMNS`
    variables: tuple[tuple[str, int], ...]  # the joints' variables that are written out, such as d3, with their index
    shapes: tuple[BodyShape, ...]
    attached: tuple[tuple[str, Attachment], ...]  # each row after the bodies', with its kind
    in_radians: tuple[str, ...]  # the angles whose plain numbers were read as radians

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for _, part in self.uses for name in part.names))


def _places(columns: tuple[str, ...], number: int, row: str) -> dict[str, Place]:
    texts = row.split("|")
    if len(texts) > len(columns):
        raise InputError("this is not a mechanism's table", code="bad_table")
    texts += [""] * (len(columns) - len(texts))
    return {column: Place(number, column, text) for column, text in zip(columns, texts, strict=True)}


def _body_places(form: str, number: int, row: str) -> dict[str, Place]:
    places = _places(FORMS[form], number, row)
    joint = places["joint"]
    if joint.text not in JOINTS:
        raise joint.refusal(InputError("a joint is R or P", code="bad_joint", joint=joint.text[:20]))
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


def _is_typed(typed: Typed) -> bool:
    return bool(typed.place.text.strip())


def _in_space(form: str, typed: Typed) -> tuple[Cell, ...]:
    """A planar table may leave out a vector's z."""
    if form != "planar":
        with blaming(typed.place):
            check_count(typed.place.column, len(typed.cells), (3,))
    return (*typed.cells, _ZERO)[:3]


def _shape_axis(form: str, kind: str, places: dict[str, Place], row: dict[str, Typed]) -> int:
    """Unless it is given, a rod points to its centre of mass, and a disc or a hoop turns about its own axis."""
    if form == "planar":
        return 0 if kind == "rod" else 2
    if places["along"].text.strip():
        direction = _axis(places["along"])
    elif kind == "rod":
        direction = np.array([bool(part.names or part.value({})) for part in row["com"].cells], float)
    else:
        direction = _axis(places["axis"]) if form == "spatial" else np.eye(3)[2]
    if kind in ("rod", "disc", "hoop") and np.count_nonzero(direction) != 1:
        raise places["along"].refusal(InputError("give the shape's axis as x, y or z", code="shape_axis"))
    return int(np.abs(direction).argmax())


def _shape(form: str, places: dict[str, Place], row: dict[str, Typed]) -> BodyShape:
    kind = places["shape"].text
    if kind not in SHAPES:
        raise places["shape"].refusal(InputError("there is no such shape", code="no_such_shape"))
    if kind not in SIZED:
        return BodyShape(kind)
    given = row["length"] if (form, kind) == ("planar", "rod") and not _is_typed(row["size"]) else row["size"]
    with blaming(row["size"].place):
        if not _is_typed(given):
            raise InputError("the shape needs a size", code="shape_size")
        counts = (1,) if kind != "block" else (1, 2, 3) if form == "planar" else (1, 3)
        check_count("size", len(given.cells), counts)
    size = (3 * given.cells)[:3] if kind == "block" else given.cells
    return BodyShape(kind, size, _shape_axis(form, kind, places, row))


def _link(form: str, places: dict[str, Place], row: dict[str, Typed], shape: BodyShape, reaches: list[Cell]) -> Link:
    """`reaches` are the lengths of the planar links before this one, with the ground's first."""
    joint = places["joint"].text.lstrip("-")
    sign = -1 if places["joint"].text.startswith("-") or any(typed.sign < 0 for typed in row.values()) else 1
    read = {column: typed.cells for column, typed in row.items()}
    body: dict[str, Any] = {name: read[name][0] for name in ("mass", "damping", "stiffness", "rest")}
    body |= {name: read[name][0] for name in ("torque", "position", "rotor", "friction") if _is_typed(row[name])}
    body["inertia"] = read["inertia"]
    if shape.size and not _is_typed(row["inertia"]):
        body["inertia"] = moments(shape, body["mass"])[2 if form == "planar" else 0 :]
    if form == "planar":
        (length,), (centre,) = read["length"], read["centre"]
        if shape.kind and not _is_typed(row["centre"]):
            centre = derived(f"{factor(length)}/2", length) if shape.kind == "rod" else length
        parent = _parent(places["base"])
        reach = reaches[-1 if parent is None else parent + 1]
        at = _in_space(form, row["seat"]) if _is_typed(row["seat"]) else (reach, 0, 0)
        axis = (0, 0, sign) if joint == "R" else (sign, 0, 0)
        return link(joint, axis, at, (0, 0, *read["turn"]), com=(centre, 0, 0), parent=parent, **body)
    if form == "spatial":
        axis = sign * _axis(places["axis"])
        return link(joint, axis, read["at"], read["rpy"], com=read["com"], parent=_parent(places["parent"]), **body)
    placement = [read[name][0] for name in ("theta", "d", "a", "alpha")]
    return dh_link(form == "modified", joint, *placement, axis=(0, 0, sign), com=read["com"], **body)


def _body_index(place: Place, count: int) -> int:
    """Rows count from 1. The ground is 0, or an empty cell."""
    text = place.text.strip() or "0"
    if text not in map(str, range(count + 1)):
        raise place.refusal(InputError("a body is a row's number, or 0", code="bad_body_row", count=count))
    return int(text) - 1


def _attachment(form: str, kind: str, places: dict[str, Place], row: dict[str, Typed], count: int) -> Attachment:
    if kind == "ground":
        return Attachment(tuple(Point(WORLD, _in_space(form, row[end])) for end in ("start", "end")))
    first = (_body_index(places["body"], count), _in_space(form, row["point"]))
    if kind == "force":
        force = _in_space(form, row["force"])
        with blaming(places["body"]):
            return point_force(*first, force)
    second = (_body_index(places["other"], count), _in_space(form, row["other_point"]))
    if kind == "cord":
        return Attachment((Point(*first), Point(*second)))
    with blaming(places["other"]):
        if kind == "pin":
            return pin(*first, *second)
        return spring(*first, *second, *(row[column].cells[0] for column in EXTRAS[kind][4:]))


def _rows_of(text: str) -> tuple[str, list[str], list[str], list[str]]:
    """The form, and the texts of the settings, of the bodies' rows, and of the rows after them."""
    if len(text) > LONGEST:
        raise InputError(f"a table may have {LONGEST} characters at most", code="mechanism_too_long", limit=LONGEST)
    form, *parts = text.split(";")
    settings, rows = parts[: len(SETTINGS)], parts[len(SETTINGS) :]
    kinds = [row.split("|")[0] for row in rows]
    count = sum(kind not in EXTRAS for kind in kinds)
    if form not in FORMS or not count or not all(kind in EXTRAS for kind in kinds[count:]):
        raise InputError("this is not a mechanism's table", code="bad_table")
    if count > MOST_JOINTS:
        raise InputError(f"a table may have {MOST_JOINTS} joints at most", code="too_many_joints", limit=MOST_JOINTS)
    if len(rows) - count > MOST_EXTRAS or kinds.count("pin") > MOST_PINS:
        message = f"{MOST_EXTRAS} rows may follow the bodies at most, and {MOST_PINS} of them may be pins"
        raise InputError(message, code="too_many_extras", limit=MOST_EXTRAS, pins=MOST_PINS)
    return form, settings, rows[:count], rows[count:]


@lru_cache(256)
def read_table(text: str) -> MechanismTable:
    form, (gravity_text, tip_text), row_texts, extra_texts = _rows_of(text)
    count = len(row_texts)
    places = [_body_places(form, number, row) for number, row in enumerate(row_texts, 1)]
    rows = [_typed_row(form, row) for row in places]
    kinds = [row.split("|")[0] for row in extra_texts]
    extra_places = [_places(("kind", *EXTRAS[kinds[i]]), count + 1 + i, row) for i, row in enumerate(extra_texts)]
    extras = [{name: Typed(place, name) for name, place in row.items() if name in COLUMNS} for row in extra_places]
    tip = Typed(Place(0, "tip", "" if form == "planar" else tip_text), "tip")
    gravity = Typed(Place(0, "gravity", gravity_text), "gravity")
    every = [*(typed for row in (*rows, *extras) for typed in row.values()), tip, gravity]
    turning = [number for number, row in enumerate(places, 1) if row["joint"].text.endswith("R")]
    # Where a revolute joint's angle is written in its roll, pitch and yaw, it is never a parameter.
    angles = {
        f"theta{number}"
        for number in turning
        if form == "spatial" and f"theta{number}" in spelled(places[number - 1]["rpy"].text).replace("_", "")
    }
    read_cells(every, angles, turning)

    reaches = [_ZERO, *(row["length"].cells[0] if form == "planar" else _ZERO for row in rows)]
    shapes = [_shape(form, *each) for each in zip(places, rows, strict=True)]
    links = [_link(form, places[i], rows[i], shapes[i], reaches[: i + 1]) for i in range(count)]
    attached = [_attachment(form, *each, count) for each in zip(kinds, extra_places, extras, strict=True)]
    forces = tuple(each for each in attached if isinstance(each, Force))
    loops = tuple(each for each in attached if isinstance(each, PinBetween))
    ends = [(reach, _ZERO, _ZERO) for reach in reaches[1:]]
    last = ends[-1] if form == "planar" else tip.cells
    table = MechanismTable(
        source=text,
        form=form,
        description=Description(tuple(links), gravity.cells, forces, loops),
        tip=last,
        ends=(*ends[:-1], last),
        uses=tuple((typed.kind, part) for typed in every for part in typed.cells),
        variables=tuple((typed.variable, typed.place.row - 1) for typed in every if typed.variable),
        shapes=tuple(shapes),
        attached=tuple(zip(kinds, attached, strict=True)),
        in_radians=tuple(typed.place.text.strip() for typed in every if typed.in_radians),
    )
    if len(table.names) > MOST_NAMES:
        raise InputError(f"a table may have {MOST_NAMES} names at most", code="too_many_names", limit=MOST_NAMES)
    if not table.description.coordinates:
        raise places[-1]["position"].refusal(InputError("no joint is left free", code="no_coordinates"))
    return table
