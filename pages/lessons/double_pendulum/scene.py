"""The scene: from the controls' values to all that the stage shows."""

import numpy as np

from dynamics.analysis import oscillation
from dynamics.equations import torque_terms
from dynamics.tracing import numeric, where
from pages.kit import panels
from pages.kit.branching import either, when
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Facts, Plot, Readout, Run
from pages.kit.for_scenes.hanging import above_rest, angle_of, hanging
from pages.kit.scene import Point, Scene
from pages.kit.text import Text
from pages.lessons.double_pendulum.controls import CONTROLS
from pages.lessons.double_pendulum.facts import facts_of
from pages.lessons.double_pendulum.live import LiveDoublePendulum
from pages.lessons.double_pendulum.model import PARTED, in_relative_angles, model_of, parting_time, release, twin_of
from pages.lessons.double_pendulum.view import angle_curves, view


def run(v: Values, text: Text) -> Run:
    motion = release(v, v.duration)
    offset = 10.0**v.offset_power
    twin, gap = twin_of(v, motion, offset)
    shown = in_relative_angles(motion) if v.angles == "relative" else motion
    model = model_of(v, v.angles)
    terms = numeric(torque_terms, model)(shown.q, shown.qd, shown.qdd)

    angles = angle_curves(v, shown.q)
    separation = Plot("separation", "°", [Curve("gap", gap, "orange")], log_y=True)
    kinds = {"inertial": True, "coriolis": True, "centrifugal": True, "gravity": True, "friction": v.b}

    slow, fast = oscillation.two_frequencies(model)
    periods = [Readout("slow_period", 2 * np.pi / slow, "s"), Readout("fast_period", 2 * np.pi / fast, "s")]
    readouts = [Readout(curve.name, curve.y, "°", label=curve.label) for curve in angles]
    parted = text("notes.parted", offset=offset, parted=parting_time(motion, gap))
    together = text("notes.together", offset=offset, widest_gap=gap.max())
    return Run(
        motion.t,
        [view(v, motion, twin)],
        [
            [*when(v.twin, separation), Plot("angle", "°", angles)],
            [panels.energy_plot(above_rest(model, motion.balance), lean=True)],
            [panels.mass_plot(terms["M"])],
            [panels.torque_plot(name, terms, i, kinds) for i, name in enumerate(("torque", "torque2"))],
        ],
        [panels.motion_equation(terms, shown.qdd, {"friction": v.b})],
        [*readouts, *when(np.logical_not(v.twin), *periods)],
        when(v.twin, either(gap.max() > PARTED, parted, together)),
        balance=motion.balance,
        facts=Facts(facts_of, v, motion, terms, gap),
        columns={f"theta{i + 1} (deg)": np.degrees(motion.q[:, i]) for i in range(2)}
        | {f"omega{i + 1} (rad/s)": motion.qd[:, i] for i in range(2)},
    )


def pose(v: Values, handle: str, point: Point) -> dict[str, float]:
    """The upper bob turns its own link. The lower one pulls both links after it, and the knee keeps its side."""
    at_rest = {"omega1": 0.0, "omega2": 0.0}
    if handle == "upper":
        return at_rest | {"theta1": angle_of(*point)}
    distance = np.maximum(np.hypot(*point), 1e-9)
    opening = np.arccos(np.clip((v.L1**2 + distance**2 - v.L2**2) / (2 * v.L1 * distance), -1, 1))
    side = where(np.sin(np.radians(v.theta1 - v.theta2)) >= 0, 1, -1)
    knee = hanging(np.radians(angle_of(*point)) + side * opening, v.L1)
    return at_rest | {"theta1": angle_of(*knee), "theta2": angle_of(*(point - knee))}


SCENE = Scene("double_pendulum", CONTROLS, run, pose, traced_for=("angles", "body"), live=LiveDoublePendulum())
