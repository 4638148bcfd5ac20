"""A quadrotor for your own controller.

q is the position (north, east, down), then roll, pitch and yaw. qd is the velocity along the same three directions,
then the body rates p, q and r. In place of torques it takes the four rotors' speeds, in rad/s.
"""

from dataclasses import dataclass
from typing import Any

import casadi as ca
import numpy as np
from numpy.typing import ArrayLike

from dynamics.api.control_loop import Controller, Plant, checked_controller
from dynamics.api.sampled_loop import run_under
from dynamics.energy import Balance
from dynamics.errors import InputError, finite, finite_array, non_negative, positive, three_numbers
from dynamics.flight.autopilot import OpenLoop
from dynamics.flight.simulator import LAYOUT, Flight
from dynamics.flight.trim import check_can_hover, mixer, trim
from dynamics.rigid_body.attitude import describe, quaternion_of, rate_matrix
from dynamics.rigid_body.validity import obeys_triangle_inequality
from dynamics.rotations import from_euler
from dynamics.simulation import Motion
from dynamics.systems import quadrotor as airframes
from dynamics.systems.quadrotor import VEHICLES, Quadrotor, State, accelerations, loads
from dynamics.tracing import Array, Expr, bound, numeric
from dynamics.work import cached_property


@dataclass(frozen=True, eq=False, repr=False)
class Vehicle(Quadrotor):
    @property
    def mass(self) -> float:
        return self.inertia.mass

    @cached_property
    def _hover(self) -> Array:
        return trim(self, 0.0).rotors

    @cached_property
    def _mixer(self) -> Array:
        return mixer(self)

    @property
    def hover(self) -> Array:
        """The rotor speeds that hold it still."""
        return self._hover.copy()

    def rotor_speeds(self, thrust: float, moments: ArrayLike = (0, 0, 0)) -> Array:
        """The speeds that give this thrust and these roll, pitch and yaw moments. A rotor that should pull stops."""
        wanted = [finite("thrust", thrust), *three_numbers("moments", moments).tolist()]
        return np.sqrt(np.maximum(self._mixer @ wanted, 0) / self.kT)

    def __repr__(self) -> str:
        moments = ", ".join(f"{moment:.4g}" for moment in self.inertia.tensor.diagonal())
        return (
            f"A quadrotor of {self.mass:.4g} kg, with moments of inertia ({moments}) kg·m² and arms of "
            f"{np.linalg.norm(self.hubs[0]):.4g} m\n"
            f"  it hovers at {self.hover[0]:.4g} rad/s, of at most {self.max_speed:.4g}"
        )


def quadrotor(
    vehicle: str = "x500",
    *,
    mass: float | None = None,
    inertia: ArrayLike | None = None,
    arm: float | None = None,
    kT: float | None = None,
    kQ: float | None = None,
    max_speed: float | None = None,
    lag: float | None = None,
    CdA: float | None = None,
) -> Vehicle:
    """The vehicle "x500", "hummingbird" or "crazyflie", with any of your own numbers in place of its own."""
    if not isinstance(vehicle, str) or vehicle not in VEHICLES:
        raise InputError(f"vehicle must be one of {', '.join(VEHICLES)}, not {vehicle!r}", code="no_such_vehicle")
    own = VEHICLES[vehicle]
    moments = own.inertia.tensor.diagonal() if inertia is None else three_numbers("inertia", inertia)
    if not (moments.min() > 0 and obeys_triangle_inequality(moments)):
        raise InputError("inertia must be three positive moments, none above the sum of the others", code="bad_moments")
    given = {"kT": kT, "kQ": kQ, "max_speed": max_speed, "lag": lag}
    built = airframes.quadrotor(
        own.inertia.mass if mass is None else positive("mass", mass),
        tuple(moments),
        float(np.linalg.norm(own.hubs[0])) if arm is None else positive("arm", arm),
        CdA=own.CdA if CdA is None else non_negative("CdA", CdA),
        rotor_inertia=own.rotor_inertia,
        **{name: getattr(own, name) if value is None else positive(name, value) for name, value in given.items()},
    )
    check_can_hover(built)
    return Vehicle(**vars(built))


