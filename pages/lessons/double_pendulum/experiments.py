"""The double pendulum's deeper studies."""

from itertools import islice

import numpy as np
import streamlit as st

from dynamics.analysis.chaos import estimate, lyapunov_windows
from dynamics.analysis.oscillation import normal_modes
from dynamics.equations import torque_terms
from dynamics.simulation import Motion, simulate
from dynamics.systems.double_pendulum import ABSOLUTE
from dynamics.tracing import Array, numeric
from pages.kit.context import Context
from pages.kit.drawing import Curve, Plot
from pages.kit.for_tabs.tables import show_table
from pages.kit.palette import nth
from pages.lessons.double_pendulum.controls import Params
from pages.lessons.double_pendulum.model import model_of, release, start_of
from pages.lessons.double_pendulum.scene import SCENE

MODE_AMPLITUDE = 8.0  # degrees, of the link that swings further
WINDOW = 20.0  # s
WINDOWS = 100
SAME_MOTION = 4.0  # s: short enough that chaos leaves rounding errors small


def _angles(name: str, motion: Motion, label: str) -> Plot:
    theta = np.degrees(motion.q).T
    curves = [Curve("q1", theta[0], "first", x=motion.t, label="θ₁")]
    return Plot(name, "°", [*curves, Curve("q2", theta[1], "second", x=motion.t, label="θ₂")], label=label)


def modes(context: Context[Params]) -> None:
    text = context.text
    undamped = model_of(context.values.but(b=0))
    found = normal_modes(undamped)
    periods = 2 * np.pi / found.omega
    columns = st.columns(2, gap="large")
    for column, name, period, shape in zip(columns, ("slow", "fast"), periods, found.shapes, strict=True):
        theta1, theta2 = np.round(MODE_AMPLITUDE * shape / np.abs(shape).max(), 3).tolist()
        start = {"theta1": theta1, "theta2": theta2, "omega1": 0, "omega2": 0, "b": 0, "twin": False}
        with column:
            st.markdown(text(f"results.{name}", period=period, ratio=shape[1]))
            motion = simulate(undamped, np.radians([theta1, theta2]), [0, 0], 2 * periods[0], rate=300 / periods[0])
            context.chart(_angles(name, motion, text("plots.angle")), 280)
            context.button(text(f"results.watch_{name}"), start, ["angle"], keep=True)


def beats(context: Context[Params]) -> None:
    text = context.text
    m2 = st.slider(text("controls.m2") + " (kg)", 0.1, 2.0, 0.2, 0.05, key="double-pendulum-beats", width=420)
    start = {"theta1": 3, "theta2": 0, "m1": 5, "m2": m2, "duration": 30, "twin": False}
    p = SCENE.settings(start).values
    slow, fast = normal_modes(model_of(p)).omega
    context.chart(_angles("beats", release(p, p.duration), text("plots.angle")))
    st.markdown(text("results.beats", slow=slow, fast=fast, beat=2 * np.pi / (fast - slow)))
    context.button(text("results.watch"), start, ["angle"])


def _measure(context: Context[Params], p: Params) -> Array:
    bar = st.progress(0.0, context.text("results.working"))
    found = []
    try:
        for exponent in islice(lyapunov_windows(model_of(p), *start_of(p), WINDOW), WINDOWS):
            found.append(exponent)
            bar.progress(len(found) / WINDOWS, context.text("results.working"))
    finally:
        bar.empty()
    return np.array(found)


def lyapunov(context: Context[Params]) -> None:
    text = context.text
    p = context.values.but(b=0.0)
    physics = [p[name] for name in ("m1", "m2", "L1", "L2", "g", "body", "theta1", "theta2", "omega1", "omega2")]
    if st.button(text("results.measure", total=WINDOW * WINDOWS), type="primary"):
        st.session_state["lyapunov"] = physics, _measure(context, p)
    measured_for, windows = st.session_state.get("lyapunov", (None, None))
    if measured_for != physics:
        return
    found = estimate(windows, WINDOW)
    ends = WINDOW * np.arange(1, len(windows) + 1)
    curves = [
        Curve("window", windows, "guide", x=ends, markers=True),
        Curve("mean", np.cumsum(windows) / np.arange(1, len(windows) + 1), "body", x=ends),
        Curve("spread", np.repeat([found.low, np.nan, found.high], 2), "guide", "dot", x=np.tile(ends[[0, -1]], 3)),
    ]
    verdict = "results.chaotic" if found.chaotic else "results.regular"
    st.markdown(text(verdict, **found._asdict(), digit=np.log(10) / max(found.mean, 1e-9)))
    context.chart(Plot("lyapunov", "1/s", curves))


def coordinates(context: Context[Params]) -> None:
    text = context.text
    p = context.values
    q0, qd0 = start_of(p)
    runs = {}
    columns = st.columns(2, gap="large")
    for column, angles, A in zip(columns, ("absolute", "relative"), (np.eye(2), ABSOLUTE.A), strict=True):
        model = model_of(p, angles)
        runs[angles] = run = simulate(model, A @ q0, A @ qd0, SAME_MOTION, rate=150)
        terms = numeric(torque_terms, model)(run.q, run.qd, run.qdd)
        curves = [Curve(name, terms[name][:, 0].round(9), x=run.t) for name in ("centrifugal", "coriolis", "gravity")]
        with column:
            st.markdown(text(f"results.{angles}", peak=np.abs(terms["coriolis"]).max()))
            context.chart(Plot(angles, "N·m", curves, label=text("plots.torque")), 300)
    gap = np.degrees(np.abs(runs["absolute"].q @ ABSOLUTE.A.T - runs["relative"].q).max())
    st.markdown(text("results.same_motion", gap=gap, span=SAME_MOTION))
    context.buttons({text(f"options.angles.{name}"): {"angles": name} for name in runs}, ["mass", "torque"], keep=True)


def bodies(context: Context[Params]) -> None:
    text = context.text
    rows = []
    curves = []
    names = {body: text(f"options.body.{body}") for body in ("point", "rod")}
    for i, (body, name) in enumerate(names.items()):
        p = context.values.but(body=body)
        found = normal_modes(model_of(p))
        motion = release(p, 6.0)
        rows.append([name, *[f"{x:.3f}" for x in (*found.M[np.triu_indices(2)], *(2 * np.pi / found.omega))]])
        curves.append(Curve(body, np.degrees(motion.q[:, 0]), nth(i), x=motion.t, label=name))
    left, right = st.columns(2, gap="large")
    with left:
        context.chart(Plot("bodies", "°", curves, label="θ₁"))
    with right:
        show_table(text("tables.bodies").split(" | "), rows, numeric=True)
        context.buttons({name: {"body": body} for body, name in names.items()}, ["mass"], keep=True)


EXPERIMENTS = {study.__name__: study for study in (modes, beats, lyapunov, coordinates, bodies)}
