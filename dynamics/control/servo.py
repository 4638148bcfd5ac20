"""How is an industrial joint servo tuned? By its step response, and by the margins of its loop.

Each joint has a PID of its own, whose derivative acts on the measurement, and gravity is compensated:

    τ = sat(Kp e − Kd q̇ + Ki ∫e + Ĝ(q)),    e = q_d − q,    with q and q̇ measured a time T late.

Near a configuration at rest, the arm is Z(s) q = τ with Z = M s² + b s, and the controllers are the diagonal matrix
C(s) = (Kp + Ki/s + Kd s) exp(−s T). The joints are coupled, so the loop gain Z⁻¹ C is a matrix, and one joint's margin
proves nothing. Its two eigenvalues L, the characteristic loci, act as two separate loops: the arm's slow and fast mode.

    det(C − L Z) = 0

A mode's phase margin is how far the phase of its L is above −180° at the crossover frequency, where |L| = 1. The arm's
margin is the smaller of the two: it is stable while that is positive. Without coupling, each L is one joint's C / Z.
"""

from dataclasses import dataclass
from typing import NamedTuple

import casadi as ca
import numpy as np

from dynamics.control.laws import Belief
from dynamics.simulation import Drive
from dynamics.tracing import Array, Expr, as_array, first_false, indices, numeric, scalar, where, whole

SETTLED = 0.02  # of the step
SERVO_STATES = 10
_BAND = (1.0, 1000.0)  # rad/s: the least that a Bode plot spans
_FREQUENCIES = 300
_NONE = 1e9

# Padé's approximation of a delay: exp(−sT) is about the ratio of these polynomials in sT, lowest power first.
_NUMERATOR = (840, -360, 60, -4)
_DENOMINATOR = (840, 480, 120, 16, 1)


def _delayed(q: Expr, x: Expr, T: float) -> tuple[Expr, Expr, Expr]:
    """q and q̇ as they were T ago, and the rate of the filter's state x. Column k of x is Tᵏ times a kth derivative."""
    highest = _DENOMINATOR[0] * q - x @ ca.DM(_DENOMINATOR[:-1])
    x_rate = ca.horzcat(x[:, 1:], highest) / T
    weights = ca.DM(_NUMERATOR) / _DENOMINATOR[0]
    return x @ weights, x_rate @ weights, x_rate


@dataclass(frozen=True)
class JointServo(Drive):
    """Its state is ∫e, then the four states of each joint's delay. Start it with `resting_at`."""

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
        integral, x = z[:2], ca.reshape(z[2:], 2, -1)
        measured, measured_rate, x_rate = _delayed(q, x, self.delay)

        error = goal - measured
        wanted = kp * error - kd * measured_rate + ki * integral + self.belief.holding(q)
        tau = ca.fmin(ca.fmax(wanted, -limit), limit)

        # Anti-windup stops the integral while the motor is saturated. The switch is rounded over 5% of the limit.
        saturated = 1 - ca.exp(-(((wanted - tau) / (0.05 * limit)) ** 2))
        return tau, ca.vertcat(error * (1 - self.anti_windup * saturated), ca.vec(x_rate))


def resting_at(q: Array) -> Array:
    return np.hstack([np.zeros(2), q, np.zeros(SERVO_STATES - 4)])


def overshoot(response: Array) -> float:
    """Of a response that should go from 0 to 1."""
    return np.maximum(response.max() - 1, 0)


def settling_time(t: Array, response: Array) -> float:
    """The last time at which it is more than 2% from 1."""
    return where(np.abs(response - 1) > SETTLED, t, 0 * t).max()


def _complex(real: Expr, imaginary: Expr | float) -> Expr:
    """CasADi has no complex numbers, but these matrices add, multiply and invert just as they do."""
    return ca.blockcat([[real, -imaginary], [imaginary, real]])


def _size(z: Expr) -> Expr:
    return ca.norm_2(z[:, 0])


def _angle(z: Expr) -> Expr:
    return ca.atan2(z[1, 0], z[0, 0])


def _square_root(z: Expr) -> Expr:
    half = _angle(z) / 2
    return ca.sqrt(_size(z)) * _complex(ca.cos(half), ca.sin(half))


