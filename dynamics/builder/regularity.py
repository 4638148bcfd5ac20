"""Can the accelerations be found at all? Only if M is regular: every motion of the joints must move some mass."""

import numpy as np

from dynamics.crba import crba
from dynamics.errors import InputError, require
from dynamics.model import Model
from dynamics.tracing import Array, numeric

_NEGLIGIBLE = 1e-10


def check_regular(model: Model, q: Array) -> None:
    """Gaussian elimination from the last joint inward leaves what each joint moves while those beyond it are free."""
    n = model.nv
    M = numeric(crba, model)(q).reshape(n, n)
    alone = [M[i, i] for i in range(n)]
    for i in reversed(range(n)):
        require(
            alone[i] > 1e-14 * sum(alone), InputError(f"joint {i + 1} moves no mass", code="moves_no_mass", row=i + 1)
        )
    for i in reversed(range(n)):
        message = f"M is singular: joint {i + 1} can move with those beyond it so that no mass moves"
        require(M[i, i] > _NEGLIGIBLE * alone[i], InputError(message, code="singular_joint", row=i + 1))
        M = M - np.multiply.outer(M[i], M[i]) / M[i, i]
