"""When is rigid good enough? When the first natural frequency lies well above the frequencies in the move.

A spring at each joint stands in for the flexible link and gearbox behind it. The motors follow their path exactly, and
the links hang on them by τ = k (q_d − q), with a gap of backlash in which there is no torque but a light damper's.

A quintic move of duration T leaves one undamped mode of frequency f ringing with |15 j₂(x) / x²| times the move's
size, where x = π f T. Nearly all of its acceleration lies below the first zero of j₂, which serves as its bandwidth.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import spherical_jn

from dynamics.checked_terms import mass_matrix
from dynamics.model import Model
from dynamics.simulation import Drive, Path
from dynamics.tracing import Array, Expr

DAMPING_RATIO = 0.02
_FIRST_ZERO = brentq(lambda x: spherical_jn(2, x), 5, 6)


@dataclass(frozen=True)
class ElasticJoints(Drive):
    path: Path
    stiffness: float
    damping: tuple[float, ...]
    backlash: float  # the whole gap

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        q_d, v_d, _ = self.path.state(t)
        play = ca.fmin(ca.fmax(q_d - q, -self.backlash / 2), self.backlash / 2)
        return self.stiffness * (q_d - q - play) + ca.vertcat(*self.damping) * (v_d - v), z


def elastic_joints(model: Model, path: Path, pose: Array, stiffness: float, backlash: float) -> ElasticJoints:
    """Each joint, moving alone in this pose, is damped at `DAMPING_RATIO`."""
    damping = 2 * DAMPING_RATIO * np.sqrt(stiffness * mass_matrix(model, pose).diagonal())
    return ElasticJoints(path, float(stiffness), tuple(damping.tolist()), float(backlash))


def first_frequency(model: Model, pose: Array, stiffness: float) -> float:
    """In Hz, with the motors held and the gaps closed: the least ω of det(k − ω² M) = 0."""
    return float(np.sqrt(stiffness / np.linalg.eigvalsh(mass_matrix(model, pose)).max()) / (2 * np.pi))


def bandwidth(duration: float) -> float:
    """Of a quintic move, in Hz.

    >>> round(bandwidth(1.0), 3)
    1.835
    """
    return _FIRST_ZERO / (np.pi * duration)


def ringing(frequency: ArrayLike, duration: float) -> Array:
    """What an undamped mode is left with, as a fraction of the move."""
    x = np.maximum(np.pi * np.asarray(frequency) * duration, 1e-6)
    return np.abs(15 * spherical_jn(2, x) / x**2)


def acceleration_spectrum(frequency: ArrayLike, duration: float) -> Array:
    """|∫ q̈ e^(−iωt) dt| for a move of unit size, in 1/s."""
    return 2 * np.pi * np.asarray(frequency) * ringing(frequency, duration)
