"""Constrained motion: M q'' = force + Phi_q^T lambda, with Phi_q q'' = gamma keeping Phi(q, t) = 0. SI units."""

import numpy as np
from numpy import cos, ndarray, sin
from scipy.integrate import solve_ivp

# The values on the page.
mechanism, drive = "four_bar", "speed"
masses, lengths = [1.0], [0.1, 0.35, 0.3]
ground, density, g = 0.4, 2.0, 9.81
speed, torque, damping = 5.0, 0.5, 0.1  # of the crank
start = [1.047198, 0.586227, 1.952862]  # each link's angle from +x, rad
duration = 2.0

l = np.array(lengths)
match mechanism:
    case "four_bar":
        # The loop is cut at C. q holds the angles of the crank, the coupler and the rocker.
        m = density * l
        q0 = np.array(start)
    case _:
        # q holds each bob's x and y. Each rod is a constraint, scaled so that -lambda is its tension.
        m = np.array(masses)
        q0 = np.cumsum(np.column_stack([l * cos(start), l * sin(start)]), axis=0).ravel()


def free_body(q: ndarray, v: ndarray) -> tuple[ndarray, ndarray]:
    """M, and the force tau - C v - G."""
    match mechanism:
        case "four_bar":
            coupling, bend = m[1] * l[0] * l[1] / 2, q[0] - q[1]
            M = np.diag((m / 3 + [m[1], 0, 0]) * l**2)
            M[0, 1] = M[1, 0] = coupling * cos(bend)
            force = -coupling * sin(bend) * np.array([v[1] ** 2, -(v[0] ** 2), 0])
            force -= g * (m / 2 + [m[1], 0, 0]) * l * cos(q)
            match drive:
                case "torque":
                    force[0] += torque - damping * v[0]
            return M, force
        case _:
            return np.diag(np.repeat(m, 2)), np.outer(m, [0, -g]).ravel()


def constraints(t: float, q: ndarray, v: ndarray) -> tuple[ndarray, ndarray, ndarray]:
    """Phi, Phi_q and gamma."""
    match mechanism:
        case "four_bar":
            links = l * [1, 1, -1] * np.array([cos(q), sin(q)])  # A to B, B to C, C to D
            Phi = links.sum(axis=1) - [ground, 0]  # its lambda is the force at C
            Phi_q = np.array([-links[1], links[0]])
            gamma = links @ v**2
            match drive:
                case "speed":
                    # A third constraint holds the crank's speed. Its lambda is the motor's torque.
                    Phi = np.append(Phi, q[0] - q0[0] - speed * t)
                    Phi_q = np.vstack([Phi_q, [1, 0, 0]])
                    gamma = np.append(gamma, 0)
            return Phi, Phi_q, gamma
        case _:
            n = len(m)
            D = np.eye(n) - np.eye(n, k=-1)  # from the bobs' positions to the rods' vectors
            r, r_dot = D @ q.reshape(n, 2), D @ v.reshape(n, 2)
            Phi = ((r**2).sum(axis=1) - l**2) / (2 * l)
            Phi_q = (D[:, :, None] * r[:, None, :]).reshape(n, 2 * n) / l[:, None]
            return Phi, Phi_q, -(r_dot**2).sum(axis=1) / l


def accelerate(t: float, q: ndarray, v: ndarray) -> list[ndarray]:
    """q'' and lambda, from one linear system."""
    M, force = free_body(q, v)
    _, Phi_q, gamma = constraints(t, q, v)
    matrix = np.block([[M, -Phi_q.T], [Phi_q, np.zeros((len(gamma), len(gamma)))]])
    return np.split(np.linalg.solve(matrix, np.concatenate([force, gamma])), [len(q)])


def f(t: float, x: ndarray) -> ndarray:
    q, v = np.split(x, 2)
    return np.concatenate([v, accelerate(t, q, v)[0]])


v0 = np.zeros_like(q0)
match drive:
    case "speed":
        v0 = np.linalg.solve(constraints(0, q0, v0)[1], [0, 0, speed])
motion = solve_ivp(f, (0, duration), [*q0, *v0], "LSODA", np.linspace(0, duration, 11), rtol=1e-11, atol=1e-11)
for t, x in zip(motion.t, motion.y.T, strict=True):
    q, v = np.split(x, 2)
    lam = accelerate(t, q, v)[1]
    drift = np.abs(constraints(t, q, v)[0]).max()  # it grows, since only the second derivative of Phi is held at 0
    print(f"t = {t:.2f} s   q = {q.round(4)}   lambda = {lam.round(3)}   |Phi| = {drift:.0e}")
