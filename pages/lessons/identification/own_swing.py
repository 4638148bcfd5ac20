"""A visitor's recording of a swing, and the pendulum that fits it."""

import numpy as np
import streamlit as st

from dynamics.measured.pendulum_fit.columns import SIGNALS, read_swings
from dynamics.measured.pendulum_fit.fit import PendulumFit, fit_swings
from dynamics.measured.tables.reader import DataTable
from dynamics.model import GRAVITY
from pages.kit import columns, fields, questions
from pages.kit.controls import Slider
from pages.kit.drawing import Curve, Plot
from pages.kit.files import File, Slot
from pages.kit.scene import load_scene
from pages.kit.site import link
from pages.kit.text import Text, literal
from pages.lessons.identification import recordings

_UNITS = {"period": "s", "length": "m", "g": "m/s²", "damping": "1/s", "rest_angle": "°"}
_DEGREES = 180 / np.pi


def parameters(fit: PendulumFit) -> list[tuple[str, float, float, str]]:
    """Each fitted quantity's name, value, standard error and unit."""
    rows = []
    for name, error in fit.uncertainties.items():
        scale = _DEGREES if _UNITS[name] == "°" else 1
        rows.append((name, float(scale * getattr(fit, name)), float(scale * error), _UNITS[name]))
    return rows


def _pendulum_link(text: Text, fit: PendulumFit) -> None:
    """Released from rest at the fitted amplitude, and as near as that page allows."""
    wanted = {"L": fit.length, "g": fit.g, "c": max(fit.damping, 0), "theta0": np.degrees(fit.amplitude)}
    sliders = {c.name: c for c in load_scene("pendulum").settings({}).controls if isinstance(c, Slider)}
    keys = {name: float(f"{np.clip(x, *sliders[name].allowed):.5g}") for name, x in wanted.items()}
    st.link_button(text("own.open"), link("pendulum", **keys), icon=":material/open_in_new:")
    if not np.allclose(list(keys.values()), list(wanted.values()), rtol=1e-3):
        st.caption(text("own.clipped"))


def _signal_unit(fit: PendulumFit) -> str:
    """Without a unit, the signal is drawn as the file has it."""
    if fit.rest_angle is not None:
        return "°"
    return {"rate": "rad/s", "position": "m", "height": "m", "tension": "N"}.get(fit.signal, "m/s²") if fit.unit else ""


def _decimals(error: float) -> int:
    """Enough to show two digits of an uncertainty."""
    return int(np.clip(1 - np.floor(np.log10(error + 1e-12)), 0, 6))


def _plots(text: Text, fit: PendulumFit) -> None:
    unit = _signal_unit(fit)
    scale = _DEGREES if unit == "°" else 1
    rows = recordings.thinned(fit.measured)
    measured = Curve("measured", scale * fit.measured[rows], "guide", x=fit.t[rows], markers=True)
    fitted = Curve("fitted", scale * fit.fitted[rows], "compared", x=fit.t[rows])
    rows = recordings.thinned(fit.residual)
    residual = Curve("error", scale * fit.residual[rows], "error", x=fit.t[rows])
    left, right = st.columns([3, 2])
    with left:
        recordings.chart(text, Plot("swing", unit, [measured, fitted]), 280)
    with right:
        recordings.chart(text, Plot("residual", unit, [residual]), 280)

    amplitude, doubt = np.degrees([fit.amplitude, fit.amplitude_error])
    digits = _decimals(doubt)
    facts = {"start": fit.t[0], "end": fit.t[-1], "amplitude": f"{amplitude:.{digits}f}° ± {doubt:.{digits}f}°"}
    summary = text("own.swing_summary", **facts, rms=scale * np.sqrt(np.mean(fit.residual**2)), unit=unit)
    summary += " " + literal(text("own.read_as", unit=fit.unit)) if fit.unit else text("own.free_scale")
    taken = text("own.taken", columns=", ".join(fit.columns), signal=text(f"own.signals.{fit.signal}"))
    st.caption(f"{literal(taken)} {summary}")


def _show(text: Text, fit: PendulumFit) -> None:
    rows = parameters(fit)
    for (name, value, error, unit), place in zip(rows, st.columns(4), strict=False):
        digits = _decimals(error)
        with place.container(gap=None):
            st.metric(f"{text(f'own.{name}')} ({unit})", f"{value:.{digits}f}")
            st.caption(f"± {error:.{digits}f}")
    _plots(text, fit)
    columns.time_caption(text, fit.clock)
    with st.container(horizontal=True, vertical_alignment="center"):
        recordings.download(text, "pendulum_parameters.csv", ["parameter", "estimate", "standard error", "unit"], rows)
        _pendulum_link(text, fit)


def _fit(text: Text, slot: Slot, file: File, table: DataTable) -> None:
    """The boxes that say how to read the table, and the fit for them."""
    key = file.id
    *times, what, where, how = st.columns([2, 2, 2, 3, 3, 2])
    form = recordings.clock(text, table, key, times)
    detect, wording = text("own.detect"), text.get("own.signals")
    signal = fields.select(what, text("own.signal"), list(SIGNALS), None, detect, f"{key}-signal", wording.get)
    names = fields.select_several(where, text("own.columns"), table.names, detect, f"{key}-columns")
    unit = recordings.unit(text, how, text("own.unit"), SIGNALS[signal or "angle"][0], f"{key}-unit-{signal}")
    told = questions.with_answers(file, form | {"signal": signal, "columns": names or None, "unit": unit})

    places = st.columns([2, 2, 2, 3, 3, 2], vertical_alignment="bottom")
    auto = text("own.auto")
    start = fields.optional_number(places[0], text("own.start"), f"{key}-start", 0.0, None, placeholder=auto)
    end = fields.optional_number(places[1], text("own.end"), f"{key}-end", 0.0, None, placeholder=auto)
    g = fields.number(places[2], text("own.known_g"), f"{key}-g", 0.1, 100.0, GRAVITY)
    length = fields.optional_number(places[3], text("own.known_length"), f"{key}-L", 0.001, 200.0, format="%.4f")
    choices = (table.layout, told, start, end, g, length)
    recordings.fit(text, slot, file, choices, lambda: (fit_swings(read_swings(table, **told), g, length, start, end),))


def swing(text: Text, slot: Slot, opened: bool) -> None:
    file, table = recordings.source(text, slot, "swing", opened)
    results = st.container()
    if table:
        _fit(text, slot, file, table)
    with results:
        if found := recordings.result(text, slot, file, table is not None):
            _show(text, *found)
