"""The script on the Code tab: one for each of the scene's modes, in plain NumPy."""

from pages.kit.controls import Values
from pages.kit.for_tabs.attitude import PLAIN_ROTATION, plain_array
from pages.lessons.rigid_body import attitude, spin, tensor
from pages.lessons.rigid_body.model import Solid

_SPIN = '''"""A rigid body with no moment on it. SI units; quaternions put w first."""

import numpy as np

I = {tensor}  # about the centre of mass, in body axes
w0 = {w0}
duration = {duration}
h = {h:g}


{rotation}


def spin(I):
    """The quaternion and the angular velocity in the body, once a second."""

    def rate(x):
        quat, w = x[:4], x[4:]
        dw = np.linalg.solve(I, -np.cross(w, I @ w))  # Euler's equation
        return np.concatenate([quaternion_rate(quat, w), dw])

    x = np.concatenate([[1, 0, 0, 0], w0])
    for second in range(1, duration + 1):
        for _ in range(round(1 / h)):
            k1 = rate(x)
            k2 = rate(x + h / 2 * k1)
            k3 = rate(x + h / 2 * k2)
            k4 = rate(x + h * k3)
            x = x + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        yield second, x[:4], x[4:]


print("principal moments:", np.linalg.eigvalsh(I))
print("t (s), angular velocity in the body, angular momentum in the inertial frame, energy")
for t, quat, w in spin(I):
    print(f"{{t:4.1f}}", *(f"{{value:12.5g}}" for value in [*w, *rotation(quat) @ I @ w, w @ I @ w / 2]))
'''

_SIMPLIFIED = {"scalar": "np.trace(I) / 3 * np.eye(3)", "diagonal": "np.diag(I.diagonal())"}

_COMPARISON = """
print("The simplified model: t (s), angular velocity in the body")
for t, quat, w in spin({simplified}):
    print(f"{{t:4.1f}}", *(f"{{value:12.5g}}" for value in w))
"""

_SHAPE = '''"""A body that a shaft turns steadily about z, through its centre of mass. SI units."""

import numpy as np

I = {tensor}  # about the centre of mass, in body axes
w = np.array([0, 0, 2 * np.pi / {turn_time:g}])

moments, axes = np.linalg.eigh(I)
L = I @ w
shaft = np.cross(w, L)  # Euler's equation, with no angular acceleration

print("principal moments:", moments)
print("principal axes, a column each:", axes, sep="\\n")
print("angular momentum, in body axes:", L)
print("moment from the shaft, in body axes:", shaft)
'''

_FRAME = '''"""An inertia tensor in a frame that is turned and shifted. SI units."""

import numpy as np

m = {mass:.10g}
I = {tensor}  # about the centre of mass, in body axes
axis = np.array({axis})
turn = np.radians({turn})
shift = {shift}  # the new origin, in body axes

# Rodrigues' formula gives the new axes. R takes coordinates in the body's axes to those in the new ones.
cross = np.cross(np.eye(3), axis)
R = (np.eye(3) + np.sin(turn) * cross + (1 - np.cos(turn)) * cross @ cross).T
d = R @ shift
I_new = R @ I @ R.T + m * (d @ d * np.eye(3) - np.outer(d, d))

print("the tensor in the new frame:", I_new, sep="\\n")
'''

_ATTITUDE = '''"""An aircraft that turns at constant body rates. Angles are Z-Y-X, in NED/FRD."""

import numpy as np

start = np.radians({angles})  # roll, pitch, yaw
w = {w}  # p, q, r in rad/s
duration = {duration}

SWAP = np.array([[0, 1, 0], [1, 0, 0], [0, 0, -1]])  # between NED and ENU
FLIP = np.diag([1, -1, -1])  # between FRD and FLU


def turn(vector):
    """The rotation about this vector by its length: Rodrigues' formula."""
    angle = np.linalg.norm(vector)
    cross = np.cross(np.eye(3), vector / (angle or 1))
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def from_euler(roll, pitch, yaw):
    x, y, z = np.eye(3)
    return turn(yaw * z) @ turn(pitch * y) @ turn(roll * x)


def to_euler(R):
    pitch = np.arctan2(-R[2, 0], np.hypot(R[0, 0], R[1, 0]))
    if np.cos(pitch) < 1e-9:  # gimbal lock: roll and yaw cannot be told apart, so yaw takes both
        return np.array([0, pitch, np.arctan2(-R[0, 1], R[1, 1])])
    return np.array([np.arctan2(R[2, 1], R[2, 2]), pitch, np.arctan2(R[1, 0], R[0, 0])])


print("t (s); roll, pitch and yaw (deg) in NED/FRD; in ENU/FLU; and if p, q and r are wrongly summed as angles")
for t in range(duration + 1):
    R = from_euler(*start) @ turn(w * t)
    angles = np.degrees([*to_euler(R), *to_euler(SWAP @ R @ FLIP), *(start + w * t)])
    print(f"{{t:4.1f}}", *(f"{{angle:9.3f}}" for angle in angles))
'''


def _spin(v: Values) -> str:
    w0 = [v.wx, v.wy, v.wz]
    source = _SPIN.format(
        tensor=plain_array(Solid(v).tensor),
        w0=plain_array(w0),
        duration=round(spin.DURATION),
        h=0.005 if max(map(abs, w0)) <= 8 else 0.001,
        rotation=PLAIN_ROTATION,
    )
    if v.shortcut != "none":
        source += _COMPARISON.format(simplified=_SIMPLIFIED[v.shortcut])
    return source


def _shape(v: Values) -> str:
    return _SHAPE.format(tensor=plain_array(Solid(v).tensor), turn_time=tensor.TURN_TIME)


def _frame(v: Values) -> str:
    solid = Solid(v)
    return _FRAME.format(
        mass=solid.inertia.mass,
        tensor=plain_array(solid.tensor),
        axis=[int(axis == v.axis) for axis in "xyz"],
        turn=v.turn,
        shift=plain_array([v.shift_x, v.shift_y, v.shift_z]),
    )


def _attitude(v: Values) -> str:
    w = plain_array([v.p, v.q, v.r])
    return _ATTITUDE.format(angles=[v.roll, v.pitch, v.yaw], w=w, duration=round(attitude.DURATION))


def script(v: Values) -> str:
    return {"spin": _spin, "shape": _shape, "frame": _frame, "attitude": _attitude}[v.mode](v)
