"""The system: any described mechanism. It is free, or its motors bring it back to its start, or they balance it."""

from dataclasses import dataclass, replace

import numpy as np

from dynamics.control.laws import PID, Belief, ComputedTorque, OneOf
from dynamics.control.trajectories import SteadyRates
from dynamics.errors import require
from dynamics.forces import without_dry_friction
from dynamics.hands_on.hand import Grip, HandForce
from dynamics.hands_on.stepping import carried_on, within_a_turn
from dynamics.linear.listing import survey
from dynamics.model import Model
from dynamics.simulation import Drive, accounts, singular_at
from dynamics.tracing import Array, as_array, where
from pages.kit.mechanism import FASTEST, JointState, Mechanism, check_speed
from pages.kit.simulation import STEP, Button
from pages.lessons.mechanism import resting
from pages.lessons.mechanism.controls import Params, angles_of, most_equilibria, rows_of, task_of
from pages.lessons.mechanism.model import (
    HANDLES,
    each_joint,
    guided,
    handles_of,
    is_jammed,
    is_sprung,
    model_of,
    pace_of,
    possible,
    released,
    size_of,
    start_of,
    top_speed,
)
from pages.lessons.mechanism.samples import TimedSamples

_GRIP = 20.0  # 1/s
_KP, _KD = 36.0, 12.0  # 1/s² and 1/s: critically damped


@dataclass(kw_only=True)
class SizedState(JointState):
    size: float  # m: about how far the mechanism reaches
    fastest: float  # rad/s, at which Hands on stops
    works: Array  # of each of the model's accounts
    design: Array  # the regulator's, if there is one


def can_return(model: Model) -> bool:
    """The motors' own model has no loops and no clock, so it would be wrong about these."""
    return not (model.loops or model.prescribed or any(each.kind == "external" for each in model.elements))


class DescribedMechanism(Mechanism[Params, SizedState]):
    handles = HANDLES
    buttons = (Button("push", "p", when={"controller": ("lqr",)}),)

    def model(self) -> Model:
        return model_of(self.p)

    def hands(self, state: SizedState) -> list[HandForce]:
        target = self.hand.within(4 * state.size)
        points = handles_of(self.p, self.model())
        return [Grip(body, point, target, self.hand.holds(name), _GRIP) for name, (body, point) in points.items()]

    def _home(self, model: Model, q: Array) -> Array:
        """The start, by the shortest way. Only a joint with a spring, or in a gear train, has to unwind its turns."""
        joints = zip(rows_of(self.p), angles_of(self.p), strict=True)
        free = [turns and not is_sprung(model, row - 1) and not model.placed for row, turns in joints]
        start = start_of(self.p)
        return as_array(np.where(free, q - within_a_turn(q - start), start))

    def _design(self, state: SizedState) -> resting.Design | None:
        return resting.unpacked(self.model(), state.design) if task_of(self.p) == "lqr" else None

    def drive(self, state: SizedState) -> Drive | None:
        model = self.model()
        if design := self._design(state):
            return design.regulator(self.p, model)
        if not can_return(model):
            return None
        home = SteadyRates(tuple(self._home(model, state.q).tolist()), (0.0,) * model.nv)
        law = ComputedTorque(PID(home, _KP, _KD), Belief(model))
        return OneOf((law,), (where(self.p.motors, 1.0, 0.0),))

    def start(self) -> SizedState:
        p, model = self.p, self.model()
        q, qd = possible(model, start_of(p), each_joint(p, "qd{}"))
        return SizedState(
            q=q,
            qd=qd,
            size=size_of(p, model),
            fastest=top_speed(pace_of(model, q, qd), FASTEST),
            works=np.zeros(len(accounts(model))),
            design=resting.design(p, model, q).packed() if task_of(p) == "lqr" else np.zeros(0),
        )

    def jump(self, state: SizedState) -> SizedState:
        """A push is a jump in velocity, the way that it would fall. A changed length leaves a loop to close."""
        q, qd, model = state.q, state.qd, self.model()
        if design := self._design(state):
            qd = qd + where(self.hand.pressed == "push", self.p["lqr-push"], 0.0) * design.falling
        if model.loops:
            q, qd = model.loops.assembled(model.after(state.t), q, qd)
        return replace(state, q=q, qd=qd)

    def advance(self, state: SizedState) -> SizedState:
        parts = carried_on(*self._handled(state), STEP)
        require(np.logical_not(is_jammed(self.model().after(state.t + STEP), parts["q"])), singular_at(state.t))
        qd = parts.pop("v")
        check_speed(qd, state.fastest)
        return replace(state, **parts, qd=qd)

    def now(self, state: SizedState) -> TimedSamples:
        return TimedSamples(self.held(state), super().now(state).motion, design=self._design(state))

    def clip(self) -> TimedSamples:
        p, model, task = self.p, self.model(), task_of(self.p)
        if task in ("hold", "move", "state"):
            return TimedSamples(model, guided(p, model))
        start = self.start()
        if task == "modes":
            found = survey(without_dry_friction(model), start.q, most_equilibria(model.nv), p["equilibrium-n"])
            q, qd, frequency = resting.mode_start(p, found)
            return TimedSamples(model, released(p, model, *possible(model, q, qd), frequency=frequency), survey=found)
        design = self._design(start)
        drive = design.regulator(p, model) if design else None
        return TimedSamples(model, released(p, model, start.q, start.qd, drive), design=design)
