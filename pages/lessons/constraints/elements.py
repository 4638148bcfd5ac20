"""A carriage under a drive, a spring, a damper, friction and an end stop."""

import numpy as np

from dynamics.simulation import along, simulate
from dynamics.systems.carriage import Shaker, carriage, carriage_forces
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, Curve, Dot, Equation, Line, Plate, Plot, Readout, Run, Shape, Term, through
from pages.kit.for_scenes.framing import box_around
from pages.kit.for_scenes.parts import block, ground, spring
from pages.kit.text import Text

DURATION = 6.0
_COLOURS = {"drive": "applied", "spring": "spring", "damper": "third", "friction": "friction", "contact": "external"}
_SYMBOLS = {"drive": "F sin 2πft", "spring": "−k x", "damper": "−b ẋ", "friction": "F_f", "contact": "F_c"}
_HALF = 0.14  # m, of the carriage as drawn
_HEIGHT = 0.26


def run(v: Values, text: Text) -> Run:
    model = carriage(v.mass, v.k, v.b, v.friction, v.gap, v.impact_loss)
    motion = simulate(model, [v.x0], [0], DURATION, Shaker(v.force, v.frequency), rate=90)
    found = {"drive": motion.tau} | along(carriage_forces, model, motion, motion.q, motion.qd)
    forces = {name: force[:, 0] for name, force in found.items()}
    x = motion.q[:, 0]

    at = np.c_[x, 0 * x]
    wall = min(x.min(), -0.3) - _HALF - 0.25
    end = max(x.max(), v.gap) + _HALF + 0.06
    low = np.array([0, 0.07])  # where the damper is fixed
    high = np.array([0, 0.19])  # and the spring
    middle = at + np.array([0, _HEIGHT / 2])
    face = np.c_[np.maximum(x, v.gap) + _HALF, 0 * x + _HEIGHT / 2]
    back = np.array([end, _HEIGHT / 2])
    pad = np.array([0, 0.06])
    shapes: list[Shape] = [
        ground((wall, 0), (end, 0)),
        ground((wall, 0.34), (wall, 0), 10),
        ground((end, 0), (end, 0.34), 10),
        spring((wall, high[1]), at + high - (_HALF, 0), 0.03),
        Line(through((wall, low[1]), at + low - (_HALF, 0)), 3, colour=_COLOURS["damper"]),
        block((wall + 0.09, low[1]), 0.18, 0.06, colour=_COLOURS["damper"]),
        Plate(through(face - pad, face + pad, back + pad, back - pad, face - pad), colour=_COLOURS["contact"]),
        block(middle, 2 * _HALF, _HEIGHT),
        Dot(middle, 12, colour="body", handle="carriage"),
    ]
    steady = max(np.abs(forces[name]).max() for name in ("drive", "spring", "damper", "friction"))
    for i, (name, force) in enumerate(forces.items()):
        vector = np.c_[np.clip(0.35 * force / max(steady, 1e-9), -0.6, 0.6), 0 * x]
        shapes.append(
            Arrow(at + np.array([0, 0.34 + 0.08 * i]), vector, 3.5, _SYMBOLS[name], colour=_COLOURS[name], name=name)
        )

    curves = [Curve(name, force, _COLOURS[name]) for name, force in forces.items()]
    place = Plot("place", "m", [Curve("x", x, label="x"), Curve("stop", v.gap + 0 * x, "guide", "dash")])
    law = Plot("contact_law", "N", [Curve("contact", forces["contact"], "external", x=x)], x_label="x (m)")
    terms: list[Term | str] = [Term("m ẍ", v.mass * motion.qdd[:, 0], "inertial")]
    for name, force in forces.items():
        terms += ["=" if name == "drive" else "+", Term(_SYMBOLS[name], force, _COLOURS[name])]
    peak = np.abs(forces["contact"]).max()
    return Run(
        motion.t,
        [box_around(0.07, (wall, 0), (end + 0.1, 0.7)).view(shapes)],
        [
            [place],
            [Plot("element_forces", "N", curves[:-1]), Plot("contact_force", "N", curves[-1:]), law],
            [panels.energy_plot(motion.balance)],
        ],
        [Equation("motion", terms, "N")],
        readouts=[Readout("peak_contact", peak, "N", 3)],
        notes=[text("notes.elements" if peak else "notes.no_contact")],
        balance=motion.balance,
    )
