"""Fitting a flat view to what a run sweeps, and its arrows to the view."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dynamics.tracing import Array
from pages.kit.drawing import Shape, View


class Box(NamedTuple):
    low: Array
    high: Array

    def view(self, shapes: list[Shape], border: float = 0.0, title: str = "") -> View:
        """`border` metres on each side are left for labels."""
        across, up = (self.high - self.low) / 2 + border
        return View(shapes, (float(across), float(up)), (self.low + self.high) / 2, title=title)

    def arrow_scale(self, longest: float, *arrows: tuple[Array, Array]) -> float:
        """The most metres per unit at which no (tail, vector) leaves the box or is longer than `longest`."""
        demand = 0.0
        for tail, vector in arrows:
            room = np.where(vector > 0, self.high - tail, self.low - tail)
            demand = max(demand, np.max(vector / room), np.linalg.norm(vector, axis=-1).max() / longest)
        return 1 / demand if demand > 1e-9 else 0.0


def box_around(margin: float, *points: ArrayLike) -> Box:
    """The box that clears all these points, each (..., 2), by a positive margin."""
    every = np.vstack([np.reshape(each, (-1, 2)) for each in points])
    return Box(every.min(axis=0) - margin, every.max(axis=0) + margin)
