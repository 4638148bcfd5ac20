"""An arm for 5 s under a controller in Python, beside Pinocchio under SciPy's `solve_ivp`.

`URDF=path` takes a robot from a file, in place of the built-in six-axis arm.
"""

import os
from collections.abc import Callable
from functools import partial

import numpy as np
import pinocchio as pin
from scipy.integrate import solve_ivp

import dynamics as dyn
from benchmarks.engine import race
from dynamics.systems.six_axis import six_axis_arm
from dynamics.tracing import Array
from tests.support import to_pinocchio

DURATION, PERIOD = 5.0, 0.001
Law = Callable[[float, Array, Array], Array]


def main() -> None:
    path = os.environ.get("URDF")
    model = dyn.load_urdf(path) if path else six_axis_arm(rotors=False, friction=False)
    twin, _ = to_pinocchio(model)
    data, n = twin.createData(), model.nv
    goal, rest = np.linspace(-1, 1, n), np.zeros(n)

    def computed_torque(t: float, q: Array, qd: Array) -> Array:
        return dyn.inverse_dynamics(model, q, qd, 100 * (goal - q) - 20 * qd)

    def their_computed_torque(t: float, q: Array, qd: Array) -> Array:
        return pin.rnea(twin, data, q, qd, 100 * (goal - q) - 20 * qd)

    def pd(t: float, q: Array, qd: Array) -> Array:
        return dyn.gravity_torque(model, q) + 100 * (goal - q) - 20 * qd

    def their_pd(t: float, q: Array, qd: Array) -> Array:
        return pin.computeGeneralizedGravity(twin, data, q) + 100 * (goal - q) - 20 * qd

    def under(x: Array, tau: Array) -> Array:
        return np.concatenate([x[n:], pin.aba(twin, data, x[:n], x[n:], tau)])

    def ours(controller: Law, period: float | None = None) -> Array:
        return dyn.simulate(model, rest, rest, DURATION, torque=controller, period=period).q[-1]

    def theirs(controller: Law, max_step: float = np.inf) -> Array:
        def rate(t: float, x: Array) -> Array:
            return under(x, controller(t, x[:n], x[n:]))

        times = np.linspace(0, DURATION, 251)
        settings = {"rtol": 1e-10, "atol": 1e-10, "max_step": max_step}
        return solve_ivp(rate, (0, DURATION), np.zeros(2 * n), "LSODA", times, **settings).y[:n, -1]

    def theirs_sampled() -> Array:
        """With one step of RK4 a tick, and so no control of the error."""
        x = np.zeros(2 * n)
        for k in range(round(DURATION / PERIOD)):
            tau = their_computed_torque(k * PERIOD, x[:n], x[n:])
            k1 = under(x, tau)
            k2 = under(x + PERIOD / 2 * k1, tau)
            k3 = under(x + PERIOD / 2 * k2, tau)
            x = x + PERIOD / 6 * (k1 + 2 * k2 + 2 * k3 + under(x + PERIOD * k3, tau))
        return x[:n]

    races: dict[str, tuple[Callable[[], Array], Callable[[], Array]]] = {
        "computed torque": (partial(ours, computed_torque), partial(theirs, their_computed_torque)),
        "  both with steps of 2 ms at most": (
            partial(ours, computed_torque),
            partial(theirs, their_computed_torque, 0.002),
        ),
        "PD with gravity compensation": (partial(ours, pd), partial(theirs, their_pd)),
        "computed torque at 1 kHz, beside RK4": (partial(ours, computed_torque, PERIOD), theirs_sampled),
    }
    for name, (one, other) in races.items():
        mine, peer = race(one, other, rounds=5)
        apart = np.abs(one() - other()).max()
        times = f"{mine * 1e3:.0f} ms, Pinocchio {peer * 1e3:.0f}: {mine / peer:.1f}x its time"
        print(f"{name}: {times}; the ends are {apart:.0e} rad apart")
