"""How do four numbers a joint describe an arm? Denavit-Hartenberg parameters, in both of their conventions.

    standard:  frame i = frame i−1 · Rz(θᵢ) Tz(dᵢ) Tx(aᵢ) Rx(αᵢ)          joint i moves along zᵢ₋₁
    modified:  frame i = frame i−1 · Rx(αᵢ₋₁) Tx(aᵢ₋₁) Rz(θᵢ) Tz(dᵢ)      joint i moves along zᵢ

Both multiply the same screws, about z and about x by turns. They only cut the product into frames at different places.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dynamics.inertia import Inertia
from dynamics.joints import Prismatic, Revolute
from dynamics.model import Body
from dynamics.tracing import Array


class Row(NamedTuple):
    """The joint's coordinate adds to θ, or to d if it slides. In a modified table, a and α are the previous link's."""

    theta: float
    d: float
    a: float
    alpha: float
    slides: bool = False


def to_modified(table: Sequence[Row]) -> list[Row]:
    """Move each a and α down a row. The last pair is left over, as the tool's frame."""
    before = [Row(0.0, 0.0, 0.0, 0.0), *table[:-1]]
    return [row._replace(a=above.a, alpha=above.alpha) for row, above in zip(table, before, strict=True)]


def _screw(axis: int, angle: float | Array, shift: float | Array) -> Array:
    """Turn about and slide along x (0) or z (2), as 4×4 matrices. Right angles leave exact zeros."""
    T = np.tile(np.eye(4), (*np.broadcast_shapes(np.shape(angle), np.shape(shift)), 1, 1))
    i, j = (axis + 1) % 3, (axis + 2) % 3
    cos, sin = np.cos(angle).round(15), np.sin(angle).round(15)
    T[..., i, i], T[..., i, j], T[..., j, i], T[..., j, j], T[..., axis, 3] = cos, -sin, sin, cos, shift
    return T


def dh_frames(table: Sequence[Row], q: Array, modified: bool = False) -> Array:
    """Frames 1 to n in the base's frame, as (..., n, 4, 4), from a table in the same convention."""
    T, found = np.eye(4), []
    for row, q_i in zip(table, np.moveaxis(q, -1, 0), strict=True):
        along_z = _screw(2, row.theta, row.d + q_i) if row.slides else _screw(2, row.theta + q_i, row.d)
        along_x = _screw(0, row.alpha, row.a)
        T = T @ along_x @ along_z if modified else T @ along_z @ along_x
        found.append(T)
    return np.stack(found, axis=-3)


def chain(table: Sequence[Row], inertias: Sequence[Inertia], rotors: Sequence[float]) -> tuple[Body, ...]:
    """Bodies from a standard table, with inertias given in its frames. The bodies' own frames are the modified ones."""
    bodies = []
    for i, (row, shifted) in enumerate(zip(table, to_modified(table), strict=True)):
        seat = _screw(0, shifted.alpha, shifted.a) @ _screw(2, row.theta, row.d)
        far_end = _screw(0, row.alpha, row.a)
        inertia = inertias[i].moved(far_end[:3, :3], far_end[:3, 3])
        joint = Prismatic() if row.slides else Revolute()
        bodies.append(Body(f"link{i + 1}", i - 1, joint, inertia, seat[:3, 3], seat[:3, :3], rotors[i], f"q{i + 1}"))
    return tuple(bodies)
