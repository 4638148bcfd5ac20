"""Every simplification side by side, the terms by size, and the base parameters."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dynamics import base_parameters
from dynamics.control.trajectories import sample
from dynamics.robots.scara_cycle import pick_and_place
from dynamics.robots.simplification import Switches, diagonal_counts
from dynamics.systems.six_axis import lopsided_six_axis
from pages.kit.context import Context
from pages.kit.controls import Values
from pages.kit.for_tabs.symbolic import tidied
from pages.kit.for_tabs.tables import show_table
from pages.kit.palette import AXIS_COLOURS, COLOURS
from pages.lessons.scara.cycle import AXES, EXACT, cycle_of, ranked_terms, robot_of, term_symbol

MODELS = {
    "full": Switches(),
    "diagonal": Switches(diagonal=True),
    "lift": Switches(lift=True),
    "minimal": Switches(minimal=True),
    "drop_slow": Switches(threshold=0.5),
    **{terms: Switches(terms=terms) for terms in ("products", "squares", "q1q2", "none")},
    "independent": Switches(independent=True),
}
CASES: dict[str, dict[str, float]] = {
    "now": {},
    "offset": {"offset": 60.0},
    "fast": {"speed": 5.0},
    "payload": {"payload_error": 10.0},
}
_LABEL_SIDES = {"lift": "middle left", "drop_slow": "bottom center", "squares": "bottom center", "none": "middle left"}
_CONDITIONS = ("payload", "offset", "payload_error", "speed", "processor", "servo", "threshold")


class CycleResult(NamedTuple):
    operations: int
    delay: float  # ms
    torque_error: float
    tip_error: float  # mm
    ending: str


@lru_cache(512)
def _outcome(name: str, conditions: tuple[float, ...]) -> CycleResult:
    v = Values(zip(_CONDITIONS, conditions, strict=True))
    cycle = cycle_of(v, replace(MODELS[name], threshold=v.threshold) if name == "drop_slow" else MODELS[name])
    controller, worst = cycle.controller, float(np.abs(cycle.torque_error[:, :3]).max())
    tip = float(cycle.tip_error.max() * 1000)
    return CycleResult(controller.law.operations(), controller.delay * 1000, worst * (worst > EXACT), tip, cycle.ending)


def outcome(name: str, v: dict[str, Any]) -> CycleResult:
    return _outcome(name, tuple(v[key] for key in _CONDITIONS))


def _outcomes(context: Context, cases: list[str], label: str) -> dict[tuple[str, str], CycleResult]:
    """Nothing until the button has been pressed for these conditions."""
    v = context.values
    results = (((case, name), outcome(name, v | CASES[case])) for case in cases for name in MODELS)
    conditions = [v[name] for name in _CONDITIONS]
    return dict(context.on_request(str(cases), label, conditions, results, len(cases) * len(MODELS)))


def _tip(context: Context, result: CycleResult) -> str:
    if result.ending != "complete":
        return context.text(f"compare.{result.ending}")
    return f"{result.tip_error:.3g}" + (" ✓" if result.tip_error <= context.values.budget else "")


def _cost(context: Context) -> None:
    text = context.text
    if not (found := _outcomes(context, ["now"], text("compare.run"))):
        return
    results = {text(f"compare.models.{name}"): result for (_, name), result in found.items()}
    points: dict[tuple[int, str], list[str]] = {}  # models that land on one spot share its label
    for label, result in results.items():
        points.setdefault((result.operations, f"{result.tip_error:.2g}"), []).append(label)
    sides = {text(f"compare.models.{name}"): side for name, side in _LABEL_SIDES.items()}
    figure = go.Figure()
    for exact, colour in ((True, "body"), (False, "error")):
        groups = [labels for labels in points.values() if exact == (results[labels[0]].torque_error == 0)]
        shown = [results[labels[0]] for labels in groups]
        figure.add_scatter(
            x=[result.operations for result in shown],
            y=[result.tip_error for result in shown],
            text=[", ".join(labels) for labels in groups],
            name=text("compare.exact" if exact else "compare.inexact"),
            mode="markers+text",
            textposition=[sides.get(labels[0], "top center") for labels in groups],
            marker={"size": 11, "color": COLOURS[colour], "symbol": "circle" if exact else "diamond"},
            cliponaxis=False,
        )
    span, line = [-15, 1.3 * found["now", "full"].operations], {"dash": "dash", "color": COLOURS["guide"]}
    figure.add_scatter(x=span, y=[context.values.budget] * 2, mode="lines", line=line, name=text("labels.budget"))
    figure.update_xaxes(title=text("labels.operations"), range=span)
    figure.update_yaxes(title=text("compare.tip_error"), type="log", dtick=1)
    left, right = st.columns(2, gap="large")
    with left:
        context.figure(figure, "cost", 420)
    headings = ("compare.model", "labels.operations", "compare.delay", "compare.torque_error", "compare.tip_error")
    rows = []
    for label, result in results.items():
        torque_error = f"{result.torque_error:.3g}" if result.torque_error else text("compare.exact")
        rows.append((label, result.operations, f"{result.delay:.3f}", torque_error, _tip(context, result)))
    with right:
        show_table(list(map(text, headings)), rows, numeric=True)


def _cases(context: Context) -> None:
    text = context.text
    if found := _outcomes(context, list(CASES), text("compare.run_cases")):
        rows = [[text(f"compare.models.{n}"), *(_tip(context, found[case, n]) for case in CASES)] for n in MODELS]
        show_table([text("compare.model"), *(text(f"compare.cases.{case}") for case in CASES)], rows, numeric=True)
        st.caption(text("compare.tick", budget=context.values.budget))


def _ranking(context: Context) -> None:
    text, path = context.text, pick_and_place(context.values.speed)
    ranking = ranked_terms(robot_of(context.values), sample(path, np.linspace(0, max(path.breaks), 600)))
    figure, symbols = go.Figure(), list(map(term_symbol, ranking))
    for i, (axis, colour) in enumerate(zip(AXES, AXIS_COLOURS, strict=True)):
        peaks = [peak[i] for peak in ranking.values()]
        figure.add_bar(x=symbols, y=peaks, name=text(f"labels.{axis}"), marker_color=COLOURS[colour])
    figure.update_traces(texttemplate="%{y:.2~r}", textposition="outside", cliponaxis=False)
    figure.update_xaxes(tickfont_size=17)
    figure.update_yaxes(title=text("compare.peak"))
    context.figure(figure, "ranking")
    context.button(text("compare.cases.offset"), CASES["offset"], keep=True)


def _parameters(context: Context) -> None:
    text, robot = context.text, robot_of(context.values)
    base = base_parameters(robot)
    values = [f"{value:.4g} {unit}" for value, unit in zip(tidied(base.values, 1e-9), base.units, strict=True)]
    counts = {"SCARA": diagonal_counts(robot), text("compare.six_axis"): diagonal_counts(lopsided_six_axis())}
    rows = [(name, full, diagonal, f"{1 - diagonal / full:.0%}") for name, (full, diagonal) in counts.items()]
    left, right = st.columns(2, gap="large")
    with left:
        show_table([text("compare.parameter"), text("compare.value")], zip(base.names, values, strict=True))
    with right:
        show_table([text(f"compare.{key}") for key in ("robot", "full_tensor", "models.diagonal", "saved")], rows, True)


EXPERIMENTS = {"cost": _cost, "cases": _cases, "ranking": _ranking, "parameters": _parameters}
