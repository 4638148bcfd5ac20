"""A rigid body with no moment on it. SI units; quaternions put w first."""

import numpy as np
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

# The values on the page.
shortcut = "none"
tensor = [[0.01, 0.0, 0.0], [0.0, 0.02, 0.0], [0.0, 0.0, 0.025]]  # about the centre of mass, in body axes
wx, wy, wz = 0.1, 5.0, 0.1  # the first angular velocity, in body axes

I = np.array(tensor)
times = np.arange(1.0, 11.0)


def f(t: float, x: np.ndarray, I: np.ndarray) -> np.ndarray:
    scalar, vector, w = x[0], x[1:4], x[4:]
    quaternion_rate = np.array([-vector @ w, *(scalar * w + np.cross(vector, w))]) / 2
    dw = np.linalg.solve(I, -np.cross(w, I @ w))  # Euler's equation
    return np.concatenate([quaternion_rate, dw])


def spin(I: np.ndarray) -> np.ndarray:
    """The quaternion and the angular velocity, in a row for each of the times."""
    return solve_ivp(
        f, (0, times[-1]), [1, 0, 0, 0, wx, wy, wz], "DOP853", times, args=(I,), rtol=1e-11, atol=1e-11
    ).y.T


print("principal moments:", np.linalg.eigvalsh(I))
print("t (s), angular velocity in the body, angular momentum in the inertial frame, energy")
for t, x in zip(times, spin(I), strict=True):
    R, w = Rotation.from_quat(x[:4], scalar_first=True).as_matrix(), x[4:]
    print(f"{t:4.1f}", *(f"{value:12.5g}" for value in [*w, *R @ I @ w, w @ I @ w / 2]))

match shortcut:
    case "scalar":
        simplified = np.trace(I) / 3 * np.eye(3)
    case "diagonal":
        simplified = np.diag(I.diagonal())
match shortcut:
    case "scalar" | "diagonal":
        print("The simplified model: t (s), angular velocity in the body")
        for t, x in zip(times, spin(simplified), strict=True):
            print(f"{t:4.1f}", *(f"{value:12.5g}" for value in x[4:]))
