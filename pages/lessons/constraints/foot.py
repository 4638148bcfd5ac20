"""A floating body on one foot, with the ground's force and its friction cone."""

import numpy as np

from dynamics.equations import torque_terms
from dynamics.model import GRAVITY
from dynamics.systems.stance import Leg, Sway, floating_body, stand
from dynamics.tracing import numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import Arrow, Curve, Dot, Equation, Line, Plot, Readout, Run, Shape, Term, View, through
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

    scale = 0.6 * v.height / (v.body_mass * GRAVITY)
    edge = 0.9 * v.height * np.array([v.mu, 1]) / np.hypot(v.mu, 1)
    shapes: list[Shape] = [
        Line([(-v.height, 0), (v.height, 0)], 4, colour="grey"),
        Line([(0, 0), edge, edge * (-1, 1), (0, 0)], 1, fill=True, colour="orange", opacity=0.35, name="cone"),
        Line(through((0, 0), centre), 5, colour="grey"),
        Line(_BODY, 2, fill=True, R=turned(motion.q[:, 2]), origin=centre, colour="blue", opacity=0.6),
        Dot(centre, 10),
        Arrow(centre, (0, -0.6 * v.height), 3, colour="gravity", name="body_weight"),
        Arrow((0, 0), scale * force, 4, "F", colour="constraint", name="contact_force"),
        Dot((0, 0), 12),
    ]
    limit = v.mu * force[:, 1]
    curves = [Curve("Fx", force[:, 0], "constraint", label="F_x"), Curve("cone", limit, "orange", "dash")]
    curves.append(Curve("cone_left", -limit, "orange", "dash", label=text("labels.cone")))
    terms = numeric(torque_terms, floating_body(v.body_mass, GRAVITY))(motion.q, motion.qd, motion.qdd)
    parts: list[Term | str] = [Term("M q̈", terms["inertial"], "inertial"), "+", Term("G", terms["gravity"], "gravity")]
    pitch = np.degrees(motion.q[:, 2])
    return Run(
        motion.t,
        [View(shapes, (v.height, 0.6 * v.height + 0.25), (0, 0.5 * v.height + 0.15))],
        [
            [Plot("friction_force", "N", curves)],
            [Plot("pitch", "°", [Curve("pitch", pitch, "blue", label="θ")])],
            [panels.energy_plot(motion.balance, lean=True)],
        ],
        [Equation("motion", [*parts, "=", Term("J_{c}ᵀ F", motion.tau, "constraint")], "N, N, N·m")],
        [Readout("needed_mu", needed, digits=2), Readout("most_acceleration", v.mu * GRAVITY, "m/s²", 3)],
        [text("notes.slips", t=motion.t[-1]) if slips else text("notes.sticks")],
        motion.balance,
        {"slips": slips, "end": motion.t[-1], "acceleration": np.abs(motion.qdd[:, 0]).max(), "normal": force[0, 1]},
        {"x (m)": centre[:, 0], "pitch (deg)": pitch, "Fx (N)": force[:, 0], "Fy (N)": force[:, 1]},
    )
