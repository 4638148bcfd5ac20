"""The public functions: they check their arguments, then hand over to the traced algorithms.

A controller asks for one state at a time, and NumPy's checks would take far longer than the physics. So each graph also
works out whether anything is doubtful, and only then does Python look for the cause.
"""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics import equations
from dynamics.aba import articulated_bodies
from dynamics.coriolis import coriolis
from dynamics.crba import crba
from dynamics.errors import InputError, finite_array, plain_bytes
from dynamics.model import Model, check_model
from dynamics.tracing import Array, Expr, as_bytes, bound, matrix, numeric
from dynamics.tracing.graphs import shaped

_FLOATING = ": a floating joint has seven positions and six velocities, and model.neutral() is a valid q"


def checked_states(model: Model, **states: ArrayLike) -> list[Array]:
    """Each as one state or rows of them. The first is a position. With one coordinate, a bare number will do."""
    check_model(model)
    has_quaternions = model.nq != model.nv
    arrays = []
    for i, (name, value) in enumerate(states.items()):
        is_position = i == 0
        size = model.nq if is_position else model.nv
        array = np.atleast_1d(finite_array(name, value))
        if array.ndim > 2 or array.shape[-1] != size:
            message = f"{name} must have shape ({size},) or (rows, {size}), not {array.shape}"
            if has_quaternions:
                message += _FLOATING
            if model.placed:
                message += f": a joint with a position is left out, so it holds ({', '.join(model.joint_names)})"
            raise InputError(message, code="bad_shape", name=name, size=size)
        if is_position and has_quaternions:
            _check_quaternions(model, name, array)
        arrays.append(array)
    row_counts = {len(array) for array in arrays if array.ndim == 2}
    if len(row_counts) > 1:
        raise InputError(f"{', '.join(states)} must have the same number of rows", code="unequal_rows")
    return arrays


def _check_quaternions(model: Model, name: str, q: Array) -> None:
    for w in np.flatnonzero(model.neutral()):  # the neutral q is zero except at each quaternion's w
        if not q[..., w : w + 4].any(axis=-1).all():
            message = f"the quaternion in {name}[{w}:{w + 4}] is zero: with w first, no rotation is 1, 0, 0, 0"
            raise InputError(message, code="singular")


def checked_times(t: ArrayLike, *states: Array) -> Array:
    """One time, or one for each row of the states, as a state of one entry."""
    times = finite_array("t", t)
    if times.ndim > 1 or (times.ndim and any(len(state) != len(times) for state in states if state.ndim == 2)):
        raise InputError("t must be one time, or one for each row of the states", code="unequal_rows")
    return times[..., None]


def check_result(model: Model, result: Array) -> None:
    if not np.isfinite(result).all():
        cause = "the numbers are too large or too small"
        if model.placed or any(element.account for element in model.elements):
            cause = f"a typed formula has no real value in this state, or {cause}"
        raise InputError(f"the result is not finite: {cause}", code="singular")


def _clearly_regular(model: Model, q: Expr) -> Expr:
    """Whether M is far from singular. If M is singular, then one of its pivots is zero but for rounding."""
    M = model.loops.inertia(model, q) if model.loops else crba(model, q)
    alone = ca.densify(ca.diag(M))
    if model.coupling or model.loops:
        pivots, _, _ = ca.ldl(ca.densify(ca.triu2symm(ca.triu(M))), False)
    else:
        rest = ca.SX(model.nv, 1)
        _, pivots = articulated_bodies(model, q, rest, rest)
    margin = model.loops.margin(model, q) if model.loops else 1
    return ca.logic_all(ca.vertcat(pivots > 1e-8 * alone, alone > 1e-14 * ca.mmax(alone), margin > 1e-6))


def _screened(function: Callable[..., Any], model: Model, extras: tuple[Any, ...], t: Expr, *states: Expr) -> Any:
    """The function's value, and whether the checks in Python might object to it."""
    model = model.after(t)
    q = states[0]
    found = shaped(function(model, *extras, *states))
    total = sum(ca.sum1(ca.vec(x)) for x in (t, *states, found.value))  # one NaN or infinity spoils a sum
    sound = [ca.fabs(total) < np.inf]
    joints = zip(model.bodies, model.split(q), strict=True)
    sound += [ca.sumsqr(position[-4:]) > 0 for body, position in joints if body.joint.nq != body.joint.nv]
    if function is equations.forward_dynamics and model.nv:
        sound.append(_clearly_regular(model, q))
    return {"value": found, "doubtful": ca.logic_not(ca.logic_all(ca.vertcat(*sound)))}


class _Bound(NamedTuple):
    """A function of one model, ready for single states of these shapes."""

    run: Callable[..., Array | None]
    shapes: list[tuple[int]]


_bound: WeakKeyDictionary[Model, dict[Hashable, _Bound]] = WeakKeyDictionary()


def at_once(model: Model, key: Hashable, t: Any, *states: ArrayLike) -> Array | None:
    """The result for one plain state, if `checked` has been asked under this key, and nothing is doubtful."""
    try:
        run, shapes = _bound[model][key]
        if t.__class__ is int or isinstance(t, float):
            inputs = [*map(plain_bytes, states, shapes)]
            if None not in inputs:
                return run(as_bytes(float(t)), *inputs)
    except (KeyError, TypeError, OverflowError):
        pass
    return None


