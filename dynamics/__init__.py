"""Rigid-body dynamics, written to be read.

The names in `__all__` are the public API: array-likes in, NumPy out, SI units and radians. Every other module is there
to be read, and may change. A good order:

1. `symbols`, `rotations`, `spatial`, `inertia`, `joints`, `model`: the vocabulary.
2. `kinematics`, `energy`, `lagrange`: the equation of motion from the energies.
3. `rnea`, `crba`, `aba`, `coriolis`: the same equation by recursion.
4. `forces`, `equations`, `state`, `dormand_prince`, `integrators`, `simulation`, `fixed_step`: from the equation to
   a motion.

These files are the core, with `checked_terms`, which checks a caller's arguments, `errors`, which words the refusals,
and `work`, which lets a server call off a run. They import only each other and `tracing`. Then take any one subject.
Its package says what to read first.

    control         trajectories, control laws and their stability
    constraints     closed chains and rolling contact
    linear          equilibria, their stability, frequencies and modes
    rigid_body      the inertia tensor, attitude and free spin
    robots          Denavit-Hartenberg parameters, motor loads, simplified and elastic models
    systems         the mechanisms on the pages
    analysis        periods, chaos, free-body diagrams, rotating frames and task space
    hands_on        a hand as a force, and the energy balance of a run without end
    flight          trimming and flying a quadrotor
    identification  base parameters from torques
    measured        real recordings: a pendulum's swing, an arm's log, and a flight beside its model
    builder         a mechanism of your own, and its equations in symbols
    api             kinematics, your own controller, linear models and animation
    urdf, formulas, tracing    no physics: reading robots' files and typed formulas, and running fast

Conventions:

- M q̈ + C q̇ + G = τ + Jᵀ F + Φ_qᵀ λ, where F acts on the mechanism.
- Pendulums: angles from the downward vertical, counter-clockwise, with y up.
- The arm: q1 from +x, q2 relative to link 1, gravity along −y.
- The quadrotor: NED world, FRD body, Z-Y-X angles for display, quaternions (w first) for integration.
- Spatial vectors put the angular part first. Inertia entries are tensor entries: Ixy = −∫ x y dm.
"""

from dynamics.api.animation import animate
from dynamics.api.driving import linearize, simulate
from dynamics.api.geometry import equations_of_motion, forward_kinematics, jacobian
from dynamics.api.resting import equilibria
from dynamics.api.vehicle import quadrotor
from dynamics.builder.attachments import pin, point_force, spring
from dynamics.builder.links import from_dh, link, mechanism
from dynamics.checked_terms import coriolis_matrix, forward_dynamics, gravity_torque, inverse_dynamics, mass_matrix
from dynamics.errors import InputError
from dynamics.identification.identifiability import base_parameters
from dynamics.measured.arm_fit.fit import identify
from dynamics.measured.flight_logs.reader import read_flight_log
from dynamics.measured.pendulum_fit.fit import fit_pendulum
from dynamics.systems.arm import two_link_arm
from dynamics.systems.double_pendulum import double_pendulum
from dynamics.systems.pendulum import pendulum
from dynamics.urdf.reader import load_urdf

__all__ = [
    "InputError",
    "animate",
    "base_parameters",
    "coriolis_matrix",
    "double_pendulum",
    "equations_of_motion",
    "equilibria",
    "fit_pendulum",
    "forward_dynamics",
    "forward_kinematics",
    "from_dh",
    "gravity_torque",
    "identify",
    "inverse_dynamics",
    "jacobian",
    "linearize",
    "link",
    "load_urdf",
    "mass_matrix",
    "mechanism",
    "pendulum",
    "pin",
    "point_force",
    "quadrotor",
    "read_flight_log",
    "simulate",
    "spring",
    "two_link_arm",
]
