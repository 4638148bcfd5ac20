"""How does a mechanism move near an equilibrium? By linear equations, whose solutions are sums of modes.

    M s̈ + D ṡ + K s = Nᵀ τ        q = q₀ + N s

Without loops N is the identity. With them, its columns are the motions that the loops allow. A solution x exp(λ t) has
(λ² M + λ D + K) x = 0. The poles λ decide stability. The natural frequencies and the modes are those without damping,
which is the symmetric part of D. Its other part holds the Coriolis forces of a steady spin, and is kept.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import casadi as ca
import numpy as np

from dynamics.aba import solve_symmetric
from dynamics.equations import at_time
from dynamics.integrators import iterate
from dynamics.linear.equilibria import imbalance, inertia
from dynamics.linear.matrices import cut, eigenvalues, flat, ordering, solve, square
from dynamics.model import Model
from dynamics.tracing import Array, Expr, matrix, numeric, scalar
from dynamics.work import cached_property

_ZERO = 1e-6  # of the fastest rate: a double pole, as of a free cart, is found only to the root of the rounding error
_ITERATIONS = 3  # for each mode
_LATER = (0.3711, 1.1893)  # s: times that share no usual period


def freedoms(model: Model) -> int:
    return model.loops.freedoms(model) if model.loops else model.nv


def _allowed_motions(model: Model, q: Expr) -> Expr:
    """Orthonormal columns, by Gram and Schmidt, from directions that no mechanism is likely to forbid."""
    if not model.loops:
        return ca.SX.eye(model.nv)
    n, free = model.nv, freedoms(model)
    directions = np.eye(n, free) + 0.1 * np.random.default_rng(0).normal(size=(n, free))
    N, _ = ca.qr(ca.densify(model.loops.allowed(model, q, ca.SX(directions))))
    return N


def _matrices(model: Model, q: Expr) -> dict[str, Expr]:
    v = ca.SX.sym("v", model.nv)
    force = imbalance(model, q, v)
    K, D = (ca.substitute(ca.jacobian(force, x), v, ca.SX.zeros(model.nv)) for x in (q, v))
    N = _allowed_motions(model, q)
    reduced = {name: N.T @ each @ N for name, each in (("M", inertia(model, q)), ("D", D), ("K", K))}
    return {name: matrix(each) for name, each in (reduced | {"N": N}).items()}


def _first_order(n: int, entries: Expr) -> dict[str, Expr]:
    """A for x = (s, ṡ); and for (rate · s, ṡ), whose entries are alike in size, with and without damping."""
    M, D, K = (square(part, n) for part in ca.vertsplit(entries, n * n))
    inverse = solve_symmetric(M, ca.SX.eye(n))
    rate = ca.sqrt(ca.norm_fro(inverse @ K)) + 1

    def system(damping: Expr, scale: Expr | float) -> Expr:
        return matrix(ca.blockcat([[ca.SX(n, n), scale * ca.SX.eye(n)], [-inverse @ K / scale, -inverse @ damping]]))

    found = {"A": system(D, 1), "balanced": system(D, rate), "undamped": system((D - D.T) / 2, rate)}
    return found | {"inverse": matrix(inverse), "rate": scalar(rate)}


def _times_i(x: Expr) -> Expr:
    """A complex vector is held as its real part over its imaginary part."""
    re, im = ca.vertsplit(x, x.shape[0] // 2)
    return ca.vertcat(-im, re)


def _rates(re: Expr, im: Expr, rate: Expr) -> dict[str, Expr]:
    """Without damping the poles come in pairs, ±growth or ±i frequency."""
    one_of_each_pair = ordering(im**2 - re**2)[0::2, :]
    growths, frequencies = (one_of_each_pair @ (ca.fabs(x) * (ca.fabs(x) > _ZERO * rate)) for x in (re, im))
    return {"frequencies": frequencies, "growths": growths}


def _inverse_iteration(n: int, given: tuple[Expr, ...], k: Expr, state: Expr) -> Expr:
    """A step for one mode after another: a matrix that is nearly singular magnifies its null vector most."""
    *matrices, growths, frequencies, rate = cut(given, n * n, n * n, n * n, n, n, 1)
    M, D, K = (square(part, n) for part in matrices)
    G, both, modes = (D - D.T) / 2, ca.diagcat(M, M), square(state, 2 * n)
    number = ca.floor(k / _ITERATIONS)
    chosen = number == ca.SX(np.arange(n))
    a, b = ca.dot(chosen, growths), ca.dot(chosen, frequencies)
    Z_re, Z_im = (a * a - b * b + 1e-11 * rate**2) * M + a * G + K, 2 * a * b * M + b * G
    x = solve(ca.blockcat([[Z_re, -Z_im], [Z_im, Z_re]]), both @ (modes @ chosen))
    for j in range(n - 1):  # two modes of one frequency are made orthogonal
        same = (j < number) * (ca.fabs(a - growths[j]) + ca.fabs(b - frequencies[j]) < _ZERO * rate)
        for other in (modes[:, j], _times_i(modes[:, j])):
            x -= same * other * ca.bilin(both, other, x) / ca.bilin(both, other, other)
    return flat(modes + (x / ca.norm_2(x) - modes @ chosen) @ chosen.T)


def _shapes(n: int, N: Expr, state: Expr) -> dict[str, Expr]:
    """The modes in the joints, each divided by its largest entry."""
    shapes = []
    for x in ca.horzsplit(square(state, 2 * n)):
        x_re, x_im = (square(N, N.shape[0] // n) @ part for part in ca.vertsplit(x, n))
        size = x_re**2 + x_im**2
        largest = ordering(-size * ca.SX(1 - 1e-6 * np.arange(size.shape[0])))[0, :]
        u, w = largest @ x_re / (largest @ size), largest @ x_im / (largest @ size)
        shapes.append((x_re * u + x_im * w, x_im * u - x_re * w))
    re, im = (matrix(ca.horzcat(*part)) for part in zip(*shapes, strict=True))
    return {"re": re, "im": im}


class Modes(NamedTuple):
    """From the most unstable to the fastest. Mode i moves as the real part of (re + i im) exp((growth + i ω) t)."""

    frequencies: Array  # rad/s, and zero for a mode that does not swing
    growths: Array  # 1/s
    re: Array  # a column for each mode
    im: Array


@dataclass(frozen=True, eq=False)
class LinearModel:
    M: Array
    D: Array
    K: Array
    N: Array

    @property
    def _entries(self) -> Array:
        return np.concatenate([self.M.ravel(), self.D.ravel(), self.K.ravel()])

    @cached_property
    def _forms(self) -> dict[str, Array]:
        return numeric(_first_order, len(self.M))(self._entries)

    @property
    def A(self) -> Array:
        """Of ẋ = A x + B τ, for x = (s, ṡ)."""
        return self._forms["A"]

    @property
    def B(self) -> Array:
        return np.concatenate([np.zeros(self.N.T.shape), self._forms["inverse"] @ self.N.T])

    @cached_property
    def poles(self) -> tuple[Array, Array]:
        """Their real and their imaginary parts."""
        re, im = (np.where(np.abs(x) > _ZERO * self._forms["rate"], x, 0) for x in eigenvalues(self._forms["balanced"]))
        return re, im

    @property
    def stable(self) -> Any:
        """Whether no small motion grows exponentially. A joint that nothing holds may still drift."""
        return self.poles[0].max() <= 0

    @cached_property
    def modes(self) -> Modes:
        n, rate = len(self.M), self._forms["rate"]
        rates = numeric(_rates)(*eigenvalues(self._forms["undamped"]), rate)
        given = np.hstack([self._entries, rates["growths"], rates["frequencies"], rate])
        starts = np.eye(2 * n, n) + 0.01 * np.eye(2 * n, n) @ np.random.default_rng(0).normal(size=(n, n))
        found = iterate(_inverse_iteration, (n, tuple(given.tolist())), starts.ravel(), n * _ITERATIONS)[-1]
        return Modes(**rates, **numeric(_shapes, n)(self.N.ravel(), found))


def about(model: Model, q: Array, later: float = 0.0) -> LinearModel:
    return LinearModel(**numeric(at_time, _matrices, model)(later, q))


def is_steady(model: Model, q: Array) -> Any:
    """Whether the linear equations stay the same as time passes. If not, their poles do not tell what is stable."""
    if not (model.prescribed or any(element.account for element in model.elements)):
        return True
    now = about(model, q)
    size = np.abs(now._entries).max()
    changes = [np.abs(about(model, q, later)._entries - now._entries).max() for later in _LATER]
    return np.maximum(*changes) <= 1e-7 * size
