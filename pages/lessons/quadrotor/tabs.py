"""The Code tab: the script for the scene on screen, and the engine's source."""

import numpy as np

from dynamics.flight import autopilot, manoeuvres, simpler_models, simulator, trim
from dynamics.rigid_body import attitude
from dynamics.systems import quadrotor
from pages.kit.scripts import filled
from pages.lessons.quadrotor.controls import TIMING, Flying

SOURCE = (quadrotor, simulator, autopilot, manoeuvres, trim, simpler_models, attitude)


def script(p: Flying) -> str:
    vehicle = quadrotor.VEHICLES[p.vehicle]
    own = {"arm": np.linalg.norm(vehicle.hubs[0]), "duration": TIMING[p.manoeuvre][0]}
    own |= {"kT": vehicle.kT, "kQ": vehicle.kQ, "rotor_inertia": vehicle.rotor_inertia}
    return filled(__file__, "flight", p, **own)
