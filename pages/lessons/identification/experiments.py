"""Deeper studies of the robot and the experiment that are on the stage."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dynamics.identification.excitation import PERIOD
from dynamics.identification.regressor import INERTIAL, moving
from pages.kit.context import Context, plain
from pages.kit.drawing import Curve, Plot
from pages.kit.palette import COLOURS, nth
from pages.kit.text import Text
from pages.lessons.identification.model import Study, study
from pages.lessons.identification.scene import singular_plot
from pages.lessons.identification.subjects import chosen

ROLES = {"zero": "rgba(138,143,152,0.2)", "dependent": COLOURS["second"], "kept": COLOURS["first"]}
REPEATS = 500
_WORK = 5e7  # entries of the regressor, over all repeats


def table(text: Text, **columns: Sequence[object] | np.ndarray) -> None:
    """Numbers to four digits, and the names of parameters, which need no escaping."""
    shown = {
        text(f"columns.{name}"): [f"{x:.4g}" if isinstance(x, float) else x for x in cells]
        for name, cells in columns.items()
    }
    rows = len(next(iter(shown.values())))
    st.table(shown, hide_index=True, height=420 if rows > 12 else "content")


def _columns(context: Context) -> None:
    text, v = context.text, context.values
    subject = chosen(v)
    base, model = subject.base(), subject.model
    roles = np.reshape(base.roles, (-1, len(INERTIAL)))
    counts = {role: base.roles.count(role) for role in ROLES}
    st.markdown(text("studies.counts", total=roles.size, **counts))
    left, right = st.columns(2)
    with left:
        figure, bodies = go.Figure(), [model.bodies[i].name[:24] for i in moving(model)]
        labels = [plain(f"{n + 1} · {name}") for n, name in enumerate(bodies)]
        for role, colour in ROLES.items():
            row, column = np.nonzero(roles == role)
            marker = {"symbol": {"dependent": "diamond"}.get(role, "square"), "size": 20, "color": colour}
            figure.add_scatter(x=column, y=row, mode="markers", marker=marker, name=text(f"labels.{role}"))
        figure.update_traces(hoverinfo="name")
        figure.update_xaxes(tickvals=list(range(len(INERTIAL))), ticktext=INERTIAL, showgrid=False, zeroline=False)
        figure.update_yaxes(tickvals=list(range(len(roles))), ticktext=labels, showgrid=False, zeroline=False)
        context.figure(figure.update_yaxes(range=[len(roles) - 0.4, -0.6]), "roles", max(100 + 28 * len(roles), 170))
        context.chart(singular_plot(base, text), 260)
    with right:
        table(text, parameter=base.names, true=base.values.round(10) + 0, unit=base.units)


def _intervals(context: Context) -> None:
    text, found = context.text, study(context.values)
    estimate, base = found.trial.estimate, found.base
    left, right = st.columns([3, 2])
    with left:
        inside = ["✓" if hit else "✗" for hit in found.covered]
        numbers = {"true": found.truth.round(10) + 0, "estimate": estimate.values, "margin": estimate.margins}
        table(text, parameter=base.names, **numbers, unit=base.units, inside=inside)
    with right:
        repeats = int(np.clip(_WORK / (found.trial.measured.size * len(base)), 10, REPEATS))
        shares = (replace(found, seed=1000 + seed).covered.mean() for seed in range(repeats))
        inputs = dict(context.values), id(found.subject)
        if hits := context.on_request("intervals", text("studies.repeat", count=repeats), inputs, shares, repeats):
            count = np.arange(1, repeats + 1)
            st.markdown(text("studies.coverage", share=np.mean(hits), count=repeats))
            curves = [Curve("covered", 100 * np.cumsum(hits) / count, x=count)]
            curves.append(Curve("promised", [95, 95], "guide", "dash", x=[1, repeats]))
            context.chart(Plot("coverage", "%", curves, text("labels.repeat_axis")), 260)


def _excitation(context: Context) -> None:
    text, v = context.text, context.values
    with st.container(horizontal=True):
        asked = st.button(text("studies.optimise"), type="primary", icon=":material/tune:")
        context.button(text("studies.play_optimised"), {"move": "optimised", "view": "fit"}, keep=True)
    if not asked:
        return
    before = study(v, move="sine" if v.move == "sine" else "random", excitation=100)
    subject, place = before.subject, st.empty()
    best = subject.optimise(before.move, 40, lambda done: place.progress(done, text("studies.optimising")))
    place.empty()
    pair: dict[str, Study] = {"before": before, "after": replace(before, move=best)}
    st.markdown(text("studies.gain", gain=before.width / pair["after"].width))
    left, right = st.columns(2)
    with left:
        measures = [text(f"studies.{name}") for name in ("condition", "width", "test_miss", "usage")]
        results = {
            name: [
                found.trial.estimate.condition,
                100 * found.width / before.width,
                found.miss(subject.move("test")),
                100 * float(found.move.usage(subject.limits).max()),
            ]
            for name, found in pair.items()
        }
        table(text, measure=measures, **results)
    with right:
        t, curves = np.linspace(0, PERIOD, 200), []
        for j in range(min(subject.model.nv, 2)):
            for (name, found), dash in zip(pair.items(), (True, False), strict=True):
                travel = 100 * (found.move.sample(t)[0] - subject.limits.centre)[:, j] / subject.limits.reach[j]
                label = f"q{j + 1} {text(f'columns.{name}')}"
                curves.append(Curve(name, travel, nth(j), "dot" if dash else "solid", t, label))
        context.chart(Plot("travel", "%", curves), 300)


EXPERIMENTS = {"columns": _columns, "intervals": _intervals, "excitation": _excitation}
