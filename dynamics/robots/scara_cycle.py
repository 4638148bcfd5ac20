"""How well does a SCARA follow its pick-and-place cycle when its controller takes time to think?

Every millisecond the controller reads q and q̇, and computes

    τ = model(q_d, q̇_d, q̈_d) + Kp (q_d − q) + Kd (q̇_d − q̇).

The motors get τ only after (operations in the model) / (operations a second), and hold it for a period. The model is
evaluated half a period ahead, which cancels the hold's own lag and leaves the computing time uncompensated.
"""

from dataclasses import dataclass, replace
from functools import partial

import casadi as ca
import numpy as np

from dynamics.checked_terms import mass_matrix
from dynamics.control.trajectories import QUINTIC_PEAK_SPEED, Move, Moves, point_to_point, sample
from dynamics.energy import Balance, kinetic_energy, potential_energy
from dynamics.equations import forward_dynamics
from dynamics.errors import InputError
from dynamics.fixed_step import rk4
from dynamics.integrators import iterate
from dynamics.joints import Fixed
from dynamics.kinematics import frames, poses
from dynamics.model import Model
from dynamics.rnea import rnea
from dynamics.robots.flexibility import elastic_joints, first_frequency
from dynamics.robots.simplification import Switches, TorqueLaw
from dynamics.simulation import Motion, simulate
from dynamics.state import Layout
from dynamics.tracing import Array, Expr, numeric, scalar

PERIOD = 1e-3
LOST = 0.05  # m: a run ends before the gripper is this far from its path
SHAKING = 4.0  # rad/s: or before a joint is this far from its speed
SETTLING = 0.6  # s
PICK = np.radians([-55.0, 45.0, 0.0, 0.0])
SWING = np.radians([45.0, 35.0, -45.0, 0.0])
LIFT = np.array([0.0, 0.0, 0.0, 0.05])
USUAL_POSE = PICK + SWING / 2


def swing_time(peak_speed: float) -> float:
    return float(QUINTIC_PEAK_SPEED * SWING[0] / peak_speed)


def pick_and_place(peak_speed: float) -> Moves:
    """Up, across and down, then the same way back, with the payload held throughout and the corners rounded."""
    T, moves = swing_time(peak_speed), []
    for begins, across in ((0.0, SWING), (1.26 * T, -SWING)):
        moves += [Move(tuple(LIFT), begins, 0.4 * T), Move(tuple(across), begins + 0.12 * T, T)]
        moves += [Move(tuple(-LIFT), begins + 0.84 * T, 0.4 * T)]
    return Moves(tuple(PICK), tuple(moves))


@dataclass(frozen=True, eq=False)
class Controller:
    path: Moves
    law: TorqueLaw
    kp: Array
    kd: Array
    threshold: float
    delay: float
    slow_delay: float  # while the speed terms are skipped

    def model_torque(self, t: Expr) -> tuple[Expr, Expr]:
        """What the model asks for at this point of the path, and how long it takes to say so."""
        q, v, a = self.path.state(t)
        slow = ca.norm_inf(v[:3]) < self.threshold
        return self.law.torque(q, ca.if_else(slow, 0, 1) * v, a), ca.if_else(slow, self.slow_delay, self.delay)

    def growth(self, M: Array) -> float:
        """The factor by which a small error can grow in one period, at the worst of these inertia matrices."""
        held, fresh, h = self.delay, PERIOD - self.delay, PERIOD
        # Kp and Kd are proportional, so each eigenvector of M⁻¹ Kp is a loop of its own on (e, ė, the held ë).
        kp = np.linalg.eigvals(np.linalg.solve(M, np.diag(self.kp))).real.reshape(-1, 1, 1)
        coasting = np.array([[1, h, held * (h - held / 2)], [0, 1, held], [0, 0, 0]])
        feedback = np.outer([fresh**2 / 2, fresh, 1], [1, self.kd[0] / self.kp[0], 0])
        return float(np.abs(np.linalg.eigvals(coasting - kp * feedback)).max())


_LAYOUT = Layout(q=4, v=4, tau=4, work=None)  # tau is the torque still being applied


def _tick(robot: Model, controller: Controller, k: Expr, x: Expr) -> Expr:
    """One period. The old torque acts until the new one has been computed."""
    now = _LAYOUT.split(x)
    q, v, work = now["q"], now["v"], now["work"]
    q_d, v_d, _ = controller.path.state(k * PERIOD)
    feedforward, delay = controller.model_torque((k + 0.5) * PERIOD)
    new = feedforward + controller.kp * (q_d - q) + controller.kd * (v_d - v)

    def rate(tau: Expr, t: Expr, y: Expr) -> Expr:
        q, v = ca.vertsplit(y, robot.nv)
        return ca.vertcat(v, forward_dynamics(robot, q, v, tau))

    for tau, span in ((now["tau"], delay), (new, PERIOD - delay)):
        before = q
        for _ in range(2):  # one step is too coarse for a servo that is shaking itself apart
            after = rk4(partial(rate, tau), ca.SX(0), ca.vertcat(q, v), span / 2, robot.nv)
            q, v = ca.vertsplit(after, robot.nv)
        work = work + ca.dot(tau, q - before)
    return _LAYOUT.join(q=q, v=v, tau=new, work=work)


