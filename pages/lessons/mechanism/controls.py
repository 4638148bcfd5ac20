"""The controls: the table, and a slider for each of its names and each of its joints."""

from dataclasses import replace
from functools import lru_cache
from typing import cast

from dynamics import InputError
from dynamics.builder.columns import EXTRAS, FORMS, JOINTS, OPTIONAL
from dynamics.builder.shapes import SHAPES
from dynamics.builder.table import MOST_EXTRAS, MOST_JOINTS, MechanismTable, read_table
from dynamics.joints import Revolute
from dynamics.linear.vibration import freedoms
from pages.kit.controls import Control, Grid, Parameters, Slider, Toggle, choice, slider, toggle
from pages.kit.panels import SUBSCRIPTS
from pages.lessons.mechanism.names import GALLERY, Kind, in_order, name_slider, preset_of

MOST_IN_FRONT = 6
MOST_ANALYSED = 4  # coordinates, for equilibria and the regulator: more would take seconds to trace
TABLE = Grid(
    "table",
    FORMS,
    tuple(GALLERY),
    MOST_JOINTS,
    settings={"gravity": tuple(FORMS), "tip": ("spatial", "standard", "modified")},
    choices={"joint": JOINTS, "shape": SHAPES},
    wide=("at", "rpy", "com", "inertia", "torque", "position", "seat", "point", "other_point", "force", "start", "end"),
    not_copied=("turn", "parent", "torque", "position", "base", "seat"),
    reversible=("gravity",),
    optional=OPTIONAL,
    filled_by={"centre": "shape", "inertia": "shape"},
    extras=EXTRAS,
    most_extras=MOST_EXTRAS,
    restarts=True,
)


class Params(Parameters):
    """The table's own names, and its joints' values such as `p["q1"]`, come from `more_controls`."""

    table: str = cast(str, TABLE)
    motion: str = choice("release", "hold", "move", "state", "modes", main=True, only="clip")
    controller: str = choice("none", "lqr", main=True, when={"motion": ("release",)}, restarts=True)
    motors: bool = toggle(main=True, only="live", when={"controller": ("none",)})
    duration: float = slider(
        1, 20, 5, 0.5, "s", when={"motion": ("release", "move", "modes")}, only="clip", limits=(0.1, 60)
    )


# Keys that a link has a use for already
_TAKEN = {"table", "motion", "duration", "motors", "live", "lang", "t", "step", "preset", "show", "hide", "zoom", "tab"}
_TAKEN |= {"camera", "large", "challenge", "pin", "present", "experiment", "embed", "bare", "question", "controller"}


def table_of(p: Params) -> MechanismTable:
    return _checked_table(p.table)


@lru_cache(256)
def _checked_table(source: str) -> MechanismTable:
    table = read_table(source)
    for _, cell in table.uses:
        for name in cell.names:
            if name in _TAKEN or name.endswith("_goal"):
                raise cell.refusal(InputError(f"{name} cannot be a parameter's name", code="name_taken", name=name))
    return table


def turning(table: MechanismTable) -> list[bool]:
    """For each row, whether its joint is revolute."""
    return [isinstance(link.joint, Revolute) for link in table.description.links]


def rows_of(p: Params) -> list[int]:
    """The number of each coordinate's row."""
    return [i + 1 for i in table_of(p).description.coordinates]


def angles_of(p: Params) -> list[bool]:
    """For each coordinate, whether it is an angle."""
    turns = turning(table_of(p))
    return [turns[row - 1] for row in rows_of(p)]


@lru_cache(64)
def _freedoms(source: str) -> int:
    description = read_table(source).description
    if not description.loops:
        return len(description.coordinates)
    return freedoms(description.build(description.typical_values()))


def wish_of(p: Params) -> str:
    """One of the motions, or "lqr"."""
    return "lqr" if (p.motion, p.controller) == ("release", "lqr") else p.motion


def obstacle(p: Params) -> str:
    """Why this table cannot do what is wished, if it cannot. It is then released."""
    if wish_of(p) in ("modes", "lqr"):
        return "too_large" if len(rows_of(p)) > MOST_ANALYSED else "" if _freedoms(p.table) else "no_freedom"
    return "has_loops" if p.motion != "release" and table_of(p).description.loops else ""


def task_of(p: Params) -> str:
    return "release" if obstacle(p) else wish_of(p)


def most_equilibria(coordinates: int) -> int:
    return 4 if coordinates == 1 else 8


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


def _mode_sliders(p: Params) -> list[Control]:
    """A hyphen keeps a key apart from any name in a table."""
    count = _freedoms(p.table)
    which = Slider("equilibrium-n", 1, most_equilibria(len(rows_of(p))), 1, 1, whole=True, main=True)
    mode = Slider("mode-n", 1, count, 1, 1, whole=True, main=True)
    return [which, *([mode] if count > 1 else []), Slider("mode-size", 0.01, 0.5, 0.15, 0.01, "SI")]


def _regulator_controls(p: Params) -> list[Control]:
    """Hands on designs its regulator at the start, so each of these starts it again."""
    indices = {row: str(row).translate(SUBSCRIPTS) for row in rows_of(p)}
    controls: list[Control] = [Toggle(f"motor-{row}", True, main=True, restarts=True) for row in indices]
    for stem, symbol, default in (("q", "q", 10), ("qd", "q̇", 1)):
        weight = Slider("", 0.1, 100, default, 0.1, main=stem == "q", restarts=True)
        controls += [replace(weight, name=f"lqr-{stem}{row}", label=f"Q({symbol}{i})") for row, i in indices.items()]
    controls.append(Slider("lqr-r", 0.01, 10, 1, 0.01, main=True, label="R", restarts=True))
    controls.append(Slider("lqr-limit", 0.5, 200, 50, 0.5, "SI"))
    push = preset_of(p.table).get("push", 0.5)
    return [*controls, Slider("lqr-push", 0.05, 8, push, 0.05, "SI", main=True, only="live")]


def more_controls(p: Params) -> list[Control]:
    """The names are in front, unless a state is being typed. The joints' positions join them if there is room."""
    table, task, rows = table_of(p), task_of(p), rows_of(p)
    own = _mode_sliders(p) if task == "modes" else _regulator_controls(p) if task == "lqr" else []
    room = MOST_IN_FRONT - sum(control.main and isinstance(control, Slider) for control in own)
    names = in_order(table)
    shown = [] if task in ("state", "lqr") else names[:room]
    each = (room - len(shown)) // len(rows)
    in_front = ("q{}", "qd{}", "qdd{}")[:each] if task == "state" else () if own else ("q{}",)[:each]
    controls = [*own, *(name_slider(table, name, name in shown, restarts=task == "lqr") for name in names)]
    for row, turns in zip(rows, angles_of(p), strict=True):
        controls += _joint_sliders(row, turns, in_front)
    return controls
