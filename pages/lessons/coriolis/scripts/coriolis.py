"""A mechanism in a horizontal plane: M q'' + C q' = tau. Motors keep the speeds of the joints that are not free."""

import numpy as np
from scipy.integrate import solve_ivp

# The values on the page.
system, elbow = "arm", "driven"
m, m1, m2 = 0.5, 2.0, 1.5  # kg
l1, l2, r0, x0, y0 = 0.5, 0.4, 0.1, 0.0, -1.0  # m
q1, q2, aim = 0.0, 60.0, 90.0  # degrees
qd1, qd2, Omega = 2.0, 3.0, 0.35  # rad/s
throw = 0.7  # m/s, as the thrower sees it
duration = 6.0  # s

I = 0.02  # kg m^2, of what carries the mass
match system:
    case "arm":
        # Two uniform rods. q holds the shoulder's angle and the elbow's.
        start = [*np.radians([q1, q2]), qd1, qd2]
        match elbow:
            case "free":
                free = [1]
            case "driven":
                free = []
    case "bead":
        # A bead on a rod. q holds the rod's angle and the bead's distance r.
        start = [0, r0, Omega, 0]
        free = [1]
    case "turntable":
        # A puck on a turntable. q holds the table's angle, and the puck's x and y on the table.
        start = [0, x0, y0, Omega, throw * np.cos(np.radians(aim)), throw * np.sin(np.radians(aim))]
        free = [1, 2]


def M(q: np.ndarray) -> np.ndarray:
    match system:
        case "arm":
            fore = m2 * l2**2 / 3
            b = m2 * l1 * l2 / 2 * np.cos(q[1])
            return np.array([[(m1 / 3 + m2) * l1**2 + fore + 2 * b, fore + b], [fore + b, fore]])
        case "bead":
            return np.diag([I + m * q[1] ** 2, m])
        case _:
            _, x, y = q
            return m * np.array([[I / m + x**2 + y**2, -y, x], [-y, 1, 0], [x, 0, 1]])


def C(q: np.ndarray, qd: np.ndarray) -> np.ndarray:
    match system:
        case "arm":
            h = m2 * l1 * l2 / 2 * np.sin(q[1])
            return h * np.array([[-qd[1], -qd[0] - qd[1]], [qd[0], 0]])
        case "bead":
            return m * q[1] * np.array([[qd[1], qd[0]], [-qd[0], 0]])
        case _:
            _, x, y = q
            w, vx, vy = qd
            return m * np.array([[x * vx + y * vy, x * w, y * w], [-x * w - vy, 0, -w], [vx - y * w, w, 0]])


def acceleration(q: np.ndarray, qd: np.ndarray) -> np.ndarray:
    """In the rows of the free joints, tau is zero. The other joints do not accelerate."""
    qdd = np.zeros(len(q))
    qdd[free] = np.linalg.solve(M(q)[free][:, free], -(C(q, qd) @ qd)[free])
    return qdd


def f(t: float, state: np.ndarray) -> np.ndarray:
    q, qd = np.split(state, 2)
    return np.concatenate([qd, acceleration(q, qd)])


times = np.linspace(0, duration, 21)
solution = solve_ivp(f, (0, duration), start, "DOP853", times, rtol=1e-11, atol=1e-11)
print("t, then each q, then each tau, in SI units")
for t, state in zip(times, solution.y.T, strict=True):
    q, qd = np.split(state, 2)
    tau = M(q) @ acceleration(q, qd) + C(q, qd) @ qd
    print(*(f"{value:12.6f}" for value in [t, *q, *tau]))
