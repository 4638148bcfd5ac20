"""Linear systems and eigenvalues, without a branch, so that they can be traced. There is no physics in this file.

Both are done by Givens' rotations, each of which turns two rows so that one entry becomes zero.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import casadi as ca

from dynamics.integrators import iterate
from dynamics.tracing import Array, Expr, numeric

_NEGLIGIBLE = 1e-15  # of the matrix's size


def square(entries: Expr, rows: int) -> Expr:
    """The matrix whose rows lie end to end, as NumPy's `ravel` leaves them. `flat` is the reverse."""
    return ca.reshape(entries, -1, rows).T


def flat(*matrices: Expr) -> Expr:
    return ca.vertcat(*[ca.vec(ca.densify(each).T) for each in matrices])


def cut(entries: Sequence[Expr], *sizes: int) -> list[Expr]:
    return ca.vertsplit(ca.vertcat(*entries), list(accumulate(sizes, initial=0)))


def _rotation(a: Expr, b: Expr) -> Expr:
    """It turns (a, b) into (r, 0)."""
    r = ca.sqrt(a * a + b * b)
    cos, sin = ca.if_else(r > 0, a / r, 1), ca.if_else(r > 0, b / r, 0)
    return ca.blockcat([[cos, sin], [-sin, cos]])


def solve(A: Expr, B: Expr) -> Expr:
    """A⁻¹ B, for any regular A."""
    n = A.shape[0]
    rows = ca.densify(ca.horzcat(A, B))
    for j in range(n):
        for i in range(j + 1, n):
            rows[[j, i], j:] = _rotation(rows[j, j], rows[i, j]) @ rows[[j, i], j:]
    return ca.solve(ca.triu(rows[:, :n]), rows[:, n:])


def ordering(keys: Expr) -> Expr:
    """The matrix that puts these in ascending order."""
    each = keys.elements()
    places = [sum(b <= a if j < i else b < a for j, b in enumerate(each)) for i, a in enumerate(each)]
    return ca.blockcat([[place == row for place in places] for row in range(len(each))])


@dataclass(frozen=True)
class _Complex:
    re: Expr
    im: Expr

    def __add__(self, other: "_Complex") -> "_Complex":
        return _Complex(self.re + other.re, self.im + other.im)

    def __sub__(self, other: "_Complex") -> "_Complex":
        return _Complex(self.re - other.re, self.im - other.im)

    def __matmul__(self, other: "_Complex") -> "_Complex":
        return _Complex(self.re @ other.re - self.im @ other.im, self.re @ other.im + self.im @ other.re)

    def scaled(self, factor: Expr | float) -> "_Complex":
        return _Complex(factor * self.re, factor * self.im)

    def size(self) -> Expr:
        return ca.sqrt(self.re**2 + self.im**2)

    def root(self) -> "_Complex":
        half = ca.atan2(self.im, self.re) / 2
        return _Complex(ca.cos(half), ca.sin(half)).scaled(ca.sqrt(self.size()))


def _hessenberg(n: int, entries: Expr) -> dict[str, Expr]:
    """A matrix of size one with the same eigenvalues but for that scale, and zeros under its first subdiagonal."""
    scale = ca.norm_2(entries) + 1e-100
    H = square(entries, n) / scale
    for j in range(n - 2):
        for i in range(j + 2, n):
            turn = _rotation(H[j + 1, j], H[i, j])
            H[[j + 1, i], :] = turn @ H[[j + 1, i], :]
            H[:, [j + 1, i]] = H[:, [j + 1, i]] @ turn.T
    return {"state": ca.vertcat(flat(H, ca.SX(n, n)), n - 1), "scale": scale}


def _shift(a: _Complex, b: _Complex, c: _Complex, d: _Complex) -> _Complex:
    """Wilkinson's: the eigenvalue of [[a, b], [c, d]] that is nearer to d."""
    half = (a - d).scaled(0.5)
    root = (half @ half + b @ c).root()
    return d + half + root.scaled(ca.if_else((half + root).size() < (half - root).size(), 1, -1))


def _qr_step(n: int, k: Expr, x: Expr) -> Expr:
    """H − σ = Q R becomes R Q + σ. The entry left of the `last` one on the diagonal soon vanishes, which frees that."""
    last = x[-1]
    kept = ca.triu(ca.SX.ones(n, n))
    for i in range(1, n):
        kept[i, i - 1] = i <= last
    re, im = (kept * square(part, n) for part in ca.vertsplit(x[:-1], n * n))
    picks = [ca.vertcat(*[last == i + back for i in range(n)]) for back in (1, 0)]
    a, b, c, d = (_Complex(row.T @ re @ column, row.T @ im @ column) for row in picks for column in picks)
    nudge = (ca.fmod(k, 11) == 10) * c.size()  # some matrices would go round in a circle without it
    shift = _shift(a, b, c, d) + _Complex(0.7 * nudge, 0.4 * nudge)

    re, im = ca.densify(re - shift.re * ca.SX.eye(n)), ca.densify(im - shift.im * ca.SX.eye(n))
    turns = []
    for i in range(n - 1):
        pair = [i, i + 1]
        r = ca.sqrt(ca.sumsqr(re[pair, i]) + ca.sumsqr(im[pair, i]))
        u_re, w_re = ca.if_else(r > 0, re[pair, i] / r, ca.SX([1, 0])).elements()
        u_im, w_im = ca.if_else(r > 0, im[pair, i] / r, 0).elements()
        turn = _Complex(ca.blockcat([[u_re, w_re], [-w_re, u_re]]), ca.blockcat([[-u_im, -w_im], [-w_im, u_im]]))
        rows = turn @ _Complex(re[pair, i:], im[pair, i:])
        re[pair, i:], im[pair, i:] = rows.re, rows.im
        turns.append(turn)
    for i, turn in enumerate(turns):
        pair = [i, i + 1]
        columns = _Complex(re[: i + 2, pair], im[: i + 2, pair]) @ _Complex(turn.re.T, -turn.im.T)
        re[: i + 2, pair], im[: i + 2, pair] = columns.re, columns.im
    stepped = ca.vertcat(flat(re + shift.re * ca.SX.eye(n), im + shift.im * ca.SX.eye(n)), last)
    return ca.if_else(c.size() < _NEGLIGIBLE, ca.vertcat(x[:-1], ca.fmax(last - 1, 0)), stepped)


def _diagonal(n: int, x: Expr, scale: Expr) -> dict[str, Expr]:
    re, im = (scale * ca.diag(square(part, n)) for part in ca.vertsplit(x[:-1], n * n))
    order = ordering(-re - 1e-9 * im)
    return {"re": order @ re, "im": order @ im}


def eigenvalues(A: Array) -> tuple[Array, Array]:
    """The real and the imaginary parts, from the rightmost to the leftmost, by the QR algorithm.

    >>> import numpy as np
    >>> np.round(eigenvalues(np.array([[0, 1], [-5, -2]])), 9)
    array([[-1., -1.],
           [ 2., -2.]])
    """
    n = A.shape[0]
    first = numeric(_hessenberg, n)(A.ravel())
    x = iterate(_qr_step, (n,), first["state"], 20 + 12 * n)[-1]
    found = numeric(_diagonal, n)(x, first["scale"])
    return found["re"], found["im"]
