"""The pendulum with a weak motor, which swings it up and balances it."""

from typing import Any

import numpy as np

from dynamics.control.balancing import SwingUp, Upright, catch_angle
from dynamics.control.laws import Limited
from dynamics.control.stability import simulate_until_runaway
from dynamics.equations import torque_terms
from dynamics.integrators import sample_times
from dynamics.simulation import Motion
from dynamics.systems.pendulum import tension
from dynamics.tracing import Array, as_array, numeric, steady, where
from pages.kit import panels
from pages.kit.branching import first_that_holds
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Equation, Facts, Line, Plot, Readout, Run, Shape, Term, through
from pages.kit.for_scenes.hanging import above_rest, check_length, hanging
from pages.kit.text import Text
from pages.lessons.pendulum.model import Swing
from pages.lessons.pendulum.view import view

_UPRIGHT = 2.0  # degrees from the top


def plant_of(swing: Swing) -> Upright:
    return Upright(swing.omega**2, 1 / swing.inertia, swing.v.c)


def gains_of(swing: Swing) -> tuple[float, float]:
    return plant_of(swing).lqr(swing.v.Q_angle, swing.v.Q_velocity, swing.v.R)


def catch_of(swing: Swing) -> float:
    return catch_angle(plant_of(swing), swing.v.limit)


def motor_of(swing: Swing) -> Limited:
    return Limited(SwingUp(swing.inertia, swing.omega, swing.v.c, gains_of(swing), catch_of(swing)), swing.v.limit)


def sector(swing: Swing) -> Shape:
    """Where the LQR is in charge."""
    edge = hanging(np.pi + catch_of(swing) * np.linspace(-1, 1, 7), swing.v.L)
    return Line(through((0, 0), *edge, (0, 0)), 1, fill=True, colour="blue", opacity=0.2, name="catch")


def poles_plot(swing: Swing) -> Plot:
    plant = plant_of(swing)
    found = {"open_loop": (plant.poles(), "red"), "closed_loop": (plant.poles(*gains_of(swing)), "blue")}
    curves = [
        Curve(name, imaginary, colour, x=real, markers=True, cursor=False, folds=False)
        for name, ((real, imaginary), colour) in found.items()
    ]
    return Plot("poles", "Im, 1/s", curves, x_label="Re (1/s)")


def readouts(swing: Swing) -> list[Readout]:
    K_angle, K_velocity = gains_of(swing)
    real, _ = plant_of(swing).poles(K_angle, K_velocity)
    return [
        Readout("K_angle", K_angle, "N·m/rad", 3),
        Readout("K_velocity", K_velocity, "N·m·s/rad", 3),
        Readout("slowest_pole", real[0], "1/s", 3),
    ]


def linear_model(swing: Swing, t: Array) -> Equation:
    a, b, c = plant_of(swing)
    K_angle, K_velocity = gains_of(swing)
    matrices: dict[str, Any] = {"A": [[0, 1], [a, -c]], "B": [[0], [b]], "K": [[K_angle, K_velocity]]}
    A, B, K = (Term(name, steady(as_array(rows), t)) for name, rows in matrices.items())
    return Equation("linear", ["ẋ = (", A, "−", B, "·", K, ") x"], "SI")


def _from_top(motion: Motion) -> Array:
    return panels.wrapped(np.degrees(motion.q[:, 0]) - 180)


def _last_away(motion: Motion) -> float:
    return where(np.abs(_from_top(motion)) > _UPRIGHT, motion.t, 0 * motion.t).max()


def _facts(swing: Swing, motion: Motion) -> dict[str, Any]:
    velocity = motion.qd[np.abs(motion.qd[:, 0]) > 0.5, 0]
    lifting = swing.inertia * swing.omega**2
    facts = {readout.name: readout.value for readout in readouts(swing)}
    facts |= {"lifting": lifting, "least_gain": 2 * lifting, "unstable_pole": plant_of(swing).poles()[0][0]}
    facts |= {"caught": _last_away(motion), "swings": 1 + np.count_nonzero(np.diff(np.sign(velocity)))}
    return facts | {"peak_torque": np.abs(motion.tau).max()}


def run(v: Values, text: Text) -> Run:
    swing = Swing.of(v)
    check_length(v.duration, swing.rate)
    t = sample_times(v.duration, swing.rate)
    motion = simulate_until_runaway(swing.model, motor_of(swing), swing.start, t, swing.rate)
    terms = numeric(torque_terms, swing.model)(motion.q, motion.qd, motion.qdd)
    pull = numeric(tension, swing.model)(motion.q, motion.qd, motion.qdd)[:, 0]

    energy = panels.energy_plot(above_rest(swing.model, motion.balance), lean=True)
    energy.curves.append(Curve("upright_energy", steady(2 * swing.inertia * swing.omega**2, motion.t), "grey", "dot"))
    angle = Plot("angle", "°", [Curve("from_top", _from_top(motion), "blue", wrap=360)])
    torque = panels.torque_plot("torque", terms, 0, {"inertial": True, "gravity": True, "friction": v.c})
    caught = _last_away(motion)
    notes = first_that_holds(
        (caught < motion.t[-1] - 0.5, text("notes.caught", t=caught, angle=_UPRIGHT)),
        (np.abs(motion.q).max() < 1e-9, text("notes.stuck")),
        (True, text("notes.not_caught")),
    )
    return Run(
        motion.t,
        [view(v, motion.q[:, 0], pull, [sector(swing)])],
        [[angle], [energy], [poles_plot(swing), panels.mass_plot(terms["M"])], [torque]],
        [panels.motion_equation(terms, motion.qdd, {"friction": v.c}), linear_model(swing, motion.t)],
        readouts(swing),
        notes,
        motion.balance,
        Facts(_facts, swing, motion),
        {"theta (deg)": np.degrees(motion.q[:, 0]), "omega (rad/s)": motion.qd[:, 0]},
    )
