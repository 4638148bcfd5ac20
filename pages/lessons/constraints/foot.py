"""A floating body on one foot, with the ground's force and its friction cone."""

import numpy as np

from dynamics.equations import torque_terms
from dynamics.model import GRAVITY
from dynamics.systems.stance import Leg, Sway, floating_body, stand
from dynamics.tracing import numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import (
    Arrow,
    Bar,
    Curve,
    Dot,
    Equation,
    Line,
    Plate,
    Plot,
    Readout,
    Run,
    Shape,
    Term,
    View,
    through,
)
from pages.kit.for_scenes.framing import room_for
from pages.kit.for_scenes.parts import ground, pin
from pages.kit.for_scenes.plane import turned
from pages.kit.text import Text

DURATION = 5.0  # s
_BODY = np.array([(-0.13, -0.12), (0.13, -0.12), (0.13, 0.3), (-0.13, 0.3), (-0.13, -0.12)])


def run(v: Values, text: Text) -> Run:
    leg = Leg(Sway(v.sway, 2 * np.pi * v.sway_rate, v.height, DURATION), v.body_mass, GRAVITY)
    motion = stand(leg, v.mu, 60 * max(v.sway_rate, 2))
    centre, force = motion.q[:, :2], motion.tau[:, :2]
    needed = np.abs(force[:, 0]) / force[:, 1]
    slips = needed[-1] > v.mu

    room = room_for(v.height, 0.5, 1.2)
    bulk = np.clip(v.body_mass / 30, 0.1, 3) ** (1 / 3)
    scale = 0.6 * v.height / (v.body_mass * GRAVITY)
    edge = 0.9 * v.height * np.array([v.mu, 1]) / np.hypot(v.mu, 1)
    shapes: list[Shape] = [
        ground((-0.8 * room, 0), (0.8 * room, 0)),
        Line([(0, 0), edge, edge * (-1, 1), (0, 0)], 1, fill=True, colour="friction", opacity=0.25, name="cone"),
        Bar(through((0, 0), centre), 8, colour="structure"),
        Plate(bulk * _BODY, R=turned(motion.q[:, 2]), origin=centre, colour="body"),
        Dot(centre, 10),
        Arrow(centre, (0, -0.6 * v.height), 3, colour="gravity", name="body_weight"),
        Arrow((0, 0), scale * force, 4, "F", colour="constraint", name="contact_force"),
        pin((0, 0), 10),
    ]
    limit = v.mu * force[:, 1]
    curves = [Curve("Fx", force[:, 0], "constraint", label="F_x"), Curve("cone", limit, "friction", "dash")]
    curves.append(Curve("cone_left", -limit, "friction", "dot", label=text("labels.cone")))
    terms = numeric(torque_terms, floating_body(v.body_mass, GRAVITY))(motion.q, motion.qd, motion.qdd)
    parts: list[Term | str] = [Term("M q̈", terms["inertial"], "inertial"), "+", Term("G", terms["gravity"], "gravity")]
    pitch = np.degrees(motion.q[:, 2])
    return Run(
        motion.t,
        [View(shapes, (0.8 * room, 0.5 * room + 0.27), (0, 0.5 * room + 0.17))],
        [
            [Plot("friction_force", "N", curves)],
            [Plot("pitch", "°", [Curve("pitch", pitch, "body", label="θ")])],
            [panels.energy_plot(motion.balance, lean=True)],
        ],
        [Equation("motion", [*parts, "=", Term("J_{c}ᵀ F", motion.tau, "constraint")], "N, N, N·m")],
        [Readout("needed_mu", needed, digits=2), Readout("most_acceleration", v.mu * GRAVITY, "m/s²", 3)],
        [text("notes.slips", t=motion.t[-1]) if slips else text("notes.sticks")],
        motion.balance,
        {"slips": slips, "end": motion.t[-1], "acceleration": np.abs(motion.qdd[:, 0]).max()},
        {"x (m)": centre[:, 0], "pitch (deg)": pitch, "Fx (N)": force[:, 0], "Fy (N)": force[:, 1]},
    )
