"""What the stage shows while the cascade is tuned: a step's response, and the linear model at hover."""

import numpy as np

from dynamics.api.vehicle import linearised
from dynamics.control.servo import overshoot, settling_time
from dynamics.flight.manoeuvres import START
from dynamics.flight.simulator import Flown
from dynamics.flight.trim import trim
from dynamics.systems.quadrotor import Quadrotor
from dynamics.tracing import Array, as_array
from pages.kit.branching import when
from pages.kit.drawing import Readout, Table
from pages.lessons.quadrotor.controls import Flying

# Of the twelve states, those of flight in the vertical plane that points north
_STATES = {"x": 0, "ẋ": 6, "θ": 4, "q": 10, "z": 2, "ż": 8}


def at_hover(vehicle: Quadrotor) -> tuple[Array, Array]:
    """A and B, with the rotors' speeds as the inputs."""
    return linearised(vehicle, np.zeros(12), trim(vehicle, 0.0).rotors)


def hover_tables(vehicle: Quadrotor) -> list[Table]:
    A, B = at_hover(vehicle)
    names, places = list(_STATES), list(_STATES.values())
    return [
        Table("hover_a", "SI", np.round(as_array([[A[i, j] for j in places] for i in places]), 9), names, names),
        Table("hover_b", "SI", np.round(as_array([B[i] for i in places]), 9), names, ["Ω₁", "Ω₂", "Ω₃", "Ω₄"]),
    ]


def readouts(p: Flying, flown: Flown) -> list[Readout]:
    response = flown["position"][:, 0] / p.step_north
    settled = settling_time(flown.t, response)
    return [
        Readout("overshoot", np.round(100 * overshoot(response), 2), "%", 3),
        *when(settled < 0.95 * flown.t[-1], Readout("settling", settled - START, "s", 3)),
    ]
