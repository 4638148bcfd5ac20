"""Could any real mechanism have these base parameters?

Least squares knows no physics, and may return an inertia that is negative or too small for its mass moment. A base
parameter mixes several bodies, so no single body can be checked. But every real body is a sum of point masses, and π
is linear in them. So ask whether point masses, none negative, can add up to the estimate: solve by non-negative least
squares, add to each body the point that would help most, and repeat.

Cost: some tens of small least-squares problems.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import nnls

from dynamics.identification.identifiability import BaseParameters, kind_and_number
from dynamics.identification.least_squares import Estimate
from dynamics.tracing import Array

CLOSE = 0.2  # standard errors: nearer than this to a real mechanism counts as real
_ROUNDS = 60


def _point_mass() -> Array:
    """P, for which a unit mass at p = (x, y, z, 1) has the ten parameters pᵀ Pₖ p."""
    P = np.zeros((10, 4, 4))
    for k, (i, j) in enumerate(zip(*np.triu_indices(3), strict=True)):
        P[k, :3, :3] = np.eye(3) * (i == j)
        P[k, i, j] -= 1
    for k in range(4):
        P[6 + k, k, 3] = 1
    return (P + P.transpose(0, 2, 1)) / 2


_POINT_MASS = _point_mass()


def could_be_real(base: BaseParameters, estimate: Estimate) -> bool:
    """For a fit to a real log. A true value may lie on the boundary, as a point mass's inertia does.

    So allow three standard errors, and 1% of the largest term for what filtering and the model leave out.
    """
    allowance = 0.01 * np.abs(estimate.values * base.scales).max() / base.scales
    lenient = replace(estimate, covariance=(9 * estimate.covariance + np.diag(allowance**2)) / CLOSE**2)
    return not (distance_from_real(base, lenient) or negative_losses(base, lenient))


def negative_losses(base: BaseParameters, estimate: Estimate) -> list[str]:
    """The friction estimates that would drive their joint."""
    below = estimate.values < -CLOSE * estimate.uncertainties
    return [name for name, bad in zip(base.leading, below, strict=True) if bad and name.startswith("F")]


def distance_from_real(base: BaseParameters, estimate: Estimate) -> float:
    """How many standard errors lie between the inertial estimates and the nearest real mechanism's. 0 if close."""
    rows = [k for k, name in enumerate(base.leading) if not name.startswith("F")]
    sizes = np.abs(estimate.values * base.scales).max() / base.scales[rows]
    spread = np.maximum(estimate.uncertainties[rows], 1e-4 * sizes + 1e-100)  # four digits are all that K is good for
    K, target = base.combinations[rows] / spread[:, None], estimate.values[rows] / spread
    kinds = [kind_and_number(name)[0] for name in base.standard]
    forms = np.einsum("rbk,kij->brij", K[:, : 10 * kinds.count("M")].reshape(len(rows), -1, 10), _POINT_MASS)
    columns, gap = K[:, [kind == "IA" for kind in kinds]], target
    rotors, distance = columns.shape[1], float(np.linalg.norm(target))

    for _ in range(_ROUNDS):
        if distance < CLOSE:
            return 0.0
        points = np.linalg.eigh(np.tensordot(gap, forms, (0, 1)))[1]  # each body's best and worst places for mass
        fresh = np.einsum("bik,brij,bjk->rbk", points, forms, points).reshape(len(rows), -1)
        lengths = np.linalg.norm(fresh, axis=0)
        useful = lengths > 1e-9 * lengths.max()
        columns = np.column_stack([columns, fresh[:, useful] / lengths[useful]])
        before, (masses, distance) = distance, nnls(columns, target, maxiter=100 * columns.shape[1])
        gap = target - columns @ masses
        columns = columns[:, (masses > 0) | (np.arange(len(masses)) < rotors)]
        if distance > 0.999 * before:
            break
    return float(distance) if distance >= CLOSE else 0.0
