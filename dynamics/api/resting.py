"""Where can a model rest, is it stable there, and how does it vibrate?"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from dynamics.checked_terms import forward_dynamics
from dynamics.errors import InputError, finite
from dynamics.forces import without_dry_friction
from dynamics.linear.listing import Rest, rests
from dynamics.linear.vibration import freedoms, is_steady
from dynamics.model import Model, check_model
from dynamics.tracing import Array

MOST_COORDINATES = 8
_MOST_GUESSES = 4096


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """Near it, M s̈ + D ṡ + K s = 0, where q moves by N s. Without loops, N is the identity."""

    q: Array
    stable: bool  # no pole grows, and no force pushes outward along a mode without stiffness, which may still drift
    continuum: bool  # it stands for a whole range of poses, along which the mechanism is neutral
    frequencies: Array  # rad/s without damping, ascending. A mode that falls away or drifts has 0.
    modes: NDArray[np.inexact]  # a column for each, with a largest entry of 1. A steady spin can make them complex.
    poles: NDArray[np.complex128] = field(repr=False)  # with damping
    M: Array = field(repr=False)
    D: Array = field(repr=False)
    K: Array = field(repr=False)
    N: Array = field(repr=False)


def _described(model: Model, rest: Rest) -> Equilibrium:
    if not is_steady(model, rest.q):
        message = "the linear equations change with time, as under a shaken pivot, so they cannot tell what is stable"
        raise InputError(f"{message}. Simulate from a start near the pose", code="not_steady")
    q, linear = np.where(np.abs(rest.q) < 1e-12, 0.0, rest.q), rest.linear
    frequencies, _, re, im = linear.modes
    modes = re + 1j * im if np.abs(im).max() > 1e-6 else re
    poles = linear.poles[0] + 1j * linear.poles[1]
    matrices = (linear.M, linear.D, linear.K, linear.N)
    return Equilibrium(q, bool(rest.stable), bool(rest.continuum), frequencies, modes, poles, *matrices)


def _locked(q: Array) -> Equilibrium:
    nothing, none = np.zeros((0, 0)), np.zeros((len(q), 0))
    return Equilibrium(q, True, False, np.zeros(0), none, np.zeros(0, complex), nothing, nothing, nothing, none)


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
    if not n:
        return [_locked(zero)]
    found = rests(model, zero, guesses, guesses)
    if not found:  # there may be a better reason than that the forces never balance
        somewhere = np.linspace(0.011, 0.017, n)
        if model.loops:
            somewhere, _ = model.loops.assembled(model, 50 * somewhere, zero)
        forward_dynamics(model, somewhere, zero, zero)
    return [_described(model, rest) if freedoms(model) else _locked(rest.q) for rest in found]
