"""Above the stage: the visitor's own recordings and robots. Until there is a file, a simulated example stands in."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from dynamics import InputError
from dynamics.identification import examples
from dynamics.identification.arm_fit import CUTOFF, DOUBTFUL, Identification, identify_log
from dynamics.identification.arm_logs import QUANTITIES, ROLES, guess_arm, read_arm_log
from dynamics.identification.identifiability import sliding
from dynamics.io.tables import Table, read_table
from dynamics.io.timeline import besides_time, guess_time_unit
from dynamics.io.units import UNITS
from dynamics.model import Model
from dynamics.swings.columns import SIGNALS, guess_swing, read_swing
from dynamics.swings.pendulum_fit import PendulumFit, fit_swing
from dynamics.systems.arm import two_link_arm
from dynamics.tracing import Array
from pages.kit import columns, intake
from pages.kit.context import Context
from pages.kit.controls import Slider, Values
from pages.kit.drawing import Curve, Plot
from pages.kit.scene import load_scene
from pages.kit.site import link
from pages.kit.text import LANGUAGES, Text, literal
from pages.lessons.identification.experiments import table as parameter_table
from pages.lessons.identification.subjects import ROBOTS, built_in, from_urdf

_EXAMPLES = {"swing": examples.swing_csv, "arm": examples.arm_csv}
_DRAWN = 4000  # points of a curve


@cache
def _example(kind: str) -> tuple[bytes, Table]:
    data = _EXAMPLES[kind]()
    return data, read_table(data)


def _source(text: Text, kind: str, opened: bool) -> tuple[Table | None, str]:
    """The visitor's table or the example, and a key that changes with the file."""
    left, right = st.columns([4, 1], vertical_alignment="bottom")
    file = left.file_uploader(text(f"own.{kind}_file"), columns.FILE_TYPES, key=f"file-{kind}")
    template = text("own.template"), lambda: _example(kind)[0], f"simulated_{kind}.csv", "text/csv"
    right.download_button(*template, on_click="ignore", key=f"template-{kind}", width="stretch")
    table = columns.load(text, file, kind)
    if file is None and opened:
        st.info(text(f"own.{kind}_example", **examples.SWING))
        table = _example(kind)[1]
    return table, f"{kind}-{file.file_id if file else 'example'}"


def _clock(text: Text, table: Table, key: str, places: Sequence[Any]) -> columns.Pick:
    role = columns.time_role(text, table)
    column = columns.select(places[0], role.label, table.names, role.column, "?", f"{key}-time")
    guess = column and guess_time_unit(table, column)
    return columns.Pick(
        column, columns.select(places[1], text("own.time_unit"), list(UNITS["time"]), guess, "?", f"{key}-{column}-in")
    )


def _result(text: Text, kind: str, choices: Hashable, compute: Callable[[], tuple[Any, str]]) -> Any:
    """A fit, computed once for these choices; or None, with the reason on show."""

    def sized() -> tuple[Any, int]:
        fit, notes = compute()
        return (fit, notes), sum(x.nbytes for x in vars(fit).values() if isinstance(x, np.ndarray))

    held = columns.hold(f"identification-{kind}-fit", (choices, text.lang), sized)
    if isinstance(held, InputError):
        st.error(literal(text.error(held)))
    elif found := intake.parsed(held):
        st.caption(literal(found[1]))
        return found[0]
    return None


def _chart(text: Text, plot: Plot, height: int) -> None:
    Context(text, Values(), 0.0).chart(plot, height)


