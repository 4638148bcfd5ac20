"""The scene: from the controls' values to all that the stage shows."""

from dynamics.equations import torque_terms
from dynamics.tracing import numeric
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.controls import Values
from pages.kit.drawing import Readout, Run
from pages.kit.scene import Scene
from pages.kit.text import Text
from pages.lessons.mechanism import plots
from pages.lessons.mechanism.controls import CONTROLS, more_controls
from pages.lessons.mechanism.live import LiveMechanism
from pages.lessons.mechanism.model import TOP_SPEED, model_of, motion_of
from pages.lessons.mechanism.view import framed, shapes_of, skeleton_of

_MOST_READOUTS = 4


def run(v: Values, text: Text) -> Run:
    model = model_of(v)
    motion = motion_of(v, model)
    terms = numeric(torque_terms, model)(motion.q, motion.qd, motion.qdd)
    bones = skeleton_of(v, model, motion.q)
    frozen = v.motion in ("hold", "state")
    units = plots.units_of(v, "N·m", "N")

    torques: plots.Slot = [
        panels.torque_plot(plots.torque_name(i), terms, i, plots.TERMS, unit, text("words.joint", number=i + 1))
        for i, unit in enumerate(units)
    ]
    if frozen:
        slots = plots.state_slots(v, model, motion, terms, text)
    else:
        first = [panels.energy_plot(motion.balance), *plots.position_slot(v, motion.q, text)]
        slots = [first, plots.mass_slot(v, terms["M"], text), torques]
    if model.nv > plots.MOST_ROWS:
        equations = plots.joint_equations(v, terms, text)
    else:
        equations = [panels.motion_equation(terms, motion.qdd, ("spring", "friction"), plots.unit_of(v, "N·m", "N"))]
    labels = plots.numbered("τ", model.nv)
    readouts = [
        Readout(f"tau{i + 1}", motion.tau[:, i], unit, 6 if frozen else 4, labels[i]) for i, unit in enumerate(units)
    ]
    notes = [text(f"notes.{v.motion}")]
    if v.motion == "release":
        notes += when(motion.t[-1] < 0.999 * v.duration, text("notes.ran_away", speed=TOP_SPEED, t=motion.t[-1]))
    series = {"q{} (SI)": motion.q, "qd{} (SI)": motion.qd, "qdd{} (SI)": motion.qdd, "tau{} (SI)": motion.tau}
    return Run(
        motion.t,
        [framed(shapes_of(v, model, bones), bones)],
        slots,
        equations,
        [] if v.motion == "release" else readouts[:_MOST_READOUTS],
        notes,
        None if frozen else motion.balance,
        columns={heading.format(i + 1): x[:, i] for heading, x in series.items() for i in range(model.nv)},
    )


SCENE = Scene(
    "mechanism", CONTROLS, run, more_controls=more_controls, traced_for=("table", "motion"), live=LiveMechanism()
)
