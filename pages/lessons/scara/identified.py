"""The whole story: identify the robot, feed its controller, and run as fast as the same tolerance allows."""

from functools import lru_cache

import numpy as np

from dynamics.control.trajectories import sample
from dynamics.energy import Balance
from dynamics.equations import torque_terms
from dynamics.identification.commissioning import NAMES, SPEEDS, fastest_cycle, from_drawings, identified, parameters
from dynamics.robots.scara_cycle import Cycle
from dynamics.robots.simplification import Minimal, minimal
from dynamics.systems.scara import scara
from dynamics.tracing import numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Plot, Readout, Run, Table
from pages.kit.text import Text
from pages.lessons.scara.cycle import robot_of
from pages.lessons.scara.view import view

PROCESSOR = 20e6  # operations a second, so that computing time plays no part
MODELS = ("drawn", "identified")
_SAMPLES = 300


@lru_cache(16)
def _raced(
    payload: float, offset: float, unknown: float, noise: float | None, budget: float, servo: float
) -> tuple[Minimal, float, Cycle]:
    """With no `noise`, nothing is identified."""
    robot, drawn = scara(payload, offset), scara(payload * (1 - unknown), offset)
    law = from_drawings(robot, drawn) if noise is None else identified(robot, noise)
    return law, *fastest_cycle(robot, drawn, law, budget, PROCESSOR, servo)


def races(v: Values) -> dict[str, tuple[Minimal, float, Cycle]]:
    """For each model: its law, the peak speed that it allows, and the cycle at that speed."""
    return {
        name: _raced(v.payload, v.offset / 1000, v.unknown / 100, noise, v.tolerance / 1000, v.servo)
        for name, noise in zip(MODELS, (None, v.noise / 100), strict=True)
    }


def _notes(v: Values, found: dict[str, tuple[Minimal, float, Cycle]], failed: list[str], text: Text) -> list[str]:
    """What limits each model's speed."""
    if any(cycle.ending == "unstable" for *_, cycle in found.values()):
        return [text("notes.unstable_servo", servo=v.servo), text("notes.simulated")]
    notes = []
    for name, (_, speed, _) in found.items():
        if name in failed or speed == SPEEDS[1]:
            cause = "out_of_tolerance" if name in failed else "at_top_speed"
            notes.append(text(f"notes.{cause}", model=text(f"labels.{name}"), speed=speed))
    return [*(notes or [text("notes.identified", tolerance=v.tolerance)]), text("notes.simulated")]


def run(v: Values, text: Text) -> Run:
    robot, found = robot_of(v), races(v)
    cycle = found[v.model][2]
    rows = np.unique(np.linspace(0, len(cycle.t) - 1, _SAMPLES).round().astype(int))
    t = cycle.t[rows]
    states = sample(cycle.controller.path, t)
    terms = numeric(torque_terms, robot)(*states)
    balance = Balance(*(column[rows] for column in vars(cycle.balance).values()))
    picture = view(robot, cycle.q[rows], v.offset / 1000, cycle.miss[rows], v.tolerance / 1000, text)

    curves = []
    facts: dict[str, float] = {}
    for (name, (_, speed, raced)), colour in zip(found.items(), ("second", "first"), strict=True):
        every = max(len(raced.t) // _SAMPLES, 1)
        curves.append(Curve(name, 1000 * raced.tip_error[::every], colour, x=raced.t[::every], cursor=False))
        facts |= {f"{name}_time": max(raced.controller.path.breaks), f"{name}_speed": speed}
        facts[f"{name}_error"] = 1000 * raced.tip_error.max()
    longest = max(raced.t[-1] for *_, raced in found.values())
    curves.append(Curve("budget", [v.tolerance] * 2, "guide", "dash", x=[0, longest], cursor=False))
    values = np.transpose([parameters(law) for law in (minimal(robot), found["drawn"][0], found["identified"][0])])
    headings = [text(f"labels.{name}") for name in ("true", *MODELS)]
    names = [name.translate(panels.SUBSCRIPTS) for name in NAMES]

    facts["gain"] = 1 - facts["identified_time"] / facts["drawn_time"]
    failed = [name for name in MODELS if facts[f"{name}_error"] > v.tolerance or found[name][2].ending != "complete"]
    return Run(
        t,
        [picture],
        [
            [Plot("tracking", "mm", curves, x_label="t (s)")],
            [Table("parameters", "SI", values.round(6), names, headings), panels.energy_plot(balance)],
        ],
        [panels.motion_equation(terms, states[2], unit="N·m, N")],
        [Readout(f"{name}_time", facts[f"{name}_time"], "s", 3) for name in MODELS if name not in failed],
        _notes(v, found, failed, text),
        balance,
        facts,
        {f"q{i + 1} ({unit})": cycle.q[rows, i] for i, unit in enumerate(("rad", "rad", "rad", "m"))},
    )
