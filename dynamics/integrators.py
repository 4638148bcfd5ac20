"""Given ẋ = f(t, x), where is x later? The loops that repeat a method's step, here or in a browser.

`integrate` repeats `dormand_prince`'s attempts, and hands a stiff run to an implicit method. `iterate` repeats a fixed
step.
"""

from collections.abc import Hashable, Sequence
from threading import Lock
from typing import Any, NamedTuple

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.dormand_prince import HAIR, SAME_TIME, traced_attempt
from dynamics.errors import InputError, require
from dynamics.state import System
from dynamics.tracing import (
    Array,
    Player,
    as_array,
    flatten,
    graph,
    indices,
    numeric,
    symbolic,
    traced_once,
    where,
    whole,
)
from dynamics.tracing.numbers import place, table
from dynamics.tracing.tape import is_recording
from dynamics.work import checkpoint

TOLERANCE = 1e-10  # on each step's error, relative to 1 + |x|
WORK_LIMIT = 1e9  # operations in one run: a few seconds
MOST_SAMPLES = 200_000
_BATCH = 64  # steps in one call
_INLINE_BELOW = 1500  # larger right-hand sides are called from the step, not copied into it twelve times
_DIVERGED = 1e9
_STALL = 16  # batches whose pace shows whether a run is stuck
_STIFF_ALLOWANCE = 5  # times the work, for explicit steps where the implicit method fails or, in a browser, is missing


class Solution(NamedTuple):
    """The times, and the state at each, a row each. If the system `stopped`, the last row is where it did."""

    t: Array
    x: Array
    stopped: bool = False


def sample_times(duration: float, rate: float) -> Array:
    """Evenly spaced times from 0 to exactly `duration`, at least `rate` a second."""
    message = f"a run may have {MOST_SAMPLES} samples at most"
    require(duration * rate <= MOST_SAMPLES, InputError(message, code="run_too_long", limit=MOST_SAMPLES))
    intervals = whole(np.maximum(np.ceil(duration * rate - 1e-9), 1))
    k = indices(intervals + 1)
    return where(k == intervals, duration, k * (duration / intervals))


@traced_once
def stepping(step: ca.Function) -> Player:
    """For a graph that takes a state and its settings, and gives the next state."""
    return Player(step, shared=1)


class _ImplicitSolver:
    """CVODES' backward differentiation over a few samples, on a clock that ticks once a sample."""

    def __init__(self, structure: Hashable, count: int, size: int) -> None:
        (system,), p = symbolic(structure, count)
        first_tick = ca.SX.sym("first_tick")
        tick = ca.SX.sym("tick")
        spacing = ca.SX.sym("spacing")
        x = ca.SX.sym("x", size)
        ode = ca.cse(ca.densify(spacing * system.rate((first_tick + tick) * spacing, x)))
        problem = {"t": tick, "x": x, "p": ca.vertcat(first_tick, spacing, p), "ode": ode}

        # The larger the system, the sooner a call returns, so that its work can be counted in time.
        operations = ca.n_nodes(ode)
        samples = int(np.clip(50_000 / operations, 1, 50))
        most_steps = int(np.clip(50_000_000 / operations, 300, 5000))  # for each sample
        options = {"reltol": TOLERANCE / 10, "abstol": TOLERANCE / 10, "max_step_size": 1.0}
        options |= {"max_num_steps": most_steps, "disable_internal_warnings": True, "show_eval_warnings": False}
        self._solver = ca.integrator("bdf", "cvodes", problem, 0.0, list(range(1, samples + 1)), options)
        self._rate_cost = self._solver.get_function("daeF").n_instructions()
        self._jacobian_cost = self._solver.get_function("jacF").n_instructions() + size**3
        # Unlike a plain graph it has one workspace for all callers. Two threads in it at once corrupt the memory.
        self._in_use = Lock()

    def advance(self, x: Array, first_tick: int, spacing: float, numbers: Array) -> tuple[Array, float]:
        """The states at the samples after `first_tick`, and the operations that they cost."""
        with self._in_use:
            states = self._solver(x0=x, p=np.r_[first_tick, spacing, numbers])["xf"].full().T
            calls = self._solver.stats()
        return states, calls["n_call_daeF"] * self._rate_cost + calls["n_call_jacF"] * self._jacobian_cost


