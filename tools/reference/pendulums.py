"""The pendulum by elliptic functions, and the double pendulum by Lagrange's equations in absolute angles."""

import numpy as np
from scipy.linalg import eigh
from scipy.special import ellipj, ellipk

from tools.reference.common import Array, Block, g, integrate

MASS = 1.0
LENGTH = 1.0
OMEGA = np.sqrt(g / LENGTH)
EQUAL = {"m1": 1.0, "m2": 1.0, "L1": 1.0, "L2": 1.0}
UNEQUAL = {"m1": 2.0, "m2": 0.5, "L1": 1.2, "L2": 0.7}


def _trajectory(theta0_deg: float) -> Block:
    """sin(θ/2) = k sn(K − ω t), where k = sin(θ₀/2)."""
    theta0 = np.radians(theta0_deg)
    k = np.sin(theta0 / 2)
    t = np.linspace(0, 5, 11)
    sn, cn, _, _ = ellipj(ellipk(k**2) - OMEGA * t, k**2)
    theta = 2 * np.arcsin(k * sn)
    return {
        "theta0_deg": theta0_deg,
        "c": 0,
        "energy_above_bottom": MASS * g * LENGTH * (1 - np.cos(theta0)),
        "rows": np.column_stack([t, np.degrees(theta), -2 * k * OMEGA * cn]),
    }


def _periods(amplitudes_deg: list[float]) -> Block:
    small = 2 * np.pi / OMEGA
    exact = 4 / OMEGA * ellipk(np.sin(np.radians(amplitudes_deg) / 2) ** 2)
    return {"T_small_angle": small, "rows": np.column_stack([amplitudes_deg, exact, exact / small])}


def _damped(theta0_deg: float, c: float) -> Block:
    def rates(t: float, x: Array) -> list[float]:
        return [x[1], -(OMEGA**2) * np.sin(x[0]) - c * x[1]]

    motion = integrate(rates, [np.radians(theta0_deg), 0], 10.5, events=lambda t, x: x[1])
    times = np.array([1.0, 2, 5, 10])
    theta, omega = motion.sol(times)
    turning = motion.t_events[0]
    peak_times = turning[(turning > 0) & (motion.sol(turning)[0] > 0)]
    peaks = np.degrees(motion.sol(peak_times)[0])
    omega_d = np.sqrt(OMEGA**2 - c**2 / 4)
    return {
        "theta0_deg": theta0_deg,
        "c": c,
        "linear_theory": {
            "decay_rate": c / 2,
            "omega_d": omega_d,
            "zeta": c / (2 * OMEGA),
            "log_decrement": np.pi * c / omega_d,
            "envelope_factor": OMEGA / omega_d,
        },
        "states": {"rows": np.column_stack([times, np.degrees(theta), omega])},
        "positive_peaks": {"rows": np.column_stack([peak_times, peaks, theta0_deg * np.exp(-c * peak_times / 2)])},
    }


def _rod_tension() -> Block:
    degrees = [(30, 30), (30, 15), (30, 0), (90, 90), (90, 0), (170, 170), (170, 120), (170, 90), (170, 0)]
    theta0, theta = np.radians(degrees).T
    return {"rows": np.column_stack([degrees, MASS * g * (3 * np.cos(theta) - 2 * np.cos(theta0))])}


def pendulum() -> Block:
    return {
        "params": {"m": MASS, "L": LENGTH, "g": g},
        "trajectory": _trajectory(30),
        "periods": _periods([5, 30, 90, 170, 179]),
        "damped": _damped(30, 0.5),
        "rod_tension": _rod_tension(),
    }


def _mass_matrix(difference: float, m1: float, m2: float, L1: float, L2: float) -> Array:
    coupling = m2 * L1 * L2 * np.cos(difference)
    return np.array([[(m1 + m2) * L1**2, coupling], [coupling, m2 * L2**2]])


def _stiffness(m1: float, m2: float, L1: float, L2: float) -> Array:
    """The k in V = −k₁ cos θ₁ − k₂ cos θ₂."""
    return g * np.array([(m1 + m2) * L1, m2 * L2])


def _release(params: dict[str, float], theta0_deg: list[float]) -> Block:
    stiffness = _stiffness(**params)

    def rates(t: float, x: Array) -> Array:
        theta, omega = x[:2], x[2:]
        difference = theta[0] - theta[1]
        h = params["m2"] * params["L1"] * params["L2"] * np.sin(difference)
        centrifugal = h * np.array([omega[1] ** 2, -(omega[0] ** 2)])
        alpha = np.linalg.solve(_mass_matrix(difference, **params), -centrifugal - stiffness * np.sin(theta))
        return np.concatenate([omega, alpha])

    theta0 = np.radians(theta0_deg)
    times = np.array([1.0, 2, 5])
    states = integrate(rates, [*theta0, 0, 0], times[-1]).sol(times)
    return {
        "params": params,
        "theta0_deg": theta0_deg,
        "energy": -stiffness @ np.cos(theta0),
        "rows": np.column_stack([times, *states]),
    }


def _modes(params: dict[str, float]) -> Block:
    squares, shapes = eigh(np.diag(_stiffness(**params)), _mass_matrix(0, **params))
    omega = np.sqrt(squares)
    return {
        "params": params,
        "omega": omega,
        "frequency_hz": omega / (2 * np.pi),
        "th2_over_th1": shapes[1] / shapes[0],
    }


def double_pendulum() -> Block:
    return {
        "regular": _release(EQUAL, [10, 20]),
        "chaotic": _release(EQUAL, [120, -10]),
        "unequal": _release(UNEQUAL, [40, -25]),
        "normal_modes": {"cases": [_modes(EQUAL), _modes(UNEQUAL)]},
    }
