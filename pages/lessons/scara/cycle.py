"""The pick-and-place cycle under a sampled controller with a simplified model."""

import numpy as np

from dynamics.control.trajectories import sample
from dynamics.energy import Balance
from dynamics.equations import torque_terms
from dynamics.model import Model
from dynamics.robots.scara_cycle import USUAL_POSE, Cycle, run_cycle
from dynamics.robots.simplification import Switches, single_terms
from dynamics.systems.scara import scara
from dynamics.tracing import Array, numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Plot, Readout, Run, Table
from pages.kit.text import Text
from pages.lessons.scara.view import view

AXES = ("shoulder", "elbow", "wrist")
EXACT = 1e-12  # N·m
_SAMPLES = 300
_RANKED = 6


def robot_of(v: Values) -> Model:
    return scara(v.payload, v.offset / 1000)


def switches_of(v: Values) -> Switches:
    threshold = v.threshold if v.drop_slow else 0.0
    return Switches(v.diagonal, v.lift, v.minimal, v.independent, v.terms, threshold)


def believed_of(v: Values) -> Model:
    """The robot as its controller knows it."""
    return scara(v.payload * (1 + v.payload_error / 100), v.offset / 1000)


def cycle_of(v: Values, switches: Switches) -> Cycle:
    return run_cycle(robot_of(v), believed_of(v), switches, v.speed, v.processor * 1e6, v.servo)


def ranked_terms(robot: Model, states: tuple[Array, Array, Array]) -> dict[str, Array]:
    """Each term's peak at the three turning joints, the largest first."""
    peaks = {name: np.abs(tau[:, :3]).max(axis=0) for name, tau in numeric(single_terms, robot)(*states).items()}
    return {name: peaks[name] * (peaks[name] > EXACT) for name in sorted(peaks, key=lambda name: -peaks[name].max())}


def term_symbol(name: str) -> str:
    """From a key of `single_terms`."""
    i, j = name[1], name[-1]
    return (f"q̈{i}" if name[0] == "a" else f"q̇{i}²" if i == j else f"q̇{i}q̇{j}").translate(panels.SUBSCRIPTS)


def _note(v: Values, cycle: Cycle, text: Text) -> str:
    if cycle.ending != "complete":
        return text(f"notes.{cycle.ending}", t=cycle.t[-1])
    verdict = text("notes.within" if cycle.tip_error.max() * 1000 <= v.budget else "notes.over", budget=v.budget)
    worst = np.abs(cycle.torque_error[:, :3]).max()
    return f"{verdict} {text('notes.exact' if worst < EXACT else 'notes.inexact', error=worst)}"


def _savings(v: Values, cycle: Cycle, text: Text) -> list[str]:
    """What the count of operations does not say by itself."""
    law = cycle.controller.law
    notes = []
    if v.terms != "all" and not v.independent:
        full = Switches().law(believed_of(v), USUAL_POSE).operations()
        regrouped = Switches(minimal=True).law(believed_of(v), USUAL_POSE).operations()
        notes.append(text("notes.basis", full=full, regrouped=regrouped, saved=regrouped - law.operations()))
    if v.drop_slow and not v.independent:
        notes.append(text("notes.worst_tick", slow=law.operations(speeds=False)))
    return notes


def run(v: Values, text: Text) -> Run:
    robot, cycle = robot_of(v), cycle_of(v, switches_of(v))
    rows = np.unique(np.linspace(0, len(cycle.t) - 1, _SAMPLES).round().astype(int))
    t, error, controller = cycle.t[rows], cycle.tip_error * 1000, cycle.controller
    states = sample(controller.path, t)
    terms, ranking = numeric(torque_terms, robot)(*states), ranked_terms(robot, states)
    balance = Balance(*(column[rows] for column in vars(cycle.balance).values()))
    wrong = cycle.torque_error * (np.abs(cycle.torque_error) > EXACT)
    picture = view(robot, cycle.q[rows], v.offset / 1000, cycle.miss[rows], v.budget / 1000, text)

    tracking = [Curve("error", error[rows], "error"), Curve("budget", np.full(len(t), v.budget), "guide", "dash")]
    turning = ("inertial", "coriolis", "centrifugal")
    torques = [panels.torque_plot(axis, terms, i, turning) for i, axis in enumerate(AXES)]
    top, headings = list(ranking)[:_RANKED], [text(f"labels.{axis}") for axis in AXES]
    table = Table("ranking", "N·m", [ranking[name] for name in top], list(map(term_symbol, top)), headings, heat=True)
    model_error = Plot("model_error", "N·m", [Curve(axis, wrong[rows, i]) for i, axis in enumerate(AXES)])
    speeds = Plot("speeds", "rad/s", [Curve(axis, states[1][:, i]) for i, axis in enumerate(AXES)])

    operations, needed = controller.law.operations(), np.abs(terms["total"]).max(axis=0)
    Cv = terms["coriolis"] + terms["centrifugal"]
    progress = 100 * t / max(controller.path.breaks)
    shares = [
        Curve("inertial", 100 * terms["inertial"][:, 1] / needed[1], x=progress),
        Curve("velocity", 100 * Cv[:, 1] / needed[1], x=progress, label="C q̇"),
    ]
    share = Plot("share", "%", shares, x_label=text("labels.progress"))
    facts = {
        "ending": cycle.ending,
        "torque_error": np.abs(cycle.torque_error[:, :3]).max(),
        "velocity_share": np.abs(shares[1].y).max(),
    }
    return Run(
        t,
        [picture],
        [
            [Plot("tracking", "mm", tracking), model_error],
            [*torques, panels.torque_plot("lift", terms, 3, ("inertial", "gravity"), "N"), share],
            [table, speeds, panels.energy_plot(balance), panels.mass_plot(terms["M"][:, :2, :2])],
        ],
        [panels.motion_equation(terms, states[2], unit="N·m, N")],
        [
            Readout("peak_error", error.max(), "mm", 2),
            Readout("operations", operations),
            Readout("delay", controller.delay * 1000, "ms", 2),
            Readout("cycle", max(controller.path.breaks), "s", 3),
        ],
        [_note(v, cycle, text), *_savings(v, cycle, text)],
        balance,
        facts,
        {f"q{i + 1} ({unit})": cycle.q[rows, i] for i, unit in enumerate(("rad", "rad", "rad", "m"))}
        | {f"tau{i + 1} ({unit})": cycle.tau[rows, i] for i, unit in enumerate(("N·m", "N·m", "N·m", "N"))},
        stopped=[] if cycle.ending == "complete" else [_note(v, cycle, text)],
    )
