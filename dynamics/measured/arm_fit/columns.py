"""Which columns of a table hold an arm's angles, speeds and torques? And those columns, in the model's own terms."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from dynamics.errors import InputError, finite_array
from dynamics.identification.identifiability import sliding
from dynamics.identification.locking import with_locked
from dynamics.measured.tables.reader import Column, DataTable, listed, plain_name
from dynamics.measured.tables.timeline import Timeline, besides_time, timeline
from dynamics.measured.tables.units import Unit, quantity_of
from dynamics.model import Model
from dynamics.tracing import Array

ROLES = ("angles", "speeds", "torques")
QUANTITIES = {"angles": ("angle", "length"), "speeds": ("rate", "speed"), "torques": ("torque", "force")}
_WORDS = {
    "angles": r"q|theta|θ|pos|position|angle|ang|角度|位置|转角|角",
    "speeds": r"qd|dq|qdot|v|vel|velocity|speed|omega|ω|w|dtheta|thetadot|rate|角?速度|转速",
    "torques": r"tau|τ|torque|trq|effort|u|force|力矩|扭矩|转矩|力",
}
_OUTWARD = ("shoulder|肩", "elbow|肘", "wrist|腕")
_FILLER = "|".join(_OUTWARD) + r"|field|joint|axis|actual|measured|meas|关节|轴|\d+|[\W_]"
Columns = Column | Sequence[Column] | None


@dataclass(frozen=True)
class ArmChoices:
    """What the user says about a table. None leaves it to the file. `locked` joints are left out of all the rest."""

    angles: Columns = None
    speeds: Columns = None
    torques: Columns = None
    angle_unit: Unit | None = None
    length_unit: Unit | None = None
    torque_unit: Unit | None = None
    offsets: ArrayLike | None = None
    directions: ArrayLike | None = None
    time: Column | None = None
    time_unit: Unit | None = None
    frame_rate: float | None = None
    locked: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class ArmLog:
    """A row for each sample and a column for each joint, in SI and in the model's zeros and directions."""

    clock: Timeline
    q: Array
    qd: Array | None
    tau: Array
    columns: dict[str, list[str]]
    unstated: dict[str, list[str]]  # for each keyword of a unit that nobody gave, the columns that were taken as SI


def check_joints(model: Model) -> None:
    if not model.nv or any(body.joint.nv > 1 for body in model.bodies):
        message = "identification needs a fixed base and at least one joint, all revolute or prismatic"
        raise InputError(message, code="log_joints")


def _role(table: DataTable, name: str, joints: Sequence[str]) -> str | None:
    """By the heading's words; or by its unit, if the words only say which joint it is."""
    spellings = [name.lower(), *(plain_name(name).replace(plain_name(joint), "", 1) for joint in joints)]
    words = [re.sub(r"^j|j$", "", re.sub(_FILLER, "", spelling)) for spelling in spellings]
    by_unit = next((role for role in ROLES if quantity_of(table.unit(name)) in QUANTITIES[role]), None)
    by_word = next((role for word in words for role in ROLES if re.fullmatch(_WORDS[role], word)), None)
    return (by_unit or by_word) if by_word or "" in words else None