def numbers(name: str, value: ArrayLike, size: int) -> Array:
    array = finite_array(name, value)
    if array.shape != (size,):
        raise InputError(f"{name} must be {size} numbers for a quadrotor", code="bad_shape", name=name, size=size)
    return array


def _commanded(vehicle: Quadrotor, speeds: tuple[Any, ...]) -> Flight:
    return Flight(vehicle, OpenLoop(speeds, speeds, vehicle.kT))


def commanded_rate(vehicle: Quadrotor, x: Expr, speeds: Expr) -> Expr:
    return _commanded(vehicle, tuple(speeds.elements())).rate(ca.SX(0), x)


def _seen(x: Expr) -> dict[str, Expr]:
    now = LAYOUT.split(x)
    attitude = describe(now["quaternion"], now["w"])
    return {"q": ca.vertcat(now["position"], attitude["angles"]), "qd": ca.vertcat(attitude["R"] @ now["v"], now["w"])}


def _seen_as_one(x: Expr) -> dict[str, Expr]:
    return {"q and qd": ca.vertcat(*_seen(x).values()), "objection": ca.SX(0)}


def _sample(vehicle: Quadrotor, x: Expr, speeds: Expr) -> dict[str, Expr]:
    found = _commanded(vehicle, tuple(speeds.elements())).sample(ca.SX(0), x)
    acceleration = found["R"] @ (found["dv"] + ca.cross(found["w"], found["v"]))
    return _seen(x) | {"qdd": ca.vertcat(acceleration, found["dw"]), "T": found["T"], "V": found["V"]}


def fly(
    vehicle: Vehicle, q0: ArrayLike, qd0: ArrayLike, t: Array, controller: Controller | None, period: float | None
) -> Motion:
    """The rotors start at their hovering speed, and follow their commands with the motors' lag and limits."""
    position, angles = np.split(numbers("q0", q0, 6), 2)
    velocity, w = np.split(numbers("qd0", qd0, 6), 2)
    v = numeric(from_euler)(angles).T @ velocity
    x0 = LAYOUT.start(position=position, quaternion=numeric(quaternion_of)(angles), w=w, v=v, rotors=vehicle.hover)
    command = checked_controller(vehicle.hover if controller is None else controller, 4)
    seen = bound(_seen_as_one, (), (LAYOUT.size,))

    def speeds(now: float, x: Array) -> Array:
        state = seen(x.tobytes())
        return command(now, state[:6], state[6:])

    x, commands = run_under(Plant(_commanded, vehicle, (0.0,) * 4), speeds, x0, t, period)
    rows, parts = numeric(_sample, vehicle)(x, commands), LAYOUT.split(x)
    return Motion(
        t, rows["q"], rows["qd"], rows["qdd"], commands, Balance(rows["T"], rows["V"], parts["work"], parts["losses"])
    )


def _slopes(vehicle: Quadrotor, x: Expr, speeds: Expr) -> dict[str, Expr]:
    position, angles, velocity, w = ca.vertsplit(x, 3)
    R = from_euler(angles)
    state = State(position, quaternion_of(angles), w, R.T @ velocity, speeds)
    breath = ca.vertcat(1e-100, 0, 0)  # |v| v has a slope at rest, which |v| alone has not
    dw, dv = accelerations(vehicle, state, loads(vehicle, state, ca.SX(4, 1), breath))
    x_rate = ca.vertcat(velocity, rate_matrix(angles) @ w, R @ (dv + ca.cross(w, state.v)), dw)
    return {"A": ca.jacobian(x_rate, x), "B": ca.jacobian(x_rate, speeds)}


def linearised(vehicle: Quadrotor, x: Array, speeds: Array) -> tuple[Array, Array]:
    """A and B for x = (q, qd), with motors that follow their commands at once."""
    if abs(np.cos(x[4])) < 1e-6:
        raise InputError("Euler angles have no linear model at a pitch of ±90°", code="gimbal_lock")
    found = numeric(_slopes, vehicle)(x, speeds)
    return found["A"], found["B"]
