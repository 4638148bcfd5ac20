"""The flight log's tabs."""

import numpy as np
import streamlit as st
import sympy as sp

from dynamics.logged import checks, comparison, record
from dynamics.logged.comparison import (
    NO_PUSH,
    DragFit,
    G,
    Study,
    errors,
    fit_drag,
    follow_attitude,
    follow_path,
    tilt_error,
)
from pages.kit.context import Context, Formula
from pages.kit.controls import Values
from pages.kit.drawing import Curve, Plot
from pages.lessons._tables import show_table
from pages.scenes.flight_log import fit_note, is_own, model_of, study_of

a, v, k, g, u, t, jerk = sp.symbols(r"a v k g u t \dot{a}")
PITCH = -sp.atan((a + k * v) / g)
PITCH_RATE = -g * (jerk + k * a) / (g**2 + (a + k * v) ** 2)
DRIFT = u * (k * t - 1 + sp.exp(-k * t)) / k**2  # from rest, under a constant u
_CUTOFFS = (0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 8, 12, 20)
_OVERVIEW = 1500  # samples
_DEGREE = G * np.tan(np.radians(1))


def derivation(context: Context) -> dict[str, list[Formula]]:
    values = context.values
    fit, (drag, _) = study_of(values).fit, model_of(values)
    cruise = np.degrees(float(PITCH.subs({a: 0, v: 5, k: drag, g: G}))) + 0.0
    without_drag = sp.limit(DRIFT, k, 0)
    drift = float((DRIFT if drag > 1e-3 else without_drag).subs({u: _DEGREE, k: drag, t: values.horizon}))
    fitted = rf"k = {fit.estimate:.3f} \pm {fit.margin:.3f}" if fit and fit.revealed else ""
    law = r"a = {}\,e_3 - \frac{{T}}{{m}}\,b_3 - {}\,v + c"
    return {
        "law": [Formula(law.format("g", "k"), law.format(G, f"{drag:.3g}"))],
        "tilt": [
            Formula(r"b_3 = \frac{g\,e_3 - a - k\,v + c}{\lVert g\,e_3 - a - k\,v + c \rVert}"),
            Formula(
                rf"\theta = {sp.latex(PITCH, inv_trig_style='full')}",
                rf"a = 0,\ v = 5:\quad \theta = {cruise:.1f}^\circ",
            ),
            Formula(rf"\dot\theta = {sp.latex(PITCH_RATE)}"),
        ],
        "fit": [Formula(r"b_3 \times (g\,e_3 - a) = k\,(b_3 \times v) - b_3 \times c", fitted)],
        "drift": [
            Formula(r"\ddot s + k\,\dot s = u"),
            Formula(
                rf"s = {sp.latex(DRIFT)} \;\xrightarrow{{k \to 0}}\; {sp.latex(without_drag)}",
                rf"u = g \tan 1^\circ,\ t = {values.horizon:g}:\quad s = {drift:.3g}",
            ),
        ],
    }


def _fitted(context: Context) -> tuple[Study, DragFit]:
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


def valley(context: Context) -> None:
    study, fit = _fitted(context)
    drags = np.linspace(0, max(1.0, 2 * fit.drag), 21)
    curves = [
        Curve(name, np.degrees([tilt_error(study.track, drag, push) for drag in drags]), x=drags)
        for name, push in (("no_push", NO_PUSH), ("with_push", fit.push))
    ]
    context.chart(Plot("valley", "°", curves, x_label="k (1/s)"))
    st.markdown(fit_note(fit, context.text))


def smoothing(context: Context) -> None:
    study, fit = _fitted(context)
    tracks = [record.track(study.flight.liveliest(checks.SAMPLE), cutoff) for cutoff in _CUTOFFS]
    fit_drag(tracks[0])  # says so if even the liveliest stretch is too short
    curve = Curve("fitted", np.degrees([tilt_error(track, fit.drag, fit.push) for track in tracks]), x=_CUTOFFS)
    context.chart(Plot("smoothing", "°", [curve], x_label=context.text("labels.cutoff_axis"), log_x=True))


def script(values: Values) -> str:
    return f'''"""Predict a multirotor's tilt from its path. Usage: python flight_log_example.py [your log]"""

import sys

import numpy as np
from scipy.signal import butter, sosfiltfilt

import dynamics as dyn

g, k, step = {G}, {model_of(values)[0]:.3g}, {record.STEP}  # m/s^2; drag per unit mass, 1/s; s
log = dyn.read_flight_log(sys.argv[1] if len(sys.argv) > 1 else "simulated_flight.csv")  # in NED/FRD

t = np.arange(0, log.t[-1], step)


def evenly(signal):
    return np.column_stack([np.interp(t, log.t, column) for column in signal.T])


v = sosfiltfilt(butter(4, {record.CUTOFF:g}, fs=1 / step, output="sos"), evenly(log.velocity), axis=0)
a = np.gradient(v, step, axis=0)
predicted = [0, 0, g] - a - k * v  # the body's z axis lies along this

w, x, y, z = evenly(log.quaternion).T
logged = np.c_[2 * (x * z + w * y), 2 * (y * z - w * x), w * w - x * x - y * y + z * z]

error = np.arctan2(np.linalg.norm(np.cross(predicted, logged), axis=1), (predicted * logged).sum(axis=1))
flying = np.interp(t, log.t, log.airborne) == 1
print(f"tilt error: {{np.degrees(np.sqrt(np.mean(error[flying] ** 2))):.2f}} deg RMS")
'''


EXPERIMENTS = {"report": report, "valley": valley, "smoothing": smoothing}
SOURCE = (comparison, checks, record)
