"""How is a mechanism described? By a link for each body, in URDF's frames or by a Denavit-Hartenberg table.

A link's joint sits `at` a point of its parent's frame, turned by `rpy`. The link's own frame is the joint's, after the
joint has moved. Its centre of mass, and its inertia about that centre, are given in that frame.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from inspect import signature
from numbers import Integral
from typing import Any

import numpy as np

from dynamics.builder.attachments import Attachment, Force, PinBetween
from dynamics.builder.cells import Cell, cell, cells, factors_of, law, run_together, spelled, token_of, values_of
from dynamics.builder.laws import DryFriction, Law, TypedTorque, coupling_of, in_order
from dynamics.builder.units import is_unit
from dynamics.constraints.loops import Pins, redundant_rows
from dynamics.constraints.mechanism import Pin
from dynamics.errors import InputError, finite, require, three_numbers
from dynamics.forces import Damper, Spring
from dynamics.formulas.expression import names_in
from dynamics.inertia import Inertia
from dynamics.joints import Joint, Prismatic, Revolute
from dynamics.model import GRAVITY, WORLD, Body, Element, Frame, Model
from dynamics.robots.dh import Row, halves, screw
from dynamics.spatial import Pose
from dynamics.tracing import Array, is_traced, is_zero

_TRIES = 200  # some values make no mechanism, as when a mass is a difference
_JOINTS = {"r": Revolute, "revolute": Revolute, "p": Prismatic, "prismatic": Prismatic}


@dataclass(frozen=True, repr=False)
class Link:
    joint: Joint
    at: tuple[Cell, ...]
    rpy: tuple[Cell, ...]
    mass: Cell
    com: tuple[Cell, ...]
    inertia: tuple[Cell, ...]
    damping: Cell
    stiffness: Cell
    rest: Cell
    parent: int | None
    rotor: Cell
    friction: Cell
    torque: Cell | None
    position: Cell | None
    dh: tuple[Cell, ...] = ()  # θ, d, a and α, which then place the link instead of `at` and `rpy`
    modified: bool = False

    def placement(self, values: Mapping[str, Any]) -> tuple[Pose, Pose]:
        """The joint in the parent link's frame, and the link's own frame in the joint's."""
        if self.dh:
            return halves(Row(*values_of(self.dh, values)), self.modified)
        roll, pitch, yaw = values_of(self.rpy, values)
        turned = screw(2, yaw).then(screw(1, pitch)).then(screw(0, roll))
        return Pose(turned.R, values_of(self.at, values)), screw(0, 0.0)

    def every_cell(self) -> Iterator[Cell]:
        for field in fields(self):
            entry = getattr(self, field.name)
            yield from (part for part in (entry if isinstance(entry, tuple) else [entry]) if isinstance(part, Cell))

    def __repr__(self) -> str:
        place, com = (", ".join(part.text for part in vector) for vector in (self.dh or self.at, self.com))
        return f"<link: {self.joint} at ({place}), mass {self.mass.text} at ({com})>"


def _axis(given: Any) -> Array:
    if not isinstance(given, str):
        return three_numbers("axis", given)
    letter = given.strip().lower().replace("−", "-")
    if letter.lstrip("+-") not in ("x", "y", "z") or len(letter) > 2:
        message = f"an axis is x, y or z, with a sign or not, or three numbers, not {given!r}"
        raise InputError(message, code="bad_axis_name")
    return np.eye(3)["xyz".index(letter[-1])] * (-1 if letter[0] == "-" else 1) + 0.0


