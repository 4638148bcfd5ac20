"""What an inertia tensor says about a body. SI units."""

import numpy as np
from scipy.spatial.transform import Rotation

# The values on the page.
mode = "shape"
m = 1.0
tensor = [[0.01, 0.0, 0.0], [0.0, 0.02, 0.0], [0.0, 0.0, 0.025]]  # about the centre of mass, in body axes
axis, turn = "z", 30.0  # the new frame is turned about this axis, by so many degrees
shift_x, shift_y, shift_z = 0.0, 0.0, 0.0  # its origin, in body axes

I = np.array(tensor)
moments, axes = np.linalg.eigh(I)
print("principal moments:", moments)
print("principal axes, a column each:", axes, sep="\n")

match mode:
    case "shape":
        w = np.array([0, 0, 2 * np.pi / 8])  # a shaft turns the body about z, once in 8 s
        L = I @ w
        shaft = np.cross(w, L)  # Euler's equation, with no angular acceleration
        print("angular momentum, in body axes:", L)
        print("moment from the shaft, in body axes:", shaft)
    case "frame":
        R = Rotation.from_euler(axis, turn, degrees=True).as_matrix().T  # from the body's axes to the new ones
        d = R @ [shift_x, shift_y, shift_z]
        I_new = R @ I @ R.T + m * (d @ d * np.eye(3) - np.outer(d, d))
        print("the tensor in the new frame:", I_new, sep="\n")
