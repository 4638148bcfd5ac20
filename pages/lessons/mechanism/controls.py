"""The controls: the table, and a slider for each of its names and each of its joints."""

from typing import NamedTuple, cast

from dynamics import InputError
from dynamics.builder.columns import ANGLES, FORMS, JOINTS
from dynamics.builder.table import MOST_JOINTS, MechanismTable, read_table
from dynamics.formulas.names import label
from dynamics.joints import Revolute
from dynamics.model import GRAVITY
from pages.kit.controls import Control, Grid, Parameters, Slider, choice, slider, toggle
from pages.kit.panels import SUBSCRIPTS
from pages.kit.text import text_file

MOST_IN_FRONT = 6
_GALLERY = [preset["values"]["table"] for preset in text_file("mechanism", "en")["presets"]]
TABLE = Grid(
    "table",
    FORMS,
    tuple(_GALLERY),
    MOST_JOINTS,
    settings={"gravity": tuple(FORMS), "tip": ("spatial", "standard", "modified")},
    choices={"joint": JOINTS},
    wide=("at", "rpy", "com", "inertia"),
    not_copied=("turn", "parent"),
    reversible=("gravity",),
    restarts=True,
)


class Params(Parameters):
    """The table's own names, and its joints' values such as `p["q1"]`, come from `more_controls`."""

    table: str = cast(str, TABLE)
    motion: str = choice("release", "hold", "move", "state", main=True, only="clip")
    motors: bool = toggle(main=True, only="live")
    duration: float = slider(1, 20, 5, 0.5, "s", when={"motion": ("release", "move")}, only="clip", limits=(0.1, 60))


# Keys that a link has a use for already
_TAKEN = {"table", "motion", "duration", "motors", "live", "lang", "t", "step", "preset", "show", "hide", "zoom", "tab"}
_TAKEN |= {"camera", "large", "challenge", "pin", "present", "experiment", "embed", "bare", "question"}


class Kind(NamedTuple):
    low: float
    high: float
    default: float
    step: float
    unit: str


_LENGTH = Kind(0.05, 2, 0.5, 0.01, "m")
_KINDS = {
    "mass": Kind(0.05, 5, 1, 0.05, "kg"),
    "inertia": Kind(0, 0.5, 0.05, 0.005, "kg·m²"),
    "damping": Kind(0, 5, 0.1, 0.01, "N·s/m"),
    "stiffness": Kind(0, 100, 20, 0.5, "N/m"),
    "turning_damping": Kind(0, 2, 0.1, 0.01, "N·m·s/rad"),
    "turning_stiffness": Kind(0, 100, 20, 0.5, "N·m/rad"),
    "gravity": Kind(0, 25, GRAVITY, 0.01, "m/s²"),
    **dict.fromkeys(ANGLES, Kind(-3.14, 3.14, 0.5, 0.01, "rad")),
}


def table_of(p: Params) -> MechanismTable:
    table = read_table(p.table)
    for _, cell in table.uses:
        for name in cell.names:
            if name in _TAKEN or name.endswith("_goal"):
                raise cell.refusal(InputError(f"{name} cannot be a parameter's name", code="name_taken", name=name))
    return table


def turning(table: MechanismTable) -> list[bool]:
    """For each joint, whether it is revolute."""
    return [isinstance(link.joint, Revolute) for link in table.description.links]


def _name_slider(table: MechanismTable, name: str, main: bool) -> Slider:
    """A name is of the kind of the first column in which it stands alone. Elsewhere its unit is not known."""
    uses = [(column, cell) for column, cell in table.uses if name in cell.names]
    alone = [column for column, cell in uses if cell.text.lstrip("-") == name]
    scaled = [column for column, cell in uses if cell.names == (name,) and column != "inertia"]
    *numbers, unit = _KINDS.get([*alone, *scaled, "length"][0], _LENGTH)
    low, high, default, step = map(float, numbers)
    return Slider(
        name,
        low,
        high,
        default,
        step,
        unit if alone or scaled else "SI",
        main=main,
        label=label(name),
        limits=(-1e6, 1e6),
    )


def _joint_sliders(number: int, turns: bool, in_front: tuple[str, ...]) -> list[Control]:
    index = str(number).translate(SUBSCRIPTS)
    unit = "rad" if turns else "m"
    position = Kind(-180, 180, 30, 1, "°") if turns else Kind(-1, 2, 0.5, 0.01, "m")
    sliders = [
        ("q{}", "q{}", position, ()),
        ("q{}_goal", "q{} →", position._replace(default=100 if turns else 1), ("move",)),
        ("qd{}", "q̇{}", Kind(-8, 8, 0, 0.05, f"{unit}/s"), ("release", "state")),
        ("qdd{}", "q̈{}", Kind(-20, 20, 0, 0.1, f"{unit}/s²"), ("state",)),
    ]
    return [
        Slider(
            name.format(number),
            *kind,
            main=name in in_front,
            label=caption.format(index),
            when={"motion": motions} if motions else {},
            only="clip" if name in ("q{}_goal", "qdd{}") else "",
            restarts=True,
            limits=(-1000, 1000),
        )
        for name, caption, kind, motions in sliders
    ]


def more_controls(p: Params) -> list[Control]:
    """The names are in front, unless a state is being typed. The joints' positions join them if there is room."""
    table = table_of(p)
    joints = turning(table)
    typing_a_state = p.motion == "state"
    names = [] if typing_a_state else table.names[:MOST_IN_FRONT]
    each = (MOST_IN_FRONT - len(names)) // len(joints)
    in_front = ("q{}", "qd{}", "qdd{}")[:each] if typing_a_state else ("q{}",)[:each]
    controls: list[Control] = [_name_slider(table, name, name in names) for name in table.names]
    for number, turns in enumerate(joints, 1):
        controls += _joint_sliders(number, turns, in_front)
    return controls
