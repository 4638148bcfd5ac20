"""From the controls' values to an arm, what drives it, and the motion that results."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dynamics.analysis.task_space import Pose, Pushed, pose_of
from dynamics.control.contact import Admittance, MomentumObserver, Sensor, ShapedImpedance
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
from dynamics.simulation import ConstantTorque, Drive, Motion, Path, follow
from dynamics.systems.arm import check_inertia, two_link_arm, with_friction, with_gearboxes, with_payload
from dynamics.tracing import Array, as_array, length, numeric, steady, where
from pages.kit.branching import picked
from pages.kit.controls import Values
from pages.kit.panels import wrapped
from pages.lessons.two_link_arm.controls import LAWS, SENSOR_LAWS, TIP_LAWS, law_of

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


def gravity_of(v: Values) -> float:
    return where(v.plane == "vertical", v.g, 0.0)


def payload_of(v: Values) -> float:
    """All that the arm carries, whether its controller knows or not."""
    return v.payload + v.extra_payload if law_of(v) in LAWS else v.payload


def tip_of(v: Values) -> Array:
    return as_array([v.l2, 0.0, 0.0])


def force_of(v: Values) -> tuple[float, float]:
    angle = np.radians(v.force_angle)
    return v.force * np.cos(angle), v.force * np.sin(angle)


def centres_of(v: Values) -> tuple[float, float]:
    """From each joint to its link's centre of mass, in metres."""
    return v.l1 * v.com1 / 100, v.l2 * v.com2 / 100


def _arm_carrying(v: Values, payload: float) -> Model:
    lc1, lc2 = centres_of(v)
    arm = two_link_arm(v.m1, v.m2, v.l1, v.l2, lc1, lc2, v.I1, v.I2, gravity_of(v))
    arm = with_payload(arm, payload, v.l2)
    arm = with_gearboxes(arm, v.gear, where(v.geared, v.rotor * G_CM2, 0.0))
    return with_friction(arm, v.viscous, v.dry)


def arm_of(v: Values) -> Model:
    return _arm_carrying(v, payload_of(v))


def known_arm(v: Values) -> Model:
    """The controller's model, which lacks the unknown load."""
    return _arm_carrying(v, v.payload)


def circle_of(v: Values) -> TipCircle:
    """The sliders are shares of the ring that the tip can reach, so the circle fits whatever the links' lengths."""
    inner = abs(v.l1 - v.l2)
    width = 2 * np.minimum(v.l1, v.l2)
    share = v.circle_distance / 100
    radius = width * np.minimum(share, 1 - share) * v.circle_size / 100
    return TipCircle(v.l1, v.l2, inner + width * share, np.radians(v.circle_angle), radius, v.lap_speed)


def goal_of(v: Values) -> tuple[float, float]:
    """In degrees. The shoulder takes the short way: 179° to −179° ends at 181°. The elbow cannot fold past 180°."""
    return v.q1 + wrapped(v.q1_goal - v.q1), v.q2_goal


def _longest_travel(v: Values) -> float:
    shoulder, elbow = goal_of(v)
    return np.radians(np.maximum(abs(shoulder - v.q1), abs(elbow - v.q2)))


def move_time(v: Values) -> float:
    return np.maximum(picked(v.profile, PEAK_SPEEDS) * _longest_travel(v) / v.speed, SHORTEST_MOVE)


def peak_speed(v: Values) -> float:
    """The speed asked for, unless the move is too short to reach it."""
    return picked(v.profile, PEAK_SPEEDS) * _longest_travel(v) / move_time(v)


class Plan(NamedTuple):
    path: Path
    duration: float
    breaks: tuple[float, ...] = ()  # the times at which the path's formula changes


def _reach(v: Values) -> Plan:
    width = 2 * np.minimum(v.l1, v.l2)
    elbow = picked(v.branch, {"down": 1.0, "up": -1.0})
    line = TipLine(v.l1, v.l2, abs(v.l1 - v.l2) + REACH_FROM * width, np.radians(v.bearing), v.tip_speed, elbow)
    return Plan(line, (v.extension / 100 - REACH_FROM) * width / v.tip_speed)


def stepped_joint(v: Values) -> int:
    return 0 if v.joint == "shoulder" else 1


def plan_of(v: Values) -> Plan:
    start = (np.radians(v.q1), np.radians(v.q2))
    if v.motion == "reach":
        return _reach(v)
    if v.motion == "step":
        goal = as_array(start) + np.radians(v.step_size) * np.eye(2)[stepped_joint(v)]
        return Plan(SteadyRates(tuple(goal), (0.0, 0.0)), STEP_RUN)
    if v.motion == "circle":
        return Plan(circle_of(v), 4 * np.pi / v.lap_speed)
    if v.motion == "state":
        return Plan(Instant(start, (v.qd1, v.qd2), (v.qdd1, v.qdd2)), STILL_RUN)
    if v.motion == "move":
        goal = np.radians(as_array(goal_of(v)))
        T = move_time(v)
        times = (0.0, T, T + PAUSE, 2 * T + PAUSE)
        legs = waypoints([start, tuple(goal), tuple(goal), start], times)
        path = Profiled(legs.start, legs.moves, tuple(where(v.profile == name, 1.0, 0.0) for name in PEAK_SPEEDS))
        thirds = [begins + share * T for begins in (times[0], times[2]) for share in (1 / 3, 2 / 3)]
        return Plan(path, times[-1] + PAUSE, (*times[1:], *thirds))
    return Plan(SteadyRates(start, (0.0, 0.0)), STILL_RUN)


def joint_inertias(known: Model) -> Array:
    """What independent joint gains are multiplied by, to compare with computed torque's: M's diagonal at q₂ = 90°."""
    return numeric(crba, known)([0, np.pi / 2]).diagonal()


