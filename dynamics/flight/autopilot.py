"""How can four rotor speeds steer six degrees of freedom? By a cascade, in which each loop commands a faster one:

    position → velocity → force → attitude → body rates → moment → rotor speeds

Thrust points only along the body's −z, so the way to a sideways force is to tilt first. A pilot sees the true state,
and keeps a model of the vehicle of its own: it need not be the one that is flown.
"""

from dataclasses import dataclass

import casadi as ca
import numpy as np

from dynamics.flight.manoeuvres import START, Manoeuvre
from dynamics.flight.trim import max_thrust, mixer, trim
from dynamics.rigid_body.attitude import turn_about
from dynamics.rotations import Z, from_quaternion
from dynamics.symbols import Parameter
from dynamics.systems.quadrotor import Quadrotor, State, drag_force
from dynamics.tracing import Array, Expr, constant

HOMING_SPEED = 3.0  # m/s: the fastest return to a held position
IDLE = 0.01  # of a rotor's greatest thrust
LEAST_LIFT = 0.2  # of the weight: never dive by turning over
LEAST_PUSH = 0.15  # of the greatest thrust: kept for steering, however hard the climb


@dataclass(frozen=True)
class Gains:
    """Each is in 1/s, and is about its loop's bandwidth. Yaw is slower, since the rotors' reaction is weak."""

    position: float = 0.8
    velocity: float = 2.5
    attitude: float = 7.0
    rate: float = 20.0
    yaw: float = 3.0
    yaw_rate: float = 8.0


class Pilot:
    """Whatever commands the rotors, as a frozen dataclass."""

    heading: Parameter  # at the start

    def velocity(self, t: Expr) -> Expr:
        """What is asked for, in NED."""
        return ca.SX(3, 1)

    def rotor_speeds(self, t: Expr, state: State) -> Expr:
        raise NotImplementedError

    def force(self, t: Expr, position: Expr, velocity: Expr) -> Expr:
        """The thrust, in NED, that a vehicle with no attitude to change would be given."""
        raise NotImplementedError


@dataclass(frozen=True)
class OpenLoop(Pilot):
    """No feedback: after a moment's hover, the rotors are told to go to `speeds`."""

    hover: tuple[float, ...]
    speeds: tuple[float, ...]
    kT: float
    heading: float = 0.0

    def rotor_speeds(self, t: Expr, state: State | None = None) -> Expr:
        return ca.if_else(t < START, ca.vertcat(*self.hover), ca.vertcat(*self.speeds))

    def force(self, t: Expr, position: Expr, velocity: Expr) -> Expr:
        return -self.kT * ca.sumsqr(self.rotor_speeds(t)) * constant(Z)


def attitude_for(force: Expr, heading: Parameter) -> Expr:
    """The rotation with this yaw whose thrust points along `force`."""
    z = -force / ca.norm_2(force)
    x = ca.cross(ca.vertcat(-ca.sin(heading), ca.cos(heading), 0), z)
    x /= ca.norm_2(x)
    return ca.horzcat(x, ca.cross(z, x), z)


@dataclass(frozen=True, eq=False)
class Cascade(Pilot):
    """A pilot who knows the mass and its centre, the tensor's diagonal and the drag in still air, but not the wind."""

    plan: Manoeuvre
    model: Quadrotor
    mixer: Parameter
    max_thrust: float
    heading: float
    gains: Gains
    moments_first: float  # 1.0, or 0.0 to clip each rotor on its own

    def velocity(self, t: Expr) -> Expr:
        return self.plan.velocity(t)

    def force(self, t: Expr, position: Expr, velocity: Expr) -> Expr:
        homing = -HOMING_SPEED * ca.tanh(self.gains.position / HOMING_SPEED * position) * ca.vertcat(*self.plan.hold)
        ahead = self.plan.acceleration(t + 1 / self.gains.attitude)  # asked for early, since tilting takes this long
        acceleration = ahead + self.gains.velocity * (self.velocity(t) + homing - velocity)
        F = self.model.inertia.mass * (acceleration - self.model.airframe.gravity) - drag_force(self.model, velocity)

        # If the motors cannot give all of it, height comes before speed.
        lift = ca.fmin(ca.fmax(-F[2], LEAST_LIFT * self.model.weight), self.max_thrust)
        spare = ca.sqrt(ca.fmax(self.max_thrust**2 - lift**2, (LEAST_PUSH * self.max_thrust) ** 2))
        return ca.vertcat(F[:2] * spare / ca.fmax(ca.norm_2(F[:2]), spare), -lift)

    def moment(self, t: Expr, state: State, force: Expr) -> Expr:
        """The two inner loops: the moment that turns the thrust toward `force`."""
        plan, down = self.plan, state.R[2, :].T
        yaw, yaw_rate, yaw_acceleration = plan.turn.state(t) if plan.turn else (0, 0, 0)
        R_wanted = attitude_for(force, self.heading + yaw)
        w_planned, dw_planned = yaw_rate * down, yaw_acceleration * down
        if plan.stunt:
            axis, (angle, rate, acceleration) = ca.vertcat(*plan.stunt_axis), plan.stunt.state(t)
            R_wanted = R_wanted @ from_quaternion(turn_about(axis, angle))
            w_planned, dw_planned = w_planned + rate * axis, dw_planned + acceleration * axis

        # The axis of the turn that is still to make, times the sine of its angle. No Euler angles, so no gimbal lock.
        error = ca.inv_skew(state.R.T @ R_wanted)
        gains = self.gains
        w_wanted = w_planned + ca.vertcat(gains.attitude, gains.attitude, gains.yaw) * error
        correction = ca.vertcat(gains.rate, gains.rate, gains.yaw_rate) * (w_wanted - state.w)
        return ca.diag(self.model.inertia.tensor) * (dw_planned + correction)

    def rotor_speeds(self, t: Expr, state: State) -> Expr:
        force = self.force(t, state.position, state.R @ state.v)
        shares, turning = self.mixer[:, 0], self.mixer[:, 1:] @ self.moment(t, state, force)

        # The total thrust gives way to leave room for the moment.
        most = self.model.kT * self.model.max_speed**2
        low, high = ca.mmax((IDLE * most - turning) / shares), ca.mmin((most - turning) / shares)
        wanted = -ca.dot(force, state.R[:, 2])
        allowed = ca.fmin(ca.fmax(wanted, low), ca.fmax(high, (low + high) / 2))
        thrust = ca.if_else(self.moments_first, allowed, wanted)
        return ca.sqrt(ca.fmax(shares * thrust + turning, IDLE * most) / self.model.kT)


@dataclass(frozen=True, eq=False)
class ToGoal(Cascade):
    """After a moment's hover, the position to hold jumps to `goal`."""

    goal: tuple[float, ...]

    def force(self, t: Expr, position: Expr, velocity: Expr) -> Expr:
        return super().force(t, position - (t >= START) * ca.vertcat(*self.goal), velocity)


def cascade(model: Quadrotor, plan: Manoeuvre, gains: Gains | None = None, moments_first: float = 1.0) -> Cascade:
    return Cascade(plan, model, mixer(model), max_thrust(model), plan.heading, gains or Gains(), moments_first)


def open_loop(vehicle: Quadrotor, fractions: Array) -> OpenLoop:
    """Each rotor at a fraction of its hovering speed."""
    hover = trim(vehicle, 0.0).rotors
    return OpenLoop(tuple(hover.tolist()), tuple(np.minimum(hover * fractions, vehicle.max_speed).tolist()), vehicle.kT)