def _observe(robot: Model, controller: Controller, t: Expr, x: Expr) -> dict[str, Expr]:
    now = _LAYOUT.split(x)
    q, v = now["q"], now["v"]
    q_d, v_d, a_d = controller.path.state(t)
    return {
        "miss": poses(robot, q)[3].p - poses(robot, q_d)[3].p,
        "shake": scalar(ca.norm_inf(v - v_d)),
        "torque_error": controller.model_torque(t)[0] - rnea(robot, q_d, v_d, a_d),
        "T": scalar(kinetic_energy(robot, q, v)),
        "V": scalar(potential_energy(robot, q)),
    }


@dataclass(frozen=True, eq=False)
class Cycle:
    """A run, with a row for each tick."""

    controller: Controller
    t: Array
    q: Array
    tau: Array
    miss: Array  # from where the gripper should be to where it is
    torque_error: Array  # the controller's model less the true robot's, along the path
    balance: Balance
    ending: str  # "complete", "lost" or "unstable"

    @property
    def tip_error(self) -> Array:
        return np.linalg.norm(self.miss, axis=1)


def run_cycle(
    robot: Model,
    believed: Model,
    switches: Switches,
    peak_speed: float,
    processor: float,
    servo: float,
    law: TorqueLaw | None = None,
) -> Cycle:
    """`processor` is in operations a second. The gains give each joint, alone, `servo` Hz at a damping ratio of 0.7.

    A `law` takes the place of the believed robot's.
    """
    path = pick_and_place(peak_speed)
    law = law or switches.law(believed, USUAL_POSE)
    omega, inertia = 2 * np.pi * servo, mass_matrix(believed, USUAL_POSE).diagonal()
    delays = [law.operations(speeds) / processor for speeds in (True, False)]
    if delays[0] > PERIOD:
        raise InputError("the model takes longer than the controller's period", code="misses_deadline")
    controller = Controller(path, law, omega**2 * inertia, 1.4 * omega * inertia, float(switches.threshold), *delays)

    holding = numeric(rnea, robot)(PICK, np.zeros(4), np.zeros(4))
    steps = int(np.ceil(max(path.breaks) / PERIOD))
    t = PERIOD * np.arange(steps + 1.0)
    x = iterate(_tick, (robot, controller), _LAYOUT.start(q=PICK, tau=holding), steps)
    seen = numeric(_observe, robot, controller)(t[:, None], x)
    astray = ~((np.linalg.norm(seen["miss"], axis=1) <= LOST) & (seen["shake"] <= SHAKING))
    n = int(astray.argmax()) if astray.any() else len(t)
    kept = _LAYOUT.split(x[:n])
    balance = Balance(seen["T"][:n], seen["V"][:n], kept["work"], np.zeros(n))
    unstable = controller.growth(mass_matrix(robot, kept["q"][::10])) > 1
    ending = "unstable" if unstable else "lost" if astray.any() else "complete"
    miss, torque_error = seen["miss"][:n], seen["torque_error"][:n]
    return Cycle(controller, t[:n], kept["q"], kept["tau"], miss, torque_error, balance, ending)


@dataclass(frozen=True, eq=False)
class ElasticSwing:
    """One swing of the shoulder and elbow on elastic joints, and a wait after it."""

    arm: Model
    motion: Motion
    motors: Array  # their angles
    miss: Array
    distance: float  # from where the gripper starts to its goal
    duration: float
    frequency: float  # the first natural one, where the swing ends

    @property
    def ringing(self) -> float:
        """The gripper's largest distance from its goal after the motors have stopped."""
        return float(np.linalg.norm(self.miss[self.motion.t >= self.duration], axis=1).max())


def elastic_swing(robot: Model, peak_speed: float, stiffness: float, backlash: float) -> ElasticSwing:
    """The wrist and the lift are locked."""
    arm = replace(robot, bodies=robot.bodies[:2] + tuple(replace(body, joint=Fixed()) for body in robot.bodies[2:]))
    T, goal = swing_time(peak_speed), (PICK + SWING)[:2]
    path = point_to_point(PICK[:2], goal, T)
    drive = elastic_joints(arm, path, goal, stiffness, backlash)
    motion = simulate(arm, PICK[:2], [0, 0], T + SETTLING, drive, breaks=[T], rate=min(400, 600 / (T + SETTLING)))
    motors = sample(path, motion.t)[0]
    actual, planned = (frames(arm, q)["origin"][:, 3] for q in (motion.q, motors))
    distance = float(np.linalg.norm(planned[-1] - planned[0]))
    return ElasticSwing(arm, motion, motors, actual - planned, distance, T, first_frequency(arm, goal, stiffness))
