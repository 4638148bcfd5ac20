"""A controller in plain Python cannot be traced, so SciPy steps its loop and calls it at every step.

The method is LSODA, which turns implicit by itself where a loop is stiff, as ordinary gains on a light wrist make it.
"""

import math
import warnings
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import ODEintWarning, odeint, solve_ivp

from dynamics.errors import InputError, finite_array, plain_bytes
from dynamics.integrators import TOLERANCE
from dynamics.simulation import singular_at
from dynamics.state import System
from dynamics.tracing import Array, Expr, as_bytes, bound

Controller: TypeAlias = Callable[[float, Array, Array], ArrayLike] | ArrayLike
Command: TypeAlias = Callable[[float, Array], Array]  # from the time and the whole state
Rate: TypeAlias = Callable[[float, Array, Array], Array]  # ẋ, from the time, the state and the command

LONGEST_STEP = 0.002  # s: no pulse that lasts as long is stepped over
_CALLS_A_SECOND = 100_000  # of simulated time, beyond which the steps are crawling
_SPARE_CALLS = 10_000  # for a hard moment, such as an impact
_CALLS_KEPT = 200  # to tell from them why the steps crawl
_DIVERGED = 1e12  # high, since the state also holds the work done, in joules


@dataclass(frozen=True)
class Plant(System):
    """A mechanism or a vehicle, and the `system` that it is under a constant command.

    The command is the last field, so its entries are the last of the numbers that the graphs are given.
    """

    system: Callable[[Any, tuple[Any, ...]], System]
    subject: Any
    command: tuple[float, ...]

    def rate(self, t: Expr, x: Expr) -> Expr:
        return self.system(self.subject, self.command).rate(t, x)

    def project(self, t: Expr, x: Expr) -> Expr:
        return self.system(self.subject, self.command).project(t, x)

    def stop(self, t: Expr, x: Expr) -> Expr:
        return self.system(self.subject, self.command).stop(t, x)


def _rate_under(plant: Plant, t: Expr, x: Expr, command: Expr) -> dict[str, Expr]:
    system = plant.system(plant.subject, tuple(command.elements()))
    return {"rate": system.rate(t, x), "jammed": system.stop(t, x)}


def rate_of(plant: Plant, size: int) -> Rate:
    """For a state with this many entries."""
    run = bound(_rate_under, (plant,), (1, size, len(plant.command)))

    def rate(t: float, x: Array, command: Array) -> Array:
        found = run(as_bytes(t), x.tobytes(), command.tobytes())
        if found is None:
            raise singular_at(t)
        return found

    return rate


def checked_controller(controller: Controller, size: int) -> Callable[[float, Array, Array], Array]:
    def command(t: float, q: Array, qd: Array) -> Array:
        given: Any = controller(t, q.copy(), qd.copy()) if callable(controller) else controller
        entries = plain_bytes(given, (size,))  # a copy: f may use its array again
        if entries is not None:
            found = np.frombuffer(entries)
            if math.isfinite(sum(found.tolist())):
                return found
        found = finite_array(f"the torque at t = {t:.3g} s", given).flatten()
        if found.size != size:
            message = f"torque must give {size} numbers, not {found.size}"
            raise InputError(message, code="bad_shape", name="torque", size=size)
        return found

    return command


def check_bounded(t: float, x: Array) -> None:
    if not math.hypot(*x.tolist()) < _DIVERGED:
        raise InputError(f"the motion diverges at t = {t:.3g} s", code="diverged", t=t)


def check_no_memory(command: Command, t: float, x: Array, before: Array) -> None:
    """Steps are tried and taken back, so a sum that f keeps for itself would be a sum of the wrong things."""
    if not np.allclose(command(t, x), before, rtol=1e-6, atol=1e-9):
        message = (
            "torque gave two different results for the same t, q and qd. It is not called in the order of time, so it "
            "must keep no memory and draw no random numbers. Or give period=0.001, to have it sampled in order and held"
        )
        raise InputError(message, code="torque_has_memory")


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
    check_no_memory(command, t, x, torque)
    if _jumps(command, calls, size):
        cause = "the torque keeps jumping. Sample it, with period=0.001, or write np.tanh(s / 0.01) for np.sign(s)"
    else:
        cause = "the motion is too fast to follow. Check the signs and sizes of the gains, and the units of the masses"
    return InputError(f"the steps crawl at t = {t:.3g} s: {cause}", code="work_limit", t=t)


def _by_lsoda(rate: Callable[[float, Array], Array], x0: Array, t: Array) -> Array | None:
    limits = {"rtol": TOLERANCE, "atol": TOLERANCE, "hmax": LONGEST_STEP, "mxstep": _SPARE_CALLS, "tcrit": t[-1:]}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ODEintWarning)  # the report says the same
        states, report = odeint(rate, x0, t, tfirst=True, full_output=True, **limits)
    return states if report["message"] == "Integration successful." else None


def _by_radau(rate: Callable[[float, Array], Array], x0: Array, t: Array) -> Array | None:
    found = solve_ivp(rate, (t[0], t[-1]), x0, "Radau", t, rtol=TOLERANCE, atol=TOLERANCE, max_step=LONGEST_STEP)
    return found.y.T if found.success else None


def _closed_loop(rate: Rate, command: Command, start: float) -> Callable[[float, Array], Array]:
    """ẋ from the time and the state. It refuses to go on when the motion diverges, or the steps crawl."""
    recent: deque[tuple[float, Array, Array]] = deque(maxlen=_CALLS_KEPT)
    reached = start
    spare = float(_SPARE_CALLS)

    def closed_loop(now: float, x: Array) -> Array:
        nonlocal reached, spare
        spare -= 1
        if now > reached:
            spare = min(spare + _CALLS_A_SECOND * (now - reached), _SPARE_CALLS)
            reached = now
        if spare < 0:
            raise _why_it_crawls(command, np.array([np.r_[call] for call in recent]), len(x))
        check_bounded(now, x)
        torque = command(now, x)
        if spare < _CALLS_KEPT:
            recent.append((now, x.copy(), torque))
        return rate(now, x, torque)

    return closed_loop


def states_under(rate: Rate, command: Command, x0: Array, t: Array) -> Array:
    """A row for each of the times t, of which the first is that of x0."""
    for method in (_by_lsoda, _by_radau):  # LSODA cannot run inside itself, as when the controller simulates too
        states = method(_closed_loop(rate, command, float(t[0])), x0, t)
        if states is not None:
            return states
    raise InputError("the motion diverges: some torque or acceleration grows without bound", code="unbounded")
