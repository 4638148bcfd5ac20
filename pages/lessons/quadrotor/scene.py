"""The scene: from the controls' values to all that the stage shows."""

import numpy as np

from dynamics.flight.shortcuts import Gap, fly_shortcut, gap_between
from dynamics.flight.simulator import Flown
from pages.kit.controls import Values
from pages.kit.drawing import Readout, Run
from pages.kit.scene import Scene
from pages.kit.text import Text
from pages.lessons.quadrotor import plots
from pages.lessons.quadrotor.controls import CONTROLS, flown_with, vehicle_controls
from pages.lessons.quadrotor.facts import _facts
from pages.lessons.quadrotor.view import view


def _notes(v: Values, text: Text, flown: Flown, facts: dict[str, float], gap: Gap | None) -> list[str]:
    notes = []
    if v.manoeuvre in ("forward", "stop") and v.speed > facts["top_speed"]:
        notes.append(text("notes.too_fast", speed=v.speed, top=facts["top_speed"]))
    elif facts["saturated"]:
        notes.append(text("notes.saturated", seconds=facts["saturated"]))
    if gap and len(gap.position) < len(flown.t):
        notes.append(text("notes.blown_up", t=flown.t[len(gap.position) - 1]))
    elif gap and facts["gap_position"] < 1e-4 and facts["gap_attitude"] < 1e-2:
        notes.append(text(f"notes.same_{v.shortcut}"))
    return notes


def run(v: Values, text: Text) -> Run:
    flight, flown = flown_with(v)
    ghost = None if v.shortcut == "none" else fly_shortcut(flight, v.shortcut, flown.t)
    gap = gap_between(flown, ghost) if ghost else None
    facts = _facts(flight, flown, gap)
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
        _notes(v, text, flown, facts, gap),
        flown.balance,
        facts,
        {f"quaternion_ned.{part} (1)": flown["quaternion"][:, i] for i, part in enumerate("wxyz")},
    )


SCENE = Scene("quadrotor", CONTROLS, run, more_controls=vehicle_controls)
