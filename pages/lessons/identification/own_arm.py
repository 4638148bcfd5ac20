"""A visitor's log of an arm's angles and torques, and the base parameters that fit it."""

from collections.abc import Hashable
from itertools import cycle
from typing import Any

import numpy as np
import streamlit as st

from dynamics import InputError
from dynamics.identification.identifiability import sliding
from dynamics.identification.locking import with_locked
from dynamics.measured.arm_fit.columns import QUANTITIES, ROLES, ArmChoices, check_joints, without_locked
from dynamics.measured.arm_fit.fit import CUTOFF, DOUBTFUL, Identification, identify_table
from dynamics.measured.tables.reader import DataTable
from dynamics.model import GRAVITY, Model
from dynamics.systems.arm import two_link_arm
from pages.kit import columns, fields, intake, questions, upload_session
from pages.kit.drawing import Curve, Plot
from pages.kit.files import File, Slot
from pages.kit.text import Text, literal
from pages.lessons.identification import recordings
from pages.lessons.identification.experiments import table as parameter_table
from pages.lessons.identification.subjects import ROBOTS, built_in


def _pick(place: Any, label: str, wording: dict[str, str], key: str) -> str:
    return fields.one_of(place.selectbox, label, list(wording), key, wording.get)


def _model(text: Text, robot_slot: Slot, simulated: bool) -> tuple[Model, Hashable]:
    """The robot that the log is of. Each new URDF is chosen for the visitor's log, though not for the example."""
    first, second, third, _ = st.columns(4)
    robots = {name: text(f"options.robot.{name}") for name in ROBOTS}
    key = "log-robot"
    if not simulated and (uploaded := robot_slot.result(intake.RESULT)):
        urdf, outcome = uploaded
        robots = {"file": urdf.name} | robots
        key = f"log-robot-{urdf.id}"
    robot = _pick(first, text("controls.robot"), robots, key)
    if robot == "file":
        return outcome.value.source, urdf.id
    if robot != "two_link":
        return built_in(robot).source, robot
    l1 = fields.number(second, text("own.l1"), "log-l1", 0.001, 100.0, 0.5, format="%.3f")
    plane = _pick(third, text("controls.plane"), text.get("options.plane"), "log-plane")
    return two_link_arm(l1=l1, g=GRAVITY if plane == "vertical" else 0), (l1, plane)


def _check(place: Any, label: str, key: str, default: bool = False) -> bool:
    return place.checkbox(label, upload_session.chosen(key, default), key=key)


def _locks(text: Text, model: Model, key: str) -> dict[str, float]:
    """The joints to hold still, each with its position in SI."""
    first, *places = st.columns(4, vertical_alignment="bottom")
    names = fields.select_several(first, text("own.locked"), model.joint_names, text("own.none"), f"{key}-locked")
    slides = dict(zip(model.joint_names, sliding(model), strict=True))
    locked = {}
    for name, place in zip(names, cycle(places)):
        label = f"{literal(name[:30])} ({'m' if slides[name] else '°'})"
        at = fields.number(place, label, f"{key}-at-{name}", -360.0, 360.0, 0.0)
        locked[name] = at if slides[name] else np.radians(at)
    return locked


def _joint_rows(
    text: Text, table: DataTable, model: Model, key: str, guesses: dict[str, list[str]]
) -> list[tuple[Any, ...]]:
    """For each joint: its three columns, its offset in SI, and its direction."""
    rows = []
    for j, (name, slides) in enumerate(zip(model.joint_names, sliding(model), strict=True)):
        *places, zero, turn = st.columns([3, 3, 3, 2, 2], vertical_alignment="bottom")
        picks = []
        for role, place in zip(ROLES, places, strict=True):
            guess = guesses[role][j] if len(guesses[role]) == model.nv else None
            label = f"{literal(name[:30])}: {text(f'own.quantities.{QUANTITIES[role][slides]}')}"
            picks.append(fields.select(place, label, table.names, guess, text("own.none"), f"{key}-{role}-{j}"))
        label = text("own.offset", unit="m" if slides else "°")
        offset = fields.number(
            zero, label, f"{key}-zero-{j}", -360.0, 360.0, 0.0, step=1.0, help=text("own.offset_help")
        )
        backwards = _check(turn, text("own.reversed"), f"{key}-turn-{j}")
        rows.append((*picks, offset if slides else np.radians(offset), -1 if backwards else 1))
    return rows


