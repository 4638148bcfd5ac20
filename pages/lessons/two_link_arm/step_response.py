"""What the stage shows of a joint servo: its step response, and the Bode plot of its loop."""

import numpy as np

from dynamics.control.servo import ModeLoops, modes_of, overshoot, settling_time
from dynamics.crba import crba
from dynamics.tracing import Array, as_array, first_false, numeric, steady
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.drawing import Curve, Plot, Readout
from pages.kit.text import Text
from pages.lessons.two_link_arm.controls import Params
from pages.lessons.two_link_arm.model import Trial, servo_of, stepped_joint
from pages.lessons.two_link_arm.plots import TERMS, Slots

_LONGEST_LAG = (
    3.5  # rad: the plots end there or just past the last crossover, since a delay's phase falls without bound
)
_SETTLED_BY = 0.9  # of the run: a later time may only mean that the run ended
_FREQUENCY = "ω (rad/s)"


def response_of(p: Params, trial: Trial) -> Array:
    """From 0 to 1."""
    q = trial.motion.q[:, stepped_joint(p)]
    return (q - q[0]) / np.radians(p.step_size)


def modes_at_goal(p: Params, trial: Trial) -> ModeLoops:
    goal = trial.q_desired[0]
    return modes_of(servo_of(p, goal), numeric(crba, trial.arm)(goal), p.viscous)


def bode_plots(p: Params, modes: ModeLoops) -> tuple[Plot, Plot]:
    """The gain and the phase of both modes, with a dot at each crossover."""
    last = np.maximum(1000 * _LONGEST_LAG / p.delay, 1.5 * np.maximum(modes.slow.crossover, modes.fast.crossover))
    shown = slice(first_false(modes.slow.omega < last))
    omega = modes.slow.omega[shown]
    ends = as_array([omega[0], omega[-1]])
    crossovers = as_array([loop.crossover for loop in modes])

    def plot(name: str, unit: str, slow: Array, fast: Array, level: float, dots: Array) -> Plot:
        curves = [
            Curve("slow_mode", slow[shown], "first", x=omega, cursor=False),
            Curve("fast_mode", fast[shown], "second", x=omega, cursor=False),
            Curve(f"{name}_limit", np.full(2, level), "guide", "dot", x=ends, cursor=False, folds=False),
            Curve("crossover", dots, "third", x=crossovers, markers=True, cursor=False, folds=False),
        ]
        return Plot(name, unit, curves, x_label=_FREQUENCY, log_x=True)

    margins = as_array([loop.phase_margin for loop in modes])
    return (
        plot("gain", "dB", modes.slow.decibels, modes.fast.decibels, 0, np.zeros(2)),
        plot("phase", "°", modes.slow.degrees, modes.fast.degrees, -180, margins - 180),
    )


def slots_of(p: Params, trial: Trial) -> Slots:
    t = trial.motion.t
    moved = np.degrees(trial.motion.q - trial.motion.q[0])
    response = [Curve("q1", moved[:, 0], "first"), Curve("q2", moved[:, 1], "second")]
    response.append(Curve("goal", steady(p.step_size, t), "compared", "dot"))
    gain, phase = bode_plots(p, modes_at_goal(p, trial))
    torques = [panels.torque_plot(name, trial.terms, i, TERMS) for i, name in enumerate(("torque", "elbow_torque"))]
    return [
        [Plot("response", "°", response), panels.energy_plot(trial.motion.balance)],
        [gain, panels.mass_plot(trial.terms["M"])],
        [phase],
        [*torques[stepped_joint(p) :], *torques[: stepped_joint(p)]],
    ]


def margin_readout(p: Params, trial: Trial) -> Readout:
    return Readout("phase_margin", modes_at_goal(p, trial).phase_margin, "°", 3)


def readouts_of(p: Params, trial: Trial) -> list[Readout]:
    """An unstable loop has no overshoot or settling time, however slowly its oscillation grows."""
    t, response, modes = trial.motion.t, response_of(p, trial), modes_at_goal(p, trial)
    stable = (modes.phase_margin > 0) & np.logical_not(trial.ran_away)
    settled = settling_time(t, response)
    return [
        *when(stable, Readout("overshoot", np.round(100 * overshoot(response), 3), "%", 3)),
        *when(stable & (settled < _SETTLED_BY * t[-1]), Readout("settling", settled, "s", 3)),
        margin_readout(p, trial),
        Readout("crossover", modes.crossover, "rad/s", 3),
    ]


def notes_of(p: Params, trial: Trial, text: Text) -> list[str]:
    t, modes = trial.motion.t, modes_at_goal(p, trial)
    unsettled = settling_time(t, response_of(p, trial)) >= _SETTLED_BY * t[-1]
    return [
        *when(unsettled & (modes.phase_margin > 0), text("notes.unsettled")),
        text("notes.modes", slow=modes.slow.phase_margin, fast=modes.fast.phase_margin),
    ]
