"""How is one flight written in the two usual conventions?

Aviation uses a North-East-Down world and a Forward-Right-Down body. Robotics uses East-North-Up and Forward-Left-Up.
Both changes are half turns, so each `swap_` function goes either way. They take one value, or rows of them.

>>> np.degrees(swap_euler(np.radians([5, -10, 30]))).round()
array([ 5., 10., 60.])
"""

import numpy as np
from numpy.typing import ArrayLike

from dynamics.tracing import Array, as_array

R_ENU_NED = np.array([[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, -1.0]])
R_FLU_FRD = np.diag([1.0, -1.0, -1.0])
R_DISPLAY_NED = np.diag([1.0, -1.0, -1.0])  # pictures have z up, and keep north along x


def swap_world(vector: ArrayLike) -> Array:
    """A position or velocity, NED ↔ ENU: x and y change places, and z changes sign."""
    return as_array(vector) @ R_ENU_NED


def swap_body(vector: ArrayLike) -> Array:
    """A body rate or specific force, FRD ↔ FLU: y and z change sign."""
    return as_array(vector) @ R_FLU_FRD


def swap_euler(angles: ArrayLike) -> Array:
    """Z-Y-X angles, NED/FRD ↔ ENU/FLU: roll stays, pitch changes sign, and yaw becomes 90° − ψ, within ±180°."""
    roll, pitch, yaw = np.moveaxis(as_array(angles), -1, 0)
    return np.stack([roll, -pitch, np.arctan2(np.cos(yaw), np.sin(yaw))], axis=-1)


def to_display(vector_NED: ArrayLike) -> Array:
    """A NED vector in the axes of a picture: north, west, up."""
    return as_array(vector_NED) @ R_DISPLAY_NED


def rotation_to_display(R_NED_B: ArrayLike) -> Array:
    """The matrix that turns a body's vectors into the axes of a picture."""
    return R_DISPLAY_NED @ as_array(R_NED_B)
