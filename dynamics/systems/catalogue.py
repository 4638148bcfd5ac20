"""The built-in robots, with their limits. All but the PUMA are illustrative."""

from functools import cache
from math import radians
from pathlib import Path

import numpy as np

from dynamics.inertia import Inertia
from dynamics.model import Model
from dynamics.robots.dh import Row, chain
from dynamics.robots.robot import Limits, Robot, serial_robot
from dynamics.systems import scara, six_axis
from dynamics.systems.cart_pole import cart_pole
from dynamics.urdf.reader import read_urdf

DH_TABLES = {"puma": six_axis.TABLE, "scara": scara.TABLE}
FLANGE = 0.1  # m from the PUMA's wrist centre to where a payload is held: our choice


@cache
def _seven_axis() -> Model:
    """A spherical shoulder, an elbow and a spherical wrist, with illustrative dimensions. Its tool is the wrist."""
    reaches = (0.34, 0, 0.4, 0, 0.4, 0, 0)
    twists = (-90, 90, 90, -90, -90, 90, 0)
    table = [Row(0.0, d, 0.0, radians(alpha)) for d, alpha in zip(reaches, twists, strict=True)]
    inertias = [
        Inertia(mass, (0, -d / 2 * np.sin(row.alpha), 0), [0.004 * mass + mass * d**2 / 12 * k for k in (1, 0, 1)])
        for mass, d, row in zip((4, 3, 3.5, 2.5, 2, 1.2, 0.4), reaches, table, strict=True)
    ]
    return Model(chain(table, inertias, (0.0,) * 7))


def built_in(name: str, rotors: bool = True) -> Robot:
    """One of "puma", "scara", "cart_pole", "two_arms" and "seven_axis", without a payload."""
    if name == "seven_axis":
        return serial_robot("7R", _seven_axis(), [Limits()] * 7, (0, 0, 0))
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
