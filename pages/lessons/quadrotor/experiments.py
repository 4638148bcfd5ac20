"""The quadrotor's experiments."""

import numpy as np
import streamlit as st

from dynamics.flight.simpler_models import SHORTCUTS, fly_shortcut, gap_between
from dynamics.flight.simulator import Flight
from dynamics.tracing import numeric
from pages.kit.context import Context
from pages.kit.for_tabs.symbolic import numbers
from pages.kit.for_tabs.tables import show_table
from pages.lessons.quadrotor.controls import Flying
from pages.lessons.quadrotor.derivation import instant, twelve_formulas
from pages.lessons.quadrotor.model import flown_with

_NOISE = 1e-9


def _one_step(context: Context[Flying]) -> None:
    text = context.text
    now = instant(context)
    now = now._replace(row=min(now.row, len(now.flown.t) - 2))
    t = now.flown.t[now.row]
    h = now.flown.t[1]
    x = now.flown.x[now.row]
    stepped = x + h * numeric(Flight.rate, now.flight)([t], x)
    exact = now.flown.x[now.row + 1]
    drag_size = float(np.linalg.norm(now("drag")))
    force = now("thrust") + now("weight") + now("drag")
    thrust, weight, drag, dv, dw = (numbers(now(name), _NOISE) for name in ("thrust", "weight", "drag", "dv", "dw"))
    moment = numbers(now.moment, _NOISE)

    st.caption(text("words.at_time", t=t))
    st.markdown(text("words.step_loads"))
    st.latex(
        rf"m g = {numbers([0, 0, now.flight.vehicle.weight])}_\mathrm{{NED}} \qquad"
        rf" F_D = {numbers([-drag_size, 0, 0], _NOISE)}_{{x_w y_w z_w}} \qquad"
        rf" F_T = {thrust}_\mathrm{{FRD}} \qquad M = {moment}_\mathrm{{FRD}}"
    )
    st.markdown(text("words.step_frame"))
    st.latex(rf"F = R^T m g + F_D + F_T = {weight} + {drag} + {thrust} = {numbers(force, _NOISE)}")
    st.markdown(text("words.step_accelerations"))
    st.latex(
        rf"\dot v = F / m - \omega \times v = {dv} \qquad \dot\omega = I^{{-1}} (M - \omega \times I \omega) = {dw}"
    )
    st.markdown(text("words.step_state", h=1000 * h))
    place = now.flight.layout.places
    parts = {
        r"v + h \dot v": place["v"],
        r"\omega + h \dot\omega": place["w"],
        r"x + h R v": place["position"],
        r"\mathbf q + \tfrac h2\, \mathbf q \otimes (0, \omega)": place["quaternion"],
    }
    columns = st.columns(2)
    engine = text("words.engine")
    for i, (name, rows) in enumerate(parts.items()):
        ours, theirs = numbers(stepped[rows], _NOISE), numbers(exact[rows], _NOISE)
        columns[i % 2].latex(rf"{name} = {ours} \quad \text{{{engine}}} {theirs}")
    st.caption(text("words.step_note"))


def _twelve(context: Context[Flying]) -> None:
    now = instant(context)
    st.caption(context.text("words.at_time", t=now.flown.t[now.row]))
    rows = [rf"{left} &= {right} &&= {value}" for left, right, value in twelve_formulas(now)]
    groups = [r" \\ ".join(rows[i : i + 3]) for i in range(0, 12, 3)]
    st.latex(r"\begin{aligned}" + r" \\[1em] ".join(groups) + r"\end{aligned}")


def _shortcuts(context: Context[Flying]) -> None:
    text = context.text
    flight, flown = flown_with(context.values)
    headings = [text(f"words.{name}") for name in ("shortcut", "gap_position", "gap_attitude")]
    rows = []
    for shortcut in SHORTCUTS:
        gap = gap_between(flown, fly_shortcut(flight, shortcut, flown.t))
        miss = f"{gap.farthest:.3f}"
        turn = "–" if gap.turn is None else f"{np.degrees(gap.widest_turn):.2f}"
        if len(gap.position) < len(flown.t):
            miss = turn = text("words.blows_up")
        rows.append((text(f"options.shortcut.{shortcut}"), miss, turn))
    left, right = st.columns([3, 2])
    with left:
        show_table(headings, rows, numeric=True)
    with right:
        st.markdown(text("words.where_it_shows"))
        for preset in text.get("presets"):
            if preset["id"] in SHORTCUTS:
                context.button(text(f"options.shortcut.{preset['id']}"), preset["values"], preset["show"])


EXPERIMENTS = {"step": _one_step, "twelve": _twelve, "shortcuts": _shortcuts}
