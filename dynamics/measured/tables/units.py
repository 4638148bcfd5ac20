"""Units as people write them in column headings."""

import re
import unicodedata
from math import pi

from dynamics.errors import InputError

Unit = str | float  # a name, a multiple such as "0.01 deg" or "1/4096 rev", or the factor that turns a number into SI

# For each quantity, its units and their sizes in SI. The SI unit comes first.
UNITS: dict[str, dict[str, float]] = {
    "time": {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60},
    "length": {"m": 1, "cm": 0.01, "mm": 1e-3, "ft": 0.3048, "in": 0.0254},
    "speed": {"m/s": 1, "cm/s": 0.01, "mm/s": 1e-3, "km/h": 1 / 3.6, "ft/s": 0.3048, "mph": 0.44704},
    "acceleration": {"m/s^2": 1, "cm/s^2": 0.01, "g": 9.80665},
    "angle": {"rad": 1, "deg": pi / 180, "rev": 2 * pi},
    "rate": {"rad/s": 1, "deg/s": pi / 180, "rpm": pi / 30},
    "torque": {"N*m": 1, "mN*m": 1e-3, "N*cm": 0.01, "kgf*cm": 0.0980665, "oz*in": 0.00706155},
    "force": {"N": 1},
}
_WORDS = {
    "s": "sec secs second seconds 秒",
    "ms": "msec millis millisecond milliseconds 毫秒",
    "us": "μs usec micros microseconds 微秒",
    "ns": "nsec nanoseconds 纳秒",
    "min": "minutes 分钟",
    "m": "meter meters metre metres 米",
    "cm": "centimeters centimetres 厘米",
    "mm": "millimeters millimetres 毫米",
    "ft": "feet",
    "in": "inch inches",
    "m/s": "mps m_s ms^-1",
    "m/s^2": "m/s2 m/s/s mps2 m_s2 ms^-2",
    "cm/s^2": "cm/s2",
    "rad": "radian radians 弧度",
    "deg": "° degree degrees 度",
    "rad/s": "rad_s radps rads^-1",
    "deg/s": "deg_s dps",
    "N*m": "nm n.m n-m n_m 牛米 牛*米",
    "mN*m": "mnm n*mm nmm n.mm n-mm",
    "N*cm": "ncm",
    "kgf*cm": "kgfcm kgf.cm kgf-cm kg*cm kgcm kg.cm kg-cm",  # as a servo's data sheet has it
    "oz*in": "ozin oz.in oz-in ozf*in",
}
_SPELLINGS = {unit.lower(): unit for units in UNITS.values() for unit in units}
_SPELLINGS |= {word: unit for unit, words in _WORDS.items() for word in words.split()}
_BRACKETED = re.compile(r"(.*?)[\s_]*[(\[【]([^()\[\]【】]*[^()\[\]【】\d\s][^()\[\]【】]*)[)\]】]")
_MULTIPLE = re.compile(r"\s*(\d*\.?\d+(?:e[+-]?\d+)?)?(?:/([1-9]\d*))?(.*)", re.DOTALL)
_LONGEST_HEADING = 120


def known_unit(written: str) -> str:
    """The unit's spelling in `UNITS`, or "" if it is not there.

    >>> known_unit("°/s"), known_unit("毫秒"), known_unit("furlong")
    ('deg/s', 'ms', '')
    """
    word = re.sub(r"[\s()\[\]]", "", unicodedata.normalize("NFKC", written.replace("º", "°")).lower())
    word = re.sub("[·⋅]", "*", word)
    word = "/".join(_SPELLINGS.get(part, part).lower() for part in word.split("/"))
    return _SPELLINGS.get(word, "")


def split_heading(heading: str) -> tuple[str, str]:
    """A heading's name and unit. A bracketed unit that is not known is kept as written.

    >>> split_heading("Gyroscope x (rad/s)"), split_heading("time_ms"), split_heading("q[0]")
    (('Gyroscope x', 'rad/s'), ('time', 'ms'), ('q[0]', ''))
    """
    heading = " ".join(unicodedata.normalize("NFKC", heading[:_LONGEST_HEADING].replace("º", "°")).split())
    if (match := _BRACKETED.fullmatch(heading)) and match[1]:
        return match[1], known_unit(match[2]) or match[2].strip()
    for mark in re.finditer(r"\s+in\s+|[_/\s]+|(?=°)", heading):
        unit = known_unit(heading[mark.end() :])
        if mark.start() and unit and (mark[0].strip() == "/" or unit not in ("N", "in", "min")):
            return heading[: mark.start()].rstrip(" ,"), unit
    return heading, ""


def quantity_of(unit: str) -> str:
    """What a unit measures, or "" if it is not known."""
    return next((quantity for quantity, units in UNITS.items() if known_unit(unit) in units), "")


def in_si(unit: Unit, quantity: str) -> float:
    """The size in SI of one `unit` of this quantity.

    >>> in_si("cm", "length"), in_si("10 cm", "length"), in_si(0.25, "length"), in_si("1/4 cm", "length")
    (0.01, 0.1, 0.25, 0.0025)
    >>> in_si("kg·cm", "torque"), in_si("oz-in", "torque")
    (0.0980665, 0.00706155)
    """
    factor, divisor, name = _MULTIPLE.findall(str(unit))[0]
    one = UNITS[quantity].get(known_unit(name), 0) if name or not factor else 1
    size = one * float(factor or 1) / float(divisor or 1)
    if not 1e-15 < size < 1e15:
        options = ", ".join(UNITS[quantity])
        message = f"{unit!r} is not a unit of {quantity}: use one of {options}, or a positive factor to SI"
        raise InputError(message, code="table_unit", unit=str(unit), options=options)
    return size
