"""The two-link arm by its closed-form equations, and the four-bar by free-body diagrams."""

import numpy as np

from tools.reference.common import Array, Block, direction, g, perpendicular

ARM = {"m1": 2, "m2": 1.5, "l1": 0.5, "l2": 0.4, "lc1": 0.22, "lc2": 0.18, "I1": 0.05, "I2": 0.025}
TIP_FORCE = np.array([10.0, -5.0])

LENGTHS = np.array([0.1, 0.35, 0.3])  # crank AB, coupler BC, rocker DC
MASSES = np.array([0.2, 0.7, 0.6])
GROUND = 0.4
CRANK_ANGLE = np.radians(60)
CRANK_SPEED = 5.0
TORQUE = 0.5


def _arm_state(q_deg: list[float], qd: list[float], qdd: list[float]) -> Block:
    m1, m2, l1, l2, lc1, lc2, I1, I2 = ARM.values()
    q1, q2 = np.radians(q_deg)
    M22 = I2 + m2 * lc2**2
    M12 = M22 + m2 * l1 * lc2 * np.cos(q2)
    M11 = I1 + m1 * lc1**2 + I2 + m2 * (l1**2 + lc2**2 + 2 * l1 * lc2 * np.cos(q2))
    M = np.array([[M11, M12], [M12, M22]])
    h = m2 * l1 * lc2 * np.sin(q2)
    C = h * np.array([[-qd[1], -qd[0] - qd[1]], [qd[0], 0]])
    G2 = m2 * g * lc2 * np.cos(q1 + q2)
    G = np.array([(m1 * lc1 + m2 * l1) * g * np.cos(q1) + G2, G2])
    forearm = l2 * direction(q1 + q2)
    J = np.column_stack([perpendicular(l1 * direction(q1) + forearm), perpendicular(forearm)])
    tau = M @ qdd + C @ qd + G
    return {
        "q_deg": q_deg,
        "qd": qd,
        "qdd": qdd,
        "M": M,
        "C": C,
        "coriolis": [-2 * h * qd[0] * qd[1], 0],
        "centrifugal": [-h * qd[1] ** 2, h * qd[0] ** 2],
        "G": G,
        "J": J,
        "tau": tau,
        "tau_with_tip_force": tau - J.T @ TIP_FORCE,
    }


def two_link_arm() -> Block:
    states = [
        _arm_state([30, 45], [1, -0.5], [0.5, 2]),
        _arm_state([0, 90], [2, 3], [0, 0]),
        _arm_state([-70, -120], [-3.2, 1.5], [4, -6]),
    ]
    return {"params": ARM | {"g": g}, "tip_force": TIP_FORCE, "states": states}


def _assemble(branch: int) -> Array:
    """The three angles, by the law of cosines in the triangle BCD. Branch 1 is open and −1 is crossed."""
    crank, coupler, rocker = LENGTHS
    BD = np.array([GROUND, 0]) - crank * direction(CRANK_ANGLE)
    diagonal = np.linalg.norm(BD)
    at_B = np.arccos((coupler**2 + diagonal**2 - rocker**2) / (2 * coupler * diagonal))
    coupler_angle = np.arctan2(BD[1], BD[0]) + branch * at_B
    DC = coupler * direction(coupler_angle) - BD
    return np.array([CRANK_ANGLE, coupler_angle, np.arctan2(DC[1], DC[0])])


def _close_loop(links: Array, crank_rate: float, remainder: Array) -> Array:
    """The three rates for which rate₁ z × AB + rate₂ z × BC − rate₃ z × DC equals the remainder."""
    AB, BC, DC = links
    matrix = np.column_stack([perpendicular(BC), -perpendicular(DC)])
    return np.array([crank_rate, *np.linalg.solve(matrix, remainder - crank_rate * perpendicular(AB))])


def _loads(links: Array, omega: Array, crank_alpha: float) -> Block:
    """The accelerations, then the pin forces and the torque from each link's Newton-Euler equations."""
    centripetal = omega[:, None] ** 2 * links
    alpha = _close_loop(links, crank_alpha, centripetal[0] + centripetal[1] - centripetal[2])
    arms = np.array([perpendicular(link) for link in links])  # the moment of F at a link's far end is arm · F
    ends = alpha[:, None] * arms - centripetal
    centres = np.array([ends[0] / 2, ends[0] + ends[1] / 2, ends[2] / 2])
    pin_totals = MASSES[:, None] * (centres + np.array([0, g]))
    # Each link's moments about its near end.
    moments = MASSES * LENGTHS**2 / 12 * alpha + (arms * pin_totals).sum(axis=1) / 2
    F_C = np.linalg.solve(arms[1:], [moments[1], -moments[2]])
    F_B = pin_totals[1] - F_C
    return {
        "torque": moments[0] + arms[0] @ F_B,
        "alpha": alpha,
        "F_A": pin_totals[0] + F_B,
        "F_B": F_B,
        "F_C": F_C,
        "F_D": pin_totals[2] + F_C,
    }


def four_bar() -> Block:
    angles = _assemble(1)
    links = np.array([length * direction(angle) for length, angle in zip(LENGTHS, angles, strict=True)])
    omega = _close_loop(links, CRANK_SPEED, np.zeros(2))
    steady = _loads(links, omega, 0)
    effective_inertia = _loads(links, omega, 1)["torque"] - steady["torque"]
    return {
        "params": {"lengths": LENGTHS, "ground": GROUND, "masses": MASSES},
        "angles_deg": np.degrees(angles),
        "B": links[0],
        "C": links[0] + links[1],
        "crossed_branch_angles_deg": np.degrees(_assemble(-1)),
        "omega": omega,
        "given_torque": _loads(links, omega, (TORQUE - steady["torque"]) / effective_inertia),
        "constant_crank_speed": steady,
    }
