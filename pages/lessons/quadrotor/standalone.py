"""The quadrotor as a short script that stands alone."""

import numpy as np

from dynamics.autopilot import open_loop
from dynamics.systems.quadrotor import AIR_DENSITY, GRAVITY, SPIN
from pages.kit.controls import Values
from pages.lessons._attitude import PLAIN_ROTATION, plain_array
from pages.scenes.quadrotor.controls import rotor_fractions, vehicle_of

_SCRIPT = '''"""A quadrotor in open loop. NED world, FRD body, SI units; quaternions put w first."""

import numpy as np

m, g, rho, CdA = {m:.10g}, {g}, {rho}, {vehicle.CdA:.10g}
I = {tensor}
hubs = {hubs}  # from the centre of mass
spin = {spin}  # +1 is clockwise from above
kT, kQ, J, lag = {vehicle.kT:.10g}, {vehicle.kQ:.10g}, {vehicle.rotor_inertia:.10g}, {vehicle.lag:.10g}
hover = {hover}  # rad/s
command = {command}
z = np.array([0.0, 0.0, 1.0])


{rotation}


def rate(x):
    position, quat, w, v, rotors = np.split(x, [3, 7, 10, 13])
    R = rotation(quat)
    rotor_rates = (command - rotors) / lag

    # Loads, all in body axes.
    thrusts = -kT * np.outer(rotors**2, z)
    force = thrusts.sum(axis=0) + R.T @ (m * g * z) - rho / 2 * CdA * np.linalg.norm(v) * v
    moment = np.cross(hubs, thrusts).sum(axis=0)  # differential thrust
    moment -= spin @ (kQ * rotors**2 + J * rotor_rates) * z  # reaction
    moment -= np.cross(w, J * (spin @ rotors) * z)  # gyroscopic

    dv = force / m - np.cross(w, v)  # Newton
    dw = np.linalg.solve(I, moment - np.cross(w, I @ w))  # Euler
    return np.concatenate([R @ v, quaternion_rate(quat, w), dw, dv, rotor_rates])


h = 0.002
x = np.concatenate([[0, 0, 0], [1, 0, 0, 0], [0, 0, 0], [0, 0, 0], hover])
print("t (s), north, east, down (m), p, q, r (rad/s)")
for k in range(1, 1001):
    k1 = rate(x)
    k2 = rate(x + h / 2 * k1)
    k3 = rate(x + h / 2 * k2)
    k4 = rate(x + h * k3)
    x = x + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
    if k % 125 == 0:
        print(f"{{k * h:4.2f}}", *(f"{{value:11.6f}}" for value in [*x[:3], *x[7:10]]))
'''


def script(values: Values) -> str:
    vehicle = vehicle_of(values)
    pilot = open_loop(vehicle, rotor_fractions(values))
    arrays = {"tensor": vehicle.inertia.tensor, "hubs": vehicle.hubs, "hover": pilot.hover, "command": pilot.speeds}
    written = {name: plain_array(array) for name, array in (arrays | {"spin": np.array(SPIN)}).items()}
    constants = {"m": vehicle.inertia.mass, "g": GRAVITY, "rho": AIR_DENSITY}
    return _SCRIPT.format(vehicle=vehicle, rotation=PLAIN_ROTATION, **constants, **written)
