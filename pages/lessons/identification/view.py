"""A robot as a stick figure, with its masses where they are."""

import numpy as np

from dynamics.identification.regressor import lumped, moving
from dynamics.kinematics import frames
from dynamics.model import WORLD, Model
from dynamics.tracing import Array
from pages.kit.drawing import Bar, Dot, Line, Shape, Solid, View, corner_axes, floor_grid
from pages.kit.for_scenes.parts import base, pin
from pages.kit.palette import nth
from pages.lessons.identification.subjects import Subject

_MOST_SOLID = 24  # points, beyond which shaded links would draw too slowly
_PLATE = 55.0  # kg/m²: a planar link is drawn as the plate that has its mass, centre and inertia


class Figure:
    """Where a robot's joints are along a move."""

    def __init__(self, subject: Subject, q: Array) -> None:
        self.subject, self.frames, self.d = subject, frames(subject.model, q), 2 if subject.planar else 3
        origins, (body, point) = self.frames["origin"], subject.tip
        self.tip = (origins[:, body] + self.frames["R"][:, body] @ point)[:, : self.d]
        points = np.concatenate([origins[..., : self.d], self.tip[:, None], 0 * self.tip[:, None]], axis=1)
        parents = [b.parent for b in subject.model.bodies] + [body]
        self.chain = parents == list(range(WORLD, len(parents) - 1))
        order = range(WORLD, len(parents)) if self.chain else [k for i, up in enumerate(parents) for k in (up, i)]
        self.points = points[:, list(order)]

    def sticks(self, colour: str = "ink", width: float = 5, opacity: float = 1, name: str = "") -> Shape:
        run = 0 if self.chain else 2
        if not self.subject.planar and self.points.shape[1] <= _MOST_SOLID:
            radius = 0.005 * width * np.linalg.norm(np.diff(self.points[0], axis=0), axis=1).sum()
            return Solid(self.points, radius, 6, run, colour=colour, opacity=opacity, name=name)
        if self.subject.planar and width > 4:
            return Bar(self.points, 3 * width, run=run, colour=colour, opacity=opacity, name=name)
        return Line(self.points, width, markers=2 * width, run=run, colour=colour, opacity=opacity, name=name)

    def masses(self, model: Model, heaviest: float) -> list[Shape]:
        """Those of `model`, which has this robot's geometry."""
        shapes: list[Shape] = []
        for n, (i, inertia) in enumerate(zip(moving(model), lumped(model), strict=True)):
            R, origin = self.frames["R"][:, i], self.frames["origin"][:, i]
            centre = (origin + R @ inertia.com)[:, : self.d]
            if self.subject.planar:
                area, diagonal = inertia.mass / _PLATE, 12 * inertia.tensor[2, 2] / inertia.mass
                total, difference = np.sqrt(diagonal + 2 * area), np.sqrt(max(diagonal - 2 * area, 0))
                half = np.array([total + difference, total - difference]) / 4
                outline = inertia.com[:2] + half * [(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]
                R, origin = R[:, :2, :2], origin[:, :2]
                shapes.append(Line(outline, 1.5, fill=True, colour=nth(n), opacity=0.6, R=R, origin=origin))
                shapes.append(Dot(centre, 9, "x", colour=nth(n)))
            elif inertia.mass > 0.002 * heaviest:
                shapes.append(Dot(centre, 42 * np.sqrt(inertia.mass / heaviest), colour=nth(n), opacity=0.6))
        return shapes

    def view(self, shapes: list[Shape], title: str) -> View:
        """Framed for the robot's whole workspace, so that a smaller move looks smaller."""
        if self.subject.planar:
            return View([base((0, 0)), *shapes, pin((0, 0))], (0.72, 0.98), centre=(0.26, 0), title=title)
        whole = Figure(self.subject, self.subject.move("random").sample(np.linspace(0, 5, 40))[0]).points
        low, high = whole.min(axis=(0, 1)), whole.max(axis=(0, 1))
        reach = max(0.42 * float(np.linalg.norm(high - low)), 0.05)
        ground = min(float(low[2]), 0)
        floor = floor_grid(0.6 * reach, 0.2 * reach, ground)
        return View([floor, *shapes, *corner_axes()], 0.9 * reach, (low + high) / 2, (-55, 22), title, ground)
