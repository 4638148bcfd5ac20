"""The scene: one picture of the motion, for a clip and for Hands on."""

from dynamics.builder.worker import in_worker
from pages.kit import panels
from pages.kit.branching import when
from pages.kit.drawing import Readout, Run, Summary
from pages.kit.mechanism import Samples
from pages.kit.scene import Scene
from pages.kit.text import Text
from pages.lessons.mechanism import in_symbols, plots
from pages.lessons.mechanism.controls import Params, more_controls, table_of, turning
from pages.lessons.mechanism.model import TOP_SPEED
from pages.lessons.mechanism.system import DescribedMechanism
from pages.lessons.mechanism.view import view

_MOST_READOUTS = 4


def picture(p: Params, text: Text, samples: Samples) -> Run:
    model, motion, terms = samples.model, samples.motion, samples.terms
    frozen = p.motion in ("hold", "state")
    units = plots.units_of(p, "N·m", "N")

    torques: plots.Slot = [
        panels.torque_plot(plots.torque_name(i), terms, i, plots.TERMS, unit, text("words.joint", number=i + 1))
        for i, unit in enumerate(units)
    ]
    if frozen:
        slots = plots.state_slots(p, model, motion, terms, text)
    else:
        first = [panels.energy_plot(motion.balance), *plots.position_slot(p, motion.q, text)]
        slots = [first, plots.mass_slot(p, terms["M"], text), torques]
    if model.nv > plots.MOST_ROWS:
        equations = plots.joint_equations(p, terms, text)
    else:
        equations = [panels.motion_equation(terms, motion.qdd, ("spring", "friction"), plots.unit_of(p, "N·m", "N"))]
    labels = plots.numbered("τ", model.nv)
    readouts = [
        Readout(f"tau{i + 1}", motion.tau[:, i], unit, 6 if frozen else 4, labels[i]) for i, unit in enumerate(units)
    ]
    series = {"q{} (SI)": motion.q, "qd{} (SI)": motion.qd, "qdd{} (SI)": motion.qdd, "tau{} (SI)": motion.tau}
    return Run(
        motion.t,
        [view(p, samples)],
        slots,
        equations,
        samples.hand_readout() if p.motion == "release" else readouts[:_MOST_READOUTS],
        [text("notes.live" if p.live else f"notes.{p.motion}")],
        None if frozen else motion.balance,
        columns={heading.format(i + 1): x[:, i] for heading, x in series.items() for i in range(model.nv)},
    )


def summary(p: Params, text: Text, samples: Samples) -> Summary:
    end = samples.motion.t[-1]
    ran_away = p.motion == "release" and end < 0.999 * p.duration
    stopped = when(ran_away, text("notes.ran_away", speed=TOP_SPEED, t=end))
    return Summary(notes=stopped, stopped=stopped)


def symbols(p: Params) -> list[list[tuple[str, str]]]:
    return in_worker(in_symbols.rows, table_of(p).source) if len(turning(table_of(p))) <= plots.MOST_ROWS else []


SCENE = Scene(
    "mechanism",
    Params,
    picture,
    more_controls=more_controls,
    traced_for=("table", "motion"),
    system=DescribedMechanism,
    summary=summary,
    symbols=symbols,
)
