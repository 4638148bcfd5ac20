"""The arm with no motors, swung by hand."""

from typing import Any

import numpy as np

from dynamics.analysis.rotating import velocity_terms
from dynamics.hands_on.hand import Grip
from dynamics.hands_on.stepping import Handled, carried_on, energies, with_hands, within_a_turn
from dynamics.systems.arm import with_friction
from dynamics.tracing import as_array, numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Dot, Equation, Plot, Readout, Run, Term
from pages.kit.for_scenes import handled
from pages.kit.for_scenes.plane import heading
from pages.kit.live import STEP, Hand, Live, State
from pages.kit.text import Text
from pages.lessons.coriolis.model import arm_of
from pages.lessons.coriolis.plots import split_curves, split_terms
from pages.lessons.coriolis.view import arm_view

_GRIP = 25.0  # 1/s


def _system(v: Values, hand: Hand) -> Handled:
    upper = Grip(0, as_array([v.l1, 0, 0]), hand.within(1.3 * v.l1), hand.holds("elbow"), _GRIP)
    fore = Grip(1, as_array([v.l2, 0, 0]), hand.within(1.05 * (v.l1 + v.l2)), hand.holds("tip"), _GRIP)
    return Handled(with_hands(with_friction(arm_of(v), v.b, 0.0), upper, fore), None)


class SwungArm(Live):
    def start(self, v: Values) -> State:
        return handled.at_rest_in_the_books(q=np.radians(as_array([v.q1, v.q2])), v=as_array([v.qd1, v.qd2]))

    def energies(self, v: Values, s: State) -> tuple[float, float]:
        return energies(arm_of(v), s["q"], s["v"])

    def advance(self, v: Values, hand: Hand, s: State) -> State:
        after = carried_on(_system(v, hand), s, STEP)
        handled.check_speed(after["v"])
        return after | {"q": within_a_turn(after["q"])}

    def picture(self, v: Values, text: Text, hand: Hand, s: State) -> Run:
        system = _system(v, hand)
        motion, terms = handled.present(system, s)
        split = numeric(velocity_terms, arm_of(v))(motion.q, motion.qd)
        at, force = handled.force_of_hand(system, motion)
        reach = v.l1 + v.l2
        scene = arm_view(v, text, arm_of(v), motion, split)
        scene.shapes.append(handled.hand_arrow(at[:, :2], force[:, :2], 0.05 * reach / v.m2, 0.4 * reach))
        scene.shapes.append(Dot(v.l1 * heading(motion.q[:, 0]), 14, colour="blue", handle="elbow"))

        def torques(name: str, joint: int) -> Plot:
            plot = handled.torque_plot(name, terms, joint, ("inertial", "friction"))
            hand_curve = Curve("hand", terms["hand"][:, joint], "ink", "dot", folds=False)
            return Plot(name, plot.unit, [*split_curves(joint, split), *plot.curves[:2], hand_curve])

        friction = Term("τ_f", terms["friction"], "friction", "friction")
        parts = [*split_terms(text, split, terms), "+", friction, "=", handled.hand_term(terms)]
        shoulder, elbow = np.degrees(motion.q).T
        return Run(
            motion.t,
            [scene],
            [
                [handled.energy_plot(s)],
                [panels.mass_plot(terms["M"])],
                [torques("torque", 0)],
                [torques("elbow_torque", 1)],
            ],
            [Equation("split", parts, "N·m"), handled.equation(terms, motion.qdd)],
            [
                Readout("shoulder_rate", motion.qd[:, 0], "rad/s", 3),
                Readout("elbow_angle", elbow, "°", 3),
                Readout("hand_force", np.linalg.norm(force, axis=1), "N", 3),
            ],
            [text("notes.live_arm")],
            columns={"q1 (deg)": shoulder, "q2 (deg)": elbow, "qd2 (rad/s)": motion.qd[:, 1]},
        )

    def goals(self, v: Values, hand: Hand, s: State) -> dict[str, Any]:
        straight = abs(np.degrees(s["q"][1])) < 20
        return {"straighten": straight & (abs(s["v"][0]) > 1.5) & (hand.holds("tip") == 0)}