_implicit_solver = traced_once(_ImplicitSolver)


def _over_the_limit(t: float) -> InputError:
    message = f"the run reached its work limit at t = {t:.3g} s: the motion is too fast, or too long"
    return InputError(message, code="work_limit", t=t)


def _keeps_switching(t: float) -> InputError:
    message = f"a force keeps switching at t = {t:.3g} s, so the steps crawl: write tanh(s / 0.01) for sign(s)"
    return InputError(f"{message}, or give dry friction as `friction`", code="keeps_switching", t=t)


def _integrate_stiff(system: System, x0: Array, times: Array, work_left: float) -> Solution | None:
    """By the implicit method, or None if that fails too."""
    structure, numbers = flatten((system,))
    should_stop = numeric(type(system).stop, system)
    solver = _implicit_solver(structure, len(numbers), len(x0))
    states = [x0]
    while len(states) < len(times):
        checkpoint()
        if work_left < 0:
            raise _over_the_limit(times[len(states) - 1])
        first = len(states)
        try:
            more, work = solver.advance(states[-1], first - 1, times[1], numbers)
        except RuntimeError:
            return None
        for x in more[: len(times) - len(states)]:
            if not np.abs(x).max() < _DIVERGED:
                return None
            states.append(x)
        reached = times[: len(states)]
        stops = np.flatnonzero(should_stop(reached[first:, None], states[first:]))
        if stops.size:
            end = first + stops[0] + 1
            return Solution(times[:end], np.array(states[:end]), stopped=True)
        work_left -= work
    return Solution(times, np.array(states))


def _sampled(steps: Array, times: Array, stopped: bool) -> Solution:
    """From rows of (t, h, x), those at the times. A run that stopped ends with its last step, sample or not."""
    slack = SAME_TIME * times[1]
    step_times = steps[:, 0]
    states = steps[:, 2:]
    if stopped:
        before = times[times < step_times[-1] - slack]
        times = np.append(before, step_times[-1])
    rows = np.searchsorted(step_times, times - slack)
    return Solution(times, states[rows], stopped)


