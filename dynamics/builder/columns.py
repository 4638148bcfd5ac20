"""The kinds of table, their columns, and what each column holds."""

from typing import NamedTuple

from dynamics.builder import units
from dynamics.builder.units import Quantity

JOINTS = ("R", "P", "-R", "-P")  # a minus reverses the axis
SETTINGS = ("gravity", "tip")  # the cells that belong to no row

_BODY = ("mass", "com", "inertia", "damping", "stiffness", "rest")
_PLANAR_BODY = ("mass", "centre", "inertia", "damping", "stiffness", "rest")
_MORE = ("torque", "position", "shape", "size", "rotor", "friction")
FORMS = {
    "planar": ("joint", "turn", "length", *_PLANAR_BODY, *_MORE, "base", "seat"),
    "spatial": ("joint", "axis", "at", "rpy", *_BODY, "parent", *_MORE, "along"),
    "standard": ("joint", "theta", "d", "a", "alpha", *_BODY, *_MORE, "along"),
    "modified": ("joint", "alpha", "a", "theta", "d", *_BODY, *_MORE, "along"),
}
# The columns that a table shows only when they are asked for, in groups.
OPTIONAL = {
    "torque": ("torque",),
    "position": ("position",),
    "shape": ("shape", "size", "along"),
    "branch": ("base", "seat"),
    "motor": ("rotor", "friction"),
}
# The rows that may follow the bodies'. Each begins with its kind. The ground and a cord are only drawn.
_BETWEEN = ("body", "point", "other", "other_point")
EXTRAS = {
    "force": ("body", "point", "force"),
    "spring": (*_BETWEEN, "line_stiffness", "free_length", "line_damping"),
    "pin": _BETWEEN,
    "ground": ("start", "end"),
    "cord": _BETWEEN,
}


class Column(NamedTuple):
    quantity: Quantity
    counts: tuple[int, ...] = (1,)  # how many entries a cell may have
    is_law: bool = False  # whether it may use the time and the joints' variables


COLUMNS = {
    **dict.fromkeys(("turn", "theta", "alpha"), Column(units.ANGLE)),
    **dict.fromkeys(("length", "centre", "d", "a", "rest"), Column(units.LENGTH)),
    **dict.fromkeys(("at", "com", "tip"), Column(units.LENGTH, (3,))),
    "rpy": Column(units.ANGLE, (3,)),
    "mass": Column(units.MASS),
    "inertia": Column(units.INERTIA, (1, 3, 9)),
    "damping": Column(units.DAMPING),
    "stiffness": Column(units.STIFFNESS),
    "turning_damping": Column(units.TURNING_DAMPING),
    "turning_stiffness": Column(units.TURNING_STIFFNESS),
    "gravity": Column(units.ACCELERATION, (3,)),
    "torque": Column(units.FORCE, is_law=True),
    "turning_torque": Column(units.TORQUE, is_law=True),
    "position": Column(units.LENGTH, is_law=True),
    "turning_position": Column(units.ANGLE, is_law=True),
    "force": Column(units.FORCE, (3, 2), is_law=True),
    "rotor": Column(units.MASS),
    "turning_rotor": Column(units.INERTIA),
    "friction": Column(units.FORCE),
    "turning_friction": Column(units.TORQUE),
    "size": Column(units.LENGTH, (1, 2, 3)),
    **dict.fromkeys(("seat", "point", "other_point", "start", "end"), Column(units.LENGTH, (3, 2))),
    "line_stiffness": Column(units.STIFFNESS),
    "free_length": Column(units.LENGTH),
    "line_damping": Column(units.DAMPING),
}
ANGLES = tuple(name for name, column in COLUMNS.items() if column.quantity is units.ANGLE and not column.is_law)
# A revolute joint's cells have other units, so they are read as these columns.
WHEN_TURNING = {"rest": "turn"} | {name.removeprefix("turning_"): name for name in COLUMNS if "turning_" in name}