def _torque_plot(found: Identification, joint: int, unit: str) -> Plot:
    measured = found.measured[:, joint]
    curves = []
    for label, part, colour in (("used", ~found.held_out, "guide"), ("held_out", found.held_out, "second")):
        rows = np.flatnonzero(part)[recordings.thinned(measured[part])]
        curves.append(Curve(label, measured[rows], colour, x=found.t[rows], markers=True))
    predicted = found.predicted[:, joint]
    rows = recordings.thinned(predicted)
    curves.append(Curve("predicted", predicted[rows], "compared", x=found.t[rows]))
    return Plot("log", unit, curves)


def _show(text: Text, found: Identification, model: Model) -> None:
    units = ["N" if slides else "N·m" for slides in sliding(model)]
    left, right = st.columns([3, 2])
    with left:
        first, second, third = st.columns(3, vertical_alignment="bottom")
        first.metric(f"{text('own.rms')} ({', '.join(dict.fromkeys(units))})", f"{found.rms:.3g}")
        second.metric(text("labels.condition"), f"{found.condition:.3g}")
        names = dict(enumerate(model.joint_names))
        joint = fields.one_of(
            third.selectbox, text("own.joint"), list(names), f"joint-{hash(tuple(names.values()))}", names.get
        )
        if found.unexplained > DOUBTFUL:
            st.warning(text("errors.log_poor", share=found.unexplained))
        elif not found.possible:
            st.warning(text("own.impossible"))
        if found.distrusted:
            st.info(literal(text("own.distrusted", names=", ".join(found.distrusted))))
        recordings.chart(text, _torque_plot(found, joint, units[joint]), 300)
        taken = [
            (text(f"own.quantities.{QUANTITIES[role][0]}"), ", ".join(names)) for role, names in found.columns.items()
        ]
        taken.append((text("own.found_units"), ", ".join(map(str, found.assumed.values()))))
        st.caption(literal(" · ".join(f"{role}: {names}" for role, names in taken if names)))
        columns.time_caption(text, found.clock)
    with right:
        parameter_table(text, parameter=found.names, estimate=found.estimates, margin=found.margins, unit=found.units)
        rows = zip(found.names, found.estimates.tolist(), found.margins.tolist(), found.units, strict=True)
        recordings.download(text, "base_parameters.csv", ["parameter", "estimate", "95% half-width", "unit"], rows)


def _fit(text: Text, slot: Slot, file: File, table: DataTable, model: Model, which: Hashable) -> None:
    """The boxes that say how to read the table, and the fit for them."""
    key = file.id
    joints = st.container()
    places = st.columns(6, vertical_alignment="bottom")
    form = recordings.clock(text, table, key, places)
    with joints:
        locked = _locks(text, model, f"{key}-{hash(tuple(model.joint_names))}")
        free = with_locked(model, locked)
        try:
            guesses = without_locked(table, model, locked, form["time"])
        except InputError:  # the fit says why
            guesses = {role: [] for role in ROLES}
        rows = _joint_rows(text, table, free, f"{key}-{hash(tuple(free.joint_names))}", guesses)
    quantities = ["torque", *dict.fromkeys(QUANTITIES["angles"][slides] for slides in sliding(free))]
    for quantity, place in zip(quantities, places[3:], strict=False):
        label = text(f"own.{quantity}_unit")
        form[f"{quantity}_unit"] = recordings.unit(text, place, label, quantity, f"{key}-{quantity}-unit")
    told = questions.with_answers(file, form)
    first, second, third, *_ = st.columns(6, vertical_alignment="bottom")
    cutoff = fields.number(first, text("own.cutoff"), "log-cutoff", 0.5, 100.0, CUTOFF, step=0.5)
    friction = _check(second, text("controls.fit_friction"), "log-friction", True)
    geared = any(body.rotor for body in model.bodies)
    rotor = _check(third, text("own.fit_rotor"), f"log-rotor-{geared}", geared)

    def compute() -> tuple[Identification, Model]:
        check_joints(free)
        *picks, offsets, directions = zip(*rows, strict=True)
        chosen: Any = {role: [name for name in names if name] for role, names in zip(ROLES, picks, strict=True)}
        choices = ArmChoices(**chosen, **told, offsets=offsets, directions=directions, locked=locked)
        with columns.progress_bar(text) as progress:
            return identify_table(model, table, choices, cutoff, friction, rotor, progress), free

    recordings.fit(text, slot, file, (table.layout, which, told, rows, locked, cutoff, friction, rotor), compute)


def arm_log(text: Text, slot: Slot, opened: bool, robot_slot: Slot) -> None:
    file, table = recordings.source(text, slot, "arm", opened)
    robot = st.container()
    results = st.container()
    if table:
        with robot:
            model, which = _model(text, robot_slot, simulated=slot.file is None)
        _fit(text, slot, file, table, model, which)
    with results:
        if found := recordings.result(text, slot, file, table is not None):
            _show(text, *found)
