"""Given ẋ = f(t, x), where is x later? An eighth-order Runge-Kutta method that chooses its own steps.

Each step is taken with its own error estimate, and is refused and retried shorter if that is too large. A fixed step
cannot do this: a light link whipping round needs steps a hundred times shorter than the rest of the run.
"""

from collections.abc import Hashable, Sequence
from threading import Lock
from typing import Any

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import DOP853

from dynamics.errors import InputError
from dynamics.tracing import Array, Expr, call, flatten, graph, symbolic, traced_once
from dynamics.work import checkpoint

TOLERANCE = 1e-10  # on each step's error, relative to 1 + |x|
WORK_LIMIT = 1e9  # operations in one run: a few seconds
MOST_SAMPLES = 200_000
_BATCH = 64  # steps per call into CasADi
_INLINE_BELOW = 1500  # larger right-hand sides are called from the step, not copied into it twelve times
_HAIR = 1e-13
_DIVERGED = 1e9


class System:
    """A frozen dataclass that knows its own ẋ."""

    def rate(self, t: Expr, x: Expr) -> Expr:
        raise NotImplementedError

    def project(self, t: Expr, x: Expr) -> Expr:
        """A correction after each step, such as a return to the constraints."""
        return x


def sample_times(duration: float, rate: float) -> Array:
    """Evenly spaced times from 0 to exactly `duration`, at least `rate` a second."""
    if not duration * rate <= MOST_SAMPLES:
        message = f"a run may have {MOST_SAMPLES} samples at most"
        raise InputError(message, code="run_too_long", limit=MOST_SAMPLES)
    intervals = max(int(np.ceil(duration * rate - 1e-9)), 1)
    return np.linspace(0.0, duration, intervals + 1)


def dormand_prince(f: Any, t: Expr, x: Expr, h: Expr, tolerance: Expr) -> tuple[Expr, Expr]:
    """One step of DOP853: the new state, and its estimated error as a multiple of what is allowed."""
    k: list[Expr] = []
    hair = _HAIR * (1 + t)

    def blend(weights: Array) -> Expr:
        return sum((w * k_j for w, k_j in zip(weights.tolist(), k, strict=False) if w), ca.SX(*x.shape))

    for a, c in zip(DOP853.A, DOP853.C.tolist(), strict=True):
        # The first and last stages stay a hair inside the step, so a jump at either end is seen from the right side.
        k.append(f(t + c * h + (hair if c == 0 else -hair if c == 1 else 0), x + h * blend(a)))
    x_new = x + h * blend(DOP853.B)
    allowed = tolerance * (1 + ca.fabs(x))
    fifth, third = ca.sumsqr(blend(DOP853.E5) / allowed), ca.sumsqr(blend(DOP853.E3) / allowed)
    return x_new, h * fifth / ca.sqrt((fifth + 0.01 * third) * x.shape[0] + 1e-300)


@traced_once
def _adaptive_steps(structure: Hashable, count: int, size: int, breaks: int) -> tuple[ca.Function, int]:
    """A batch of attempts on (t, h, x), and the operations that it costs."""
    (system,), p = symbolic(structure, count)
    t, h, x = ca.SX.sym("t"), ca.SX.sym("h"), ca.SX.sym("x", size)
    spacing, tolerance, stops = ca.SX.sym("spacing"), ca.SX.sym("tolerance"), ca.SX.sym("stops", breaks)
    rate = graph([p, t, x], [system.rate(t, x)])
    if called := rate.n_instructions() > _INLINE_BELOW:
        rate = ca.Function("rate", [p, t, x], [rate(p, t, x)], {"never_inline": True})

    # Never step past the next sample, or past a time at which the forces jump.
    stop = (ca.floor(t / spacing + 1e-9) + 1) * spacing
    for jump in stops.elements():
        stop = ca.if_else(ca.logic_and(jump > t + 1e-9 * spacing, jump < stop - 1e-9 * spacing), jump, stop)
    pieces = ca.ceil((stop - t) / h)
    step, t_new = (stop - t) / pieces, ca.if_else(pieces > 1, t + (stop - t) / pieces, stop)

    x_new, error = dormand_prince(lambda t, x: rate(p, t, x), t, x, step, tolerance)
    accepted = error <= 1  # false for NaN too, and fmax then picks the sharpest cut
    h_new = step * ca.fmin(ca.fmax(0.9 * (error + 1e-30) ** -0.125, 0.2), 6)
    h_new = ca.if_else(ca.logic_and(accepted, error < 0.1), ca.fmax(h_new, h), h_new)
    after = ca.vertcat(ca.if_else(accepted, t_new, t), h_new, ca.if_else(accepted, system.project(t_new, x_new), x))
    attempt = graph([ca.vertcat(t, h, x), ca.vertcat(spacing, tolerance, stops, p)], [after], cse=not called)
    cost = attempt.n_instructions() + called * len(DOP853.C) * rate.n_instructions()
    return attempt.mapaccum(_BATCH), cost * _BATCH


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
        samples = int(np.clip(200_000 / operations, 2, 50))
        most_steps = int(np.clip(20_000_000 / operations, 300, 3000))  # for each sample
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


