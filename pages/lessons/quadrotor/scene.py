"""The scene: from the controls' values to all that the stage shows."""

import numpy as np

from dynamics.flight.simulator import Flight, Flown, time_saturated
from dynamics.flight.trim import top_speed
from dynamics.tracing import length
from pages.kit.branching import branches, first_that_holds, when
from pages.kit.controls import Values
from pages.kit.drawing import Facts, Readout, Run
from pages.kit.scene import Scene
from pages.kit.text import Text
from pages.lessons.quadrotor import plots, tuning
from pages.lessons.quadrotor.controls import CONTROLS, FRAMES, vehicle_controls
from pages.lessons.quadrotor.facts import facts_of
from pages.lessons.quadrotor.live import LiveQuadrotor
from pages.lessons.quadrotor.model import Comparison, comparisons_of, flown_with
from pages.lessons.quadrotor.view import view


def _notes(v: Values, text: Text, flight: Flight, flown: Flown, comparisons: list[Comparison]) -> list[str]:
    top = top_speed(flight.vehicle)
    saturated = time_saturated(flight, flown)
    notes = first_that_holds(
        (v.manoeuvre in ("forward", "stop") and v.speed > top, text("notes.too_fast", speed=v.speed, top=top)),
        (saturated, text("notes.saturated", seconds=saturated)),
    )
    for shortcut, chosen, ghost, gap in comparisons:
        lasted = length(ghost.position)
        blown_up = text("notes.blown_up", t=flown.t[lasted - 1])
        same = (gap.farthest < 1e-4) & (np.degrees(gap.widest_turn) < 1e-2)
        verdict = first_that_holds((lasted < length(flown.t), blown_up), (same, text(f"notes.same_{shortcut}")))
        notes += when(chosen, *verdict)
    return notes


def run(v: Values, text: Text) -> Run:
    flight, flown = flown_with(v)
    comparisons = comparisons_of(v, flight, flown)
    alpha, beta = np.degrees(flown["air_angles"]).T
    thrust = Readout("thrust_ratio", -flown["thrust"][:, 2] / flight.vehicle.weight, digits=3)
    readouts = [Readout("airspeed", flown["airspeed"], "m/s", 3)]
    readouts += when(v.arrows == "axes", Readout("alpha", alpha, "°", 3), Readout("beta", beta, "°", 3))
    slots = []
    for frame, chosen in branches(v.frame, FRAMES):
        show = plots.Display(frame == "enu")
        slots += when(chosen, *plots.slots(v, show, flight, flown, comparisons))
        pitch = Readout("pitch", show.degrees(flown["angles"])[:, 1], "°", 3)
        readouts += when(chosen & (v.arrows == "forces"), pitch, thrust)
    if v.manoeuvre == "tune":
        readouts = [*tuning.readouts(v, flown), *readouts[1:]]
    return Run(
        flown.t,
        [view(v, text, flight, flown, comparisons)],
        slots,
        plots.equations(flight, flown),
        readouts,
        _notes(v, text, flight, flown, comparisons),
        flown.balance,
        Facts(facts_of, flight, flown, comparisons),
        {f"quaternion_ned.{part} (1)": flown["quaternion"][:, i] for i, part in enumerate("wxyz")},
    )


SCENE = Scene(
    "quadrotor", CONTROLS, run, more_controls=vehicle_controls, traced_for=("manoeuvre",), live=LiveQuadrotor()
)
