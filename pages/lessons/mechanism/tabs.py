"""The mechanism's tabs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dynamics import crba
from dynamics.builder import equations as derivation_in_symbols
from dynamics.builder import links
from dynamics.builder.cells import Cell
from dynamics.builder.table import MechanismTable
from pages.kit.scripts import filled
from pages.lessons.mechanism.check import check
from pages.lessons.mechanism.controls import Params, angles_of, rows_of, table_of, turning
from pages.lessons.mechanism.equations import equations, formulas

SOURCE = (links, crba, derivation_in_symbols)
__all__ = ["SOURCE", "check", "equations", "formulas", "script"]


def _plain(cells: Cell | Sequence[Cell]) -> Any:
    """A plain number as a number, and anything else as the text that was typed."""
    if not isinstance(cells, Cell):
        return _plain(cells[0]) if len(cells) == 1 else [_plain(cell) for cell in cells]
    if cells.tree.kind == "number":
        return float(cells.tree.text)
    return 0 if cells.text == "0°" else cells.text


def _row(form: str, link: links.Link, turns: bool) -> dict[str, Any]:
    """The arguments of `dyn.link`, or a row for `dyn.from_dh`, without those that are zero."""
    axis = vars(link.joint)["axis"]
    row: dict[str, Any] = {"joint": "R" if turns else "P"}
    if form in ("planar", "spatial"):
        row |= {"axis": axis} | ({} if link.parent is None else {"parent": link.parent})
        cells: dict[str, Any] = {"at": link.at, "rpy": link.rpy}
    else:
        row |= {"axis": "-z"} if axis[2] < 0 else {}
        cells = dict(zip(("theta", "d", "a", "alpha"), link.dh, strict=True))
    cells |= {name: getattr(link, name) for name in ("mass", "com", "inertia", "damping", "stiffness", "rest")}
    cells |= {"rotor": link.rotor, "friction": link.friction} | ({"torque": link.torque} if link.torque else {})
    row |= {"position": _plain(link.position)} if link.position else {}
    return row | {name: _plain(cell) for name, cell in cells.items() if _plain(cell) not in (0, [0, 0, 0])}


def _arguments(table: MechanismTable, kind: str) -> list[list[Any]]:
    """For each call of `dyn.point_force`, `dyn.spring` or `dyn.pin`."""
    calls = []
    for each in (each for own, each in table.attached if own == kind):
        ends = [argument for point in each.points for argument in (point.link, _plain(point.place))]
        calls.append([*ends, _plain(each.sizes)] if kind == "force" else [*ends, *map(_plain, each.sizes)])
    return calls


def script(p: Params) -> str:
    table = table_of(p)
    description, turns = table.description, turning(table)
    q, qd, qdd = ([p[f"{stem}{row}"] for row in rows_of(p)] for stem in ("q", "qd", "qdd"))
    own = {
        "form": table.form,
        "rows": [_row(table.form, *each) for each in zip(description.links, turns, strict=True)],
        **{f"{kind}s": _arguments(table, kind) for kind in ("force", "spring", "pin")},
        "attached": bool(description.attachments),
        "gravity": _plain(description.gravity),
        "parameters": {name: p[name] for name in description.names},
    }
    return filled(__file__, "mechanism", own, q=np.where(angles_of(p), np.radians(q), q), qd=qd, qdd=qdd)
