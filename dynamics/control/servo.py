"""How is an industrial joint servo tuned? By its step response, and by the margins of its loop.

Each joint has a PID of its own, whose derivative acts on the measurement, and gravity is compensated:

    τ = sat(Kp e − Kd q̇ + Ki ∫e + Ĝ(q)),    e = q_d − q,    with q and q̇ measured a time T late.

Near a configuration at rest, the arm is Z(s) q = τ with Z = M s² + b s, and a controller is
C(s) = (Kp + Ki/s + Kd s) exp(−s T). Open the loop at joint i, leave joint k's closed, and the loop gain is

    L = C_i / (Z_ii − Z_ik² / (Z_kk + C_k)).

The phase margin is how far the phase of L is above −180° at the crossover frequency, where |L| = 1.
"""

from dataclasses import dataclass
from typing import NamedTuple

import casadi as ca
import numpy as np

from dynamics.control.laws import Belief
from dynamics.simulation import Drive
from dynamics.tracing import Array, Expr, first_false, indices, numeric, scalar, where, whole

SETTLED = 0.02  # of the step
_DECADES = (-1, 4)  # of rad/s
_FREQUENCIES = 300
_NONE = 1e9


@dataclass(frozen=True)
class JointServo(Drive):
    """Its state is ∫e, then the two states x and ẋ of each joint's delay. Start it with `resting_at`."""

    goal: tuple[float, ...]
    kp: tuple[float, ...]
    kd: tuple[float, ...]
    ki: tuple[float, ...]
    limit: tuple[float, ...]
    anti_windup: float  # 1.0 or 0.0
    delay: float
    belief: Belief

    def command(self, t: Expr, q: Expr, v: Expr, z: Expr) -> tuple[Expr, Expr]:
        goal, kp, kd, ki, limit = (ca.vertcat(*each) for each in (self.goal, self.kp, self.kd, self.ki, self.limit))
        integral, x, x_rate = ca.vertsplit(z, q.shape[0])

        # Padé's approximation of the delay: exp(−sT) ≈ (6 − 2sT) / (6 + 4sT + s²T²).
        T = self.delay
        x_acceleration = (6 * (q - x) - 4 * T * x_rate) / T**2
        measured = x - T / 3 * x_rate
        measured_rate = x_rate - T / 3 * x_acceleration

        error = goal - measured
        wanted = kp * error - kd * measured_rate + ki * integral + self.belief.holding(q)
        tau = ca.fmin(ca.fmax(wanted, -limit), limit)

        # Anti-windup stops the integral while the motor is saturated. The switch is rounded over 5% of the limit.
        saturated = 1 - ca.exp(-(((wanted - tau) / (0.05 * limit)) ** 2))
        return tau, ca.vertcat(error * (1 - self.anti_windup * saturated), x_rate, x_acceleration)


def resting_at(q: Array) -> Array:
    return np.hstack([np.zeros(2), q, np.zeros(2)])


def overshoot(response: Array) -> float:
    """Of a response that should go from 0 to 1."""
    return np.maximum(response.max() - 1, 0)


def settling_time(t: Array, response: Array) -> float:
    """The last time at which it is more than 2% from 1."""
    return where(np.abs(response - 1) > SETTLED, t, 0 * t).max()


def _complex(real: Expr, imaginary: Expr | float) -> Expr:
    """CasADi has no complex numbers, but these matrices add, multiply and invert just as they do."""
    return ca.blockcat([[real, -imaginary], [imaginary, real]])


def _loop_gain(servo: JointServo, M: Expr, damping: Expr, joint: int, omega: Expr) -> dict[str, Expr]:
    i, k = joint, 1 - joint
    lag = omega * servo.delay
    pid = [_complex(servo.kp[n], servo.kd[n] * omega - servo.ki[n] / omega) for n in (0, 1)]  # type: ignore[arg-type]

    # Z and C are divided by s² = −ω², which leaves the inertia that joint i feels. Its phase needs no unwrapping.
    own, other = (_complex(M[n, n], -damping / omega) for n in (i, k))
    other -= pid[k] @ _complex(ca.cos(lag), -ca.sin(lag)) / omega**2
    inertia = own - M[i, k] ** 2 * ca.inv(other)

    gain = ca.norm_2(pid[i][:, 0]) / (omega**2 * ca.norm_2(inertia[:, 0]))
    phase = ca.atan2(pid[i][1, 0], pid[i][0, 0]) - lag - np.pi - ca.atan2(inertia[1, 0], inertia[0, 0])
    return {"decibels": scalar(20 * ca.log(gain) / np.log(10)), "degrees": scalar(phase * 180 / np.pi)}


class Loop(NamedTuple):
    """A Bode plot. If the gain passes 1 more than once, `crossover` is where the margin is least."""

    omega: Array
    decibels: Array
    degrees: Array
    crossover: float
    phase_margin: float
    crosses: bool
    crosses_again: bool


def loop_of(servo: JointServo, M: Array, damping: float, joint: int) -> Loop:
    """For an arm with two joints, where its inertia matrix is M."""
    response = numeric(_loop_gain, servo, M, damping, joint)
    k = indices(_FREQUENCIES + 1)
    exponent = _DECADES[0] + k * (_DECADES[1] - _DECADES[0]) / _FREQUENCIES
    omega = np.exp(np.log(10) * exponent)
    found = response(omega[:, None])
    decibels = found["decibels"]

    following = whole(np.minimum(k + 1, _FREQUENCIES))
    passing = (decibels > 0) != (decibels[following] > 0)
    phases = where(passing, found["degrees"], _NONE + 0 * k)
    crosses = phases.min() < _NONE
    before = whole(np.minimum(first_false(phases > phases.min()), _FREQUENCIES - 1))
    after = whole(before + 1)
    share = where(crosses, decibels[before], 0.0) / where(crosses, decibels[before] - decibels[after], 1.0)
    crossover = omega[before] + share * (omega[after] - omega[before])
    margin = 180 + response([crossover])["degrees"]
    crossings = np.mean(passing) * (_FREQUENCIES + 1)
    return Loop(omega, decibels, found["degrees"], crossover, margin, crosses, crossings > 1.5)
