"""The public functions: they check their arguments, then hand over to the traced algorithms."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from dynamics import equations
from dynamics.coriolis import coriolis
from dynamics.crba import crba
from dynamics.errors import InputError, finite_array
from dynamics.model import Model, check_model
from dynamics.tracing import Array, Expr, numeric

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


def _evaluate(function: Callable[..., Expr], model: Model, **states: ArrayLike) -> Array:
    arrays = checked_states(model, **states)
    if function is equations.forward_dynamics:
        _check_masses(model, arrays[0])
    result = numeric(function, model)(*arrays)
    if not np.isfinite(result).all():
        raise InputError("the result is not finite: the numbers are too large or too small", code="singular")
    return result


def _check_masses(model: Model, q: Array) -> None:
    """Refuse a singular M. Rounding often hides its zero, and the accelerations then come out huge but finite."""
    M = mass_matrix(model, np.atleast_2d(q))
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


def _square(model: Model, entries: Array) -> Array:
    """`numeric` takes a 1×1 matrix for a vector."""
    return entries[..., None] if model.nv == 1 else entries


def mass_matrix(model: Model, q: ArrayLike) -> Array:
    """M(q), for one state or rows of them.

    >>> import dynamics as dyn
    >>> dyn.mass_matrix(dyn.double_pendulum(), [0, 0])
    array([[2., 1.],
           [1., 1.]])
    """
    entries = _evaluate(crba, model, q=q)
    return _square(model, entries)


def _christoffel(model: Model, q: Expr, qd: Expr) -> Expr:
    if model.nq != model.nv:
        raise InputError("the Christoffel matrix does not cover spherical or free joints", code="no_christoffel")
    return coriolis(model, q, qd)


def coriolis_matrix(model: Model, q: ArrayLike, qd: ArrayLike) -> Array:
    """C(q, q̇) in Christoffel form, for which Ṁ − 2C is skew-symmetric. Not for spherical or floating joints."""
    entries = _evaluate(_christoffel, model, q=q, qd=qd)
    return _square(model, entries)


def gravity_torque(model: Model, q: ArrayLike) -> Array:
    """G(q): the torques that hold the mechanism still against gravity.

    >>> import dynamics as dyn
    >>> dyn.gravity_torque(dyn.pendulum(m=2), [np.pi / 2])
    array([19.62])
    """
    return _evaluate(equations.gravity_torque, model, q=q)


def inverse_dynamics(model: Model, q: ArrayLike, qd: ArrayLike, qdd: ArrayLike) -> Array:
    """The torques that produce this motion, against the model's dampers, friction and springs too."""
    return _evaluate(equations.inverse_dynamics, model, q=q, qd=qd, qdd=qdd)


def forward_dynamics(model: Model, q: ArrayLike, qd: ArrayLike, tau: ArrayLike) -> Array:
    """The accelerations that these torques produce, with the model's dampers, friction and springs."""
    return _evaluate(equations.forward_dynamics, model, q=q, qd=qd, tau=tau)
