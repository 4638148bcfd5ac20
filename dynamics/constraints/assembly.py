"""Does a mechanism fit together, and how many ways can it then move?

Assembly solves Φ(q, 0) = 0 by Newton's method from a guess, which also picks the branch. It has n − rank Φ_q degrees
of freedom. Counting gives n − m, which is the same only if all m equations are independent.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import null_space

from dynamics.constraints.mechanism import ConstrainedMechanism, Pin, forms
from dynamics.errors import InputError
from dynamics.kinematics import position_rate
from dynamics.model import WORLD, Model
from dynamics.tracing import Array, Expr, matrix, numeric

CLOSED = 1e-12  # the largest |Φ| of an assembled mechanism
_RANK_TOLERANCE = 1e-7
_LONGEST_STEP = 0.4  # rad or m: a longer Newton step may leap to another branch
_MOST_ITERATIONS = 60


def _linearised(mechanism: ConstrainedMechanism, t: Expr, q: Expr) -> dict[str, Expr]:
    model = mechanism.model
    c = forms(mechanism, t, q, ca.SX(model.nv, 1), every_row=True)
    v = ca.SX.sym("v", model.nv)
    N = ca.jacobian(position_rate(model, q, v), v)
    return {"phi": c.phi, "phi_t": c.phi_dot, "phi_q": matrix(c.phi_q), "driver": c.driver, "N": matrix(N)}


def newton(mechanism: ConstrainedMechanism, guess: ArrayLike, hold: Sequence[int] = ()) -> tuple[Array, Array]:
    """Every iterate, a row each, and its |Φ|. The coordinates in `hold` keep their guess."""
    at = numeric(_linearised, mechanism)
    q = np.array(guess, dtype=float)
    free = [i for i in range(mechanism.model.nv) if i not in hold]
    iterates, gaps = [], []
    for _ in range(_MOST_ITERATIONS):
        c = at(0.0, q)
        iterates.append(q)
        gaps.append(np.linalg.norm(c["phi"]))
        if not (gaps[-1] > CLOSED and np.isfinite(c["phi_q"]).all()):
            break
        step = np.linalg.lstsq(c["phi_q"][:, free], -c["phi"], rcond=1e-10)[0]
        q = q + c["N"][:, free] @ step / max(1, np.abs(step).max(initial=0) / _LONGEST_STEP)
    return np.array(iterates), np.array(gaps)


def assemble(
    mechanism: ConstrainedMechanism, guess: ArrayLike, speeds: ArrayLike = 0.0, hold: Sequence[int] = ()
) -> tuple[Array, Array]:
    """A q and a v that meet the constraints, near `guess` and `speeds`. The coordinates in `hold` keep both."""
    iterates, gaps = newton(mechanism, guess, hold)
    if not gaps[-1] <= CLOSED:
        message = f"the mechanism cannot be assembled from this guess: a gap of {gaps.min():.3g} remains"
        raise InputError(message, code="cannot_assemble", gap=gaps.min())
    c = numeric(_linearised, mechanism)(0.0, iterates[-1])
    v = np.full(mechanism.model.nv, speeds, float)
    free = [i for i in range(len(v)) if i not in hold]
    v[free] -= np.linalg.lstsq(c["phi_q"][:, free], c["phi_q"] @ v + c["phi_t"], rcond=1e-10)[0]
    if np.abs(c["phi_q"] @ v + c["phi_t"]).max() > 1e-8 * (1 + np.abs(v).max()):
        raise InputError("the constraints do not allow this starting speed", code="speed_not_allowed")
    return iterates[-1], v


def _rank(rows: Array) -> int:
    return int(np.linalg.matrix_rank(rows, _RANK_TOLERANCE)) if rows.size else 0


class Mobility(NamedTuple):
    coordinates: int
    equations: int
    rank: int

    @property
    def counted(self) -> int:
        """Grübler and Kutzbach's figure: each joint of the tree has already taken its share of the bodies' 6n or 3n."""
        return self.coordinates - self.equations

    @property
    def freedoms(self) -> int:
        return self.coordinates - self.rank

    @property
    def redundant(self) -> int:
        return self.equations - self.rank


def mobility(mechanism: ConstrainedMechanism, q: ArrayLike) -> Mobility:
    """At an assembled q, with the motors off."""
    c = numeric(_linearised, mechanism)(0.0, q)
    phi_q = c["phi_q"][c["driver"] == 0]
    return Mobility(mechanism.model.nv, len(phi_q), _rank(phi_q))


def self_motions(arm: Model, tip: ArrayLike, q: ArrayLike) -> int:
    """The degrees of freedom left to a planar arm whose tip is held. If there are any, it is redundant."""
    held = Pin(len(arm.bodies) - 1, np.array(tip, dtype=float), WORLD, np.zeros(3))  # Φ_q does not depend on where
    return mobility(ConstrainedMechanism(arm, (held,)), q).freedoms


def without_redundancy(mechanism: ConstrainedMechanism, q: ArrayLike) -> ConstrainedMechanism:
    """Mark each equation that adds no rank to those before it. The motion is the same without them."""
    phi_q = numeric(_linearised, mechanism)(0.0, q)["phi_q"]
    ranks = [_rank(phi_q[:rows]) for rows in range(len(phi_q) + 1)]
    return replace(mechanism, redundant=tuple(np.flatnonzero(np.diff(ranks) == 0).tolist()))


def _curls(mechanism: ConstrainedMechanism, q: Expr) -> Expr:
    phi_q = forms(mechanism, ca.SX(0), q, ca.SX(mechanism.model.nv, 1), every_row=True).phi_q
    gradients = [ca.jacobian(phi_q[i, :].T, q) for i in range(phi_q.shape[0])]
    return ca.vertcat(*[gradient - gradient.T for gradient in gradients])


def twist(mechanism: ConstrainedMechanism, q: ArrayLike) -> float:
    """Frobenius' test: how far a small loop of allowed motions leads in a forbidden direction, per unit of its area.

    Constraints on velocities integrate to some Φ(q) = 0 exactly where this is zero all around; otherwise they are
    nonholonomic. For mechanisms without drivers or quaternions.
    """
    allowed = null_space(numeric(_linearised, mechanism)(0.0, q)["phi_q"], _RANK_TOLERANCE)
    curls = numeric(_curls, mechanism)(q).reshape(-1, len(allowed), len(allowed))
    return float(np.linalg.norm(allowed.T @ curls @ allowed) / np.sqrt(2))
