"""A quadrotor and its surroundings as shapes on the stage. Everything comes in as NED and FRD."""

import numpy as np
from numpy.typing import ArrayLike

from dynamics.rigid_body.frames import rotation_to_display, to_display
from dynamics.tracing import Array
from pages.kit.drawing import Arrow, Floor, Line, Shape, circle

AXIS_COLOURS = ("red", "green", "blue")
ROTOR_RADIUS = 0.48  # as drawn, in arm lengths
ROTOR_HEIGHT = 0.1  # above the arms
_DISC = circle(ROTOR_RADIUS, (0, 0, 0), 17)
_CORNERS = np.array([[1, 1, 0], [1, -1, 0], [-1, -1, 0], [-1, 1, 0]]) / np.sqrt(2)  # the front pair first


def quadrotor_shapes(
    R_WB: Array, position: Array, arm: float, colour: str = "ink", opacity: float = 1.0, name: str = ""
) -> list[Shape]:
    """An X frame at attitudes (N, 3, 3) and positions (N, 3), with `arm` metres from its centre to each rotor.

    In the default colour the front rotors are red. Any other colour is used throughout, as for a ghost.
    """
    R, origin, hubs = rotation_to_display(R_WB), to_display(position), arm * _CORNERS
    lift = np.array([0, 0, -ROTOR_HEIGHT * arm])
    arms = [point for hub in hubs for point in (0 * hub, hub, hub + lift)]
    discs = [arm * _DISC + hub + lift for hub in hubs]
    nose = arm * np.array([[0.45, 0, 0], [-0.2, 0.2, 0], [-0.2, -0.2, 0], [0.45, 0, 0]])
    front = "red" if colour == "ink" else colour

    def part(points: ArrayLike, tint: str, width: float, run: int = 0) -> Shape:
        return Line(points, width, fill=not run, run=run, R=R, origin=origin, colour=tint, opacity=opacity, name=name)

    frame = [part(np.stack(arms), colour, 3.5, 3), part(nose, front, 1.5)]
    return [*frame, part(np.vstack(discs[2:]), colour, 2, 17), part(np.vstack(discs[:2]), front, 2, 17)]


def axes_shapes(
    R_WA: Array, position: ArrayLike, length: float, letters: tuple[str, ...], colour: str = "", name: str = ""
) -> list[Shape]:
    """The three axes of a frame whose columns, (3, 3) or (N, 3, 3), are given in NED."""
    at, axes = to_display(position), length * rotation_to_display(R_WA)
    return [
        Arrow(at, axes[..., i], 1.8, letter, colour=colour or AXIS_COLOURS[i], name=name)
        for i, letter in enumerate(letters)
    ]


def floor(down: float, spacing: float, reach: float) -> Floor:
    """A level grid, `down` metres below the origin."""
    return Floor(-down, spacing, reach, colour="faint", opacity=0.5)