def _record_integration(
    system: System, start: Array, times: Array, breaks: Sequence[float], tolerance: float, work_limit: float
) -> Solution:
    """The same attempts, for a browser to make. The rate is called and not copied, to keep the download small."""
    structure, numbers = flatten((system,))
    attempt, cost = traced_attempt(structure, numbers.size, start.size, len(breaks), 0)
    spacing = times[1]
    end = times[-1]
    inputs = [place([0.0, spacing, *start]), place([spacing, tolerance, *breaks, *numbers]), place(end)]
    limits = {"attempts": work_limit // cost, "shortest": 10 * HAIR, "bound": _DIVERGED, "slack": SAME_TIME}
    limits["stall"] = _STALL * _BATCH if system.switches else 0
    rows = table("integrate", (2 + start.size,), True, inputs, attempt, **limits)  # of (t, h, x)
    t = rows[:, 0]
    return Solution(t, rows[:, 2:], stopped=t[-1] < end - SAME_TIME * spacing)


def integrate(
    system: System,
    x0: ArrayLike,
    times: Array,
    *,
    breaks: Sequence[float] = (),
    stiff: bool = False,
    tolerance: float = TOLERANCE,
    work_limit: float = WORK_LIMIT,
) -> Solution:
    """The state at each of `sample_times`, or until the system's `stop` holds.

    `breaks` are times at which the forces jump. `stiff` says that friction or high gains may make the explicit steps
    crawl; if they do, an implicit method takes over (which does not call `project`, and asks `stop` only at samples).
    """
    start = as_array(x0)
    if is_recording():
        return _record_integration(
            system, start, times, breaks, tolerance, work_limit * (_STIFF_ALLOWANCE if stiff else 1)
        )
    structure, numbers = flatten((system,))
    attempt, cost = traced_attempt(structure, len(numbers), len(start), len(breaks), _INLINE_BELOW)
    attempts = stepping(attempt)
    cost *= _BATCH
    # To trace ∂f/∂x and get going, the implicit method takes about as long as twenty explicit steps for each state.
    starting_cost = 20 * len(start) * cost / _BATCH
    spacing = times[1]
    settings = np.r_[spacing, tolerance, breaks, numbers]
    batches = [np.r_[0.0, spacing, start][None]]  # rows of (t, h, x)
    slack = SAME_TIME * spacing

    while True:
        now = batches[-1][-1]
        t, step, x = now[0], now[1], now[2:]
        if t >= times[-1] - slack:
            return _sampled(np.concatenate(batches), times, stopped=False)

        checkpoint()
        work_left = work_limit - len(batches) * cost
        if not (step > HAIR * 10 and np.abs(x).max() < _DIVERGED):
            raise InputError(f"the motion diverges at t = {t:.3g} s", code="diverged", t=t)
        crawling = len(batches) * _BATCH > 1000 + 8 * t / spacing and step < spacing / 8
        if stiff and crawling and starting_cost < work_left:
            stiff = False
            solution = _integrate_stiff(system, start, times, work_left - starting_cost)
            if solution is not None:
                return solution
            work_limit *= _STIFF_ALLOWANCE
            continue
        if system.switches and crawling and not stiff and len(batches) > _STALL:
            gained = t - batches[-1 - _STALL][-1, 0]
            within_reach = t + gained * work_left / (_STALL * cost)
            if gained < spacing and within_reach < times[-1]:
                raise _keeps_switching(t)
        if work_left < 0:
            raise _over_the_limit(t)

        rows, stop = attempts.chain(_BATCH, now, settings)
        batch = rows.reshape(_BATCH, -1)
        within_the_run = batch[:, 0] <= times[-1] + slack
        stops = np.flatnonzero(stop.astype(bool) & within_the_run)
        if stops.size:
            batches.append(batch[: stops[0] + 1])
            return _sampled(np.concatenate(batches), times, stopped=True)
        batches.append(batch)


@traced_once
def _repeated(advance: Any, structure: Hashable, count: int, size: int) -> ca.Function:
    parameters, p = symbolic(structure, count)
    k = ca.SX.sym("k")
    x = ca.SX.sym("x", size)
    x_next = advance(*parameters, k, x)
    return graph([ca.vertcat(k, x), p], [ca.vertcat(k + 1, x_next)])


def iterate(advance: Any, parameters: tuple[Any, ...], x0: ArrayLike, steps: int) -> Array:
    """x[k + 1] = advance(*parameters, k, x[k]), for fixed-step methods and sampled controllers: `steps` + 1 rows.

    Nothing is checked, since blowing up may be the result to show.
    """
    start = as_array(x0)
    structure, numbers = flatten(parameters)
    step = _repeated(advance, structure, numbers.size, start.size)
    if is_recording():
        inputs = [place([0.0, *start]), place(numbers), place(steps)]
        return table("repeat", (1 + start.size,), True, inputs, step)[:, 1:]
    repeated = stepping(step)
    batches = [np.r_[0.0, start][None]]  # rows of (k, x)
    for _ in range(0, steps, _BATCH):
        checkpoint()
        (rows,) = repeated.chain(_BATCH, batches[-1][-1], numbers)
        batches.append(rows.reshape(_BATCH, -1))
    return np.concatenate(batches)[: steps + 1, 1:]
