"""The weak motor that swings the pendulum up and balances it, and what the picture shows of its design."""

from typing import Any

import numpy as np

from dynamics.control.balancing import SwingUp, Upright, catch_angle
from dynamics.control.laws import Limited
from dynamics.simulation import Motion
from dynamics.tracing import Array, as_array, steady, where
from pages.kit import panels
from pages.kit.drawing import Curve, Equation, Line, Plot, Readout, Shape, Term, through
from pages.kit.for_scenes.hanging import hanging
from pages.lessons.pendulum.swing import Swing

UPRIGHT = 2.0  # degrees from the top


def plant_of(swing: Swing) -> Upright:
    return Upright(swing.omega**2, 1 / swing.inertia, swing.p.c)


def gains_of(swing: Swing) -> tuple[float, float]:
    return plant_of(swing).lqr(swing.p.Q_angle, swing.p.Q_velocity, swing.p.R)


def catch_of(swing: Swing) -> float:
    return catch_angle(plant_of(swing), swing.p.limit)


def motor_of(swing: Swing) -> Limited:
    return Limited(SwingUp(swing.inertia, swing.omega, swing.p.c, gains_of(swing), catch_of(swing)), swing.p.limit)


def sector(swing: Swing) -> Shape:
    """Where the LQR is in charge."""
    edge = hanging(np.pi + catch_of(swing) * np.linspace(-1, 1, 7), swing.p.L)
    return Line(through((0, 0), *edge, (0, 0)), 1, fill=True, colour="compared", opacity=0.4, name="catch")


def poles_plot(swing: Swing) -> Plot:
    plant = plant_of(swing)
    found = {"open_loop": (plant.poles(), "second"), "closed_loop": (plant.poles(*gains_of(swing)), "first")}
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


def from_top(motion: Motion) -> Array:
    return panels.wrapped(np.degrees(motion.q[:, 0]) - 180)


def last_away(motion: Motion) -> float:
    return where(np.abs(from_top(motion)) > UPRIGHT, motion.t, 0 * motion.t).max()


def facts_of(swing: Swing, motion: Motion) -> dict[str, Any]:
    velocity = motion.qd[np.abs(motion.qd[:, 0]) > 0.5, 0]
    return {
        "least_gain": 2 * swing.inertia * swing.omega**2,
        "unstable_pole": plant_of(swing).poles()[0][0],
        "caught": last_away(motion),
        "swings": 1 + np.count_nonzero(np.diff(np.sign(velocity))),
    }
