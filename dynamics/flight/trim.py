"""What holds a quadrotor in steady, level flight?

The thrust must carry the weight and cancel the drag D = ½ ρ CdA V², with no moment:

    pitch = −atan(D / (m g)),    thrust = √((m g)² + D²) = m g / cos(pitch)
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dynamics.errors import InputError
from dynamics.systems.quadrotor import AIR_DENSITY, SPIN, Quadrotor
from dynamics.tracing import Array


class Trim(NamedTuple):
    drag: Array
    pitch: Array
    thrust: Array
    rotors: Array  # the speeds that it would take, whether or not the motors can reach them


def mixer(vehicle: Quadrotor) -> Array:
    """The matrix that turns the total thrust and the three moments into the four rotors' thrusts."""
    x, y, _ = vehicle.hubs.T
    return np.linalg.inv(np.array([np.ones(4), -y, x, -np.array(SPIN) * vehicle.kQ / vehicle.kT]))


def trim(vehicle: Quadrotor, speed: ArrayLike) -> Trim:
    """For one airspeed or many, flying nose first."""
    drag = AIR_DENSITY / 2 * vehicle.CdA * np.square(speed)
    thrust = np.hypot(vehicle.weight, drag)
    rotors = np.sqrt(np.multiply.outer(thrust, mixer(vehicle)[:, 0]) / vehicle.kT)
    return Trim(drag, -np.arctan2(drag, vehicle.weight), thrust, rotors)


def max_thrust(vehicle: Quadrotor) -> float:
    """The most that comes without a moment: the hardest-working rotor is then at its limit."""
    return float(vehicle.kT * vehicle.max_speed**2 / mixer(vehicle)[:, 0].max())


def check_can_hover(vehicle: Quadrotor) -> None:
    """A hover needs every rotor to push, and none to pass its limit."""
    if mixer(vehicle)[:, 0].min() <= 0:
        raise InputError("the centre of mass is so far out that a rotor would have to pull down", code="off_balance")
    needed = float(trim(vehicle, 0.0).rotors.max())
    if needed >= vehicle.max_speed:
        message = f"a hover needs {needed:.0f} rad/s, and the motors reach {vehicle.max_speed:.0f}"
        raise InputError(message, code="cannot_hover", needed=needed, limit=vehicle.max_speed)


def top_speed(vehicle: Quadrotor) -> float:
    """The level airspeed at which trim takes all the thrust there is."""
    spare = np.sqrt(max(max_thrust(vehicle) ** 2 - vehicle.weight**2, 0))
    return float(np.sqrt(spare / (AIR_DENSITY / 2 * vehicle.CdA))) if vehicle.CdA else np.inf
