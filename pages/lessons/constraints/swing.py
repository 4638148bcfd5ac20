"""A bar on three rods: the count says that it cannot move."""

import numpy as np

from dynamics.constraints.assembly import mobility
from dynamics.constraints.motion import simulate_constrained
from dynamics.integrators import sample_times
from dynamics.kinematics import frames
from dynamics.systems.linkages import SWING_SPAN, swing
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Bar, Curve, Dot, Plot, Run, through
from pages.kit.for_scenes.framing import box_around, room_for
from pages.kit.for_scenes.parts import mount, pin
from pages.kit.text import Text
from pages.lessons.constraints import parts

DURATION = 6.0
_COLOURS = {"left": "structure", "right": "second", "middle": "third"}


def run(v: Values, text: Text) -> Run:
    mechanism, q = swing(v.L, np.radians(v.release), v.middle, v.density, v.g)
    motion = simulate_constrained(mechanism, q, np.zeros_like(q), sample_times(DURATION, 60))
    count = mobility(mechanism, q)
    found = frames(mechanism.model, motion.q)
    tops = found["origin"][..., :2]
    ends = 2 * found["com"][..., :2] - tops
    rods = dict(zip(("left", "right", "middle"), [0, *range(2, len(q))], strict=False))
    forces = dict(zip(("right", "middle"), np.split(motion.lam, len(q) - 2, axis=1), strict=False))
    shapes = [part for i in rods.values() for part in mount(tops[0, i], above=True, size=16)]
    shapes.append(Bar(through(tops[:, 1], ends[:, 1]), 14, colour="body"))
    for name, i in rods.items():
        shapes += [Bar(through(tops[0, i], ends[:, i]), 8, colour=_COLOURS[name]), pin(tops[0, i]), pin(ends[:, i])]
    shapes += parts.force_arrows(0.65 * v.L, [(ends[:, rods[name]], force) for name, force in forces.items()])
    shapes.append(Dot(found["com"][:, 1, :2], 14, colour="body", handle="bar"))
    sizes = [Curve(name, np.linalg.norm(force, axis=1), _COLOURS[name]) for name, force in forces.items()]
    angle = Plot("swing_angle", "°", [Curve("left", np.degrees(motion.q[:, 0]), _COLOURS["left"])])
    loads = Plot("pin_forces", "N", sizes)
    energy = panels.energy_plot(motion.balance, lean=True)
    room = room_for(v.L, 0.5, 2)
    corners = np.array([(-SWING_SPAN / 2 - 0.7 * room, -room), (SWING_SPAN / 2 + 0.7 * room, 0)])
    view = box_around(0.1 * room, corners, tops[0]).view(shapes)
    run = parts.run_of(motion, count, view, [[angle], [loads], [energy]], parts.equations(motion, count, "N·m"))
    run.notes = [text(f"notes.swing_{v.middle}", **run.facts)]
    run.facts = {**run.facts, "turned": np.degrees(np.ptp(motion.q[:, 0]))}
    return run
