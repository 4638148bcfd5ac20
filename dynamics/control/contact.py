"""How does a planar arm give way to a force F on its tip, and how can it feel that force?

Two laws make the tip behave as a chosen mass, damper and spring:  M_d Δẍ + D Δẋ + K Δx = F,  with Δx = x − x_d.

    impedance    measures the motion, and commands the acceleration that this equation gives. Nothing else holds the
                 tip, so any error in the model acts on it like another force.
    admittance   integrates this equation from the measured force, and a stiff position loop follows the result. That
                 loop rejects errors in the model, but on a real arm its lag can make a stiff contact unstable.

With an exact model they move alike. Both need a force sensor, and `MomentumObserver` does without one.
"""

from dataclasses import dataclass
from typing import Protocol

import casadi as ca

from dynamics.control.laws import Belief
from dynamics.crba import crba
from dynamics.energy import kinetic_energy
from dynamics.equations import gravity_torque
from dynamics.forces import element_force
from dynamics.kinematics import point_jacobian, point_position
from dynamics.model import Model
from dynamics.simulation import Drive, Path
from dynamics.symbols import Parameter
from dynamics.tracing import Expr

INNER_LOOP = 50.0  # rad/s: the admittance controller's position loop, which is critically damped
_NEARLY_SINGULAR = 0.08  # of the size of J


class ForceSensor(Protocol):
    def reading(self, t: Expr, q: Expr, v: Expr) -> Expr:
        """The force on the tip."""


def damped_solve(J: Expr, x: Expr) -> Expr:
    """J⁻¹ x for a 2×2 matrix. Near a singularity it turns into damped least squares, which stays bounded."""
    size = ca.norm_fro(J)
    smallest = ca.det(J) / size  # about the smaller singular value
    damping = ca.fmax((_NEARLY_SINGULAR * size) ** 2 - smallest**2, 0)
    return J.T @ ca.solve(J @ J.T + damping * ca.SX.eye(2), x)


def _tip(model: Model, point: Parameter, q: Expr, v: Expr) -> list[Expr]:
    """x, J and J̇ q̇."""
    last = len(model.bodies) - 1
    s = ca.SX.sym("s", model.nq)
    J = point_jacobian(model, last, point, s)[:2, :]
    found = [point_position(model, last, point, s)[:2], J, ca.jtimes(J @ v, s, v)]
    return ca.substitute(found, [s], [ca.SX(q)])


@dataclass(frozen=True, eq=False)
class ShapedImpedance(Drive):
    path: Path
    belief: Belief
    point: Parameter
    mass: float
    damping: float
    stiffness: float
    sensor: ForceSensor

    def deviation(self, t: Expr, q: Expr, v: Expr) -> tuple[Expr, Expr, Expr]:
        """Δx, Δẋ, and the path's ẍ_d."""
        q_d, v_d, a_d = self.path.state(t)
        x_d, J_d, bias_d = _tip(self.belief.model, self.point, q_d, v_d)
        x, J, _ = _tip(self.belief.model, self.point, q, v)
        return x - x_d, J @ v - J_d @ v_d, J_d @ a_d + bias_d

    def giving_way(self, force: Expr, offset: Expr, offset_rate: Expr) -> Expr:
        """Δẍ."""
        return (force - self.damping * offset_rate - self.stiffness * offset) / self.mass

    def torque(self, q: Expr, v: Expr, tip_acceleration: Expr, force: Expr) -> Expr:
        _, J, bias = _tip(self.belief.model, self.point, q, v)
        return self.belief.torque(q, v, damped_solve(J, tip_acceleration - bias)) - J.T @ force

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        force = self.sensor.reading(t, q, v)
        offset, offset_rate, planned = self.deviation(t, q, v)
        return self.torque(q, v, planned + self.giving_way(force, offset, offset_rate), force), 0 * z


@dataclass(frozen=True, eq=False)
class Admittance(ShapedImpedance):
    """Its state is the Δx and Δẋ that the force calls for."""

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        force = self.sensor.reading(t, q, v)
        wanted, wanted_rate = z[:2], z[2:]
        wanted_acceleration = self.giving_way(force, wanted, wanted_rate)

        offset, offset_rate, planned = self.deviation(t, q, v)
        correction = INNER_LOOP**2 * (wanted - offset) + 2 * INNER_LOOP * (wanted_rate - offset_rate)
        tau = self.torque(q, v, planned + wanted_acceleration + correction, force)
        return tau, ca.vertcat(wanted_rate, wanted_acceleration)


@dataclass(frozen=True, eq=False)
class MomentumObserver(Drive):
    """Watches a drive that has no state. Its own state p̂ is the momentum M q̇ that the model expects.

    Lagrange's equation is ṗ = τ + ∂T/∂q − G − τ_f + JᵀF, which has no q̈ in it. Integrate the same with the residual
    r = K (p − p̂) in place of the unknown JᵀF. Then ṙ = K (JᵀF − r): r is the outside torque through a first-order lag.
    """

    drive: Drive
    model: Model
    point: Parameter
    gain: float

    def momentum(self, q: Expr, v: Expr) -> Expr:
        return crba(self.model, q) @ v

    def residual(self, q: Expr, v: Expr, z: Expr) -> Expr:
        return self.gain * (self.momentum(q, v) - z)

    def force(self, q: Expr, v: Expr, z: Expr) -> Expr:
        """The estimate of F."""
        _, J, _ = _tip(self.model, self.point, q, v)
        return damped_solve(J.T, self.residual(q, v, z))

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        tau, _ = self.drive.command(t, q, v, ca.SX(0, 1))
        s = ca.SX.sym("s", self.model.nq)
        slope = ca.substitute(ca.gradient(kinetic_energy(self.model, s, v), s), s, ca.SX(q))
        known = tau + slope - gravity_torque(self.model, q) + element_force(self.model, q, v, "friction")
        return tau, known + self.residual(q, v, z)
