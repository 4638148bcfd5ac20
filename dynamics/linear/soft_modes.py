"""Is a rest stable along a mode that has no stiffness? The linear equations cannot tell: ẍ = x³ and ẍ = −x³ share them.

So the mechanism is moved a little along such soft modes, its stiff modes are left to settle, and the force that remains
is read. If it pushes further out, the rest is unstable. If there is none, as for a cart on a level rail, it is neutral.
"""

from typing import Any

import casadi as ca
import numpy as np

from dynamics.aba import solve_symmetric
from dynamics.integrators import iterate
from dynamics.linear.equilibria import imbalance, inertia
from dynamics.linear.matrices import cut, flat, solve, square
from dynamics.model import Model
from dynamics.tracing import Array, Expr, as_array, numeric

_SOFT = 1e-6  # of the largest stiffness
_NO_FORCE = 1e-10  # of what that stiffness gives over 1 rad or 1 m
_DISTANCES = 3  # 0.1, 0.01 and 0.001 rad or m. The nearest at which there is a force decides.
_SETTLING = 8  # steps at each


def _restoring(model: Model, q: Expr) -> Expr:
    """−q̈ at rest."""
    return solve_symmetric(inertia(model, q), imbalance(model, q, ca.SX(model.nv, 1)))


def _split(model: Model, q: Expr) -> Expr:
    """The matrix that keeps a vector's soft part, the one that gives a step of the settling, and the stiffness."""
    one = ca.SX.eye(model.nv)
    slope = ca.densify(ca.jacobian(_restoring(model, q), q))
    size = ca.norm_fro(slope) + 1
    soft = solve(one + slope / (_SOFT * size), one)  # its eigenvalues are near 1 for soft modes, and near 0 for stiff
    for _ in range(6):
        soft = soft @ soft @ (3 * one - 2 * soft)  # and this brings them nearer
    return flat(soft, solve(slope + size * soft, one - soft), size)


def _directions(n: int) -> Array:
    """A column each: every coordinate, and as many mixtures, both ways."""
    some = np.hstack([np.eye(n), np.random.default_rng(0).normal(size=(n, n))])
    return np.hstack([some, -some])


def _probe(model: Model, given: tuple[Expr, ...], k: Expr, x: Expr) -> Expr:
    """x is the offset from the rest, the sign of the outward force in this direction so far, and `probed`'s results."""
    n = model.nv
    offset, push, slides_away, moves = cut(x.elements(), n, 1, 1, n)
    rest, soft, settle, size = cut(given, n, n * n, n * n, 1)
    soft, settle = square(soft, n), square(settle, n)
    directions = _directions(n)
    trial, step = ca.floor(k / _SETTLING), ca.fmod(k, _SETTLING)
    chosen = ca.floor(trial / _DISTANCES) == ca.SX(np.arange(directions.shape[1], dtype=float))
    way = soft @ ca.SX(directions) @ chosen
    is_soft = ca.norm_2(way) > 1e-3
    way = ca.if_else(is_soft, way / ca.norm_2(way), 0)
    offset = ca.if_else(step == 0, 0.1 ** (1 + ca.fmod(trial, _DISTANCES)) * way, offset)

    restoring = _restoring(model, rest + offset)
    momentum = inertia(model, rest + offset) @ way
    outward = -ca.dot(momentum, soft @ restoring) / ca.dot(momentum, way)
    doubt = _NO_FORCE * size + ca.norm_2(restoring - soft @ restoring)
    decides = is_soft * (step == _SETTLING - 1) * (ca.fabs(outward) > doubt)
    push = ca.if_else(decides, ca.sign(outward), push)

    done = ca.fmod(k + 1, _DISTANCES * _SETTLING) == 0  # with this direction
    slides_away = ca.logic_or(slides_away, done * push > 0)
    moves = ca.logic_or(moves, done * is_soft * (push == 0) * (ca.fabs(offset) > 1e-7))
    return ca.vertcat(offset - settle @ restoring, (1 - done) * push, slides_away, moves)


def probed(model: Model, q: Array) -> tuple[Any, Array]:
    """Whether the forces push it away along a soft mode, and the coordinates that move along a neutral one."""
    n = model.nv
    steps = _directions(n).shape[1] * _DISTANCES * _SETTLING
    given = np.concatenate([as_array(q), numeric(_split, model)(q)])
    last = iterate(_probe, (model, tuple(given.tolist())), np.zeros(2 * n + 2), steps)[-1]
    return last[n + 1] > 0, last[n + 2 :]
