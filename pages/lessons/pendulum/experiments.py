"""The pendulum's deeper studies."""

import numpy as np
import streamlit as st

from dynamics.analysis import oscillation
from dynamics.fixed_step import METHODS, convergence
from pages.kit.context import Context
from pages.kit.drawing import Curve, Plot
from pages.kit.for_scenes.hanging import above_rest
from pages.kit.for_tabs.tables import show_table
from pages.kit.palette import nth
from pages.lessons.pendulum.controls import Params
from pages.lessons.pendulum.plots import table_rows
from pages.lessons.pendulum.scene import SCENE
from pages.lessons.pendulum.swing import ROUNDING, Swing, drift

COLOURS = {"euler": "second", "semi_implicit": "third", "rk4": "fourth", "adaptive": "first"}
STEPS_MS = (1, 2, 5, 10, 20, 50, 100, 200, 500)


def _free(context: Context[Params], **changes: object) -> Swing:
    """The stage's pendulum without damping or torque."""
    return Swing.of(context.values.but(**{"c": 0.0, "tau": 0.0, "duration": 10.0} | changes))


def _moving(context: Context[Params]) -> Swing:
    """The same, but lifted to 30° if it would hang or balance without moving."""
    p = context.values
    if abs(p.omega0) + abs(np.sin(np.radians(p.theta0))) > 1e-3:
        return _free(context)
    st.caption(context.text("results.lifted"))
    return _free(context, theta0=30.0)


def _angle_curve(name: str, swing: Swing, colour: str, label: str | None = None) -> Curve:
    motion = swing.accurate()
    return Curve(name, np.degrees(motion.q[:, 0]), colour, x=motion.t, label=label)


def _preset_buttons(context: Context[Params], *ids: str) -> None:
    presets = {preset["id"]: preset for preset in context.text.get("presets")}
    with st.container(horizontal=True):
        for preset in map(presets.__getitem__, ids):
            context.button(preset["label"], preset["values"], preset.get("show", ()))


def classic(context: Context[Params]) -> None:
    preset = next(preset for preset in context.text.get("presets") if preset["id"] == "classic")
    swing = Swing.of(SCENE.settings(preset["values"]).values)
    motion = swing.stepped("rk4", swing.p.h / 1000, swing.p.duration)
    t = motion.t
    theta = np.degrees(motion.q[:, 0])
    rows, _ = table_rows(motion)
    when, peaks = oscillation.turning_points(motion)
    energy = above_rest(swing.model, motion.balance).total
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
        _preset_buttons(context, "classic")


def integrators(context: Context[Params]) -> None:
    text = context.text
    swing = _moving(context)
    step_label = text("controls.h") + " (ms)"
    ms = st.select_slider(step_label, STEPS_MS, 20, key="pendulum-step", width=420)
    names = {method: text(f"options.method.{method}") for method in COLOURS}
    runs = {method: swing.stepped(method, ms / 1000, swing.p.duration) for method in METHODS}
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
    span = 8 / (swing.omega + abs(swing.p.omega0) / 2)  # a little over one swing or turn
    for method in METHODS:
        h, error, order = convergence(swing.model, *swing.start, span, method)
        label = text("results.slope", method=names[method], slope=order)
        errors.append(Curve(method, np.maximum(error, ROUNDING), COLOURS[method], x=1000 * h, label=label))
    by_step = Plot("error", "", errors, step_label, log_x=True, log_y=True, label=text("plots.error", t=span))
    context.charts(Plot("drift", "", drifts, log_y=True), by_step)
    same = {"h": ms, "c": 0, "tau": 0, "theta0": swing.p.theta0}
    context.buttons({name: same | {"method": method} for method, name in names.items()}, ["phase"], keep=True)


def damping(context: Context[Params]) -> None:
    text = context.text
    omega = _free(context).omega
    zeta = st.slider(text("results.zeta"), 0.02, 3.0, 0.08, 0.02, key="pendulum-zeta", width=420)

    def damped(ratio: float, radians: float) -> Swing:
        return _free(context, c=2 * ratio * omega, theta0=30.0, omega0=0.0, duration=radians / omega)

    swing = damped(zeta, 30)
    curves = [_angle_curve("theta", swing, "body")]
    t = np.asarray(curves[0].x)
    curves.append(Curve("small_angle", np.degrees(swing.small_angle(t)), "compared", "dash", x=t))
    if zeta < 0.9:  # nearer to critical damping, the envelope is far from the motion
        top = np.degrees(swing.envelope(t))
        curves.append(Curve("envelope", np.r_[top, np.nan, -top], "friction", "dot", x=np.r_[t, np.nan, t]))
    regimes = [_angle_curve(f"zeta{z}", damped(z, 15), nth(i), f"ζ = {z:g}") for i, z in enumerate((0.3, 1.0, 3.0))]
    context.charts(Plot("angle", "°", curves), Plot("regimes", "°", regimes, label=text("plots.angle")))
    st.markdown(text("results.damping", c=swing.p.c, critical=2 * omega))
    _preset_buttons(context, "damped", "critical", "overdamped")


def separatrix(context: Context[Params]) -> None:
    omega = _free(context).omega
    orbits = []
    for name, ratios in {"swinging": (0.05, 0.2, 0.45, 0.75), "separatrix": (1.0,), "circling": (1.3, 1.8)}.items():
        halves = [half for ratio in ratios for half in np.split(np.c_[oscillation.orbit(omega, ratio)], 2)]
        points = np.vstack([part for half in halves for part in (half, [np.nan, np.nan])])  # NaN lifts the pen
        orbits.append(Curve(name, points[:, 1], x=np.degrees(points[:, 0])))
    angles = []
    for i, share in enumerate((0.99, 1.0, 1.01)):
        swing = _free(context, theta0=0.0, omega0=2 * omega * share, duration=11 / omega)
        angles.append(_angle_curve(f"share{share}", swing, nth(i), f"ω₀ = {swing.p.omega0:.3f} rad/s"))
    context.charts(Plot("phase", "rad/s", orbits, "θ (°)", label="θ̇"), Plot("angle", "°", angles))
    st.markdown(context.text("results.separatrix", speed=2 * omega))
    _preset_buttons(context, "separatrix", "over_the_top")


def bodies(context: Context[Params]) -> None:
    p = _moving(context).p
    changes = {context.text(f"options.body.{body}"): {"body": body} for body in ("point", "rod")}
    swings = {label: Swing.of(p.but(duration=6.0, **change)) for label, change in changes.items()}
    left, right = st.columns([3, 2], gap="large")
    with left:
        curves = [_angle_curve(label, swing, nth(i), label) for i, (label, swing) in enumerate(swings.items())]
        context.chart(Plot("angle", "°", curves))
    with right:
        rows = [(label, f"{swing.inertia:.4g}", f"{swing.small_period:.3f}") for label, swing in swings.items()]
        show_table(context.text("tables.bodies").split(" | "), rows, numeric=True)
        context.buttons(changes, ["angle"], keep=True)


EXPERIMENTS = {study.__name__: study for study in (classic, integrators, damping, separatrix, bodies)}
