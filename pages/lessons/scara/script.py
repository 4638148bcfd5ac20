"""The scripts of the Code tab: the sampled controller's cycle, or one swing on elastic joints."""

import numpy as np

from dynamics.model import Model
from dynamics.robots.flexibility import DAMPING_RATIO
from dynamics.robots.scara_cycle import LIFT, LOST, PICK, SETTLING, SHAKING, SWING, USUAL_POSE, swing_time
from dynamics.robots.simplification import KEPT, minimal
from pages.kit.controls import Values
from pages.lessons.scara.cycle import believed_of, robot_of, switches_of
from pages.lessons.scara.identified import PROCESSOR

_ROBOT = '''"""A SCARA in its eight base parameters. SI units. The joints are shoulder, elbow, wrist and lift."""

import numpy as np

L, g = {lengths}, {g}
ROBOT = {robot}
START = {start}
SWING, T = {swing}, {T!r}
SUMS = np.tri(3)  # a link's angle is the sum of the joint angles up to it


def dynamics(parameters, q, speed_pairs):
    """M, and C q' + G. `speed_pairs` holds the products of two joint speeds, of the turning joints."""
    ZZ, MX, MY, M4 = parameters
    angle = SUMS @ q[:3]
    w_squared = np.diag(SUMS @ speed_pairs @ SUMS.T)
    A, N = np.diag(ZZ), np.zeros(3)
    for a, b in (0, 1), (0, 2), (1, 2):
        cos, sin = np.cos(angle[b] - angle[a]), np.sin(angle[b] - angle[a])
        A[a, b] = A[b, a] = L[a] * (MX[b] * cos - MY[b] * sin)
        Q = L[a] * (MX[b] * sin + MY[b] * cos)
        N[a] -= Q * w_squared[b]
        N[b] += Q * w_squared[a]
    M = np.diag([0, 0, 0, M4])
    M[:3, :3] = SUMS.T @ A @ SUMS
    return M, np.append(SUMS.T @ N, M4 * g)


def quintic(t, duration):
    """From 0 to 1, with its velocity and acceleration."""
    u = min(max(t / duration, 0), 1)
    s = u**3 * (10 - 15 * u + 6 * u**2)
    return np.array([s, 30 * (u - u**2) ** 2 / duration, 60 * u * (1 - u) * (1 - 2 * u) / duration**2])


def tip(q):
    angle = np.cumsum(q[:2])
    return np.array([L @ np.cos(angle), L @ np.sin(angle), q[3]])
'''

_CYCLE = '''

BELIEVED = {believed}  # the controller's model
KEPT = {kept}  # its velocity terms
INDEPENDENT, THRESHOLD = {independent}, {threshold}  # a constant inertia for each axis; no C below this speed
PERIOD, SERVO = 1e-3, {servo}  # s, Hz
DELAY, SLOW_DELAY = {delay!r}, {slow_delay!r}  # s to compute the torque, with C and without
LIFT = {lift}
USUAL_M, WEIGHT = dynamics(BELIEVED, START + SWING / 2, np.zeros((3, 3)))


def path(t):
    """Up, across and down, and the same way back: positions, velocities and accelerations."""
    state = np.outer([1, 0, 0], START)
    for begins, across in (0, SWING), (1.26 * T, -SWING):
        state += np.outer(quintic(t - begins, 0.4 * T), LIFT)
        state += np.outer(quintic(t - begins - 0.12 * T, T), across)
        state -= np.outer(quintic(t - begins - 0.84 * T, 0.4 * T), LIFT)
    return state


def feedforward(q, qd, qdd):
    """The model's torque, and the time taken to compute it."""
    if INDEPENDENT:
        return USUAL_M.diagonal() * qdd + WEIGHT, DELAY
    slow = np.abs(qd[:3]).max() < THRESHOLD
    M, rest = dynamics(BELIEVED, q, np.zeros((3, 3)) if slow else KEPT * np.outer(qd[:3], qd[:3]))
    return M @ qdd + rest, SLOW_DELAY if slow else DELAY


def midpoint(x, tau, h):
    def rate(x):
        M, rest = dynamics(ROBOT, x[0], np.outer(x[1, :3], x[1, :3]))
        return np.array([x[1], np.linalg.solve(M, tau - rest)])

    return x + h * rate(x + h / 2 * rate(x))


omega = 2 * np.pi * SERVO
x = np.array([START, np.zeros(4)])
tau = dynamics(ROBOT, START, np.zeros((3, 3)))[1]
worst = 0.0
for t in np.arange(0, 2.5 * T + PERIOD, PERIOD):
    q_d, qd_d, _ = path(t)
    error = np.linalg.norm(tip(x[0]) - tip(q_d))
    if error > {lost} or np.abs(qd_d - x[1]).max() > {shaking}:
        print(f"the arm leaves its path at {{t:.3f}} s")
        break
    worst = max(worst, error)
    feedback = USUAL_M.diagonal() * (omega**2 * (q_d - x[0]) + 1.4 * omega * (qd_d - x[1]))
    model, delay = feedforward(*path(t + PERIOD / 2))
    x = midpoint(x, tau, delay)  # the old torque acts while the new one is being computed
    tau = model + feedback
    x = midpoint(x, tau, PERIOD - delay)
print(f"peak tip error: {{1000 * worst:.3g}} mm")
'''

