"""Random mechanisms with couplings, prescribed motions, forces and springs, against `sympy.physics.mechanics`."""

import numpy as np
import pytest
import sympy as sp
from sympy.physics import mechanics as me

import dynamics as dyn

t = me.dynamicsymbols._t
close = np.testing.assert_allclose


def made_both_ways(seed):
    """Three joints, of which one follows a formula in another and in the time."""
    rng = np.random.default_rng(seed)

    def numbers(*shape):
        return rng.uniform(0.2, 1, shape).round(2)

    placed, leader, _ = rng.permutation(3)
    q = [me.dynamicsymbols(f"q{i + 1}") for i in range(3)]
    a, b, c = numbers(3)
    joints = list(q)
    joints[placed] = [a * q[leader] + b * t, a * sp.sin(q[leader]) + b * sp.cos(2 * t), a * q[leader] ** 2][seed % 3]
    world, origin = me.ReferenceFrame("N"), me.Point("O")
    frames, places, links = {-1: world}, {-1: 0 * world.x}, []
    L, loads = 0, []

    def vector(i, entries):
        return sum((float(x) * axis for x, axis in zip(entries, frames[i], strict=True)), 0 * world.x)

    for i in range(3):
        kind, axis, parent = rng.choice(["R", "R", "P"]), rng.choice(list("xyz")), int(rng.integers(max(i - 2, -1), i))
        at, com, moments = numbers(3, 3)
        mass, rotor = numbers(2)
        torque = c * sp.sin(t) - q[leader].diff(t)
        position = joints[i] if i == placed else None
        more = {"parent": parent, "rotor": rotor, "position": position, "torque": torque if i == 2 else None}
        links.append(dyn.link(str(kind), str(axis), at, mass=mass, com=com, inertia=moments, **more))
        direction = getattr(frames[parent], axis)
        frames[i] = frames[parent].orientnew(f"B{i}", "Axis", (joints[i] * int(kind == "R"), direction))
        places[i] = places[parent] + vector(parent, at) + joints[i] * int(kind == "P") * direction
        centre = places[i] + vector(i, com)
        point = origin.locatenew(f"C{i}", centre)
        point.set_vel(world, centre.dt(world))
        body = me.RigidBody(f"body{i}", point, frames[i], mass, (me.inertia(frames[i], *moments), point))
        L += body.kinetic_energy(world) + rotor * joints[i].diff(t) ** 2 / 2 - 9.81 * mass * centre.dot(world.z)
    here, there = numbers(2, 3)
    tip = places[2] + vector(2, here)
    span = tip - places[0] - vector(0, there)
    L -= 3 * (sp.sqrt(span.dot(span)) - 0.5) ** 2 / 2
    push = (sp.cos(t), q[leader], 2)
    forces = [dyn.spring(2, here, 0, there, 3, 0.5), dyn.point_force(2, here, push)]
    free = [q[i] for i in range(3) if i != placed]
    pushing = sum((part * axis for part, axis in zip(push, world, strict=True)), 0 * world.x)
    loads = sp.Matrix([pushing.dot(tip.diff(x, world)) + torque * joints[2].diff(x) for x in free])
    torques = me.LagrangesMethod(L, free).form_lagranges_equations() - loads
    plain = sp.symbols("x:6")
    state = [x.diff(t, order) for order in (2, 1, 0) for x in free]
    torques = torques.xreplace(dict(zip(state, plain, strict=True)))
    function = sp.lambdify([t, plain[4:], plain[2:4], plain[:2]], torques, cse=True)
    return dyn.mechanism(links, forces=forces), function


@pytest.mark.parametrize("seed", range(6))
def test_numbers_and_formulas_agree_with_lagranges_method(seed):
    model, expected = made_both_ways(seed)
    time, (q, qd, qdd) = 0.7, np.random.default_rng(seed).normal(size=(3, 2))
    tau = expected(time, q, qd, qdd).ravel()
    close(dyn.inverse_dynamics(model, q, qd, qdd, t=time), tau, atol=1e-9)
    close(dyn.forward_dynamics(model, q, qd, tau, t=time), qdd, atol=1e-9)

    found = dyn.equations_of_motion(model)
    values = dict(zip([found.t, *found.q, *found.qd, *found.qdd], [time, *q, *qd, *qdd], strict=True))

    def number(matrix):
        return np.array(matrix.xreplace(values), float)

    M, C, G = number(found.M), number(found.C), number(found.G).ravel()
    close(M @ qdd + C @ qd + G + number(found.spring - found.applied).ravel(), tau, atol=1e-8)
    close(dyn.mass_matrix(model, q, time), M, atol=1e-9)
    close(dyn.coriolis_matrix(model, q, qd, time), C, atol=1e-9)
    close(dyn.gravity_torque(model, q, time), G, atol=1e-9)
    assert dyn.simulate(model, q, qd, 0.3).balance.error < 1e-8


def named(joint, axis, i, **more):
    body = {"mass": f"m{i}", "com": (f"x{i}", f"y{i}", f"z{i}"), "inertia": (f"A{i}", f"B{i}", f"C{i}")}
    return dyn.link(joint, axis, **body, **more)


TABLES = {
    "PRP": [named("P", "z", 1), named("R", "z", 2, at=("a", 0, 0)), named("P", "x", 3, at=(0, "b", 0))],
    "RRR": [named("R", "z", 1, rotor="J"), named("R", "y", 2, at=(0, 0, "a")), named("R", "y", 3, at=("b", 0, 0))],
    "rolling": [named("P", "x", 1, rpy=(0, "a", 0)), named("R", "y", 2, position="q1/b")],
    "hoop": [dyn.link("R", position="a t"), named("R", "y", 2, at=("b", 0, 0))],
}


@pytest.mark.parametrize("name", TABLES)
def test_the_regressor_times_the_base_parameters_is_the_torque(name):
    rng = np.random.default_rng(1)
    names = {name for link in TABLES[name] for cell in link.every_cell() for name in cell.names}
    values = {name: rng.uniform(0.3, 1) for name in sorted(names)}
    model = dyn.mechanism(TABLES[name], **values)
    found = dyn.equations_of_motion(model)
    assert found.Y.shape == (model.nv, len(dyn.base_parameters(model, rotor="J" in names)))
    assert not {symbol.name for symbol in found.Y.free_symbols} & (names - {"a", "b"})
    assert {symbol.name for symbol in found.a.free_symbols} <= names
    for time, *state in (np.r_[rng.normal(size=1 + 3 * model.nv)] for _ in range(3)):
        given = dict(zip([found.t, *found.q, *found.qd, *found.qdd], [time, *state], strict=True))
        given |= {sp.Symbol(name): value for name, value in values.items()}
        product = np.array(found.Y.xreplace(given) * found.a.xreplace(given), float).ravel()
        close(product, dyn.inverse_dynamics(model, *np.reshape(state, (3, -1)), t=time), atol=1e-8)
