"""The pendulum under the visitor's hand."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dynamics.hands_on.hand import Grip
from dynamics.hands_on.stepping import Handled, carried_on, energies, with_hands, within_a_turn
from dynamics.systems.pendulum import tension
from dynamics.tracing import as_array, numeric, where
from pages.kit import panels
from pages.kit.branching import either, when
from pages.kit.controls import Control, Values, arranged
from pages.kit.drawing import Curve, Plot, Readout, Run
from pages.kit.for_scenes import handled
from pages.kit.for_scenes.hanging import grip_rate
from pages.kit.live import STEP, Hand, Live, State
from pages.kit.text import Text
from pages.lessons.pendulum import swing_up
from pages.lessons.pendulum.controls import CHOICES, SLIDERS
from pages.lessons.pendulum.model import Swing
from pages.lessons.pendulum.view import view

_NEVER = 1e6  # s


def _system(v: Values, hand: Hand) -> Handled:
    swing = Swing.of(v)
    grip = Grip(0, as_array([0, -v.L, 0]), hand.within(1.3 * v.L), hand.holds("bob"), grip_rate(swing.omega))
    return Handled(with_hands(swing.model, grip), swing_up.motor_of(swing) if v.control == "swing_up" else swing.drive)


def _timed(before: State, after: State) -> State:
    """The period is the time between two turning points on the right, with nothing touched since the first."""
    earlier, later = before["v"][0], after["v"][0]
    turns = (earlier > 1e-9) & (later <= 0)
    past = STEP * later / where(turns, later - earlier, 1.0)  # since the turning point
    lap = before["since_turn"] + STEP - past
    untouched = before["idle"] > lap
    period = where(turns, where(untouched, lap, 0.0), before["period"])
    return {
        "since_turn": where(turns, past, before["since_turn"] + STEP),
        "period": where(before["idle"] > 0, period, 0.0),
        "amplitude": where(turns, after["q"][0], before["amplitude"]),
    }


class LivePendulum(Live):
    controls = arranged(CHOICES, "control", "body")
    traced_for = ("control", "body")
    restarts = ("theta0", "omega0")
    handles = ("bob",)

    def more_controls(self, v: Values) -> Sequence[Control]:
        if v.control == "swing_up":
            return arranged(SLIDERS, "limit Q_angle Q_velocity R", "L m c g tau theta0 omega0")
        return arranged(SLIDERS, "L m c g", "limit Q_angle Q_velocity R tau theta0 omega0")

    def start(self, v: Values) -> State:
        swing = Swing.of(v)
        grip_rate(swing.omega)
        theta, omega = swing.start
        timing = {"since_turn": _NEVER, "period": 0.0, "amplitude": 0.0, "released": theta, "overshoot": 0.0}
        return handled.at_rest_in_the_books(q=as_array([theta]), v=as_array([omega]), **timing)

    def energies(self, v: Values, s: State) -> tuple[float, float]:
        model = Swing.of(v).model
        T, V = energies(model, s["q"], s["v"])
        _, at_the_bottom = energies(model, np.zeros(1), np.zeros(1))
        return T, V - at_the_bottom

    def advance(self, v: Values, hand: Hand, s: State) -> State:
        after = carried_on(_system(v, hand), s, STEP)
        handled.check_speed(after["v"])
        after["q"] = within_a_turn(after["q"])
        theta = after["q"][0]
        free = s["idle"] > 0
        past_the_bottom = np.maximum(s["overshoot"], -np.sign(s["released"]) * theta)
        release = {"released": where(free, s["released"], theta), "overshoot": where(free, past_the_bottom, 0.0)}
        return after | _timed(s, after) | release

    def picture(self, v: Values, text: Text, hand: Hand, s: State) -> Run:
        system, swing = _system(v, hand), Swing.of(v)
        driven = v.control == "swing_up"
        motion, terms = handled.present(system, s)
        degrees = np.degrees(motion.q[:, 0])
        omega = motion.qd[:, 0]
        pull = numeric(tension, system.model)(motion.q, motion.qd, motion.qdd)[:, 0]
        at, force = handled.force_of_hand(system, motion)
        scene = view(v, motion.q[:, 0], pull, [swing_up.sector(swing)] if driven else [])
        scene.shapes.append(handled.hand_arrow(at[:, :2], force[:, :2], 0.3 * v.L / (v.m * v.g), 0.6 * v.L))

        angle = Plot("angle", "°", [Curve("theta", degrees, "blue", wrap=360)])
        phase = Plot("phase", "rad/s", [Curve("state", omega, "blue", x=degrees, wrap=360)], x_label="θ (°)")
        run = Run(
            motion.t,
            [scene],
            [
                [angle, phase],
                [handled.energy_plot(s)],
                [panels.mass_plot(terms["M"]), Plot("tension", "N", [Curve("tension", pull, "constraint")])],
                [handled.torque_plot("torque", terms, 0, ("inertial", "gravity", "friction"))],
            ],
            [handled.equation(terms, motion.qdd)],
            [
                Readout("theta", degrees, "°", 3),
                Readout("hand_force", np.linalg.norm(force, axis=1), "N", 3),
                Readout("small_period", swing.small_period, "s"),
                *when(s["period"], Readout("period", s["period"], "s")),
            ],
            [
                either(
                    (s["period"] > 0) | (s["idle"] == 0) | (s["kinetic"] + s["potential"] < 1e-6),
                    text("notes.live"),
                    text("notes.timing"),
                )
            ],
            columns={"theta (deg)": degrees, "omega (rad/s)": omega},
        )
        if driven:
            from_top = Curve("from_top", panels.wrapped(degrees - 180), "blue", wrap=360)
            run.panels[0] = [Plot("angle", "°", [from_top])]
            run.panels[2].insert(0, swing_up.poles_plot(swing))
            run.readouts = swing_up.readouts(swing)
            run.notes = [text("notes.live_swing_up")]
        return run

    def goals(self, v: Values, hand: Hand, s: State) -> dict[str, Any]:
        theta = abs(np.degrees(s["q"][0]))
        released = abs(np.degrees(s["released"]))
        speed = abs(s["v"][0])
        unaided = (s["idle"] > 0) & (v.tau == 0) & (v.control == "none")
        settled = (theta < 1) & (speed < 0.05) & (np.degrees(s["overshoot"]) < 1)
        return {
            "seconds": (abs(s["period"] - 2) <= 0.01) & (np.degrees(s["amplitude"]) >= 45),
            "top": unaided & (released < 90) & (theta > 175) & (speed < 3),
            "settle": unaided & (released >= 45) & settled & (s["idle"] <= 2.5),
        }