def _integrate_stiff(structure: Hashable, numbers: Array, x0: Array, times: Array, work_left: float) -> Array | None:
    """The state at each time by the implicit method, or None if that fails too."""
    solver = _implicit_solver(structure, len(numbers), len(x0))
    states = [x0]
    while len(states) < len(times):
        checkpoint()
        if work_left < 0:
            raise _over_the_limit(times[len(states) - 1])
        try:
            more, work = solver.advance(states[-1], len(states) - 1, times[1], numbers)
        except RuntimeError:
            return None
        states.extend(more[: len(times) - len(states)])
        work_left -= work
        if not np.abs(states[-1]).max() < _DIVERGED:
            return None
    return np.array(states)


def integrate(
    system: System,
    x0: ArrayLike,
    times: Array,
    *,
    breaks: Sequence[float] = (),
    stiff: bool = False,
    tolerance: float = TOLERANCE,
    work_limit: float = WORK_LIMIT,
) -> Array:
    """The state at each of `sample_times`, a row each.

    `breaks` are times at which the forces jump. `stiff` says that friction or high gains may make the explicit steps
    crawl; if they do, an implicit method takes over (which does not call `project`).
    """
    start = np.asarray(x0, dtype=float)
    structure, numbers = flatten((system,))
    attempts, cost = _adaptive_steps(structure, len(numbers), len(start), len(breaks))
    # The implicit method first traces ∂f/∂x, which takes about as long as five explicit steps for each state.
    jacobian_cost = 5 * len(start) * cost / _BATCH
    spacing = times[1]
    settings = np.tile(np.r_[spacing, tolerance, breaks, numbers], _BATCH)
    batches = [np.r_[0.0, spacing, start][None]]

    while (now := batches[-1][-1])[0] < times[-1] - 1e-9 * spacing:
        checkpoint()
        t, step, x = now[0], now[1], now[2:]
        work_left = work_limit - len(batches) * cost
        if not (step > _HAIR * 10 and np.abs(x).max() < _DIVERGED):
            raise InputError(f"the motion diverges at t = {t:.3g} s", code="diverged", t=t)
        crawling = len(batches) * _BATCH > 1000 + 8 * t / spacing and step < spacing / 8
        if stiff and crawling and jacobian_cost < work_left:
            stiff = False
            states = _integrate_stiff(structure, numbers, start, times, work_left - jacobian_cost)
            if states is not None:
                return states
        if work_left < 0:
            raise _over_the_limit(t)
        batches.append(call(attempts, now, settings)[0].reshape(_BATCH, -1))

    steps = np.concatenate(batches)
    return steps[np.searchsorted(steps[:, 0], times - 1e-9 * spacing), 2:]


@traced_once
def _repeated(advance: Any, structure: Hashable, count: int, size: int) -> ca.Function:
    parameters, p = symbolic(structure, count)
    k, x = ca.SX.sym("k"), ca.SX.sym("x", size)
    return graph([ca.vertcat(k, x), p], [ca.vertcat(k + 1, advance(*parameters, k, x))]).mapaccum(_BATCH)


def iterate(advance: Any, parameters: tuple[Any, ...], x0: ArrayLike, steps: int) -> Array:
    """x[k + 1] = advance(*parameters, k, x[k]), for fixed-step methods and sampled controllers: `steps` + 1 rows.

    Nothing is checked, since blowing up may be the result to show.
    """
    structure, numbers = flatten(parameters)
    batches = [np.r_[0.0, np.asarray(x0, dtype=float)][None]]
    repeated, settings = _repeated(advance, structure, len(numbers), batches[0].size - 1), np.tile(numbers, _BATCH)
    for _ in range(-(-steps // _BATCH)):
        checkpoint()
        batches.append(call(repeated, batches[-1][-1], settings)[0].reshape(_BATCH, -1))
    return np.concatenate(batches)[: steps + 1, 1:]
