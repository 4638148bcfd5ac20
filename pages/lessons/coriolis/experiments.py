"""The studies of the Experiments tab."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dynamics.analysis.rotating import bead_torque, velocity_terms
from dynamics.tracing import Array, numeric
from pages.kit.context import Context
from pages.kit.drawing import Curve, Plot
from pages.kit.palette import COLOURS
from pages.lessons.coriolis.controls import Spinning
from pages.lessons.coriolis.model import PARTS, arm_of

_ELBOW = np.linspace(-180, 180, 181)
_POSES = np.radians(np.c_[0 * _ELBOW, _ELBOW])


def largest_term(p: Spinning, speeds: Array) -> Array:
    """For each pair of speeds, the index in PARTS of the largest torque at either joint."""
    found = numeric(velocity_terms, arm_of(p))([0, np.pi / 2], speeds)
    return np.argmax([np.abs(found[name]).max(axis=-1) for name in PARTS], axis=0)


def dominance(context: Context[Spinning]) -> None:
    p = context.values
    text = context.text
    edge = max(5, 1.1 * abs(p.qd1), 1.1 * abs(p.qd2))
    speeds = np.linspace(-edge, edge, 160)
    winner = largest_term(p, np.stack(np.meshgrid(speeds, speeds), axis=-1)).astype(np.int8)
    scale = [((i + edge) / 3, COLOURS[colour]) for i, colour in enumerate(PARTS.values()) for edge in (0, 1)]
    style = {"colorscale": scale, "zmin": -0.5, "zmax": 2.5, "showscale": False, "hoverinfo": "x+y", "opacity": 0.75}
    figure = go.Figure(go.Heatmap(x=speeds, y=speeds, z=winner, **style))
    for name, (a, b) in zip(PARTS, edge * np.array([(0.76, 0), (0, 0.76), (0.68, 0.68)]), strict=True):
        for at in {(a, b), (-a, b), (a, -b), (-a, -b)}:
            font = {"size": 18, "color": "black"}
            figure.add_annotation(x=at[0], y=at[1], text=text(f"labels.{name}"), showarrow=False, font=font)
    marker = {"size": 13, "color": "white", "line": {"color": "black", "width": 2}}
    figure.add_scatter(x=[p.qd1], y=[p.qd2], mode="markers", marker=marker, name=text("labels.current"))
    figure.update_xaxes(title="q̇₁ (rad/s)", range=(-edge, edge))
    figure.update_yaxes(title="q̇₂ (rad/s)", range=(-edge, edge))
    left, right = st.columns([3, 2], vertical_alignment="center", gap="large")
    with left:
        context.figure(figure.update_layout(showlegend=True), "dominance", 440)
    with right:
        for name, (qd1, qd2) in zip(PARTS, ((3, 0.5), (0.5, 3), (2, 2)), strict=True):
            context.button(text("lesson.try", term=text(f"labels.{name}")), {"qd1": qd1, "qd2": qd2})


def as_a_bead(p: Spinning) -> tuple[Array, Array]:
    """Over a turn of the elbow: 2 m r ṙ Ω for the forearm's centre of mass, and the arm's product term."""
    arm, speeds = arm_of(p), np.array([p.qd1, p.qd2])
    return numeric(bead_torque, arm)(_POSES, speeds), numeric(velocity_terms, arm)(_POSES, speeds)["product"][:, 0]


def bridge(context: Context[Spinning]) -> None:
    bead, arm = (torque.round(12) for torque in as_a_bead(context.values))
    curves = [Curve("arm_torque", arm, "coriolis", x=_ELBOW)]
    curves.append(Curve("bead_torque", bead[::5], "compared", x=_ELBOW[::5], markers=True))
    context.chart(Plot("torque", "N·m", curves, "q₂ (°)"))
    context.button(context.text("lesson.show_bead"), {"system": "bead", "Omega": 1})


EXPERIMENTS = {"dominance": dominance, "bridge": bridge}
