"""How good is an identification? Try it on a simulated robot, whose true parameters are known.

The robot follows a move exactly, and its torques are read with independent Gaussian noise. It may also differ from the
model that is fitted: by dry friction, or by a joint axis that is not where the drawing says. Noise averages out with
more samples. A wrong model does not: its error is a bias, which the confidence intervals know nothing of.
"""

from dataclasses import dataclass, fields, replace

import casadi as ca
import numpy as np

from dynamics.equations import inverse_dynamics
from dynamics.errors import InputError
from dynamics.forces import Friction
from dynamics.identification.excitation import PERIOD, Fourier, MoveLimits, random_move
from dynamics.identification.identifiability import BaseParameters, base_rows
from dynamics.identification.least_squares import Estimate, least_squares
from dynamics.identification.regressor import moving
from dynamics.model import Body, Model
from dynamics.rotations import about_axis
from dynamics.spatial import Pose
from dynamics.symbols import Parameter
from dynamics.tracing import Array, Expr, numeric

MAX_ENTRIES = 4e6  # in the stacked regressor


@dataclass(frozen=True, eq=False)
class Misaligned(Body):
    """A body whose joint was mounted `tilt` radians askew, about the direction `across`."""

    tilt: Parameter = 0.0
    across: Parameter = (1, 0, 0)

    def pose(self, q: Expr) -> Pose:
        askew = Pose(about_axis(self.across, self.tilt), ca.SX(3, 1))
        return Pose(self.rotation, self.origin).then(askew).then(self.joint.pose(q))


def as_built(model: Model, tilt: float, friction: Array) -> Model:
    """The robot with its second joint's axis tilted, and this much dry friction at each coordinate's joint."""
    joints, bodies = moving(model), list(model.bodies)
    body = bodies[i := joints[min(1, len(joints) - 1)]]
    nearest = np.abs(getattr(body.joint, "axis", (0, 0, 1))).argmin()
    across = tuple(int(k == nearest) for k in range(3))
    bodies[i] = Misaligned(**{f.name: getattr(body, f.name) for f in fields(body)}, tilt=float(tilt), across=across)
    levels = np.abs(model.coupling.A) @ friction if model.coupling else friction
    rubbing = tuple(Friction(i, float(level)) for i, level in zip(joints, levels, strict=True))
    return replace(model, bodies=tuple(bodies), elements=rubbing)


def torques(model: Model, move: Fourier, t: Array) -> Array:
    return numeric(inverse_dynamics, model)(*move.sample(t))


def typical_torques(model: Model, limits: MoveLimits) -> Array:
    """Each joint's RMS torque in a brisk move: the yardstick for its sensor's noise and its friction."""
    typical = np.sqrt((torques(model, random_move(limits, 0), np.linspace(0, PERIOD, 100)) ** 2).mean(axis=0))
    return np.maximum(typical, 1e-3 * typical.max() + 1e-9)


@dataclass(frozen=True, eq=False)
class FittedRun:
    t: Array
    measured: Array
    estimate: Estimate


def trial(
    model: Model,
    base: BaseParameters,
    robot: Model,
    move: Fourier,
    t: Array,
    noise: Array,
    seed: int,
    weighted: bool = True,
) -> FittedRun:
    """Measure `robot` at the times t, with each joint's σ in `noise`, and fit the base parameters of `model`."""
    if len(t) * model.nv * len(base) > MAX_ENTRIES:
        limit = int(MAX_ENTRIES / model.nv / len(base))
        raise InputError(f"this robot is simulated for up to {limit} samples", code="too_many_samples", limit=limit)
    measured = torques(robot, move, t) + noise * np.random.default_rng(seed).normal(size=(len(t), model.nv))
    return FittedRun(t, measured, least_squares(base, base_rows(model, base, *move.sample(t)), measured, weighted))
