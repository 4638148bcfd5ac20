"""A quadrotor: one free rigid body, pushed by four rotors and the air.

    3 ↻   ↺ 1      seen from above, nose up the page. The world is NED and the body FRD, from the centre of mass
        ╳          a rotor pushes along −z with kT Ω², and the air resists its spin with kQ Ω²
    2 ↺   ↻ 4      positive roll is right side down, positive pitch is nose up, positive yaw is nose right

This file holds only the loads. The accelerations come from `forward_dynamics`, as for any other mechanism.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import casadi as ca
import numpy as np

from dynamics.equations import forward_dynamics
from dynamics.inertia import Inertia
from dynamics.joints import Free
from dynamics.model import GRAVITY, WORLD, Body, Model
from dynamics.rotations import Z, from_quaternion
from dynamics.symbols import Parameter
from dynamics.tracing import Array, Expr, constant

AIR_DENSITY = 1.225
CORNERS = np.array([[1, 1, 0], [-1, -1, 0], [1, -1, 0], [-1, 1, 0]]) / np.sqrt(2)
SPIN = (-1.0, -1.0, 1.0, 1.0)  # +1 is clockwise from above, which is positive about the body's z
PAYLOAD_DROP = 0.5  # how far a payload hangs below the rotors, in arm lengths


@dataclass(frozen=True, eq=False)
class Quadrotor:
    airframe: Model
    hubs: Parameter  # m: a row for each rotor, from the centre of mass
    kT: float  # N/(rad/s)²
    kQ: float  # N·m/(rad/s)²
    lag: float  # s: the motors' time constant
    max_speed: float  # rad/s
    rotor_inertia: float  # kg·m², about its shaft
    CdA: float  # m²: drag coefficient × area, the same from every side

    @property
    def inertia(self) -> Inertia:
        return self.airframe.bodies[0].inertia

    @property
    def weight(self) -> Parameter:
        return self.inertia.mass * GRAVITY

    def with_tensor(self, tensor: Array) -> "Quadrotor":
        return replace(self, airframe=free_body(self.inertia.mass, tensor))


def free_body(mass: float, tensor: Parameter) -> Model:
    return Model((Body("airframe", WORLD, Free(), Inertia(mass, tensor=tensor)),), (0, 0, GRAVITY))


def quadrotor(mass: float, moments: tuple[float, float, float], arm: float, **rotors: float) -> Quadrotor:
    """An X frame with `arm` metres from its centre to each rotor."""
    return Quadrotor(free_body(mass, moments), arm * CORNERS, **{name: float(x) for name, x in rotors.items()})


VEHICLES = {
    # PX4/PX4-gazebo-models. The mass and the moments are those of x500_base's frame and four rotors together.
    # Of its two lags, 12.5 ms up and 25 ms down, this is the slower. CdA is assumed.
    "x500": quadrotor(
        2.064, (0.0239, 0.0239, 0.0440), 0.174 * np.sqrt(2),
        kT=8.54858e-6, kQ=0.016 * 8.54858e-6, lag=0.025, max_speed=1000, rotor_inertia=2.65e-5, CdA=0.08,
    ),
    # spencerfolk/rotorpy, hummingbird_params.py. Its frame's drag, 0.005 N/(m/s)² sideways and 0.01 vertically, is a
    # CdA of 0.008 and 0.016 m². This is the sideways one. The rotor inertia is assumed.
    "hummingbird": quadrotor(
        0.5, (3.65e-3, 3.68e-3, 7.03e-3), 0.17,
        kT=5.57e-6, kQ=1.36e-7, lag=0.005, max_speed=1500, rotor_inertia=1.5e-5, CdA=0.008,
    ),
    # utiasDSL/gym-pybullet-drones, whose thrust is at most 2.25 weights. The lag, rotor inertia and CdA are assumed.
    "crazyflie": quadrotor(
        0.027, (1.4e-5, 1.4e-5, 2.17e-5), 0.0397,
        kT=2.88e-8, kQ=7.24e-10, lag=0.03, max_speed=np.sqrt(2.25 * 0.027 * GRAVITY / (4 * 2.88e-8)),
        rotor_inertia=3e-8, CdA=0.004,
    ),
}  # fmt: skip


def with_payload(vehicle: Quadrotor, mass: float, offset: float) -> Quadrotor:
    """A point mass slung below the front right arm, at a fraction `offset` of its length. The origin moves with it."""
    hub = vehicle.hubs[0]
    whole = vehicle.inertia + Inertia(mass, offset * hub + PAYLOAD_DROP * np.linalg.norm(hub) * np.array(Z))
    return replace(vehicle, airframe=free_body(whole.mass, whole.tensor), hubs=vehicle.hubs - whole.com)


class State(NamedTuple):
    position: Expr  # NED
    quaternion: Expr
    w: Expr  # (p, q, r), in body axes
    v: Expr  # (u, v, w), in body axes
    rotors: Expr  # Ω

    @property
    def R(self) -> Expr:
        return from_quaternion(self.quaternion)


class Loads(NamedTuple):
    """Two forces and three moments about the centre of mass, in body axes. Gravity belongs to the airframe's model."""

    thrust: Expr
    drag: Expr
    differential: Expr  # of the four thrusts, each on its arm
    reaction: Expr  # of the motors, which turn their rotors against the air and against their inertia
    gyroscopic: Expr  # of tilting the rotors' angular momentum

    @property
    def moment(self) -> Expr:
        return self.differential + self.reaction + self.gyroscopic


def rotor_acceleration(vehicle: Quadrotor, rotors: Expr, command: Expr) -> Expr:
    """Each motor follows its command with a first-order lag, within its limits."""
    return (ca.fmin(ca.fmax(command, 0), vehicle.max_speed) - rotors) / vehicle.lag


def drag_force(vehicle: Quadrotor, v_air: Expr) -> Expr:
    """−½ ρ CdA |v| v, in the axes in which the velocity through the air is given."""
    return -AIR_DENSITY / 2 * vehicle.CdA * ca.norm_2(v_air) * v_air


def loads(vehicle: Quadrotor, state: State, rotor_rates: Expr, wind: Expr) -> Loads:
    down, spin, squares = constant(Z), constant(SPIN), state.rotors**2
    return Loads(
        thrust=-vehicle.kT * ca.sum1(squares) * down,
        drag=drag_force(vehicle, state.v - state.R.T @ wind),
        differential=ca.cross(vehicle.hubs.T @ (vehicle.kT * squares), -down),
        reaction=-ca.dot(spin, vehicle.kQ * squares + vehicle.rotor_inertia * rotor_rates) * down,
        gyroscopic=-ca.cross(state.w, vehicle.rotor_inertia * ca.dot(spin, state.rotors) * down),
    )


def accelerations(vehicle: Quadrotor, state: State, acting: Loads) -> tuple[Expr, Expr]:
    """(ṗ, q̇, ṙ) and (u̇, v̇, ẇ)."""
    q, v = ca.vertcat(state.position, state.quaternion), ca.vertcat(state.w, state.v)
    a = forward_dynamics(vehicle.airframe, q, v, ca.vertcat(acting.moment, acting.thrust + acting.drag))
    return a[:3], a[3:]
