"""The gallery's formulas against `sympy.physics.mechanics`, with each mechanism described afresh from its picture."""

import numpy as np
import pytest
import sympy as sp
from sympy.physics import mechanics as me

from dynamics.builder.equations import equations_of
from tests.pages.lessons.mechanism.test_lesson import GALLERY, PROBLEMS, opened
from tests.support import assert_close

N = me.ReferenceFrame("N")
q1, q2, q3 = me.dynamicsymbols("q1:4")
m, m1, m2, m3, g, k, r = sp.symbols("m m1 m2 m3 g k r")
L, l0, l1, l2, l3, lc1, lc2, d1, a2, a3 = sp.symbols("l l0 l1 l2 l3 lc1 lc2 d1 a2 a3")
J, I1, I2, I3 = sp.symbols("I I1 I2 I3")
NONE = (0, 0, 0)


def turned(parent, angle, axis):
    return parent.orientnew("F", "Axis", (angle, axis))


def bodies_of(name):
    """The direction of up, and each body's mass, centre, frame and principal moments."""
    A = turned(N, q1, N.z)
    B = turned(A, q2, N.z)
    match name:
        case "two_r":
            return N.y, [(m1, l1 * A.x, A, NONE), (m2, l1 * A.x + l2 * B.x, B, NONE)]
        case "rp":
            return N.y, [(m1, l1 * A.x, A, (0, 0, I1)), (m2, q2 * A.x, A, (0, 0, I2))]
        case "pr":
            B = turned(N, q2, N.z)
            return N.y, [(m1, q1 * N.y, N, NONE), (m2, q1 * N.y + lc2 * B.x, B, (0, 0, I2))]
        case "cart_pole":
            B = turned(N, q2, N.z)
            return N.y, [(m1, q1 * N.x, N, NONE), (m2, q1 * N.x + L * B.y, B, (0, 0, J))]
        case "acrobot":
            return N.y, [(m1, -lc1 * A.y, A, (0, 0, I1)), (m2, -l1 * A.y - lc2 * B.y, B, (0, 0, I2))]
        case "elastic":
            return N.y, [(m, -q2 * A.y, A, NONE)]
        case "planar_3r":
            C = turned(B, q3, N.z)
            centres = (l1 / 2 * A.x, l1 * A.x + l2 / 2 * B.x, l1 * A.x + l2 * B.x + l3 / 2 * C.x)
            rods = zip((m1, m2, m3), (l1, l2, l3), centres, (A, B, C), strict=True)
            return N.y, [(mass, at, frame, (0, 0, mass * length**2 / 12)) for mass, length, at, frame in rods]
        case "spherical":
            B = turned(A, q2, A.y)
            return N.z, [(m, -L * B.z, B, NONE)]
        case "furuta":
            B = turned(A, q2, A.x)
            return N.z, [(m1, r / 2 * A.x, A, (0, I1, I1)), (m2, r * A.x + L * B.z, B, (I2, I2, 0))]
    B = turned(A, q2, -A.y)
    C = turned(B, q3, -B.y)
    base = (m1, 0 * N.z, A, (0, 0, I1))
    if name == "craig":
        return N.z, [base, (m2, l2 * B.x, B, NONE), (m3, l2 * B.x + l3 * C.x, C, NONE)]
    upper, fore = d1 * N.z + a2 / 2 * B.x, d1 * N.z + a2 * B.x + a3 / 2 * C.x
    return N.z, [base, (m2, upper, B, (0, I2, I2)), (m3, fore, C, (0, I3, I3))]


@pytest.mark.parametrize("name", [name for name in GALLERY if name not in PROBLEMS])
def test_the_formulas_are_lagranges(name):
    _, table, model = opened(name)
    up, described = bodies_of(name)
    bodies = []
    for mass, at, frame, moments in described:
        centre = me.Point("centre")
        centre.set_vel(N, at.dt(N))
        bodies.append(me.RigidBody("body", centre, frame, mass, (me.inertia(frame, *moments), centre)))
        bodies[-1].potential_energy = mass * g * at.dot(up) + (k * (q2 - l0) ** 2 / 2 if name == "elastic" else 0)
    q = [q1, q2, q3][: model.nv]
    method = me.LagrangesMethod(me.Lagrangian(N, *bodies), q)
    method.form_lagranges_equations()
    theirs = [method.mass_matrix, -method.forcing, me.kinetic_energy(N, *bodies)]

    eq = equations_of(table.source)
    ours = [eq.M, eq.C * eq.qd + eq.G + eq.spring, eq.T]
    names = list(map(sp.Symbol, table.names))
    expected = sp.lambdify([*q, *(x.diff() for x in q), *names], theirs)
    found = sp.lambdify([*eq.q, *eq.qd, *names], ours)
    for numbers in np.random.default_rng(0).uniform(0.2, 2.5, (4, 2 * model.nv + len(names))):
        for one, other in zip(found(*numbers), expected(*numbers), strict=True):
            assert_close(one, other)
