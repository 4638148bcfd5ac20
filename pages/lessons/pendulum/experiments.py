"""The pendulum's deeper studies."""

import numpy as np
import streamlit as st

from dynamics.analysis import oscillation
from dynamics.fixed_step import METHODS, convergence
from pages.kit.context import Context
from pages.kit.drawing import Curve, Plot
from pages.kit.for_tabs.tables import show_table
from pages.lessons.pendulum.controls import Params
from pages.lessons.pendulum.model import Pendulum
from pages.lessons.pendulum.plots import table_rows
from pages.lessons.pendulum.scene import SCENE
from pages.lessons.pendulum.swing import ROUNDING, Swing, drift

COLOURS = {"euler": "second", "semi_implicit": "third", "rk4": "fourth", "adaptive": "first"}
STEPS_MS = (1, 2, 5, 10, 20, 50, 100, 200, 500)


def classic(context: Context[Params]) -> None:
    preset = next(preset for preset in context.text.get("presets") if preset["id"] == "classic")
    motion = Pendulum(SCENE.settings(preset["values"]).values).clip().motion
    t = motion.t
    theta = np.degrees(motion.q[:, 0])
    rows, _ = table_rows(motion)
    when, peaks = oscillation.turning_points(motion)
    energy = motion.energy
    left, right = st.columns([2, 3], gap="large")
    with left:
        cells = [(f"{t[i]:.1f}", f"{theta[i]:.4f}", f"{motion.qd[i, 0]:.4f}", f"{energy[i]:.10f}") for i in rows]
        show_table(context.text("tables.classic").split(" | "), cells, numeric=True)
    with right:
        curves = [Curve("theta", theta, "body", x=t), Curve("samples", theta[rows], "second", x=t[rows], markers=True)]
        context.chart(Plot("angle", "°", curves), 210)
        curves = [
            Curve("samples", np.abs(theta[rows[::2]]), "second", x=t[rows[::2]], markers=True),
            Curve("peaks", np.abs(np.degrees(peaks)), "third", x=when, markers=True),
        ]
        context.chart(Plot("amplitude", "°", curves, label="|θ|"), 210)
        period = np.nan_to_num(oscillation.measured_period(motion))
        st.markdown(context.text("results.classic", period=period, lag=period / 2 - 1, drift=motion.balance.error))
        context.button(preset["label"], preset["values"], preset["show"])


def integrators(context: Context[Params]) -> None:
    text = context.text
    p = context.values.but(c=0.0, tau=0.0, duration=10.0)
    if abs(p.omega0) + abs(np.sin(np.radians(p.theta0))) <= 1e-3:  # it would hang or balance without moving
        st.caption(text("results.lifted"))
        p = p.but(theta0=30.0)
    swing = Swing.of(p)
    step_label = text("controls.h") + " (ms)"
    ms = st.select_slider(step_label, STEPS_MS, 20, key="pendulum-step", width=420)
    names = {method: text(f"options.method.{method}") for method in COLOURS}
    runs = {method: swing.stepped(method, ms / 1000, p.duration) for method in METHODS}
    runs["adaptive"] = swing.accurate()
    for column, (method, run) in zip(st.columns(len(runs)), runs.items(), strict=True):
        with column:
            st.markdown(text("results.method", method=names[method], drift=drift(run, runs["adaptive"]).max()))
            curve = Curve("state", run.qd[:, 0], COLOURS[method], x=np.degrees(run.q[:, 0]))
            context.chart(Plot(method, "rad/s", [curve], x_label="θ (°)", label="θ̇"), 230)

    drifts = [
        Curve(k, drift(run, runs["adaptive"])[1:], COLOURS[k], x=run.t[1:], label=names[k]) for k, run in runs.items()
    ]
    errors = []
    span = 8 / (swing.omega + abs(p.omega0) / 2)  # a little over one swing or turn
    for method in METHODS:
        h, error, order = convergence(swing.model, *swing.start, span, method)
        label = text("results.slope", method=names[method], slope=order)
        errors.append(Curve(method, np.maximum(error, ROUNDING), COLOURS[method], x=1000 * h, label=label))
    by_step = Plot("error", "", errors, step_label, log_x=True, log_y=True, label=text("plots.error", t=span))
    context.charts(Plot("drift", "", drifts, log_y=True), by_step)
    same = {"h": ms, "c": 0, "tau": 0, "theta0": p.theta0}
    context.buttons({name: same | {"method": method} for method, name in names.items()}, ["phase"], keep=True)


EXPERIMENTS = {"classic": classic, "integrators": integrators}
