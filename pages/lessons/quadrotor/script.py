"""The quadrotor's flight as a script that needs only NumPy."""

import numpy as np

from dynamics.flight.manoeuvres import START, Gust
from dynamics.systems.quadrotor import AIR_DENSITY, GRAVITY, SPIN
from pages.kit.controls import Values
from pages.kit.for_tabs.attitude import plain_array
from pages.lessons.quadrotor.controls import TIMING
from pages.lessons.quadrotor.model import flown_with
from pages.lessons.quadrotor.pilot_script import pilot_source

_LONGEST_STEP = 0.02  # s
_ROW_EVERY = 0.25  # s
_STILL_AIR = """
def wind(t):
    return np.zeros(3)
"""
_GUST = '''
def wind(t):
    """A gust that rises and dies away, in NED."""
    u = min(max((t - {gust.begins:g}) / {gust.lasts:g}, 0), 1)
    return {peak} * np.sin(np.pi * u) ** 2
'''
_SCRIPT = '''"""A quadrotor's flight. NED world, FRD body, SI units; quaternions put w first."""

import numpy as np

m = {vehicle.inertia.mass:.10g}  # with any payload
I = {tensor}
g = {g}
rho = {rho}
CdA = {vehicle.CdA:.10g}
hubs = {hubs}  # rotors 1 to 4, from the centre of mass
spin = {spin}  # +1 is clockwise from above
kT = {vehicle.kT:.10g}
kQ = {vehicle.kQ:.10g}
J = {vehicle.rotor_inertia:.10g}  # of one rotor
lag = {vehicle.lag:.10g}
top_speed = {vehicle.max_speed:.10g}  # of a rotor
heading = {heading:.10g}
z = np.array([0.0, 0.0, 1.0])

# The rotors' thrusts that give a total thrust and three moments.
mixer = np.linalg.inv([np.ones(4), -hubs[:, 1], hubs[:, 0], -spin * kQ / kT])
hover = np.sqrt(mixer[:, 0] * m * g / kT)


def skew(a):
    """The matrix for which skew(a) @ b is the cross product of a and b."""
    x, y, z = a.tolist()
    return np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])


def rotation(quat):
    """The matrix that turns body axes into the world's."""
    S = skew(quat[1:])
    return np.eye(3) + 2 * (quat[0] * S + S @ S) / (quat @ quat)


def drag(v_air):
    return -rho / 2 * CdA * np.sqrt(v_air @ v_air) * v_air

{wind}
{pilot}

def rate(t, x):
    position, quat, w, v, rotors = x[:3], x[3:7], x[7:10], x[10:13], x[13:]
    R = rotation(quat)
    w_cross = skew(w)
    command = np.minimum(rotor_command(t, position, R, w, v), top_speed)
    rotor_rates = (command - rotors) / lag

    # Loads, all in body axes.
    thrusts = kT * rotors**2
    force = -thrusts.sum() * z + R.T @ (m * g * z) + drag(v - R.T @ wind(t))
    moment = skew(z) @ (thrusts @ hubs)  # differential thrust
    moment -= spin @ (kQ * rotors**2 + J * rotor_rates) * z  # reaction
    moment -= w_cross @ (J * (spin @ rotors) * z)  # gyroscopic

    dv = force / m - w_cross @ v  # Newton
    dw = np.linalg.solve(I, moment - w_cross @ I @ w)  # Euler
    quat_rate = np.concatenate([[-quat[1:] @ w], quat[0] * w - w_cross @ quat[1:]]) / 2
    return np.concatenate([R @ v, quat_rate, dw, dv, rotor_rates])


start = {start:g}  # it hovers until then
duration = {duration:g}
steps_a_row = {steps}
h = {every} / steps_a_row
level = [np.cos(heading / 2), 0, 0, np.sin(heading / 2)]
x = np.concatenate([np.zeros(3), level, np.zeros(3), np.zeros(3), hover])

print("t (s), north, east, down (m), p, q, r (rad/s)")
for k in range(round((duration - start) / h)):
    t = start + k * h
    k1 = rate(t, x)
    k2 = rate(t + h / 2, x + h / 2 * k1)
    k3 = rate(t + h / 2, x + h / 2 * k2)
    k4 = rate(t + h, x + h * k3)
    x = x + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
    if (k + 1) % steps_a_row == 0:
        print(f"{{t + h:4.2f}}", *(f"{{value:11.6f}}" for value in [*x[:3], *x[7:10]]))
'''


def _wind_source(gust: Gust | None) -> str:
    return _GUST.format(gust=gust, peak=plain_array(gust.peak)) if gust else _STILL_AIR


def script(values: Values) -> str:
    flight, flown = flown_with(values)
    vehicle = flight.vehicle
    fastest_turn = np.linalg.norm(flown["w"], axis=1).max()
    step = min(_LONGEST_STEP, vehicle.lag, 0.1 / (1 + fastest_turn))
    return _SCRIPT.format(
        vehicle=vehicle,
        tensor=plain_array(vehicle.inertia.tensor),
        g=GRAVITY,
        rho=AIR_DENSITY,
        hubs=plain_array(vehicle.hubs),
        spin=plain_array(SPIN),
        heading=flight.pilot.heading,
        wind=_wind_source(flight.gust),
        pilot=pilot_source(values),
        start=START if values.manoeuvre in ("open_loop", "tune") else 0,
        duration=TIMING[values.manoeuvre][0],
        steps=int(np.ceil(_ROW_EVERY / step)),
        every=_ROW_EVERY,
    )
