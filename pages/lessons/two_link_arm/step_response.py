"""What the stage shows of a joint servo: its step response, and the Bode plot of its loop."""

import numpy as np

from dynamics.control.servo import Loop, loop_of, overshoot, settling_time
from dynamics.crba import crba
from dynamics.tracing import Array, as_array, first_false, numeric, steady
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Plot, Readout
from pages.kit.text import Text
from pages.lessons.two_link_arm.model import Trial, servo_of, stepped_joint
from pages.lessons.two_link_arm.plots import TERMS, Slots

_LOWEST_PHASE = -300.0  # degrees: the plot ends there, since a delay's phase falls without bound
_SETTLED_BY = 0.9  # of the run: a later time may only mean that the run ended
_FREQUENCY = "ω (rad/s)"


def response_of(v: Values, trial: Trial) -> Array:
    """From 0 to 1."""
    q = trial.motion.q[:, stepped_joint(v)]
    return (q - q[0]) / np.radians(v.step_size)


def loop_at_goal(v: Values, trial: Trial, other: bool = False) -> Loop:
    """Of the joint that is stepped, or of the other."""
    goal = trial.q_desired[0]
    joint = 1 - stepped_joint(v) if other else stepped_joint(v)
    return loop_of(servo_of(v, goal), numeric(crba, trial.arm)(goal), v.viscous, joint)


def slots_of(v: Values, trial: Trial) -> Slots:
    t = trial.motion.t
    moved = np.degrees(trial.motion.q - trial.motion.q[0])
    response = [Curve("q1", moved[:, 0], "blue"), Curve("q2", moved[:, 1], "orange")]
    response.append(Curve("goal", steady(v.step_size, t), "grey", "dot"))

    loop = loop_at_goal(v, trial)
    shown = slice(first_false(loop.degrees > _LOWEST_PHASE))
    omega = loop.omega[shown]

    def bode(name: str, unit: str, y: Array, level: float, at_crossover: float) -> Plot:
        curves = [Curve("loop", y[shown], "blue", x=omega, cursor=False)]
        ends = as_array([omega[0], omega[-1]])
        curves.append(Curve(f"{name}_limit", np.full(2, level), "grey", "dot", x=ends, cursor=False, folds=False))
        dot = Curve(
            "crossover",
            at_crossover + np.zeros(1),
            "red",
            x=loop.crossover + np.zeros(1),
            markers=True,
            cursor=False,
            folds=False,
        )
        return Plot(name, unit, [*curves, *when(loop.crosses, dot)], x_label=_FREQUENCY, log_x=True)

    torques = [panels.torque_plot(name, trial.terms, i, TERMS) for i, name in enumerate(("torque", "elbow_torque"))]
    return [
        [Plot("response", "°", response), panels.energy_plot(trial.motion.balance)],
        [bode("gain", "dB", loop.decibels, 0, 0), panels.mass_plot(trial.terms["M"])],
        [bode("phase", "°", loop.degrees, -180, loop.phase_margin - 180)],
        [*torques[stepped_joint(v) :], *torques[: stepped_joint(v)]],
    ]


def readouts_of(v: Values, trial: Trial) -> list[Readout]:
    t, response, loop = trial.motion.t, response_of(v, trial), loop_at_goal(v, trial)
    settled = settling_time(t, response)
    margins = (Readout("phase_margin", loop.phase_margin, "°", 3), Readout("crossover", loop.crossover, "rad/s", 3))
    return [
        *when(1 - trial.ran_away, Readout("overshoot", np.round(100 * overshoot(response), 3), "%", 3)),
        *when(settled < _SETTLED_BY * t[-1], Readout("settling", settled, "s", 3)),
        *when(loop.crosses, *margins),
    ]


def notes_of(v: Values, trial: Trial, text: Text) -> list[str]:
    t = trial.motion.t
    unsettled = settling_time(t, response_of(v, trial)) >= _SETTLED_BY * t[-1]
    other = loop_at_goal(v, trial, other=True)
    return [
        *when(other.crosses & (other.phase_margin < 0), text("notes.other_joint", margin=other.phase_margin)),
        *when(unsettled, text("notes.unsettled")),
        *when(loop_at_goal(v, trial).crosses_again, text("notes.crosses_again")),
    ]
