"""What the picture is drawn from. A typed force or a prescribed motion makes every term depend on the time."""

from dataclasses import dataclass

from dynamics.builder import loads
from dynamics.equations import torque_terms
from dynamics.hands_on.stepping import hand_torque, hands_of
from dynamics.linear.listing import Survey
from dynamics.tracing import Array
from dynamics.work import cached_property
from pages.kit.mechanism import Samples
from pages.lessons.mechanism.resting import Design


@dataclass(frozen=True, eq=False)
class TimedSamples(Samples):
    """The model's own clock stands at zero."""

    survey: Survey | None = None
    design: Design | None = None

    @cached_property
    def applied(self) -> dict[str, Array]:
        """The generalised force of each typed force, and of the pins."""
        if not (self.model.loops or any(each.account for each in self.model.elements)):
            return {}
        return self.along(loads.terms, self.motion.q, self.motion.qd, self.motion.tau)

    @cached_property
    def sizes(self) -> dict[str, Array]:
        if not any(each.account for each in self.model.elements):
            return {}
        return self.along(loads.sizes, self.motion.q, self.motion.qd)

    @cached_property
    def terms(self) -> dict[str, Array]:
        """Those of `torque_terms`, less what is `applied`. With the hand's JᵀF, that stands on the motors' side."""
        motion = self.motion
        terms = self.along(torque_terms, motion.q, motion.qd, motion.qdd)
        for each in self.model.elements:
            if each.account and each.kind == "friction":
                terms["friction"] = terms["friction"] + self.applied[each.account]
        if self.model.loops:
            terms["total"] = motion.tau
        if hands_of(self.model):
            terms["hand"] = self.along(hand_torque, motion.q, motion.qd)
        return terms
