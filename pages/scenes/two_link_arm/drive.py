"""From the controls' values to an arm, what drives it, and the motion that results."""

from dataclasses import dataclass, replace

import numpy as np

from dynamics.control import PID, Belief, ComputedTorque, Feedforward, GravityCompensation, Impedance, Limited
from dynamics.crba import crba
from dynamics.equations import torque_terms
from dynamics.forces import PointForce
from dynamics.model import Model
from dynamics.simulation import ConstantTorque, Drive, Motion, Path, follow
from dynamics.stability import growth_rate, simulate_until_runaway
from dynamics.systems.arm import two_link_arm, with_friction, with_gearboxes, with_payload
from dynamics.task_space import Pose, Pushed, pose_of
from dynamics.tracing import Array, numeric
from dynamics.trajectories import QUINTIC_PEAK_SPEED, SteadyRates, TipCircle, sample, waypoints
from pages.kit.controls import Values
from pages.kit.panels import wrapped
from pages.scenes.two_link_arm.controls import LAWS, law_of

GRAVITY = 9.81
INTERVALS = 300
TOP_SPEED = 30.0  # rad/s
PAUSE = 0.6  # s, at each end of a move
SHORTEST_MOVE = 0.25  # s
STILL_RUN = 5.0  # s
PUSH = (0.2, 0.6)  # the part of a closed-loop run in which the tip force acts
G_CM2 = 1e-7  # kg·m²


def gravity_of(v: Values) -> float:
    return GRAVITY if v.plane == "vertical" else 0.0


def payload_of(v: Values) -> float:
    """All that the arm carries, whether its controller knows or not."""
    return v.payload + (v.extra_payload if law_of(v) in LAWS else 0.0)


def tip_of(v: Values) -> Array:
    return np.array([v.l2, 0.0, 0.0])


def force_of(v: Values) -> tuple[float, float]:
    angle = np.radians(v.force_angle)
    return v.force * np.cos(angle), v.force * np.sin(angle)


def arm_of(v: Values, payload: float | None = None) -> Model:
    arm = two_link_arm(v.m1, v.m2, v.l1, v.l2, v.l1 * v.com1 / 100, v.l2 * v.com2 / 100, v.I1, v.I2, gravity_of(v))
    arm = with_payload(arm, payload_of(v) if payload is None else payload, v.l2)
    return with_friction(with_gearboxes(arm, v.gear, v.rotor * G_CM2) if v.geared else arm, v.viscous, v.dry)


def circle_of(v: Values) -> TipCircle:
    """The sliders are shares of the ring that the tip can reach, so the circle fits whatever the links' lengths."""
    inner, width, share = abs(v.l1 - v.l2), 2 * min(v.l1, v.l2), v.circle_distance / 100
    radius = width * min(share, 1 - share) * v.circle_size / 100
    return TipCircle(v.l1, v.l2, inner + width * share, np.radians(v.circle_angle), radius, v.lap_speed)


def _travel(v: Values) -> Array:
    """From the start to the goal, the short way round: 179° to −179° is 2°."""
    return np.radians(wrapped(np.array([v.q1_goal - v.q1, v.q2_goal - v.q2])))


def move_time(v: Values) -> float:
    return max(QUINTIC_PEAK_SPEED * float(np.abs(_travel(v)).max()) / v.speed, SHORTEST_MOVE)


def plan_of(v: Values) -> tuple[Path, float, list[float]]:
    """The path, the length of the run, and the times at which the path's formula changes."""
    if v.motion == "circle":
        return circle_of(v), 4 * np.pi / v.lap_speed, []
    start = np.radians([v.q1, v.q2])
    goal = start + _travel(v)
    if v.motion != "move":
        return SteadyRates(tuple(start), (0.0, 0.0)), STILL_RUN, []
    T = move_time(v)
    times = [0.0, T, T + PAUSE, 2 * T + PAUSE]
    return waypoints([start, goal, goal, start], times), times[-1] + PAUSE, times[1:]


