"""The system: an arm, or a carrier that turns about the first joint with a puck or a bead on it."""

from dataclasses import dataclass, replace

import numpy as np

from dynamics.analysis import rotating
from dynamics.control.trajectories import SteadyRates
from dynamics.hands_on.hand import Grip, HandForce, RidingGrip
from dynamics.hands_on.stepping import hands_of, with_hands, within_a_turn
from dynamics.model import Model
from dynamics.simulation import Drive, Motion, follow, simulate
from dynamics.systems.arm import two_link_arm, with_friction
from dynamics.tracing import Array, as_array, numeric, where
from pages.kit.for_scenes.plane import heading, turned
from pages.kit.mechanism import JointState, Mechanism, Samples
from pages.kit.simulation import STEP, Button
from pages.lessons.coriolis.controls import Spinning

TABLE_RADIUS = 1.5  # m
ROD_LENGTH = 1.2  # m
RING = np.array([0.0, 0.8])  # m, on the table
RING_RADIUS = 0.16  # m
AIM_TIME = 0.5  # s: the aiming arrow is as long as the throw would go in this time, up to the table's radius
INTERVALS = 300
PARTS = {"first_squared": "centrifugal", "second_squared": "centrifugal", "product": "coriolis"}  # each term's colour
INERTIAL_FORCES = {"coriolis": "coriolis", "centrifugal": "centrifugal", "euler": "inertial"}
LONGEST_RUN = 10.0  # s
_ARM_RUN = 2 * np.pi  # s
_ARM_GRIP = 25.0  # 1/s
_PUCK_GRIP = 30.0  # 1/s


def arm_of(p: Spinning) -> Model:
    return two_link_arm(p.m1, p.m2, p.l1, p.l2, g=0)


def carrier_of(p: Spinning) -> Model:
    return rotating.turntable(p.m) if p.on_table else rotating.bead_on_rod(p.m)


def edge_of(p: Spinning) -> float:
    return TABLE_RADIUS if p.on_table else ROD_LENGTH


def home_of(p: Spinning) -> Array:
    """Where the puck or the bead sets out from."""
    return as_array([p.x0, p.y0] if p.on_table else [p.r0])


def throw_of(p: Spinning) -> Array:
    """Its first velocity, as the thrower sees it."""
    return p.throw * heading(np.radians(p.aim)) if p.on_table else np.zeros(1)


def aimed_at(p: Spinning, x: float, y: float) -> dict[str, float]:
    """The throw whose arrow ends here."""
    dx = x - p.x0
    dy = y - p.y0
    return {"throw": np.hypot(dx, dy) / AIM_TIME, "aim": np.degrees(np.arctan2(dy, dx))}


def duration_of(p: Spinning) -> float:
    """The puck's and the bead's clips last until they reach the edge. A thrower who is off the table is refused."""
    if p.system == "arm":
        return _ARM_RUN
    if p.system == "bead":
        return np.minimum(rotating.bead_time(p.r0, p.Omega, ROD_LENGTH), LONGEST_RUN)
    return np.minimum(rotating.puck_time(home_of(p), throw_of(p), p.Omega, TABLE_RADIUS), LONGEST_RUN)


def velocity_split(p: Spinning, motion: Motion) -> dict[str, Array]:
    return numeric(rotating.velocity_terms, arm_of(p))(motion.q, motion.qd)


def seen_by_rider(p: Spinning, samples: Samples) -> dict[str, Array]:
    """`rotating.rider_view`, and the other forces on the puck or the bead, in the carrier's axes."""
    motion = samples.motion
    seen = numeric(rotating.rider_view, carrier_of(p))(motion.q, motion.qd)
    sideways = seen["coriolis"]
    if p.live:
        _, *on_puck = hands_of(samples.model)  # the first holds the carrier
        pull = Samples(with_hands(carrier_of(p), *on_puck), motion).hand["force"][:, :2]
        seen["hand"] = np.einsum("nji,nj->ni", turned(motion.q[:, 0]), pull)
        seen["euler"] = rotating.euler_force(p.m, seen["position"], motion.qdd[:, 0])
        sideways = sideways + seen["euler"] + seen["hand"]
    return seen | {"rod_force": sideways * (0, -1)}


@dataclass(kw_only=True)
class ThrowState(JointState):
    """The arm uses none of these."""

    waiting: float = 0.0  # 1 while the thrower holds the puck
    sliding: float = 0.0  # s since anybody held it
    thrown_from: Array  # where that was
    farthest: float = 0.0  # m from there, since then


