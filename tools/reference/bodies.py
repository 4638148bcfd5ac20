"""Single bodies: a tumbling box, a quadrotor, and particles in a rotating frame."""

import numpy as np

from tools.reference.common import Array, Block, g, integrate, perpendicular

BOX_MASS = 1.2
BOX_SIDES = np.array([0.3, 0.2, 0.1])

QUADROTOR: Block = {
    "m": 1.2,
    "inertia_diag": np.array([0.012, 0.013, 0.022]),
    "kT": 1e-5,
    "kQ": 1.6e-7,
    "rho": 1.225,
    "CdA": 0.05,
    "rotor_positions": 0.16 * np.array([[1, 1, 0], [-1, -1, 0], [1, -1, 0], [-1, 1, 0]]),
    "spin": np.array([-1, -1, 1, 1]),
}


def _tumble(I: Array, omega0: Array) -> Block:
    """Euler's equations, integrated past the second flip."""
    motion = integrate(lambda t, w: np.cross(I * w, w) / I, omega0, 10, events=lambda t, w: w[1])
    first, second = motion.t_events[0]
    T = I @ omega0**2 / 2
    H = np.linalg.norm(I * omega0)
    ratio = (I[1] - I[0]) * (2 * T * I[2] - H**2) / ((I[2] - I[1]) * (H**2 - 2 * T * I[0]))
    return {
        "omega0": omega0,
        "kinetic_energy": T,
        "angular_momentum": H,
        "elliptic_parameter_m": min(ratio, 1 / ratio),  # one for each side of the separatrix
        "first_flip_time": first,
        "flip_interval": second - first,
        "omega_period": 2 * (second - first),
    }


def torque_free_body() -> Block:
    I = BOX_MASS / 12 * (BOX_SIDES @ BOX_SIDES - BOX_SIDES**2)
    starts = np.array([[0.1, 5, 0.1], [0.01, 5, 0]])
    return {"principal_inertia": I, "cases": [_tumble(I, omega0) for omega0 in starts]}


def _trim(speed: float) -> list[float]:
    weight = QUADROTOR["m"] * g
    drag = QUADROTOR["rho"] * QUADROTOR["CdA"] * speed**2 / 2
    pitch = -np.arctan(drag / weight)
    thrust = np.hypot(weight, drag)
    rotor = np.sqrt(thrust / (4 * QUADROTOR["kT"]))
    rpm = rotor * 60 / (2 * np.pi)
    return [speed, drag, np.degrees(pitch), thrust, rotor, rpm, speed * np.cos(pitch), speed * np.sin(pitch)]


def _from_rest(rotor_speeds: Array) -> Block:
    down = np.array([0.0, 0.0, 1.0])
    thrusts = np.outer(-QUADROTOR["kT"] * rotor_speeds**2, down)
    reaction = -QUADROTOR["kQ"] * (QUADROTOR["spin"] @ rotor_speeds**2) * down
    moment = np.cross(QUADROTOR["rotor_positions"], thrusts).sum(axis=0) + reaction
    return {"rotor_speeds": rotor_speeds, "moment": moment, "pqr_dot": moment / QUADROTOR["inertia_diag"]}


def quadrotor() -> Block:
    rotor_speeds = np.array([[520, 560, 520, 560], [520, 560, 560, 520], [560, 560, 520, 520]])
    return {
        "params": QUADROTOR,
        "trim": {"rows": [_trim(speed) for speed in (0, 5, 10)]},
        "sign_tests_level_at_rest": [_from_rest(speeds) for speeds in rotor_speeds],
    }


def free_particle() -> Block:
    """A straight line in the inertial frame, turned into the rotating one."""
    Omega = 1.5
    r0 = np.array([1.0, 0.0])
    v0 = np.array([-0.5, 0.8])
    velocity = v0 + Omega * perpendicular(r0)
    rows = []
    for t in (0.5, 1, 2, 4):
        cos, sin = np.cos(Omega * t), np.sin(Omega * t)
        to_rotating = np.array([[cos, sin], [-sin, cos]])
        r = to_rotating @ (r0 + velocity * t)
        v = to_rotating @ velocity - Omega * perpendicular(r)
        rows.append([t, *r, *v])
    return {
        "Omega": Omega,
        "r0": r0,
        "v0_relative": v0,
        "coriolis_acceleration_t0": -2 * Omega * perpendicular(v0),
        "centrifugal_acceleration_t0": Omega**2 * r0,
        "jacobi_integral_per_mass": (v0 @ v0 - Omega**2 * (r0 @ r0)) / 2,
        "rows": rows,
    }


def bead() -> Block:
    Omega = 2.0
    m = 0.1
    r0 = 0.1
    t = np.array([0.5, 1, 1.5])
    r = r0 * np.cosh(Omega * t)
    rdot = r0 * Omega * np.sinh(Omega * t)
    N = 2 * m * Omega * rdot
    return {"Omega": Omega, "m": m, "r0": r0, "rdot0": 0, "rows": np.column_stack([t, r, rdot, N, N * r])}
