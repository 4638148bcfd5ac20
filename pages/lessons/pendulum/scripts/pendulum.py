"""A pendulum: M q'' + G = tau - c M q', with q measured from the downward vertical."""

import numpy as np
from scipy.integrate import solve_ivp
from scipy.linalg import solve_continuous_are

# The values on the page.
control, body, method = "none", "point", "adaptive"
m = 1.0  # kg
L = 1.0  # m
g = 9.81  # m/s^2
c = 0.0  # damping, 1/s
tau, limit = 0.0, 4.0  # N m
Q_angle, Q_velocity, R = 100.0, 1.0, 1.0  # the LQR's weights
theta0 = 60.0  # degrees
omega0 = 0.0  # rad/s
duration = 10.0  # s
h = 0.01  # the time step, s

match body:
    case "point":
        lc = L  # from the pivot to the centre of mass
        M = m * L**2  # the inertia about the pivot
    case "rod":
        lc = L / 2  # from the pivot to the centre of mass
        M = m * L**2 / 3  # the inertia about the pivot
match control:
    case "swing_up":
        omega = np.sqrt(m * g * lc / M)  # of small swings
        catch = min(np.arcsin(min(0.8 * limit / (m * g * lc), 1)), 0.5)  # the LQR acts within this angle of the top

        # The linear model at the top, and its LQR.
        A = np.array([[0, 1], [omega**2, -c]])
        B = np.array([[0], [1 / M]])
        P = solve_continuous_are(A, B, np.diag([Q_angle, Q_velocity]), [[R]])
        K = B.T @ P / R
        print("K =", K[0], " poles =", np.linalg.eigvals(A - B @ K))


def energy(q: float, qd: float) -> float:
    return M * qd**2 / 2 + m * g * lc * (1 - np.cos(q))


def motor(q: float, qd: float) -> float:
    match control:
        case "swing_up":
            surplus = energy(q, qd) - energy(np.pi, 0)
            pumping = c * M * qd - 4 / omega * surplus * qd
            from_top = np.arctan2(-np.sin(q), -np.cos(q))
            balancing = -K[0] @ [from_top, qd]
            u = np.clip(5 * (1 - abs(from_top) / catch), 0, 1)
            share = u**3 * (10 - 15 * u + 6 * u**2)  # a smooth switch from one law to the other
            return np.clip(share * balancing + (1 - share) * pumping, -limit, limit)
        case _:
            return tau


def f(t: float, x: np.ndarray) -> np.ndarray:
    """One second-order equation as two of first order."""
    q, qd = x
    G = m * g * lc * np.sin(q)
    return np.array([qd, (motor(q, qd) - G) / M - c * qd])


def step(t: float, x: np.ndarray) -> np.ndarray:
    match method:
        case "euler":
            # Explicit Euler follows the slope at the start of the step.
            return x + h * f(t, x)
        case "semi_implicit":
            # Semi-implicit Euler updates the velocity first, and then moves with the new one.
            qd = x[1] + h * f(t, x)[1]
            return np.array([x[0] + h * qd, qd])
        case _:
            # RK4 averages four slopes.
            k1 = f(t, x)
            k2 = f(t + h / 2, x + h / 2 * k1)
            k3 = f(t + h / 2, x + h / 2 * k2)
            k4 = f(t + h, x + h * k3)
            return x + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)


x0 = np.array([np.radians(theta0), omega0])
match method:
    case "adaptive":
        times = np.append(np.arange(0, duration, 0.5), duration)
        motion = solve_ivp(f, (0, duration), x0, "LSODA", dense_output=True, rtol=1e-11, atol=1e-11).sol
        rows = zip(times, motion(times).T, strict=True)
    case _:
        times = h * np.arange(round(duration / h) + 1)
        states = [x0]
        for t in times[:-1]:
            states.append(step(t, states[-1]))
        every = max(round(min(0.5, duration / 4) / h), 1)
        rows = zip(times[::every], states[::every], strict=True)

print("   t (s)  theta (deg)  omega (rad/s)       energy (J)")
for t, (q, qd) in rows:
    print(f"{t:8.4g} {np.degrees(q):12.4f} {qd:14.4f} {energy(q, qd):16.10f}")