def link(
    joint: str,
    axis: Any = "z",
    at: Any = (0, 0, 0),
    rpy: Any = (0, 0, 0),
    mass: Any = 0,
    com: Any = (0, 0, 0),
    inertia: Any = 0,
    damping: Any = 0,
    parent: int | None = None,
    *,
    stiffness: Any = 0,
    rest: Any = 0,
    torque: Any = None,
    position: Any = None,
    rotor: Any = 0,
    friction: Any = 0,
) -> Link:
    """A body on a revolute ("R") or prismatic ("P") joint. Any number but the axis may be a name or an expression.

    `inertia` is one moment, the same about every axis; or three; or a 3×3 tensor. `parent` is the index of an earlier
    link, or −1 for the world, and by default the link before. The joint's spring is relaxed at q = `rest`.

    `torque` is a formula in t, q1…, qd1… and names. `position` is one in t, other joints' q and names, and the joint
    is then no coordinate. `rotor` is a motor's reflected inertia, and `friction` the size of the dry friction.
    """
    kind = _JOINTS.get(joint.lower()) if isinstance(joint, str) else None
    if kind is None:
        raise InputError(f"a joint is 'R' or 'P', not {joint!r}", code="bad_joint", joint=str(joint)[:20])
    return Link(
        kind(tuple(_axis(axis))),
        cells("at", at, 3),
        cells("rpy", rpy, 3),
        cell("mass", mass),
        cells("com", com, 3),
        cells("inertia", inertia, 1, 3, 9),
        cell("damping", damping),
        cell("stiffness", stiffness),
        cell("rest", rest),
        parent,
        cell("rotor", rotor),
        cell("friction", friction),
        None if torque is None else law("torque", torque),
        None if position is None else law("position", position),
    )


def dh_link(
    modified: bool, joint: str = "R", theta: Any = 0, d: Any = 0, a: Any = 0, alpha: Any = 0, **body: Any
) -> Link:
    """Standard: Rz(θ) Tz(d) Tx(a) Rx(α). Modified: Rx(α) Tx(a) Rz(θ) Tz(d)."""
    row = (cell("theta", theta), cell("d", d), cell("a", a), cell("alpha", alpha))
    return replace(link(joint, **body), dh=row, modified=modified)


def _tensor(row: int, typed: Sequence[Cell], entries: Array) -> Array:
    if entries.size != 9:
        return np.eye(3) * entries
    tensor = entries.reshape(3, 3)
    lopsided = InputError(f"the inertia tensor of link {row} is not symmetric", code="not_symmetric", row=row)
    require(np.abs(tensor - tensor.T).max() < 1e-12, typed[0].refusal(lopsided))
    return tensor


