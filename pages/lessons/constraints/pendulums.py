"""The pendulum and the double pendulum, in Cartesian coordinates beside joint coordinates."""

import numpy as np

from dynamics import double_pendulum, pendulum
from dynamics.constraints.assembly import mobility
from dynamics.constraints.mechanism import Mechanism
from dynamics.constraints.motion import simulate_constrained
from dynamics.kinematics import frames
from dynamics.simulation import simulate
from dynamics.systems.cartesian import cartesian_pendulum, joint_tensions
from dynamics.tracing import Array, numeric
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Dot, Line, Plot, Readout, Run, Shape, Trail, View, circle, through
from pages.kit.for_scenes.plane import heading
from pages.kit.for_scenes.plots import lean_energy_plot
from pages.kit.text import Text
from pages.lessons.constraints import parts

DURATION = 10.0
_COLOURS = ("blue", "orange")


def cartesian_start(v: Values) -> tuple[Mechanism, Array, Array]:
    n = 1 + (v.mechanism == "double_pendulum")
    lengths, angles = np.array([v.L, v.L2][:n]), np.radians([v.theta0, v.theta2][:n])
    q = np.cumsum(lengths[:, None] * heading(angles - np.pi / 2), axis=0).ravel()
    return cartesian_pendulum([v.m, v.m2][:n], lengths.tolist(), v.g, v.form == "squared"), q, 0 * q


def _chain(bobs: Array, v: Values, dash: bool = False) -> list[Shape]:
    each = [bobs[:, i] for i in range(bobs.shape[1])]
    rods = Line(through((0, 0), *each), 2 if dash else 4, "dash" if dash else "solid")
    sizes = 18 * np.cbrt([v.m, v.m2])
    dots = [Dot(bob, sizes[i], colour=_COLOURS[i], handle=f"bob{i + 1}") for i, bob in enumerate(each)]
    return [Trail(each[-1], 1.0, colour="sky"), parts.pivot((0, 0)), rods, *dots]


def run(v: Values, text: Text) -> Run:
    mechanism, q, qd = cartesian_start(v)
    n, t, squared = len(q) // 2, parts.whole_steps(DURATION, v.h, 20), v.form == "squared"
    lengths, count = np.array([v.L, v.L2][:n]), mobility(mechanism, q)
    coarse = parts.coarse_runs(mechanism, q, qd, t, v)
    motion = coarse.get(v.correction) or simulate_constrained(mechanism, q, qd, t)

    model = double_pendulum(v.m, v.m2, v.L, v.L2, v.g) if n == 2 else pendulum(v.m, v.L, 0, v.g)
    joint = simulate(model, np.radians([v.theta0, v.theta2][:n]), np.zeros(n), t[-1], rate=1 / t[1])
    twin, bobs = frames(model, joint.q)["com"][..., :2], motion.q.reshape(-1, n, 2)
    apart = np.linalg.norm(bobs - twin[: len(bobs)], axis=2).max(axis=1)

    rods = np.diff(bobs, axis=1, prepend=0)
    stretched = np.linalg.norm(rods, axis=2)
    tension = -motion.lam * (2 * stretched if squared else 1)
    recovered = numeric(joint_tensions, model)(joint.q, joint.qd, joint.qdd)
    pulls = [(bobs[:, i], -rods[:, i] * (tension / stretched)[:, i, None]) for i in range(n)]
    left = [Line(circle(v.L), 1, "dot", colour="grey"), *_chain(bobs, v, dash=True)]
    left += parts.force_arrows(0.7 * lengths.min(), pulls, "rod_force")

    marks = ["₁", "₂"] if n == 2 else [""]
    symbol = "−2Lλ" if squared else "−λ"
    tensions = [Curve(f"rod{i + 1}", tension[:, i], _COLOURS[i], label=symbol + marks[i]) for i in range(n)]
    tensions += [
        Curve(f"joint{i + 1}", recovered[:, i], "ink", "dot", label=text("labels.newton_euler") + marks[i])
        for i in range(n)
    ]
    multipliers = [Curve(f"lambda{i + 1}", motion.lam[:, i], _COLOURS[i], label="λ" + marks[i]) for i in range(n)]
    reach, worst = 1.1 * lengths.sum(), {name: parts.violation(run).max() for name, run in coarse.items()}
    note = "came_apart" if len(motion.t) < len(t) else "coarse" if v.correction in coarse else "same_motion"
    return Run(
        t,
        [
            View(left, reach, (0, 0), title=text("labels.cartesian")),
            View(_chain(twin, v), reach, (0, 0), title=text("labels.joint_coordinates")),
        ],
        [
            [Plot("tension", "N", tensions), Plot("multiplier", "N/m" if squared else "N", multipliers)],
            [parts.drift_plot(coarse, "m²" if squared else "m")],
            [lean_energy_plot(motion.balance)],
        ],
        parts.equations(motion, count, "N"),
        readouts=[Readout("rod_length", stretched[:, 0], "m", 5), Readout("apart", apart, "m", 2)],
        notes=[text(f"notes.{note}", h=v.h, t=motion.t[-1], apart=apart.max(), error=motion.balance.error)],
        balance=None if v.correction in coarse else motion.balance,
        facts=parts.facts(motion, count)
        | {f"drift_{name}": value for name, value in worst.items()}
        | {"apart": apart.max(), "tension": tension.max(), "weight": v.m * v.g, "lam": np.abs(motion.lam).max()},
        columns={f"{axis}{i + 1} (m)": bobs[:, i, k] for i in range(n) for k, axis in enumerate("xy")},
    )
