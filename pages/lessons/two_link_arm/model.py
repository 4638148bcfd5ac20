"""From the controls' values to an arm, what drives it, and the motion that results."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dynamics.analysis.task_space import ArmPose, Pushed, pose_of
from dynamics.control.contact import Admittance, ForceSensor, MomentumObserver, ShapedImpedance
from dynamics.control.laws import PID, Belief, ComputedTorque, Feedforward, GravityCompensation, Impedance, Limited
from dynamics.control.servo import SERVO_STATES, JointServo, resting_at
from dynamics.control.stability import growth_rate, simulate_until_runaway
from dynamics.control.trajectories import (
    PEAK_SPEEDS,
    Instant,
    Profiled,
    SteadyRates,
    TipCircle,
    TipLine,
    sample,
    waypoints,
)
from dynamics.crba import crba
from dynamics.equations import torque_terms
from dynamics.forces import PointForce
from dynamics.integrators import sample_times
from dynamics.model import Model
from dynamics.simulation import ConstantTorque, Drive, Motion, Path, along, follow
from dynamics.systems.arm import check_inertia, two_link_arm, with_friction, with_gearboxes, with_payload
from dynamics.tracing import Array, as_array, length, numeric, steady, where
from pages.kit.branching import picked
from pages.kit.mechanism import Samples
from pages.kit.panels import wrapped
from pages.lessons.two_link_arm.controls import LAWS, SENSOR_LAWS, TIP_LAWS, Params, law_of

INTERVALS = 300
TOP_SPEED = 30.0  # rad/s
PAUSE = 0.6  # s, at each end of a move
SHORTEST_MOVE = 0.1  # s: a shorter one would fall between the samples
STILL_RUN = 5.0  # s
STEP_RUN = 1.5  # s
REACH_FROM = 0.2  # of the way across the ring that the tip can reach
PUSH = (0.2, 0.6)  # the part of a closed-loop run in which the tip force acts
G_CM2 = 1e-7  # kg·m²
STATE_SIZES = {"pid": 2, "admittance": 4, "observer": 2, "servo": SERVO_STATES}
_OFF = ConstantTorque((0.0, 0.0))


def gravity_of(p: Params) -> float:
    return where(p.plane == "vertical", p.g, 0.0)


def payload_of(p: Params) -> float:
    """All that the arm carries, whether its controller knows or not."""
    return p.payload + p.extra_payload


def tip_of(p: Params) -> Array:
    return as_array([p.l2, 0.0, 0.0])


def force_of(p: Params) -> tuple[float, float]:
    angle = np.radians(p.force_angle)
    return p.force * np.cos(angle), p.force * np.sin(angle)


def centres_of(p: Params) -> tuple[float, float]:
    """From each joint to its link's centre of mass, in metres."""
    return p.l1 * p.com1 / 100, p.l2 * p.com2 / 100


def _arm_carrying(p: Params, payload: float) -> Model:
    lc1, lc2 = centres_of(p)
    arm = two_link_arm(p.m1, p.m2, p.l1, p.l2, lc1, lc2, p.I1, p.I2, gravity_of(p))
    arm = with_payload(arm, payload, p.l2)
    arm = with_gearboxes(arm, p.gear, where(p.geared, p.rotor * G_CM2, 0.0))
    return with_friction(arm, p.viscous, p.dry)


def arm_of(p: Params) -> Model:
    return _arm_carrying(p, payload_of(p))


def known_arm(p: Params) -> Model:
    """The controller's model, which lacks the unknown load."""
    return _arm_carrying(p, p.payload)


def circle_of(p: Params) -> TipCircle:
    """The sliders are shares of the ring that the tip can reach, so the circle fits whatever the links' lengths."""
    inner = abs(p.l1 - p.l2)
    width = 2 * np.minimum(p.l1, p.l2)
    share = p.circle_distance / 100
    radius = width * np.minimum(share, 1 - share) * p.circle_size / 100
    return TipCircle(p.l1, p.l2, inner + width * share, np.radians(p.circle_angle), radius, p.lap_speed)


def goal_of(p: Params) -> tuple[float, float]:
    """In degrees. The shoulder takes the short way: 179° to −179° ends at 181°. The elbow cannot fold past 180°."""
    return p.q1 + wrapped(p.q1_goal - p.q1), p.q2_goal


def _longest_travel(p: Params) -> float:
    shoulder, elbow = goal_of(p)
    return np.radians(np.maximum(abs(shoulder - p.q1), abs(elbow - p.q2)))