def joint_inertias(known: Model) -> Array:
    """What independent joint gains are multiplied by, to compare with computed torque's: M's diagonal at q₂ = 90°."""
    return numeric(crba, known)([0, np.pi / 2]).diagonal()


def controller_of(v: Values, path: Path) -> Drive:
    known = arm_of(v, v.payload)
    belief = Belief(known, *(float(v[f"use_{term}"]) for term in ("inertia", "velocity", "gravity", "friction")))
    if v.control == "impedance":
        return Impedance(path, belief, 1, tip_of(v), v.stiffness, v.damping)
    if v.control == "computed":
        return ComputedTorque(PID(path, v.kp, v.kd), replace(belief, inertial=1.0), belief.inertial)
    kp, kd, ki = map(tuple, np.outer([v.kp, v.kd, v.ki], joint_inertias(known)))
    if v.control == "pid":
        return PID(path, kp, kd, ki)
    return (Feedforward if v.control == "feedforward" else GravityCompensation)(PID(path, kp, kd), belief)


def _integral(v: Values) -> list[float]:
    return [0.0, 0.0] if law_of(v) == "pid" else []


def loop_growth(v: Values, q: Array) -> float:
    """How fast a small error grows while the controller holds the pose q, without dry friction or torque limits."""
    smooth = Values(v, dry=0.0)
    return growth_rate(arm_of(smooth), controller_of(smooth, SteadyRates(tuple(q), (0.0, 0.0))), q, _integral(v))


@dataclass(frozen=True, eq=False)
class Trial:
    """One run of the arm. `terms["total"]` is what the motors give."""

    arm: Model
    motion: Motion
    terms: dict[str, Array]
    force: Array
    pose: Pose
    q_desired: Array
    desired: Pose
    ran_away: bool

    @property
    def tip_error(self) -> Array:
        """In millimetres."""
        return 1000 * np.linalg.norm(self.pose.tip - self.desired.tip, axis=1)


def push_window(v: Values, duration: float) -> tuple[float, float]:
    return (PUSH[0] * duration, PUSH[1] * duration) if law_of(v) in LAWS else (-1.0, 2 * duration)


def _move(v: Values, arm: Model, path: Path, duration: float, breaks: list[float]) -> tuple[Motion, Array]:
    """The motion, and the force on the tip at each sample."""
    law, force = law_of(v), force_of(v)
    if law == "ideal":
        loaded = replace(arm, elements=(*arm.elements, PointForce(1, tip_of(v), np.array([*force, 0.0]))))
        motion = follow(loaded, path, duration, breaks=breaks, rate=INTERVALS / duration)
        return motion, np.tile(force, (len(motion.t), 1))
    motors: Drive = ConstantTorque((v.tau1, v.tau2) if law == "manual" else (0.0, 0.0))
    if law in LAWS:
        motors = Limited(controller_of(v, path), (v.limit1, v.limit2))
    window = push_window(v, duration)
    drive, (q, qd, _) = Pushed(motors, arm, tip_of(v), force, *window), sample(path, [0.0])
    start, t = np.r_[q[0], qd[0], _integral(v)], np.linspace(0, duration, INTERVALS + 1)
    motion = simulate_until_runaway(arm, drive, start, t, TOP_SPEED, [*breaks, *window])
    return motion, numeric(Pushed.push, drive)(motion.t[:, None])


def trial_of(v: Values) -> Trial:
    arm, (path, duration, breaks) = arm_of(v), plan_of(v)
    motion, force = _move(v, arm, path, duration, breaks)
    pose = pose_of(arm, tip_of(v), motion.q)
    terms = numeric(torque_terms, arm)(motion.q, motion.qd, motion.qdd)
    terms["external"] = -np.einsum("nij,ni->nj", pose.J, force)
    terms["total"] = terms["total"] + terms["external"]
    q_desired = motion.q if law_of(v) == "ideal" else sample(path, motion.t)[0]
    desired = pose if law_of(v) == "ideal" else pose_of(arm, tip_of(v), q_desired)
    return Trial(arm, motion, terms, force, pose, q_desired, desired, len(motion.t) <= INTERVALS)
