"""What the two pendulums' pictures share."""

import numpy as np
from numpy.typing import ArrayLike

from dynamics.tracing import Array
from pages.kit.drawing import Dot, Line, Shape


def hanging(angle: ArrayLike, length: ArrayLike = 1.0) -> Array:
    """The (x, y) at this angle from the downward vertical."""
    return np.stack([np.sin(angle) * length, -np.cos(angle) * length], axis=-1)


def angle_of(x: float, y: float) -> float:
    """The reverse, in degrees."""
    return float(np.degrees(np.arctan2(x, -y)))


def bob_size(mass: float, unit: float) -> float:
    """Pixels across, for bobs of one material, of which 1 kg is `unit` across."""
    return unit * mass ** (1 / 3)


def protractor(radius: float) -> list[Shape]:
    """A dial round the pivot with a tick every 10°, and the plumb line from which angles are measured."""
    degrees = np.arange(0, 360, 10)
    inner = np.where(degrees % 30, 0.975, 0.94) * radius
    ticks = np.stack([hanging(np.radians(degrees), inner), hanging(np.radians(degrees), radius)], axis=1)
    marks = {"90°": 90, "180°": 180, "−90°": -90}
    return [
        Line(ticks.reshape(-1, 2), width=1, run=2, colour="faint"),
        Line([(0, 0), (0, -radius)], width=1, dash="dash", colour="faint"),
        *[Dot(hanging(np.radians(at), 0.84 * radius), 0, text=mark, colour="grey") for mark, at in marks.items()],
    ]
