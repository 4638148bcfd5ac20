"""The double pendulum's deeper studies."""

from itertools import islice

import numpy as np
import streamlit as st

from dynamics.analysis.chaos import estimate, lyapunov_windows
from dynamics.analysis.oscillation import normal_modes
from dynamics.simulation import simulate
from pages.kit.context import Context
from pages.kit.drawing import Curve, Plot
from pages.lessons.double_pendulum.controls import Params
from pages.lessons.double_pendulum.model import model_of, start_of

MODE_AMPLITUDE = 8.0  # degrees, of the link that swings further
WINDOW = 20.0  # s
WINDOWS = 100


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
            upper, lower = np.degrees(motion.q).T
            curves = [Curve("q1", upper, x=motion.t, label="θ₁"), Curve("q2", lower, x=motion.t, label="θ₂")]
            context.chart(Plot(name, "°", curves, label=text("plots.angle")), 280)
            context.button(text(f"results.watch_{name}"), start, ["angle"], keep=True)


def lyapunov(context: Context[Params]) -> None:
    text = context.text
    p = context.values.but(b=0.0)
    physics = [p[name] for name in ("m1", "m2", "L1", "L2", "g", "body", "theta1", "theta2", "omega1", "omega2")]
    exponents = islice(lyapunov_windows(model_of(p), *start_of(p), WINDOW), WINDOWS)
    label = text("results.measure", total=WINDOW * WINDOWS)
    windows = np.array(context.on_request("lyapunov", label, physics, exponents, WINDOWS))
    if not windows.size:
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


EXPERIMENTS = {"modes": modes, "lyapunov": lyapunov}
