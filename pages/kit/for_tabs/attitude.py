"""Rotations and Euler's equation in SymPy, for the lessons on the rigid body and the quadrotor."""

from functools import cache

import sympy as sp
from numpy.typing import ArrayLike

from dynamics.analysis.symbolic_lagrange import Symbolic, coordinates, dot
from pages.kit.for_tabs.symbolic import tidied

ANGLES = sp.Matrix(coordinates(r"\phi \theta \psi"))
RATES = sp.Matrix(coordinates("p q r"))
MOMENT = sp.Matrix(coordinates("M_x M_y M_z"))
TENSOR = sp.Matrix(3, 3, lambda i, j: sp.Symbol(f"I_{{{'xyz'[min(i, j)]}{'xyz'[max(i, j)]}}}", real=True))
NO_PRODUCTS = {TENSOR[0, 1]: 0, TENSOR[0, 2]: 0, TENSOR[1, 2]: 0}


def turn(axis: int, angle: Symbolic) -> Symbolic:
    """The rotation by this angle about x, y or z."""
    return (sp.rot_axis1, sp.rot_axis2, sp.rot_axis3)[axis](angle).T


@cache
def rotation() -> Symbolic:
    return turn(2, ANGLES[2]) * turn(1, ANGLES[1]) * turn(0, ANGLES[0])


@cache
def gimbal_axes() -> Symbolic:
    """W: the roll, pitch and yaw axes as the body sees them."""
    return sp.Matrix.hstack(sp.eye(3)[:, 0], turn(0, ANGLES[0]).T[:, 1], rotation().T[:, 2])


@cache
def rate_matrix() -> Symbolic:
    return gimbal_axes().adjugate().applyfunc(sp.trigsimp).applyfunc(lambda entry: entry / sp.cos(ANGLES[1]))


def euler_rows(tensor: Symbolic) -> list[tuple[Symbolic, Symbolic]]:
    """The two sides of each row of I ω̇ = M − ω × I ω."""
    right = (-RATES.cross(tensor * RATES)).applyfunc(lambda row: sp.collect(sp.expand(row), _PAIRS)) + MOMENT
    return list(zip(tensor * RATES.applyfunc(dot), right, strict=True))


_PAIRS = [RATES[1] * RATES[2], RATES[0] * RATES[2], RATES[0] * RATES[1]]


def assign(symbols: Symbolic, values: ArrayLike) -> dict[Symbolic, float]:
    return dict(zip(symbols, tidied(values).ravel().tolist(), strict=True))
