"""Which units may follow a number in a table? Those of its column's quantity. Any other is refused by name."""

import math
import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from dynamics.errors import InputError
from dynamics.formulas.expression import evaluate, parse
from dynamics.formulas.tokens import NUMBER


class Quantity(NamedTuple):
    powers: tuple[int, int, int]  # of mass, length and time
    units: Mapping[str, float]  # the size of each, written without spaces, dots or ^. The table's own comes first.


def _sizes(*units: tuple[str, float]) -> dict[str, float]:
    return {spelling: size for spellings, size in units for spelling in spellings.split()}


_DEGREES = 180 / math.pi
ANGLE = Quantity(
    (0, 0, 0), _sizes(("deg Deg DEG degs degree degrees 度", 1), ("rad rads radian radians 弧度", _DEGREES))
)
LENGTH = Quantity(
    (0, 1, 0),
    _sizes(
        ("m meter meters metre metres 米", 1),
        ("cm 厘米", 0.01),
        ("mm MM 毫米", 1e-3),
        ("km", 1e3),
        ("in inch inches", 0.0254),
        ("ft", 0.3048),
    ),
)
MASS = Quantity((1, 0, 0), _sizes(("kg kgs Kg KG 千克 公斤", 1), ("g gram grams 克", 1e-3), ("lb lbs", 0.45359237)))
INERTIA = Quantity((1, 2, 0), _sizes(("kgm2", 1), ("kgcm2", 1e-4), ("kgmm2", 1e-6), ("gcm2", 1e-7), ("gmm2", 1e-9)))
ACCELERATION = Quantity((0, 1, -2), _sizes(("m/s2 ms-2 N/kg", 1), ("mm/s2", 1e-3), ("ft/s2", 0.3048)))
DAMPING = Quantity((1, 0, -1), _sizes(("Ns/m kg/s", 1), ("Ns/mm kNs/m", 1e3)))
STIFFNESS = Quantity((1, 0, -2), _sizes(("N/m", 1), ("N/cm", 100), ("N/mm kN/m", 1e3)))
TURNING_DAMPING = Quantity((1, 2, -1), _sizes(("Nms/rad Nms", 1), ("Nms/deg", _DEGREES)))
TURNING_STIFFNESS = Quantity((1, 2, -2), _sizes(("Nm/rad Nm", 1), ("Nm/deg Nm/°", _DEGREES)))
FORCE = Quantity((1, 1, -2), _sizes(("N 牛", 1), ("kN", 1e3)))
TORQUE = Quantity((1, 2, -2), _sizes(("Nm", 1), ("Nmm", 1e-3)))

_WORDS = {word for each in (ANGLE, LENGTH, MASS, INERTIA) for word in each.units if len(word) > 1 and word.isascii()}
_COMPOUND = {"m/s", *ACCELERATION.units, *DAMPING.units, *STIFFNESS.units, *TURNING_DAMPING.units, "Nm/rad"}
_WORDS |= {"kgm", "Nm", "Nmm", "Ns", "Nms", "kN", "rpm", "mum", "oz"}
_AMOUNT = rf"(?:(?:{NUMBER.pattern}[\s*]*)?pi\b|{NUMBER.pattern})(?:\s*/\s*{NUMBER.pattern})?"
_UNIT = r"[^\W\d_](?:\^\(-?\d\)|\^-|[^-+()])*"
_TERM_WITH_UNIT = re.compile(
    rf"(?:^|(?<=[-+(]))(?<!\d[eE][-+])\s*(?P<amount>{_AMOUNT})\s*(?P<times>\*?)\s*(?P<unit>{_UNIT})(?=$|[-+)])"
)
_WORD_AFTER_A_FACTOR = re.compile(r"(?:[\w)]\s+|\)|(?<![\w.])[\d.]+\*?)(?=([A-Za-z]\w*))")


def squeezed(unit: str) -> str:
    """kg*m^(2) becomes kgm2."""
    return re.sub(r"[\s*.^(){}]", "", unit)


def is_unit(word: str) -> bool:
    return word in _WORDS


def wrong_unit(unit: str) -> InputError:
    return InputError(f"the unit {unit} cannot stand here", code="unit_misplaced", unit=unit)


def in_si(text: str, quantity: Quantity, names: Mapping[str, Collection[Quantity]]) -> str:
    """Each term that is a number with a unit, as a plain number. An angle keeps its degree sign.

    `names` are the words that fill a cell on their own, with the quantities of those cells. So "2 m" is two metres,
    unless the table has a length called m.

    >>> in_si("l - 425mm", LENGTH, {}), in_si("pi/2 rad", ANGLE, {}), in_si("2 m", MASS, {})
    ('l -0.425', '90°', '2 m')
    """

    def converted(term: re.Match[str]) -> str:
        unit = squeezed(term["unit"])
        is_a_name = quantity in names.get(unit, ()) or (term["times"] and len(unit) == 1)
        of = ANGLE if unit in ANGLE.units and unit not in names else quantity  # as in l cos(30 deg)
        if unit not in of.units and unit in _COMPOUND and not set(re.findall(r"\w+", term["unit"])) <= set(names):
            raise wrong_unit(term["unit"].strip())
        if is_a_name or unit not in of.units:
            return term[0]
        number = float(evaluate(parse(term["amount"]), {})) * of.units[unit]
        return f"{number:.15g}" + ("°" if of is ANGLE else "")

    text = _TERM_WITH_UNIT.sub(converted, text)
    for word in _WORD_AFTER_A_FACTOR.findall(text):
        if word in _WORDS and word not in names:
            raise wrong_unit(word)
    return text
