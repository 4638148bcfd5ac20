"""Fitting a flat view to what a run sweeps, and its arrows to the view."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dynamics.tracing import Array, as_array, where
from pages.kit.drawing import Shape, View


class Box(NamedTuple):
    low: Array
    high: Array

    def view(self, shapes: list[Shape], border: float = 0.0, title: str = "", least: ArrayLike = 0.0) -> View:
        """`border` metres on each side are left for labels. The view reaches at `least` so far from its middle."""
        needed = as_array([self.low - border, self.high + border])
        across, up = np.maximum((self.high - self.low) / 2 + border, least)
        return View(shapes, (across, up), (self.low + self.high) / 2, title=title, needed=needed)

    def within(self, room: "Box", shapes: list[Shape], title: str = "") -> View:
        """A view that shows `room` too, which is kept for other values of the sliders."""
        both = Box(np.minimum(self.low, room.low), np.maximum(self.high, room.high))
        return replace(both.view(shapes, title=title), needed=as_array([*self]))

    def arrow_scale(self, longest: float, *arrows: tuple[Array, Array]) -> float:
        """The most metres per unit at which no (tail, vector) leaves the box or is longer than `longest`."""
        demands = []
        for tail, vector in arrows:
            room = np.where(vector > 0, self.high - tail, self.low - tail)
            demands += [(vector / room).max(), np.linalg.norm(vector, axis=-1).max() / longest]
        demand = as_array(demands).max()
        return where(demand > 1e-9, 1 / np.maximum(demand, 1e-9), 0.0)


def room_for(size: float, least: float, most: float) -> float:
    """The size to frame a view for: `most`, so that the scale holds while `size` is anywhere from `least` to `most`."""
    return np.maximum(size, most * np.minimum(size / least, 1))


def box_around(margin: float, *points: ArrayLike) -> Box:
    """The box that clears all these points, each (..., 2) or each (..., 3), by this margin."""
    clouds = [as_array(each) for each in points]
    low = as_array([cloud.min(axis=tuple(range(cloud.ndim - 1))) for cloud in clouds]).min(axis=0)
    high = as_array([cloud.max(axis=tuple(range(cloud.ndim - 1))) for cloud in clouds]).max(axis=0)
    return Box(low - margin, high + margin)
