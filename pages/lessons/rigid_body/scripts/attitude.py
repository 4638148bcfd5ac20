"""An aircraft that turns at constant body rates. Angles are Z-Y-X, in NED/FRD."""

import numpy as np
from scipy.spatial.transform import Rotation

# The values on the page.
roll, pitch, yaw = 30.0, 45.0, 0.0  # at the start, degrees
p, q, r = 0.1, 0.2, 0.3  # rad/s

SWAP = np.array([[0, 1, 0], [1, 0, 0], [0, 0, -1]])  # between NED and ENU
FLIP = np.diag([1, -1, -1])  # between FRD and FLU


def to_euler(R: np.ndarray) -> np.ndarray:
    """Roll, pitch and yaw, in degrees."""
    theta = np.arctan2(-R[2, 0], np.hypot(R[0, 0], R[1, 0]))
    if np.cos(theta) < 1e-9:  # gimbal lock: roll and yaw cannot be told apart, so yaw takes both
        return np.degrees([0, theta, np.arctan2(-R[0, 1], R[1, 1])])
    return np.degrees([np.arctan2(R[2, 1], R[2, 2]), theta, np.arctan2(R[1, 0], R[0, 0])])


R0 = Rotation.from_euler("ZYX", [yaw, pitch, roll], degrees=True).as_matrix()
print("t (s); roll, pitch and yaw (deg) in NED/FRD; in ENU/FLU; and if p, q and r are wrongly summed as angles")
for t in range(7):
    turned = t * np.array([p, q, r])
    R = R0 @ Rotation.from_rotvec(turned).as_matrix()
    wrong = np.array([roll, pitch, yaw]) + np.degrees(turned)
    print(f"{t:4.1f}", *(f"{angle:9.3f}" for angle in [*to_euler(R), *to_euler(SWAP @ R @ FLIP), *wrong]))
