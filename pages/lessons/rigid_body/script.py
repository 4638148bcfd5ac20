"""The script of the Code tab."""

from pages.kit.controls import Values
from pages.kit.for_tabs.attitude import PLAIN_ROTATION, plain_array
from pages.lessons.rigid_body.model import Solid

_SCRIPT = '''"""A rigid body with no moment on it. SI units; quaternions put w first."""

import numpy as np

I = {tensor}  # about the centre of mass, in body axes
w0 = {w0}


{rotation}


def rate(x):
    quat, w = x[:4], x[4:]
    dw = np.linalg.solve(I, -np.cross(w, I @ w))  # Euler's equation
    return np.concatenate([quaternion_rate(quat, w), dw])


print("principal moments:", np.linalg.eigvalsh(I))
print("t (s), angular velocity in the body, angular momentum in the room, energy")
h = 0.005
x = np.concatenate([[1, 0, 0, 0], w0])
for k in range(1, 2001):
    k1 = rate(x)
    k2 = rate(x + h / 2 * k1)
    k3 = rate(x + h / 2 * k2)
    k4 = rate(x + h * k3)
    x = x + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
    if k % 200 == 0:
        w = x[4:]
        print(f"{{k * h:4.1f}}", *(f"{{value:12.5g}}" for value in [*w, *rotation(x[:4]) @ I @ w, w @ I @ w / 2]))
'''


def script(values: Values) -> str:
    w0 = plain_array([values.wx, values.wy, values.wz])
    return _SCRIPT.format(tensor=plain_array(Solid(values).tensor), w0=w0, rotation=PLAIN_ROTATION)
