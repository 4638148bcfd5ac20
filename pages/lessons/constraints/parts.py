"""What the constrained mechanisms share: their equation, their mobility, the drift plot and force arrows."""

import numpy as np

from dynamics.constraints.assembly import Mobility
from dynamics.constraints.mechanism import ConstrainedMechanism
from dynamics.constraints.motion import CORRECTIONS, ConstrainedMotion, simulate_coarse
from dynamics.tracing import Array
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, Curve, Equation, Plot, Readout, Run, Shape, Table, Term, View
from pages.kit.palette import nth

ROUNDING = 1e-16  # the foot of a log axis: a smaller Φ is zero to the computer
_LINGER = 1.5  # s for which a dead point stays on screen


def whole_steps(duration: float, h_ms: float, at_least_ms: float) -> Array:
    """Sample times that the coarse solver lands on too."""
    spacing = np.ceil(at_least_ms / h_ms) * h_ms / 1000
    return spacing * np.arange(round(duration / spacing) + 1)


def violation(motion: ConstrainedMotion) -> Array:
    return np.maximum(np.linalg.norm(motion.phi, axis=1), ROUNDING)


def coarse_runs(
    mechanism: ConstrainedMechanism, q: Array, qd: Array, t: Array, v: Values
) -> dict[str, ConstrainedMotion]:
    return {name: simulate_coarse(mechanism, q, qd, t, v.h / 1000, name, v.alpha) for name in CORRECTIONS}


def drift_plot(runs: dict[str, ConstrainedMotion], unit: str = "m") -> Plot:
    curves = [Curve(name, violation(run), nth(i)) for i, (name, run) in enumerate(runs.items())]
    return Plot("drift", unit, curves, log_y=True)


def equations(
    motion: ConstrainedMotion, count: Mobility, unit: str, rows: int = 4, name: str = "motion"
) -> list[Equation]:
    term = {key: value[:, :rows] for key, value in motion.terms.items()}
    parts: list[Term | str] = [Term("M q̈", term["inertial"], "inertial"), "+"]
    parts += [Term("C q̇", term["velocity"], "velocity"), "+", Term("G", term["gravity"], "gravity"), "="]
    parts += [Term("τ", term["applied"]), "+", Term("Φ_{q}ᵀ λ", term["constraint"], "constraint")]
    each = np.ones(len(motion.t))
    counting: list[Term | str] = [Term("n", count.coordinates * each), "−", Term("rank Φ_q", count.rank * each)]
    return [Equation(name, parts, unit), Equation("freedoms", [*counting, "=", Term("f", count.freedoms * each)])]


def facts(motion: ConstrainedMotion, count: Mobility) -> dict[str, float]:
    found = {name: getattr(count, name) for name in (*count._fields, "counted", "freedoms", "redundant")}
    return found | {"dead_point": motion.dead_point, "end": motion.t[-1]}


def run_of(
    motion: ConstrainedMotion, count: Mobility, view: View, slots: list[list[Plot | Table]], shown: list[Equation]
) -> Run:
    """With the mobility as its readouts. A dead point stays on screen, and so do the last values in the legends."""
    t = np.r_[motion.t, motion.t[-1] + np.linspace(0, _LINGER, 76)[1:]] if motion.dead_point else motion.t
    for slot in slots:
        for panel in slot:
            if isinstance(panel, Plot):
                panel.holds = motion.dead_point
    readouts = [Readout("counted", count.counted), Readout("by_rank", count.freedoms)]
    return Run(t, [view], slots, shown, readouts, balance=motion.balance, facts=facts(motion, count))


def force_arrows(length: float, pairs: list[tuple[Array, Array]], name: str = "joint_force") -> list[Shape]:
    """(where, force) pairs at one scale. Beside a dead point, arrows stop growing so that they stay in sight."""
    sizes = [np.linalg.norm(force, axis=-1, keepdims=True) for _, force in pairs]
    largest = np.max(sizes, axis=0)
    full = max(min(largest.max(), 8 * np.median(largest)), 1e-9)
    vectors = [length * force / np.maximum(size, full) for (_, force), size in zip(pairs, sizes, strict=True)]
    return [
        Arrow(at, vector, 3.5, colour="constraint", name=name) for (at, _), vector in zip(pairs, vectors, strict=True)
    ]