@dataclass(frozen=True)
class Description:
    links: tuple[Link, ...]
    gravity: tuple[Cell, ...]
    forces: tuple[Force, ...] = ()
    loops: tuple[PinBetween, ...] = ()

    def __post_init__(self) -> None:
        if not self.links or not all(isinstance(each, Link) for each in self.links):
            raise InputError("a mechanism is a list of at least one link(...)", code="no_links")
        for i, each in enumerate(self.links):
            if each.parent is not None and not (isinstance(each.parent, Integral) and WORLD <= each.parent < i):
                message = f"the parent of link {i} must be the index of an earlier link, or -1 for the world"
                raise InputError(message, code="bad_parent", name=i + 1)
        self._check_attachments()
        self._check_laws()
        spellings: dict[str, str] = {}
        for name in self.names:
            if (other := spellings.setdefault(token_of(name), name)) != name:
                raise InputError(f"{other} and {name} are too much alike", code="names_alike", first=other, second=name)

    def _check_attachments(self) -> None:
        for given, kind, message in (
            (self.forces, Force, "forces is a list of point_force(...) and spring(...)"),
            (self.loops, PinBetween, "loops is a list of pin(...)"),
        ):
            if not all(isinstance(each, kind) for each in given):
                raise InputError(message, code="bad_attachment")
        for point in (point for each in self.attachments for point in each.points):
            if point.link >= len(self.links):
                message = f"there is no link {point.link}: they count from 0 to {len(self.links) - 1}"
                raise InputError(message, code="no_such_link")

    def _check_laws(self) -> None:
        for part in self.every_cell():
            for row in part.rows:
                if row > len(self.links):
                    message = f"{part.text} uses q{row}, but there is no joint {row}"
                    raise part.refusal(InputError(message, code="no_such_joint", joint=row))
            if "t" in part.variables and "t" in self.names:
                raise part.refusal(InputError("t is the time, so it cannot be a name too", code="name_taken", name="t"))
        in_order(self.positions)

    @property
    def attachments(self) -> tuple[Attachment, ...]:
        return (*self.forces, *self.loops)

    @property
    def positions(self) -> dict[int, Cell]:
        return {i: each.position for i, each in enumerate(self.links) if each.position}

    @property
    def coordinates(self) -> list[int]:
        """The joints that have no position formula."""
        return [i for i, each in enumerate(self.links) if not each.position]

    def every_cell(self) -> list[Cell]:
        attached = [part for each in self.attachments for part in each.every_cell()]
        return [*(part for each in self.links for part in each.every_cell()), *attached, *self.gravity]

    @property
    def names(self) -> list[str]:
        """In the order in which they first appear."""
        return list(dict.fromkeys(name for part in self.every_cell() for name in part.names))

    def typical_values(self) -> dict[str, float]:
        """Values that make a mechanism, and have no special relation to each other."""
        rng = np.random.default_rng(0)
        for _ in range(_TRIES):
            values = {name: rng.uniform(0.4, 1.4) for name in self.names}
            with suppress(InputError):
                self._open(values)
                return values
        raise InputError("no values between 0.4 and 1.4 make a mechanism of this table", code="no_typical_values")

    def build(self, values: Mapping[str, Any]) -> Model:
        model = self._open(values)
        if not self.loops:
            return model
        given = [values[name] for name in self.names]
        redundant = _redundant(self, None if is_traced(given) else tuple(given))
        if len(redundant) == 3 * len(self.loops):
            message = "no joint moves the pinned points, so the pins close no loop"
            raise self.loops[0].points[0].place[0].refusal(InputError(message, code="idle_pin"))
        return replace(model, loops=Pins(self._pins(model, values), redundant))

    def _pins(self, model: Model, values: Mapping[str, Any]) -> tuple[Pin, ...]:
        return tuple(Pin(*each.ends(model.frames, values), axes=3) for each in self.loops)

    def _open(self, values: Mapping[str, Any]) -> Model:
        """The model without its loops."""

        bodies: list[Body] = []
        elements: list[Element] = []
        frames = [Frame("world", WORLD, np.eye(3), np.zeros(3))]
        for i, each in enumerate(self.links):
            parent = i - 1 if each.parent is None else int(each.parent)
            sizes = (each.mass, each.damping, each.stiffness, each.rotor, each.friction)
            mass, damping, stiffness, rotor, friction, rest = values_of((*sizes, each.rest), values)
            tensor = _tensor(i + 1, each.inertia, values_of(each.inertia, values))
            message = f"link {i + 1} has a negative mass, moment of inertia, damping, stiffness, rotor or friction"
            negative = InputError(message, code="link_negative")
            moments = each.inertia[::4] if len(each.inertia) == 9 else each.inertia
            for part in (*sizes, *moments):
                require(part.value(values) >= 0, part.refusal(negative))

            to_joint, beyond = each.placement(values)
            seat = Pose(frames[parent + 1].R, frames[parent + 1].p).then(to_joint)
            frames.append(Frame(f"link{i + 1}", i, beyond.R, beyond.p))
            inertia = Inertia(mass, values_of(each.com, values), tensor).moved(beyond.R, beyond.p)
            bodies.append(Body(frames[-1].name, parent, each.joint, inertia, seat.p, seat.R, rotor, f"q{i + 1}"))
            if not is_zero(damping):
                elements.append(Damper(i, damping))
            if not is_zero(stiffness):
                elements.append(Spring(i, stiffness, rest))
            if not is_zero(friction):
                elements.append(DryFriction(i, friction))
            if each.torque:
                elements.append(TypedTorque(i, Law.of(each.torque, values)))
        for number, force in enumerate(self.forces, 1):
            elements += force.elements(number, frames, values)
        coupling = coupling_of(len(bodies), self.positions, values)
        gravity = values_of(self.gravity, values)
        return Model(tuple(bodies), gravity, tuple(elements), coupling, tuple(frames), self)


@lru_cache(64)
def _redundant(description: Description, given: tuple[float, ...] | None) -> tuple[int, ...]:
    """Values that are traced are not known yet, so typical ones stand in for them."""
    values = description.typical_values() if given is None else dict(zip(description.names, given, strict=True))
    model = description._open(values)
    return redundant_rows(model, description._pins(model, values))


