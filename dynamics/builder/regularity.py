"""Can the accelerations be found at all? Only if M is regular: every motion of the joints must move some mass."""

import numpy as np

from dynamics.errors import InputError, require
from dynamics.linear.equilibria import inertia
from dynamics.model import Model
from dynamics.tracing import Array, numeric

_NEGLIGIBLE = 1e-10


def check_regular(model: Model, q: Array) -> None:
    """Gaussian elimination from the last joint inward leaves what each joint moves while those beyond it are free."""
    n = model.nv
    M = numeric(inertia, model)(q).reshape(n, n)
    rows = [i + 1 for i in range(len(model.bodies)) if i not in model.placed]
    if model.placed:
        unreal = InputError("a position has no real value at the start", code="position_not_finite")
        require(np.isfinite(M).all(), unreal)
    alone = np.diagonal(M)
    for i in reversed(range(n)):
        idle = InputError(f"joint {rows[i]} moves no mass", code="moves_no_mass", row=rows[i])
        require(alone[i] > 1e-14 * alone.sum(), idle)
    for i in reversed(range(n)):
        message = f"M is singular: joint {rows[i]} can move with those beyond it so that no mass moves"
        require(M[i, i] > _NEGLIGIBLE * alone[i], InputError(message, code="singular_joint", row=rows[i]))
        M = M - np.multiply.outer(M[i], M[i]) / M[i, i]
