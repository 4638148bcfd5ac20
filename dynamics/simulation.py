"""What happens over time? Either the torques are given and the motion follows, or the other way round.

Both integrate the work put in and the losses beside the motion, so every run carries its energy balance.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.energy import Balance, kinetic_energy, potential_energy
from dynamics.equations import forward_dynamics, inverse_dynamics
from dynamics.forces import element_force
from dynamics.integrators import WORK_LIMIT, integrate, sample_times
from dynamics.kinematics import position_rate
from dynamics.model import Model
from dynamics.state import Layout, System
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
    """A prescribed motion, as a frozen dataclass. Its velocities and accelerations come by differentiation."""

    def position(self, t: Expr) -> Expr:
        raise NotImplementedError

    def state(self, t: Expr) -> tuple[Expr, Expr, Expr]:
        """q, q̇ and q̈."""
        s = ca.SX.sym("s")
        q = self.position(s)
        qd = ca.jacobian(q, s)
        qdd = ca.jacobian(qd, s)
        return tuple(ca.substitute([q, qd, qdd], [s], [ca.SX(t)]))


@dataclass(frozen=True, eq=False)
class Motion:
    """A run, a sample a row."""

    t: Array
    q: Array
    qd: Array
    qdd: Array
    tau: Array
    balance: Balance
    z: Array | None = field(default=None, kw_only=True)  # the drive's own state

    def __repr__(self) -> str:
        with np.printoptions(precision=4, suppress=True):
            return (
                f"A run of {self.t[-1]:g} s in {len(self.t)} samples, with t, q, qd, qdd, tau and energy\n"
                f"  q goes from {self.q[0]} to {self.q[-1]}\n"
                f"  the energy goes from {self.energy[0]:.6g} J to {self.energy[-1]:.6g} J"
            )

    @property
    def energy(self) -> Array:
        """Kinetic plus potential."""
        return self.balance.total


def powers(model: Model, q: Expr, v: Expr, tau: Expr) -> dict[str, Expr]:
    """The rates of the `work` put in by the motors and the surroundings, and of the `losses` to friction."""
    supplied = tau + element_force(model, q, v, "external")
    friction = element_force(model, q, v, "friction")
    return {"work": ca.dot(supplied, v), "losses": -ca.dot(friction, v)}


def _sample(model: Model, q: Expr, v: Expr, a: Expr, tau: Expr) -> dict[str, Expr]:
    T = kinetic_energy(model, q, v)
    V = potential_energy(model, q)
    return {"q": q, "qd": v, "qdd": a, "tau": tau, "T": scalar(T), "V": scalar(V)}


@dataclass(frozen=True)
class Driven(System):
    """Forward dynamics as a first-order system. The drive's own state z has `nz` entries."""

    model: Model
    drive: Drive | None
    nz: int = 0

    @property
    def layout(self) -> Layout:
        return Layout(q=self.model.nq, v=self.model.nv, z=self.nz, work=None, losses=None)

    def _command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        if self.drive is None:
            return ca.SX(self.model.nv, 1), ca.SX(self.nz, 1)
        return self.drive.command(t, q, v, z)

    def rates(self, t: Expr, x: Expr) -> dict[str, Expr]:
        """Of each part of the state."""
        now = self.layout.split(x)
        q, v = now["q"], now["v"]
        tau, z_rate = self._command(t, q, v, now["z"])
        a = forward_dynamics(self.model, q, v, tau)
        q_rate = position_rate(self.model, q, v)
        return {"q": q_rate, "v": a, "z": z_rate, **powers(self.model, q, v, tau)}

    def rate(self, t: Expr, x: Expr) -> Expr:
        return self.layout.join(**self.rates(t, x))

    def sample(self, t: Expr, x: Expr) -> dict[str, Expr]:
        now = self.layout.split(x)
        q, v = now["q"], now["v"]
        tau, _ = self._command(t, q, v, now["z"])
        a = forward_dynamics(self.model, q, v, tau)
        return _sample(self.model, q, v, a, tau)


@dataclass(frozen=True)
class Following(System):
    """Inverse dynamics along a path. Only work and losses are left to integrate."""

    model: Model
    path: Path

    @property
    def layout(self) -> Layout:
        return Layout(work=None, losses=None)

    def rate(self, t: Expr, x: Expr) -> Expr:
        q, v, a = self.path.state(t)
        tau = inverse_dynamics(self.model, q, v, a)
        return self.layout.join(**powers(self.model, q, v, tau))

    def sample(self, t: Expr, x: Expr) -> dict[str, Expr]:
        q, v, a = self.path.state(t)
        tau = inverse_dynamics(self.model, q, v, a)
        return _sample(self.model, q, v, a, tau)


def motion_of(system: Driven | Following, t: Array, x: Array) -> Motion:
    """The run that has the states x at the times t."""
    rows = numeric(type(system).sample, system)(t[:, None], x)
    parts = system.layout.split(x)
    balance = Balance(rows["T"], rows["V"], parts["work"], parts["losses"])
    return Motion(t, rows["q"], rows["qd"], rows["qdd"], rows["tau"], balance, z=parts.get("z"))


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
    system = Driven(model, drive, nz=len(z0))
    x0 = system.layout.start(q=q0, v=qd0, z=z0)
    t = sample_times(duration, rate)
    stiff = any(element.kind == "friction" for element in model.elements)
    x = integrate(system, x0, t, breaks=breaks, stiff=stiff, work_limit=work_limit).x
    return motion_of(system, t, x)


def follow(
    model: Model, path: Path, duration: float, *, breaks: Sequence[float] = (), rate: float = FRAME_RATE
) -> Motion:
    """Move the mechanism along a path, with whatever torques that takes."""
    system = Following(model, path)
    t = sample_times(duration, rate)
    x = integrate(system, system.layout.start(), t, breaks=breaks).x
    return motion_of(system, t, x)
