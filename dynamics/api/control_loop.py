"""A controller in plain Python cannot be traced, so SciPy steps its loop and calls it at every stage."""

from collections.abc import Callable
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import solve_ivp

from dynamics.errors import InputError, finite_array
from dynamics.tracing import Array

Controller: TypeAlias = Callable[[float, Array, Array], ArrayLike] | ArrayLike

_TOLERANCE = 1e-9
_CALLS_A_SECOND = 20_000  # of simulated time, beyond which the steps are crawling
_SPARE_CALLS = 50_000
_DIVERGED = 1e9


def checked_controller(controller: Controller, size: int) -> Callable[[float, Array, Array], Array]:
    def command(t: float, q: Array, qd: Array) -> Array:
        given: Any = controller(t, q.copy(), qd.copy()) if callable(controller) else controller
        found = finite_array(f"the torque at t = {t:.3g} s", given).ravel()
        if found.size != size:
            raise InputError(
                f"torque must give {size} numbers, not {found.size}", code="bad_shape", name="torque", size=size
            )
        return found

    return command


def solve(rate: Callable[[float, Array], Array], x0: Array, t: Array, stiff: bool) -> Array:
    """The state at the times t. No step is longer than their spacing, so that a short pulse is not stepped over."""
    calls = count()

    def watched(now: float, x: Array) -> Array:
        if next(calls) > _SPARE_CALLS + _CALLS_A_SECOND * now:
            message = f"the steps crawl at t = {now:.3g} s: the motion is too fast, or the torque keeps switching"
            raise InputError(f"{message}. Smooth a sign with tanh", code="work_limit", t=now)
        if not np.abs(x).max() < _DIVERGED:
            raise InputError(f"the motion diverges at t = {now:.3g} s", code="diverged", t=now)
        return rate(now, x)

    method = "LSODA" if stiff else "DOP853"
    found = solve_ivp(
        watched, (0, t[-1]), x0, method, t, rtol=_TOLERANCE, atol=_TOLERANCE, max_step=t[1], first_step=t[1] / 100
    )
    if not found.success:
        raise InputError(f"the motion diverges at t = {found.t[-1]:.3g} s", code="diverged", t=found.t[-1])
    return found.y.T
