"""The kinds of table, their columns, and what each column holds."""

from typing import NamedTuple

from dynamics.builder import units
from dynamics.builder.units import Quantity

JOINTS = ("R", "P", "-R", "-P")  # a minus reverses the axis
SETTINGS = ("gravity", "tip")  # the cells that belong to no row

_BODY = ("mass", "com", "inertia", "damping", "stiffness", "rest")
FORMS = {
    "planar": ("joint", "turn", "length", "mass", "centre", "inertia", "damping", "stiffness", "rest"),
    "spatial": ("joint", "axis", "at", "rpy", *_BODY, "parent"),
    "standard": ("joint", "theta", "d", "a", "alpha", *_BODY),
    "modified": ("joint", "alpha", "a", "theta", "d", *_BODY),
}


class Column(NamedTuple):
    quantity: Quantity
    counts: tuple[int, ...] = (1,)  # how many entries a cell may have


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
}
ANGLES = tuple(name for name, column in COLUMNS.items() if column.quantity is units.ANGLE)
# A revolute joint's cells have other units, so they are read as these columns.
WHEN_TURNING = {"rest": "turn", "damping": "turning_damping", "stiffness": "turning_stiffness"}
