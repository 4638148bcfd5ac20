"""The scripts of the Code tab. The pendulums and the four-bar stand alone; the other mechanisms call the engine."""

import numpy as np

from dynamics import InputError
from dynamics.constraints.motion import simulate_constrained
from dynamics.integrators import sample_times
from pages.kit.controls import Values
from pages.lessons.constraints.linkages import DURATION, four_bar_start, lengths_of
from pages.lessons.constraints.pendulums import bobs_of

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


_OPEN_LOOP = '''"""A loop closes only if its longest link is shorter than the other three together."""

lengths = {lengths}
gap = 2 * max(lengths) - sum(lengths)
print(f"the loop cannot close: at best, {{gap:.3g}} m is left open")
'''

_WITH_ENGINE = '''"""The run on the stage. This script needs Dynamics Lab installed."""

import numpy as np

{body}
for row in range(0, len(motion.t), max(len(motion.t) // 10, 1)):
    print(f"t = {{motion.t[row]:.2f}} s   q = {{np.round(motion.q[row], 4)}}")
print(f"energy residual, as a share of the energy: {{motion.balance.error:.0e}}")
'''

_BODIES = {
    "foot": """\
from dynamics.systems.stance import Leg, Sway, stand

leg = Leg(Sway({sway}, 2 * np.pi * {sway_rate}, {height}, duration=5.0), mass={body_mass}, g=9.81)
motion = stand(leg, friction={mu}, rate=60 * max({sway_rate}, 2))
print("friction coefficient needed:", np.abs(motion.tau[:, 0] / motion.tau[:, 1]).max())""",
    "slider_crank": """\
from dynamics.constraints.assembly import assemble
from dynamics.constraints.motion import simulate_constrained
from dynamics.systems import linkages

linkage = linkages.slider_crank({crank}, {coupler}, piston={piston}, load={load}, density={density}, g={g})
guess = linkages.slider_crank_guess({crank}, {coupler}, np.radians({angle}))
if "{drive}" == "speed":
    mechanism = linkages.at_speed(linkage, guess[0], {speed})
    q, qd = assemble(mechanism, guess, [{speed}, 0, 0], hold=[0])
else:
    mechanism = linkages.with_torque(linkage, {torque}, {damping})
    q, qd = assemble(mechanism, guess, hold=[0])
motion = simulate_constrained(mechanism, q, qd, np.linspace(0, 4, 401))""",
    "swing": """\
from dynamics.constraints.motion import simulate_constrained
from dynamics.systems.linkages import swing

mechanism, q = swing({L}, np.radians({release}), "{middle}", density={density}, g={g})
motion = simulate_constrained(mechanism, q, np.zeros_like(q), np.linspace(0, 6, 361))""",
    "delta": """\
from dynamics.constraints.assembly import assemble
from dynamics.constraints.motion import simulate_constrained
from dynamics.systems.delta import delta

mechanism, guess = delta({arm}, {forearm}, {radius}, {depth}, {lap_speed}, {payload}, {g})
q, qd = assemble(mechanism, guess)
motion = simulate_constrained(mechanism, q, qd, np.linspace(0, 2 * np.pi / {lap_speed}, 401))  # one lap
print("peak motor torque (N m):", np.abs(motion.tau).max())""",
    "skate": """\
from dynamics.constraints.motion import simulate_constrained
from dynamics.systems.skate import skate

mechanism = skate(np.radians({slope}), {offset}, g={g})
motion = simulate_constrained(mechanism, [0, 0, -np.pi / 2], [0, -({push}), {spin}], np.linspace(0, 8, 481))""",
    "wheel": """\
from dynamics.constraints.motion import simulate_constrained
from dynamics.systems.skate import wheel

mechanism = wheel(np.radians({slope}), 0.3, g={g})
motion = simulate_constrained(mechanism, [0, 0], [0, 0], np.linspace(0, 2.5, 201))""",
    "joints": """\
from dynamics.simulation import simulate
from dynamics.systems.joint_gallery import JOINTS, gallery, kicked
from dynamics.tracing import numeric

names = list(JOINTS) if "{joint}" in ("all", "fixed") else ["{joint}"]
model = gallery(names, {tether})
qd = numeric(kicked, model, {kick})(model.neutral())
motion = simulate(model, model.neutral(), qd, 6.0, rate=40)""",
    "elements": """\
from dynamics.simulation import simulate
from dynamics.systems.carriage import Shaker, carriage

model = carriage({mass}, {k}, {b}, {friction}, {gap}, {impact_loss})
motion = simulate(model, [{x0}], [0], 6.0, Shaker({force}, {frequency}), rate=90)""",
}


def script(v: Values) -> str:
    if v.mechanism in _BODIES:
        return _WITH_ENGINE.format(body=_BODIES[v.mechanism].format_map(v))
    if v.mechanism == "four_bar":
        return _four_bar(v)
    masses, lengths, angles = bobs_of(v)
    return _PENDULUM.format(masses=masses, lengths=lengths, angles=angles, g=v.g) + _SOLVER


def _four_bar(v: Values) -> str:
    try:
        start = four_bar_start(v)
    except InputError as error:
        if error.code != "cannot_close":
            raise
        return _OPEN_LOOP.format(lengths=lengths_of(v))
    motion = simulate_constrained(*start, sample_times(DURATION / 2, 50))
    duration = np.format_float_positional(
        motion.t[-1] * (0.9 if motion.dead_point else 1), 3, fractional=False, trim="0"
    )
    drive = {"torque": 0.0, "damping": 0.0} if v.drive == "speed" else {"speed": None}
    # RK4 needs h · damping / inertia below about 2, and the crank never feels less inertia than this.
    inertia = v.density * v.crank**2 * (v.crank / 3 + v.coupler / 4)
    steps = 500 * int(np.ceil(v.damping / inertia / 500)) if v.drive == "torque" else 500
    comment = "  # it ends before the dead point" if motion.dead_point else ""
    found = {"start": start[1].round(12).tolist(), "duration": duration + comment, "steps": steps}
    return _FOUR_BAR.format_map(v | drive | found) + _SOLVER
