"""The system: the arm under its controller. In Hands on a hand pulls at its tip, and its goal can be dragged."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dynamics.analysis.task_space import pose_of
from dynamics.control.laws import Limited, OneOf
from dynamics.control.trajectories import Approach, sample
from dynamics.hands_on.hand import HandForce, Pull
from dynamics.hands_on.stepping import HandSensor, after_catch, within_a_turn
from dynamics.model import Model
from dynamics.simulation import Drive
from dynamics.systems.arm import check_inertia
from dynamics.tracing import Array, as_array, numeric, where
from pages.kit import panels
from pages.kit.branching import picked
from pages.kit.for_scenes.arm import reach_for
from pages.kit.mechanism import JointState, Mechanism
from pages.kit.simulation import STEP, Button, row
from pages.lessons.two_link_arm.controls import LIVE_LAWS, Params
from pages.lessons.two_link_arm.model import (
    STATE_SIZES,
    Trial,
    arm_of,
    controller_of,
    first_state,
    limits_of,
    servo_of,
    tip_of,
    trial_of,
)

DROPPED = 1.0  # kg
DROP_SPEED = 2.0  # m/s
FLAG = np.array([0.12, 0.17])  # from the goal to its handle, in reaches: the tip has a handle of its own
_STATES = max(STATE_SIZES.values())
_FOLLOWING = 7.0  # 1/s, at which the desired configuration approaches the goal


def goal_tip(p: Params) -> Array:
    return pose_of(arm_of(p), tip_of(p), np.radians(as_array([p.q1_goal, p.q2_goal]))).tip


@dataclass(kw_only=True)
class ArmState(JointState):
    q_desired: Array
    qd_desired: Array
    carried: float  # the unknown load, in kg
    law: float = -1.0  # the number of the law whose state z is


class Arm(Mechanism[Params, ArmState]):
    handles = ("tip", "goal")
    buttons = (Button("drop", "L"), Button("unload", "U"), Button("flip", "E"))
    traced_for = ()  # every law is in one variant, so that the plots go on when another takes over

    def model(self) -> Model:
        return arm_of(self.p)

    def hands(self, state: ArmState) -> list[HandForce]:
        p, hand = self.p, self.hand
        mass = p.m1 + p.m2
        return [Pull(1, tip_of(p), hand.within(1.2 * (p.l1 + p.l2)), hand.holds("tip"), 80 * mass, 7 * mass)]

    def _path(self, state: ArmState) -> Approach:
        """The shoulder takes the shorter way round."""
        q, qd = state.q_desired, state.qd_desired
        goal = (q[0] + within_a_turn(np.radians(self.p.q1_goal) - q[0]), np.radians(self.p.q2_goal))
        return Approach(tuple(q.tolist()), tuple(qd.tolist()), goal, _FOLLOWING)

    def _law(self, law: str, state: ArmState) -> Drive:
        path = self._path(state)
        if law == "servo":
            return servo_of(self.p, as_array(path.goal))
        if law == "float":
            return controller_of(self.p.but(control="pd_gravity", kp=0.0, kd=0.0), path)
        return controller_of(self.p.but(control=law), path, HandSensor(self.held(state)))

    def drive(self, state: ArmState) -> Drive:
        laws = tuple(self._law(law, state) for law in LIVE_LAWS)
        weights = tuple(where(self.p.control == law, 1.0, 0.0) for law in LIVE_LAWS)
        sizes = tuple(STATE_SIZES.get(law, 0) for law in LIVE_LAWS)
        return Limited(OneOf(laws, weights, sizes), limits_of(self.p))

    def _taken_over(self, state: ArmState) -> ArmState:
        """A law that has just been chosen starts with a state of its own."""
        number = picked(self.p.control, {law: float(i) for i, law in enumerate((*LIVE_LAWS, "off"))})
        fresh: Any = np.zeros(_STATES)
        for law, size in STATE_SIZES.items():
            own = np.hstack([first_state(self.p, law, state.q, state.qd), np.zeros(_STATES - size)])
            fresh = where(self.p.control == law, own, fresh)
        return replace(state, law=number, z=where(number == state.law, state.z, fresh))

    def start(self) -> ArmState:
        check_inertia(self.model())
        q = np.radians(as_array([self.p.q1, self.p.q2]))
        still = np.zeros(2)
        state = ArmState(
            q=q, qd=still, z=np.zeros(_STATES), q_desired=q, qd_desired=still, carried=self.p.extra_payload
        )
        return self._taken_over(state)

    def jump(self, state: ArmState) -> ArmState:
        """A whole payload that is added at once has been dropped, and the arm catches it."""
        p = self.p
        added = p.extra_payload - state.carried
        caught = where(abs(added - DROPPED) < 1e-9, added, 0.0)
        falling = as_array([0, where(p.plane == "vertical", -DROP_SPEED, 0.0), 0])
        return replace(
            self._taken_over(state),
            q=where(p.control == "servo", state.q, state.q_desired + within_a_turn(state.q - state.q_desired)),
            qd=numeric(after_catch, self.model(), 1, tip_of(p), caught, falling)(state.q, state.qd),
            carried=p.extra_payload,
        )

    def advance(self, state: ArmState) -> ArmState:
        q, qd, _ = sample(self._path(state), [STEP])
        return replace(super().advance(state), q_desired=q[0], qd_desired=qd[0])

    def clip(self) -> Trial:
        return trial_of(self.p)

    def now(self, state: ArmState) -> Trial:
        samples = super().now(state)
        arm, motion, q_desired = self.model(), samples.motion, row(state.q_desired)
        pose, desired = (pose_of(arm, tip_of(self.p), q) for q in (motion.q, q_desired))
        return Trial(arm, motion, samples.terms, samples.hand["force"][:, :2], pose, q_desired, desired, False, samples)

    def poses(self, state: ArmState) -> dict[str, dict[str, float]]:
        p = self.p
        x, y = self.hand.pointer[:2] - (p.l1 + p.l2) * FLAG
        q1, q2 = reach_for(p.l1, p.l2, (x, y), p.q2_goal)
        tip = goal_tip(p)
        mirrored = panels.wrapped(2 * np.degrees(np.arctan2(tip[1], tip[0])) - p.q1_goal)
        return {
            "flip": {"q1_goal": mirrored, "q2_goal": -p.q2_goal},
            "goal": {"q1_goal": q1, "q2_goal": q2},
            "drop": {"extra_payload": p.extra_payload + DROPPED},
            "unload": {"extra_payload": 0.0},
        }
