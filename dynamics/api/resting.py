"""Where can a model rest, is it stable there, and how does it vibrate?"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from dynamics.checked_terms import forward_dynamics
from dynamics.errors import InputError, finite
from dynamics.friction import without_dry_friction
from dynamics.linear.equilibria import resting_poses
from dynamics.linear.soft_modes import slides_away
from dynamics.linear.vibration import about, freedoms, is_steady
from dynamics.model import Model, check_model
from dynamics.tracing import Array

MOST_COORDINATES = 8
_MOST_GUESSES = 4096


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """Near it, M s̈ + D ṡ + K s = 0, where q moves by N s. Without loops, N is the identity."""

    q: Array
    stable: bool  # no pole grows, and no force pushes outward along a mode without stiffness, which may still drift
    frequencies: Array  # rad/s without damping, ascending. A mode that falls away or drifts has 0.
    modes: NDArray[np.inexact]  # a column for each, with a largest entry of 1. A steady spin can make them complex.
    poles: NDArray[np.complex128] = field(repr=False)  # with damping
    M: Array = field(repr=False)
    D: Array = field(repr=False)
    K: Array = field(repr=False)
    N: Array = field(repr=False)


def _described(model: Model, q: Array) -> Equilibrium:
    if not freedoms(model):
        nothing, none = np.zeros((0, 0)), np.zeros((model.nv, 0))
        return Equilibrium(q, True, np.zeros(0), none, np.zeros(0, complex), nothing, nothing, nothing, none)
    if not is_steady(model, q):
        message = "the linear equations change with time, as under a shaken pivot, so they cannot tell what is stable"
        raise InputError(f"{message}. Simulate from a start near the pose", code="not_steady")
    linear = about(model, q)
    frequencies, _, re, im = linear.modes
    modes = re + 1j * im if np.abs(im).max() > 1e-6 else re
    poles = linear.poles[0] + 1j * linear.poles[1]
    stable = bool(linear.stable and not slides_away(model, q))
    return Equilibrium(q, stable, frequencies, modes, poles, linear.M, linear.D, linear.K, linear.N)


def equilibria(model: Model, t: float = 0) -> list[Equilibrium]:
    """The poses at which the model can rest under its forces as they are at the time t, the nearest to q = 0 first.

    >>> import dynamics as dyn
    >>> [(float(each.q[0].round(4)), each.stable) for each in dyn.equilibria(dyn.pendulum())]
    [(0.0, True), (3.1416, False)]
    """
    check_model(model)
    n = model.nv
    if model.nq != n:
        raise InputError("a linear model needs joints that turn or slide, and no floating one", code="no_linear_model")
    if n > MOST_COORDINATES:
        message = f"equilibria are found for up to {MOST_COORDINATES} coordinates"
        raise InputError(message, code="too_many_joints", limit=MOST_COORDINATES)
    model = without_dry_friction(model).after(finite("t", t))
    zero = np.zeros(n)
    guesses = min(64 * 2**n, _MOST_GUESSES)
    poses = [pose.q for pose in resting_poses(model, zero, guesses, guesses)] if n else [zero]
    if not poses:  # there may be a better reason than that the forces never balance
        somewhere = np.linspace(0.011, 0.017, n)
        if model.loops:
            somewhere, _ = model.loops.assembled(model, 50 * somewhere, zero)
        forward_dynamics(model, somewhere, zero, zero)
    return [_described(model, np.where(np.abs(q) < 1e-12, 0.0, q)) for q in poses]
