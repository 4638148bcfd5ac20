"""What the two pendulums' scenes share."""

import numpy as np
from numpy.typing import ArrayLike

from dynamics import InputError
from dynamics.errors import require
from dynamics.tracing import Array
from pages.kit.drawing import Dot, Line, Shape

FULL_TURN = (-360, 360)  # degrees
MOST_SAMPLES = 20_000
FASTEST_LIVE = 40.0  # rad/s


def hanging(angle: ArrayLike, length: ArrayLike = 1.0) -> Array:
    """The (x, y) at this angle from the downward vertical."""
    return np.stack([np.sin(angle) * length, -np.cos(angle) * length], axis=-1)


def angle_of(x: float, y: float) -> float:
    """The reverse, in degrees."""
    return np.degrees(np.arctan2(x, -y))


def check_length(duration: float, rate: float) -> None:
    """A fast pendulum needs many samples a second, so it can be shown for less long."""
    longest = MOST_SAMPLES / rate
    error = InputError(f"this pendulum can be shown for {longest:.3g} s", code="too_many_swings", longest=longest)
    require(duration <= longest, error)


def grip_rate(omega: float) -> float:
    """How fast a held bob follows the hand: fast enough, beside the swing's own ω, that it hardly sags."""
    message = "this pendulum swings too fast to be followed live"
    require(omega < FASTEST_LIVE, InputError(message, code="swings_too_fast", period=2 * np.pi / FASTEST_LIVE))
    return np.maximum(40.0, 12 * omega)


def protractor(radius: float, marks_at: float) -> list[Shape]:
    """A dial round the pivot with a tick every 10°, and the plumb line from which angles are measured."""
    degrees = np.arange(0, 360, 10)
    outward = hanging(np.radians(degrees))
    inner = np.where(degrees % 30, 0.975, 0.94)[:, None]
    ticks = radius * np.stack([inner * outward, outward], axis=1)
    marks = {"90°": 90, "180°": 180, "−90°": -90}
    return [
        Line(ticks.reshape(-1, 2), width=1, run=2, colour="faint"),
        Line([(0, 0), (0, -radius)], width=1, dash="dash", colour="faint"),
        *[Dot(hanging(np.radians(at), marks_at), 0, text=mark, colour="guide") for mark, at in marks.items()],
    ]
