"""The pendulum and the double pendulum, in Cartesian coordinates beside joint coordinates."""

import numpy as np

from dynamics import double_pendulum, pendulum
from dynamics.constraints.assembly import mobility
from dynamics.constraints.mechanism import ConstrainedMechanism
from dynamics.constraints.motion import simulate_constrained
from dynamics.kinematics import frames
from dynamics.simulation import simulate
from dynamics.systems.cartesian import cartesian_pendulum, joint_tensions
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Bar, Curve, Dot, Line, Plot, Readout, Run, Shape, Table, Trail, View, circle, through
from pages.kit.for_scenes.framing import room_for
from pages.kit.for_scenes.parts import mount, pin
from pages.kit.for_scenes.plane import heading
from pages.kit.text import Text
from pages.lessons.constraints import parts

DURATION = 10.0
_COLOURS = ("first", "second")


def bobs_of(v: Values) -> tuple[list[float], list[float], list[float]]:
    """The masses, the rods' lengths, and their starting angles in degrees."""
    if v.mechanism == "double_pendulum":
        return [v.m, v.m2], [v.L, v.L2], [v.theta0, v.theta2]
    return [v.m], [v.L], [v.theta0]


def cartesian_start(v: Values) -> tuple[ConstrainedMechanism, Array, Array]:
    masses, lengths, angles = bobs_of(v)
    rods = np.c_[lengths] * heading(np.radians(angles) - np.pi / 2)
    q = np.cumsum(rods, axis=0).ravel()
    return cartesian_pendulum(masses, lengths, v.g, v.form == "squared"), q, np.zeros_like(q)


def _chain(bobs: Array, v: Values, dash: bool = False) -> list[Shape]:
    each = [bobs[:, i] for i in range(bobs.shape[1])]
    joints = through((0, 0), *each)
    rods = Line(joints, 2, "dash") if dash else Bar(joints, 5, colour="structure")
    sizes = np.clip(18 * np.cbrt([v.m, v.m2]), 8, 36)
    dots = [Dot(bob, sizes[i], colour=_COLOURS[i], handle=f"bob{i + 1}") for i, bob in enumerate(each)]
    trail = Trail(each[-1], 1.0, colour=_COLOURS[len(each) - 1], opacity=0.5)
    return [*mount((0, 0), above=True, size=18), trail, rods, pin((0, 0)), *dots]


def _force_plots(tension: Array, recovered: Array, lam: Array, squared: bool, text: Text) -> list[Plot | Table]:
    """The rods' tensions by both models, and the multipliers."""
    marks = ["₁", "₂"] if lam.shape[1] == 2 else [""]
    symbol = "−2Lλ" if squared else "−λ"
    by_multiplier, by_angles, multipliers = [], [], []
    for i, mark in enumerate(marks):
        by_multiplier.append(Curve(f"rod{i + 1}", tension[:, i], _COLOURS[i], label=symbol + mark))
        label = text("labels.newton_euler") + mark
        by_angles.append(Curve(f"joint{i + 1}", recovered[:, i], "ink", "dash" if i else "dot", label=label))
        multipliers.append(Curve(f"lambda{i + 1}", lam[:, i], _COLOURS[i], label="λ" + mark))
    return [Plot("tension", "N", by_multiplier + by_angles), Plot("multiplier", "N/m" if squared else "N", multipliers)]


def _both_forms(tension: Array, length: Array) -> Plot:
    """The top rod's λ for each way of writing Φ. Φ_q is 2|r| times as large for the squared one."""
    distance = Curve("distance", -tension, "first", label="|r| − L")
    squared = Curve("squared", -tension / (2 * length), "second", label="|r|² − L²")
    return Plot("both_forms", "N, N/m", [distance, squared])


def run(v: Values, text: Text) -> Run:
    _, lengths, angles = bobs_of(v)
    n = len(lengths)
    squared = v.form == "squared"
    t = parts.whole_steps(DURATION, v.h, 20)
    mechanism, q, qd = cartesian_start(v)
    count = mobility(mechanism, q)
    coarse = parts.coarse_runs(mechanism, q, qd, t, v)
    motion = coarse.get(v.correction) or simulate_constrained(mechanism, q, qd, t)
    bobs = motion.q.reshape(-1, n, 2)

    model = double_pendulum(v.m, v.m2, v.L, v.L2, v.g) if n == 2 else pendulum(v.m, v.L, 0, v.g)
    joint = simulate(model, np.radians(angles), np.zeros(n), t[-1], rate=1 / t[1])
    joint_bobs = frames(model, joint.q)["com"][..., :2]
    apart = np.linalg.norm(bobs - joint_bobs[: len(bobs)], axis=2).max(axis=1)

    rods = np.diff(bobs, axis=1, prepend=0)
    stretched = np.linalg.norm(rods, axis=2)
    tension = -motion.lam * (2 * stretched if squared else 1)
    recovered = numeric(joint_tensions, model)(joint.q, joint.qd, joint.qdd)
    pulls = [(bobs[:, i], -rods[:, i] * (tension / stretched)[:, i, None]) for i in range(n)]
    left = [Line(circle(v.L), 1, "dot", colour="guide"), *_chain(bobs, v, dash=True)]
    left += parts.force_arrows(0.7 * min(lengths), pulls, "rod_force")
    reach = 1.08 * room_for(sum(lengths), 0.5, 0.4 + len(lengths))

    note = "coarse" if v.correction in coarse else "same_motion"
    if len(motion.t) < len(t):
        note = "came_apart"
    notes = [text(f"notes.{note}", h=v.h, t=motion.t[-1], apart=apart.max(), error=motion.balance.error)]
    return Run(
        t,
        [
            View(left, reach, (0, 0), title=text("labels.cartesian")),
            View(_chain(joint_bobs, v), reach, (0, 0), title=text("labels.joint_coordinates")),
        ],
        [
            _force_plots(tension, recovered, motion.lam, squared, text),
            [parts.drift_plot(coarse, "m²" if squared else "m"), _both_forms(tension[:, 0], stretched[:, 0])],
            [panels.energy_plot(motion.balance, lean=True)],
        ],
        parts.equations(motion, count, "N"),
        readouts=[Readout("rod_length", stretched[:, 0], "m", 5), Readout("apart", apart, "m", 2)],
        notes=notes,
        balance=None if v.correction in coarse else motion.balance,
        facts=parts.facts(motion, count) | {"apart": apart.max(), "weight": v.m * v.g},
        stopped=notes if note == "came_apart" else [],
        columns={f"{axis}{i + 1} (m)": bobs[:, i, k] for i in range(n) for k, axis in enumerate("xy")},
    )
