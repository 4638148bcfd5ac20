"""Standalone scripts: one mechanism's equations, then the same solver."""

import numpy as np

from dynamics.constraints.motion import simulate_constrained
from dynamics.integrators import sample_times
from pages.kit.controls import Values
from pages.lessons.constraints.linkages import DURATION, four_bar_start

_PENDULUM = '''\
"""Point masses in Cartesian coordinates, q = (x1, y1, ...), each held by a rod: Phi = (|r|^2 - L^2) / (2 L)."""

import numpy as np

m, L, g = np.array({masses}), np.array({lengths}), {g}
angles = np.radians({angles})
duration, steps = 2.0, 500

n = len(m)
D = np.eye(n) - np.eye(n, k=-1)  # from positions to rod vectors
q = np.cumsum(L[:, None] * np.c_[np.sin(angles), -np.cos(angles)], axis=0).ravel()
v = np.zeros(2 * n)


def free_body(q, v):
    """M, and tau - C v - G."""
    return np.diag(np.repeat(m, 2)), np.outer(m, [0, -g]).ravel()


def constraints(t, q, v):
    """Phi, Phi_q, Phi_t and gamma. Scaled like this, -lambda is each rod's tension."""
    r, r_dot = D @ q.reshape(n, 2), D @ v.reshape(n, 2)
    Phi_q = (D[:, :, None] * r[:, None, :]).reshape(n, 2 * n) / L[:, None]
    return ((r**2).sum(axis=1) - L**2) / (2 * L), Phi_q, np.zeros(n), -(r_dot**2).sum(axis=1) / L
'''

_FOUR_BAR = '''\
"""A four-bar, cut at C. q holds the absolute angles of crank, coupler and rocker; lambda[:2] is the force at C."""

import numpy as np

l, ground, density, g = np.array([{crank}, {coupler}, {rocker}]), {ground}, {density}, {g}
speed = {speed}  # the crank's, held by a third constraint whose lambda is the torque; or None
torque, damping = {torque}, {damping}  # on the crank
duration = {duration}
steps = {steps}

m = density * l
start = np.array({start})
q, v = start, np.zeros(3)


def free_body(q, v):
    """M, and tau - C v - G."""
    coupling, bend = m[1] * l[0] * l[1] / 2, q[0] - q[1]
    M = np.diag((m / 3 + [m[1], 0, 0]) * l**2)
    M[0, 1] = M[1, 0] = coupling * np.cos(bend)
    Cv = coupling * np.sin(bend) * np.array([v[1] ** 2, -v[0] ** 2, 0])
    G = g * (m / 2 + [m[1], 0, 0]) * l * np.cos(q)
    return M, np.array([torque - damping * v[0], 0, 0]) - Cv - G


def constraints(t, q, v):
    """Phi, Phi_q, Phi_t and gamma."""
    links = l * [1, 1, -1] * np.array([np.cos(q), np.sin(q)])  # A to B, B to C, C to D
    Phi, Phi_q, gamma = links.sum(axis=1) - [ground, 0], np.array([-links[1], links[0]]), links @ v**2
    if speed is None:
        return Phi, Phi_q, np.zeros(2), gamma
    Phi_t = np.array([0, 0, -speed])
    return np.r_[Phi, q[0] - start[0] - speed * t], np.vstack([Phi_q, [1, 0, 0]]), Phi_t, np.r_[gamma, 0]
'''

_SOLVER = '''

def solve(M, Phi_q, force, wanted):
    """x and lambda in  M x = force + Phi_q.T lambda,  Phi_q x = wanted."""
    matrix = np.block([[M, -Phi_q.T], [Phi_q, np.zeros((len(wanted), len(wanted)))]])
    return np.split(np.linalg.solve(matrix, np.r_[force, wanted]), [len(M)])


def accelerate(t, q, v):
    (M, force), (_, Phi_q, _, gamma) = free_body(q, v), constraints(t, q, v)
    return solve(M, Phi_q, force, gamma)


def project(t, q, v):
    """Back onto Phi = 0, then onto its derivative."""
    M, (Phi, Phi_q, _, _) = free_body(q, v)[0], constraints(t, q, v)
    q = q + solve(M, Phi_q, 0 * q, -Phi)[0]
    _, Phi_q, Phi_t, _ = constraints(t, q, v)
    return q, v + solve(M, Phi_q, 0 * q, -Phi_q @ v - Phi_t)[0]


def rate(t, x):
    return np.array([x[1], accelerate(t, *x)[0]])


h, x = duration / steps, np.array(project(0, q, v))
for step in range(steps):
    t = step * h
    k1 = rate(t, x)
    k2 = rate(t + h / 2, x + h / 2 * k1)
    k3 = rate(t + h / 2, x + h / 2 * k2)
    k4 = rate(t + h, x + h * k3)
    x = np.array(project(t + h, *(x + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4))))
    if (step + 1) % (steps // 10) == 0:
        gap, lam = np.abs(constraints(t + h, *x)[0]).max(), accelerate(t + h, *x)[1]
        print(f"t = {t + h:.2f} s   q = {x[0].round(4)}   lambda = {lam.round(3)}   |Phi| = {gap:.0e}")
'''


def script(v: Values) -> str:
    if n := {"pendulum": 1, "double_pendulum": 2}.get(v.mechanism):
        each = {"masses": [v.m, v.m2][:n], "lengths": [v.L, v.L2][:n], "angles": [v.theta0, v.theta2][:n]}
        return _PENDULUM.format(g=v.g, **each) + _SOLVER
    start = four_bar_start(v)
    motion = simulate_constrained(*start, sample_times(DURATION / 2, 50))
    duration = np.format_float_positional(
        motion.t[-1] * (0.9 if motion.dead_point else 1), 3, fractional=False, trim="0"
    )
    drive = {"torque": 0.0, "damping": 0.0} if v.drive == "speed" else {"speed": None}
    # RK4 needs h · damping / inertia below about 2, and the crank never feels less inertia than this.
    inertia = v.density * v.crank**2 * (v.crank / 3 + v.coupler / 4)
    steps = 500 * int(np.ceil(v.damping / inertia / 500)) if v.drive == "torque" else 500
    comment = "  # it ends before the dead point" * motion.dead_point
    found = {"start": start[1].round(12).tolist(), "duration": duration + comment, "steps": steps}
    return _FOUR_BAR.format_map(v | drive | found) + _SOLVER
