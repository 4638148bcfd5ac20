"""The system: a double pendulum, and a twin that starts right beside it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dynamics.analysis import chaos, oscillation
from dynamics.hands_on.hand import Grip, HandForce
from dynamics.hands_on.stepping import carried_on, energies, hands_of, with_hands, within_a_turn
from dynamics.model import GRAVITY, Model
from dynamics.simulation import Driven, Motion, simulate
from dynamics.systems.double_pendulum import ABSOLUTE, two_links
from dynamics.tracing import Array, as_array, where
from pages.kit.for_scenes.hanging import check_length, grip_rate
from pages.kit.mechanism import JointState, Mechanism, Samples
from pages.kit.simulation import STEP, row
from pages.lessons.double_pendulum.controls import Params

SAMPLE_RATE = 40.0
ROUNDING = 1e-14


def model_of(p: Params, angles: str = "absolute") -> Model:
    return two_links(p.m1, p.m2, p.L1, p.L2, p.g, angles, p.b, p.body == "rod")


def start_of(p: Params) -> tuple[Array, Array]:
    """Absolute angles and speeds."""
    return np.radians(as_array([p.theta1, p.theta2])), as_array([p.omega1, p.omega2])


def release(p: Params, duration: float) -> Motion:
    """Always in absolute angles: chaos would blow the rounding errors of other coordinates up into another motion."""
    pace = np.sqrt(p.g / (GRAVITY * np.minimum(p.L1, p.L2)))  # short links swing faster
    needs = [SAMPLE_RATE * np.clip(pace, 1, 2), SAMPLE_RATE * pace / 2, 4 * abs(p.omega1), 4 * abs(p.omega2)]
    rate = 10 * np.rint(as_array(needs).max() / 10)
    check_length(duration, rate)
    return simulate(model_of(p), *start_of(p), duration, rate=rate)


def _in_degrees(gap: Array) -> Array:
    """And above zero, for a log axis."""
    return np.maximum(np.degrees(gap), ROUNDING)


@dataclass(kw_only=True)
class TwinState(JointState):
    twin_q: Array
    twin_qd: Array
    upper_peak: float  # the upper link's largest angle since it was let go


class Twins(NamedTuple):
    motion: Motion  # in absolute angles
    shown: Samples  # in the chosen ones
    twin_q: Array
    gap: Array  # degrees
    slow_share: Array | None = None  # in Hands on: the slow mode's part of the energy,
    swing: float = 0.0  # and the upper link's amplitude in degrees


class DoublePendulum(Mechanism[Params, TwinState]):
    """In Hands on, the twin sets out anew each time that the visitor has done something."""

    handles = ("upper", "lower")

    def model(self) -> Model:
        return model_of(self.p)

    def zero_level(self) -> float:
        return energies(self.model(), np.zeros(2), np.zeros(2))[1]

    def _grip_rate(self) -> float:
        return grip_rate(np.sqrt(self.p.g / np.minimum(self.p.L1, self.p.L2)))

    def hands(self, state: TwinState) -> list[HandForce]:
        p, hand = self.p, self.hand
        return [
            Grip(0, as_array([0, -p.L1, 0]), hand.within(1.3 * p.L1), hand.holds("upper"), self._grip_rate()),
            Grip(1, as_array([0, -p.L2, 0]), hand.within(1.05 * (p.L1 + p.L2)), hand.holds("lower"), self._grip_rate()),
        ]

    def _nudged(self, q: Array) -> Array:
        return q + as_array([np.radians(self.p.offset), 0])

    def start(self) -> TwinState:
        self._grip_rate()  # refuses a pendulum that no hand could follow
        q, qd = start_of(self.p)
        q = within_a_turn(q)
        return TwinState(q=q, qd=qd, twin_q=self._nudged(q), twin_qd=qd, upper_peak=abs(q[0]))

    def advance(self, state: TwinState) -> TwinState:
        after = super().advance(state)
        twin = carried_on(Driven(self.model(), None), {"q": state.twin_q, "v": state.twin_qd}, STEP)
        q = within_a_turn(after.q)
        return replace(
            after,
            q=q,
            twin_q=where(state.idle > 0, within_a_turn(twin["q"]), self._nudged(q)),
            twin_qd=where(state.idle > 0, twin["v"], after.qd),
            upper_peak=np.maximum(where(state.free > 0, state.upper_peak, 0.0), abs(q[0])),
        )

    def _in_chosen_angles(self, samples: Samples) -> Samples:
        if self.p.angles == "absolute":
            return samples
        relative = {name: getattr(samples.motion, name) @ ABSOLUTE.A.T for name in ("q", "qd", "qdd")}
        model = with_hands(model_of(self.p, "relative"), *hands_of(samples.model))
        return Samples(model, replace(samples.motion, **relative))

    def clip(self) -> Twins:
        p = self.p
        samples = self.samples(release(p, p.duration))
        twin_q, gap = chaos.twin(self.model(), samples.motion, np.radians(p.offset), np.sqrt(p.L1 / p.g))
        return Twins(samples.motion, self._in_chosen_angles(samples), twin_q, _in_degrees(gap))

    def now(self, state: TwinState) -> Twins:
        samples = super().now(state)
        twin_q = row(state.twin_q)
        gap = chaos.distance(samples.motion, twin_q, row(state.twin_qd), np.sqrt(self.p.L1 / self.p.g))
        share = row(oscillation.slow_share(self.model(), state.q, state.qd))
        shown = self._in_chosen_angles(samples)
        return Twins(samples.motion, shown, twin_q, _in_degrees(gap), share, np.degrees(state.upper_peak))
