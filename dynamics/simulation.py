"""What happens over time? Either the torques are given and the motion follows, or the other way round.

Both integrate the work put in and the losses beside the motion, so every run carries its energy balance.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.energy import Balance, kinetic_energy, potential_energy
from dynamics.equations import forward_dynamics, inverse_dynamics
from dynamics.forces import element_force
from dynamics.integrators import WORK_LIMIT, System, integrate, sample_times
from dynamics.kinematics import position_rate
from dynamics.model import Model
from dynamics.tracing import Array, Expr, numeric, scalar

FRAME_RATE = 60.0  # samples a second


class Drive:
    """The motors and whatever commands them, as a frozen dataclass. It may keep a state z, such as an integral."""

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        """The joint torques, and ż."""
        raise NotImplementedError


@dataclass(frozen=True)
class ConstantTorque(Drive):
    tau: tuple[float, ...]

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        return ca.vertcat(*self.tau), z


class Path:
    """A prescribed motion, as a frozen dataclass. Its speeds and accelerations come by differentiation."""

    def position(self, t: Expr) -> Expr:
        raise NotImplementedError

    def state(self, t: Expr) -> tuple[Expr, Expr, Expr]:
        """q, q̇ and q̈."""
        s = ca.SX.sym("s")
        q = self.position(s)
        qd = ca.jacobian(q, s)
        return tuple(ca.substitute([q, qd, ca.jacobian(qd, s)], [s], [ca.SX(t)]))


@dataclass(frozen=True, eq=False)
class Motion:
    """A run, a sample a row."""

    t: Array
    q: Array
    qd: Array
    qdd: Array
    tau: Array
    balance: Balance

    @property
    def energy(self) -> Array:
        """Kinetic plus potential."""
        return self.balance.total


def powers(model: Model, q: Expr, v: Expr, tau: Expr) -> Expr:
    """The power put in by the motors and the surroundings, and the power lost to friction."""
    supplied = tau + element_force(model, q, v, "external")
    return ca.vertcat(ca.dot(supplied, v), -ca.dot(element_force(model, q, v, "friction"), v))


def _sample(model: Model, q: Expr, v: Expr, a: Expr, tau: Expr) -> dict[str, Expr]:
    T, V = kinetic_energy(model, q, v), potential_energy(model, q)
    return {"q": q, "qd": v, "qdd": a, "tau": tau, "T": scalar(T), "V": scalar(V)}


@dataclass(frozen=True)
class Driven(System):
    """Forward dynamics as a first-order system, with x = (q, v, the drive's state, work, losses)."""

    model: Model
    drive: Drive | None

    def _solve(self, t: Expr, x: Expr) -> tuple[Expr, ...]:
        nq, nv = self.model.nq, self.model.nv
        q, v, z, _ = ca.vertsplit(x, [0, nq, nq + nv, x.shape[0] - 2, x.shape[0]])
        tau, z_rate = self.drive.command(t, q, v, z) if self.drive else (ca.SX(nv, 1), z)
        return q, v, forward_dynamics(self.model, q, v, tau), tau, z_rate

    def rate(self, t: Expr, x: Expr) -> Expr:
        q, v, a, tau, z_rate = self._solve(t, x)
        return ca.vertcat(position_rate(self.model, q, v), a, z_rate, powers(self.model, q, v, tau))

    def sample(self, t: Expr, x: Expr) -> dict[str, Expr]:
        return _sample(self.model, *self._solve(t, x)[:4])


@dataclass(frozen=True)
class Following(System):
    """Inverse dynamics along a path. Only work and losses are left to integrate."""

    model: Model
    path: Path

    def rate(self, t: Expr, x: Expr) -> Expr:
        q, v, a = self.path.state(t)
        return powers(self.model, q, v, inverse_dynamics(self.model, q, v, a))

    def sample(self, t: Expr, x: Expr) -> dict[str, Expr]:
        q, v, a = self.path.state(t)
        return _sample(self.model, q, v, a, inverse_dynamics(self.model, q, v, a))


def motion_of(system: Driven | Following, t: Array, x: Array) -> Motion:
    rows = numeric(type(system).sample, system)(t[:, None], x)
    balance = Balance(rows["T"], rows["V"], x[:, -2], x[:, -1])
    return Motion(t, rows["q"], rows["qd"], rows["qdd"], rows["tau"], balance)


def simulate(
    model: Model,
    q0: ArrayLike,
    qd0: ArrayLike,
    duration: float,
    drive: Drive | None = None,
    *,
    z0: Sequence[float] = (),
    breaks: Sequence[float] = (),
    rate: float = FRAME_RATE,
    work_limit: float = WORK_LIMIT,
) -> Motion:
    """Release the mechanism, with its motors off or commanded by `drive`, whose own state starts at `z0`."""
    system, t = Driven(model, drive), sample_times(duration, rate)
    stiff = any(element.kind == "friction" for element in model.elements)
    x0 = np.hstack([q0, qd0, z0, 0.0, 0.0])
    return motion_of(system, t, integrate(system, x0, t, breaks=breaks, stiff=stiff, work_limit=work_limit))


def follow(
    model: Model, path: Path, duration: float, *, breaks: Sequence[float] = (), rate: float = FRAME_RATE
) -> Motion:
    """Move the mechanism along a path, with whatever torques that takes."""
    system, t = Following(model, path), sample_times(duration, rate)
    return motion_of(system, t, integrate(system, [0.0, 0.0], t, breaks=breaks))
