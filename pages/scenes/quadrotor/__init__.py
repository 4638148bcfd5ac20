"""The quadrotor."""

import numpy as np

from dynamics.flight import Flight, Flown
from dynamics.shortcuts import Gap, fly_shortcut, gap_between
from dynamics.trim import top_speed, trim
from pages.kit.controls import Values
from pages.kit.drawing import Readout, Run
from pages.kit.scene import Scene
from pages.kit.text import Text
from pages.scenes.quadrotor import plots
from pages.scenes.quadrotor.controls import CONTROLS, flown_with, vehicle_controls
from pages.scenes.quadrotor.view import view

_AT_LIMIT = 0.995  # of the motors' top speed


def _facts(flight: Flight, flown: Flown, gap: Gap | None) -> dict[str, float]:
    vehicle = flight.vehicle
    angles = np.degrees(flown["angles"])
    rotors = flown["rotors"]
    pitching = flown["differential"][:, 1]
    speed = np.linalg.norm(flown["velocity"], axis=1)
    facts = {
        "final_speed": speed[-1],
        "final_pitch": angles[-1, 1],
        "final_yaw": angles[-1, 2],
        "final_drop": flown["position"][-1, 2],
        "final_alpha": np.degrees(flown["air_angles"][-1, 0]),
        "final_beta": np.degrees(flown["air_angles"][-1, 1]),
        "final_pitch_rate": np.degrees(flown["w"][-1, 1]),
        "final_thrust": -flown["thrust"][-1, 2],
        "final_rotor": rotors[-1].mean(),
        "final_rotor_spread": np.ptp(rotors[-1]),
        "weight": vehicle.weight,
        "hover_rotor": trim(vehicle, 0.0).rotors.mean(),
        "top_speed": top_speed(vehicle),
        "saturated": flown.t[1] * np.count_nonzero(rotors.max(axis=1) >= _AT_LIMIT * vehicle.max_speed),
        "nose_down_moment": pitching.min(),
        "nose_up_moment": pitching.max(),
        "lowest_pitch": angles[:, 1].min(),
        "highest_pitch": angles[:, 1].max(),
        "peak_roll_rate": np.abs(flown["w"][:, 0]).max(),
        "peak_rate": np.degrees(np.linalg.norm(flown["w"], axis=1).max()),
        "peak_angle_rate": np.degrees(np.abs(flown["angle_rates"]).max()),
        "peak_gyroscopic": np.abs(flown["gyroscopic"]).max(),
        "early_ccw": rotors[len(rotors) // 4, :2].mean(),
        "early_cw": rotors[len(rotors) // 4, 2:].mean(),
    }
    if gap:
        facts["gap_position"] = np.linalg.norm(gap.position, axis=1).max()
        facts["gap_attitude"] = 0.0 if gap.turn is None else np.degrees(np.linalg.norm(gap.turn, axis=1).max())
    return facts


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
