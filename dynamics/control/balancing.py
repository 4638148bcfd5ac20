"""How does a motor that is too weak to lift a pendulum get it upright, and keep it there? With two controllers.

Far from the top it shapes the energy. With E counted from the upright state, Ė = τ θ̇ − c M θ̇², so

    τ = c M θ̇ − k E θ̇     gives     Ė = −k θ̇² E,

and E goes to zero: the pendulum arrives at the top with no velocity left. Near the top, with φ = θ − π and x = (φ, θ̇),

    ẋ = A x + B τ,    A = [[0, 1], [ω², −c]],    B = [0, 1/M].

The linear quadratic regulator (LQR) τ = −K x minimises ∫ xᵀ Q x + R τ² dt. K = Bᵀ P / R, where P solves Riccati's
equation Aᵀ P + P A − P B Bᵀ P / R + Q = 0. With two states, that is two quadratic equations, solved in turn.
"""

from dataclasses import dataclass
from typing import NamedTuple

import casadi as ca
import numpy as np

from dynamics.control.trajectories import quintic
from dynamics.simulation import Drive
from dynamics.tracing import Array, Expr, as_array

PUMPING = 4.0  # k ω
WIDEST_CATCH = 0.5  # rad


class Upright(NamedTuple):
    """A pendulum's linear model at the top: φ̈ = a φ − c φ̇ + b τ."""

    a: float
    b: float
    c: float

    def lqr(self, Q_angle: float, Q_velocity: float, R: float) -> tuple[float, float]:
        a, b, c = self
        K_angle = (a + np.sqrt(a**2 + b**2 * Q_angle / R)) / b
        K_velocity = (np.sqrt(c**2 + 2 * b * K_angle + b**2 * Q_velocity / R) - c) / b
        return K_angle, K_velocity

    def poles(self, K_angle: float = 0.0, K_velocity: float = 0.0) -> tuple[Array, Array]:
        """The real parts and the imaginary parts of the eigenvalues of A − B K."""
        middle = -(self.c + self.b * K_velocity) / 2
        discriminant = middle**2 + self.a - self.b * K_angle
        real = np.sqrt(np.maximum(discriminant, 0))
        imaginary = np.sqrt(np.maximum(-discriminant, 0))
        return as_array([middle + real, middle - real]), as_array([imaginary, -imaginary])


def catch_angle(plant: Upright, limit: float) -> float:
    """The LQR takes over within this angle of the top, where the motor is stronger than gravity."""
    return np.minimum(np.arcsin(np.minimum(0.8 * limit * plant.b / plant.a, 1)), WIDEST_CATCH)


@dataclass(frozen=True)
class SwingUp(Drive):
    inertia: float
    omega: float  # of small swings
    c: float
    gains: tuple[float, float]
    catch: float

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        M = self.inertia
        energy = M * v**2 / 2 - M * self.omega**2 * (1 + ca.cos(q))
        pumping = self.c * M * v - PUMPING / self.omega * energy * v

        from_top = ca.atan2(-ca.sin(q), -ca.cos(q))
        balancing = -self.gains[0] * from_top - self.gains[1] * v

        share = quintic(5 * (1 - ca.fabs(from_top) / self.catch))  # a sudden switch would chatter
        return share * balancing + (1 - share) * pumping, z
