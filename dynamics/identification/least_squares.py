"""Which parameters explain the measured torques best, and how sure are they? Least squares.

Stack the base regressor of every sample into W, so that τ = W β + noise. If joint j's noise is Gaussian and
independent with spread σⱼ, the most likely β minimises Σ (τ − W β)² / σⱼ²:

    β̂ = (Wᵀ Σ⁻¹ W)⁻¹ Wᵀ Σ⁻¹ τ,    cov β̂ = (Wᵀ Σ⁻¹ W)⁻¹.

That is weighted least squares. Ordinary least squares leaves out Σ. It is unbiased too, but lets a big joint's noise
drown what a small joint has to say.

Cost: linear in the number of samples. W is (samples, joints, parameters) and τ is (samples, joints).
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from dynamics.errors import InputError
from dynamics.identification.identifiability import BaseParameters
from dynamics.tracing import Array

UNEXCITED = 1e-5  # of a lively motion's effect on the torques; sums of squares lose their digits not far below
CONFIDENCE = 0.95


@dataclass(frozen=True, eq=False)
class Estimate:
    """β̂, and how sure it is."""

    values: Array
    covariance: Array
    dof: float  # how many independent residuals the covariance rests on
    noise: Array  # σ of each joint
    condition: float  # of W, with each column in units of its size in a lively motion

    @property
    def uncertainties(self) -> Array:
        """Standard errors."""
        return np.sqrt(self.covariance.diagonal())

    @property
    def margins(self) -> Array:
        """Half the width of each 95% confidence interval."""
        return stdtrit(self.dof, (1 + CONFIDENCE) / 2) * self.uncertainties


def _condition(information: Array, base: BaseParameters) -> float:
    """Refuse a motion in which some mix of the parameters has no effect, and name those in the mix."""
    strengths, mixes = np.linalg.eigh(information)
    if (hidden := strengths <= UNEXCITED**2 * max(strengths[-1], 1)).any():
        share = np.linalg.norm(mixes[:, hidden], axis=1)
        names = ", ".join(name for name, part in zip(base.leading, share, strict=True) if part > share.max() / 5)
        message = f"the motion is too short or too plain to reveal {names}: move every joint both ways, speeds varying"
        raise InputError(message, code="no_excitation", names=names)
    return float(np.sqrt(strengths[-1] / strengths[0]))


def least_squares(base: BaseParameters, W: Array, tau: Array, weighted: bool = True) -> Estimate:
    """The estimate and its covariance, with each joint's σ found from the residuals."""
    W, (samples, joints, count) = W / base.scales, W.shape
    grams = W.transpose(1, 2, 0) @ W.transpose(1, 0, 2)  # WᵀW and Wᵀτ, joint by joint
    moments = np.einsum("sjp,sj->jp", W, tau)
    condition, weights = _condition(grams.sum(axis=0) / samples, base), np.ones(joints)
    if samples * joints < count + 2 * joints:
        message = f"{samples} samples are too few to find {count} parameters and the noise"
        raise InputError(message, code="too_few_samples", samples=samples, count=count)

    for _ in range(3 if weighted else 1):  # the weights need σ, and σ needs a fit
        used = weights
        inverse = np.linalg.inv(np.tensordot(used, grams, 1))
        beta = inverse @ (used @ moments)
        free = np.maximum(samples - used * np.einsum("pq,jqp->j", inverse, grams), 1)  # less what the fit absorbs
        variance = ((tau - W @ beta) ** 2).sum(axis=0) / free
        weights = 1 / (variance + 1e-8 * variance.max() + 1e-300)
        weights /= weights.max()

    # With the right weights this is just `inverse` in other units. Written so, it holds for any weights.
    covariance = inverse @ np.tensordot(used**2 * variance, grams, 1) @ inverse
    scale = np.outer(base.scales, base.scales)
    return Estimate(beta / base.scales, covariance / scale, float(free.min()), np.sqrt(variance), condition)


def invertible(gram: Array) -> Array:
    """WᵀW with a hair added, so that an unknown that has no effect does not stop the inverse."""
    return gram + 1e-13 * np.diag(gram.diagonal() + 1e-100)


def jackknife(stretches: Iterable[tuple[Array, Array]], prior: Array | float = 0.0) -> Array:
    """A covariance that does not take neighbouring errors for independent ones.

    Real errors come in runs, from filters and from all that the model lacks. So leave out one stretch of the data at a
    time, and see how far the estimate moves. Each stretch is given as its rows of W, and its residuals.
    """
    grams, pulls = zip(*[(W.T @ W, W.T @ residuals) for W, residuals in stretches], strict=True)
    total = invertible(np.sum(grams, axis=0) + prior)
    shifts = np.array([np.linalg.solve(total - gram, pull) for gram, pull in zip(grams, pulls, strict=True)])
    return shifts.T @ shifts * (len(shifts) - 1) / len(shifts)
