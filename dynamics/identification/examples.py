"""Simulated recordings with known answers, as CSV: something to try the fits on, and templates for real logs."""

import io
from dataclasses import replace

import numpy as np

from dynamics.forces import Damper, Friction
from dynamics.identification.excitation import MoveLimits, random_move
from dynamics.identification.experiment import torques
from dynamics.simulation import simulate
from dynamics.systems.arm import two_link_arm
from dynamics.systems.pendulum import pendulum
from dynamics.tracing import Array

SWING = {"L": 0.8, "c": 0.08}
ARM = replace(two_link_arm(), elements=(Damper(0, 0.2), Damper(1, 0.05), Friction(0, 0.4), Friction(1, 0.15)))


def _csv(header: str, *columns: Array) -> bytes:
    text = io.BytesIO()
    np.savetxt(text, np.column_stack(columns), "%.6g", ",", header=header, comments="")
    return text.getvalue()


def swing_csv() -> bytes:
    """A pendulum released at 50°, filmed at 30 frames a second by a camera that leans by 2°."""
    run = simulate(pendulum(**SWING), [np.radians(50)], [0], 20.0, rate=30)
    angle = np.degrees(run.q[:, 0]) + 2 + np.random.default_rng(0).normal(0, 0.4, len(run.t))
    return _csv("# Simulated pendulum\ntime (s),angle (deg)", run.t, angle)


def arm_csv() -> bytes:
    """`ARM`, logged unevenly at about 100 Hz, with noisy angles and torques and no speeds."""
    rng, reach = np.random.default_rng(1), np.array([1.4, 1.8])
    t = np.cumsum(rng.uniform(0.007, 0.013, 1200))
    move = random_move(MoveLimits(0 * reach, reach, 2 * reach, 8 * reach), 1)
    q = move.sample(t)[0] + rng.normal(0, 2e-4, (len(t), 2))
    tau = torques(ARM, move, t) + rng.normal(0, (0.4, 0.15), (len(t), 2))
    return _csv("# Simulated two-link arm\ntime (s),q1 (rad),q2 (rad),tau1 (N*m),tau2 (N*m)", t, q, tau)
