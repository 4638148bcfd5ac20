"""What happens over time? Either the torques are given and the motion follows, or the other way round.

Both integrate the work put in and the losses beside the motion, so every run carries its energy balance.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.energy import Balance, kinetic_energy, potential_energy
from dynamics.equations import driven_rates, forward_dynamics, inverse_dynamics, joint_loads, under
from dynamics.errors import InputError, require
from dynamics.forces import moving_with
from dynamics.integrators import WORK_LIMIT, integrate, sample_times
from dynamics.kinematics import position_rate
from dynamics.model import Element, Model
from dynamics.state import Layout, System
from dynamics.tracing import Array, Expr, matrix, numeric, scalar

FRAME_RATE = 60.0  # samples a second
_RETURN_RATE = 5.0  # 1/s at which a loop's drift dies away under an integrator that does not project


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
    """A run, a sample a row. The fields that are `None` here are for mechanisms with position formulas or loops."""

    t: Array
    q: Array
    qd: Array
    qdd: Array
    tau: Array
    balance: Balance
    z: Array | None = field(default=None, kw_only=True)  # the drive's own state
    works: dict[str, Array] = field(default_factory=dict, kw_only=True)  # done so far by each of `accounts`
    joints: Array | None = field(default=None, kw_only=True)  # the positions of all the joints
    needed: Array | None = field(default=None, kw_only=True)  # the force on each joint that has a position formula
    pin_forces: Array | None = field(default=None, kw_only=True)  # on each pin's first link, in world axes
    gaps: Array | None = field(default=None, kw_only=True)  # Φ: from each pin's second point to its first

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


def accounts(model: Model) -> list[str]:
    """The forces and the prescribed motions whose work is kept on its own."""
    named = [element.account for element in model.elements if element.account]
    return named + [f"position{joint + 1}" for joint in model.prescribed]


def power_of(element: Element, model: Model, q: Expr, v: Expr) -> Expr:
    return ca.dot(element.on_joints(model, q, v), model.joint_rates(q, v))


def powers(model: Model, q: Expr, v: Expr, a: Expr, tau: Expr) -> dict[str, Expr]:
    """The rates of the `work` put in, of the `losses` to friction, and of the `works` of any `accounts`."""
    prescribing = []
    if model.prescribed:
        each = joint_loads(model, q, v, a, tau) * driven_rates(model, q)
        prescribing = [each[joint] for joint in model.prescribed]
    supplied = [power_of(element, model, q, v) for element in model.elements if element.kind == "external"]
    lost = [power_of(element, model, q, v) for element in model.elements if element.kind == "friction"]
    rates = {"work": sum(supplied + prescribing, ca.dot(tau, v)), "losses": -sum(lost, ca.SX(0))}
    if accounts(model):
        named = [power_of(element, model, q, v) for element in model.elements if element.account]
        rates["works"] = ca.vertcat(*named, *prescribing)
    return rates


def _booked(model: Model) -> dict[str, int | None]:
    """The sizes of what `powers` gives."""
    count = len(accounts(model))
    return {"work": None, "losses": None} | ({"works": count} if count else {})


def sample_of(model: Model, q: Expr, v: Expr, a: Expr, tau: Expr) -> dict[str, Expr]:
    T = kinetic_energy(model, q, v)
    V = potential_energy(model, q)
    found = {"q": q, "qd": v, "qdd": a, "tau": tau, "T": scalar(T), "V": scalar(V)}
    if model.placed:
        found["joints"] = model.joints(q)
        found["needed"] = joint_loads(model, q, v, a, tau)[list(model.placed), :]
    if model.loops:
        found["pin_forces"] = matrix(ca.reshape(model.loops.forces(model, q, v, tau), 3, -1).T)
        found["gaps"] = matrix(ca.reshape(model.loops.gaps(model, q), 3, -1).T)
    return found


def sample_under(model: Model, q: Expr, v: Expr, tau: Expr) -> dict[str, Expr]:
    """A row of a run in which the torques are given."""
    if model.loops:
        q, v = model.loops.project(model, q, v)
    model = under(model, q, v, tau)
    return sample_of(model, q, v, forward_dynamics(model, q, v, tau), tau)


@dataclass(frozen=True)
class Driven(System):
    """Forward dynamics as a first-order system. The drive's own state z has `nz` entries.

    With loops it stops at a singular configuration. Integrating `nearness` shortens the steps, so none jumps across.
    """

    model: Model
    drive: Drive | None
    nz: int = 0

    @property
    def layout(self) -> Layout:
        nearness = {"nearness": None} if self.model.loops else {}
        return Layout(q=self.model.nq, v=self.model.nv, z=self.nz, **_booked(self.model), **nearness)

    @property
    def switches(self) -> bool:
        return any(element.switches for element in self.model.elements)

    def _command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        if self.drive is None:
            return ca.SX(self.model.nv, 1), ca.SX(self.nz, 1)
        return self.drive.command(t, q, v, z)

    def rates(self, t: Expr, x: Expr) -> dict[str, Expr]:
        """Of each part of the state."""
        now = self.layout.split(x)
        q, v = now["q"], now["v"]
        tau, z_rate = self._command(t, q, v, now["z"])
        model = under(self.model.after(t), q, v, tau)
        rates = {"q": position_rate(model, q, v), "z": z_rate}
        if model.loops:
            rates["v"] = model.loops.accelerate(model, q, v, tau, _RETURN_RATE)
            rates["nearness"] = 1 / model.loops.margin(model, q)
        else:
            rates["v"] = forward_dynamics(model, q, v, tau)
        return rates | powers(model, q, v, rates["v"], tau)

    def rate(self, t: Expr, x: Expr) -> Expr:
        return self.layout.join(**self.rates(t, x))

    def project(self, t: Expr, x: Expr) -> Expr:
        if not self.model.loops:
            return x
        now = self.layout.split(x)
        now["q"], now["v"] = self.model.loops.project(self.model.after(t), now["q"], now["v"])
        return self.layout.join(**now)

    def stop(self, t: Expr, x: Expr) -> Expr:
        if not self.model.loops:
            return ca.SX(0)
        return self.model.loops.jammed(self.model.after(t), self.layout.split(x)["q"])

    def sample(self, t: Expr, x: Expr) -> dict[str, Expr]:
        now = self.layout.split(x)
        tau, _ = self._command(t, now["q"], now["v"], now["z"])
        return sample_under(self.model.after(t), now["q"], now["v"], tau)


@dataclass(frozen=True)
class Following(System):
    """Inverse dynamics along a path. Only work and losses are left to integrate."""

    model: Model
    path: Path

    @property
    def layout(self) -> Layout:
        return Layout(**_booked(self.model))

    def _instant(self, t: Expr) -> tuple[Model, Expr, Expr, Expr, Expr]:
        q, v, a = self.path.state(t)
        model = moving_with(self.model.after(t), q, v, a)
        return model, q, v, a, inverse_dynamics(model, q, v, a)

    def rate(self, t: Expr, x: Expr) -> Expr:
        return self.layout.join(**powers(*self._instant(t)))

    def sample(self, t: Expr, x: Expr) -> dict[str, Expr]:
        return sample_of(*self._instant(t))


def motion_from(model: Model, t: Array, samples: dict[str, Array], parts: dict[str, Array]) -> Motion:
    """The run that has these samples, and these parts of the state."""
    rows = dict(samples)
    balance = Balance(rows.pop("T"), rows.pop("V"), parts["work"], parts["losses"])
    works = {name: parts["works"][:, i] for i, name in enumerate(accounts(model))}
    return Motion(t, balance=balance, z=parts.get("z"), works=works, **rows)


def motion_of(system: Driven | Following, t: Array, x: Array) -> Motion:
    """The run that has the states x at the times t."""
    samples = numeric(type(system).sample, system)(t[:, None], x)
    return motion_from(system.model, t, samples, system.layout.split(x))


def _at_sample(function: Callable[..., Any], model: Model, t: Expr, q: Expr, v: Expr, tau: Expr, *states: Expr) -> Any:
    return function(under(model.after(t), q, v, tau), *states)


def along(function: Callable[..., Any], model: Model, motion: Motion, *states: Array) -> Any:
    """`function(model, *states)` at each sample of its run: at that time, and with the dry friction as it was."""
    return numeric(_at_sample, function, model)(motion.t[:, None], motion.q, motion.qd, motion.tau, *states)


def singular_at(t: float) -> InputError:
    message = f"the loop reaches a singular configuration at t = {t:.3g} s: Φ_q loses rank, or it cannot stay closed"
    return InputError(message, code="singular_configuration", t=t)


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
    stiff = any(element.kind == "friction" or element.account for element in model.elements)
    reached, x, stopped = integrate(system, x0, t, breaks=breaks, stiff=stiff, work_limit=work_limit)
    if model.loops:
        require(np.logical_not(stopped), singular_at(reached[-1]))
    return motion_of(system, t, x)


def follow(
    model: Model, path: Path, duration: float, *, breaks: Sequence[float] = (), rate: float = FRAME_RATE
) -> Motion:
    """Move the mechanism along a path, with whatever torques that takes."""
    system = Following(model, path)
    t = sample_times(duration, rate)
    x = integrate(system, system.layout.start(), t, breaks=breaks).x
    return motion_of(system, t, x)
