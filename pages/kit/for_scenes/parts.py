"""The parts that a flat mechanism is drawn with. A link is a `Bar`.

A place is (2,) or (N, 2), in metres, and `R` turns a part about it. Fittings keep their size in pixels, and bodies are
to scale.
"""

import numpy as np
from numpy.typing import ArrayLike

from dynamics.tracing import Array, as_array
from pages.kit.drawing import Bar, Dot, Line, Plate, Shape, circle, through

_ROUND = circle(1.0, points=37)
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
_COILS = (0, 0, *(1, -1) * 5, 0, 0)


def _left_of(along: Array) -> Array:
    """The unit vector a quarter turn from this one."""
    length = np.maximum(np.linalg.norm(along, axis=-1), 1e-12)
    return np.stack([-along[..., 1] / length, along[..., 0] / length], axis=-1)


def pixels_across(mass: float, unit: float) -> float:
    """For bodies of one material, of which 1 kg is `unit` pixels across. Extremes are drawn within reason."""
    return unit * np.clip(mass, 0.05, 8) ** (1 / 3)


def pin(at: ArrayLike, size: float = 8, handle: str = "") -> Dot:
    """The axle of a free joint."""
    return Dot(at, size, colour="structure", hollow=True, handle=handle)


def motor(at: ArrayLike, radius: float = 14, R: Array | None = None) -> Plate:
    """A driven joint: a round housing with its shaft and four bolts."""
    ring = _ROUND[::2]
    bolts = [0.09 * ring + 0.5 * corner for corner in _SQUARE[:4]]
    points = radius * np.vstack([ring, 0.34 * ring[::-1], *bolts])
    return Plate(points, run=len(ring), R=R, origin=at, in_pixels=True, colour="ink")


def _hatched(start: ArrayLike, end: ArrayLike, strokes: int) -> Array:
    """The ends of a line's segments: the line, and then slanted strokes on its right."""
    start, end = as_array(start), as_array(end)
    step = (end - start) / strokes
    slant = as_array([step[1], -step[0]]) - 0.8 * step
    feet = [start + (k + 0.9) * step for k in range(strokes)]
    return as_array([start, end, *[point for foot in feet for point in (foot, foot + slant)]])


def ground(start: ArrayLike, end: ArrayLike, strokes: int = 40) -> Line:
    """A floor, a wall or a slope. Going from `start` to `end`, the solid side is on the right."""
    return Line(_hatched(start, end, strokes), 1.5, run=2, colour="structure")


def mount(at: ArrayLike, above: bool = False, size: float = 22) -> list[Shape]:
    """A bracket that holds a pivot. It stands on the ground, or hangs from a ceiling `above`."""
    scale = -size if above else size
    bracket = np.vstack([(0.75, -1), 0.42 * _ROUND[2:17:2], (-0.75, -1), (0.75, -1)])
    base = _hatched((-1.5, -1), (1.5, -1), 9)
    return [
        Plate(scale * bracket, origin=at, in_pixels=True, colour="structure"),
        Line(scale * base, 1.5, run=2, origin=at, in_pixels=True, colour="structure"),
    ]


def base(at: ArrayLike, size: float = 22) -> Plate:
    """A bolted plate that holds a pivot, seen from above."""
    bolts = [0.09 * _SQUARE[::-1] + 0.74 * corner for corner in _SQUARE[:4]]
    return Plate(size * np.vstack([_SQUARE, *bolts]), run=len(_SQUARE), origin=at, in_pixels=True, colour="structure")


def rail(start: ArrayLike, end: ArrayLike) -> Bar:
    return Bar(through(start, end), 5, colour="structure")


def cart(at: ArrayLike, size: float = 26, R: Array | None = None, colour: str = "body") -> list[Shape]:
    """A carriage with a pair of rollers on each side of a rail through `at`. It is 2 × `size` pixels long."""
    rollers = np.vstack([0.16 * _ROUND[::3] + (0.62, 0.27) * corner for corner in _SQUARE[:4]])
    return [
        Plate(size * _SQUARE * (1, 0.58), R=R, origin=at, in_pixels=True, colour=colour),
        Plate(size * rollers, run=len(_ROUND[::3]), R=R, origin=at, in_pixels=True, colour="ink"),
    ]


def spring(start: ArrayLike, end: ArrayLike, width: float, name: str = "") -> Line:
    """Its coils reach `width` metres to each side."""
    start, end = as_array(start), as_array(end)
    across = width * _left_of(end - start)
    shares = np.linspace(0, 1, len(_COILS))
    points = [start + share * (end - start) + side * across for share, side in zip(shares, _COILS, strict=True)]
    return Line(through(*points), 2, colour="spring", name=name)


def block(at: ArrayLike, width: float, height: float, R: Array | None = None, colour: str = "body") -> Plate:
    return Plate(_SQUARE * as_array([width, height]) / 2, R=R, origin=at, colour=colour)


def disc(at: ArrayLike, radius: float, R: Array | None = None, colour: str = "body") -> Plate:
    """A line along one radius shows how it turns."""
    return Plate(radius * np.vstack([(0, 0), _ROUND]), R=R, origin=at, colour=colour)


def hoop(at: ArrayLike, radius: float, R: Array | None = None, colour: str = "body") -> Plate:
    """A seam across its rim shows how it turns."""
    return Plate(radius * np.vstack([_ROUND, 0.86 * _ROUND[::-1]]), R=R, origin=at, colour=colour)


def sphere(at: ArrayLike, radius: float, R: Array | None = None, colour: str = "body") -> Plate:
    """With an equator and a meridian."""
    outlines = np.vstack([_ROUND, _ROUND * (1, 0.35), _ROUND * (0.35, 1)])
    return Plate(radius * outlines, run=len(_ROUND), R=R, origin=at, colour=colour)
