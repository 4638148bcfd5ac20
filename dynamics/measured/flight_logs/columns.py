"""Which columns of a table are a flight's position, attitude, rates, velocity and motors?

Columns belong together if their names differ only in an axis: `pos_x pos_y pos_z`, `q0 q1 q2 q3`, `roll pitch yaw`.
What is left of the name, the stem, says what they are.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from dynamics.measured.tables.reader import DataTable, plain_name
from dynamics.measured.tables.units import quantity_of

Names = tuple[str, ...]

_UPWARD = ("height", "altitude", "alt")
_NED = [("north", "east", "down"), ("n", "e", "d"), ("北", "东", "地"), ("北", "东", "下")]
_NED += [("north", "east", up) for up in _UPWARD]  # which `is_height` turns over
_ENU = [("east", "north", "up"), ("e", "n", "u"), ("东", "北", "天"), ("东", "北", "上")]
_ENU += [("east", "north", up) for up in _UPWARD]
_VECTOR = [("x", "y", "z"), *_NED, *_ENU, ("0", "1", "2"), ("1", "2", "3")]
_EULER = [("roll", "pitch", "yaw"), ("roll", "pitch", "heading"), ("phi", "theta", "psi"), ("φ", "θ", "ψ")]
_EULER += [(roll, "俯仰", yaw) for roll in ("滚转", "横滚") for yaw in ("偏航", "航向")]
_ANY_ANGLES = (".*roll", ".*pitch", ".*(yaw|heading|hdg)")
_QUATERNION = [tuple("wxyz"), tuple("0123"), tuple("1234")]

_GEOGRAPHIC = (
    r".*(lat|latitude|纬度)(deg|e7)?",
    r".*(lon|lng|long|longitude|经度)(deg|e7)?",
    r".*(alt|height|hmsl|elevation|高度|海拔).*",
)
_NOT_MEASURED = (
    r"^sp|sp$|setpoint|target|des|ref|cmd|command|controller|acc|mag|cov|err|bias|^b[wa]|gimbal|home|期望|目标|加速度"
)
_RATE = r"^(w|ω|g)$|^w[^o]|omega|gyr|ang.*(vel|rate|speed)|twistangular|rate|角速|陀螺"
_VELOCITY = r"^v$|vel|twistlinear|estimatev$|速度"
_POSITION = r"^(|p|r|t|向)$|pos|loc|trans|estimate$|^(ned|enu|world|mocap|vicon|gt)$|位置|坐标"
_MOTOR = r"(.*(?:motor|pwm|rpm|rotor|output|actuator|esc|电机).*?|m)\d(\D*)"


def _groups(table: DataTable, alphabets: Sequence[Names]) -> Iterator[tuple[str, Names]]:
    """Each set of columns that runs through one of these alphabets, with its stem."""
    named = {plain_name(name): name for name in reversed(table.names) if not name.startswith("#")}
    for key in reversed(named):
        for axes in alphabets:
            for match in re.finditer(axes[0], key):
                before, after = key[: match.start()], key[match.end() :]
                keys = [before + axis + after for axis in axes]
                if all(each in named for each in keys) and not re.search(_NOT_MEASURED, before + after):
                    yield before + after, tuple(named[each] for each in keys)


def _is_quaternion(table: DataTable, names: Names) -> bool:
    sample = table.values[:: max(len(table.values) // 500, 1), [table.index(name) for name in names]]
    norms = np.linalg.norm(sample[~np.isnan(sample).any(axis=1)], axis=1)
    return bool(len(norms) and np.median(np.abs(norms - 1)) < 0.01)


def geographic_order(table: DataTable, names: Names) -> Names:
    """The latitude, longitude and height among these columns. Of three, the last needs no name."""
    found = [[name for name in table.find(pattern) if name in names] for pattern in _GEOGRAPHIC]
    if len(names) == 3 and not found[2]:
        found[2] = [name for name in names if name not in found[0] + found[1]]
    return tuple(min(matches, key=len) for matches in found) if all(found) else ()


def candidates(table: DataTable, time: str | None) -> dict[str, list[Names]]:
    """For each signal, the sets of columns that could be it, the likeliest first."""
    found: dict[str, list[Names]] = {signal: [] for signal in ("position", "attitude", "rates", "velocity", "motors")}

    def by_stem(alphabets: Sequence[Names]) -> list[tuple[str, Names]]:
        return sorted(_groups(table, alphabets), key=lambda group: len(group[0]))

    measured = tuple(name for name in table.names if name != time and not re.search(_NOT_MEASURED, plain_name(name)))
    for stem, names in by_stem(_QUATERNION):
        if _is_quaternion(table, names) or re.fullmatch("q|quat.*|四元数", stem):
            as_filed = tuple(sorted(names, key=table.index))
            found["attitude"].append(as_filed if quaternion_order(as_filed) else names)
    taken = {name for names in found["attitude"] for name in names}
    for stem, names in by_stem(_VECTOR):
        quantity = quantity_of(table.unit(names[0]))
        if taken & set(names) or re.fullmatch(_MOTOR, plain_name(names[0])):
            continue
        if quantity == "rate" or (not quantity and re.search(_RATE, stem)):
            found["rates"].append(names)
        elif quantity == "speed" or (not quantity and re.search(_VELOCITY, stem)):
            found["velocity"].append(names)
        elif quantity == "length" or re.search(_POSITION, stem):
            found["position"].append(names)
    found["position"].sort(key=lambda names: is_height(names[2]) and table.index(names[0]) > table.index(names[1]))
    if geographic := geographic_order(table, measured):
        found["position"].append(geographic)
    for stem, names in by_stem(_EULER):
        is_rate = quantity_of(table.unit(names[0])) == "rate" or re.search("rate|speed|vel|dot|速", stem)
        found["rates" if is_rate else "attitude"].append(names)
    angles = [[name for name in table.find(pattern) if name in measured] for pattern in _ANY_ANGLES]
    if all(angles):  # such as roll, pitch and compass_heading
        found["attitude"].append(tuple(min(matches, key=len) for matches in angles))
    found["rates"] += [names for stem, names in by_stem([("p", "q", "r")]) if not stem or re.search(_RATE, stem)]

    motors: dict[tuple[str, ...], list[str]] = {}
    for name in table.names:
        if match := re.fullmatch(_MOTOR, plain_name(name)):
            motors.setdefault(match.groups(), []).append(name)
    found["motors"] = [tuple(sorted(names)) for names in motors.values() if 2 < len(names) <= 8]

    rest = tuple(name for name in table.names if name != time)
    if not table.layout.header_line and len(rest) >= 7 and _is_quaternion(table, rest[3:7]):
        found["position"], found["attitude"] = [rest[:3]], [rest[3:7]]  # the usual trajectory file
    return found


def _differences(names: Names) -> Names:
    """What is left of each name without the start and the end that all share."""
    keys = [plain_name(name) for name in names]
    while all(len(key) > 1 for key in keys) and len({key[0] for key in keys}) == 1:
        keys = [key[1:] for key in keys]
    while all(len(key) > 1 for key in keys) and len({key[-1] for key in keys}) == 1:
        keys = [key[:-1] for key in keys]
    return tuple(keys)


def quaternion_order(names: Names) -> str | None:
    """The order that four columns' names spell, if they spell one."""
    return order if (order := "".join(_differences(names))) in ("wxyz", "xyzw") else None


def named_frame(names: Names) -> str | None:
    """The frame that the position's names state, if they state one."""
    words = set(re.split(r"[\W_]+", names[0].lower()))
    for frame, alphabets in (("ned", _NED), ("enu", _ENU)):
        if _differences(names) in alphabets or frame in words:
            return frame
    return None


def is_height(name: str) -> bool:
    """Whether a column's name says that it counts upwards."""
    return bool(set(re.split(r"[\W_]+", name.lower())) & {*_UPWARD, "高度"})
