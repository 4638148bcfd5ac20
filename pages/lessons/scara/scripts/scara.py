"""A SCARA's inverse dynamics in its eight base parameters, and the study on the page, run by Dynamics Lab's engine."""

import numpy as np

import dynamics as dyn
from dynamics.identification.commissioning import NAMES, fastest_cycle, from_drawings, identified, parameters
from dynamics.robots.scara_cycle import elastic_swing, run_cycle
from dynamics.robots.simplification import Switches, minimal
from dynamics.systems.scara import scara

# The values on the page.
study = "model"
payload = 2.0  # kg
offset, tolerance = 0.0, 0.1  # mm
payload_error, unknown, noise = 0.0, 10.0, 10.0  # %
speed, threshold = 3.2, 0.0  # rad/s
processor = 0.4  # millions of operations a second
servo = 10.0  # Hz
diagonal, lift, regrouped, independent, terms = False, False, False, False, "all"  # the controller's simplifications
stiffness = 5.0  # kN m/rad
backlash = 0.0  # minutes of arc

robot = scara(payload, offset / 1000)
base = minimal(robot)
SUMS = np.tri(3)  # a link's angle is the sum of the joint angles up to it


def inverse_dynamics(q: np.ndarray, qd: np.ndarray, qdd: np.ndarray) -> np.ndarray:
    """Of the shoulder, the elbow, the wrist and the lift. MX and MY are those of the second and third links."""
    angle, rate, acceleration = SUMS @ q[:3], SUMS @ qd[:3], SUMS @ qdd[:3]
    moments = base.ZZ * acceleration
    for a, b in (0, 1), (0, 2), (1, 2):
        cos, sin = np.cos(angle[b] - angle[a]), np.sin(angle[b] - angle[a])
        P = base.lengths[a] * (base.MX[b - 1] * cos - base.MY[b - 1] * sin)
        Q = base.lengths[a] * (base.MX[b - 1] * sin + base.MY[b - 1] * cos)
        moments[a] += P * acceleration[b] - Q * rate[b] ** 2
        moments[b] += P * acceleration[a] + Q * rate[a] ** 2
    return np.append(SUMS.T @ moments, base.M4 * (qdd[3] + base.g))


state = np.random.default_rng(0).normal(size=(3, 4))
print("torques from eight parameters:", inverse_dynamics(*state))
print("torques from Newton-Euler:    ", dyn.inverse_dynamics(robot, *state))

match study:
    case "model":
        believed = scara(payload * (1 + payload_error / 100), offset / 1000)  # the robot as its controller knows it
        switches = Switches(diagonal, lift, regrouped, independent, terms, threshold)
        cycle = run_cycle(robot, believed, switches, speed, 1e6 * processor, servo)
        print(f"the model takes {cycle.controller.law.operations()} operations")
        print(f"the cycle is {cycle.ending}, with a peak error of {1000 * cycle.tip_error.max():.3g} mm")
    case "rigid":
        swing = elastic_swing(robot, speed, 1000 * stiffness, np.radians(backlash / 60))
        print(f"first mode: {swing.frequency:.3g} Hz, ringing: {1000 * swing.ringing:.2g} mm")
    case "identify":
        drawn = scara(payload * (1 - unknown / 100), offset / 1000)  # with only the payload that is known
        laws = {"drawn": from_drawings(robot, drawn), "identified": identified(robot, noise / 100)}
        speeds = {}
        for name, law in laws.items():
            speeds[name], cycle = fastest_cycle(robot, drawn, law, tolerance / 1000, 1e6 * processor, servo)
            print(name, dict(zip(NAMES, parameters(law).round(4).tolist(), strict=True)))
            print(f"  {cycle.ending} at {speeds[name]:.3g} rad/s, error {1000 * cycle.tip_error.max():.3f} mm")