def _loop_gain(servo: JointServo, M: Expr, damping: Expr, fast: bool, omega: Expr) -> dict[str, Expr]:
    """With −Z for Z and no delay, the roots are −L. Their phase is then within ±180°, and needs no unwrapping."""
    C1, C2 = (_complex(servo.kp[n], servo.kd[n] * omega - servo.ki[n] / omega) for n in (0, 1))  # type: ignore[arg-type]
    Z11, Z22 = (_complex(M[n, n] * omega**2, -damping * omega) for n in (0, 1))
    Z12 = _complex(M[0, 1] * omega**2, 0)

    # det(C − L Z) = a L² − b L + c
    a = Z11 @ Z22 - Z12 @ Z12
    b = C1 @ Z22 + C2 @ Z11
    c = C1 @ C2
    one = _complex(ca.SX(1), 0)
    larger = b @ (one + _square_root(one - 4 * a @ c @ ca.inv(b @ b))) / 2  # a times the larger root
    root = larger @ ca.inv(a) if fast else c @ ca.inv(larger)

    phase = _angle(root) - np.pi - omega * servo.delay
    return {"decibels": scalar(20 * ca.log(_size(root)) / np.log(10)), "degrees": scalar(phase * 180 / np.pi)}


def _frequencies(servo: JointServo, M: Array, damping: float) -> Array:
    """Evenly spaced on a logarithmic axis, from where both gains are above 1 to where both are below."""
    kp, kd, ki = as_array(servo.kp), as_array(servo.kd), as_array(servo.ki)
    heaviest = M[0, 0] + M[1, 1]  # bounds on the eigenvalues of M
    lightest = (M[0, 0] * M[1, 1] - M[0, 1] ** 2) / heaviest
    above = 0.5 / (np.sqrt(heaviest / kp.min()) + damping / kp.min())
    below = 2 * (kd.max() / lightest + np.sqrt((kp.max() + ki.max()) / lightest))
    low, high = np.minimum(above, _BAND[0]), np.maximum(below, _BAND[1])
    return low * np.exp(np.log(high / low) * indices(_FREQUENCIES + 1) / _FREQUENCIES)


class Loop(NamedTuple):
    """One mode's Bode plot. If the gain passes 1 more than once, `crossover` is where the margin is least."""

    omega: Array
    decibels: Array
    degrees: Array
    crossover: float
    phase_margin: float


def _loop(servo: JointServo, M: Array, damping: float, fast: bool) -> Loop:
    response = numeric(_loop_gain, servo, M, damping, fast)
    omega = _frequencies(servo, M, damping)
    found = response(omega[:, None])
    decibels = found["decibels"]

    k = indices(_FREQUENCIES + 1)
    following = whole(np.minimum(k + 1, _FREQUENCIES))
    passing = (decibels > 0) != (decibels[following] > 0)
    phases = where(passing, found["degrees"], _NONE + 0 * k)
    before = whole(np.minimum(first_false(phases > phases.min()), _FREQUENCIES - 1))
    after = whole(before + 1)
    share = decibels[before] / (decibels[before] - decibels[after])
    crossover = omega[before] * np.exp(share * np.log(omega[after] / omega[before]))
    return Loop(omega, decibels, found["degrees"], crossover, 180 + response([crossover])["degrees"])


class ModeLoops(NamedTuple):
    slow: Loop
    fast: Loop

    @property
    def phase_margin(self) -> float:
        """The arm's: the further phase lag, in both joints at once, that would make it unstable."""
        return np.minimum(self.slow.phase_margin, self.fast.phase_margin)

    @property
    def crossover(self) -> float:
        """Of the mode that has the smaller margin."""
        return where(self.slow.phase_margin < self.fast.phase_margin, self.slow.crossover, self.fast.crossover)


def modes_of(servo: JointServo, M: Array, damping: float) -> ModeLoops:
    """For an arm with two joints, where its inertia matrix is M."""
    return ModeLoops(_loop(servo, M, damping, fast=False), _loop(servo, M, damping, fast=True))
