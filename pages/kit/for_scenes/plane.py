"""Directions and turns in the plane of a flat view."""

import numpy as np

from dynamics.tracing import Array


def heading(angle: float | Array) -> Array:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def turned(angle: Array) -> Array:
    """The planar rotations (N, 2, 2) by these angles."""
    return np.stack([heading(angle), heading(angle + np.pi / 2)], axis=-1)