_ELASTIC = '''

STIFFNESS, BACKLASH = {stiffness!r}, {backlash!r}  # N m/rad, rad. The wrist and the lift are locked.
GOAL = START + SWING
GOAL[2] = 0
M_GOAL = dynamics(ROBOT, GOAL, np.zeros((3, 3)))[0][:2, :2]
DAMPING = 2 * {ratio} * np.sqrt(STIFFNESS * M_GOAL.diagonal())


def rate(t, x):
    """The motors follow the path exactly, and pull the links through springs."""
    s, sd, _ = quintic(t, T)
    twist = START[:2] + SWING[:2] * s - x[0]
    play = twist.clip(-BACKLASH / 2, BACKLASH / 2)
    tau = STIFFNESS * (twist - play) + DAMPING * (SWING[:2] * sd - x[1])
    speeds = np.append(x[1], 0)
    M, rest = dynamics(ROBOT, np.append(x[0], 0), np.outer(speeds, speeds))
    return np.array([x[1], np.linalg.solve(M[:2, :2], tau - rest[:2])])


h = 5e-4
x = np.array([START[:2], np.zeros(2)])
ringing = 0.0
for t in np.arange(0, T + {settling}, h):
    if t >= T:
        ringing = max(ringing, np.linalg.norm(tip(np.append(x[0], [0, 0])) - tip(GOAL)))
    k1 = rate(t, x)
    k2 = rate(t + h / 2, x + h / 2 * k1)
    k3 = rate(t + h / 2, x + h / 2 * k2)
    k4 = rate(t + h, x + h * k3)
    x = x + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
frequency = np.sqrt(STIFFNESS / np.linalg.eigvalsh(M_GOAL).max()) / (2 * np.pi)
print(f"first mode: {{frequency:.3g}} Hz, ringing: {{1000 * ringing:.2g}} mm")
'''


def _array(values: np.ndarray) -> str:
    return f"np.array({np.round(values, 14).tolist()})"


def _parameters(robot: Model) -> str:
    law = minimal(robot)
    lines = [
        f"{_array(law.ZZ)},  # ZZ",
        f"{_array(np.r_[0, law.MX])},  # MX; link 1's never matters",
        f"{_array(np.r_[0, law.MY])},  # MY",
        f"{float(law.M4)!r},  # M4",
    ]
    return "(\n" + "".join(f"    {line}\n" for line in lines) + ")"


def _cycle(v: Values) -> str:
    switches = switches_of(v)
    law = switches.law(believed_of(v), USUAL_POSE)
    kept = np.zeros((3, 3), int)
    for i, j in KEPT[v.terms]:
        kept[i, j] = kept[j, i] = 1
    return _CYCLE.format(
        believed=_parameters(believed_of(v)),
        kept=_array(kept),
        independent=v.independent,
        threshold=switches.threshold,
        servo=v.servo,
        delay=law.operations() / (v.processor * 1e6),
        slow_delay=law.operations(speeds=False) / (v.processor * 1e6),
        lift=_array(LIFT),
        lost=LOST,
        shaking=SHAKING,
    )


_IDENTIFIED = '''"""Identify a SCARA, and find how fast it can run. This needs Dynamics Lab installed."""

from dynamics.identification.commissioning import NAMES, fastest_cycle, from_drawings, identified, parameters
from dynamics.systems.scara import scara

robot = scara({payload!r}, {offset!r} / 1000)
drawn = scara({payload!r} * (1 - {unknown!r} / 100), {offset!r} / 1000)  # with only the payload that is known
laws = {{"drawn": from_drawings(robot, drawn), "identified": identified(robot, noise={noise!r} / 100)}}
speeds = {{}}
for name, law in laws.items():
    speeds[name], cycle = fastest_cycle(robot, drawn, law, {tolerance!r} / 1000, {processor:g}, {servo!r})
    print(name, dict(zip(NAMES, parameters(law).round(4).tolist())))
    print(f"  {{cycle.t[-1]:.3f}} s a cycle, with an error of {{1000 * cycle.tip_error.max():.3f}} mm")
'''


def script(v: Values) -> str:
    if v.study == "identify":
        return _IDENTIFIED.format(**v | {"processor": PROCESSOR})
    law = minimal(robot_of(v))
    robot = _ROBOT.format(
        lengths=_array(law.lengths),
        g=law.g,
        robot=_parameters(robot_of(v)),
        start=_array(PICK),
        swing=_array(SWING),
        T=swing_time(v.speed),
    )
    if v.study == "model":
        return robot + _cycle(v)
    backlash = float(np.radians(v.backlash / 60))
    return robot + _ELASTIC.format(
        stiffness=1000 * v.stiffness, backlash=backlash, ratio=DAMPING_RATIO, settling=SETTLING
    )