def servo_of(v: Values, goal: Array) -> JointServo:
    gains = ((v.kp1, v.kp2), (v.kd1, v.kd2), (v.ki1, v.ki2))
    limits = (v.servo_limit, v.servo_limit)
    return JointServo(tuple(goal), *gains, limits, where(v.anti_windup, 1.0, 0.0), v.delay / 1000, Belief(known_arm(v)))


def pushing(v: Values, motors: Drive, window: tuple[float, float]) -> Pushed:
    return Pushed(motors, arm_of(v), tip_of(v), force_of(v), *window)


def controller_of(v: Values, path: Path, sensor: Sensor | None = None) -> Drive:
    if v.motion == "step":
        return servo_of(v, sample(path, [0.0])[0][0])
    known = known_arm(v)
    switches = (v.use_inertia, v.use_velocity, v.use_gravity, v.use_friction)
    belief = Belief(known, *[where(on, 1.0, 0.0) for on in switches])
    if v.control in SENSOR_LAWS:
        law = Admittance if v.control == "admittance" else ShapedImpedance
        untouched = pushing(v, _OFF, (-1.0, -1.0))
        return law(path, belief, tip_of(v), v.apparent_mass, v.damping, v.stiffness, sensor or untouched)
    if v.control in TIP_LAWS:
        spring = Impedance(path, belief, 1, tip_of(v), v.stiffness, v.damping)
        return observer_of(v, Limited(spring, (v.limit1, v.limit2))) if v.control == "observer" else spring
    if v.control == "computed":
        return ComputedTorque(PID(path, v.kp, v.kd), replace(belief, inertial=1.0), anticipation=belief.inertial)
    inertias = joint_inertias(known)
    pd = PID(path, tuple(v.kp * inertias), tuple(v.kd * inertias))
    if v.control == "pid":
        return replace(pd, ki=tuple(v.ki * inertias))
    if v.control == "pd_gravity":
        return GravityCompensation(pd, belief)
    if v.control == "feedforward":
        return Feedforward(pd, belief)
    return pd


def observer_of(v: Values, watched: Drive = _OFF) -> MomentumObserver:
    return MomentumObserver(watched, known_arm(v), tip_of(v), v.observer_gain)


def estimated_force(v: Values, motion: Motion) -> Array:
    assert motion.z is not None
    return numeric(MomentumObserver.force, observer_of(v))(motion.q, motion.qd, motion.z[:, :2])


def first_state(v: Values, law: str, q: Array, qd: Array) -> Array:
    """Of a controller that takes over an arm in this state."""
    if law == "observer":
        return numeric(MomentumObserver.momentum, observer_of(v))(q, qd)
    return resting_at(q) if law == "servo" else np.zeros(STATE_SIZES.get(law, 0))


def loop_growth(v: Values, q: Array) -> float:
    """How fast a small error grows while the controller holds q, without dry friction or torque limits."""
    smooth = Values(v, dry=0.0, limit1=1e9, limit2=1e9)
    controller = controller_of(smooth, SteadyRates(tuple(q), (0.0, 0.0)))
    return growth_rate(arm_of(smooth), controller, q, list(first_state(smooth, law_of(v), q, np.zeros(2))))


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


def _follow_exactly(v: Values, arm: Model, plan: Plan) -> tuple[Motion, Array]:
    """Inverse dynamics: the motion, and the force on the tip at each sample."""
    force = force_of(v)
    push = PointForce(1, tip_of(v), as_array([*force, 0.0]))
    loaded = replace(arm, elements=(*arm.elements, push))
    motion = follow(loaded, plan.path, plan.duration, breaks=plan.breaks, rate=INTERVALS / plan.duration)
    return motion, steady(force, motion.t)


def _simulate(v: Values, arm: Model, plan: Plan) -> tuple[Motion, Array]:
    """Forward dynamics: the motion, and the force on the tip at each sample."""
    law = law_of(v)
    motors: Drive
    window = (
        (PUSH[0] * plan.duration, PUSH[1] * plan.duration) if law in (*LAWS, "servo") else (-1.0, 2 * plan.duration)
    )
    (q,), (qd,), _ = sample(plan.path, [0.0])
    if law == "servo":
        motors = controller_of(v, plan.path)
        q = np.radians(as_array([v.q1, v.q2]))
    elif law in LAWS:
        motors = Limited(controller_of(v, plan.path, pushing(v, _OFF, window)), (v.limit1, v.limit2))
    else:
        motors = ConstantTorque((v.tau1, v.tau2)) if law == "manual" else _OFF
    drive = pushing(v, motors, window)
    start = [*q, *qd, *first_state(v, law, q, qd)]
    t = sample_times(plan.duration, INTERVALS / plan.duration)
    motion = simulate_until_runaway(arm, drive, start, t, TOP_SPEED, [*plan.breaks, *window])
    return motion, numeric(Pushed.push, drive)(motion.t[:, None])


def trial_of(v: Values) -> Trial:
    arm = arm_of(v)
    check_inertia(arm)
    plan = plan_of(v)
    exact = law_of(v) == "ideal"
    motion, force = _follow_exactly(v, arm, plan) if exact else _simulate(v, arm, plan)
    pose = pose_of(arm, tip_of(v), motion.q)
    terms = numeric(torque_terms, arm)(motion.q, motion.qd, motion.qdd)
    terms["external"] = -np.einsum("nij,ni->nj", pose.J, force)
    terms["total"] = terms["total"] + terms["external"]
    q_desired = motion.q if exact else sample(plan.path, motion.t)[0]
    desired = pose if exact else pose_of(arm, tip_of(v), q_desired)
    return Trial(arm, motion, terms, force, pose, q_desired, desired, ran_away=length(motion.t) <= INTERVALS)
