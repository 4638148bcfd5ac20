"""Rigid-body dynamics, written to be read.

The names in `__all__` are the public API: array-likes in, NumPy out, SI units and radians. Every other module is there
to be read, and may change. A good order:

1. `rotations`, `spatial`, `inertia`, `joints`, `model`: the vocabulary.
2. `kinematics`, `energy`, `lagrange`: the equation of motion from the energies.
3. `rnea`, `crba`, `aba`, `coriolis`: the same equation by recursion.
4. `forces`, `equations`, `integrators`, `simulation`: from the equation to a motion.

Then any one topic, with its mechanisms in `systems/`:

- Pendulums: `oscillation`, `fixed_step`, `chaos`.
- The arm: `free_bodies`, `rotating`, `task_space`, `passivity`, `method_costs`.
- Control: `trajectories`, `control`, `stability`.
- Robots: `dh`, `robot`, `robot_motion`, `simplification`, `flexibility`.
- One rigid body: `solids`, `validity`, `attitude`, `spinning`, `frames`.
- The quadrotor: `trim`, `manoeuvres`, `autopilot`, `flight`, `shortcuts`; `logged/` compares it with a real flight.
- Closed chains: `constraints`, `multipliers`, `assembly`, `constrained_motion`.
- Identification: `regressor`, `identifiability`, `twins`, `least_squares`, `excitation`, `experiment`, `feasibility`.
- Measured data: `signals`, `identification`, `examples`, which simulates files to try the fits on.
- A recorded swing: `swing`, `sensors`, `sensor_choice`, `free_swing`, `swing_fit`, `pendulum_fit`.
- Interview practice: `exercises`.

The rest holds no physics: `tracing` and `replay` make it fast, `io/` reads files, and `errors` words the refusals.

Conventions:

- M q̈ + C q̇ + G = τ + Jᵀ F + Φ_qᵀ λ, where F acts on the mechanism.
- Pendulums: angles from the downward vertical, counter-clockwise, with y up.
- The arm: q1 from +x, q2 relative to link 1, gravity along −y.
- The quadrotor: NED world, FRD body, Z-Y-X angles for display, quaternions (w first) for integration.
- Spatial vectors put the angular part first. Inertia entries are tensor entries: Ixy = −∫ x y dm.
"""

from dynamics._api import coriolis_matrix, forward_dynamics, gravity_torque, inverse_dynamics, mass_matrix, simulate
from dynamics.errors import InputError
from dynamics.identifiability import base_parameters
from dynamics.identification import identify
from dynamics.io.flight_log import read_flight_log
from dynamics.io.urdf import load_urdf
from dynamics.pendulum_fit import fit_pendulum
from dynamics.systems.arm import two_link_arm
from dynamics.systems.double_pendulum import double_pendulum
from dynamics.systems.pendulum import pendulum

__all__ = [
    "InputError",
    "base_parameters",
    "coriolis_matrix",
    "double_pendulum",
    "fit_pendulum",
    "forward_dynamics",
    "gravity_torque",
    "identify",
    "inverse_dynamics",
    "load_urdf",
    "mass_matrix",
    "pendulum",
    "read_flight_log",
    "simulate",
    "two_link_arm",
]
