"""Where do the velocity terms come from? From riding on something that turns.

Seen from a frame that turns steadily at Ω, a free particle accelerates by

    a = −2 Ω × v − Ω × (Ω × r)        Coriolis, then centrifugal

The motion is not computed from that formula. The frame is a first joint whose motor holds its speed, and the general
equation of motion does the rest. The mechanisms lie in a horizontal plane, and turn counter-clockwise about z.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.crba import crba
from dynamics.equations import inverse_dynamics, velocity_torque
from dynamics.errors import InputError, require
from dynamics.inertia import Inertia
from dynamics.joints import Prismatic, Revolute
from dynamics.kinematics import point_position, point_velocity
from dynamics.model import WORLD, Body, Model
from dynamics.rotations import X, Y
from dynamics.simulation import Drive
from dynamics.tracing import Array, Expr, as_array, scalar, where

SPEED_GAIN = 6.0  # 1/s
CARRIER_INERTIA = 0.02  # kg·m², of the table or the rod. At a steady speed it changes no force.


def _carrier() -> Body:
    return Body("angle", WORLD, Revolute(), Inertia(0.0, tensor=(0, 0, CARRIER_INERTIA)))


def turntable(m: float) -> Model:
    """q is the table's angle, then the x and y of a frictionless puck in the table's axes."""
    return Model((_carrier(), Body("x", 0, Prismatic(X)), Body("y", 1, Prismatic(Y), Inertia(m))), (0, 0, 0))


def bead_on_rod(m: float) -> Model:
    """q is the rod's angle, then the distance of a frictionless bead along it."""
    return Model((_carrier(), Body("r", 0, Prismatic(X), Inertia(m))), (0, 0, 0))


def _time_for(amount: float | Array, rate: float | Array) -> float:
    return where(rate > 0, amount / np.maximum(rate, 1e-100), np.inf)


def puck_time(start: Array, throw: Array, Omega: float, radius: float) -> float:
    """When the puck reaches the table's edge. In the inertial frame it goes straight, so |start + v t| = radius.

    >>> print(puck_time(np.array([0.0, -1.0]), np.array([0.0, -2.0]), Omega=0.0, radius=1.5))
    0.25
    """
    room = radius**2 - start @ start
    require(room > 1e-6, InputError("the puck must start inside the table's edge", code="off_the_table", radius=radius))
    v = throw + Omega * as_array([-start[1], start[0]])
    outward = start @ v
    denominator = outward + np.sqrt(outward**2 + room * (v @ v))
    return _time_for(room, denominator)


def bead_time(start: float, Omega: float, length: float) -> float:
    """When a bead released at rest on the rod reaches its end, from r = start · cosh Ωt."""
    return _time_for(np.arccosh(length / start), abs(Omega))


@dataclass(frozen=True)
class HeldSpeed(Drive):
    """The first joint's motor gives whatever keeps its speed. The other joints are free."""

    model: Model

    def acceleration(self, v: Expr) -> Expr:
        return ca.SX(0)

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        n = self.model.nv
        M = crba(self.model, q)
        bias = inverse_dynamics(self.model, q, v, ca.SX(n, 1))
        a_first = self.acceleration(v)
        a_free = ca.solve(M[1:, 1:], -bias[1:] - M[1:, 0] * a_first)
        return ca.vertcat(M[0, 0] * a_first + M[0, 1:] @ a_free + bias[0], ca.SX(n - 1, 1)), z


@dataclass(frozen=True)
class SpeedControl(HeldSpeed):
    """The motor brings its joint to a `speed`, while `on` is 1.0."""

    speed: float
    on: float

    def acceleration(self, v: Expr) -> Expr:
        return SPEED_GAIN * (self.speed - v[0])

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        tau, z_rate = super().command(t, q, v, z)
        return self.on * tau, z_rate


def euler_force(mass: float, position: Array, angular_acceleration: Array) -> Array:
    """The third inertial force, −m Ω̇ × r, which a rider feels only while the turning speeds up or slows down."""
    x, y = position.T
    return mass * np.stack([angular_acceleration * y, -angular_acceleration * x], axis=-1)


def velocity_terms(model: Model, q: Expr, v: Expr) -> dict[str, Expr]:
    """C v of a two-joint mechanism, split into its parts in v₁², v₂² and v₁v₂.

    Each comes as the torques that the motors must supply, and as the inertial force −m a on the last body's centre of
    mass that they resist.
    """
    inertia = model.bodies[-1].inertia
    speeds = ca.SX.sym("speeds", 2)
    velocity = point_velocity(model, len(model.bodies) - 1, inertia.com, q, speeds)[:2]
    force = -inertia.mass * ca.jtimes(velocity, q, speeds)  # with no joint accelerating, a = J̇ v
    both = ca.horzcat(velocity_torque(model, q, speeds), force)
    first = ca.substitute(both, speeds, ca.vertcat(v[0], 0))
    second = ca.substitute(both, speeds, ca.vertcat(0, v[1]))
    whole = ca.substitute(both, speeds, v)
    parts = {"first_squared": first, "second_squared": second, "product": whole - first - second}
    torques = {name: part[:, 0] for name, part in parts.items()}
    forces = {f"{name}_force": part[:, 1] for name, part in parts.items()}
    return torques | forces


def bead_torque(model: Model, q: Expr, v: Expr) -> Expr:
    """2 m r ṙ Ω, with the last body's centre of mass as a bead at a distance r from the first joint's axis."""
    inertia = model.bodies[-1].inertia
    centre = (model, len(model.bodies) - 1, inertia.com)
    return scalar(2 * inertia.mass * ca.dot(point_position(*centre, q), point_velocity(*centre, q, v)) * v[0])


def rider_view(model: Model, q: Expr, v: Expr) -> dict[str, Expr]:
    """What someone on the carrier makes of the puck or the bead: two forces, and the energies that go with them.

    `relative` + `centrifugal_energy` is the Jacobi integral, which stays constant while Ω does.
    """
    m = model.bodies[-1].inertia.mass
    Omega = v[0]
    zeros = ca.SX(3 - model.nv, 1)  # the bead has no y
    r = ca.vertcat(q[1:], zeros)
    r_dot = ca.vertcat(v[1:], zeros)
    across = ca.DM([[0, -1], [1, 0]])
    return {
        "position": r,
        "coriolis": -2 * m * Omega * across @ r_dot,
        "centrifugal": m * Omega**2 * r,
        "kinetic": scalar(m * ca.sumsqr(r_dot + Omega * across @ r) / 2),
        "relative": scalar(m * ca.sumsqr(r_dot) / 2),
        "centrifugal_energy": scalar(-m * Omega**2 * ca.sumsqr(r) / 2),
    }
