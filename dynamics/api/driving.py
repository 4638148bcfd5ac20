"""What does a model do under your own controller, and what is its linear model?"""

import warnings

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics import equations, simulation
from dynamics.api.control_loop import Controller, Plant, checked_controller
from dynamics.api.sampled_loop import checked_period, run_under
from dynamics.api.vehicle import Vehicle, fly, linearised, numbers
from dynamics.checked_terms import check_masses, check_result, checked_states, forward_dynamics, inverse_dynamics
from dynamics.errors import InputError, finite, positive
from dynamics.forces import Friction, element_force, without_dry_friction
from dynamics.integrators import sample_times
from dynamics.model import Model
from dynamics.simulation import ConstantTorque, Driven, Motion, motion_from, sample_under
from dynamics.tracing import Array, Expr, numeric

MAX_DURATION = 3600.0  # s
_SAMPLE_RATE = 50.0
_WORK_LIMIT = 2e10


def _one_state(model: Model, **states: ArrayLike) -> list[Array]:
    arrays = checked_states(model, **states)
    if any(array.ndim > 1 for array in arrays):
        raise InputError(f"{' and '.join(states)} must each be one state, not rows of states", code="one_state")
    return arrays


def _under_torques(model: Model, tau: tuple[float, ...]) -> Driven:
    return Driven(model, ConstantTorque(tau))


def _drive(model: Model, q0: Array, qd0: Array, t: Array, controller: Controller, period: float | None) -> Motion:
    layout = Driven(model, None).layout
    positions, velocities = layout.places["q"], layout.places["v"]
    command = checked_controller(controller, model.nv)

    def torque(now: float, x: Array) -> Array:
        return command(now, x[positions], x[velocities])

    plant = Plant(_under_torques, model, (0.0,) * model.nv)
    x, tau = run_under(plant, torque, layout.start(q=q0, v=qd0), t, period)
    parts = layout.split(x)
    samples = numeric(equations.at_time, sample_under, model)(t[:, None], parts["q"], parts["v"], tau)
    return motion_from(model, t, samples, parts)


def simulate(
    model: Model | Vehicle,
    q0: ArrayLike,
    qd0: ArrayLike,
    duration: float,
    torque: Controller | None = None,
    period: float | None = None,
) -> Motion:
    """Release the mechanism, or drive it with `torque`: constant numbers, or a function f(t, q, qd).

    The result has `t`, `q`, `qd`, `tau` and `energy`, with a row about every 20 ms. f is also called between the rows,
    at least every 2 ms and not in the order of time, so an f that keeps a memory is refused. With a `period`, f is
    called once at each multiple of it before the end, in order, and its result is held. Then it may switch and keep a
    memory. A start that does not close the model's loops is assembled first.

    >>> import dynamics as dyn
    >>> run = dyn.simulate(dyn.pendulum(), [np.radians(30)], [0], 1.0)
    >>> round(float(np.degrees(run.q[-1, 0])), 4)
    -29.941
    """
    duration = positive("duration", duration)
    if not 1e-9 <= duration <= MAX_DURATION:
        raise InputError(f"duration must be from 1e-9 to {MAX_DURATION:g} s", code="bad_duration", limit=MAX_DURATION)
    if period is not None:
        period = checked_period(period, duration)
    if isinstance(model, Vehicle):
        return fly(model, q0, qd0, sample_times(duration, _SAMPLE_RATE), torque, period)
    q, qd = _one_state(model, q0=q0, qd0=qd0)
    if model.loops:
        q, qd = model.loops.assembled(model, q, qd)
    forward_dynamics(model, q, qd, np.zeros(model.nv))  # refuses a singular M
    if torque is None:
        return simulation.simulate(model, q, qd, duration, rate=_SAMPLE_RATE, work_limit=_WORK_LIMIT)
    return _drive(model, q, qd, sample_times(duration, _SAMPLE_RATE), torque, period)


def _dry_friction(model: Model, q: Array, qd: Array) -> Array:
    """The torque that it applies in this state."""
    dry = tuple(element for element in model.elements if isinstance(element, Friction))
    if any(element.level for element in dry):
        warnings.warn("A and B leave out the model's dry friction, which has no linear model at rest", stacklevel=3)
    return numeric(element_force, model.but(elements=dry))(q, qd)


def _residual(model: Model, q: Expr, v: Expr, a: Expr, tau: Expr, change: Expr) -> dict[str, Expr]:
    """r, which the equation of motion makes zero, and δr for one change of (q, v, a, τ).

    A graph for all the slopes at once would grow with the square of the number of joints.
    """
    if model.loops:
        r = a - equations.forward_dynamics(model, q, v, tau)
    else:
        r = equations.inverse_dynamics(model, q, v, a) - tau
    return {"r": r, "change": ca.jtimes(r, ca.vertcat(q, v, a, tau), change)}


def _slopes(model: Model, q: Array, v: Array, tau: Array) -> tuple[Array, Array]:
    """A and B, from r_q δq + r_v δv + r_a δa + r_τ δτ = 0. Without loops, r_a is M."""
    n = model.nv
    residual, changes = numeric(_residual, model), np.eye(4 * n)
    unaccelerated = residual(q, v, np.zeros(n), tau, changes[2 * n : 3 * n])
    r_a = unaccelerated["change"].T
    check_result(model, r_a)
    check_masses(model, r_a[None])
    a = -np.linalg.solve(r_a, unaccelerated["r"][0])  # r is linear in a
    r_q, r_v, _, r_tau = np.hsplit(residual(q, v, a, tau, changes)["change"].T, 4)
    A = np.vstack([np.eye(n, 2 * n, n), np.linalg.solve(r_a, -np.hstack([r_q, r_v]))])
    B = np.vstack([np.zeros((n, n)), np.linalg.solve(r_a, -r_tau)])
    check_result(model, np.hstack([A, B]))
    return A + 0.0, B + 0.0  # which turns −0 into 0


def linearize(
    model: Model | Vehicle, q: ArrayLike, qd: ArrayLike | None = None, tau: ArrayLike | None = None, t: float = 0
) -> tuple[Array, Array]:
    """A and B of δẋ = A δx + B δτ for x = (q, qd). By default it is at rest, under the torques that hold it there.

    Dry friction counts as a constant torque. It jumps at rest, where it has no slope.

    >>> import dynamics as dyn
    >>> A, B = dyn.linearize(dyn.pendulum(), [np.pi])
    >>> A.round(9)
    array([[0.  , 1.  ],
           [9.81, 0.  ]])
    """
    if isinstance(model, Vehicle):
        x = np.r_[numbers("q", q, 6), np.zeros(6) if qd is None else numbers("qd", qd, 6)]
        return linearised(model, x, model.hover if tau is None else numbers("tau", tau, 4))
    (position,) = _one_state(model, q=q)
    model = model.after(finite("t", t))
    if model.nq != model.nv:
        raise InputError("a linear model needs joints that turn or slide, and no floating one", code="no_linear_model")
    rest = np.zeros(model.nv)
    _, velocity = _one_state(model, q=q, qd=rest if qd is None else qd)
    _, torque = _one_state(model, q=q, tau=inverse_dynamics(model, q, velocity, rest) if tau is None else tau)
    if not model.nv:
        return np.zeros((0, 0)), np.zeros((0, 0))
    if model.loops:
        forward_dynamics(model, position, velocity, torque)  # refuses a singular configuration
    return _slopes(without_dry_friction(model), position, velocity, torque + _dry_friction(model, position, velocity))
