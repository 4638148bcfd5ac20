"""The studies of the Experiments tab."""

import numpy as np
import streamlit as st

from dynamics.measured.flight_logs import checks, comparison, record
from dynamics.measured.flight_logs.comparison import (
    NO_PUSH,
    DragFit,
    FlightStudy,
    errors,
    fit_drag,
    follow_attitude,
    follow_path,
    tilt_error,
)
from pages.kit.context import Context
from pages.kit.drawing import Curve, Plot
from pages.kit.for_tabs.tables import show_table
from pages.lessons.flight_log.model import is_own, study_of
from pages.lessons.flight_log.scene import fit_note

_CUTOFFS = (0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 8, 12, 20)
_OVERVIEW = 1500  # samples


def _fitted(context: Context) -> tuple[FlightStudy, DragFit]:
    """The flight on the stage. If it is too short to fit, this raises the reason."""
    study = study_of(context.values)
    if not is_own(context.values):
        st.caption(context.text("report.simulated"))
    return study, study.fit or fit_drag(study.track)


def report(context: Context) -> None:
    text, horizon = context.text, context.values.horizon
    study, fit = _fitted(context)
    track, used, still = study.track, study.track.used, np.array(NO_PUSH)
    models = {"no_drag": (0.0, still)}
    models |= (
        {"drag": (fit.drag, still), "push": (fit.drag, fit.push)} if fit.revealed else {"push_only": (0, fit.push)}
    )
    headings = [text(f"report.{key}", horizon=horizon) for key in ("model", "path", "tilt", "rates", "drift")]
    rows = []
    for name, (drag, push) in models.items():
        position, tilt, rates = errors(track, follow_path(track, drag, push)).rms(used)
        drift = errors(track, follow_attitude(track, drag, push, horizon)).rms(used).position
        figures = f"{position:.4f}", f"{np.degrees(tilt):.2f}", f"{np.degrees(rates):.1f}", f"{drift:.3f}"
        rows.append((text(f"report.{name}"), *figures))
    show_table(headings, rows, numeric=True)
    logged = (comparison.angle_between(track.R[used, :, 2], (0, 0, 1)), np.linalg.norm(track.rates[used, :2], axis=1))
    tilt, rates = (np.degrees(np.sqrt(np.mean(size**2))) for size in logged)
    sizes = text("report.size", seconds=used.sum() * record.STEP, tilt=tilt, rates=rates, lean=np.degrees(fit.lean))
    st.markdown(f"{fit_note(fit, text)} {sizes}")
    context.button(text("report.use"), {"model": "fitted"}, keep=True)
    if is_own(context.values):  # the stage shows a window, and this helps to place it
        whole = track.part(slice(None, None, len(track.t) // _OVERVIEW + 1))
        signals = {"height": -whole.position[:, 2], "speed": np.linalg.norm(whole.velocity, axis=1)}
        context.chart(Plot("overview", "m, m/s", [Curve(name, y, x=whole.t) for name, y in signals.items()]), 240)


def smoothing(context: Context) -> None:
    study, fit = _fitted(context)
    tracks = [record.track(study.flight.liveliest(checks.SAMPLE), cutoff) for cutoff in _CUTOFFS]
    fit_drag(tracks[0])  # says so if even the liveliest stretch is too short
    curve = Curve("fitted", np.degrees([tilt_error(track, fit.drag, fit.push) for track in tracks]), x=_CUTOFFS)
    context.chart(Plot("smoothing", "°", [curve], x_label=context.text("labels.cutoff_axis"), log_x=True))


EXPERIMENTS = {"report": report, "smoothing": smoothing}
