"""The slider for each of a table's names. What a name stands for is read from where it is used."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from dynamics.builder.columns import ANGLES, COLUMNS
from dynamics.builder.table import MechanismTable
from dynamics.formulas.names import label
from dynamics.model import GRAVITY
from pages.kit.controls import Slider
from pages.kit.text import text_file


class Kind(NamedTuple):
    low: float
    high: float
    default: float
    step: float
    unit: str


_LENGTH = Kind(0.05, 2, 0.5, 0.01, "m")
_KINDS = {
    **dict.fromkeys(("mass", "rotor"), Kind(0.05, 5, 1, 0.05, "kg")),
    **dict.fromkeys(("inertia", "turning_rotor"), Kind(0, 0.5, 0.05, 0.005, "kg·m²")),
    **dict.fromkeys(("damping", "line_damping"), Kind(0, 5, 0.1, 0.01, "N·s/m")),
    **dict.fromkeys(("stiffness", "line_stiffness"), Kind(0, 100, 20, 0.5, "N/m")),
    "turning_damping": Kind(0, 2, 0.1, 0.01, "N·m·s/rad"),
    "turning_stiffness": Kind(0, 100, 20, 0.5, "N·m/rad"),
    "friction": Kind(0, 5, 0.5, 0.01, "N"),
    "turning_friction": Kind(0, 2, 0.1, 0.01, "N·m"),
    **dict.fromkeys(("torque", "force"), Kind(-10, 10, 1, 0.05, "N")),
    "turning_torque": Kind(-10, 10, 1, 0.05, "N·m"),
    "gravity": Kind(0, 25, GRAVITY, 0.01, "m/s²"),
    **dict.fromkeys((*ANGLES, "turning_position"), Kind(-3.14, 3.14, 0.5, 0.01, "rad")),
}
# For a name in a law: what follows it, and the kind of name that this shows it to be. A gain has no unit of its own.
_IN_A_LAW = {
    r"[\s*]*t\b(?!\s*\^)": Kind(0, 20, 2, 0.05, "rad/s"),
    r"[\s*]*(?:qd\d|\([^()]*(?:\([^()]*\)[^()]*)?qd\d)": Kind(0, 50, 2, 0.1, "SI"),
    r"[\s*]*(?:q\d|\([^()]*(?:\([^()]*\)[^()]*)?q\d)": Kind(0, 200, 20, 0.5, "SI"),
}
GALLERY = {each["values"]["table"]: each for each in text_file("mechanism", "en")["presets"]}


def _cells(source: str) -> set[tuple[int, int, str]]:
    rows = [row.replace(" ", "").split("|") for row in source.split(";")]
    return {(i, j, text) for i, row in enumerate(rows) for j, text in enumerate(row) if text}


@lru_cache(256)
def preset_of(source: str) -> dict[str, Any]:
    """The gallery's table that this one is, or was made from by a few edits. Its ranges and its push still apply."""
    own = _cells(source)
    likeness = {other: len(own & _cells(other)) / len(own | _cells(other)) for other in GALLERY}
    nearest = max(GALLERY, key=likeness.__getitem__)
    return GALLERY[nearest] if likeness[nearest] > 0.5 else {}


def _kind_in_law(name: str, column: str, text: str) -> Kind:
    pushes = "position" not in column
    for i, (following, kind) in enumerate(_IN_A_LAW.items()):
        if (pushes or i == 0) and re.search(rf"\b{name}{following}", text):
            is_angle = column == "turning_position" or re.search(rf"(?:sin|cos)\s*\(\s*{name}{following}", text)
            return kind if is_angle else kind._replace(unit="SI")
    if re.search(rf"(?:sin|cos)\s*(?:\(\s*{name}\s*\)|{name}\b)", text):
        return _KINDS["turn"]
    is_whole_size = re.fullmatch(rf"-?\s*{name}(?:[\s*]*(?:sin|cos)\s*(?:\([^()]*\)|\w+))?(?:\s*[-+].*)?", text)
    kind = _KINDS.get(column, _LENGTH) if pushes or is_whole_size else _LENGTH
    return kind if is_whole_size else kind._replace(unit="SI")


def _kind_of(table: MechanismTable, name: str) -> Kind:
    """That of the first column in which the name stands alone. Elsewhere its unit is not known."""
    uses = [(column, cell) for column, cell in table.uses if name in cell.names]
    constant = [(column, cell) for column, cell in uses if not COLUMNS[column].is_law]
    if not constant:
        kinds = [_kind_in_law(name, column, cell.text) for column, cell in uses]
        return next((kind for kind in kinds if kind.unit != "SI"), kinds[0])
    alone = [column for column, cell in constant if cell.text.lstrip("-") == name]
    scaled = [column for column, cell in constant if cell.names == (name,) and column != "inertia"]
    kind = _KINDS.get([*alone, *scaled, "length"][0], _LENGTH)
    return kind if alone or scaled else kind._replace(unit="SI")


def in_order(table: MechanismTable) -> list[str]:
    """Those that only drive the mechanism come first."""
    constant = {name for column, cell in table.uses if not COLUMNS[column].is_law for name in cell.names}
    return sorted(table.names, key=lambda name: name in constant)


def name_slider(table: MechanismTable, name: str, main: bool, restarts: bool) -> Slider:
    """A table of the gallery may give the range and the step that suit its problem."""
    kind = _kind_of(table, name)
    low, high, step = map(float, preset_of(table.source).get("ranges", {}).get(name, (kind.low, kind.high, kind.step)))
    options: dict[str, Any] = {"main": main, "label": label(name), "limits": (-1e6, 1e6), "restarts": restarts}
    return Slider(name, low, high, kind.default, step, kind.unit, **options)
