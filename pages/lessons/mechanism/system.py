"""The system: any described mechanism. In Hands on it is free, or its motors bring it back to its start."""

from dataclasses import dataclass

import numpy as np

from dynamics.builder.regularity import check_regular
from dynamics.control.laws import PID, Belief, ComputedTorque, OneOf
from dynamics.control.trajectories import SteadyRates
from dynamics.forces import Spring
from dynamics.hands_on.hand import Grip, HandForce
from dynamics.hands_on.stepping import within_a_turn
from dynamics.model import Model
from dynamics.simulation import Drive
from dynamics.tracing import Array, as_array, where
from pages.kit.mechanism import JointState, Mechanism, Samples
from pages.lessons.mechanism.controls import Params, table_of, turning
from pages.lessons.mechanism.model import HANDLES, each_joint, handles_of, model_of, motion_of, start_of
from pages.lessons.mechanism.view import skeleton_of

_GRIP = 20.0  # 1/s
_KP, _KD = 36.0, 12.0  # 1/s² and 1/s: critically damped


@dataclass(kw_only=True)
class SizedState(JointState):
    size: float  # m: about how far the mechanism reaches


class DescribedMechanism(Mechanism[Params, SizedState]):
    handles = HANDLES

    def model(self) -> Model:
        return model_of(self.p)

    def hands(self, state: SizedState) -> list[HandForce]:
        target = self.hand.within(4 * state.size)
        points = handles_of(self.p, self.model())
        return [Grip(body, point, target, self.hand.holds(name), _GRIP) for name, (body, point) in points.items()]

    def _home(self, model: Model, q: Array) -> Array:
        """The start, by the shortest way. Only a joint with a spring has to unwind its whole turns."""
        sprung = {element.body for element in model.elements if isinstance(element, Spring)}
        free = [turns and i not in sprung for i, turns in enumerate(turning(table_of(self.p)))]
        start = start_of(self.p)
        return as_array(np.where(free, q - within_a_turn(q - start), start))

    def drive(self, state: SizedState) -> Drive:
        model = self.model()
        home = SteadyRates(tuple(self._home(model, state.q).tolist()), (0.0,) * model.nv)
        law = ComputedTorque(PID(home, _KP, _KD), Belief(model))
        return OneOf((law,), (where(self.p.motors, 1.0, 0.0),))

    def start(self) -> SizedState:
        model, q = self.model(), start_of(self.p)
        check_regular(model, q)
        return SizedState(q=q, qd=each_joint(self.p, "qd{}"), size=skeleton_of(self.p, model, q[None]).size)

    def clip(self) -> Samples:
        return self.samples(motion_of(self.p, self.model()))
