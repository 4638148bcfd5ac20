"""The numbers that the walkthrough's explanations quote, beyond the readouts and the curves' measures."""

import numpy as np

from dynamics.flight.simulator import Flight, Flown
from dynamics.flight.trim import top_speed
from pages.lessons.quadrotor.model import Comparison


def facts_of(flight: Flight, flown: Flown, comparisons: list[Comparison]) -> dict[str, float]:
    vehicle = flight.vehicle
    angles = np.degrees(flown["angles"])
    rotors = flown["rotors"]
    facts = {
        "final_pitch_rate": np.degrees(flown["w"][-1, 1]),
        "final_thrust": -flown["thrust"][-1, 2],
        "final_rotor": rotors[-1].mean(),
        "weight": vehicle.weight,
        "top_speed": top_speed(vehicle),
        "peak_rate": np.degrees(np.linalg.norm(flown["w"], axis=1).max()),
        "peak_angle_rate": np.degrees(np.abs(flown["angle_rates"]).max()),
        "peak_gyroscopic": np.abs(flown["gyroscopic"]).max(),
        "late_pitch": np.abs(angles[-len(angles) // 4 :, 1]).max(),
        "early_ccw": rotors[len(rotors) // 4, :2].mean(),
        "early_cw": rotors[len(rotors) // 4, 2:].mean(),
    }
    for *_, gap in comparisons:
        facts["gap_position"] = gap.farthest
        facts["gap_attitude"] = np.degrees(gap.widest_turn)
    return facts
