"""What holds a quadrotor in steady, level flight?

The thrust must carry the weight and cancel the drag D = ½ ρ CdA V², with no moment:

    pitch = −atan(D / (m g)),    thrust = √((m g)² + D²) = m g / cos(pitch)
"""

from typing import NamedTuple

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.errors import InputError, require
from dynamics.systems.quadrotor import AIR_DENSITY, SPIN, Quadrotor
from dynamics.tracing import Array, Expr, constant, numeric, where


class Trim(NamedTuple):
    drag: Array
    pitch: Array
    thrust: Array
    rotors: Array  # the speeds that it would take, whether or not the motors can reach them


def _mixer(vehicle: Quadrotor) -> Expr:
    """What each rotor's thrust adds to the total and to the three moments, inverted."""
    x = vehicle.hubs[:, 0]
    y = vehicle.hubs[:, 1]
    reaction = -constant(SPIN) * vehicle.kQ / vehicle.kT
    return ca.inv(ca.horzcat(ca.SX.ones(4), -y, x, reaction).T)


def mixer(vehicle: Quadrotor) -> Array:
    """The matrix that turns the total thrust and the three moments into the four rotors' thrusts."""
    return numeric(_mixer, vehicle)()


def trim(vehicle: Quadrotor, speed: ArrayLike) -> Trim:
    """For one airspeed or many, flying nose first."""
    drag = AIR_DENSITY / 2 * vehicle.CdA * np.square(speed)
    thrust = np.hypot(vehicle.weight, drag)
    rotors = np.sqrt(np.multiply.outer(thrust, mixer(vehicle)[:, 0]) / vehicle.kT)
    return Trim(drag, -np.arctan2(drag, vehicle.weight), thrust, rotors)


def max_thrust(vehicle: Quadrotor) -> float:
    """The most that comes without a moment: the hardest-working rotor is then at its limit."""
    return vehicle.kT * vehicle.max_speed**2 / mixer(vehicle)[:, 0].max()


def check_can_hover(vehicle: Quadrotor) -> None:
    """A hover needs every rotor to push, and none to pass its limit."""
    message = "the centre of mass is so far out that a rotor would have to pull down"
    require(mixer(vehicle)[:, 0].min() > 0, InputError(message, code="off_balance"))

    needed = trim(vehicle, 0.0).rotors.max()
    limit = vehicle.max_speed
    message = f"a hover needs {needed:.0f} rad/s, and the motors reach {limit:.0f}"
    require(needed < limit, InputError(message, code="cannot_hover", needed=needed, limit=limit))


def top_speed(vehicle: Quadrotor) -> float:
    """The level airspeed at which trim takes all the thrust there is."""
    spare = np.sqrt(np.maximum(max_thrust(vehicle) ** 2 - vehicle.weight**2, 0))
    drag = AIR_DENSITY / 2 * vehicle.CdA  # for each (m/s)²
    return where(drag > 0, np.sqrt(spare / np.maximum(drag, 1e-100)), np.inf)
