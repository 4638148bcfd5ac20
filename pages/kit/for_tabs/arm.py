"""A planar two-link arm in symbols, for the derivations that use it."""

from functools import cache

import sympy as sp

from dynamics.analysis.symbolic_lagrange import Derivation, Part, Symbolic, coordinates, derive, parameters
from dynamics.model import Model

m1, m2, l1, l2, lc1, lc2, I1, I2, g = parameters("m_1 m_2 l_1 l_2 l_{c1} l_{c2} I_1 I_2 g")
N, Jm = parameters("N J_m")
q1, q2 = coordinates("q_1 q_2")


def along(length: Symbolic, angle: Symbolic) -> Symbolic:
    return sp.Matrix([length * sp.cos(angle), length * sp.sin(angle)])


def arm_parts(upper: Symbolic, fore: Symbolic) -> list[Part]:
    """The two links, when they point at these angles from +x."""
    elbow = along(l1, upper)
    return [Part(m1, along(lc1, upper), I1, upper), Part(m2, elbow + along(lc2, fore), I2, fore)]


@cache
def derived(geared: bool = False) -> Derivation:
    parts = arm_parts(q1, q1 + q2)
    if geared:
        parts += [Part(0, (0, 0), Jm, N * q) for q in (q1, q2)]
    return derive((q1, q2), parts, (0, -g))


def link_values(arm: Model, length2: float) -> dict[Symbolic, float]:
    """The number for each symbol. A model does not know where its last link ends."""
    upper, fore = (body.inertia for body in arm.bodies)
    return {
        m1: upper.mass,
        m2: fore.mass,
        l1: arm.bodies[1].origin[0],
        l2: length2,
        lc1: upper.com[0],
        lc2: fore.com[0],
        I1: upper.tensor[2, 2],
        I2: fore.tensor[2, 2],
        g: -arm.gravity[1],
    }