class ArmOrCarrier(Mechanism[Spinning, ThrowState]):
    """In a clip, motors hold the speeds. In Hands on the arm has none, and the carrier's gives way to the hand."""

    handles = ("elbow", "tip", "carrier", "puck", "puck_outside", "aim")
    buttons = (Button("throw", "T", {"system": ("turntable",)}),)
    traced_for = ("system",)

    def model(self) -> Model:
        p = self.p
        return with_friction(arm_of(p), p.b, 0.0) if p.system == "arm" else carrier_of(p)

    def start(self) -> ThrowState:
        p = self.p
        if p.system == "arm":
            q, qd = np.radians(as_array([p.q1, p.q2])), as_array([p.qd1, p.qd2])
        else:
            duration_of(p)  # for its refusal
            q, qd = np.hstack([0.0, home_of(p)]), np.hstack([p.Omega, throw_of(p)])
        return ThrowState(q=q, qd=qd, thrown_from=q[1:])

    def hands(self, state: ThrowState) -> list[HandForce]:
        p, hand = self.p, self.hand
        if p.system == "arm":
            return [
                Grip(0, as_array([p.l1, 0, 0]), hand.within(1.3 * p.l1), hand.holds("elbow"), _ARM_GRIP),
                Grip(1, as_array([p.l2, 0, 0]), hand.within(1.05 * (p.l1 + p.l2)), hand.holds("tip"), _ARM_GRIP),
            ]
        edge, home = edge_of(p), home_of(p)
        puck = home.size  # its body is the last
        inside = hand.within(0.97 * edge)
        riders_target = where(hand.holds("puck"), as_array(inside), np.hstack([home, np.zeros(3 - home.size)]))
        rider_holds = np.maximum(hand.holds("puck"), state.waiting)
        return [
            Grip(0, np.array([edge, 0, 0]), hand.within(1.2 * edge), hand.holds("carrier"), _PUCK_GRIP / 2),
            Grip(puck, np.zeros(3), inside, hand.holds("puck_outside"), _PUCK_GRIP),
            RidingGrip(puck, np.zeros(3), tuple(riders_target.tolist()), rider_holds, _PUCK_GRIP),
        ]

    def drive(self, state: ThrowState) -> Drive | None:
        if not self.p.live:
            return rotating.HeldSpeed(self.model())
        if self.p.system == "arm":
            return None
        return rotating.SpeedControl(self.held(state), self.p.Omega, 1 - self.hand.holds("carrier"))

    def clip(self) -> Samples:
        start, duration = self.start(), duration_of(self.p)
        rate = INTERVALS / duration
        if self.p.system == "arm" and self.p.elbow == "driven":
            steady = SteadyRates(tuple(start.q.tolist()), tuple(start.qd.tolist()))
            return self.samples(follow(self.model(), steady, duration, rate=rate))
        return self.samples(simulate(self.model(), start.q, start.qd, duration, self.drive(start), rate=rate))

    def jump(self, state: ThrowState) -> ThrowState:
        """A puck that leaves the table waits with the thrower. A bead starts again at once."""
        p = self.p
        if p.system == "arm":
            return state
        held = self.hand.holds("puck", "puck_outside") > 0
        thrown = self.hand.pressed == "throw"
        gone = (np.linalg.norm(state.q[1:]) > edge_of(p)) & np.logical_not(held)
        put_back = thrown | gone
        position = where(put_back, home_of(p), state.q[1:])
        velocity = where(put_back, where(thrown, 1.0, 0.0) * throw_of(p), state.qd[1:])
        waiting = where(held | thrown, 0.0, where(gone & p.on_table, 1.0, state.waiting))
        free = np.logical_not(held | put_back) & (waiting == 0)
        return replace(
            state,
            q=np.hstack([state.q[0], position]),
            qd=np.hstack([state.qd[0], velocity]),
            waiting=waiting,
            sliding=where(free, state.sliding + STEP, 0.0),
            thrown_from=where(free, state.thrown_from, position),
            farthest=where(free, np.maximum(state.farthest, np.linalg.norm(position - state.thrown_from)), 0.0),
        )

    def advance(self, state: ThrowState) -> ThrowState:
        after = super().advance(state)
        angles = 2 if self.p.system == "arm" else 1
        return replace(after, q=np.hstack([within_a_turn(after.q[:angles]), after.q[angles:]]))

    def poses(self, state: ThrowState) -> dict[str, dict[str, float]]:
        if self.p.system == "arm":
            return {}
        return {"carrier": {"Omega": state.qd[0]}, "aim": aimed_at(self.p, *self.hand.pointer[:2].tolist())}
