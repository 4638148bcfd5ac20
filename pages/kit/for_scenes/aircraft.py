"""A quadrotor and its surroundings as shapes on the stage. Everything comes in as NED and FRD."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dynamics.flight.ground import LEG, STANCE
from dynamics.rigid_body.frames import rotation_to_display, to_display
from dynamics.systems.quadrotor import CORNERS, SPIN
from dynamics.tracing import Array
from pages.kit.drawing import Arrow, Floor, Line, Shape, Solid, circle, corner_axes
from pages.kit.palette import AXIS_COLOURS

ROTOR_RADIUS = 0.48  # as drawn, in arm lengths
ROTOR_HEIGHT = 0.14  # above the arms
_TURNING = 17.0  # rad/s: the rotors are drawn far slower than they turn, which no screen could follow
_DISC = circle(ROTOR_RADIUS, (0, 0, 0), 21)


def quadrotor_shapes(
    R_WB: Array, position: Array, arm: float, colour: str = "structure", opacity: float = 1.0, name: str = ""
) -> list[Shape]:
    """An X frame at attitudes (N, 3, 3) and positions (N, 3), with `arm` metres from its centre to each rotor.

    In the default colour the front rotors are blue. Any other colour is used throughout, as for a second model.
    """
    placed: dict[str, Any] = {"R": rotation_to_display(R_WB), "origin": to_display(position), "name": name}
    front = "body" if colour == "structure" else colour
    tints = [front if corner[0] > 0 else colour for corner in CORNERS]
    up = np.array([0.0, 0.0, -1.0])

    def solid(points: ArrayLike, radius: tuple[float, float], tint: str, sides: int = 4, spin: float = 0) -> Solid:
        section = (arm * radius[0], arm * radius[1])
        return Solid(arm * np.array(points), section, sides, 2, spin=spin, colour=tint, opacity=opacity, **placed)

    legs = [point for corner in CORNERS for point in (0.3 * corner, STANCE * corner - LEG * up)]
    shapes: list[Shape] = [Line(arm * np.array(legs), 2.5, run=2, colour=colour, opacity=opacity, **placed)]
    for corner, tint in zip(CORNERS, tints, strict=True):
        disc = arm * (_DISC + corner + ROTOR_HEIGHT * up)
        shapes.append(Line(disc, 1, fill=True, colour=tint, opacity=0.35 * opacity, **placed))
    shapes.append(solid([(-0.3, 0, 0), (0.22, 0, 0)], (0.2, 0.11), colour, 6))
    shapes.append(solid([(0.22, 0, 0), (0.38, 0, 0)], (0.13, 0.08), front))
    for corner, tint, spin in zip(CORNERS, tints, SPIN, strict=True):
        hub = corner + ROTOR_HEIGHT * up
        blade = np.array([0.95 * ROTOR_RADIUS, 0, 0])
        shapes.append(solid([0.25 * corner, 0.94 * corner], (0.045, 0.035), colour))
        shapes.append(solid([corner - 0.05 * up, hub], (0.075, 0.075), tint))
        shapes.append(
            solid([hub - blade + 0.02 * up, hub + blade + 0.02 * up], (0.04, 0.008), tint, spin=spin * _TURNING)
        )
    return shapes


def compass() -> list[Shape]:
    return corner_axes("NED", to_display(np.eye(3)))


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
