"""Which terms load a robot's motors? Move all its joints out and back, or let go, and take the torques apart.

    τ = M(q) q̈ + C(q, q̇) q̇ + G(q) + b q̇ + dry friction

Floating joints are held still during a move, so their rows are the forces that hold them.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import casadi as ca
import numpy as np

from dynamics.control.trajectories import QUINTIC_PEAK_SPEED, Moves, waypoints
from dynamics.equations import gravity_torque, inertial_torque, velocity_torque
from dynamics.forces import Damper, EndStop, Friction, ImpactLoss
from dynamics.integrators import integrate, sample_times
from dynamics.joints import Free, Prismatic
from dynamics.model import Element, Model
from dynamics.robots.robot import Limits, Robot
from dynamics.simulation import Driven, Motion, Path, follow, motion_of
from dynamics.tracing import Array, Expr, numeric

TERMS = ("inertial", "velocity", "gravity", "damping", "friction")
STOP_RATE = 40.0  # rad/s: about how fast a joint rebounds from an end stop
FREE_TRAVEL = 1.0  # m either way, for a sliding joint without limits
_FLOATING = ("ωx", "ωy", "ωz", "vx", "vy", "vz")


class Freedom(NamedTuple):
    """One entry of the velocities. `position` is its entry in q, or None if it belongs to a floating joint."""

    name: str
    position: int | None
    slides: bool
    limits: Limits

    @property
    def travel(self) -> tuple[float, float]:
        """The limits, with a stand-in for those that are missing."""
        span, (lower, upper, _) = FREE_TRAVEL if self.slides else np.pi, self.limits
        lower = lower if np.isfinite(lower) else min(-span, upper - span)
        return lower, upper if np.isfinite(upper) else max(span, lower + span)


def freedoms(robot: Robot) -> list[Freedom]:
    joints, found, at = {body.joint_name: body.joint for body in robot.model.bodies}, [], 0
    for name in robot.model.joint_names:
        if (joint := joints[name]).nv == 1:
            found.append(Freedom(name, at, isinstance(joint, Prismatic), robot.limits[name]))
        else:
            found += [Freedom(f"{name} {part}", None, part[0] == "v", Limits()) for part in _FLOATING]
        at += joint.nq
    return found


def released(robot: Robot) -> Robot:
    """A robot with no moving joint, as one free body."""
    body = replace(robot.model.bodies[0], joint=Free(), joint_name=robot.links[0].name)
    links = tuple(link._replace(body=0) for link in robot.links)
    return replace(robot, model=Model((body,)), links=links)


@dataclass(frozen=True)
class _Held(Path):
    """A path over all of q in which floating joints stay put."""

    moves: Moves
    positions: tuple[int | None, ...]

    def state(self, t: Expr) -> tuple[Expr, Expr, Expr]:
        q, *rates = self.moves.state(t)
        v, a = (ca.vertcat(*[ca.SX(1, 1) if i is None else rate[i] for i in self.positions]) for rate in rates)
        return q, v, a


def out_and_back(robot: Robot, pose: Array, sweep: float, peak_speed: float, samples: int) -> Motion:
    """Every joint turns by `sweep`, or slides that share of a half turn of its travel: forward, if there is room."""
    goal, parts = pose.copy(), freedoms(robot)
    for part in parts:
        if (i := part.position) is not None:
            lower, upper = part.travel
            size = min(upper - lower, FREE_TRAVEL) * sweep / np.pi if part.slides else sweep
            lower, upper, _ = part.limits
            forward, back = min(size, upper - pose[i]), min(size, pose[i] - lower)
            goal[i] += forward if forward >= back else -back
    T = QUINTIC_PEAK_SPEED * sweep / peak_speed or 1.0
    path = _Held(waypoints([pose, goal, pose], [0, T, 2 * T]), tuple(part.position for part in parts))
    return follow(robot.model, path, 2 * T, rate=(samples - 1) / (2 * T))


def _inertial(model: Model, q: Array, a: Array) -> Array:
    return numeric(inertial_torque, replace(model, elements=()))(q, a)


def mass_block(model: Model, q: Array, rows: slice = slice(None)) -> Array:
    """A square block of M. Column i is the torque for a unit acceleration of joint i, so the rest is never formed."""
    return _inertial(model, q[..., None, :], np.eye(model.nv)[rows])[..., rows]


def can_fall(model: Model, pose: Array) -> bool:
    """Not if some motion of the joints moves no mass, or less than none."""
    M = mass_block(model, pose)
    size = np.sqrt(np.abs(M.diagonal()))
    return bool(size.min() > 1e-8 and np.linalg.eigvalsh(M / np.outer(size, size)).min() > 1e-10)


def with_stops(robot: Robot, pose: Array) -> Model:
    """A URDF gives no stiffness, so each stop is sized to the inertia that its joint has when the others are free."""
    model = robot.model
    bodies = {body.joint_name: i for i, body in enumerate(model.bodies)}
    inertias = 1 / np.linalg.inv(mass_block(model, pose)).diagonal()
    stops: list[Element] = []
    for part, inertia in zip(freedoms(robot), inertias.tolist(), strict=True):
        lower, upper, _ = map(float, part.limits)
        if np.isfinite([lower, upper]).any():
            give = float(np.clip(np.ptp(part.travel) / 20, 1e-3, 0.02 if part.slides else 0.1))
            stop = EndStop(bodies[part.name], lower, upper, k=inertia * STOP_RATE**2 / give, n=2)
            stops += [stop, ImpactLoss(stop, c=2 / (give * STOP_RATE))]
    return replace(model, elements=(*model.elements, *stops))


def let_go(model: Model, pose: Array, duration: float, samples: int) -> Motion:
    """Motors off, from rest."""
    system = Driven(model, None)
    t = sample_times(duration, (samples - 1) / duration)
    x = integrate(system, system.layout.start(q=pose), t, stiff=True, tolerance=5e-9).x
    return motion_of(system, t, x)


def _terms(model: Model, q: Expr, v: Expr) -> dict[str, Expr]:
    def against(*kinds: type) -> Expr:
        return -sum((e.force(model, q, v) for e in model.elements if isinstance(e, kinds)), ca.SX(model.nv, 1))

    losses = {"damping": against(Damper), "friction": against(Friction), "stop": against(EndStop, ImpactLoss)}
    return {"velocity": velocity_torque(model, q, v), "gravity": gravity_torque(model, q), **losses}


def loads(model: Model, motion: Motion) -> dict[str, Array]:
    """Each of `TERMS` and the end stops' part, as torques that the motors must supply. They add up to τ."""
    return {"inertial": _inertial(model, motion.q, motion.qdd), **numeric(_terms, model)(motion.q, motion.qd)}


def shares(terms: dict[str, Array]) -> Array:
    """(joints, `TERMS`): each term's peak as a percentage of the joint's peaks added up. Rounding noise counts as 0."""
    peaks = np.array([np.abs(terms[name]).max(axis=0) for name in TERMS]).T
    peaks[peaks < 1e-12 * max(peaks.max(), 1)] = 0
    return 100 * peaks / peaks.sum(axis=1, keepdims=True).clip(1e-300)


def scaled_terms(terms: dict[str, Array], factors: Array) -> dict[str, Array]:
    """The terms and their total on the same path run each of `factors` times faster. Dry friction keeps its level."""
    powers = {"inertial": 2, "velocity": 2, "gravity": 0, "damping": 1, "friction": 0}
    scaled = {name: np.multiply.outer(factors**power, terms[name]) for name, power in powers.items()}
    return scaled | {"total": np.sum(list(scaled.values()), axis=0)}
