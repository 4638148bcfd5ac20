"""The scene: one picture of the motion, for a clip and for Hands on."""

import numpy as np

from dynamics.builder.worker import in_worker
from dynamics.linear.vibration import freedoms
from dynamics.simulation import singular_at
from pages.kit import panels
from pages.kit.branching import either, when
from pages.kit.drawing import Curve, Plot, Readout, Run, Summary
from pages.kit.palette import nth
from pages.kit.scene import Scene
from pages.kit.text import Text
from pages.lessons.mechanism import in_symbols, plots, rest_panels
from pages.lessons.mechanism.controls import MOST_ANALYSED, Params, more_controls, obstacle, rows_of, table_of, task_of
from pages.lessons.mechanism.model import is_jammed, model_of
from pages.lessons.mechanism.samples import TimedSamples
from pages.lessons.mechanism.system import DescribedMechanism, can_return
from pages.lessons.mechanism.view import view

_MOST_READOUTS = 4


def _slots(p: Params, samples: TimedSamples, text: Text) -> list[plots.Slot]:
    motion = samples.motion
    if task_of(p) in ("hold", "state"):
        return plots.state_slots(p, samples, text)
    energy = [panels.energy_plot(motion.balance), *plots.work_plots(samples, text)]
    positions = plots.position_slot(p, motion.q)
    loads, torques = plots.load_plots(p, samples, text), plots.torque_slot(p, samples, text)
    if samples.survey:
        rest = [rest_panels.equilibria_slot(p, samples.survey, text), rest_panels.modes_slot(p, samples.survey, text)]
        return [*rest, positions + energy + loads + torques]
    if samples.design:
        labels = enumerate(zip(rows_of(p), plots.numbered("τ", p), strict=True))
        motors = [Curve(f"tau{row}", motion.tau[:, i], nth(row - 1), label=label) for i, (row, label) in labels]
        effort = Plot("effort", plots.unit_of(p, "N·m", "N"), motors)
        return [positions + energy, [effort, *loads, *torques], *rest_panels.design_slots(p, samples.design, text)]
    mass = plots.mass_slot(p, samples.terms["M"], text)
    return [positions, energy, loads + mass, torques] if loads else [energy + positions, mass, torques]


def _readouts(p: Params, samples: TimedSamples) -> list[Readout]:
    motion, task = samples.motion, task_of(p)
    if task in ("hold", "move", "state"):
        each = enumerate(zip(rows_of(p), plots.units_of(p, "N·m", "N"), plots.numbered("τ", p), strict=True))
        digits = 4 if task == "move" else 6
        torques = [Readout(f"tau{row}", motion.tau[:, i], unit, digits, label) for i, (row, unit, label) in each]
        return torques[:_MOST_READOUTS]
    readouts = samples.hand_readout() + (rest_panels.design_readouts(samples.design) if samples.design else [])
    if motion.gaps is not None:
        readouts.append(Readout("freedoms", freedoms(samples.model), digits=1))
        readouts.append(Readout("gap", np.linalg.norm(motion.gaps, axis=-1).max(axis=1), "m", 1))
    return readouts


def _notes(p: Params, samples: TimedSamples, text: Text) -> list[str]:
    """What could surprise comes first. A problem of the gallery then says what to notice."""
    table, model = table_of(p), samples.model
    notes = [text("notes.in_radians", cell=cell[:40]) for cell in table.in_radians[:1]]
    if obstacle(p):
        notes.append(text(f"notes.{obstacle(p)}", limit=MOST_ANALYSED))
    if p.live and not can_return(model_of(p)):
        notes += when(p.motors, text("notes.cannot_return"))
    presets = [each for each in text.get("presets") if each["values"]["table"] == p.table]
    notices = [each["notice"] for each in presets if "notice" in each]
    if samples.design:
        usual = text("notes.balanced_live" if p.live else "notes.balanced")
        notes += rest_panels.design_notes(samples.design, text)
        return notes + when(samples.design.works, *(notices or [usual]))
    is_driven = task_of(p) == "release" and not p.live and (samples.applied or model.placed)
    if notices or samples.survey or is_driven:
        return notes + notices
    return [*notes, text("notes.live" if p.live else f"notes.{task_of(p)}")]


def picture(p: Params, text: Text, samples: TimedSamples) -> Run:
    motion = samples.motion
    equations = plots.equations(p, samples, text)
    if samples.survey:
        equations.insert(0, rest_panels.linear_equation(samples.survey, motion.t))
    series = {"q{} (SI)": motion.q, "qd{} (SI)": motion.qd, "qdd{} (SI)": motion.qdd, "tau{} (SI)": motion.tau}
    return Run(
        motion.t,
        [view(p, samples, text)],
        _slots(p, samples, text),
        equations,
        _readouts(p, samples),
        _notes(p, samples, text),
        None if task_of(p) in ("hold", "state") else motion.balance,
        columns={heading.format(row): x[:, i] for heading, x in series.items() for i, row in enumerate(rows_of(p))},
    )


def summary(p: Params, text: Text, samples: TimedSamples) -> Summary:
    """A mode that falls away may end early too, but that leaves its equilibrium's figures good for a sweep."""
    if task_of(p) in ("hold", "move", "state"):
        return Summary()
    motion = samples.motion
    end, speed = motion.t[-1], np.abs(motion.qd[-1]).max()
    jammed = is_jammed(samples.model.after(end), motion.q[-1])
    why = either(jammed, text.error(singular_at(end)), text("notes.ran_away", speed=speed, t=end))
    stopped = when(end < 0.999 * p.duration, why)
    if not samples.survey:
        return Summary(notes=stopped, stopped=stopped)
    found = rest_panels.survey_summary(p, samples.survey, text)
    return Summary(found.readouts, found.notes + stopped, closed_forms=found.closed_forms)


def symbols(p: Params) -> list[list[tuple[str, str]]]:
    return in_worker(in_symbols.rows, table_of(p).source) if len(rows_of(p)) <= plots.MOST_ROWS else []


SCENE = Scene(
    "mechanism",
    Params,
    picture,
    more_controls=more_controls,
    traced_for=("table", "motion", "controller"),
    system=DescribedMechanism,
    summary=summary,
    symbols=symbols,
)
