"""The system: a pendulum that swings freely, or that a weak motor swings up."""

from dataclasses import dataclass, replace

import numpy as np

from dynamics.analysis import oscillation
from dynamics.control.stability import simulate_until_runaway
from dynamics.hands_on.hand import Grip, HandForce
from dynamics.hands_on.stepping import energies, within_a_turn
from dynamics.integrators import sample_times
from dynamics.model import Model
from dynamics.simulation import Drive, Motion
from dynamics.systems.pendulum import tension
from dynamics.tracing import Array, as_array, numeric, where
from pages.kit.for_scenes.hanging import check_length, grip_rate
from pages.kit.mechanism import JointState, Mechanism, Samples
from pages.kit.simulation import NO_HAND, STEP, Hand
from pages.lessons.pendulum.controls import Params
from pages.lessons.pendulum.swing import Swing
from pages.lessons.pendulum.swing_up import motor_of

NEVER = 1e6
_TOP = np.radians(175)


@dataclass(kw_only=True)
class SwingState(JointState):
    since_turn: float = NEVER  # s since the last turning point on the right,
    amplitude: float = 0.0  # and the angle there
    period: float = 0.0  # until one has been measured
    # Since the hand let go:
    overshoot: float = 0.0  # how far it has swung past the bottom
    speed_at_top: float = NEVER
    least_tension: float = 0.0


@dataclass(frozen=True, eq=False)
class Trial:
    """The samples of a clip by the chosen method, or the present one."""

    swing: Swing
    samples: Samples
    accurate: Motion  # the same motion, unless the steps are fixed
    tension: Array
    least_tension: float
    period: float  # above zero if there is one
    waited: float  # s for which it has been left alone

    @property
    def motion(self) -> Motion:
        return self.samples.motion


def _timed(before: SwingState, after: SwingState) -> SwingState:
    """The period is the time between two turning points on the right, with nothing touched since the first."""
    earlier, later = before.qd[0], after.qd[0]
    turns = (earlier > 1e-9) & (later <= 0)
    past = STEP * later / where(turns, later - earlier, 1.0)  # since the turning point
    lap = before.since_turn + STEP - past
    period = where(turns, where(before.idle > lap, lap, 0.0), before.period)
    return replace(
        after,
        since_turn=where(turns, past, before.since_turn + STEP),
        period=where(before.idle > 0, period, 0.0),
        amplitude=where(turns, after.q[0], before.amplitude),
    )


class Pendulum(Mechanism[Params, SwingState]):
    handles = ("bob",)

    def __init__(self, p: Params, hand: Hand = NO_HAND) -> None:
        super().__init__(p, hand)
        self.swing = Swing.of(p)

    def model(self) -> Model:
        return self.swing.model

    def zero_level(self) -> float:
        return energies(self.model(), np.zeros(1), np.zeros(1))[1]

    def hands(self, state: SwingState) -> list[HandForce]:
        bob = as_array([0, -self.p.L, 0])
        return [Grip(0, bob, self.hand.within(1.3 * self.p.L), self.hand.holds("bob"), grip_rate(self.swing.omega))]

    def drive(self, state: SwingState) -> Drive:
        return motor_of(self.swing) if self.p.control == "swing_up" else self.swing.drive

    def start(self) -> SwingState:
        grip_rate(self.swing.omega)  # refuses a pendulum that no hand could follow
        theta, omega = self.swing.start
        return SwingState(q=as_array([theta]), qd=as_array([omega]))

    def advance(self, state: SwingState) -> SwingState:
        after = super().advance(state)
        (theta,) = after.q  # not yet brought within a turn, so a step over the top is not missed
        free = state.free > 0
        overshoot = np.maximum(state.overshoot, -np.sign(after.released[0]) * theta)
        slowest = np.minimum(state.speed_at_top, where(abs(theta) > _TOP, abs(after.qd[0]), NEVER))
        pull = numeric(tension, self.model())(after.q, after.qd, (after.qd - state.qd) / STEP)[0]
        return replace(
            _timed(state, after),
            q=within_a_turn(after.q),
            overshoot=where(free, overshoot, 0.0),
            speed_at_top=where(free, slowest, NEVER),
            least_tension=where(state.idle > 0, np.minimum(state.least_tension, pull), 0.0),
        )

    def _tension(self, samples: Samples) -> Array:
        return numeric(tension, samples.model)(samples.motion.q, samples.motion.qd, samples.motion.qdd)[:, 0]

    def clip(self) -> Trial:
        p, swing = self.p, self.swing
        if p.control == "swing_up":
            check_length(p.duration, swing.rate)
            t = sample_times(p.duration, swing.rate)
            accurate = simulate_until_runaway(swing.model, motor_of(swing), swing.start, t, swing.rate)
        else:
            accurate = swing.accurate()
        end = accurate.t[-1]
        motion = accurate if p.method == "adaptive" else swing.stepped(p.method, p.h / 1000, end)
        samples = self.samples(motion)
        pull = self._tension(samples)
        return Trial(swing, samples, accurate, pull, pull.min(), oscillation.measured_period(motion), end)

    def now(self, state: SwingState) -> Trial:
        samples = super().now(state)
        pull = self._tension(samples)
        return Trial(self.swing, samples, samples.motion, pull, state.least_tension, state.period, state.idle)