def _numbers_in(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", name)]


def _from_the_shoulder(names: list[str]) -> list[str]:
    """Shoulder, elbow and wrist in that order, if every heading names one of them."""
    ranked = [name for joint in _OUTWARD for name in names if re.search(joint, name.lower())]
    return ranked if sorted(ranked) == sorted(names) else names


def _listed_joints(table: DataTable) -> list[str]:
    """ROS's /joint_states gives the order of the joints in columns name0, name1, …"""
    headings = sorted((h for h in table.labels if re.fullmatch(r".*name\d+", plain_name(h))), key=_numbers_in)
    if any(len(table.labels[heading]) > 1 for heading in headings):
        raise InputError("the joints' names change from row to row: keep one publisher's rows", code="log_names_change")
    return [name for heading in headings for name in table.labels[heading]]


def _in_joint_order(names: list[str], joints: Sequence[str], listed_joints: list[str]) -> list[str]:
    """By the joints' names if the file has them, or else by the headings' words or numbers, or else as they come."""
    names = sorted(names, key=_numbers_in)
    if len(listed_joints) == len(names) and set(joints) <= set(listed_joints):
        return [names[listed_joints.index(joint)] for joint in joints]
    if len(listed_joints) == len(names) == len(joints) and set(joints) & set(listed_joints):
        by_joint = dict(zip(listed_joints, names, strict=True))
        others = iter([name for name in names if name not in (by_joint.get(joint) for joint in joints)])
        return [by_joint.get(joint) or next(others) for joint in joints]  # renamed joints keep their order
    named = [[name for name in names if plain_name(joint) in plain_name(name)] for joint in joints]
    by_number_alone = all(re.fullmatch(r"(q|j|joint)?\d+", plain_name(joint)) for joint in joints)
    if all(len(found) == 1 for found in named) and (len(names) == len(joints) or not by_number_alone):
        return [found[0] for found in named]
    return _from_the_shoulder(names)


def guess_arm(table: DataTable, model: Model, time: Column | None = None) -> dict[str, list[str]]:
    """Each role's columns. Without a header: all the angles, then perhaps all the speeds, then all the torques."""
    names, n = besides_time(table, time), model.nv
    if all(name.startswith("#") for name in names) and len(names) in (2 * n, 3 * n):
        return {"angles": names[:n], "speeds": names[n:-n], "torques": names[-n:]}
    roles = {name: _role(table, name, model.joint_names) for name in names}
    found = {role: [name for name in names if roles[name] == role] for role in ROLES}
    for role, columns in found.items():  # such as "shoulder (deg)"
        columns += [] if columns else [name for name in names if quantity_of(table.unit(name)) in QUANTITIES[role]]
    return {role: _in_joint_order(columns, model.joint_names, _listed_joints(table)) for role, columns in found.items()}


def without_locked(
    table: DataTable, model: Model, locked: Mapping[str, float], time: Column | None
) -> dict[str, list[str]]:
    """The guess for the joints that are not locked, whether or not the file has columns for the others."""
    whole = guess_arm(table, model, time)
    if len(whole["angles"]) != model.nv:
        return guess_arm(table, with_locked(model, locked), time)
    free = [name not in locked for name in model.joint_names]
    return {role: list(compress(names, free)) if len(names) == model.nv else names for role, names in whole.items()}


def _per_joint(name: str, value: ArrayLike | None, default: float, n: int) -> Array:
    values = np.full(n, default) if value is None else np.atleast_1d(finite_array(name, value))
    if values.shape != (n,):
        raise InputError(f"{name} must have one number for each of {n} joints", code="bad_shape", name=name, size=n)
    return values


def read_arm_log(table: DataTable, model: Model, choices: ArmChoices) -> ArmLog:
    """q = direction × the file's angle + offset."""
    check_joints(model)
    guessed = without_locked(table, model, choices.locked, choices.time)
    model = with_locked(model, choices.locked)
    check_joints(model)
    chosen = {role: getattr(choices, role) for role in ROLES}
    slides, n, columns = sliding(model), model.nv, dict(guessed)
    offsets = _per_joint("offsets", choices.offsets, 0, n)
    directions = _per_joint("directions", choices.directions, 1, n)
    if (np.abs(directions) != 1).any():
        raise InputError("each direction is 1 or -1", code="log_direction")
    columns |= {role: [table.names[table.index(c)] for c in listed(v)] for role, v in chosen.items() if v is not None}
    if len(columns["angles"]) != n or len(columns["torques"]) != n or len(columns["speeds"]) not in (0, n):
        counts = {role: len(columns[role] or guessed[role]) for role in ROLES}
        found = ", ".join(f"{count} {role}" for role, count in counts.items())
        message = f"the model has {n} joints, and the file gives {found}: name the columns with angles= and torques="
        message += f", or hold some of {', '.join(model.joint_names)} still with locked=" * (counts["angles"] < n)
        raise InputError(message, code="log_columns", joints=n, **counts)
    used = [name for role in ROLES for name in columns[role]]
    if twice := [name for name in used if used.count(name) > 1]:
        raise InputError(f"column {twice[0]} is chosen twice", code="log_twice", name=twice[0])
    clock = timeline(table, choices.time, choices.time_unit, used, choices.frame_rate)
    unstated: dict[str, list[str]] = {}

    def read(role: str, j: int) -> Array:
        if role == "speeds" and table.unit(columns[role][j]):
            return table.column(columns[role][j], QUANTITIES[role][slides[j]])[clock.rows]
        like = "angles" if role == "speeds" else role  # a speed without a unit is in its angle's, per second
        name, quantity = columns[like][j], QUANTITIES[like][slides[j]]
        keyword = "torque_unit" if role == "torques" else f"{quantity}_unit"
        if (unit := getattr(choices, keyword)) is None and not (unit := table.unit(name)):
            unstated.setdefault(keyword, []).append(name)
            unit = 1
        return table.column(columns[role][j], quantity, unit)[clock.rows]

    q, qd, tau = (np.array([read(role, j) for j in range(len(columns[role]))]).T for role in ROLES)
    turning = np.logical_not(slides)
    q[:, turning] = np.unwrap(q[:, turning], axis=0)
    return ArmLog(
        clock, directions * q + offsets, directions * qd if qd.size else None, directions * tau, columns, unstated
    )
