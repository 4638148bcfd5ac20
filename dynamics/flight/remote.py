"""What does a person with two sticks command? That depends on the loop of the cascade at which they come in.

    velocity    the sticks ask for a velocity, and the autopilot does the rest. Let go, and it stops
    attitude    they ask for a tilt. Let go, and it levels out, but drifts on
    rotors      they speed up some rotors and slow the others. Let go, and it keeps turning

Each stick's axis runs from −1 to 1. The four are forward, right, up and yaw to the right.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.flight.autopilot import Cascade
from dynamics.systems.quadrotor import CORNERS, SPIN, State
from dynamics.tracing import Array, Expr, as_array

TOP_SPEED = 4.0  # m/s
TOP_CLIMB = 2.0  # m/s
TOP_TILT = np.radians(20)
TOP_YAW_RATE = np.radians(90)
ROTOR_SHARES = (0.008, 0.008, 0.08, 0.04)  # of the hovering speed, for each axis at full travel


def level_direction(sticks: Array, heading: float) -> Array:
    """Forward and right, as north and east."""
    forward, right = sticks[0], sticks[1]
    cos, sin = np.cos(heading), np.sin(heading)
    return as_array([forward * cos - right * sin, forward * sin + right * cos])


def rotor_fractions(sticks: Array) -> Array:
    """Of each rotor's hovering speed. To go forward the rear rotors speed up, and to yaw right those that turn left."""
    effects = np.c_[-np.sign(CORNERS[:, :2]), np.ones(4), -np.array(SPIN)]
    return 1 + effects @ (sticks * np.array(ROTOR_SHARES))


@dataclass(frozen=True, eq=False)
class Remote(Cascade):
    asked: tuple[float, ...]  # the velocity, in NED
    anchor: tuple[float, ...]  # the position to hold, along the directions that the plan holds
    lean: tuple[float, ...]  # the tangent of the tilt toward north and east
    speeds: tuple[float, ...]  # of the rotors
    by_attitude: float  # 1.0 or 0.0
    by_rotors: float
    health: tuple[float, ...]  # the share of its command that each motor reaches. The autopilot does not know it.

    def velocity(self, t: Expr) -> Expr:
        return ca.vertcat(*self.asked)

    def force(self, t: Expr, position: Expr, velocity: Expr) -> Expr:
        holding = super().force(t, position - ca.vertcat(*self.anchor), velocity)
        leaning = holding[2] * ca.vertcat(-self.lean[0], -self.lean[1], 1)
        return ca.if_else(self.by_attitude, leaning, holding)

    def rotor_speeds(self, t: Expr, state: State) -> Expr:
        commanded = ca.if_else(self.by_rotors, ca.vertcat(*self.speeds), super().rotor_speeds(t, state))
        return ca.vertcat(*self.health) * ca.fmin(commanded, self.model.max_speed)