def _thinned(y: Array) -> NDArray[np.intp]:
    """The rows to draw: each stretch's lowest and highest, so that no peak is lost."""
    size = -(-2 * len(y) // _DRAWN)
    stretches = np.pad(y, (0, -len(y) % size), "edge").reshape(-1, size)
    rows = size * np.arange(len(stretches)) + [stretches.argmin(axis=1), stretches.argmax(axis=1)]
    return np.unique(rows.clip(max=len(y) - 1))


def _pendulum_link(text: Text, fit: PendulumFit) -> None:
    """Released from rest at the fitted amplitude, and as near as the pendulum's sliders reach."""
    wanted = {"L": fit.length, "g": fit.g, "c": max(fit.damping, 0), "theta0": np.degrees(fit.amplitude)}
    sliders = {c.name: c for c in load_scene("pendulum").controls if isinstance(c, Slider)}
    keys = {name: float(f"{np.clip(x, sliders[name].low, sliders[name].high):.5g}") for name, x in wanted.items()}
    st.link_button(text("own.open"), link("pendulum", **keys), icon=":material/open_in_new:")
    if not np.allclose(list(keys.values()), list(wanted.values()), rtol=1e-3):
        st.caption(text("own.clipped"))


def _show_swing(text: Text, fit: PendulumFit) -> None:
    shown = {"period": "s", "length": "m", "g": "m/s²", "damping": "1/s", "rest_angle": "°"}
    for name, place in zip(fit.uncertainties, st.columns(4), strict=False):
        value, error = np.array([getattr(fit, name), fit.uncertainties[name]]) * (
            180 / np.pi if shown[name] == "°" else 1
        )
        digits = int(np.clip(1 - np.floor(np.log10(error + 1e-12)), 0, 6))
        place.metric(f"{text(f'own.{name}')} ({shown[name]})", f"{value:.{digits}f} ± {error:.{digits}f}")
    unit = {"rate": "rad/s", "angle": "°"}.get(fit.signal, "m/s²")
    if fit.signal == "position":
        unit = "°" if fit.rest_angle is not None else "m" * bool(fit.unit)
    scale, (rows, gaps) = 180 / np.pi if unit == "°" else 1, map(_thinned, (fit.measured, fit.residual))
    dots = Curve("measured", scale * fit.measured[rows], "grey", x=fit.t[rows], markers=True)
    left, right = st.columns([3, 2])
    with left:
        _chart(text, Plot("swing", unit, [dots, Curve("fitted", scale * fit.fitted[rows], "blue", x=fit.t[rows])]), 280)
    with right:
        _chart(text, Plot("residual", unit, [Curve("error", scale * fit.residual[gaps], "red", x=fit.t[gaps])]), 280)
    facts = {"start": fit.t[0], "end": fit.t[-1], "amplitude": np.degrees(fit.amplitude)}
    read_as = text("own.read_as", unit=fit.unit) if fit.unit else ""
    st.caption(text("own.swing_summary", **facts, rms=scale * np.sqrt(np.mean(fit.residual**2)), unit=unit) + read_as)
    _pendulum_link(text, fit)


def _swing(text: Text, opened: bool) -> None:
    table, key = _source(text, "swing", opened)
    if table is None:
        columns.release("identification-swing-fit")
        return
    results, (*first, what, where, how) = st.container(), st.columns([2, 2, 3, 3, 2])
    clock = _clock(text, table, key, first)
    others, named = besides_time(table, clock.column), text.get("own.signals")
    guess = guess_swing(table, others)
    signal = columns.select(what, text("own.signal"), list(SIGNALS), guess[0], "?", f"{key}-signal", named.get)
    guess = guess if signal == guess[0] else guess_swing(table, others, signal)
    names = where.multiselect(
        text("own.columns"), table.names, guess[1], placeholder="?", key=f"{key}-columns-{signal}"
    )
    units, written = list(UNITS[SIGNALS[signal][0]]) if signal else [], table.unit(names[0]) if names else None
    unit = columns.select(how, text("own.unit"), units, None, written or text("own.detect"), f"{key}-unit-{signal}")
    *edges, left, right, _ = st.columns([2, 2, 3, 3, 2], vertical_alignment="bottom")
    start, end = (
        place.number_input(text(f"own.{edge}"), 0.0, value=None, placeholder=text("own.auto"), key=f"{key}-{edge}")
        for place, edge in zip(edges, ("start", "end"), strict=True)
    )
    g = left.number_input(text("own.known_g"), 0.1, 100.0, 9.81, key=f"{key}-g")
    length = right.number_input(text("own.known_length"), 0.001, 200.0, None, format="%.4f", key=f"{key}-length")

    def compute() -> tuple[PendulumFit, str]:
        with st.spinner(text("own.fitting")):
            swing = read_swing(table, signal, names, unit, *clock)
            return fit_swing(swing, g, length, start, end), columns.time_notes(text, swing.clock)

    choices = (key, table.layout, clock, signal, tuple(names), unit, start, end, g, length)
    with results:
        if fit := _result(text, "swing", choices, compute):
            _show_swing(text, fit)


def _arm_model(text: Text, token: str | None) -> tuple[Model, Hashable]:
    (first, second, third, _), upload = st.columns(4), intake.parsed(token)
    robots, labels = (*ROBOTS, "file") if upload else ROBOTS, text.get("options.robot")
    robot = first.selectbox(text("controls.robot"), robots, format_func=labels.get, key="log-robot")
    if robot != "two_link":
        subject = upload if upload and robot == "file" else built_in(robot)
        return subject.source, (robot, token)
    l1, planes = (
        second.number_input(text("own.l1"), 0.001, 100.0, 0.5, format="%.3f", key="log-l1"),
        text.get("options.plane"),
    )
    plane = third.selectbox(text("controls.plane"), list(planes), format_func=planes.get, key="log-plane")
    return two_link_arm(l1=l1, g=9.81 * (plane == "vertical")), (l1, plane)


def _joint_rows(text: Text, table: Table, model: Model, key: str, time: str | None) -> list[tuple[Any, ...]]:
    """For each joint: its three columns, its offset in SI, and its direction."""
    guesses, rows = guess_arm(table, model, time), []
    for j, (name, slides) in enumerate(zip(model.joint_names, sliding(model), strict=True)):
        *places, zero, turn = st.columns([3, 3, 3, 2, 2], vertical_alignment="bottom")
        picks = []
        for role, place in zip(ROLES, places, strict=True):
            guess = guesses[role][j] if len(guesses[role]) == model.nv else None
            label = f"{literal(name[:30])}: {text(f'own.quantities.{QUANTITIES[role][slides]}')}"
            picks.append(columns.select(place, label, table.names, guess, text("own.none"), f"{key}-{role}-{j}"))
        label = text("own.offset", unit="m" if slides else "°")
        offset = zero.number_input(label, -360.0, 360.0, 0.0, 1.0, key=f"{key}-zero-{j}", help=text("own.offset_help"))
        backwards = turn.checkbox(text("own.reversed"), key=f"{key}-turn-{j}")
        rows.append((*picks, offset if slides else np.radians(offset), -1 if backwards else 1))
    return rows


def _show_arm(text: Text, model: Model, found: Identification) -> None:
    held, units = found.held_out, ["N" if slides else "N·m" for slides in sliding(model)]
    left, right = st.columns([3, 2])
    first, second, third = left.columns(3, vertical_alignment="bottom")
    first.metric(f"{text('own.rms')} ({', '.join(dict.fromkeys(units))})", f"{found.rms:.3g}")
    second.metric(text("labels.condition"), f"{found.condition:.3g}")
    if found.unexplained > DOUBTFUL:
        left.warning(text("errors.log_poor", share=found.unexplained))
    elif not found.possible:
        left.warning(text("own.impossible"))
    with left:
        names = dict(enumerate(model.joint_names))
        j = third.selectbox(text("own.joint"), list(names), format_func=names.__getitem__, key=f"joint-{model.nv}")
        t, measured, predicted = found.t, found.measured[:, j], found.predicted[:, j]
        curves = []
        for label, part, colour in (("used", ~held, "grey"), ("held_out", held, "orange")):
            rows = np.flatnonzero(part)[_thinned(measured[part])]
            curves.append(Curve(label, measured[rows], colour, x=t[rows], markers=True))
        rows = _thinned(predicted)
        _chart(text, Plot("log", units[j], [*curves, Curve("predicted", predicted[rows], "blue", x=t[rows])]), 300)
    with right:
        parameter_table(text, parameter=found.names, estimate=found.estimates, margin=found.margins, unit=found.units)


def _arm(text: Text, opened: bool, token: str | None) -> None:
    table, key = _source(text, "arm", opened)
    if table is None:
        columns.release("identification-arm-fit")
        return
    model, which = _arm_model(text, token)
    results, joints = st.container(), st.container()
    *times, first, second, third, fourth = st.columns(6, vertical_alignment="bottom")
    clock = _clock(text, table, key, times)
    with joints:
        rows = _joint_rows(text, table, model, f"{key}-{hash(tuple(model.joint_names))}", clock.column)
    unit = columns.select(first, text("own.angle_unit"), list(UNITS["angle"]), None, text("own.as_file"), f"{key}-unit")
    cutoff = second.number_input(text("own.cutoff"), 0.5, 100.0, CUTOFF, 0.5, key="log-cutoff")
    friction = third.checkbox(text("controls.fit_friction"), True, key="log-friction")
    geared = any(body.rotor for body in model.bodies)
    rotor = fourth.checkbox(text("own.fit_rotor"), geared, key=f"log-rotor-{geared}")

    def compute() -> tuple[Identification, str]:
        *picks, offsets, directions = zip(*rows, strict=True)
        chosen: Any = {role: [name for name in names if name] for role, names in zip(ROLES, picks, strict=True)}
        log = read_arm_log(table, model, chosen, unit, offsets, directions, *clock)
        with columns.progress_bar(text) as progress:
            return identify_log(model, log, cutoff, friction, rotor, progress), columns.time_notes(text, log.clock)

    choices = (key, table.layout, which, clock, *rows, unit, cutoff, friction, rotor)
    with results:
        if found := _result(text, "arm", choices, compute):
            _show_arm(text, model, found)


def own_data(text: Text) -> str | None:
    """Draw the section, and return the token of an uploaded robot."""
    state, key = st.session_state, f"own-data-{text.lang}"
    if key not in state:  # a new language makes a new box, which opens if the last one was open
        state["own-data-opens"] = any(state.get(f"own-data-{lang}") for lang in LANGUAGES)
    with st.container(key="intake"):
        title, opens = text("own.title"), state["own-data-opens"]
        box = st.expander(title, opens, icon=":material/upload_file:", key=key, on_change="rerun")
    swing, arm, robot = box.tabs([text(f"own.{name}_tab") for name in ("swing", "arm", "robot")])
    with robot:
        token = intake.receive(text, st.file_uploader(text("own.robot_file"), key="file-robot"), from_urdf)
        if upload := intake.parsed(token):
            st.success(text("own.robot_loaded", count=len(upload.base()), total=len(upload.base().standard)))
        if token and token != state.get("staged-robot"):
            state["staged-robot"] = token
            Context(text, Values(), 0.0).command(values={})  # by default, the stage shows the visitor's robot
    with swing:
        _swing(text, bool(box.open))
    with arm:
        _arm(text, bool(box.open), token)
    return token
