"""The usual kind of simulation: a tree of links with motors, which a hand can take hold of."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from dynamics import InputError
from dynamics.equations import torque_terms
from dynamics.errors import require
from dynamics.hands_on.hand import HandForce
from dynamics.hands_on.stepping import Handled, carried_on, energies, hand_force, hand_torque, hands_of, with_hands
from dynamics.model import Model
from dynamics.simulation import Drive, Motion, along, motion_of, simulate
from dynamics.tracing import Array, as_array, where
from dynamics.work import cached_property
from pages.kit.controls import P
from pages.kit.drawing import Arrow, Readout, Shape
from pages.kit.simulation import STEP, LiveState, Simulation, row

FASTEST = 150.0  # rad/s: any faster, and the samples could not tell which way it turns
CLIP_LENGTH = 10.0  # s, unless the lesson has a parameter called `duration`


def check_speed(speeds: Array, fastest: float = FASTEST) -> None:
    error = InputError("the motion is too fast to show", code="too_fast_for_live", limit=fastest)
    require(np.abs(speeds).max() < fastest, error)


@dataclass(kw_only=True)
class JointState(LiveState):
    q: Any  # an array. A list is turned into one.
    qd: Any
    z: Array = field(default_factory=lambda: np.zeros(0))  # the drive's own state, such as an integral
    released: Any = None  # q when the hand last let go, or at the start

    def __post_init__(self) -> None:
        self.q = as_array(self.q)
        self.qd = as_array(self.qd)
        if self.released is None:
            self.released = self.q


@dataclass(frozen=True, eq=False)
class Samples:
    """A mechanism's motion: a whole clip, or the one present sample of Hands on. Only then has the model any hands."""

    model: Model
    motion: Motion

    def along(self, function: Callable[..., Any], *states: Array) -> Any:
        """A function of the model and of these states, at each sample."""
        return along(function, self.model, self.motion, *states)

    @cached_property
    def terms(self) -> dict[str, Array]:
        """Those of `dynamics.equations.torque_terms`. In Hands on, the hand's JᵀF is kept apart, as "hand"."""
        motion = self.motion
        terms = self.along(torque_terms, motion.q, motion.qd, motion.qdd)
        if not hands_of(self.model):
            return terms
        by_hand = self.along(hand_torque, motion.q, motion.qd)
        return terms | {"hand": by_hand, "external": terms["external"] + by_hand}

    @cached_property
    def hand(self) -> dict[str, Array]:
        """Where the hand pulls ("at") and how hard ("force"), in the world's three axes."""
        return self.along(hand_force, self.motion.q, self.motion.qd)

    def hand_arrow(self, scale: float, longest: float, dimensions: int = 2) -> list[Shape]:
        """None in a clip. `scale` is in metres for each newton, until the arrow is `longest`."""
        if not hands_of(self.model):
            return []
        return [hand_arrow(self.hand["at"][:, :dimensions], self.hand["force"][:, :dimensions], scale, longest)]

    def hand_readout(self) -> list[Readout]:
        """None in a clip."""
        if not hands_of(self.model):
            return []
        return [Readout("hand_force", np.linalg.norm(self.hand["force"], axis=1), "N", 3)]


def hand_arrow(at: Array, force: Array, scale: float, longest: float) -> Arrow:
    size = np.linalg.norm(force, axis=-1)[..., None]
    return Arrow(at, force * np.minimum(scale, longest / np.maximum(size, 1e-12)), 5, "F", colour="hand", name="hand")


J = TypeVar("J", bound=JointState)


class Mechanism(Simulation[P, J]):
    """A lesson gives `model`, `start` and `hands`, and `drive` if it has motors. Its picture draws `Samples`."""

    def model(self) -> Model:
        raise NotImplementedError

    def hands(self, state: J) -> list[HandForce]:
        """The force of the hand at each handle, from `dynamics.hands_on.hand`."""
        return []

    def drive(self, state: J) -> Drive | None:
        """The motors and their controller. A clip asks once, with the start."""
        return None

    def zero_level(self) -> float:
        """What is taken from the model's potential energy, so that V is counted from another level."""
        return 0.0

    def clip(self) -> Any:
        start = self.start()
        duration = self.p.get("duration", CLIP_LENGTH)
        return self.samples(simulate(self.model(), start.q, start.qd, duration, self.drive(start), z0=list(start.z)))

    def samples(self, motion: Motion) -> Samples:
        """For a lesson whose `clip` finds the motion in its own way."""
        balance = replace(motion.balance, potential=motion.balance.potential - self.zero_level())
        return Samples(self.model(), replace(motion, balance=balance))

    def held(self, state: J) -> Model:
        return with_hands(self.model(), *self.hands(state))

    def _handled(self, state: J) -> tuple[Handled, dict[str, Any]]:
        """The equations of motion, and the state under the names that they use."""
        return Handled(self.held(state).after(state.t), self.drive(state), state.z.size), vars(state) | {"v": state.qd}

    def now(self, state: J) -> Any:
        system, parts = self._handled(state)
        motion = motion_of(system, row(0.0), row(system.layout.pick(parts)))
        return Samples(self.held(state), replace(motion, t=row(state.t), balance=state.balance))

    def energies(self, state: J) -> tuple[float, float]:
        T, V = energies(self.model().after(state.t), state.q, state.qd)
        return T, V - self.zero_level()

    def advance(self, state: J) -> J:
        parts = carried_on(*self._handled(state), STEP)
        qd = parts.pop("v")
        check_speed(qd)
        return replace(state, **parts, qd=qd, released=where(state.free > 0, state.released, parts["q"]))
