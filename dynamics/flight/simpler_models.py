"""What does a simpler model of a quadrotor miss? Each shortcut is flown by the same pilot as the full model.

Feedback hides much of the difference, as it does on a real vehicle. An open-loop flight hides none.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import casadi as ca
import numpy as np

from dynamics.fixed_step import rk4
from dynamics.flight.simulator import Flight, Flown, states
from dynamics.integrators import iterate
from dynamics.rigid_body.attitude import quaternion_of, rate_matrix, turn_between
from dynamics.rotations import Z, about_axis
from dynamics.state import Layout
from dynamics.systems.quadrotor import Loads, State, accelerations, drag_force
from dynamics.tracing import Array, Expr, first_false, length, numeric, whole

SHORTCUTS = ("point_mass", "small_angles", "diagonal", "no_gyro", "euler_angles")
STEP = 0.005  # s: the longest step of the two models that integrate angles, by RK4
_BLOWN_UP = 1e4


@dataclass(frozen=True, eq=False)
class PointMass(Flight):
    """No attitude and no motors: the force that the pilot wants is there at once. The velocity is in NED."""

    @property
    def layout(self) -> Layout:
        return Layout(position=3, v=3)

    def start(self) -> Array:
        return self.layout.start()

    def state(self, x: Expr) -> State:
        now = self.layout.split(x)
        return State(now["position"], ca.SX([1, 0, 0, 0]), ca.SX(3, 1), now["v"], ca.SX(4, 1))

    def rate(self, t: Expr, x: Expr) -> Expr:
        state = self.state(x)
        force = self.pilot.force(t, state.position, state.v) + drag_force(self.vehicle, state.v - self.wind(t))
        dv = force / self.vehicle.inertia.mass + self.vehicle.airframe.gravity
        return self.layout.join(position=state.v, v=dv)


@dataclass(frozen=True, eq=False)
class NoGyro(Flight):
    """The rotors' angular momentum tilts for free."""

    def acting(self, t: Expr, state: State) -> tuple[Loads, Expr]:
        acting, rotor_rates = super().acting(t, state)
        return acting._replace(gyroscopic=ca.SX(3, 1)), rotor_rates


@dataclass(frozen=True, eq=False)
class EulerAngles(Flight):
    """The textbook's twelve equations, exact except at gimbal lock."""

    @property
    def layout(self) -> Layout:
        return Layout(position=3, angles=3, w=3, v=3, rotors=4)

    def start(self) -> Array:
        return self.layout.start(angles=[0, 0, self.pilot.heading], rotors=self.hover())

    def state(self, x: Expr) -> State:
        now = self.layout.split(x)
        return State(now["position"], quaternion_of(now["angles"]), now["w"], now["v"], now["rotors"])

    def rate(self, t: Expr, x: Expr) -> Expr:
        state = self.state(x)
        acting, rotor_rates = self.acting(t, state)
        dw, dv = accelerations(self.vehicle, state, acting)
        angle_rates = rate_matrix(self.layout.split(x)["angles"]) @ state.w
        return self.layout.join(position=state.R @ state.v, angles=angle_rates, w=dw, v=dv, rotors=rotor_rates)


@dataclass(frozen=True, eq=False)
class SmallAngles(EulerAngles):
    """For roll and pitch, sin x = x and cos x = 1; η̇ = ω; and products of rates vanish. The velocity is in NED."""

    def state(self, x: Expr) -> State:
        state = super().state(x)
        return state._replace(v=state.R.T @ state.v)

    def rate(self, t: Expr, x: Expr) -> Expr:
        inertia = self.vehicle.inertia
        now = self.layout.split(x)
        roll, pitch, yaw = now["angles"].elements()
        velocity = now["v"]
        acting, rotor_rates = self.acting(t, self.state(x))
        thrust = about_axis(Z, yaw) @ ca.vertcat(pitch, -roll, 1) * acting.thrust[2]
        dv = (thrust + drag_force(self.vehicle, velocity - self.wind(t))) / inertia.mass + self.vehicle.airframe.gravity
        dw = ca.solve(inertia.tensor, acting.differential + acting.reaction)
        return self.layout.join(position=velocity, angles=now["w"], w=dw, v=dv, rotors=rotor_rates)


class Simplified(NamedTuple):
    """A sample a row, until the model blows up. A point mass has no attitude."""

    position: Array
    quaternion: Array
    R: Array | None


def _step(flight: Flight, h: Expr, k: Expr, x: Expr) -> Expr:
    return rk4(flight.rate, k * h, x, h, 0)


def _fixed_steps(flight: Flight, t: Array) -> Array:
    between = whole(np.ceil(t[1] / STEP - 1e-9))
    steps = iterate(_step, (flight, t[1] / between), flight.start(), between * (length(t) - 1))
    x = steps[::between]
    return x[: first_false((np.abs(x) < _BLOWN_UP).all(axis=1))]


def _pose(flight: Flight, x: Expr) -> dict[str, Expr]:
    state = flight.state(x)
    return {"position": state.position, "quaternion": state.quaternion, "R": state.R}


def fly_shortcut(full: Flight, shortcut: str, t: Array) -> Simplified:
    """The same flight with one of `SHORTCUTS`, at the full model's sample times."""
    if shortcut == "diagonal":
        flight = replace(full, vehicle=full.vehicle.with_tensor(full.vehicle.inertia.tensor.diagonal()))
    else:
        kinds = {"point_mass": PointMass, "small_angles": SmallAngles, "no_gyro": NoGyro, "euler_angles": EulerAngles}
        flight = kinds[shortcut](full.vehicle, full.pilot, full.gust)
    x = _fixed_steps(flight, t) if isinstance(flight, EulerAngles) else states(flight, t)
    simplified = Simplified(**numeric(_pose, flight)(x))
    return simplified._replace(R=None) if shortcut == "point_mass" else simplified


class Gap(NamedTuple):
    """Simplified minus full model: in NED, and as the rotation vector, in body axes, from one to the other."""

    position: Array
    turn: Array | None

    @property
    def farthest(self) -> float:
        return np.linalg.norm(self.position, axis=1).max()

    @property
    def widest_turn(self) -> float:
        return 0.0 if self.turn is None else np.linalg.norm(self.turn, axis=1).max()


def gap_between(flown: Flown, simplified: Simplified) -> Gap:
    rows = slice(length(simplified.position))
    turn = None if simplified.R is None else numeric(turn_between)(flown["quaternion"][rows], simplified.quaternion)
    return Gap(simplified.position - flown["position"][rows], turn)