def move_time(p: Params) -> float:
    return np.maximum(picked(p.profile, PEAK_SPEEDS) * _longest_travel(p) / p.speed, SHORTEST_MOVE)


def peak_speed(p: Params) -> float:
    """The speed asked for, unless the move is too short to reach it."""
    return picked(p.profile, PEAK_SPEEDS) * _longest_travel(p) / move_time(p)


class Plan(NamedTuple):
    path: Path
    duration: float
    breaks: tuple[float, ...] = ()  # the times at which the path's formula changes


def _reach(p: Params) -> Plan:
    width = 2 * np.minimum(p.l1, p.l2)
    elbow = picked(p.branch, {"down": 1.0, "up": -1.0})
    line = TipLine(p.l1, p.l2, abs(p.l1 - p.l2) + REACH_FROM * width, np.radians(p.bearing), p.tip_speed, elbow)
    return Plan(line, (p.extension / 100 - REACH_FROM) * width / p.tip_speed)


def stepped_joint(p: Params) -> int:
    return 0 if p.joint == "shoulder" else 1


def plan_of(p: Params) -> Plan:
    start = (np.radians(p.q1), np.radians(p.q2))
    if p.motion == "reach":
        return _reach(p)
    if p.motion == "step":
        goal = as_array(start) + np.radians(p.step_size) * np.eye(2)[stepped_joint(p)]
        return Plan(SteadyRates(tuple(goal), (0.0, 0.0)), STEP_RUN)
    if p.motion == "circle":
        return Plan(circle_of(p), 4 * np.pi / p.lap_speed)
    if p.motion == "state":
        return Plan(Instant(start, (p.qd1, p.qd2), (p.qdd1, p.qdd2)), STILL_RUN)
    if p.motion == "move":
        goal = np.radians(as_array(goal_of(p)))
        T = move_time(p)
        times = (0.0, T, T + PAUSE, 2 * T + PAUSE)
        legs = waypoints([start, tuple(goal), tuple(goal), start], times)
        path = Profiled(legs.start, legs.moves, tuple(where(p.profile == name, 1.0, 0.0) for name in PEAK_SPEEDS))
        thirds = [begins + share * T for begins in (times[0], times[2]) for share in (1 / 3, 2 / 3)]
        return Plan(path, times[-1] + PAUSE, (*times[1:], *thirds))
    return Plan(SteadyRates(start, (0.0, 0.0)), STILL_RUN)


def joint_inertias(known: Model) -> Array:
    """What independent joint gains are multiplied by, to compare with computed torque's: M's diagonal at q₂ = 90°."""
    return numeric(crba, known)([0, np.pi / 2]).diagonal()


def servo_of(p: Params, goal: Array) -> JointServo:
    gains = ((p.kp1, p.kp2), (p.kd1, p.kd2), (p.ki1, p.ki2))
    limits = (p.servo_limit, p.servo_limit)
    return JointServo(tuple(goal), *gains, limits, where(p.anti_windup, 1.0, 0.0), p.delay / 1000, Belief(known_arm(p)))


def limits_of(p: Params) -> tuple[float, float]:
    """Of the two motors' torques."""
    servo = law_of(p) == "servo"
    return where(servo, p.servo_limit, p.limit1), where(servo, p.servo_limit, p.limit2)


def pushing(p: Params, motors: Drive, window: tuple[float, float]) -> Pushed:
    return Pushed(motors, arm_of(p), tip_of(p), force_of(p), *window)


def controller_of(p: Params, path: Path, sensor: ForceSensor | None = None) -> Drive:
    if p.motion == "step":
        return servo_of(p, sample(path, [0.0])[0][0])
    known = known_arm(p)
    switches = (p.use_inertia, p.use_velocity, p.use_gravity, p.use_friction)
    belief = Belief(known, *[where(on, 1.0, 0.0) for on in switches])
    if p.control in SENSOR_LAWS:
        law = Admittance if p.control == "admittance" else ShapedImpedance
        untouched = pushing(p, _OFF, (-1.0, -1.0))
        return law(path, belief, tip_of(p), p.apparent_mass, p.damping, p.stiffness, sensor or untouched)
    if p.control in TIP_LAWS:
        spring = Impedance(path, belief, 1, tip_of(p), p.stiffness, p.damping)
        return observer_of(p, Limited(spring, limits_of(p))) if p.control == "observer" else spring
    if p.control == "computed":
        return ComputedTorque(PID(path, p.kp, p.kd), replace(belief, inertial=1.0), anticipation=belief.inertial)
    inertias = joint_inertias(known)
    pd = PID(path, tuple(p.kp * inertias), tuple(p.kd * inertias))
    if p.control == "pid":
        return replace(pd, ki=tuple(p.ki * inertias))
    if p.control == "pd_gravity":
        return GravityCompensation(pd, belief)
    if p.control == "feedforward":
        return Feedforward(pd, belief)
    return pd