def _listed(given: Any) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, Iterable) else () if given is None else (given,)


def _check_radians(each: Link, values: Mapping[str, float]) -> None:
    """An angle of more than a whole turn was surely meant in degrees, unless it says otherwise."""
    for part in (*each.rpy, *each.dh[::3]):
        angle = part.value(values)
        too_large = not is_traced(angle) and abs(angle) > 2 * np.pi + 1e-3
        if too_large and "°" not in spelled(part.text) and "pi" not in names_in(part.tree):
            degrees = f"{angle:g}°"
            message = f'an angle of {angle:g} is more than a full turn, in radians. For degrees, write "{degrees}"'
            raise InputError(message, code="angle_in_degrees", degrees=degrees)


def _is_own_variable(name: str, row: int, each: Link) -> bool:
    """θ2 in the second row of a Denavit-Hartenberg table, or d2 if that joint slides."""
    column, stem = (0, "theta") if isinstance(each.joint, Revolute) else (1, "d")
    return bool(each.dh) and name in each.dh[column].names and token_of(name) == f"{stem}{row}"


def mechanism(
    links: Iterable[Link],
    gravity: Any = (0, 0, -GRAVITY),
    forces: Iterable[Force] = (),
    loops: Iterable[PinBetween] = (),
    **values: float,
) -> Model:
    """The links, any `forces` on them and `loops` between them, and a value for each name.

    >>> import dynamics as dyn
    >>> rod = dyn.mechanism([dyn.link("R", mass="m", com=("l/2", 0, 0), inertia="m l^2 / 12")], m=3, l=2)
    >>> dyn.mass_matrix(rod, [0])
    array([[4.]])
    """
    rows = tuple(links) if isinstance(links, Iterable) else ()
    description = Description(rows, cells("gravity", gravity, 3), _listed(forces), _listed(loops))
    values = {spelled(name): value for name, value in values.items()}
    if missing := [name for name in description.names if name not in values]:
        for name in missing:
            if is_unit(name):
                message = f"{name} is a unit: give the number in SI units, without one"
                raise InputError(message, code="unit_misplaced", unit=name)
            if any(_is_own_variable(name, row, each) for row, each in enumerate(rows, 1)):
                message = f"a joint's variable is added to its row already: leave {name} out, and give the offset"
                raise InputError(message, code="name_taken", name=name)
            if factors := factors_of(name, [*description.names, *values, "t"]):
                raise run_together(name, *factors)
        raise InputError(f"give a value for {', '.join(missing)}", code="names_missing", names=", ".join(missing))
    if unused := [name for name in values if name not in description.names]:
        raise InputError(f"no link uses {', '.join(unused)}", code="names_unused", names=", ".join(unused))
    values = {name: value if is_traced(value) else finite(name, value) for name, value in values.items()}
    for each in description.links:
        _check_radians(each, values)
    return description.build(values)


def from_dh(
    rows: Iterable[Mapping[str, Any]],
    modified: bool = False,
    gravity: Any = (0, 0, -GRAVITY),
    forces: Iterable[Force] = (),
    loops: Iterable[PinBetween] = (),
    **values: float,
) -> Model:
    """A chain from a Denavit-Hartenberg table: standard, or `modified` as in Craig, whose a and α precede the joint.

    A row is a dict with any of `joint`, `theta`, `d`, `a` and `alpha`, and `link`'s keywords for the body and
    what drives it. q adds to θ or to d, or with `axis="-z"` is taken from it.
    `com` and `inertia` are in the row's own frame. Angles are in radians, or text such as "90°".
    """
    placing = ("at", "rpy", "parent")  # which the four parameters do here
    allowed = ["theta", "d", "a", "alpha", *(name for name in signature(link).parameters if name not in placing)]
    table = list(rows) if isinstance(rows, Iterable) else [rows]
    for row in table:
        wrong = [key for key in row if key not in allowed] if isinstance(row, Mapping) else [row]
        if wrong:
            message = f"each row must be a dict with any of {', '.join(allowed)}, not {wrong[0]!r}"
            raise InputError(message, code="bad_dh_row")
    return mechanism([dh_link(modified, **row) for row in table], gravity, forces, loops, **values)
