"""The numbers that the walkthrough's explanations quote."""

import numpy as np

from dynamics.simulation import Motion
from dynamics.tracing import Array
from pages.kit.mechanism import Samples
from pages.lessons.coriolis.controls import Spinning
from pages.lessons.coriolis.model import PARTS, seen_by_rider, velocity_split


def facts_of(p: Spinning, samples: Samples) -> dict[str, float]:
    if p.system == "arm":
        return _arm_facts(samples.motion, velocity_split(p, samples.motion), samples.terms)
    return _carried_facts(samples.motion, seen_by_rider(p, samples))


def _arm_facts(motion: Motion, split: dict[str, Array], terms: dict[str, Array]) -> dict[str, float]:
    elbow = np.degrees(motion.q[:, 1])
    net_force = sum(split[f"{name}_force"] for name in PARTS)
    facts = {"elbow_low": elbow.min(), "elbow_early": elbow[15], "net_force": np.linalg.norm(net_force, axis=1).max()}
    torques = {name: split[name] for name in PARTS} | {"total": terms["total"]}
    for name, torque in torques.items():
        facts[f"{name}1"], facts[f"{name}2"] = np.abs(torque).max(axis=0)
    return facts


def _carried_facts(motion: Motion, seen: dict[str, Array]) -> dict[str, float]:
    coriolis = np.linalg.norm(seen["coriolis"], axis=1)
    return {
        "coriolis_start": coriolis[0],
        "coriolis_end": coriolis[-1],
        "x_end": seen["position"][-1, 0],
        "r_end": np.hypot(*seen["position"][-1]),
        "speed_end": np.linalg.norm(motion.qd[-1, 1:]),
        "torque_end": motion.tau[-1, 0],
        "kinetic_change": np.ptp(seen["kinetic"]),
    }
