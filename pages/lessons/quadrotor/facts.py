"""The numbers that the walkthrough's explanations quote."""

import numpy as np

from dynamics.flight.simulator import Flight, Flown, time_saturated
from dynamics.flight.trim import top_speed, trim
from pages.lessons.quadrotor.model import Comparison


def facts_of(flight: Flight, flown: Flown, comparisons: list[Comparison]) -> dict[str, float]:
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
        "saturated": time_saturated(flight, flown),
        "nose_down_moment": pitching.min(),
        "nose_up_moment": pitching.max(),
        "lowest_pitch": angles[:, 1].min(),
        "highest_pitch": angles[:, 1].max(),
        "peak_roll_rate": np.abs(flown["w"][:, 0]).max(),
        "peak_rate": np.degrees(np.linalg.norm(flown["w"], axis=1).max()),
        "peak_angle_rate": np.degrees(np.abs(flown["angle_rates"]).max()),
        "peak_gyroscopic": np.abs(flown["gyroscopic"]).max(),
        "farthest_north": flown["position"][:, 0].max(),
        "late_pitch": np.abs(angles[-len(angles) // 4 :, 1]).max(),
        "early_height": -np.interp(2.0, flown.t, flown["position"][:, 2]),
        "early_ccw": rotors[len(rotors) // 4, :2].mean(),
        "early_cw": rotors[len(rotors) // 4, 2:].mean(),
    }
    for *_, gap in comparisons:
        facts["gap_position"] = gap.farthest
        facts["gap_attitude"] = np.degrees(gap.widest_turn)
    return facts
