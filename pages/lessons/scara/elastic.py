"""One swing on elastic joints: the first natural frequency against the move's bandwidth."""

import numpy as np

from dynamics.equations import torque_terms
from dynamics.robots import flexibility
from dynamics.robots.flexibility import acceleration_spectrum, bandwidth
from dynamics.robots.scara_cycle import ElasticSwing, elastic_swing
from dynamics.tracing import numeric
from pages.kit import panels
from pages.kit.controls import Values
from pages.kit.drawing import ClosedForm, Curve, Plot, Readout, Run
from pages.kit.text import Text
from pages.lessons.scara.cycle import robot_of
from pages.lessons.scara.view import view


def swing_of(v: Values) -> ElasticSwing:
    return elastic_swing(robot_of(v), v.speed, v.stiffness * 1000, np.radians(v.backlash / 60))


def _spectrum(swing: ElasticSwing, band: float) -> Plot:
    f = np.linspace(0, max(3 * band, 1.2 * swing.frequency), 400)
    size = acceleration_spectrum(f, swing.duration)
    size *= 100 / size.max()
    curves = [
        Curve("move", size, "body", x=f, cursor=False),
        Curve("bandwidth", [0, 100], "guide", "dash", x=[band] * 2, cursor=False),
        Curve("frequency", [0, 100], "spring", x=[swing.frequency] * 2, cursor=False),
    ]
    return Plot("spectrum", "%", curves, x_label="f (Hz)")


def run(v: Values, text: Text) -> Run:
    swing = swing_of(v)
    motion, band, ringing = swing.motion, bandwidth(swing.duration), swing.ringing * 1000
    terms = numeric(torque_terms, swing.arm)(motion.q, motion.qd, motion.qdd)
    picture = view(swing.arm, motion.q, v.offset / 1000, swing.miss, v.budget / 1000, text)

    error, twist = np.linalg.norm(swing.miss, axis=1) * 1000, np.degrees(motion.q - swing.motors) * 60
    tracking = [Curve("error", error, "error"), Curve("budget", np.full(len(error), v.budget), "guide", "dash")]
    twists = Plot("twist", "′", [Curve("shoulder", twist[:, 0]), Curve("elbow", twist[:, 1])])
    shoulder = panels.torque_plot("shoulder", terms, 0, ("inertial", "coriolis", "centrifugal"))
    one_mode = 1000 * swing.distance * flexibility.ringing(swing.frequency, swing.duration)
    ratio = swing.frequency / band
    verdict = "excited" if ratio < 1 else "rings" if ringing > v.budget else "settles"
    return Run(
        motion.t,
        [picture],
        [
            [twists, Plot("tracking", "mm", tracking)],
            [_spectrum(swing, band)],
            [shoulder, panels.energy_plot(motion.balance), panels.mass_plot(terms["M"])],
        ],
        [panels.motion_equation(terms, motion.qdd)],
        [
            Readout("natural", swing.frequency, "Hz", 3),
            Readout("move_bandwidth", band, "Hz", 3),
            Readout("ringing", ringing, "mm", 2),
        ],
        [text(f"notes.{verdict}", ratio=ratio, budget=v.budget)],
        motion.balance,
        {"ratio": ratio},
        {f"q{i + 1} (rad)": motion.q[:, i] for i in range(2)},
        [ClosedForm("one_mode", one_mode, measure="ringing")],
    )
