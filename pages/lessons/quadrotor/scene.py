"""The scene: from the controls' values to all that the stage shows."""

import numpy as np

from dynamics.flight.shortcuts import Gap, fly_shortcut, gap_between
from dynamics.flight.simulator import Flight, Flown, time_saturated
from dynamics.flight.trim import top_speed
from pages.kit.controls import Values
from pages.kit.drawing import Facts, Readout, Run
from pages.kit.scene import Scene
from pages.kit.text import Text
from pages.lessons.quadrotor import plots
from pages.lessons.quadrotor.controls import CONTROLS, flown_with, vehicle_controls
from pages.lessons.quadrotor.facts import facts_of
from pages.lessons.quadrotor.view import view


def _notes(v: Values, text: Text, flight: Flight, flown: Flown, gap: Gap | None) -> list[str]:
    notes = []
    top = top_speed(flight.vehicle)
    saturated = time_saturated(flight, flown)
    if v.manoeuvre in ("forward", "stop") and v.speed > top:
        notes.append(text("notes.too_fast", speed=v.speed, top=top))
    elif saturated:
        notes.append(text("notes.saturated", seconds=saturated))
    if gap and len(gap.position) < len(flown.t):
        notes.append(text("notes.blown_up", t=flown.t[len(gap.position) - 1]))
    elif gap and gap.farthest < 1e-4 and np.degrees(gap.widest_turn) < 1e-2:
        notes.append(text(f"notes.same_{v.shortcut}"))
    return notes


def run(v: Values, text: Text) -> Run:
    flight, flown = flown_with(v)
    ghost = None if v.shortcut == "none" else fly_shortcut(flight, v.shortcut, flown.t)
    gap = gap_between(flown, ghost) if ghost else None
    readouts = [Readout("airspeed", flown["airspeed"], "m/s", 3)]
    if v.arrows == "axes":
        alpha, beta = np.degrees(flown["air_angles"]).T
        readouts += [Readout("alpha", alpha, "°", 3), Readout("beta", beta, "°", 3)]
    else:
        pitch = plots.Display(v.frame == "enu").degrees(flown["angles"])[:, 1]
        thrust = -flown["thrust"][:, 2] / flight.vehicle.weight
        readouts += [Readout("pitch", pitch, "°", 3), Readout("thrust_ratio", thrust, digits=3)]
    return Run(
        flown.t,
        [view(v, text, flight, flown, ghost)],
        plots.slots(v, flight, flown, gap),
        plots.equations(flight, flown),
        readouts,
        _notes(v, text, flight, flown, gap),
        flown.balance,
        Facts(facts_of, flight, flown, gap),
        {f"quaternion_ned.{part} (1)": flown["quaternion"][:, i] for i, part in enumerate("wxyz")},
    )


SCENE = Scene("quadrotor", CONTROLS, run, more_controls=vehicle_controls)
