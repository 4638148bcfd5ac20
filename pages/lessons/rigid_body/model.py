"""The body that the controls describe, and how it is drawn. Its origin is at its centre of mass."""

from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dynamics import InputError
from dynamics.inertia import Inertia
from dynamics.rigid_body import solids
from dynamics.tracing import Array
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, Dot, Line, Shape, Solid, Table, View, circle, corner_axes, floor_grid
from pages.kit.for_scenes.framing import room_for
from pages.lessons.rigid_body.controls import ENTRIES, EXPONENT

CAMERA = (-35.0, 22.0)
AXES = ["x", "y", "z"]
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_BOX_EDGES = np.array([end for a, b in combinations(_CORNERS, 2) if np.abs(a - b).sum() == 1 for end in (a, b)])
_RING = circle(1.0, (0, 0, 0), 33)
_UP = np.array([0, 0, 1])


def typed_values(tensor: Array) -> dict[str, float]:
    """The values of the controls that give this tensor."""
    exponent = int(np.floor(np.log10(np.abs(tensor).max()))) - 1
    if not EXPONENT.low <= exponent <= EXPONENT.high:
        limits = {"low": 10.0 ** (EXPONENT.low + 1), "high": 10.0 ** (EXPONENT.high + 2)}
        raise InputError("the tensor is too large or too small to show", code="tensor_off_stage", **limits)
    entries = {name: round(float(tensor[at]) / 10.0**exponent, 9) for name, at in ENTRIES.items()}
    return {"exponent": exponent} | entries


def _typed_tensor(v: Values) -> Array:
    """In kg·m². A refusal quotes the entries as they were typed."""
    entries = np.empty((3, 3))
    for name, (i, j) in ENTRIES.items():
        entries[i, j] = entries[j, i] = v[name]
    solids.blame_entry(entries)
    return solids.checked_tensor(entries * 10.0**v.exponent)


class ChosenBody:
    """`edges` are the ends of segments, for drawing it as a wire frame."""

    def __init__(self, v: Values) -> None:
        self.extra: Array | None = None
        self.round = v.body == "cylinder"
        self.turn = np.eye(3)  # from the box's own axes to the body's
        if v.body == "typed":
            whole = Inertia(v.typed_mass, tensor=_typed_tensor(v))
            moments, axes = solids.principal(whole.tensor)
            self.sides = solids.equivalent_box(whole.mass, moments)
            self.turn = axes * np.linalg.det(axes)
            edges = _BOX_EDGES * self.sides @ axes.T
        else:
            if v.body == "box":
                bare = solids.box(v.mass, (v.a, v.b, v.c))
                self.sides = np.array([v.a, v.b, v.c])
                edges = _BOX_EDGES * self.sides
            else:
                bare = solids.cylinder(v.mass, v.radius, v.length)
                self.sides = np.array([2 * v.radius, 2 * v.radius, v.length])
                edges = _cylinder(v.radius, v.length)
            place = np.array([v.extra_x, v.extra_y, v.extra_z])
            whole = bare + Inertia(v.extra, place)
            if v.extra:
                self.extra = place - whole.com
        self.inertia = Inertia(whole.mass, tensor=whole.tensor)
        self.tensor: Array = self.inertia.tensor
        self.moments, self.axes = solids.principal(self.tensor)
        self.edges = edges - whole.com
        self.middle = -whole.com
        self.extra_size = min(22 * v.extra ** (1 / 3), 40)  # pixels
        points = self.edges if self.extra is None else np.vstack([self.edges, self.extra])
        self.size = float(np.linalg.norm(points, axis=1).max())
        # What a view is framed for: it holds while any one side goes through its slider's range.
        self.room = self.size if v.body == "typed" else float(room_for(self.size, 0.015, 0.27))

    def shapes(self, R: Array) -> list[Shape]:
        """At an attitude (3, 3), or attitudes (N, 3, 3)."""
        x, y, z = self.sides / 2
        placed: dict[str, Any] = {"R": R @ self.turn, "origin": R @ self.middle}
        patch = [(0, y, 0), (0, 1.02 * y, 0)]  # on one side, so that a flip can be seen
        if self.round:
            body = Solid([(0, 0, -z), (0, 0, z)], x, 20, colour="body", opacity=0.62, **placed)
        else:
            body = Solid([(-x, 0, 0), (x, 0, 0)], (y, z), 4, colour="body", opacity=0.62, **placed)
        half_patch = (0.15 * x if self.round else 0.6 * x, 0.6 * z)
        shapes: list[Shape] = [
            Line(self.edges, 1, run=2, R=R),
            body,
            Solid(patch, half_patch, 4, colour="structure", **placed),
        ]
        if self.extra is not None:
            shapes.append(Dot(R @ self.extra, self.extra_size, colour="second", name="extra"))
        return shapes

    def view(self, shapes: list[Shape], reach: float, centre: ArrayLike = (0, 0, 0)) -> View:
        """Over a floor that takes its shadow."""
        ground = -0.95 * self.room
        floor = floor_grid(1.2 * self.room, 0.4 * self.room, ground)
        return View([floor, *shapes, *corner_axes("XYZ")], reach, centre, CAMERA, ground=ground)

    def principal_shapes(self, R: Array) -> list[Shape]:
        """The principal axes, and the ellipsoid ωᵀ I ω = constant, whose half-axes go as 1 / √I."""
        radii = 1.15 * self.size * np.sqrt(self.moments[0] / self.moments)
        rings = np.vstack([np.roll(_RING, k, axis=1) for k in range(3)]) * radii @ self.axes.T
        tips = (self.axes * (radii + 0.3 * self.size)).T
        ends = np.stack([-tips, tips], axis=1).reshape(-1, 3)
        return [
            Line(rings, 1.2, run=len(_RING), R=R, colour="third", opacity=0.6, name="ellipsoid"),
            Line(ends, 1.5, "dash", run=2, R=R, colour="third", name="principal"),
            *(
                Dot(R @ (1.08 * tip), 0, text=f"I_{i}", colour="third", name="principal")
                for i, tip in enumerate(tips, 1)
            ),
        ]

    def principal_table(self) -> Table:
        return Table("principal", "", np.c_[self.moments, self.axes.T], ["I₁", "I₂", "I₃"], ["kg·m²", *AXES])

    def facts(self) -> dict[str, float]:
        return tensor_facts(self.tensor) | dict(zip(("I1", "I2", "I3"), self.moments, strict=True))


def _cylinder(radius: float, length: float) -> Array:
    top = radius * _RING + length / 2 * _UP
    bottom = radius * _RING - length / 2 * _UP
    pairs = [(top[:-1], top[1:]), (bottom[:-1], bottom[1:]), (top[:-1:4], bottom[:-1:4])]
    return np.vstack([np.stack(pair, axis=1).reshape(-1, 3) for pair in pairs])


def triad(R: Array, at: ArrayLike, length: float, colour: str, name: str, mark: str = "") -> list[Shape]:
    return [Arrow(at, length * R[..., i], 2, axis + mark, colour=colour, name=name) for i, axis in enumerate(AXES)]


def tensor_table(name: str, tensor: Array) -> Table:
    return Table(name, "kg·m²", tensor, AXES, AXES, heat=True)


def tensor_facts(tensor: Array, prefix: str = "") -> dict[str, float]:
    return {prefix + name: tensor[at] for name, at in ENTRIES.items()}


def degrees_between(a: Array, b: Array) -> Array:
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), (a * b).sum(axis=-1)))
