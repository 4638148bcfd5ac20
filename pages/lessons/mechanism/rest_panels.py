"""The tables, readouts and notes of the equilibria, and of the regulator."""

import numpy as np

from dynamics.control.regulator import uncontrollable
from dynamics.linear.listing import NEUTRAL, STABLE, UNSTABLE, Survey
from dynamics.tracing import Array, steady, where
from pages.kit.branching import either, first_that_holds, when
from pages.kit.drawing import ClosedForm, Equation, Readout, Summary, Table, Term
from pages.kit.text import Text
from pages.lessons.mechanism.controls import Params, rows_of
from pages.lessons.mechanism.model import shown_units
from pages.lessons.mechanism.plots import Slot, counted, numbered, units_of
from pages.lessons.mechanism.resting import Design


def _small_motions(p: Params, N: Array, mark: str = "") -> list[str]:
    """The linear model's coordinates. With loops they are the allowed motions, and not the joints."""
    n, free = N.shape
    return numbered(f"q{mark}", p) if n == free else counted(f"s{mark}", free)


def _allowed(p: Params, N: Array) -> Slot:
    return [Table("allowed", "SI", N, numbered("q", p), _small_motions(p, N))] if N.shape[0] > N.shape[1] else []


def equilibria_slot(p: Params, found: Survey, text: Text) -> Slot:
    headings = [f"{name} ({unit})" for name, unit in zip(numbered("q", p), units_of(p, "°", "m"), strict=True)]
    names = []
    for i, verdict in enumerate(found.verdicts, 1):
        stable, neutral, unstable = (text(f"words.{word}", number=i) for word in ("stable", "neutral", "unstable"))
        judged = either(verdict == UNSTABLE, unstable, either(verdict == NEUTRAL, neutral, stable))
        names.append(either(found.steady, judged, str(i)))
    names[0] = either(found.count > 0, names[0], text("words.no_rest"))
    poses = np.round(found.poses * shown_units(p), 9)
    tables: Slot = []
    for count in range(1, len(names) + 1):
        table = Table("equilibria", "", poses[:count], names[:count], headings)
        tables += when(np.maximum(found.count, 1) == count, table)
    return tables


def modes_slot(p: Params, found: Survey, text: Text) -> Slot:
    modes = found.linear.modes
    names = [text("words.mode", number=i + 1) for i in range(len(modes.frequencies))]
    values = np.round(np.column_stack([modes.frequencies, modes.growths, modes.re.T]), 9)
    tables: Slot = [Table("modes", "", values, names, ["ω (rad/s)", text("words.growth"), *numbered("q", p)])]
    tables += when(np.abs(modes.im).max() > 1e-6, Table("quadrature", "", modes.im.T, names, numbered("q", p)))
    return tables + _allowed(p, found.linear.N)


def linear_equation(found: Survey, t: Array) -> Equation:
    linear = found.linear
    x = "δq" if len(linear.M) == len(linear.N) else "s"
    M, D, K = (steady(np.round(each, 12), t) for each in (linear.M, linear.D, linear.K))
    parts: list[Term | str] = [Term("M", M, "inertial"), f"{x}̈", "+", Term("D", D, "friction", folds=False), f"{x}̇"]
    return Equation("linear", [*parts, "+", Term("K", K, "spring", folds=False), x, "= 0"], "SI")


def survey_summary(p: Params, found: Survey, text: Text) -> Summary:
    """A sweep draws a second stable equilibrium beside the chosen one, so that a fork shows both its arms."""
    exists = found.count > 0
    judged = exists & found.steady
    twin = where((found.count > 1) & (found.verdicts[1] < UNSTABLE), found.poses[1], found.poses[0]) * shown_units(p)
    pose = np.round(found.q * shown_units(p), 9)
    readouts, others = [], []
    for i, (row, name, unit) in enumerate(zip(rows_of(p), numbered("q", p), units_of(p, "°", "m"), strict=True)):
        readouts += when(exists, Readout(f"rest{row}", pose[i], unit, 5, text("words.rest", name=name)))
        others += when(judged & (found.verdicts[0] < UNSTABLE), ClosedForm("twin", twin[i], unit, measure=f"rest{row}"))
    frequencies = found.linear.modes.frequencies
    for i, name in enumerate(counted("ω", len(frequencies))):
        readouts += when(judged, Readout(f"frequency{i + 1}", frequencies[i], "rad/s", 5, name))
    notes = first_that_holds(
        (found.count == 0, text("notes.no_equilibrium")),
        (np.logical_not(found.steady), text("notes.not_steady")),
        (found.verdict == STABLE, text("notes.stable", which=found.number, count=found.count)),
        (found.verdict == NEUTRAL, text("notes.neutral", which=found.number, count=found.count)),
        (found.linear.stable, text("notes.slides_away", which=found.number, count=found.count)),
        (True, text("notes.unstable", which=found.number, count=found.count)),
    )
    notes += when(found.has_more, text("notes.more_equilibria", count=found.count))
    return Summary(readouts, notes, closed_forms=others)


def design_slots(p: Params, design: Design, text: Text) -> list[Slot]:
    states = _small_motions(p, design.N) + _small_motions(p, design.N, "̇")
    torques = numbered("τ", p)
    parts = [text(f"words.{name}") for name in ("open_re", "open_im", "closed_re", "closed_im")]
    A, B, K = (np.round(each, 9) for each in (design.A, design.B, design.K))
    return [
        [Table("gains", "SI", K, torques, states), Table("state_matrix", "SI", A, states, states)],
        [
            Table("poles", "1/s", design.poles, counted("λ", len(A)), parts),
            Table("input_matrix", "SI", B, states, torques),
            *_allowed(p, design.N),
        ],
    ]


def design_readouts(design: Design) -> list[Readout]:
    rank = Readout("rank", design.rank, f"/ {len(design.A)}", 1)
    return when(design.exists, rank) + when(design.works, Readout("slowest_pole", design.poles[0, 2], "1/s"))


def design_notes(design: Design, text: Text) -> list[str]:
    """Why the motors are off, if they are."""
    states = len(design.A)
    return first_that_holds(
        (design.exists == 0, text("notes.no_equilibrium")),
        (design.steady == 0, text("notes.not_steady")),
        (design.rank < states, text.error(uncontrollable(design.rank, states))),
    )
