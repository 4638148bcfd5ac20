"""What does each way of computing the dynamics cost? Count its arithmetic on chains of growing length.

The count is of the traced graph, in which nothing is computed twice and nothing is multiplied by a known zero.
"""

from collections.abc import Callable
from functools import lru_cache

from dynamics import lagrange
from dynamics.aba import aba
from dynamics.crba import crba
from dynamics.inertia import Inertia
from dynamics.joints import Revolute
from dynamics.model import GRAVITY, Body, Model
from dynamics.rnea import rnea
from dynamics.tracing import Expr, count_operations

MOST_LINKS = 12


def chain(links: int) -> Model:
    """The two-link arm carried on: a planar chain of revolute joints, under gravity."""
    inertia = Inertia(1.0, (0.15, 0, 0), (0, 0, 0.01))
    return Model(
        tuple(Body(f"q{i + 1}", i - 1, Revolute(), inertia, (0.3, 0, 0)) for i in range(links)), (0, -GRAVITY, 0)
    )


def lagrange_matrices(model: Model, q: Expr, qd: Expr, qdd: Expr) -> Expr:
    """Form every entry of M, C and G, then multiply. M comes the cheapest way, and C from its derivatives."""
    M = crba(model, q)
    return M @ qdd + lagrange.christoffel(M, q, qd) @ qd + lagrange.gravity_torque(model, q)


METHODS: dict[str, tuple[Callable[..., Expr], int]] = {  # each with the number of vectors that it takes
    "lagrange_matrices": (lagrange_matrices, 3),
    "lagrange_direct": (lagrange.lagrange, 3),
    "rnea": (rnea, 3),
    "crba": (crba, 1),
    "aba": (aba, 3),
}


@lru_cache(MOST_LINKS)
def costs(links: int) -> dict[str, int]:
    """Operations in one evaluation of each method."""
    model = chain(links)
    return {name: count_operations(method, (model,), (links,) * inputs) for name, (method, inputs) in METHODS.items()}
