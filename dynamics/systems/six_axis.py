"""The Unimation PUMA 560, a six-axis industrial arm whose dynamics have been measured and published.

        o──────o q3       z up. With every angle zero, the upper arm points along +x and the forearm straight up.
        │q2    │          Standard Denavit-Hartenberg frames.
        │      ◊ q4 q5 q6
      ══╧══ q1

The figures are those of Peter Corke's Robotics Toolbox for Python (`models/DH/Puma560.py`), which credits Corke and
Armstrong-Hélouvry, "A search for consensus among model parameters reported for the PUMA 560 robot", ICRA 1994. They
reproduce the joint torques, but are not all possible bodies: link 1 has only its moment about the vertical, and link
3's moments break the triangle inequality. Dry friction is the mean of the two directions. The torque limits are the
ones commonly quoted from Armstrong, Khatib and Burdick (ICRA 1986), and were not checked against that paper.
"""

import numpy as np

from dynamics.forces import Damper, Friction
from dynamics.inertia import Inertia
from dynamics.model import Element, Model
from dynamics.robots.dh import Row, chain
from dynamics.robots.robot import carrying

_RIGHT = np.pi / 2
TABLE = (
    Row(0.0, 0.672, 0.0, _RIGHT),
    Row(0.0, 0.0, 0.4318, 0.0),
    Row(0.0, 0.15005, 0.0203, -_RIGHT),
    Row(0.0, 0.4318, 0.0, _RIGHT),
    Row(0.0, 0.0, 0.0, -_RIGHT),
    Row(0.0, 0.0, 0.0, 0.0),
)
INERTIAS = (
    Inertia(0.0, (0, 0, 0), (0, 0.35, 0)),
    Inertia(17.4, (-0.3638, 0.006, 0.2275), (0.13, 0.524, 0.539)),
    Inertia(4.8, (-0.0203, -0.0141, 0.070), (0.066, 0.086, 0.0125)),
    Inertia(0.82, (0, 0.019, 0), (1.8e-3, 1.3e-3, 1.8e-3)),
    Inertia(0.34, (0, 0, 0), (0.3e-3, 0.4e-3, 0.3e-3)),
    Inertia(0.09, (0, 0, 0.032), (0.15e-3, 0.15e-3, 0.04e-3)),
)
TRAVEL = np.radians([(-160, 160), (-45, 225), (-225, 45), (-110, 170), (-100, 100), (-266, 266)])
EFFORT = (97.6, 186.4, 89.4, 24.2, 20.1, 21.3)  # N·m
GEAR = np.array([62.6111, 107.815, 53.7063, 76.0364, 71.923, 76.686])
# At the motor: kg·m², N·m·s/rad and N·m.
MOTOR_INERTIA = np.array([200e-6, 200e-6, 200e-6, 33e-6, 33e-6, 33e-6])
MOTOR_DAMPING = np.array([1.48e-3, 0.817e-3, 1.38e-3, 71.2e-6, 82.6e-6, 36.7e-6])
MOTOR_FRICTION = np.array([0.415, 0.0985, 0.1185, 14.05e-3, 11.88e-3, 7.23e-3])


def six_axis_arm(rotors: bool = True, friction: bool = True) -> Model:
    """A gear multiplies its motor's dry friction by the ratio, and its inertia and damping by the ratio squared."""
    elements: list[Element] = [Damper(i, b) for i, b in enumerate((GEAR**2 * MOTOR_DAMPING).tolist())]
    elements += [Friction(i, level) for i, level in enumerate((GEAR * MOTOR_FRICTION).tolist())]
    bodies = chain(TABLE, INERTIAS, (rotors * GEAR**2 * MOTOR_INERTIA).tolist())
    return Model(bodies, elements=tuple(elements) if friction else ())


def lopsided_six_axis() -> Model:
    """A small mass in a corner of each link gives it every product of inertia."""
    model = six_axis_arm(friction=False)
    for body in range(6):
        model = carrying(carrying(model, body, Inertia(0.1, (0.1, 0.2, 0.3))), body, Inertia(0.1))
    return model