def checked(
    function: Callable[..., Any], model: Model, key: Hashable, extras: tuple[Any, ...], t: ArrayLike, *states: Array
) -> Array:
    """`function(model, *extras, *states)` at the time t, of states that were checked. The key names the first three."""
    times = checked_times(t, *states)
    parameters = (function, model, extras)
    found = numeric(_screened, *parameters)(times, *states)
    if found["doubtful"].any():
        if function is equations.forward_dynamics:
            inertia = _inertia_with_loops if model.loops else mass_matrix
            check_masses(model, inertia(model, np.atleast_2d(states[0]), t))
        check_result(model, found["value"])
    ready = _bound.setdefault(model, {})
    if key not in ready and not found["doubtful"].ndim > 1:
        sizes = [state.shape[-1] for state in states]
        ready[key] = _Bound(bound(_screened, parameters, (1, *sizes)), [(size,) for size in sizes])
    return found["value"]


def _evaluate(function: Callable[..., Any], model: Model, t: ArrayLike, names: str, *states: ArrayLike) -> Array:
    found = at_once(model, function, t, *states)
    if found is None:
        arrays = checked_states(model, **dict(zip(names.split(), states, strict=True)))
        return checked(function, model, function, (), t, *arrays)
    return found


def _regularity(model: Model, q: Expr) -> dict[str, Expr]:
    assert model.loops
    return {"M": matrix(model.loops.inertia(model, q)), "margin": model.loops.margin(model, q)}


def _inertia_with_loops(model: Model, q: Array, t: ArrayLike) -> Array:
    found = numeric(equations.at_time, _regularity, model)(checked_times(t), q)
    if not found["margin"].min() > 1e-7:
        raise InputError("this is a singular configuration of the loop, where Φ_q loses rank", code="dead_start")
    check_result(model, found["M"])
    return found["M"]


def check_masses(model: Model, M: Array) -> None:
    """Refuse a singular M, of a stack of them. Rounding often hides its zero, and leaves huge accelerations."""
    if not M.size:
        return
    alone = np.abs(M.diagonal(axis1=1, axis2=2))
    sizes = {body.joint_name or body.name: body.joint.nv for body in model.bodies}
    names = [name for name in model.joint_names for _ in range(sizes.get(name, 1))]
    negligible = alone <= 1e-15 * alone.max(axis=1, keepdims=True)
    idle = negligible.any(axis=0)
    if idle.any():
        message = f"joint {names[idle.argmax()]!r} moves no mass, so its acceleration is not defined"
        raise InputError(message, code="singular")
    size = np.sqrt(alone)
    scaled = M / size[:, :, None] / size[:, None, :]  # ones on the diagonal, so that units do not matter
    if np.abs(np.linalg.eigvalsh(scaled)).min() < 1e-13:
        message = "M is singular: some motion of several joints together moves no mass. Give every link an inertia"
        raise InputError(message, code="singular")


def _inertia(model: Model, q: Expr) -> Any:
    return matrix(crba(model, q))


def mass_matrix(model: Model, q: ArrayLike, t: ArrayLike = 0) -> Array:
    """M(q), for one state or rows of them.

    >>> import dynamics as dyn
    >>> dyn.mass_matrix(dyn.double_pendulum(), [0, 0])
    array([[2., 1.],
           [1., 1.]])
    """
    return _evaluate(_inertia, model, t, "q", q)


def _christoffel(model: Model, q: Expr, qd: Expr) -> Any:
    if model.nq != model.nv:
        raise InputError("the Christoffel matrix does not cover spherical or free joints", code="no_christoffel")
    return matrix(coriolis(model, q, qd))


def coriolis_matrix(model: Model, q: ArrayLike, qd: ArrayLike, t: ArrayLike = 0) -> Array:
    """C(q, q̇) in Christoffel form, for which Ṁ − 2C is skew-symmetric. Not for spherical or floating joints."""
    return _evaluate(_christoffel, model, t, "q qd", q, qd)


def gravity_torque(model: Model, q: ArrayLike, t: ArrayLike = 0) -> Array:
    """G(q): the torques that hold the mechanism still against gravity, and against any prescribed motion's pull.

    >>> import dynamics as dyn
    >>> dyn.gravity_torque(dyn.pendulum(m=2), [np.pi / 2])
    array([19.62])
    """
    return _evaluate(equations.gravity_torque, model, t, "q", q)


def inverse_dynamics(model: Model, q: ArrayLike, qd: ArrayLike, qdd: ArrayLike, t: ArrayLike = 0) -> Array:
    """The torques that produce this motion, against the model's dampers, friction, springs and typed forces too."""
    return _evaluate(equations.inverse_dynamics, model, t, "q qd qdd", q, qd, qdd)


def forward_dynamics(model: Model, q: ArrayLike, qd: ArrayLike, tau: ArrayLike, t: ArrayLike = 0) -> Array:
    """The accelerations that these torques produce, with the model's dampers, friction, springs, forces and loops."""
    return _evaluate(equations.forward_dynamics, model, t, "q qd tau", q, qd, tau)
