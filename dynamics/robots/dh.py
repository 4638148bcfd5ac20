"""How do four numbers a joint describe an arm? Denavit-Hartenberg parameters, in both of their conventions.

    standard:  frame i = frame i−1 · Rz(θᵢ) Tz(dᵢ) Tx(aᵢ) Rx(αᵢ)          joint i moves along zᵢ₋₁
    modified:  frame i = frame i−1 · Rx(αᵢ₋₁) Tx(aᵢ₋₁) Rz(θᵢ) Tz(dᵢ)      joint i moves along zᵢ

Both multiply the same screws, about z and about x by turns. They only cut the product into frames at different places.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dynamics.inertia import Inertia
from dynamics.joints import Prismatic, Revolute
from dynamics.model import Body
from dynamics.spatial import Pose
from dynamics.tracing import Array, as_array, is_traced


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


def screw(axis: int, angle: Any, shift: Any = 0.0) -> Pose:
    """Turn about and slide along x (0), y (1) or z (2). Right angles leave exact zeros."""
    cos, sin = np.cos(angle), np.sin(angle)
    if not is_traced(angle):
        cos, sin = round(cos, 15), round(sin, 15)
    R: list[list[Any]] = np.eye(3).tolist()
    i, j = (axis + 1) % 3, (axis + 2) % 3
    R[i][i], R[i][j] = cos, -sin
    R[j][i], R[j][j] = sin, cos
    return Pose(as_array(R), as_array([shift if k == axis else 0.0 for k in range(3)]))


def halves(row: Row, modified: bool) -> tuple[Pose, Pose]:
    """A row's transform, cut where its joint moves: from frame i−1 to the joint, and from the joint to frame i."""
    along_z = screw(2, row.theta, row.d)
    along_x = screw(0, row.alpha, row.a)
    if modified:
        return along_x.then(along_z), screw(0, 0.0)
    return along_z, along_x


def _matrix(pose: Pose) -> Array:
    return np.vstack([np.column_stack(pose), [0, 0, 0, 1]])


def _moved(slides: bool, q: Array) -> Array:
    """The joint's own motion along z, as (..., 4, 4)."""
    T = np.tile(np.eye(4), (*np.shape(q), 1, 1))
    if slides:
        T[..., 2, 3] = q
    else:
        T[..., 0, 0], T[..., 0, 1] = np.cos(q), -np.sin(q)
        T[..., 1, 0], T[..., 1, 1] = np.sin(q), np.cos(q)
    return T


def dh_frames(table: Sequence[Row], q: Array, modified: bool = False) -> Array:
    """Frames 1 to n in the base's frame, as (..., n, 4, 4), from a table in the same convention."""
    T, found = np.eye(4), []
    for row, q_i in zip(table, np.moveaxis(q, -1, 0), strict=True):
        to_joint, beyond = halves(row, modified)
        T = T @ _matrix(to_joint) @ _moved(row.slides, q_i) @ _matrix(beyond)
        found.append(T)
    return np.stack(found, axis=-3)


def chain(table: Sequence[Row], inertias: Sequence[Inertia], rotors: Sequence[float]) -> tuple[Body, ...]:
    """Bodies from a standard table, with inertias given in its frames. The bodies' own frames are the modified ones."""
    bodies = []
    frame = screw(0, 0.0)  # the last row's, in its body's
    for i, row in enumerate(table):
        to_joint, beyond = halves(row, modified=False)
        seat = frame.then(to_joint)
        frame = beyond
        inertia = inertias[i].moved(frame.R, frame.p)
        joint = Prismatic() if row.slides else Revolute()
        bodies.append(Body(f"link{i + 1}", i - 1, joint, inertia, seat.p, seat.R, rotors[i], f"q{i + 1}"))
    return tuple(bodies)
