"""The double pendulum under the visitor's hand. Its twin sets out anew each time that the hand lets go."""

from typing import Any

import numpy as np

from dynamics.analysis import oscillation
from dynamics.hands_on.hand import Grip
from dynamics.hands_on.stepping import Handled, carried_on, energies, with_hands, within_a_turn
from dynamics.simulation import Driven
from dynamics.systems.double_pendulum import ABSOLUTE
from dynamics.tracing import Array, as_array, where
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.controls import Values, arranged
from pages.kit.drawing import Curve, Plot, Readout, Run
from pages.kit.for_scenes import handled
from pages.kit.for_scenes.hanging import grip_rate
from pages.kit.live import STEP, Hand, Live, State, row
from pages.kit.text import Text
from pages.lessons.double_pendulum.controls import CONTROLS
from pages.lessons.double_pendulum.model import ROUNDING, model_of, start_of
from pages.lessons.double_pendulum.view import angle_curves, view

_TERMS = ("inertial", "coriolis", "centrifugal", "gravity", "friction")


def _grip_rate(v: Values) -> float:
    return grip_rate(np.sqrt(v.g / np.minimum(v.L1, v.L2)))


def _system(v: Values, hand: Hand, angles: str = "absolute") -> Handled:
    upper = Grip(0, as_array([0, -v.L1, 0]), hand.within(1.3 * v.L1), hand.holds("upper"), _grip_rate(v))
    lower = Grip(1, as_array([0, -v.L2, 0]), hand.within(1.05 * (v.L1 + v.L2)), hand.holds("lower"), _grip_rate(v))
    return Handled(with_hands(model_of(v, angles), upper, lower), None)


def _nudged(v: Values, q: Array) -> Array:
    return q + as_array([np.radians(10.0**v.offset_power), 0])


def _gap(v: Values, s: State) -> float:
    """Between the twins, in degrees, as a recording counts it."""
    apart = np.hstack([within_a_turn(s["twin_q"] - s["q"]), np.sqrt(v.L1 / v.g) * (s["twin_v"] - s["v"])])
    return np.maximum(np.degrees(np.linalg.norm(apart)), ROUNDING)


class LiveDoublePendulum(Live):
    controls = arranged(CONTROLS, "m1 m2 L1 L2 b twin", "theta1 theta2 omega1 omega2 g angles body offset_power forces")
    traced_for = ("angles", "body")
    restarts = ("theta1", "theta2", "omega1", "omega2")
    handles = ("upper", "lower")

    def start(self, v: Values) -> State:
        _grip_rate(v)
        q, qd = start_of(v)
        q = within_a_turn(q)
        return handled.at_rest_in_the_books(
            q=q, v=qd, twin_q=_nudged(v, q), twin_v=qd, released=q, upper_peak=abs(q[0])
        )

    def energies(self, v: Values, s: State) -> tuple[float, float]:
        T, V = energies(model_of(v), s["q"], s["v"])
        _, at_the_bottom = energies(model_of(v), np.zeros(2), np.zeros(2))
        return T, V - at_the_bottom

    def advance(self, v: Values, hand: Hand, s: State) -> State:
        after = carried_on(_system(v, hand), s, STEP)
        twin = carried_on(Driven(model_of(v), None), {"q": s["twin_q"], "v": s["twin_v"]}, STEP)
        q = within_a_turn(after["q"])
        free = s["idle"] > 0
        return after | {
            "q": q,
            "twin_q": where(free, within_a_turn(twin["q"]), _nudged(v, q)),
            "twin_v": where(free, twin["v"], after["v"]),
            "released": where(free, s["released"], q),
            "upper_peak": np.maximum(where(free, s["upper_peak"], 0.0), abs(q[0])),
        }

    def picture(self, v: Values, text: Text, hand: Hand, s: State) -> Run:
        system = _system(v, hand)
        motion, terms = handled.present(system, s)
        shown = motion
        if v.angles == "relative":
            relative = s | {"q": ABSOLUTE.A @ s["q"], "v": ABSOLUTE.A @ s["v"]}
            shown, terms = handled.present(_system(v, hand, "relative"), relative)
        at, force = handled.force_of_hand(system, motion)
        span = v.L1 + v.L2
        scene = view(v, motion, row(s["twin_q"]))
        scene.shapes.append(handled.hand_arrow(at[:, :2], force[:, :2], 0.2 * span / ((v.m1 + v.m2) * v.g), 0.4 * span))

        angles = angle_curves(v, shown.q)
        separation = Plot("separation", "°", [Curve("gap", row(_gap(v, s)), "orange")], log_y=True)
        share = Readout("slow_share", 100 * oscillation.slow_share(model_of(v), s["q"], s["v"]), "%", 3)
        return Run(
            motion.t,
            [scene],
            [
                [Plot("angle", "°", angles), *when(v.twin, separation)],
                [handled.energy_plot(s)],
                [panels.mass_plot(terms["M"])],
                [handled.torque_plot(name, terms, i, _TERMS) for i, name in enumerate(("torque", "torque2"))],
            ],
            [handled.equation(terms, shown.qdd)],
            [
                *[Readout(curve.name, curve.y, "°", 3, curve.label) for curve in angles],
                Readout("hand_force", np.linalg.norm(force, axis=1), "N", 3),
                *when(np.maximum(abs(v.theta1), abs(v.theta2)) < 30, share),
            ],
            [text("notes.live")],
            columns={f"theta{i + 1} (deg)": np.degrees(motion.q[:, i]) for i in range(2)}
            | {f"omega{i + 1} (rad/s)": motion.qd[:, i] for i in range(2)},
        )

    def goals(self, v: Values, hand: Hand, s: State) -> dict[str, Any]:
        share = oscillation.slow_share(model_of(v), s["q"], s["v"])
        upper_peak = np.degrees(s["upper_peak"])
        swinging = (s["idle"] > 0) & (upper_peak > 3) & (upper_peak < 30)
        from_below = (s["idle"] > 0) & (abs(np.degrees(s["released"][1])) < 90)
        return {
            "slow": swinging & (share > 0.99),
            "fast": swinging & (share < 0.02),
            "flip": from_below & (upper_peak < 90) & (abs(np.degrees(s["q"][1])) > 170),
        }
