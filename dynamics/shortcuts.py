"""What does a simpler model of a quadrotor miss? Each shortcut is flown by the same pilot as the full model.

Feedback hides much of the difference, as it does on a real vehicle. An open-loop flight hides none.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import casadi as ca
import numpy as np
from scipy.spatial.transform import Rotation

from dynamics.attitude import quaternion_of, rate_matrix
from dynamics.fixed_step import rk4
from dynamics.flight import Flight, Flown, states
from dynamics.integrators import iterate
from dynamics.rotations import Z, about_axis
from dynamics.systems.quadrotor import Loads, State, accelerations, drag_force
from dynamics.tracing import Array, Expr, numeric

SHORTCUTS = ("point_mass", "small_angles", "diagonal", "no_gyro", "euler_angles")
STEP = 0.005  # s: the longest step of the two models that integrate angles, by RK4
_BLOWN_UP = 1e4


@dataclass(frozen=True, eq=False)
class PointMass(Flight):
    """No attitude and no motors: the force that the pilot wants is there at once. x = (position, NED velocity)."""

    def start(self) -> Array:
        return np.zeros(6)

    def state(self, x: Expr) -> State:
        return State(x[:3], ca.SX([1, 0, 0, 0]), ca.SX(3, 1), x[3:], ca.SX(4, 1))

    def rate(self, t: Expr, x: Expr) -> Expr:
        force = self.pilot.force(t, x[:3], x[3:]) + drag_force(self.vehicle, x[3:] - self.wind(t))
        return ca.vertcat(x[3:], force / self.vehicle.inertia.mass + self.vehicle.airframe.gravity)


@dataclass(frozen=True, eq=False)
class NoGyro(Flight):
    """The rotors' angular momentum tilts for free."""

    def acting(self, t: Expr, state: State) -> tuple[Loads, Expr]:
        acting, rotor_rates = super().acting(t, state)
        return acting._replace(gyroscopic=ca.SX(3, 1)), rotor_rates


@dataclass(frozen=True, eq=False)
class EulerAngles(Flight):
    """The textbook's twelve equations, exact except at gimbal lock. x = (position, angles, ω, v, rotor speeds)."""

    def start(self) -> Array:
        return np.r_[np.zeros(5), self.pilot.heading, np.zeros(6), self.hover()]

    def state(self, x: Expr) -> State:
        return State(x[:3], quaternion_of(x[3:6]), x[6:9], x[9:12], x[12:])

    def rate(self, t: Expr, x: Expr) -> Expr:
        state = self.state(x)
        acting, rotor_rates = self.acting(t, state)
        dw, dv = accelerations(self.vehicle, state, acting)
        return ca.vertcat(state.R @ state.v, rate_matrix(x[3:6]) @ state.w, dw, dv, rotor_rates)


@dataclass(frozen=True, eq=False)
class SmallAngles(EulerAngles):
    """For roll and pitch, sin x = x and cos x = 1; η̇ = ω; and products of rates vanish. The velocity is in NED."""

    def state(self, x: Expr) -> State:
        state = super().state(x)
        return state._replace(v=state.R.T @ state.v)

    def rate(self, t: Expr, x: Expr) -> Expr:
        (roll, pitch, yaw), velocity, inertia = x[3:6].elements(), x[9:12], self.vehicle.inertia
        acting, rotor_rates = self.acting(t, self.state(x))
        thrust = about_axis(Z, yaw) @ ca.vertcat(pitch, -roll, 1) * acting.thrust[2]
        dv = (thrust + drag_force(self.vehicle, velocity - self.wind(t))) / inertia.mass + self.vehicle.airframe.gravity
        dw = ca.solve(inertia.tensor, acting.differential + acting.reaction)
        return ca.vertcat(velocity, x[6:9], dw, dv, rotor_rates)


class Ghost(NamedTuple):
    """A sample a row, until the model blows up. A point mass has no attitude."""

    position: Array
    R: Array | None


def _step(flight: Flight, h: Expr, k: Expr, x: Expr) -> Expr:
    return rk4(flight.rate, k * h, x, h, 0)


def _fixed_steps(flight: Flight, t: Array) -> Array:
    between = int(np.ceil(t[1] / STEP - 1e-9))
    x = iterate(_step, (flight, float(t[1] / between)), flight.start(), between * (len(t) - 1))[::between]
    return x[np.logical_and.accumulate((np.abs(x) < _BLOWN_UP).all(axis=1))]


def _pose(flight: Flight, x: Expr) -> dict[str, Expr]:
    state = flight.state(x)
    return {"position": state.position, "R": state.R}


def fly_shortcut(full: Flight, shortcut: str, t: Array) -> Ghost:
    """The same flight with one of `SHORTCUTS`, at the full model's sample times."""
    if shortcut == "diagonal":
        flight = replace(full, vehicle=full.vehicle.with_tensor(full.vehicle.inertia.tensor.diagonal()))
    else:
        kinds = {"point_mass": PointMass, "small_angles": SmallAngles, "no_gyro": NoGyro, "euler_angles": EulerAngles}
        flight = kinds[shortcut](full.vehicle, full.pilot, full.gust)
    x = _fixed_steps(flight, t) if isinstance(flight, EulerAngles) else states(flight, t)
    ghost = Ghost(**numeric(_pose, flight)(x))
    return ghost._replace(R=None) if shortcut == "point_mass" else ghost


class Gap(NamedTuple):
    """Ghost less full model: in NED, and as the rotation vector, in body axes, that leads from one to the other."""

    position: Array
    turn: Array | None


def gap_between(flown: Flown, ghost: Ghost) -> Gap:
    rows = slice(len(ghost.position))
    turn = None if ghost.R is None else Rotation.from_matrix(flown["R"][rows].swapaxes(1, 2) @ ghost.R).as_rotvec()
    return Gap(ghost.position - flown["position"][rows], turn)
