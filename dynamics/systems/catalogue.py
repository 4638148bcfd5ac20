"""The built-in robots, with their limits. All but the PUMA are illustrative."""

from functools import cache
from math import radians
from pathlib import Path

from dynamics.io.urdf import read_urdf
from dynamics.robots.robot import Limits, Robot, serial_robot
from dynamics.systems import scara, six_axis
from dynamics.systems.cart_pole import cart_pole

DH_TABLES = {"puma": six_axis.TABLE, "scara": scara.TABLE}
FLANGE = 0.1  # m from the PUMA's wrist centre to where a payload is held: our choice


@cache
def built_in(name: str, rotors: bool = True) -> Robot:
    """One of "puma", "scara", "cart_pole" and "two_arms", without a payload."""
    if name == "two_arms":
        return read_urdf(Path(__file__).with_name("two_arms.urdf").read_bytes())
    if name == "puma":
        limits = [
            Limits(low, high, effort) for (low, high), effort in zip(six_axis.TRAVEL, six_axis.EFFORT, strict=True)
        ]
        return serial_robot("PUMA 560", six_axis.six_axis_arm(rotors), limits, (0, 0, FLANGE))
    if name == "scara":
        limits = [Limits(radians(-130), radians(130), 120), Limits(radians(-145), radians(145), 60), Limits(effort=5)]
        return serial_robot("SCARA", scara.scara(0), [*limits, Limits(0, 0.2, 150)], (0, 0, 0))
    return serial_robot("cart-pole", cart_pole(), [Limits(-1, 1, 20), Limits()], (0, 0, 0.8))