def observer_of(p: Params, watched: Drive = _OFF) -> MomentumObserver:
    return MomentumObserver(watched, known_arm(p), tip_of(p), p.observer_gain)


def estimated_force(p: Params, motion: Motion) -> Array:
    assert motion.z is not None
    return numeric(MomentumObserver.force, observer_of(p))(motion.q, motion.qd, motion.z[:, :2])


def first_state(p: Params, law: str, q: Array, qd: Array) -> Array:
    """Of a controller that takes over an arm in this state."""
    if law == "observer":
        return numeric(MomentumObserver.momentum, observer_of(p))(q, qd)
    return resting_at(q) if law == "servo" else np.zeros(STATE_SIZES.get(law, 0))


def loop_growth(p: Params, q: Array) -> float:
    """How fast a small error grows while the controller holds q, without dry friction or torque limits."""
    smooth = p.but(dry=0.0, limit1=1e9, limit2=1e9)
    controller = controller_of(smooth, SteadyRates(tuple(q), (0.0, 0.0)))
    return growth_rate(arm_of(smooth), controller, q, list(first_state(smooth, law_of(p), q, np.zeros(2))))


@dataclass(frozen=True, eq=False)
class Trial:
    """One run of the arm. `terms["total"]` is what the motors give."""

    arm: Model
    motion: Motion
    terms: dict[str, Array]
    force: Array
    pose: ArmPose
    q_desired: Array
    desired: ArmPose
    ran_away: bool
    held: Samples | None = None  # in Hands on: the same, with the hand

    @property
    def tip_error(self) -> Array:
        """In millimetres."""
        return 1000 * np.linalg.norm(self.pose.tip - self.desired.tip, axis=1)


def _follow_exactly(p: Params, arm: Model, plan: Plan) -> tuple[Motion, Array]:
    """Inverse dynamics: the motion, and the force on the tip at each sample."""
    force = force_of(p)
    push = PointForce(1, tip_of(p), as_array([*force, 0.0]))
    loaded = replace(arm, elements=(*arm.elements, push))
    motion = follow(loaded, plan.path, plan.duration, breaks=plan.breaks, rate=INTERVALS / plan.duration)
    return motion, steady(force, motion.t)


def _simulate(p: Params, arm: Model, plan: Plan) -> tuple[Motion, Array]:
    """Forward dynamics: the motion, and the force on the tip at each sample."""
    law = law_of(p)
    motors: Drive
    window = (
        (PUSH[0] * plan.duration, PUSH[1] * plan.duration) if law in (*LAWS, "servo") else (-1.0, 2 * plan.duration)
    )
    (q,), (qd,), _ = sample(plan.path, [0.0])
    if law == "servo":
        motors = controller_of(p, plan.path)
        q = np.radians(as_array([p.q1, p.q2]))
    elif law in LAWS:
        motors = Limited(controller_of(p, plan.path, pushing(p, _OFF, window)), limits_of(p))
    else:
        motors = ConstantTorque((p.tau1, p.tau2)) if law == "manual" else _OFF
    drive = pushing(p, motors, window)
    start = [*q, *qd, *first_state(p, law, q, qd)]
    t = sample_times(plan.duration, INTERVALS / plan.duration)
    motion = simulate_until_runaway(arm, drive, start, t, TOP_SPEED, [*plan.breaks, *window])
    return motion, numeric(Pushed.push, drive)(motion.t[:, None])


def trial_of(p: Params) -> Trial:
    arm = arm_of(p)
    check_inertia(arm)
    plan = plan_of(p)
    exact = law_of(p) == "ideal"
    motion, force = _follow_exactly(p, arm, plan) if exact else _simulate(p, arm, plan)
    pose = pose_of(arm, tip_of(p), motion.q)
    states = (motion.q, motion.qd, motion.qdd)
    terms = numeric(torque_terms, arm)(*states) if exact else along(torque_terms, arm, motion, *states)
    terms["external"] = -np.einsum("nij,ni->nj", pose.J, force)
    terms["total"] = terms["total"] + terms["external"]
    q_desired = motion.q if exact else sample(plan.path, motion.t)[0]
    desired = pose if exact else pose_of(arm, tip_of(p), q_desired)
    return Trial(arm, motion, terms, force, pose, q_desired, desired, ran_away=length(motion.t) <= INTERVALS)
