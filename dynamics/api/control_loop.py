"""A controller in plain Python cannot be traced, so SciPy steps its loop and calls it at every step.

The method is LSODA, which turns implicit by itself where a loop is stiff, as ordinary gains on a light wrist make it.
"""

import warnings
from collections import deque
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import solve_ivp

from dynamics.errors import InputError, finite_array
from dynamics.tracing import Array

Controller: TypeAlias = Callable[[float, Array, Array], ArrayLike] | ArrayLike
Command: TypeAlias = Callable[[float, Array], Array]  # from the time and the whole state
Rate: TypeAlias = Callable[[float, Array, Array], Array]  # ẋ, from the time, the state and the command

LONGEST_STEP = 0.002  # s: no pulse that lasts as long is stepped over
_TOLERANCE = 1e-10
_CALLS_A_SECOND = 100_000  # of simulated time, beyond which the steps are crawling
_SPARE_CALLS = 10_000  # for a hard moment, such as an impact
_DIVERGED = 1e12  # high, since the state also holds the work done, in joules


def checked_controller(controller: Controller, size: int) -> Callable[[float, Array, Array], Array]:
    def command(t: float, q: Array, qd: Array) -> Array:
        given: Any = controller(t, q.copy(), qd.copy()) if callable(controller) else controller
        found = finite_array(f"the torque at t = {t:.3g} s", given).flatten()  # a copy: f may use its array again
        if found.size != size:
            raise InputError(
                f"torque must give {size} numbers, not {found.size}", code="bad_shape", name="torque", size=size
            )
        return found

    return command


def _check_no_memory(command: Command, t: float, x: Array, before: Array) -> None:
    """Steps are tried and taken back, so a sum that f keeps for itself would be a sum of the wrong things."""
    if not np.allclose(command(t, x), before, rtol=1e-6, atol=1e-9):
        message = "torque gave two different results for the same t, q and qd. It is not called in the order of time"
        raise InputError(f"{message}, so it must keep no memory and draw no random numbers", code="torque_has_memory")


def _jumps(command: Command, calls: Array, size: int) -> bool:
    """Whether the torque jumps between two of these rows of (t, x, torque). A smooth change shrinks when halved."""
    points, torques = calls[:, : 1 + size], calls[:, 1 + size :]
    joint = np.ptp(torques, axis=0).argmax()
    torque = torques[:, joint]
    low, high = points[torque.argmin()], points[torque.argmax()]

    def at(point: Array) -> float:
        return command(point[0], point[1:])[joint]

    for _ in range(30):
        middle = (low + high) / 2
        if at(middle) > (torque.min() + torque.max()) / 2:
            high = middle
        else:
            low = middle
    return bool(at(high) - at(low) > 0.01 * np.ptp(torque))


def _why_it_crawls(command: Command, calls: Array, size: int) -> InputError:
    t, x, torque = calls[-1, 0], calls[-1, 1 : 1 + size], calls[-1, 1 + size :]
    _check_no_memory(command, t, x, torque)
    if _jumps(command, calls, size):
        cause = "the torque keeps jumping. Smooth the switch: write np.tanh(s / 0.01) for np.sign(s)"
    else:
        cause = "the motion is too fast to follow. Check the signs and sizes of the gains, and the units of the masses"
    return InputError(f"the steps crawl at t = {t:.3g} s: {cause}", code="work_limit", t=t)


def _states(method: str, rate: Rate, command: Command, x0: Array, t: Array) -> Array | None:
    """A row for each of the times t, or None if the method gives up."""
    recent: deque[tuple[float, Array, Array]] = deque(maxlen=200)
    reached = 0.0
    spare = float(_SPARE_CALLS)

    def closed_loop(now: float, x: Array) -> Array:
        nonlocal reached, spare
        spare = min(spare + _CALLS_A_SECOND * max(now - reached, 0), _SPARE_CALLS) - 1
        reached = max(reached, now)
        if spare < 0:
            raise _why_it_crawls(command, np.array([np.r_[call] for call in recent]), len(x0))
        if not np.abs(x).max() < _DIVERGED:
            raise InputError(f"the motion diverges at t = {now:.3g} s", code="diverged", t=now)
        torque = command(now, x)
        recent.append((now, x.copy(), torque))
        return rate(now, x, torque)

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "lsoda:")  # `success` says the same
        found = solve_ivp(
            closed_loop, (0, t[-1]), x0, method, t, rtol=_TOLERANCE, atol=_TOLERANCE, max_step=LONGEST_STEP
        )
    return found.y.T if found.success else None


def solve(rate: Rate, command: Command, x0: Array, t: Array) -> tuple[Array, Array]:
    """The states and the commands at the times t."""
    first = command(0.0, x0)
    _check_no_memory(command, 0.0, x0, first)
    states = _states("LSODA", rate, command, x0, t)
    if states is None:  # as when the controller simulates too: LSODA cannot run inside itself. Radau is slower.
        states = _states("Radau", rate, command, x0, t)
    if states is None:
        raise InputError("the motion diverges: some torque or acceleration grows without bound", code="unbounded")
    _check_no_memory(command, 0.0, x0, first)
    return states, np.array([command(now, x) for now, x in zip(t, states, strict=True)])
