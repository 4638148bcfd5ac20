"""What is a better model worth? Identify a SCARA from a run, give its controller the result, and shorten its cycle.

Its torques are linear in the eight parameters of `simplification.Minimal`. So each column of the regressor is that law
with one parameter set to 1 and the others to 0, and least squares does the rest.
"""

from dataclasses import replace

import casadi as ca
import numpy as np

from dynamics.model import Model
from dynamics.rnea import rnea
from dynamics.robots.scara_cycle import USUAL_POSE, Cycle, run_cycle
from dynamics.robots.simplification import Minimal, Switches, minimal
from dynamics.tracing import Array, Expr, matrix, numeric

NAMES = ("ZZ1", "ZZ2", "ZZ3", "MX2", "MX3", "MY2", "MY3", "M4")
SAMPLES = 2000  # over ten seconds
SPEEDS = (0.2, 12.0)  # rad/s, between which the fastest cycle is sought
_TRIES = 20
_AMPLITUDES = np.array([0.6, 0.7, 1.0, 0.04])
_RATES = 2 * np.pi * np.array([0.7, 1.1, 1.3, 0.9])


def parameters(law: Minimal) -> Array:
    return np.r_[law.ZZ, law.MX, law.MY, law.M4]


def with_parameters(law: Minimal, values: Array) -> Minimal:
    return replace(law, ZZ=values[:3], MX=values[3:5], MY=values[5:7], M4=float(values[7]))


def _regressor(units: tuple[Minimal, ...], q: Expr, v: Expr, a: Expr) -> Expr:
    return matrix(ca.horzcat(*[unit.torque(q, v, a) for unit in units]))


def identified(robot: Model, noise: float) -> Minimal:
    """From a simulated run of sines. Each torque has Gaussian `noise`, as a share of its RMS."""
    phase = np.outer(np.linspace(0, 10, SAMPLES), _RATES)
    q = USUAL_POSE + _AMPLITUDES * np.sin(phase)
    v = _AMPLITUDES * _RATES * np.cos(phase)
    a = -_AMPLITUDES * _RATES**2 * np.sin(phase)
    true = numeric(rnea, robot)(q, v, a)
    size = np.sqrt(np.mean(true**2, axis=0))
    measured = true + noise * size * np.random.default_rng(0).normal(size=true.shape)

    form = minimal(robot)  # only its link lengths and g are used
    Y = numeric(_regressor, tuple(with_parameters(form, unit) for unit in np.eye(len(NAMES))))(q, v, a)
    estimate, *_ = np.linalg.lstsq((Y / size[:, None]).reshape(-1, len(NAMES)), (measured / size).ravel())
    return with_parameters(form, estimate)


def from_drawings(robot: Model, drawn: Model) -> Minimal:
    """The drawn robot's law. It holds the true weight, since a real drive's integral term would soon find that."""
    law = minimal(drawn)
    return replace(law, g=law.g * minimal(robot).M4 / law.M4)


def fastest_cycle(
    robot: Model, drawn: Model, law: Minimal, tolerance: float, processor: float, servo: float
) -> tuple[float, Cycle]:
    """The peak speed at which the gripper's error just meets the tolerance, within `SPEEDS`, and its cycle.

    If no speed does, the cycle is the slowest one, or an unstable one.
    The gains are set from the `drawn` robot whatever the law, so that only the feedforward differs.
    """

    def cycle(speed: float) -> Cycle:
        return run_cycle(robot, drawn, Switches(minimal=True), speed, processor, servo, law)

    slowest, fastest = SPEEDS
    speed = 3.0
    passed = None  # the fastest so far that meets the tolerance, with its cycle
    failed = np.inf  # the slowest that does not
    for _ in range(_TRIES):
        found = cycle(speed)
        tried = (speed, found)
        share = found.tip_error.max() / tolerance if found.ending == "complete" else 4.0
        if share <= 1:
            passed = tried
        else:
            failed = speed
        if found.ending == "unstable" or 0.97 < share <= 1 or speed == (fastest if share <= 1 else slowest):
            break
        guess = speed * (0.985 / max(share, 1e-6)) ** 0.45  # the error grows about as speed²
        if passed and not passed[0] < guess < failed:
            guess = np.sqrt(passed[0] * failed)
        speed = float(np.clip(guess, slowest, fastest))
    return passed or tried
