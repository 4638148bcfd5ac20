"""`equations_of_motion` beside `sympy.physics.mechanics` with simplification, on arms with named lengths and masses.

SymPy is stopped after `SECONDS_OF_SYMPY`, and the ratio is then a lower bound.
"""

import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import sympy as sp
from sympy.core.cache import clear_cache
from sympy.physics import mechanics as me

import dynamics as dyn

PATIENCE = float(os.environ.get("SECONDS_OF_SYMPY", "10"))


class _TimeIsUp(BaseException):
    """Not an `Exception`, which SymPy might catch."""


def ours(axes: str) -> None:
    links = []
    values: dict[str, Any] = {}
    for i, axis in enumerate(axes, 1):
        at = (f"l{i - 1}" if i > 1 else 0, 0, 0)
        links.append(dyn.link("R", axis, at, mass=f"m{i}", com=(f"c{i}", 0, 0), inertia=(f"A{i}", f"B{i}", f"D{i}")))
        values |= {f"{name}{i}": 1.0 for name in "mcABD"} | ({f"l{i - 1}": 1.0} if i > 1 else {})
    dyn.equations_of_motion(dyn.mechanism(links, (0, "-g", 0), g=9.81, **values))


def theirs(axes: str) -> None:
    world, joint = me.ReferenceFrame("N"), me.Point("O")
    joint.set_vel(world, 0)
    q = me.dynamicsymbols(f"q1:{len(axes) + 1}")
    frame, origin, bodies = world, joint, []
    for i, axis in enumerate(axes):
        length, m, c, *moments = sp.symbols([f"{name}{i + 1}" for name in "lmcABD"])
        frame = frame.orientnew(f"F{i}", "Axis", (q[i], getattr(frame, axis)))
        centre = joint.locatenew(f"C{i}", c * frame.x)
        centre.v2pt_theory(joint, world, frame)
        body = me.RigidBody(f"B{i}", centre, frame, m, (me.inertia(frame, *moments), centre))
        body.potential_energy = m * sp.Symbol("g") * centre.pos_from(origin).dot(world.y)
        bodies.append(body)
        before, joint = joint, joint.locatenew(f"J{i}", length * frame.x)
        joint.v2pt_theory(before, world, frame)
    method = me.LagrangesMethod(me.Lagrangian(world, *bodies), q)
    method.form_lagranges_equations()
    sp.simplify(method.mass_matrix)
    sp.simplify(method.forcing)


def _seconds(job: Callable[[], None]) -> tuple[float, bool]:
    """Its time, and whether it finished."""

    def stop(*_: object) -> None:
        raise _TimeIsUp

    clear_cache()
    signal.signal(signal.SIGPROF, stop)
    start = time.process_time()
    finished = False
    with suppress(_TimeIsUp):
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        job()
        finished = True
    signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - start, finished


def main() -> None:
    for warm_up in (ours, theirs):
        warm_up("z")
    for name, axes in (("planar", "zzz"), ("planar", "zzzz"), ("spatial", "yzz"), ("spatial", "yzzy")):
        mine, _ = _seconds(partial(ours, axes))
        peer, finished = _seconds(partial(theirs, axes))
        over = "" if finished else "over "
        print(f"{len(axes)} joints, {name}: {mine:.2f} s, SymPy {over}{peer:.1f} s: {over}{peer / mine:.0f}x as fast")
